"""People read a database's seconds and bytes as they read Strata's own. Programs get the database's values."""

import re
import unittest

from harness import report, scratch, strata
from model import Database, call, line
from write_v4 import write_v4


def database(metric, value):
    """Two ranks, which spend a quarter and three quarters of the value."""
    main = call("main", 1, line(2, cost=[value / 4, value * 3 / 4]))
    return write_v4(scratch(), Database(main, [metric], [(0, 0), (1, 0)]))


class Units(unittest.TestCase):
    def test_tables(self):
        cases = [("T (sec)", 1.37e-5, "13.7 µs"), ("T (usec)", 2.5e6, "2.50 s"), ("T (us)", 1500, "1.50 ms"),
                 ("COPY (B)", 3 << 20, "3.00 MiB"), ("PERIOD (cyc)", 12, "12 cyc")]
        for metric, value, text in cases:
            path = database(metric, value)
            for view in "functions", "calltree", "threads":
                self.assertIn(f" {text} ", " " + strata("report", view, path).stdout.splitlines()[1], (metric, view))

    def test_statistics_comparisons_and_checks(self):
        before, after = database("T (sec)", 8e-6), database("T (sec)", 2e-5)
        self.assertIn("15.0 µs", strata("report", "imbalance", after).stdout)
        self.assertIn("+12.0 µs", strata("report", "functions", after, "--baseline", before).stdout)
        verdict = strata("check", after, "--baseline", before, "--max", "T (sec)=+5%", status=4).stdout
        self.assertIn("8.00 µs → 20.0 µs", verdict)

    def test_charts_and_the_html_report(self):
        path, file = database("T (sec)", 2e-5), scratch() / "out.svg"
        for command in ["chart", "bars"], ["chart", "flame"], ["chart", "spread"], ["html"]:
            strata(*command, path, "-o", file)
            texts = re.findall(r">([^<]+)<", file.read_text())
            self.assertIn("10 µs", texts, command)
            self.assertEqual([text for text in texts if re.search(r"\d sec|\de-0|0\.0000", text)], [], command)

    def test_json_and_csv_keep_the_unit_of_the_database(self):
        path = database("T (sec)", 2e-5)
        result = report("functions", path)
        self.assertEqual(result["columns"][0], {"id": "e.T (sec)", "title": "Self T (sec)", "unit": "sec"})
        self.assertAlmostEqual(result["total"]["e.T (sec)"], 2e-5, places=15)
        self.assertIn("<Total>,2e-05,2e-05", strata("report", "functions", path, "--format", "csv").stdout)
