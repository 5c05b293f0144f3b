"""Each rule of the summary, on a recorded program that has the habit and on one that does not."""

import unittest
from pathlib import Path

from harness import collect, compile_workload, record, report, scratch


def findings(experiment, rule):
    return [row for row in report("summary", experiment)["rows"] if row["rule"] == rule]


class HabitTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = compile_workload(Path(__file__).with_name("habits.c"), scratch())

    def check(self, rule, pattern, *options):
        """Returns the table that the finding gives as its evidence."""
        runs = [record(self.program, rule, *arguments, flags=options).path for arguments in ([], ["healthy"])]
        self.assertEqual(findings(runs[1], rule), [])
        found = findings(runs[0], rule)
        self.assertEqual(len(found), 1, found)
        self.finding = found[0]
        self.assertRegex(self.finding["name"], pattern)
        narrowing = ["--filter", self.finding["filter"]] if self.finding["filter"] else []
        return report(self.finding["evidence"], runs[0], *narrowing)

    def test_frequent_syncs(self):
        evidence = self.check("frequent-syncs", r"syncs to disk .* 100% of that for “.*data”")
        self.assertEqual(evidence["total"]["iotime"], self.finding["stake"])

    def test_tiny_writes_but_not_buffered_ones(self):
        evidence = self.check("tiny-writes", r"written in 50000 tiny calls of 8 B")
        self.assertEqual(evidence["total"]["iowritecnt"], 50000)

    def test_tiny_reads(self):
        evidence = self.check("tiny-reads", r"read in 131072 tiny calls of 8 B")
        self.assertEqual(evidence["total"]["ioreadtime"], self.finding["stake"])

    def test_reopened_file(self):
        self.check("reopened-file", r"data” was opened 10001 times")

    def test_reread_file(self):
        self.check("reread-file", r"The same 1.00 MiB of “.*data” were read 400 times over")

    def test_failing_calls(self):
        evidence = self.check("failing-calls", r"^500 I/O calls failed.*missing”")
        self.assertEqual(evidence["total"]["ioerrorcnt"], 500)

    def test_contended_lock(self):
        evidence = self.check("contended-lock", r"for the lock “lock” .* take_turns \(habits.c:\d+\)")
        self.assertIn("take_turns", evidence["rows"][0]["name"])
        self.assertLessEqual(evidence["total"]["held"], self.finding["stake"])

    def test_run_queue(self):
        evidence = self.check("run-queue", r"waited .* for a CPU")
        self.assertEqual(evidence["total"]["wait"], self.finding["stake"])
        self.assertNotIn("skews", self.finding["advice"])

    def test_serial_phase(self):
        self.check("serial-phase", r"only habits .* was working")
        self.assertGreater(self.finding["end"] - self.finding["start"], 500e6)

    def test_imbalance(self):
        self.check("imbalance", r"2\.\d times the average of the 3 threads that run “do_share”")

    def test_page_faults(self):
        self.check("page-faults", r"^12\d\d\d\d page faults")

    def test_leaks(self):
        evidence = self.check("leaks", r"^1.91 MiB were never freed, 100% of them from malloc ← leak", "--heap")
        self.assertEqual(evidence["rows"][0]["heapleakbytes"], 2_000_000)

    def test_allocation_churn(self):
        evidence = self.check("allocation-churn", r"blocks were freed .* from malloc ← churn", "--heap")
        self.assertGreater(evidence["total"]["heapalloccnt"], 90000)

    def test_hot_path(self):
        self.check("hot-path", r"^“burn” itself takes")


class BlindSpotTest(unittest.TestCase):
    def build(self, call):
        source = scratch() / "flush.c"
        body = f'int fd = creat ("data", 0600); return write (fd, "x", 1) != 1 || {call} (fd);'
        source.write_text(f"#include <fcntl.h>\n#include <unistd.h>\nint main (void) {{ {body} }}\n")
        return compile_workload(source, source.parent)

    def test_an_untraced_import_is_named(self):
        (found,) = findings(collect([self.build("fdatasync")], "-i", "on"), "untraced-calls")
        self.assertIn("“flush” can make (fdatasync)", found["name"])
        self.assertIn("strata record", found["advice"])

    def test_traced_imports_raise_no_alarm(self):
        self.assertEqual(findings(collect([self.build("fsync")], "-i", "on"), "untraced-calls"), [])

    def test_stratas_own_recording_has_no_such_gap(self):
        self.assertEqual(findings(record(self.build("fdatasync")).path, "untraced-calls"), [])
