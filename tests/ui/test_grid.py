"""The table widget on more rows than fit: scrolling, keys, selection, and the widths of columns."""

import functools
import time
from pathlib import Path

from driver import WindowTest, xdotool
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


class Grid(WindowTest):
    def open_files(self):
        window = self.open(many_files(), "--view", "files")
        window.click(window.row("file1"))
        window.expect(lambda: window.details()[0], "file1")
        return window

    def test_lines_keep_their_order_and_values_as_the_wheel_turns(self):
        window = self.open_files()
        for button, repeat in (5, 2), (5, 9), (4, 1), (4, 3):
            before = window.names(1)
            xdotool("click", "--repeat", repeat, button)
            window.wait(lambda: window.names(1) != before, "the table to scroll")
            window.settle()
            rows = window.rows()
            first = int(rows[0]["Name"].removeprefix("file"))
            expected = [(f"file{n}", f"{n} B") for n in range(first, first + len(rows))]
            self.assertEqual([(row["Name"], row["Write Bytes"]) for row in rows], expected)
        # The cursor is out of sight by now, and the keys still reach it.
        window.key("Down")
        window.expect(lambda: window.details()[0], "file2")
        window.row("file2")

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
        window.key("Home", "Down", "shift+Down", "shift+Down", "ctrl+Down", "ctrl+Down", "ctrl+space")
        window.expect(lambda: (window.details()[0], window.detail("Write Bytes")), ("4 rows", "11 B"))
        for key, name, expected in ("ctrl", "file2", "9 B"), ("shift", "file4", "9 B"), ("ctrl", "file7", "16 B"):
            window.point(window.row(name))
            xdotool("keydown", key, "click", 1, "keyup", key)
            window.settle()
            window.expect(lambda: window.detail("Write Bytes"), expected)
        window.key("i")
        window.expect(window.names, ["file2", "file3", "file4", "file7"])

    def test_dragging_an_edge_resizes_and_does_not_sort(self):
        window = self.open_files()
        name = window.table()[0][0]
        x, y, width, height = window.box(name)
        # GTK 4.8 leaves the padding out of a box.
        between = (x + width + window.box(window.table()[0][1])[0]) // 2
        edge = ["mousemove", "--window", window.x_window, between, y + height // 2]
        xdotool(*edge, "mousedown", 1, "mousemove_relative", 50, 0, "mousemove_relative", 50, 0, "mouseup", 1)
        window.wait(lambda: abs(window.box(name)[2] - width - 100) < 12, "the column to widen")
        window.settle()
        self.assertEqual(window.names(2), ["file1", "file2"])
        window.key("Escape")
        window.click(name)
        window.settle()
        window.click(name)
        window.expect(lambda: window.names(2), [f"file{N_FILES}", f"file{N_FILES - 1}"])

    def test_a_click_on_an_arrow_closes_and_opens_its_row(self):
        window = self.open(EXAMPLE, "--view", "calltree")
        window.row("serve_orders")
        opened = window.names()
        window.click(window.row("serve_orders")[0])
        window.wait(lambda: "reserve_stock" not in window.names(), "the row to close")
        window.click(window.row("serve_orders")[0])
        window.expect(window.names, opened)
