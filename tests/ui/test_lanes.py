"""Arranging the timeline's lanes, and the tables under them."""

import re

from driver import WindowTest, texts, xdotool
from harness import EXAMPLE, report

TIMELINE = "Timeline of states and events"
SIZE = (1280, 980)
LABELS_X = 70


def seconds(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)[:2]]


class Lanes(WindowTest):
    def setUp(self):
        self.window = self.open(EXAMPLE, "--view", "timeline", size=SIZE)
        self.chart = self.window.find(TIMELINE, "image")
        self.window.wait(self.lanes, "the lanes")
        self.window.settle()

    def lanes(self):
        """The lanes in sight, from the top, without their ids."""
        return [line.split(" (")[0] for line in self.chart.description.splitlines()[1:]]

    def at(self, x, y):
        _, _, width, height = self.window.box(self.chart)
        return x / width, y / height

    def points_at(self, y, name):
        self.window.point(self.chart, self.at(LABELS_X, y + 0.5))
        return any(card.startswith(name + " (") for card in texts(self.chart))

    def find_label(self, name):
        """Moves down the labels as a user would, until the card names this one. Returns the y of its top."""
        y = next(y for y in range(120, 500, 14) if self.points_at(y, name))
        return next(top for top in range(y, y - 50, -2) if not self.points_at(top - 2, name))

    def test_searching_sorting_and_fitting(self):
        window = self.window
        threads = report("threads", EXAMPLE)["rows"]
        self.assertLess(len(self.lanes()), len(threads) - 2)
        window.click("Fit All Lanes")
        # The child of the example is one lane, though it has a row for the time before its exec.
        window.expect(lambda: len(self.lanes()), len({row["tid"] for row in threads}))

        window.click("Find lanes")
        window.type("CLERK")
        window.expect(self.lanes, [f"clerk-{n}" for n in range(1, 5)])
        window.click("Sort Lanes")
        window.pick("User Lock")
        clerks = sorted((row for row in threads if row["name"].startswith("clerk")), key=lambda row: -row["lock"])
        window.expect(self.lanes, [row["name"].split()[0] for row in clerks])

        window.click("A Lane for Each")
        window.pick("CPU")
        window.expect(self.lanes, [])

    def test_moving_resizing_pinning_and_collapsing(self):
        window = self.window
        heading, first, third = (self.find_label(name) for name in ("shop", "clerk-1", "clerk-3"))
        window.drag(self.chart, self.at(LABELS_X, third + 8), self.at(LABELS_X, first + 8))
        window.expect(lambda: self.lanes()[:4], ["shop", "clerk-3", "clerk-1", "clerk-2"])

        n_in_sight, edge = len(self.lanes()), self.find_label("clerk-1") - 4
        window.drag(self.chart, self.at(LABELS_X, edge), self.at(LABELS_X, edge + 100))
        window.wait(lambda: len(self.lanes()) <= n_in_sight - 2, "the lane to grow")
        self.assertEqual(self.lanes()[:3], ["shop", "clerk-3", "clerk-1"])

        window.click(self.chart, self.at(LABELS_X, self.find_label("clerk-1") + 8), button=3)
        window.pick("Pin to Top")
        window.expect(lambda: self.lanes()[:3], ["clerk-1", "shop", "clerk-3"])
        window.point(self.chart)
        xdotool("click", "--repeat", 12, "--delay", 5, 5)
        window.wait(lambda: "clerk-3" not in self.lanes(), "the lanes to scroll")
        self.assertEqual(self.lanes()[0], "clerk-1")

        path = window.export("Save View…", "lanes.strata-view")
        self.assertRegex(path.read_text(), r"(?s)\[Lanes\].*Pinned=thread 0/.*Moves=thread .*Heights=thread ")
        window.click("Sort Lanes")
        window.pick("Reset Lanes")
        window.wait(lambda: self.lanes()[0] != "clerk-1", "the pin to go")
        window.point(self.chart)
        xdotool("click", "--repeat", 12, "--delay", 5, 4)
        window.expect(lambda: self.lanes()[:3], ["shop", "clerk-1", "clerk-2"])
        window.settle()
        window.click(self.chart, self.at(18, heading + 4))
        window.expect(lambda: len(self.lanes()), 2)

    def test_the_legend_hides_what_is_clicked(self):
        window = self.window

        def count_greens():
            """User CPU is the first entry. Its swatch is a rounded box, and so no part of any path."""
            return len(re.findall(r'fill="#2baf86" d=', window.export("Save as SVG Drawing…", f"{next(numbers)}.svg").read_text()))

        numbers = iter(range(2))
        self.assertGreater(count_greens(), 0)
        window.click(self.chart, self.at(100, window.box(self.chart)[3] - 32))
        window.settle()
        self.assertEqual(count_greens(), 0)
        self.assertEqual(window.chips(), [])

    def test_the_tables_follow_a_drag_and_its_menu_zooms_and_filters(self):
        window = self.window
        window.expect(lambda: window.names(1), ["checksum"])
        window.point(self.chart, (0.66, 0.5))
        xdotool("mousedown", 1)
        self.addCleanup(xdotool, "mouseup", 1)
        window.point(self.chart, (0.7, 0.5))
        window.point(self.chart, (0.8, 0.5))
        # The button is still down. The indexers run there.
        window.wait(lambda: window.names(1) == ["sort_keys"], "the table to follow")
        xdotool("mouseup", 1)
        title = window.wait(lambda: window.details()[0], "the range")
        self.assertEqual(window.chips(), [])
        window.settle()
        start, end = seconds(title)
        expected = report("functions", EXAMPLE, "--from", f"{start}s", "--to", f"{end}s")["total"]["e.total"] / 1e9
        self.assertAlmostEqual(seconds(window.rows(1)[0]["Self"])[0], expected, delta=0.08)

        window.click(window.row("sort_keys"))
        window.wait(lambda: f"Within {title}" in window.details(), "the details of the range")
        own = next(row["Self"] for row in window.rows(4) if row["Name"] == "sort_keys")
        window.expect(lambda: window.detail("Thread Time"), own)

        for tab in "Waits", "Files":
            window.switch("Tables of the Range", tab)
            window.expect(lambda: window.table().name, tab)
        window.switch("Tables of the Range", "Flame Graph")
        flame = window.find("Flame graph of the call stacks", "image")
        window.wait(lambda: abs(seconds(flame.description.split(":")[1])[0] - expected) < 0.08, lambda: flame.description)

        window.click(self.chart, (0.75, 0.5), button=3)
        window.pick("Zoom to Selection")
        window.wait(lambda: abs(seconds(self.chart.description)[0] - start) < 0.06, "the zoom")
        window.click(self.chart, (0.6, 0.5), button=3)
        window.pick("Only This")
        window.expect(window.chips, [title])
