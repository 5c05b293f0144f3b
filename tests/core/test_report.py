"""strata report: its options, formats and exit status."""

import csv
import functools
import io
import os
import subprocess
import unittest

from experiments import OPEN, READ, WRITE, Experiment
from harness import STRATA, by_name, report, scratch, strata

NAMES = ["=SUM(A1)", 'a "quoted", name', "two\nlines", "\x1b[31mred", "<b>&amp;</b>", "größe", "back\\slash'"]


@functools.cache
def three_files():
    """a: 1,500 bytes written in 30 ns. b: 20 read in 200 ns. c: 300 written in 1,000 ns."""
    run = Experiment()
    for fd, name in enumerate("abc", 3):
        run.io(OPEN, fd, 1, 1, name=name)
    run.io(WRITE, 3, 100, 130, size=1500, stack="main;save")
    run.io(READ, 4, 200, 400, size=20, stack="main;load")
    run.io(WRITE, 5, 1000, 2000, size=300, stack="main;save")
    return run.write(scratch() / "run.er")


@functools.cache
def odd_names():
    run = Experiment()
    for size, name in enumerate(NAMES, 1):
        run.io(OPEN, 3, 10 * size, 10 * size, name=name)
        run.io(WRITE, 3, 10 * size + 1, 10 * size + 2, size=size)
    return run.write(scratch() / "run.er")


def names(*args):
    return [row["name"] for row in report("files", three_files(), *args)["rows"] if row["name"] in "abc"]


class Options(unittest.TestCase):
    def test_sort_and_limit(self):
        self.assertEqual(names(), ["c", "b", "a"])
        self.assertEqual(names("--sort", "iowritebytes"), ["a", "c", "b"])
        self.assertEqual(names("--sort", "-e.IOWriteBytes"), ["b", "c", "a"])
        self.assertEqual(names("--sort=name"), ["a", "b", "c"])
        self.assertEqual(names("--limit", " 1"), ["c"])

    def test_metrics_in_every_spelling(self):
        for view, spec, ids in [
            ("files", "iowritebytes, ioreadcnt", ["iowritebytes", "ioreadcnt"]),
            ("files", "e+iowritebytes:name", ["iowritebytes"]),
            ("functions", "ei.%iowritetime:i+ioreadcnt:e!iowritecnt", ["object", "e.iowritetime", "i.iowritetime", "i.ioreadcnt"]),
        ]:
            self.assertEqual([column["id"] for column in report(view, three_files(), "--metrics", spec)["columns"]], ids)

    def test_a_range_clips_durations_and_counts_a_call_where_it_ends(self):
        row = by_name(report("files", three_files(), "--from", "1.25us", "--to", "1500 NS"))["c"]
        self.assertEqual((row["iowritetime"], row["iowritebytes"]), (250, 0))

    def test_a_filter_by_number_is_refused_with_a_baseline(self):
        for expression, status in ("STACKID == 2", 2), ("FILE == 'STACKID'", 0):
            done = strata("report", "files", three_files(), "--baseline", odd_names(), "--filter", expression, status=status)
            self.assertEqual("in the baseline" in done.stderr, status == 2, expression)

    def test_select_gives_a_row_and_its_details(self):
        result = report("files", three_files(), "--select", "a")
        self.assertEqual([row["iowritebytes"] for row in result["rows"]], [1500])
        self.assertIn("sizes", [detail["id"] for detail in result["details"]])

    def test_bad_usage_prints_no_report(self):
        for args, word in [
            (["nothing"], "files"),
            (["files", "--format", "xml"], "json"),
            (["files", "--metrics", "iowritebytes:bogus"], "bogus"),
            (["files", "--sort", "bogus"], "ioreadbytes"),
            (["files", "--limit", "-3"], "-3"),
            (["files", "--from", "soon"], "soon"),
            (["files", "--from", "2s", "--to", "1s"], "before"),
            (["files", "--filter", "SIZE >"], "Column 7"),
            (["files", "--select", "z"], "“z”"),
            (["files", "--frobnicate"], "frobnicate"),
        ]:
            with self.subTest(args):
                done = strata("report", *args, three_files(), status=2)
                self.assertEqual(done.stdout, "")
                self.assertIn(word, done.stderr)
        self.assertIn("reprot", strata("reprot", status=2).stderr)

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([STRATA, "report", "files", three_files()], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 1)

    def test_it_links_no_toolkit(self):
        self.assertNotIn("libgtk", subprocess.run(["ldd", STRATA], capture_output=True, text=True, check=True).stdout)


class Formats(unittest.TestCase):
    def test_json_has_the_promised_shape(self):
        result = report("calltree", three_files())
        self.assertEqual((result["version"], result["view"], result["warnings"]), (1, "calltree", []))
        (main,) = result["rows"]
        self.assertEqual(set(result["total"]), set(main) - {"name", "children"})
        self.assertEqual({row["name"]: row["i.iowritebytes"] for row in main["children"]}, {"save": 1800, "load": 0})

    def test_text_has_units_and_shares(self):
        lines = strata("report", "files", three_files(), "--metrics", "e.%iowritebytes", "--limit", "2").stdout.splitlines()
        self.assertEqual(
            [line.split() for line in lines],
            [["Write", "Bytes", "%", "Name"], ["1.76", "KiB", "100%", "Total"], ["1.46", "KiB", "83%", "a"], ["300", "B", "17%", "c"]],
        )

    def test_names_stay_text(self):
        self.assertLessEqual(set(NAMES), set(by_name(report("files", odd_names()))))
        text = strata("report", "files", odd_names()).stdout
        self.assertNotIn("\x1b", text)
        self.assertIn("two\\nlines", text)
        table = csv.DictReader(io.StringIO(strata("report", "files", odd_names(), "--format", "csv").stdout))
        sizes = {row["name"]: row["iowritebytes"] for row in table}
        self.assertEqual([sizes[name] for name in ("'=SUM(A1)", NAMES[1], NAMES[2], "\\x1b[31mred")], list("1234"))

    def test_names_can_be_selected_in_any_locale(self):
        done = strata("report", "files", odd_names(), "--select", "größe", env=os.environ | {"LC_ALL": "C"})
        self.assertIn("größe", done.stdout)

    def test_numbers_for_programs_ignore_the_locale(self):
        locales = scratch()
        subprocess.run(["localedef", "-i", "fr_FR", "-f", "UTF-8", locales / "fr_FR.UTF-8"], check=True)
        french = os.environ | {"LOCPATH": str(locales), "LC_ALL": "fr_FR.UTF-8"}
        self.assertIn("1,46 KiB", strata("report", "files", three_files(), env=french).stdout)
        for form in "csv", "json":
            args = ["report", "files", three_files(), "--format", form, "--derive", "third=iowritebytes/7"]
            self.assertEqual(strata(*args, env=french).stdout, strata(*args).stdout)
