"""Comparisons of several runs: repeats are averaged, and parts of one run are summed."""

import shutil
import statistics
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import by_name, record, report, scratch, strata, unpack_format_1

KIB = 1024
OLD, NEW = [100, 104, 96], [50, 53, 47, 51, 49]
OUTPUT = scratch().resolve() / "out"  # all runs write to one file, so that their rows match


def record_writes(name, count, size=KIB):
    return record("dd", "if=/dev/zero", f"of={OUTPUT}", f"bs={size}", f"count={count}", "status=none", name=name).path


class Repeats(unittest.TestCase):
    @classmethod
    def group(cls, name, paths):
        (cls.folder / name).write_text("#analyzer experiment group\n" + "".join(f"{path}\n" for path in paths))
        return cls.folder / name

    @classmethod
    def setUpClass(cls):
        cls.folder = scratch()
        cls.old = [record_writes(f"old{i}.er", count) for i, count in enumerate(OLD)]
        cls.new = [record_writes(f"new{i}.er", count) for i, count in enumerate(NEW)]
        cls.olds = cls.group("old.erg", cls.old)

    def test_five_runs_against_one_show_a_halving(self):
        for view in "files", "threads", "io-stacks", "processes", "experiments":
            result = report(view, *self.new, "--baseline", self.old[0])
            self.assertEqual(result["total"]["ratio.iowritebytes"], 0.5, view)
            self.assertEqual(sum(row["iowritebytes"] for row in result["rows"]), 50 * KIB, view)
        self.assertIn("Baseline: 1 run · This run: the mean of 5 repeats", result["heading"])

    def test_a_finding_and_its_stake_come_from_one_repeat(self):
        few, many = record_writes("few.er", 50_000, size=1), record_writes("many.er", 100_000, size=1)
        alone = {row["name"]: row["stake"] for row in report("summary", few)["rows"]}
        result = report("summary", few, many, "--baseline", self.old[0])
        self.assertTrue(any("50000" in name for name in alone), alone)
        self.assertEqual({row["name"]: row["stake"] for row in result["rows"] if row["name"] in alone}, alone)
        self.assertIn("This view shows few.er, the first of 2 repeats.", [note["message"] for note in result["notes"]])

    def test_without_a_baseline_they_are_summed(self):
        self.assertEqual(report("files", *self.new)["total"]["iowritecnt"], sum(NEW))

    def test_spread_and_interval_are_welchs(self):
        row = by_name(report("files", *self.new, "--baseline", self.olds))[str(OUTPUT)]
        self.assertAlmostEqual(row["spread.iowritecnt"], statistics.stdev(NEW))
        self.assertAlmostEqual(row["spread.baseline.iowritecnt"], statistics.stdev(OLD))
        # The standard error is √(16/3 + 5/5), with 2.77 degrees of freedom, for which Student's t is 3.337.
        self.assertAlmostEqual(row["low.delta.iowritecnt"], -50 - 8.398, delta=0.05)
        self.assertAlmostEqual(row["high.delta.iowritecnt"], -50 + 8.398, delta=0.05)

    def test_a_change_within_its_interval_is_dimmed(self):
        def total(*paths):
            options = "--baseline", self.olds, "--metrics", "iowritecnt"
            return " ".join(strata("report", "files", *paths, *options).stdout.splitlines()[2].split())

        self.assertEqual(total(*self.new), "50 ± 2.24 100 ± 4 -50 (-58.4 to -41.6) 0.500 Total")
        self.assertEqual(total(self.old[1]), "104 100 ± 4 ~+4 (-15.9 to +23.9) ~1.04 Total")

    def test_a_bar_chart_has_the_same_figures(self):
        picture = self.folder / "bars.svg"
        strata("chart", "bars", *self.new, "--baseline", self.olds, "--metric", "iowritecnt", "-o", picture)
        self.assertIn("100 ± 4 → 50 ± 2.24: -50 (-58.4 to -41.6)", picture.read_text())

    def test_check_judges_the_means(self):
        done = strata("check", *self.old, "--baseline", self.group("new.erg", self.new), "--max", "iowritecnt=+50%", status=4)
        self.assertEqual(done.stdout.splitlines()[1],
                         "FAIL iowritecnt: 50 ± 2.24 → 100 ± 4 (+100.0%, 95% interval +83.2% to +116.8%), budget +50%")
        strata("check", *self.new, "--baseline", self.old[0], "--max", "iowritecnt=-49%")

    def test_runs_that_overlap_are_parts(self):
        def record_pair(name):
            script = "touch $0.$1; until [ -e $0.0 -a -e $0.1 ]; do sleep 0.01; done; head -c 1000 /dev/zero >$0.out$1"

            def record_rank(i):
                return record("sh", "-c", script, self.folder / name, i, name=f"{name}{i}.er").path

            with ThreadPoolExecutor(2) as pool:
                return list(pool.map(record_rank, range(2)))

        first, second = record_pair("a"), record_pair("b")
        result = report("files", first[0], *second, first[1], "--baseline", self.group("a.erg", first))
        self.assertEqual([result["total"][id] for id in ("iowritebytes", "baseline.iowritebytes")], [2000, 2000])
        self.assertIn("the sum of 2 parts · This run: the mean of 2 repeats, each the sum of 2 parts", result["heading"])

    def test_copies_and_archives_hold_repeats(self):
        copy = shutil.copytree(self.old[0], scratch() / "copy.er")
        archive = self.folder / "old.tar"
        members = [word for path in self.old for word in ("-C", path.parent, path.name)]
        subprocess.run(["tar", "-cf", archive, *members], check=True)
        total = report("functions", self.old[0], copy, "--baseline", archive)["total"]
        self.assertEqual((total["e.iowritecnt"], total["baseline.e.iowritecnt"]), (100, 100))

    def test_check_never_passes_on_lost_events(self):
        whole, lossy = unpack_format_1(), unpack_format_1()
        with (lossy / "strata.tsv").open("a") as notes:
            notes.write("lost\t7\n")
        for paths, baseline in ([lossy], whole), ([whole, lossy], whole), ([whole], lossy):
            done = strata("check", *paths, "--baseline", baseline, "--max", "iowritecnt=+5%", status=3)
            self.assertNotIn("PASS", done.stdout)
            self.assertIn("Events lost: 7", done.stderr)

    def test_a_number_of_one_run_is_refused(self):
        for command in ["report", "files"], ["check", "--max", "iotime=+5%"], ["chart", "bars", "-o", self.folder / "no.svg"]:
            done = strata(*command, self.new[0], "--baseline", self.old[0], "--filter", "LWPID == 4711", status=2)
            self.assertIn("tests LWPID against a number", done.stderr)
        self.assertEqual(report("files", self.new[0], "--baseline", self.old[0], "--filter", 'FILE == "address.db"')["warnings"], [])
