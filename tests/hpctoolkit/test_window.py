"""An HPCToolkit database in the window."""

from driver import WindowTest
from harness import scratch
from model import example
from write_v4 import write_v4

SOLVE = "solve<a&b>"
TOTAL = "Total"


class Database(WindowTest):
    @classmethod
    def setUpClass(cls):
        database = example()
        database.metrics += [f"GMEM:KIND{number} (B)" for number in range(77)]
        cls.path = write_v4(scratch() / "work.d", database)

    def test_the_selection_is_shown_across_ranks(self):
        window = self.open(self.path, "--view", "functions")
        window.click(window.row(SOLVE))
        window.expect(lambda: SOLVE in window.details(), True)
        window.go("Ranks")
        window.expect(lambda: [row[TOTAL] for row in window.rows()], ["120 s", "15.0 s", "25.0 s", "35.0 s", "45.0 s"])
        window.go("Imbalance")
        window.expect(lambda: [(row["Name"], row["Imbalance"]) for row in window.rows(3)[1:]], [(SOLVE, "1.60"), ("wait", "4.00")])

    def test_empty_metrics_start_hidden_and_can_be_found(self):
        window = self.open(self.path, "--view", "functions")
        window.row(SOLVE)
        self.assertEqual([header for header in window.headers() if "(B)" in header], [])
        window.key("ctrl+m")
        window.find("Search columns")
        window.type("kind76\n")
        window.expect(lambda: [header for header in window.headers() if "(B)" in header], ["Self GMEM:KIND76 (B)"])

    def test_a_time_range_shows_the_traces(self):
        window = self.open(self.path, "--view", "timeline")
        window.settle()
        window.drag("Page", (0.5, 0.3), (0.7, 0.3))
        window.press("Only This")
        window.go("Functions")
        window.expect(lambda: window.headers()[1:3], ["Self", "Total"])
        window.wait(lambda: "Trace Time" in window.labels(window.find(role="combo box")), "the metric")
        self.assertEqual(window.names(1), [SOLVE])

    def test_a_report_is_exported(self):
        window = self.open(self.path, "--view", "functions")
        window.row(SOLVE)
        self.assertIn("solve&lt;a&amp;b&gt;", window.export("HTML Report…", "work.html").read_text())
        self.assertIn("main;wait 4000000000\n", window.export("Folded Stacks…", "work.folded").read_text())
