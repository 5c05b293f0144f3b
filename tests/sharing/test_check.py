"""strata check."""

import unittest

from harness import EXAMPLE, report, scratch, strata
from model import MS, example
from write_v4 import write_v4

TIME = "TIME (sec)"


class Check(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """From 128 to 160 seconds, all of the growth in wait; and from 100 to 150 ms elapsed."""
        slower = example()
        slower.traces[3][1][1].costs[0, 3] += 32
        slower.traces[3][-1] = (150 * MS, None)
        cls.before, cls.after = write_v4(scratch(), example()), write_v4(scratch(), slower)

    def check(self, *budgets, status, options=()):
        limits = [word for budget in budgets for word in ("--max", budget)]
        return strata("check", self.after, "--baseline", self.before, *limits, *options, status=status)

    def test_budgets_hold_up_to_their_limit(self):
        limits = {"+25%": 0, "+24.9%": 4, "25 %": 0, "+32": 0, "+31": 4, "160": 0, "159": 4, "-10%": 4}
        limits |= {"+32s": 0, "+31999ms": 4, "3min": 0}
        for limit, status in limits.items():
            self.check(f"{TIME}={limit}", status=status)
        for limit, status in {"+50ms": 0, "+49ms": 4, "0.15s": 0, "+49%": 4}.items():
            self.check(f" Elapsed = {limit}", status=status)

    def test_a_failure_prints_what_grew(self):
        lines = self.check(f"{TIME}=+5%", "GINS:STL_ANY=+0%", status=4).stdout.splitlines()
        self.assertEqual(lines[0], f"FAIL {TIME}: 128 s → 160 s (+25.0%), budget +5%")
        self.assertEqual([line.split() for line in lines[2:-1]], [["+32.0", "s", "wait"]])
        self.assertTrue(lines[-1].startswith("PASS GINS:STL_ANY"))

    def test_a_filter_narrows_both_runs(self):
        self.check(f"{TIME}=+0%", status=0, options=["--filter", "RANK < 3"])
        self.check(f"{TIME}=+700%", status=4, options=["--filter", "IN_FUNCTION('wait')"])

    def test_growth_from_nothing_fails_any_percentage(self):
        grown = example()
        grown.main.children[0].costs[2, 0] = 1
        strata("check", write_v4(scratch(), grown), "--baseline", self.before, "--max", "UNUSED (B)=+1000%", status=4)

    def test_a_fixed_limit_needs_no_baseline(self):
        written = report("files", EXAMPLE)["total"]["iowritebytes"]
        for limit, exceeded in (written, False), (written - 1, True), ("1KiB", True), ("1 tb", False):
            done = strata("check", EXAMPLE, "--max", f"iowritebytes={limit}", status=4 if exceeded else 0)
            self.assertEqual(done.stdout[:4], "FAIL" if exceeded else "PASS")

    def test_what_was_not_measured_never_passes(self):
        self.assertEqual(self.check(f"{TIME}=+99%", "ioreadbytes=+5%", status=2).stdout, "")
        strata("check", EXAMPLE, "--baseline", self.before, "--max", "totalcpu=+5%", status=2)

    def test_mistakes_are_explained(self):
        for budget in TIME, f"{TIME}=", "=5%", f"{TIME}=+fast", f"{TIME}=5MiB", f"{TIME}=nan", "elapsed=+-1s":
            self.check(budget, status=2)
        self.assertIn("--max", self.check(status=2).stderr)
        self.assertIn("--baseline", strata("check", self.after, "--max", f"{TIME}=+5%", status=2).stderr)

    def test_damage_does_not_pass_for_success(self):
        damaged = write_v4(scratch(), example())
        (damaged / "trace.db").write_bytes(b"")
        strata("check", damaged, "--baseline", self.before, "--max", f"{TIME}=+5%", status=3)
