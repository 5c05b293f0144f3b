"""Data objects, their layout, memory objects and the names of locks, on a recorded program."""

import os
import unittest
from pathlib import Path

from harness import by_name, compile_workload, record, report, require_perf_events, scratch

SOURCE = Path(__file__).with_name("data.c")


def record_data(*compiler_flags, flags=("--heap", "--page-faults")):
    return record(compile_workload(SOURCE, scratch(), *compiler_flags), flags=flags).path


class DataTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.run_path = record_data()
        cls.objects = report("data-objects", cls.run_path)

    def test_locks_have_their_names(self):
        names = list(by_name(report("locks", self.run_path)))
        self.assertLessEqual({"queue.lock", "slots[2].lock", "barrier"}, set(names))
        self.assertRegex("\n".join(names), r"0x\w+ in a block from calloc ← new_queue \(data.c:\d+\)")

    def test_a_block_has_its_allocation_and_its_waits(self):
        (block,) = [row for row in self.objects["rows"] if "new_queue" in row["name"]]
        self.assertEqual(block["heapallocbytes"], 80)
        self.assertGreater(block["sync"], 0)
        self.assertEqual(by_name(self.objects)["slots[].lock"]["type"], "pthread_mutex_t")

    def test_layout_has_holes_and_cache_lines(self):
        queue = by_name(report("data-layout", self.run_path))["queue"]
        members = [(row["name"], row["offset"], row["size"], row["cacheline"]) for row in queue["children"]]
        expected = [("state", 0, 1, "0"), ("<hole>", 1, 7, "0"), ("head", 8, 8, "0"), ("stats.hits", 16, 4, "0")]
        expected += [("stats.ready, stats.closed", 20, 1, "0"), ("<hole>", 21, 3, "0"), ("name", 24, 16, "0")]
        self.assertEqual(members, [*expected, ("lock", 40, 40, "0–1")])
        self.assertEqual(queue["sync"], by_name(self.objects)["queue.lock"]["sync"])

    def test_dwarf_5_gives_the_same_layout(self):
        layouts = [by_name(report("data-layout", run))["queue"] for run in [self.run_path, record_data("-gdwarf-5")]]
        older, newer = ([(row["name"], row["offset"], row["type"]) for row in each["children"]] for each in layouts)
        self.assertEqual(older, newer)

    def test_one_array_takes_nine_tenths_of_the_faults(self):
        require_perf_events()
        rows = by_name(self.objects)
        large, small = (rows[name]["pagefaults"] for name in ["large[]", "small[]"])
        self.assertAlmostEqual(large / (large + small), 0.9, delta=0.02)
        self.assertAlmostEqual(large, 9000 * 4096 / os.sysconf("SC_PAGE_SIZE"), delta=200)

    def test_a_lock_on_a_stack_goes_to_its_thread(self):
        pid = report("processes", self.run_path)["rows"][0]["name"].removeprefix("data ")
        self.assertIn(f"Stack of data {pid}", [row["name"] for row in self.objects["rows"] if row["sync"] > 10**7])

    def test_a_mapped_file_has_its_faults(self):
        require_perf_events()
        for result in self.objects, report("memory-objects", self.run_path, "--memory-unit", "mapping"):
            (file,) = [row for row in result["rows"] if row["name"].endswith("/mapped.bin")]
            self.assertAlmostEqual(file["pagefaults"], 1300 * 4096 / os.sysconf("SC_PAGE_SIZE"), delta=100)

    def test_every_unit_of_memory_has_the_same_total(self):
        for unit in ["cache-line", "page", "mapping"]:
            memory = report("memory-objects", self.run_path, "--memory-unit", unit)
            self.assertEqual(sum(row["sync"] for row in memory["rows"]), self.objects["total"]["sync"])
        named = sum(by_name(self.objects)[name]["sync"] for name in ["queue.lock", "slots[].lock", "barrier"])
        self.assertEqual(by_name(memory)["data"]["sync"], named)

    def test_a_cache_line_says_what_it_holds(self):
        rows = report("memory-objects", self.run_path)["rows"]
        (line,) = [row for row in rows if "queue.lock" in (row["contents"] or "")]
        address = by_name(report("locks", self.run_path))["queue.lock"]["address"]
        self.assertEqual(int(line["name"], 16), int(str(address), 0) - 40)

    def test_without_debug_information_there_are_symbols_and_a_hint(self):
        run = record_data("-g0", flags=())
        self.assertIn("queue+40", by_name(report("locks", run)))
        hints = {note["code"] for note in report("data-objects", run)["notes"]}
        self.assertLessEqual({"no-debug-info", "no-heap-names"}, hints)
