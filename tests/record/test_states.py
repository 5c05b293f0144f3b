"""Thread states and stacks, against what the workloads know of themselves."""

import functools
import unittest

from harness import report, require_perf_events, warning_codes
from machine import AS_USER, require_visible_waits_of_siblings
from recording import STATES, record, recorder, rows, run, start, threads, total, workload, workspace

WAITS = {
    "timer": "sleeptimer",
    "mutex": "lockmutex",
    "condition": "lockcond",
    "pipe": "sleeppipe",
    "socket": "sleeppipe",
    "child": "sleepchild",
}


@functools.cache
def waits(*flags):
    return record(workload("waits.c", *flags))


class Reasons(unittest.TestCase):
    def check_reasons(self, done):
        found = threads(done.path)
        for name, metric in WAITS.items():
            with self.subTest(name):
                self.assertGreater(found[name][metric], 0.3e9)
                self.assertGreater(total(done.path, metric, f"IN_FUNCTION('on_{name}') && IN_FUNCTION('play')"), 0.3e9)
        self.assertGreater(found["waits"]["lockjoin"], 0.3e9)
        self.assertGreater(total(done.path, "lockmutex", f"ADDRESS == {done.stdout.strip()}"), 0.3e9)
        self.assertAlmostEqual(found["cpu"]["totalcpu"], 0.2e9, delta=0.02e9)

    def test_optimised_program(self):
        self.check_reasons(waits())
        self.assertEqual(warning_codes(report("threads", waits().path)), set())

    def test_program_with_frame_pointers(self):
        self.check_reasons(waits("-O0"))

    def test_static_program_has_states_and_a_message(self):
        done = waits("-static")
        self.check_reasons(done)
        self.assertIn("statically linked", done.stderr)
        self.assertIn("not-traced", warning_codes(report("threads", done.path)))
        self.assertIsNone(report("threads", done.path)["total"].get("iowritebytes"))

    def test_static_program_after_an_exec_and_as_a_child(self):
        program = workload("waits.c", "-static")
        done = record("sh", "-c", f"{program} & exec {program}")
        self.assertEqual(sum(row["name"].startswith("mutex") for row in report("threads", done.path)["rows"]), 2)
        self.assertGreater(total(done.path, "lockmutex", "PROCESS ~ 'waits*' && IN_FUNCTION('on_mutex')"), 0.6e9)

    def test_threads_appear_once_when_a_fork_and_its_exec_fall_within_a_poll(self):
        script = f"for i in $(seq 8); do {workload('waits.c', '-static')} & sleep 0.003; done; wait"
        for _ in range(8):  # about every other run meets the case
            names = [row["name"] for row in report("threads", record("sh", "-c", script).path)["rows"]]
            for role in "timer", "mutex":
                self.assertEqual(sum(name.startswith(role) for name in names), 8)

    def test_running_stacks_lead_through_the_library(self):
        self.assertGreater(total(waits().path, "user", "IN_FUNCTION('compare') && IN_FUNCTION('on_cpu')"), 0.15e9)

    def test_states_fill_each_life(self):
        found = report("threads", waits().path)["rows"]
        self.assertGreater(len(found), len(WAITS))
        for row in found:
            self.assertEqual(sum(row[state] for state in STATES), row["end"] - row["start"], row["name"])
            self.assertIsNone(row["trap"])

    def test_idle_program_has_samples_that_add_up(self):
        path = record("sleep", "0.65").path
        samples = report("overview", path)["rows"]
        self.assertGreaterEqual(len(samples), 7)
        self.assertEqual({sample["duration"] for sample in samples[:-1]}, {100_000_000})
        self.assertEqual(sum(sample["sleep"] for sample in samples), report("threads", path)["total"]["sleep"])

    def test_stacks_through_signals_alloca_and_deep_recursion(self):
        path = record(workload("habits.c"), "stacks").path
        self.assertEqual(total(path, "iowritecnt", "IN_FUNCTION('write_in_handler') && IN_FUNCTION('main')"), 2)
        self.assertEqual(total(path, "iowritecnt", "IN_FUNCTION('<Truncated-stack>')"), 1)

    def test_attaching(self):
        folder = workspace()
        with start(folder, "sleep", "600") as sleeper:
            try:
                done = run(folder, recorder(), "record", "--pid", sleeper.pid, "--duration", "500ms", "-o", "run.er")
                self.assertIsNone(sleeper.poll())
            finally:
                sleeper.kill()
        self.assertEqual(done.returncode, 0, done.stderr)
        row = threads(folder / "run.er")["sleep"]
        self.assertGreater(row["sleep"], 0.3e9)
        if "would not show" in done.stderr:
            require_visible_waits_of_siblings(**AS_USER)
            self.fail(f"The kernel shows the waits, but Strata says: {done.stderr}")
        self.assertGreater(row["sleeptimer"], 0.3e9)


class Memory(unittest.TestCase):
    def test_heap(self):
        result = report("functions", record(workload("heap.c"), flags=["--heap"]).path)
        found = {row["name"]: row for row in result["rows"]}
        for name, expected in {"grow": (26, 1, 65536), "align": (5, 3, 656), "churn": (30000, 0, 0)}.items():
            metrics = ("i.heapalloccnt", "i.heapleakcnt", "i.heapleakbytes")
            self.assertEqual(tuple(found[name][metric] for metric in metrics), expected, name)
        self.assertEqual(result["warnings"], [])

    def test_page_faults(self):
        done = record(workload("habits.c"), "faults", flags=["--page-faults"])
        is_refused = "does not allow perf events" in done.stderr
        self.assertEqual("faults-not-recorded" in warning_codes(report("functions", done.path)), is_refused)
        require_perf_events(**AS_USER)
        self.assertFalse(is_refused, done.stderr)
        low, high = done.stdout.split()
        inside = rows("functions", done.path, "--filter", f"ADDRESS >= {low} && ADDRESS < {high}")
        self.assertAlmostEqual(inside["main"]["i.pagefaults"], 10000, delta=500)
