"""What was not measured never reads 0, and an empty table says why."""

import unittest

from harness import by_name, collect, compile_workload, record, report, scratch, strata, warning_codes
from model import example
from write_v4 import write_v4

WRITER = """#include <fcntl.h>
#include <unistd.h>
int main (void) { int fd = creat ("data", 0600); return write (fd, "abc", 3) != 3 || %s (fd); }
"""


def build(text, name="writer", *flags):
    source = scratch() / f"{name}.c"
    source.write_text(text)
    return compile_workload(source, source.parent, *flags)


def messages(result):
    return " ".join(item["message"] for item in result["warnings"] + result["notes"])


class Sums(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = build(WRITER % "fsync")
        cls.traced = record(cls.program, name="traced.er").path
        cls.untraced = record("sleep", "0.1", name="untraced.er", flags=["--no-io"]).path

    def test_a_run_has_the_values_that_it_has_alone(self):
        both = self.traced, self.untraced
        for view in "experiments", "processes", "threads":
            result = report(view, *both)
            self.assertEqual([row["iowritebytes"] for row in result["rows"]].count(None), 1, view)
            self.assertEqual(result["total"]["iowritebytes"], 3)
            self.assertRegex(messages(result), r"Only 1 of 2 processes .*: I/O\.")
        self.assertIsNone(by_name(report("objects", *both))["sleep"]["i.iowritebytes"])
        self.assertEqual(by_name(report("objects", *both))["writer"]["i.ioreadbytes"], 0)

    def test_a_filter_can_leave_only_what_was_not_measured(self):
        for option in ["--filter", "PROCESS == 'sleep'"], ["--filter", "THREAD_INDEX == 1"]:
            files = report("files", self.traced, self.untraced, *option)
            self.assertIsNone(files["total"]["iowritebytes"])
            self.assertIn("without “--no-io”", messages(files))

    def test_a_static_child_was_not_measured(self):
        slow = build("#include <unistd.h>\nint main (void) { return usleep (200000); }", "slow", "-static")
        rows = report("processes", record("sh", "-c", f"{slow}; echo >out").path)["rows"]
        self.assertEqual({row["iowritebytes"] for row in rows if row["name"].startswith("slow")}, {None})
        self.assertEqual([row["iowritebytes"] for row in rows if row["experiment"] == "run.er"], [1])

    def test_gprofng_measures_no_locks(self):
        theirs = collect([self.program], "-i", "on", "-p", "on", name="theirs.er")
        runs = by_name(report("experiments", theirs, self.traced))
        self.assertEqual([runs["theirs.er"][id] for id in ("lock", "total", "iowritebytes")], [None, None, 3])
        self.assertEqual(runs["traced.er"]["lock"], 0)

    def test_blind_spots_belong_to_the_collector_that_has_them(self):
        flusher = build(WRITER % "fdatasync", "flusher")
        theirs, ours = collect([self.program], "-i", "on"), record(flusher, name="ours.er").path
        self.assertNotIn("untraced-calls", warning_codes(report("files", theirs, ours)))
        both = collect([flusher], "-i", "on"), self.traced
        self.assertIn("“flusher” (run.er)", messages(report("files", *both)))
        self.assertNotIn("untraced-calls", warning_codes(report("files", *both, "--filter", "PROCESS == 'writer'")))

    def test_a_database_measured_only_its_own_metrics(self):
        runs = report("experiments", write_v4(scratch(), example()), self.traced)["rows"]
        self.assertCountEqual([(row["TIME (sec)"], row["iowritebytes"]) for row in runs], [(128, None), (None, 3)])

    def test_a_budget_needs_every_run_to_have_measured_it(self):
        done = strata("check", self.traced, self.untraced, "--max", "iowritebytes=1KiB", status=2)
        self.assertIn("“untraced.er” has no value", done.stderr)


class EmptyTables(unittest.TestCase):
    def test_advice_fits_the_way_it_was_recorded(self):
        launched = record("true", flags=["--no-io"]).path
        self.assertRegex(messages(report("heap", launched)), r"no Heap data\. Record again with “strata record --heap”\.$")
        self.assertNotIn("gprofng", messages(report("files", launched)))
        static = record(build("#include <unistd.h>\nint main (void) { return usleep (100000); }", "slow", "-static")).path
        self.assertIn("statically linked", messages(report("files", static)))
        self.assertIn("HPCToolkit", messages(report("files", write_v4(scratch(), example()))))

    def test_a_filter_is_named_as_the_cause(self):
        result = report("functions", record("true").path, "--from", "1h")
        self.assertEqual((result["rows"], result["notes"][0]["code"]), ([], "nothing-kept"))

    def test_a_run_too_brief_for_a_tick(self):
        path = collect([build("int main (void) { return 0; }")], "-p", "lo")
        self.assertIn("No clock tick", messages(report("functions", path)))
        self.assertIn("gprofng collect app -i on", messages(report("files", path)))

    def test_collections_that_were_not_recorded_are_not_none(self):
        path = record("sleep", "0.01").path
        result = report("gcevents", path)
        self.assertEqual([row["name"] for row in result["rows"]], ["<Collections not recorded>"])
        self.assertIn("not-recorded", warning_codes(result))
        self.assertIn("not-recorded", warning_codes(report("functions", path, "--filter", "GCEVENT_MAP > 0")))
