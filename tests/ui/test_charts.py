"""The state strip, the timeline, the flame graph and the plots."""

import re

from driver import WindowTest, texts, xdotool
from harness import CORPUS, EXAMPLE, FORMAT_1, needs_corpus, report, scratch
from relay import FIRST_TID, Relay

STRIP = "Thread states over the whole run"
TIMELINE = "Timeline of states and events"
FLAME = "Flame graph of the call stacks"
RUN_SECONDS = max(row["end"] for row in report("overview", EXAMPLE)["rows"]) / 1e9


def seconds(text):
    """The first two times in a text."""
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)[:2]]


class ChartTest(WindowTest):
    def show(self, view, name, *args):
        """Opens a page, and waits until its chart has been drawn."""
        self.window = self.open(*(args or [EXAMPLE]), "--view", view)
        self.chart = self.window.find(name, "image", within=self.window.find("Page"))
        self.window.wait(lambda: self.chart.description, "the chart")
        self.window.settle()
        return self.window

    def at(self, y, x=0.5):
        """The point that is y pixels below the top of the chart."""
        return x, y / self.window.box(self.chart)[3]

    def selection(self):
        return self.window.details()[0]

    def expect_selection(self, pattern):
        return self.window.wait(lambda: re.search(pattern, self.selection()), lambda: f"{pattern}, not {self.selection()}")


class Timeline(ChartTest):
    def expect_visible(self, start, end):
        """The two are fractions of the run."""

        def is_near():
            first, last = (time / RUN_SECONDS for time in seconds(self.chart.description))
            return abs(first - start) < 0.03 and abs(last - end) < 0.03

        self.window.wait(is_near, lambda: f"{start} to {end} of the run, not {self.chart.description}")

    def test_zoom_and_pan(self):
        window = self.show("timeline", TIMELINE)
        window.click("Zoom In")
        self.expect_visible(1 / 6, 5 / 6)
        window.key("d")
        self.expect_visible(1 / 6 + 0.1, 5 / 6 + 0.1)
        window.key("a", "a", "a", "a")
        self.expect_visible(0, 2 / 3)
        window.key("0")
        self.expect_visible(0, 1)

        window.point(self.chart, self.at(50, 0.98))
        xdotool("keydown", "ctrl", "click", 4, "keyup", "ctrl")
        self.expect_visible(1 / 3, 1)
        xdotool("keydown", "shift")
        window.drag(self.chart, self.at(50, 0.3), self.at(50, 0.9))
        xdotool("keyup", "shift")
        self.expect_visible(0, 2 / 3)
        self.assertEqual(window.chips(), [])

    def test_a_dragged_range_filters_only_when_asked(self):
        window = self.show("timeline", TIMELINE)
        window.drag(self.chart, self.at(50, 0.4), self.at(50, 0.7))
        start, end = (time / RUN_SECONDS for time in seconds(self.expect_selection(r"\d s.*\d s").string))
        self.assertEqual(window.chips(), [])
        window.key("f")
        self.expect_visible(start - (end - start) / 20, end + (end - start) / 20)
        title = self.selection()
        window.key("i")
        window.expect(window.chips, [title])
        self.expect_visible(start, end)

    def test_the_strip_sets_and_adjusts_the_range(self):
        window = self.show("timeline", TIMELINE)
        window.go("Events")
        window.drag(STRIP, (0.25, 0.3), (0.5, 0.3))
        window.wait(window.chips, "the range")
        window.drag(STRIP, (0.5, 0.3), (0.75, 0.3))
        window.go("Timeline")
        self.expect_visible(0.25, 0.75)
        window.key("ctrl+z", "ctrl+z")
        self.expect_visible(0, 1)

    def test_samples_lanes_and_events_can_be_picked(self):
        window = self.show("timeline", TIMELINE)
        window.point(self.chart, self.at(50))
        window.wait(lambda: "Sample" in "".join(texts(self.chart)), "the card of a sample")
        window.click(self.chart, self.at(50))
        number = int(self.expect_selection(r"Sample (\d+)")[1])
        window.key("period")
        self.expect_selection(rf"Sample {number + 1}\b")

        window.key("Down")
        self.expect_selection(r"^shop \(")
        window.key("Down")
        self.expect_selection(r"^clerk-1 \(")
        window.key("period")
        self.expect_selection(r"^(?!clerk-1 \()")
        window.wait(lambda: "Thread" in window.details(), "the fields of an event")
        self.assertTrue(any(text.startswith("clerk-1") for text in window.details()[1:]))

    def test_a_clicked_event_shows_its_stack(self):
        window = self.show("timeline", TIMELINE, EXAMPLE)
        for y in range(150, 330, 9):
            window.point(self.chart, self.at(y))
            window.settle()
            if "← main" in "".join(texts(self.chart)):
                break
        else:
            self.fail("No point of the timeline shows an event that main called")
        xdotool("click", 1)
        window.wait(lambda: any(text.startswith("main") for text in window.details()), "the stack")

    def test_export_shows_the_visible_time(self):
        window = self.show("timeline", TIMELINE)
        window.click("Zoom In")
        self.expect_visible(1 / 6, 5 / 6)
        svg = window.export("Save as SVG Drawing…", "timeline.svg").read_text()
        ticks = [float(time) / RUN_SECONDS for time in re.findall(r'"middle"[^>]*>([\d.]+) s<', svg)]
        self.assertIn("clerk-1", svg)
        self.assertTrue(ticks and 1 / 6 - 0.01 <= min(ticks) and max(ticks) <= 5 / 6 + 0.01, ticks)


class Flame(ChartTest):
    def widest(self):
        return self.chart.description.splitlines()[0]

    def test_click_keys_and_invert(self):
        window = self.show("flame", FLAME)
        outer = max(report("calltree", EXAMPLE)["rows"], key=lambda row: row["i.total"])
        inner = max(outer["children"], key=lambda row: row["i.total"])
        window.click(self.chart, self.at(34, 0.05))
        window.expect(self.selection, outer["name"])
        window.expect(self.widest, outer["name"])
        window.key("Down", "f")
        window.expect(self.widest, inner["name"])
        window.click("Show All")
        window.expect(self.widest, "Total")

        window.click("Invert")
        window.settle()
        window.click(self.chart, self.at(34, 0.03))
        window.expect(self.selection, max(report("functions", EXAMPLE)["rows"], key=lambda row: row["e.total"])["name"])

    def test_search_gives_the_matched_share(self):
        window = self.show("flame", FLAME)
        functions = report("functions", EXAMPLE)
        share = next(row for row in functions["rows"] if row["name"] == "sort_keys")["i.total"] / functions["total"]["i.total"]
        window.key("ctrl+f")
        window.type("sort_keys")
        window.wait(lambda: "matches “sort_keys”" in self.chart.description, "the matches")
        self.assertAlmostEqual(seconds(self.chart.description)[0], share * 100, delta=0.5)

    def test_another_metric(self):
        window = self.show("flame", FLAME)
        window.click(window.find(role="combo box"))
        window.key("Down", "Home", "Down", "Return")  # the first key leaves the search entry, where newer GTK starts
        window.wait(lambda: "\nCPU Time: " in self.chart.description, "CPU time")


class Plots(ChartTest):
    def test_a_bar_selects_its_sizes(self):
        window = self.show("io-sizes", "Histogram")
        rows = [row for row in report("io-sizes", EXAMPLE)["rows"] if row["ioreadcnt"] + row["iowritecnt"]]
        self.assertIn(max(rows, key=lambda row: row["ioreadcnt"] + row["iowritecnt"])["name"], self.chart.description)
        window.click(self.chart, (0.975, 0.4))
        window.expect(self.selection, rows[-1]["name"])

    @needs_corpus
    def test_ranks_are_plotted(self):
        window = self.show("ranks", "Spread across Threads", CORPUS / "hpctoolkit/v2-lu-256.tar.zst")
        self.assertTrue(self.chart.description.startswith("256 threads"))
        window.click(self.chart, (0.5, 0.25))
        self.expect_selection(r"^Rank 1[0-3]\d ")

    @needs_corpus
    def test_ranks_follow_the_selected_function(self):
        database = CORPUS / "hpctoolkit/v2-lu-256.tar.zst"
        window = self.open(database, "--view", "functions")
        name = report("functions", database)["rows"][0]["name"]
        window.click(window.row(name))
        window.go("Ranks")
        values = [row["i.WALLCLOCK (us)"] for row in report("ranks", database, "--select", name)["rows"]]
        chart = window.find("Spread across Threads", "image")
        window.wait(lambda: f" to {max(values) / 1e6:.3g} s." in chart.description, lambda: chart.description)
        window.click("Whole Program")
        window.wait(lambda: chart.description.endswith("imbalance 1.01"), lambda: chart.description)


class Waits(ChartTest):
    @classmethod
    def setUpClass(cls):
        cls.relay = Relay(1, n_steps=6)
        cls.path = cls.relay.write(scratch() / "relay.er")

    def count_arrowheads(self):
        return len(re.findall(r'<path d="M[^"]*l[^"]*z"', self.window.export("Save as SVG Drawing…", "timeline.svg").read_text()))

    def test_from_a_wait_to_its_waker_and_its_path(self):
        window = self.show("timeline", TIMELINE, self.path)
        # The first thread sleeps from soon after it has woken another, until it is woken itself.
        woken = next(index for index, (thread, _) in enumerate(self.relay.steps) if index > 0 and thread == 0)
        waker = f"({FIRST_TID + self.relay.steps[woken - 1][0]})"
        window.click(self.chart, self.at(2))
        window.key("Down", "Right", "Right")
        window.wait(lambda: any(re.search(f"Semaphore .*: woken by .*{re.escape(waker)}", text) for text in window.details()), "the waker")
        self.assertEqual(self.count_arrowheads(), 2, "the arrow and its rim")

        window.press("Path to Here")
        window.wait(lambda: any(chip.startswith("Path to ") for chip in window.chips()), "the chip")
        window.key("ctrl+z")
        window.expect(window.chips, [])
        window.settle()
        window.click(self.chart, self.at(2))
        window.key("Down", "Right", "Right")
        window.wait(lambda: window.is_enabled("Go to Waker"), "the wait")
        window.key("g")
        window.wait(lambda: window.detail("Thread").endswith(waker), "the waker's span")

    def test_marking_and_keeping_the_path(self):
        window = self.show("timeline", TIMELINE, self.path)
        window.click("Mark Path")
        window.settle()
        self.assertEqual(self.count_arrowheads(), 6)
        window.click("Keep Only the Critical Path")
        window.expect(window.chips, ["Critical Path"])
        window.key("Escape", "ctrl+F9")
        window.expect(lambda: window.detail("Thread Time"), f"{self.relay.end / 1e6:#.3g} ms")
        window.key("k")
        window.expect(window.chips, [])

    def test_data_without_wakes_says_how_to_get_them(self):
        window = self.show("timeline", TIMELINE, FORMAT_1)
        window.click("Keep Only the Critical Path")
        window.wait(lambda: any("no wake-ups" in label for label in window.labels()), "the message")
        self.assertEqual(window.chips(), [])
