"""Tables: their cells, order, selection and search."""

from driver import WindowTest
from harness import EXAMPLE, report


class Tables(WindowTest):
    def test_rows_are_those_of_the_report(self):
        window = self.open(EXAMPLE, "--view", "files")
        rows = report("files", EXAMPLE)["rows"]
        window.expect(window.names, [row["name"] for row in rows])
        self.assertEqual([row["Writes"] for row in window.rows()[1:]], [str(row["iowritecnt"]) for row in rows])
