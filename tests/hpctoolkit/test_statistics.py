"""Values across ranks: the views ranks, imbalance and statistics."""

import statistics
import unittest

from harness import by_name, report, scratch, strata, warning_codes
from model import example
from trees import descend, main_row
from write_v4 import write_v4
from write_xml import write_v2, write_v3

SELF, TOTAL = "e.TIME (sec)", "i.TIME (sec)"
SOLVE = "solve<a&b>"


class Statistics(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = write_v4(scratch(), example())

    def assert_spread(self, row, column, values, least=None):
        mean = statistics.mean(values)
        expected = {"mean": mean, "stddev": statistics.pstdev(values), "min": least or min(values), "max": max(values)}
        expected |= {"imbalance": max(values) / mean, "excess": max(values) - mean}
        for name, value in expected.items():
            self.assertAlmostEqual(row[f"{name}.{column}"], value, places=5, msg=name)

    def test_each_function_has_its_spread(self):
        result = report("imbalance", self.path)
        rows = by_name(result)
        self.assert_spread(result["total"], SELF, [16, 26, 36, 50])
        self.assert_spread(rows[SOLVE], SELF, [10, 20, 30, 40])
        self.assert_spread(rows[SOLVE], TOTAL, [15, 25, 35, 45])
        self.assert_spread(rows["wait"], SELF, [0, 0, 0, 4])

    def test_recursion_counts_once_in_each_thread(self):
        self.assert_spread(by_name(report("imbalance", self.path))["walk"], TOTAL, [5, 5, 5, 5])

    def test_the_greatest_excess_leads(self):
        self.assertEqual(list(by_name(report("imbalance", self.path)))[:2], [SOLVE, "wait"])

    def test_each_context_has_its_spread(self):
        below_main = {"rows": main_row(report("statistics", self.path))["children"]}
        self.assert_spread(descend(below_main, SOLVE, "loop at work.c:21"), TOTAL, [15, 25, 35, 45])
        self.assert_spread(descend(below_main, SOLVE, "loop at work.c:21", "walk", "walk"), TOTAL, [3, 3, 3, 3])

    def test_a_filter_on_ranks_narrows_the_mean(self):
        rows = by_name(report("imbalance", self.path, "--filter", "RANK >= 2"))
        self.assert_spread(rows["wait"], SELF, [0, 4])

    def test_a_filter_on_code_keeps_the_ranks_without_it(self):
        for expression, values in [("IN_FUNCTION('wait')", [0, 0, 0, 4]), ("IN_FUNCTION('wait') && (RANK > 0)", [0, 0, 4])]:
            self.assert_spread(report("imbalance", self.path, "--filter", expression)["total"], SELF, values)
            self.assertEqual([row[TOTAL] for row in report("ranks", self.path, "--filter", expression)["rows"]], values)

    def test_a_thread_that_never_ran_does_not_count(self):
        database = example()
        database.threads.append((0, 1))
        self.assert_spread(report("imbalance", write_v2(scratch(), database))["total"], SELF, [16, 26, 36, 50])

    def test_many_ranks(self):
        path = write_v4(scratch(), example(), copies=500)
        self.assert_spread(by_name(report("imbalance", path))[SOLVE], SELF, [10, 20, 30, 40] * 500)

    def test_stored_statistics_are_shown(self):
        for write in write_v4, write_v2, write_v3:
            path = write(scratch(), example(statistics=True))
            for file in path.glob("*.metric-db"):
                file.unlink()
            result = report("statistics", path)
            self.assertIn("statistics-stored", [note["code"] for note in result["notes"]])
            self.assert_spread(result["total"], TOTAL, [16, 26, 36, 50])
            self.assert_spread(descend({"rows": main_row(result)["children"]}, "wait"), TOTAL, [0, 0, 0, 4], least=4)

    def test_no_statistics_are_made_up(self):
        path = write_v2(scratch(), example())
        for file in path.glob("*.metric-db"):
            file.unlink()
        result = report("imbalance", path)
        self.assertIsNone(result["total"]["mean." + SELF])
        self.assertIn("not-recorded", warning_codes(result))

    def test_a_filter_that_cannot_be_answered_is_explained(self):
        database = example()
        database.traces = {}
        path = write_v2(scratch(), database)
        for file in path.glob("*.metric-db"):
            file.unlink()
        self.assertIn("by rank or thread", strata("report", "functions", path, "--filter", "RANK == 0").stderr)
        self.assertIn("no traces", strata("report", "functions", path, "--from", "1ms").stderr)

    def test_a_function_across_ranks(self):
        rows = report("ranks", self.path, "--select", SOLVE)["rows"]
        self.assertEqual([(row[SELF], row[TOTAL]) for row in rows], [(10, 15), (20, 25), (30, 35), (40, 45)])
        self.assertEqual(rows[3]["of-mean"], 1.5)

    def test_a_call_across_ranks(self):
        rows = report("ranks", self.path, "--select", "walk", "--select", "walk")["rows"]
        self.assertEqual([row[TOTAL] for row in rows], [3, 3, 3, 3])

    def test_an_unknown_function_is_refused(self):
        self.assertIn("no function “nothing”", strata("report", "ranks", self.path, "--select", "nothing", status=2).stderr)

    def test_charts_draw_the_baseline(self):
        slower, file = write_v4(scratch(), example(scale=2)), scratch() / "chart.svg"
        strata("chart", "spread", slower, "--baseline", self.path, "-o", file)
        self.assertIn(">Mean 64.0 s, imbalance 1.56<", file.read_text())
        self.assertIn(">Baseline: mean 32.0 s, imbalance 1.56<", file.read_text())
        strata("chart", "timeline", slower, "--baseline", self.path, "-o", file)
        panel = file.read_text().split(">Baseline<")[1].split(">Rank 0")[0]
        self.assertIn(">wait<", panel)
