"""The list view on more rows than fit: scrolling, keys, selection, its columns, and what a screen reader gets."""

import functools
import re
import time
from pathlib import Path

from driver import WindowTest, pyatspi, texts, walk, xdotool
from experiments import OPEN, WRITE, Experiment
from harness import EXAMPLE, scratch

N_FILES = 5000


@functools.cache
def many_files():
    """The file numbered n is the nth costliest, and has n bytes written to it."""
    run = Experiment()
    for n in range(1, N_FILES + 1):
        run.io(OPEN, 3, 10**5 * n, 10**5 * n + 1, name=f"file{n}")
        run.io(WRITE, 3, 10**5 * n + 10, 10**5 * n + 9000 - n, size=n)
    return run.write(scratch() / "run.er")


class ListView(WindowTest):
    def open_files(self):
        window = self.open(many_files(), "--view", "files")
        window.click(window.row("file1"))
        window.expect(lambda: window.details()[0], "file1")
        return window

    def test_lines_keep_their_order_and_values_as_the_table_scrolls(self):
        window = self.open_files()
        for keys in ["--delay", 60, *["Next"] * 14], ["End"]:
            before = window.lines()[-1].name
            window.key(*keys)
            window.wait(lambda: window.lines()[-1].name != before, "the table to scroll")
            window.settle()
            rows = [dict(zip(window.headers(), texts(line))) for line in window.lines()[-8:]]
            first = int(rows[0]["Name"].removeprefix("file"))
            expected = [(f"file{n}", f"{n} B" if n < 1024 else f"{n / 1024:.2f} KiB") for n in range(first, first + len(rows))]
            self.assertEqual([(row["Name"], row["Write Bytes"]) for row in rows], expected)

    def test_a_screen_reader_gets_headers_rows_and_cells(self):
        window = self.open_files()
        table = window.table()
        self.assertEqual(table.name, "Files")
        self.assertEqual([header.name for header in table[0]][:3], ["Name", "I/O Time", "Write Time"])
        line = table[1][2]
        self.assertEqual((line.getRoleName(), line.name), ("table row", "file2"))
        self.assertEqual({cell.getRoleName() for cell in line}, {"table cell"})
        self.assertEqual(line[window.headers().index("Write Bytes")].name, "2 B")
        self.assertTrue(table[1][1].getState().contains(pyatspi.STATE_SELECTED))
        inside = [node.name for part in (table[0], line) for node in walk(part)]
        self.assertEqual([name for name in inside if re.match("Gtk|Adw|Strata", name)], [])
        self.assertEqual([node.name for node in window.find_all() if re.match(r"GtkBox|Strata\w", node.name)], [])

        # The table is one stop for Tab, in both directions.
        window.key("shift+Tab")
        window.wait(lambda: any(node.getState().contains(pyatspi.STATE_FOCUSED) for node in window.find_all("Columns")))
        window.key("Tab", "Down")
        window.expect(lambda: window.details()[0], "file2")

    def test_an_idle_table_draws_nothing(self):
        window = self.open_files()

        def sleeps():
            before = wakings.read_text().split()[2]
            time.sleep(0.5)
            return wakings.read_text().split()[2] == before

        wakings = Path(f"/proc/{window.process.pid}/schedstat")
        window.wait(sleeps, "the main thread to sleep")

    def test_keys_and_clicks_select(self):
        window = self.open_files()
        window.key("End")
        window.click(window.row(f"file{N_FILES - 3}"))
        window.expect(lambda: window.details()[0], f"file{N_FILES - 3}")
        window.key("Home")
        window.expect(lambda: window.details()[0], "Total")
        window.settle()
        window.key("Down", "shift+Down", "shift+Down", "ctrl+Down", "ctrl+Down", "ctrl+space")
        window.expect(lambda: (window.details()[0], window.detail("Write Bytes")), ("4 rows", "11 B"))
        for key, name, expected in ("ctrl", "file2", "9 B"), ("shift", "file4", "9 B"), ("ctrl", "file7", "16 B"):
            window.point(window.row(name))
            xdotool("keydown", key, "click", 1, "keyup", key)
            window.settle()
            window.expect(lambda: window.detail("Write Bytes"), expected)
        window.key("i")
        window.expect(window.names, ["file2", "file3", "file4", "file7"])

    def test_columns_are_resized_and_moved_by_dragging(self):
        window = self.open(many_files(), "--view", "files")
        window.row("file1")
        name, cell = window.header("Name"), window.row("file1")
        x, _, width, _ = window.box(cell)
        edge = ["mousemove", "--window", window.x_window, x + width - 1, window.box(name)[1] + 8]
        xdotool(*edge, "mousedown", 1, "mousemove_relative", "--", -50, 0, "mousemove_relative", "--", -50, 0, "mouseup", 1)
        window.wait(lambda: abs(window.box(cell)[2] - width + 100) < 12, "the column to narrow")
        window.settle()
        self.assertEqual(window.names(2), ["file1", "file2"])

        (start, y, _, _), (end, _, _, _) = (window.box(window.header(title)) for title in ("Write Bytes", "Write Time"))
        moves = [word for x in range(start + 20, end + 20, -8) for word in ("mousemove", "--window", window.x_window, x, y + 8)]
        xdotool(*moves[:5], "mousedown", 1, *moves[5:], "mouseup", 1)
        moved = ["Name", "I/O Time", "Write Bytes", "Write Time"]
        window.expect(lambda: window.headers()[:4], moved)
        window.click(name)
        window.settle()
        window.click(name)
        window.expect(lambda: window.names(2), [f"file{N_FILES}", f"file{N_FILES - 1}"])
        self.assertEqual(window.headers()[:4], moved)
        window.click(window.row(f"file{N_FILES}"))
        window.key("ctrl+c")
        window.expect(lambda: window.clipboard().decode().split("\t")[:4], moved)

    def test_the_menu_of_a_title_moves_its_column(self):
        window = self.open(many_files(), "--view", "files")
        window.row("file1")
        for item, titles in ("Move Left", ["Write Bytes", "Write Time"]), ("Move Right", ["Write Time", "Write Bytes"]):
            header = window.header("Write Bytes")
            window.click(header, button=3)
            window.pick(item, within=header)
            window.expect(lambda: window.headers()[2:4], titles)

    def test_a_click_on_an_arrow_closes_and_opens_its_row_in_either_direction_of_writing(self):
        for is_mirrored in False, True:
            window = self.open(EXAMPLE, "--view", "calltree", env={"GTK_DEBUG": "invert-text-dir"} if is_mirrored else {})
            top = window.wait(lambda: window.names(2)[1:] and window.names(2), "the rows")
            cell = window.row(top[0])
            self.assertEqual(window.box(cell)[0] > window.box(window.lines()[1][1])[0], is_mirrored)
            share = 18 / window.box(cell)[2]
            arrow = (1 - share if is_mirrored else share, 0.5)
            window.click(cell, arrow)
            window.wait(lambda: window.names(2) != top, "the row to close")
            window.click(cell, arrow)
            window.expect(lambda: window.names(2), top)
