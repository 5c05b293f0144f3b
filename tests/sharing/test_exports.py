"""Folded stacks, Trace Event JSON and events as CSV."""

import csv
import io
import json
import unittest
from collections import Counter, defaultdict

from harness import EXAMPLE, report, scratch, strata
from model import MS, Database, call, example, line
from write_v4 import write_v4
from write_xml import write_v2

SOLVE = "solve<a&b>"
ODD_NAME = '=a;b,"c"\n\x1b'


def export(format, *arguments):
    return strata("export", format, *arguments).stdout


def folded(*arguments):
    lines = [line.rsplit(" ", 1) for line in export("folded", *arguments).splitlines()]
    assert len({stack for stack, _ in lines}) == len(lines)
    return {stack: int(value) for stack, value in lines}


def events(*arguments):
    return list(csv.DictReader(io.StringIO(export("events", *arguments))))


def tracks(*arguments):
    """Each track's slices as (start, end, name), in ns."""
    entries = json.loads(export("trace", *arguments))["traceEvents"]
    names = {entry["tid"]: entry["args"]["name"] for entry in entries if entry["name"] == "thread_name"}
    slices = defaultdict(list)
    for entry in entries:
        if entry["ph"] == "X":
            start = round(entry["ts"] * 1000)
            slices[names[entry["tid"]]].append((start, start + round(entry["dur"] * 1000), entry["name"]))
    return slices


def with_odd_name():
    odd = line(2, cost=[1e-5])
    return write_v4(scratch(), Database(call(ODD_NAME, 1, odd), ["TIME (sec)"], [(0, 0)], {0: [(0, odd), (5, None)]}))


class Exports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = write_v2(scratch(), example())
        cls.totals = report("functions", EXAMPLE)["total"]

    def test_folded_stacks_have_functions_only(self):
        below = f"main;{SOLVE}"
        expected = {"main": 4, below: 100, f"{below};walk": 8, f"{below};walk;walk": 12, "main;wait": 4}
        self.assertEqual(folded(self.path), {stack: seconds * 10**9 for stack, seconds in expected.items()})

    def test_folded_stacks_follow_the_metric_and_the_filter(self):
        self.assertEqual(folded(self.path, "--metric", " gins:stl_any", "--filter", "RANK < 3"), {f"main;{SOLVE}": 300})

    def test_folded_stacks_add_up(self):
        for metric in "total", "iowritebytes":
            self.assertEqual(sum(folded(EXAMPLE, "--metric", metric).values()), self.totals["e." + metric])

    def test_folded_counts_are_whole_and_their_unit_is_told(self):
        cases = [
            ("T (sec)", [1.37e-5, 2], [13700, 2 * 10**9], "nanoseconds"),
            ("T (usec)", [0.5, 3], [500, 3000], "nanoseconds"),
            ("COPY (B)", [1, 4096], [1, 4096], "bytes"),
            ("cycles", [7, 3e15], [7, 3 * 10**15], "whole units"),
            ("SHARE", [0.25, 1.5], [250, 1500], "thousandths"),
            ("SHARE", [2e-6, 1e-3], [2, 1000], "millionths"),
        ]
        for metric, values, counts, unit in cases:
            calls = [call(name, 1, line(2, cost=[value])) for name, value in zip("ab", values)]
            path = write_v4(scratch(), Database(call("main", 1, line(2, *calls)), [metric], [(0, 0)]))
            self.assertEqual([count for _, count in sorted(folded(path).items())], counts)
            self.assertIn(f"“{metric}” is counted in {unit}.", strata("export", "folded", path).stderr)

    def test_a_name_cannot_break_a_folded_line(self):
        self.assertEqual(export("folded", with_odd_name()), '<program root>;=a:b,"c"\\n\\x1b 10000\n')

    def test_trace_nests_the_calls(self):
        stack = tracks(self.path)["Rank 0 Thread 0 · Stack"]
        spans = [(0, 50, "main"), (0, 50, SOLVE), (40, 50, "walk"), (40, 50, "walk"), (70, 100, "main"), (70, 100, SOLVE)]
        self.assertEqual(sorted(stack), sorted((start * MS, end * MS, name) for start, end, name in spans))

    def test_trace_is_clipped_to_the_range(self):
        stack = tracks(self.path, "--from", "75ms", "--to", "90ms")["Rank 3 Thread 0 · Stack"]
        spans = [(75, 80, SOLVE), (75, 90, "main"), (80, 90, "wait")]
        self.assertEqual(sorted(stack), [(start * MS, end * MS, name) for start, end, name in spans])

    def test_trace_has_all_of_the_time(self):
        sums = Counter()
        for name, slices in tracks(EXAMPLE).items():
            sums[name.split(" · ")[-1]] += sum(end - start for start, end, _ in slices)
        self.assertEqual((sums["State"], sums["I/O"]), (self.totals["e.total"], self.totals["e.iotime"]))

    def test_slices_of_a_track_never_cross(self):
        found = tracks(EXAMPLE)
        self.assertTrue(found)
        for name, slices in found.items():
            open_ends = []
            for start, end, _ in sorted(slices, key=lambda slice: (slice[0], -slice[1])):
                open_ends = [other for other in open_ends if other > start]
                self.assertLessEqual(end, min(open_ends, default=end), name)
                open_ends.append(end)

    def test_a_name_cannot_break_the_trace(self):
        self.assertIn((0, 5, ODD_NAME), tracks(with_odd_name())["Rank 0 Thread 0 · Stack"])

    def test_events_have_their_times_and_stacks(self):
        rows = [(row["start"], row["end"], row["pid"], row["stack"]) for row in events(self.path, "--filter", "RANK == 3")]
        self.assertEqual(rows, [(f"{10 * MS}", f"{80 * MS}", "3", f"main;{SOLVE}"), (f"{80 * MS}", f"{100 * MS}", "3", "main;wait")])

    def test_events_add_up(self):
        rows = events(EXAMPLE, "--event-kind", "io")
        self.assertEqual({row["kind"] for row in rows}, {"io"})
        written = [int(row["amount"]) for row in rows if row["category"] == "write"]
        self.assertTrue(written)
        self.assertEqual((len(written), sum(written)), (self.totals["e.iowritecnt"], self.totals["e.iowritebytes"]))

    def test_a_name_cannot_break_a_row(self):
        self.assertEqual([row["stack"] for row in events(with_odd_name())], ['<program root>;=a:b,"c"\\n\\x1b'])

    def test_a_file_has_what_standard_output_has(self):
        file = scratch() / "out"
        for format in "folded", "trace", "events":
            strata("export", format.upper(), self.path, "-o", file)
            self.assertEqual(file.read_text(), export(format, self.path))

    def test_mistakes_leave_no_file(self):
        folder = scratch()
        for arguments in ["pprof", self.path], ["folded", self.path, "--metric", "nothing"], ["folded"], []:
            strata("export", *arguments, "-o", folder / "out", status=2)
        self.assertEqual(list(folder.iterdir()), [])

    def test_a_recording_is_not_overwritten(self):
        strata("export", "folded", self.path, "-o", self.path / "experiment.xml", status=1)
        self.assertEqual(folded(self.path)["main"], 4 * 10**9)

    def test_missing_traces_are_explained(self):
        database = example()
        database.traces = {}
        self.assertIn("no events with a time", strata("export", "trace", write_v4(scratch(), database)).stderr)
