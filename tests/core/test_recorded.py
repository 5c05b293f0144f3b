"""A workload recorded by real gprofng gives the counts that the workload states."""

import re
import shutil
import unittest

from harness import by_name, collect, compile_workload, gprofng_text, report, scratch, warning_codes
from known import SOURCE, recorded


class Files(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.result = report("files", recorded())
        cls.files = by_name(cls.result)

    def check(self, name, **expected):
        self.assertEqual({key: self.files[name][key] for key in expected}, expected)

    def test_a_good_run_raises_no_alarm(self):
        self.assertEqual(self.result["warnings"], [])

    def test_reads_and_writes(self):
        self.check("journal", iowritecnt=50, iowritebytes=25600, ioreadcnt=1, ioreadbytes=25600)
        self.check("thread", iowritecnt=100, iowritebytes=300)

    def test_fsync_is_charged_to_its_file_and_stays_part_of_other(self):
        self.check("journal", iosynccnt=5, ioothercnt=5 + 3)
        self.assertGreater(self.files["journal"]["iosynctime"], 0)

    def test_duplicates_keep_their_names(self):
        self.check("copied", iowritebytes=321)

    def test_a_duplicate_of_standard_input_is_followed(self):
        self.check("<stdin>", ioreadbytes=7)

    def test_a_descriptor_whose_open_was_not_recorded_says_so(self):
        self.check("<fd 60: open not recorded>", iowritebytes=4000)

    def test_an_inherited_descriptor_keeps_its_name(self):
        self.check("inherited", iowritebytes=210)

    def test_fputc_is_one_byte_and_fclose_ends_the_binding(self):
        self.check("text", iowritebytes=10, ioothercnt=2)
        self.assertIn(33, [row["iowritebytes"] for name, row in self.files.items() if "not recorded" in name])

    def test_each_pipe_has_its_own_row(self):
        self.check("<pipe #1>", iowritebytes=11, ioreadbytes=11)
        self.check("<pipe #2>", iowritebytes=22, ioreadbytes=22)

    def test_failures_are_charged_to_their_path(self):
        self.check("absent", ioerrorcnt=2, ioothercnt=0)

    def test_calls_that_gprofng_does_not_trace_are_named_beside_the_totals(self):
        program = scratch() / "sqlite3"
        program.symlink_to(shutil.which("sqlite3"))
        experiment = collect([program, "shop.db", "create table orders (id)"], "-i", "on")
        (warning,) = [item for item in report("files", experiment)["warnings"] if item["code"] == "untraced-calls"]
        self.assertIn("fdatasync", warning["message"])

    def test_every_event_counts_in_every_view(self):
        dump = gprofng_text("-diotrace", recorded())
        counts = ("ioreadcnt", "iowritecnt", "ioothercnt", "ioerrorcnt")
        n_packets = sum(map(int, re.findall(r"Packets:\s+(\d+)", dump)))
        for view, prefix in ("files", ""), ("descriptors", ""), ("io-stacks", ""), ("threads", ""), ("functions", "e."):
            total = report(view, recorded())["total"]
            self.assertEqual(sum(total[prefix + count] for count in counts), n_packets, view)


class Code(unittest.TestCase):
    def test_functions_have_their_own_traffic(self):
        functions = by_name(report("functions", recorded()))
        self.assertEqual(functions["keep_journal"]["i.iowritebytes"], 25600)
        self.assertEqual(functions["work"]["i.syncn"], 4)

    def test_failed_allocations_do_not_count(self):
        row = by_name(report("functions", recorded()))["allocate"]
        self.assertEqual((row["i.heapalloccnt"], row["i.heapallocbytes"]), (13, 3640))
        self.assertEqual((row["i.heapleakcnt"], row["i.heapleakbytes"]), (3, 3000))

    def test_binaries_outside_the_archive_are_named_as_such(self):
        program = compile_workload(SOURCE, scratch())
        experiment = collect([program], "-i", "on", "-a", "off", input=b"standard input")
        result = report("functions", experiment)
        self.assertIn("keep_journal", by_name(result))
        self.assertIn("binary-not-archived", warning_codes(result))

        result = report("functions", experiment, "--archive-only")
        self.assertNotIn("keep_journal", by_name(result))
        self.assertIn("binary-missing", warning_codes(result))

        shutil.copy(shutil.which("make"), program)
        result = report("functions", experiment)
        self.assertIn("binary-changed", warning_codes(result))
        self.assertEqual([row["name"] for row in result["rows"] if row["object"] == "known"], ["known+0x0"])
