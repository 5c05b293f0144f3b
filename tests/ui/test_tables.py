"""Tables: their cells, order, columns, selection and search."""

from driver import WIDE, WindowTest, xdotool
from harness import EXAMPLE, report
from recordings import LARGE, SMALL, column, recording


def numbers(cell):
    """A cell's value, and the percentage beside it if it has one."""
    return [text for text in (cell[0].name, cell[0].description) if text]


class Tables(WindowTest):
    def open_files(self):
        window = self.open(recording(), "--view", "files", size=WIDE)
        window.expect(lambda: column(window, "Writes"), {"Total": "13", SMALL: "10", LARGE: "3"})
        return window

    def test_cells_order_and_search(self):
        window = self.open_files()
        self.assertEqual(column(window, "Write Bytes"), {"Total": "13.0 KiB", SMALL: "1000 B", LARGE: "12.0 KiB"})
        self.assertNotIn("Errors", window.headers())

        window.click(window.header("Read Bytes"))
        window.expect(lambda: numbers(window.lines()[1][window.headers().index("Read Bytes")]), ["2.00 KiB", "100%"])
        self.assertEqual(window.names(), [LARGE, SMALL])
        window.click(window.header("Read Bytes"))
        window.expect(window.names, [SMALL, LARGE])
        window.click(window.row(SMALL))
        window.key("r")
        window.expect(window.names, [LARGE, SMALL])

        window.key("ctrl+f")
        window.type("SMA")
        window.expect(window.names, [SMALL])
        window.type("zzz")
        window.find("No Results Found")
        window.key("Escape")
        window.expect(window.names, [LARGE, SMALL])

    def test_a_click_fills_the_details_and_changes_no_number(self):
        window = self.open_files()
        window.click(window.row(LARGE))
        window.expect(lambda: window.details()[0], LARGE)
        window.wait(lambda: window.detail("Write Bytes") == "12.0 KiB" and window.detail("Largest Read") == "1.00 KiB")
        self.assertEqual(column(window, "Writes")["Total"], "13")

        window.key("ctrl+c")
        window.wait(lambda: LARGE.encode() in window.clipboard())
        titles, copied = (line.split("\t") for line in window.clipboard().decode().splitlines())
        self.assertEqual(titles, window.headers())
        self.assertIn(dict(zip(titles, copied)), window.rows())
        window.key("Escape")
        window.expect(window.details, [])
        window.click("Details")
        window.expect(lambda: window.details()[0], "Whole Run")

    def test_columns_percentages_and_derived_metrics(self):
        window = self.open_files()
        window.key("ctrl+m")
        window.find("Search columns")
        window.type("errors\n")
        window.expect(lambda: column(window, "Errors")["Total"], "0")
        window.press("Percentages")
        window.expect(lambda: column(window, "Writes"), {"Total": "100%", SMALL: "77%", LARGE: "23%"})
        window.press("Values")

        window.press("Derived Metrics…")
        window.use_window("View Options")
        window.type("twice=2*iowritecnt\n")
        window.find("twice=2*iowritecnt")
        window.key("Escape")
        window.use_window(count=1)
        window.expect(lambda: column(window, "twice"), {"Total": "26", SMALL: "20", LARGE: "6"})

    def test_what_explains_the_io_time_comes_first(self):
        window = self.open(EXAMPLE, "--view", "files")
        leading = ["Name", "I/O Time", "Read Time", "Write Time", "Fsync Time", "Read Bytes", "Write Bytes"]
        window.expect(lambda: window.headers()[:7], leading)

    def test_each_column_has_its_own_numbers_and_rows_can_be_limited(self):
        window = self.open_files()

        def cell(title):
            return numbers(window.lines()[window.names().index(SMALL) + 1][window.headers().index(title)])

        window.key("ctrl+m")
        row = window.find("Writes", "check box").parent
        for sign, expected in (("%", ["10", "77%"]), ("123", ["77%"]), ("%", ["10"])):
            window.press(sign, within=row)
            window.expect(lambda: cell("Writes"), expected)
            self.assertEqual(cell("Write Bytes"), ["1000 B"])

        first = window.names(1)
        window.find(role="spin button").queryValue().currentValue = 1
        window.expect(window.names, first)
        self.assertEqual(column(window, "Writes")["Total"], "13")
        window.press("Reset")
        window.expect(lambda: set(window.names()), {SMALL, LARGE})

    def test_showing_and_hiding_libraries(self):
        window = self.open(recording(), "--view", "functions")
        window.row("write_small")
        for steps, names in ((2, {"<workload>"}), (1, {"main"}), (0, {"main", "write_small"})):
            window.key("F10")
            window.pick("Libraries…")
            window.use_window("View Options")
            window.click("workload")
            window.wait(lambda: len(xdotool("search", "--onlyvisible", "--pid", window.process.pid).split()) == 3)
            window.key("Home", *["Down"] * steps, "Return")
            window.click("Close")
            window.use_window(count=1)
            window.expect(lambda: set(window.names()) & {"<workload>", "main", "write_small"}, names)

    def test_the_hot_path_ends_in_the_costliest_leaf(self):
        row = report("calltree", EXAMPLE)
        path = []
        while children := row.get("rows") or row.get("children"):
            row = children[0]
            path.append(row["name"])

        window = self.open(EXAMPLE, "--view", "calltree")
        window.click(window.row(path[0]))
        window.key("Left")
        window.wait(lambda: window.names(2)[1] != path[1], "the row to close")
        window.key("h")
        window.expect(lambda: window.names(len(path)), path)
        window.expect(lambda: window.details()[0], path[-1])
        window.go("Functions")
        window.key("alt+Left")
        window.expect(lambda: window.names(len(path)), path)
