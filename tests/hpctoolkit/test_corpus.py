"""Real databases against the figures that hpcviewer and other tools give for them."""

import functools
import math
import re
import subprocess
import unittest
from collections import defaultdict

from harness import CORPUS, by_name, needs_corpus, report, scratch, strata, warning_codes

FOLDER = CORPUS / "hpctoolkit"
TOLERANCE = 2e-5
# hpcviewer adds in single precision: this module is all of the run, yet it shows 2.03e-5 more than its own total.
CORRECTED = {("v2-lu-256", "flat-module", "lu.C.256"): (1.13325e10, 1.13325e10)}


@functools.cache
def database(name):
    folder = scratch()
    subprocess.run(["tar", "--zstd", "-xf", FOLDER / f"{name}.tar.zst", "-C", folder], check=True)
    return folder / name


def names(pattern):
    found = sorted(path.name.removesuffix(".tar.zst") for path in FOLDER.glob(f"{pattern}.tar.zst"))
    assert found, f"{FOLDER} has no database named {pattern}"
    return found


def twin(name):
    return re.sub(r"^v3-(.*)-converted$", r"v2-\1", name)


@functools.cache
def viewer(name):
    """hpcviewer's metric, and for each of its views the rows as (name, inclusive, exclusive)."""
    lines = database(twin(name)).with_name(f"{twin(name)}.hpcviewer.tsv").read_text().splitlines()
    views = defaultdict(list)
    for line in lines[1:]:
        view, row, inclusive, exclusive = line.split("\t")
        row = re.sub(r"\[I\] (inlined from .*): (\d+)$", r"\1:\2", row)
        views[view].append((row, *CORRECTED.get((name, view, row), (float(inclusive), float(exclusive)))))
    return re.sub(r": ?Sum \(I\)$", "", lines[0].split("\t")[2]), views


def by_label(rows):
    """Sums the rows of one name, which hpcviewer splits by addresses that it does not show."""
    sums = defaultdict(lambda: (0, 0))
    for name, inclusive, exclusive in rows:
        if inclusive > 1e-300:
            sums[name] = sums[name][0] + inclusive, sums[name][1] + exclusive
    return sums


def flatten(rows, depth, joint, metric, prefix=""):
    """The rows at one depth of a tree, named by their path."""
    for row in rows:
        if depth == 0:
            yield prefix + row["name"], row["i." + metric], row["e." + metric]
        else:
            yield from flatten(row["children"], depth - 1, joint, metric, prefix + row["name"] + joint)


def close(ours, theirs):
    return math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=1e-300)


@needs_corpus
class Corpus(unittest.TestCase):
    def assert_rows(self, ours, theirs, label):
        ours, theirs = by_label(ours), by_label(theirs)
        wrong = {
            name: (ours[name], theirs[name])
            for name in ours.keys() | theirs.keys()
            if not all(map(close, ours[name], theirs[name]))
        }
        self.assertEqual(wrong, {}, label)
        self.assertTrue(theirs, label)

    def test_totals_and_functions(self):
        self.assertEqual(len(names("v*")), 20)
        for name in names("v*"):
            metric, views = viewer(name)
            result = report("functions", database(name))
            rows = [row for row in flatten(result["rows"], 0, "", metric) if row[1] > 0]
            self.assertTrue(close(result["total"]["i." + metric], views["total"][0][1]), name)
            self.assertEqual(len(rows), sum(row[1] > 1e-300 for row in views["bottom-up"]), name)
            self.assert_rows(rows, views["bottom-up"], name)
            self.assertEqual(result["warnings"], [], name)

    def test_bottom_up_and_callers(self):
        for name in names("v*"):
            metric, views = viewer(name)
            rows = report("bottom-up", database(name))["rows"]
            for depth, view in enumerate(["bottom-up", "caller"]):
                self.assert_rows(flatten(rows, depth, " <- ", metric), views[view], (name, view))

    def test_the_costliest_children_are_the_hot_path(self):
        # That of allgather passes a line with two calls of one function, which hpcviewer keeps apart.
        for name in sorted(set(names("v*")) - set(names("v*allgather*"))):
            metric, views = viewer(name)
            rows = report("calltree", database(name), "--sort", "i." + metric, "--limit", "1")["rows"]
            self.assertTrue(views["hot-path"], name)
            for label, inclusive, _ in views["hot-path"]:
                self.assertTrue(close(rows[0]["i." + metric], inclusive), (name, label))
                rows = rows[0]["children"]

    def test_flat(self):
        for name in names("v*"):
            metric, views = viewer(name)
            rows = report("flat", database(name))["rows"]
            for depth, view in enumerate(["flat-module", "flat-file", "flat-proc"]):
                self.assert_rows(flatten(rows, depth, " | ", metric), views[view], (name, view))

    def test_threads_add_up_to_the_summary(self):
        for name in set(names("v*")) - {"v3-cpi-converted"}:
            summary, threads = report("functions", database(name))["total"], report("ranks", database(name))["total"]
            columns = [column for column in summary if column.startswith("i.")]
            self.assertTrue(columns, name)
            for column in columns:
                self.assertTrue(close(threads[column], summary[column]), (name, column))

    def test_traces_are_sound(self):
        for name in names("v*"):
            strata("report", "threads", database(name), "--from", "0")

    def test_version_3_equals_its_twin(self):
        for name in "v3-allgather-converted", "v3-smg2000-converted":
            metric, _ = viewer(name)
            ours, theirs = (report("ranks", database(which))["rows"] for which in (name, twin(name)))
            self.assertEqual([row["name"] for row in ours], [row["name"] for row in theirs])
            self.assertTrue(all(close(a["i." + metric], b["i." + metric]) for a, b in zip(ours, theirs)))
        ours, theirs = (report("functions", database(which), "--from", "0")["rows"] for which in (name, twin(name)))
        self.assertEqual(ours, theirs)
        self.assertGreater(ours[0]["e.tracetime"], 0)

    def test_stored_statistics(self):
        for name in "v2-smg2000", "v3-smg2000-converted":
            total = report("statistics", database(name), "--limit", "1")["total"]
            for statistic, value in ("mean", 11968750), ("min", 1.18106e7), ("max", 1.20762e7):
                self.assertTrue(close(total[f"{statistic}.i.WALLCLOCK (us)"], value), (name, statistic))
            # Single precision moves a difference of two large numbers this far.
            self.assertAlmostEqual(total["stddev.i.WALLCLOCK (us)"], 65847.8, delta=0.1 if name < "v3" else 200)

    def test_ranks_equal_hatchet(self):
        rows = report("ranks", database("v2-cpi"), "--select", "main")["rows"]
        self.assertEqual([row["i.CPUTIME (usec)"] for row in rows], [999238, 999390, 1000306, 999308])
        rows = by_name(report("functions", database("v4-mpi-cpi"), "--filter", "THREAD == 'Rank 3 Thread 0'"))
        seconds = {name.split()[0]: round(row["i.CPUTIME (sec)"], 3) for name, row in rows.items()}
        self.assertEqual([seconds[name] for name in ("main", "PMPI_Bcast", "MPI_Finalize")], [0.090, 0.059, 0.030])

    def test_a_database_without_metrics_opens(self):
        self.assertIn("no-metrics", warning_codes(report("functions", database("edge-v2-no-metrics"))))

    def test_development_formats_are_refused(self):
        for name in "edge-interim-2021", "edge-v4-prerelease":
            self.assertIn("development build", strata("report", "functions", database(name), status=1).stderr)
