"""Finding one's way: pages and their switchers, Go To, the pickers of filters, details, and comparing."""

import re
import shutil

from driver import WindowTest, children, pyatspi, xdotool
from harness import EXAMPLE, report, scratch
from recordings import SMALL, column, recording

JOURNAL = "/var/tmp/shop/orders.journal"


def current_line(window):
    text = window.find("Code", "text").queryText()
    return text.getText(text.caretOffset, -1).split("\n")[0]


def selected_in_sight(window):
    _, top, _, height = window.box(window.table())
    selected = [line for line in window.lines() if line.getState().contains(pyatspi.STATE_SELECTED)]
    return [line for line in selected if top < window.box(line)[1] < top + height and window.box(line)[3] > 0]


class Workspace(WindowTest):
    def test_pages_switchers_and_history(self):
        window = self.open(EXAMPLE, "--view", "OVERVIEW")
        pages = ["Summary", "Timeline", "Threads", "Code", "Waits", "I/O", "Memory", "Events", "Experiment"]
        self.assertEqual([row.name for row in children(window.find("Pages"))], pages)
        window.expect(lambda: (window.section(), window.table().name), ("Timeline", "Overview"))
        self.assertIn("States", window.headers())
        self.assertFalse(window.is_enabled("Back"))

        window.go("Seconds")
        window.expect(lambda: window.names(2), ["0–1 s", "1–2 s"])
        window.go("I/O Stacks")
        window.wait(lambda: any(re.match(r"commit_entry \(shop.c:\d+\) · fsync ← ", name) for name in window.names(4)))
        for button, title in ("Back", "Files"), ("Back", "Seconds"), ("Forward", "Files"):
            window.click(button)
            window.expect(window.page_title, title)

    def test_go_to_finds_views_functions_files_and_threads(self):
        window = self.open(EXAMPLE)
        for typed, title, selected in (
            ("heap-peak", "Heap Peak", None),
            ("price_ord", "Functions", "price_order"),
            ("orders.jour", "Files", JOURNAL),
            ("clerk-3", "Threads", "clerk-3"),
        ):
            window.key("ctrl+k") if selected else window.click("Go To")
            window.find("Names")
            window.type(typed + "\n")
            window.expect(window.page_title, title)
            if selected:
                window.wait(lambda: window.details()[0].startswith(selected), selected)
                window.expect(lambda: [line.name.split(" (")[0] for line in selected_in_sight(window)], [selected])

    def test_functions_opens_with_self_and_total_of_one_metric(self):
        window = self.open(EXAMPLE, "--view", "functions", size=(720, 600))
        window.expect(lambda: window.headers()[:4], ["Name", "Self", "Total", "States"])
        last, table = window.box(window.lines()[1][len(window.headers()) - 1]), window.box(window.table())
        self.assertLessEqual(last[0] + last[2], table[0] + table[2])
        self.assertRegex(next(row for row in window.rows(4) if row["Name"] == "pthread_mutex_lock")["States"], r"User Lock \d\d%")

        window.click(window.find(role="combo box"))
        window.key("Down", "Home", "Down", "Return")  # the first key leaves the search entry, where newer GTK starts
        by_cpu = sorted(report("functions", EXAMPLE)["rows"], key=lambda row: -row["e.totalcpu"])
        window.expect(lambda: window.names(3), [row["name"] for row in by_cpu[:3]])
        self.assertEqual(window.rows(2)[1]["Self"], f"{by_cpu[0]['e.totalcpu'] / 1e9:.2f} s")

    def test_details_pair_self_and_total_and_source_leads_to_the_users_line(self):
        window = self.open(EXAMPLE, "--view", "functions")
        window.row("fsync")
        self.assertEqual(window.details(), [])
        window.click(window.row("checksum"))
        row = next(row for row in report("functions", EXAMPLE)["rows"] if row["name"] == "checksum")
        pair = ["CPU Time", *(f"{row[flavor + '.totalcpu'] / 1e9:.2f} s" for flavor in "ei")]
        window.wait(lambda: " ".join(pair) in " ".join(window.details()), "Self beside Total")
        self.assertNotIn("Sleep", window.details())
        source = window.find("Source", "push button", within=window.landmark("Details Pane"))
        place = window.box(source)

        window.click(window.row("fsync"))
        window.expect(lambda: window.details()[0], "fsync")
        self.assertEqual(window.box(source), place)
        window.click(source)
        window.wait(lambda: "fsync (" in current_line(window), "the call")

        window.go("Files")
        window.click(window.row(JOURNAL))
        window.expect(lambda: window.details()[0], JOURNAL)
        window.click(source)
        window.expect(window.page_title, "Source")
        window.wait(lambda: "fsync (" in current_line(window), "the costliest call on the file")

    def test_a_filter_is_picked(self):
        window = self.open(EXAMPLE, "--view", "files")
        window.row(JOURNAL)
        window.click("Filter", role="push button")
        editor = window.find("Filter Editor")
        kinds = [label for label in window.labels(editor) if label in ("Function", "File", "Expression")]
        self.assertEqual(kinds, ["Function", "File", "Expression"])
        window.find("checksum", "list item", within=editor)
        window.press("File", within=editor)
        window.find(JOURNAL, "list item", within=editor)
        window.type("orders.jou")
        window.expect(lambda: [row.name for row in window.find_all(role="list item", within=editor)], [JOURNAL])
        window.key("Down", "Return")
        window.expect(window.chips, [JOURNAL])
        window.expect(window.names, [JOURNAL])
        window.click("Undo Filter")
        window.expect(window.chips, [])

    def test_a_click_counts_although_the_pointer_has_not_moved_since_a_popover(self):
        window = self.open(recording(), "--view", "files")
        button = window.find("View Options")
        window.point(button)
        for _ in range(8):
            xdotool("click", 1)
            window.find(role="menu item", within=button)
            window.key("Escape")
            window.expect(lambda: window.find_all(role="menu item", within=button), [])

    def test_the_older_run_becomes_the_baseline_and_can_be_swapped(self):
        older, newer = recording(), recording(25)
        window = self.open(older, "--view", "files", "--compare", "delta", size=(1900, 800))
        window.row(SMALL)
        window.key("F10")
        window.pick("Compare With…")
        window.choose_path(newer)
        window.find("run25.er against the baseline run10.er")
        window.expect(lambda: column(window, "Writes (Change)")[SMALL], "+15")
        window.click("Swap")
        window.find("run10.er against the baseline run25.er")
        window.expect(lambda: column(window, "Writes (Change)")[SMALL], "-15")
        window.go("Summary")
        # 3 × 4096 bytes in the large file, and 100 in the small one for each round.
        window.find("was 14.4 KiB (−10%)")

    def test_one_chooser_takes_a_file_too(self):
        window = self.open(size=(1280, 980))
        window.click("Open")
        window.choose_path(shutil.copy(EXAMPLE, scratch()))
        window.use_window("example.er")
        window.find("Which Processes Used the CPU Time")
        window.click(window.find("shop", "list item", within=window.find("Page")))
        window.expect(window.chips, ["shop"])
