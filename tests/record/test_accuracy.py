"""The recorder's times against those that workloads measure themselves. Every round counts, and no errors cancel."""

import os
import statistics
import subprocess
import unittest

from accuracy import state_errors, wrong_percent
from harness import has_sanitizer, report
from machine import undisturbed
from recording import each_way, record, rows, share, workload


@unittest.skipIf(has_sanitizer(), "a sanitizer lengthens each stop; record-states runs the same code under it")
class Accuracy(unittest.TestCase):
    ROUNDS = 3

    def test_time_is_in_the_right_state(self):
        for way in each_way():
            with self.subTest(way):
                self.check_states(way)

    def measure_round(self, way):
        """The workload books what a hypervisor takes from it as blocked time, so its account is then wrong. That comes
        in bursts, which an average over several rounds would hide."""
        with undisturbed():
            return wrong_percent(state_errors(3, way))

    def check_states(self, way):
        """The bounds are the targets of docs/performance.md, and half as much again for stops. The kernel counts a stop
        as system time and the workload as user time, and its cost depends on the machine."""
        slack = 1.5 if way else 1
        rounds = [self.measure_round(way) for _ in range(self.ROUNDS)]
        by_thread = {role: statistics.mean(each[role] for each in rounds) for role in rounds[0]}
        average, worst = statistics.mean(by_thread.values()), max(by_thread.values())
        print(f"# Time in the wrong state: {average:.2f}% on average, {worst:.2f}% for the worst thread")
        self.assertEqual(len(by_thread), 16)
        self.assertLess(average, 1 * slack, by_thread)
        self.assertLess(worst, 4 * slack, by_thread)


def measured_by_itself(done):
    return {name: int(ns) for name, ns in map(str.split, done.stdout.splitlines())}


class OwnClock(unittest.TestCase):
    def test_each_function_has_its_wall_time(self):
        """The calls give that time. The few ticks of this run are left out: one that lands beside a call stands for
        milliseconds of CPU time, and the tests of CPU shares judge ticks by the thousand."""
        for way in each_way():
            done = record(workload("turns.c"), "waits", flags=way)
            seen = rows("functions", done.path, "--filter", "!ESTIMATED")
            estimated = rows("functions", done.path, "--filter", "ESTIMATED")
            waits = {name: ns for name, ns in measured_by_itself(done).items() if name.startswith("in_")}
            self.assertEqual(len(waits), 9)
            for name, ns in waits.items():
                self.assertAlmostEqual(seen[name]["i.total"] / ns, 1, delta=0.05, msg=(name, way))
                blocked = sum(estimated[name][key] for key in ("i.sleep", "i.lock")) if name in estimated else 0
                self.assertLess(blocked, 0.05 * ns, (name, way))

    def test_cpu_shares_among_brief_calls(self):
        """Waits that do not block, and time in the kernel. The bound is that of docs/recording.md."""
        self.check_shares("spins")

    @unittest.skipIf(has_sanitizer(), "a sanitizer delays each stop, and the delay before a series of writes counts for them")
    def test_cpu_shares_among_brief_writes(self):
        self.check_shares("writes")

    def check_shares(self, kind):
        for way in each_way():
            with undisturbed(most=0.1):
                done = record(workload("turns.c"), kind, flags=way)
            own, result = measured_by_itself(done), report("functions", done.path)
            for name, ns in own.items():
                self.assertAlmostEqual(share(result, name), ns / sum(own.values()), delta=0.08, msg=(name, way))

    def test_cpu_shares_beside_a_busy_process(self):
        """Without perf events there are about 1,600 ticks, whose chance error is 1 point."""
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        with subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]) as rival:
            try:
                runs = [record(*pinned, workload("turns.c"), "shares", flags=way) for way in each_way()]
            finally:
                rival.kill()
        for done in runs:
            own = measured_by_itself(done)
            found = share(report("functions", done.path), "major")
            print(f"# A share of {own['major'] / sum(own.values()):.1%} reads {found:.1%}")
            self.assertAlmostEqual(found, own["major"] / sum(own.values()), delta=0.04, msg=done.args)
