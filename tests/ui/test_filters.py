"""Chips, their editor, and undo."""

from driver import WIDE, WindowTest
from recordings import LARGE, SMALL, column, recording

ALL = {"Total": "13", SMALL: "10", LARGE: "3"}
ONLY_SMALL = {"Total": "10", SMALL: "10"}
ONLY_LARGE = {"Total": "3", LARGE: "3"}


class Filters(WindowTest):
    def setUp(self):
        self.window = self.open(recording(), "--view", "files", size=WIDE)
        self.expect_writes(ALL)

    def expect_writes(self, counts):
        self.window.expect(lambda: column(self.window, "Writes"), counts)

    def add_filter(self, text, kind=None):
        self.window.key("ctrl+l")
        self.window.find("Filter Text")
        if kind:
            editor = self.window.find("Filter Editor")
            before = self.window.labels(editor)
            self.window.press(kind, within=editor)
            self.window.wait(lambda: self.window.labels(editor) != before, "the hint to change")
        self.window.type(text + "\n")

    def test_include_exclude_undo_and_redo(self):
        window = self.window
        window.click(window.row(SMALL))
        window.click("Only This")
        self.expect_writes(ONLY_SMALL)
        self.assertEqual(window.chips(), [SMALL])

        window.key("Escape")
        window.expect(window.details, [])
        self.assertEqual(window.chips(), [SMALL])
        window.key("ctrl+z")
        self.expect_writes(ALL)
        window.key("ctrl+shift+z")
        self.expect_writes(ONLY_SMALL)

        window.settle()
        window.click(window.row(SMALL))
        window.key("x")
        self.expect_writes(ONLY_LARGE)
        self.assertEqual(window.chips(), [f"not {SMALL}"])
        window.go("Descriptors")
        window.expect(lambda: column(window, "Writes")["Total"], "3")
        window.click(f"Remove not {SMALL}")
        window.expect(lambda: column(window, "Writes")["Total"], "13")

    def test_a_wrong_expression_is_marked_and_changes_nothing(self):
        window = self.window
        self.add_filter("SIZE > > 3")
        window.wait(lambda: any(label.startswith("Column 8 ") for label in window.labels(window.find("Filter Editor"))))
        self.assertEqual(tuple(window.find("Filter Text").queryText().getSelection(0)), (7, 8))
        self.assertEqual(window.chips(), [])

        window.key("ctrl+a")
        window.type("SIZE == 4KiB\n")
        self.expect_writes(ONLY_LARGE)
        window.click("Filter: SIZE == 4KiB", role="push button")
        window.find("Filter Text")
        window.type("SIZE < 1000\n")
        window.expect(window.chips, ["SIZE < 1000"])
        window.expect(lambda: column(window, "Writes")["Total"], "10")

    def test_short_forms_and_reloading(self):
        window = self.window
        self.add_filter("large", "File")
        self.expect_writes(ONLY_LARGE)
        self.add_filter("1 KiB - 2KiB", "Size")
        window.expect(lambda: column(window, "Read Bytes"), {"Total": "2.00 KiB", LARGE: "2.00 KiB"})
        window.wait(lambda: "Writes" not in window.headers(), "the empty column to go")

        window.key("F5")
        window.wait(lambda: not window.is_enabled("Undo Filter"), "the reload")
        self.assertEqual(window.chips(), ["File: large", "Size: 1 KiB - 2KiB"])
        window.expect(window.names, [LARGE])
        self.add_filter("2", "Threads")
        window.find("Nothing Passes the Filter")
        window.click("Remove All Filters")
        self.expect_writes(ALL)
