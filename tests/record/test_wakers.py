"""Each wait has the waker that the workload's own stacks, and the kernel, say that it had."""

import shutil
import subprocess
import sys
import unittest

from harness import report
from recording import WORKLOADS, each_way, record, record_undisturbed, workload, workspace
from wakers import REASONS, blocked_spans, expected_wakers, found_wakers, share_with_kernels_waker

AWAIT_THE_SLOWER_CHILD = """
import os, signal
signal.signal(signal.SIGCHLD, lambda *_: None)
signal.siginterrupt(signal.SIGCHLD, False)
quick, slow = (os.posix_spawnp("sleep", ["sleep", seconds], os.environ) for seconds in ("0.15", "0.3"))
print(os.waitpid(slow, 0)[0])
"""


class EveryWayOfWaiting(unittest.TestCase):
    maxDiff = None

    def check(self, path, reasons):
        self.assertEqual(found_wakers(path, reasons), expected_wakers(reasons))

    def test_within_and_across_processes(self):
        for way in each_way():
            for where, end in ("threads", "thread"), ("processes", "child"):
                with self.subTest(way=way, where=where):
                    self.check(record_undisturbed(workload("wakes.c"), where, flags=way).path, {**REASONS, "end": end})

    def test_musl(self):
        if not shutil.which("musl-gcc"):
            self.skipTest("musl-gcc is not installed")
        program = workspace() / "wakes"
        subprocess.run(["musl-gcc", "-O2", "-g", "-D_GNU_SOURCE", WORKLOADS / "wakes.c", "-o", program], check=True)
        self.check(record_undisturbed(program, "threads").path, {name: name for name in ("mutex", "rwlock", "condition", "semaphore", "pipe")})

    def test_the_end_of_another_child_does_not_end_a_wait(self):
        for way in each_way():
            done = record(sys.executable, "-c", AWAIT_THE_SLOWER_CHILD, flags=way)
            wakers = {span["waker_tid"] for span in blocked_spans(done.path) if span["stack"].endswith("waitpid")}
            self.assertEqual(wakers, {done.stdout.strip()}, way)

    def test_of_several_children_the_first_to_end_is_the_waker(self):
        for way in each_way():
            done = record(workload("late-parent.c"), flags=way)
            younger, returned = done.stdout.split()
            print(f"# wait() returned the {'younger' if returned == younger else 'older'} child")
            spans = [span for span in blocked_spans(done.path) if span["stack"].endswith("main;wait")]
            self.assertEqual(max(spans, key=lambda span: int(span["duration"]))["waker_tid"], younger, way)

    def test_timers_have_a_reason_and_no_waker(self):
        (row,) = [row for row in report("waits", record("sleep", "0.1").path)["rows"] if row["blocked"] > 9e7]
        self.assertEqual((row["reason"], row["waker"]), ("timer", "a timer"))


class Kernel(unittest.TestCase):
    def test_it_agrees(self):
        cases = [("bottlenecks.c", "lock", 0.99), ("bottlenecks.c", "pipeline", 0.99), ("wakes.c", "threads", 0.95), ("wakes.c", "processes", 0.95)]
        for way in each_way():
            for source, name, least in cases:
                with self.subTest(way=way, name=name):
                    share = share_with_kernels_waker([workload(source), name], way)
                    print(f"# {name} {way}: {share:.2%}")
                    self.assertGreaterEqual(share, least)
