"""Opening, combining and comparing recordings, and the window around them."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from driver import PATIENCE, WIDE, WindowTest, xdotool
from harness import EXAMPLE, scratch, strata
from recordings import LARGE, SMALL, column, recording


class Opening(WindowTest):
    def test_welcome_page_and_recent_files(self):
        first = self.open()
        first.click("Open…")
        first.choose_path(recording())
        first.use_window("run10.er")
        first.wait(lambda: "run10.er" in (first.config / "glib-2.0/settings/keyfile").read_text())

        second = self.open(config=first.config)
        second.click("run10.er", role="list item")
        second.use_window("run10.er")
        second.key("ctrl+n")
        second.use_window("Strata", count=2)
        second.click("Try an Example")
        second.use_window("example.er")

    def test_a_dropped_recording_opens(self):
        window = self.open(size=(1000, 700))
        window.find("Try an Example")
        source = subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"), recording()])
        self.addCleanup(source.wait)
        self.addCleanup(source.terminate)
        handle = window.wait(lambda: xdotool("search", "--onlyvisible", "--name", "^Drag Source$").strip())
        xdotool("windowmove", "--sync", handle, 1100, 100)

        def move_until(title, *xs):
            """Moves the pointer to and fro until the source has this title. Only motion makes a drag go on."""
            places = itertools.cycle(xs)

            def has_title():
                xdotool("mousemove", next(places), 220)
                return xdotool("getwindowname", handle).strip() == title

            window.wait(has_title, f"the source to read {title}")

        move_until("Ready", 1180, 1181)
        xdotool("mousedown", 1)
        self.addCleanup(xdotool, "mouseup", 1)
        move_until("Dragging", 1150, 1120)
        move_until("Accepted", 600, 580)
        xdotool("mouseup", 1)
        window.expect(lambda: window.frame.name, "run10.er")

    def test_a_wrong_path_is_named_and_leaves_the_welcome_page(self):
        window = self.open(scratch() / "no <such>.er")
        window.use_window(count=2)
        self.assertTrue(any("no <such>.er" in label for label in window.labels()))
        window.press("Close")
        window.use_window("Strata", count=1)
        window.find("Try an Example")

    def test_cancelling_a_load_leaves_the_welcome_page(self):
        # Each baseline is unpacked and read by itself, so this would take minutes.
        window = self.open(EXAMPLE, *["--baseline", EXAMPLE] * 3000)
        window.click("Cancel")
        window.click("Try an Example")
        window.use_window("example.er", count=1)
        window.find("Pages")
        self.assertEqual(window.find_all("Stop Comparing"), [])

    def test_reloading_keeps_the_search_and_the_selection(self):
        growing = shutil.copytree(recording(), scratch() / "growing.er")
        window = self.open(growing, "--view", "files")
        window.row(SMALL)
        window.key("ctrl+f")
        window.type("sma")
        window.expect(window.names, [SMALL])
        window.click(window.row(SMALL))
        window.expect(lambda: window.detail("Writes"), "10")

        shutil.rmtree(growing)
        shutil.copytree(recording(25), growing)
        window.key("F5")
        window.expect(lambda: (window.details()[0], window.detail("Writes")), (SMALL, "25"))
        self.assertEqual(window.names(), [SMALL])
        window.key("Escape", "Escape")
        window.expect(lambda: set(window.names()), {SMALL, LARGE})

    def test_damage_shows_beside_the_numbers(self):
        cut = shutil.copytree(recording(), scratch() / "cut.er")
        os.truncate(cut / "iotrace", 700)
        window = self.open(cut, "--view", "files")
        window.wait(lambda: any("iotrace" in label for label in window.labels(window.find("Page"))), "the warning")

    def test_bad_options_end_with_status_2(self):
        for options in (["--view", "nothing"], ["--filter", "SIZE >"], ["--from", "soon"]):
            self.assertIn("strata: ", strata(EXAMPLE, *options, status=2).stderr)


class Combining(WindowTest):
    def test_comparing(self):
        window = self.open(recording(), "--baseline", recording(25), "--view", "files", "--compare", "delta", size=WIDE)
        window.wait(lambda: any(label.startswith("Elapsed time: ") for label in window.labels()))
        window.expect(lambda: column(window, "Writes (Change)"), {"Total": "-15", SMALL: "-15", LARGE: "0"})
        window.click("Stop Comparing")
        window.wait(lambda: not any("Elapsed" in label for label in window.labels()))
        window.expect(lambda: column(window, "Writes")[SMALL], "10")

    def test_adding_an_experiment_and_a_baseline(self):
        window = self.open(recording(), "--view", "files", "--compare", "delta", size=WIDE)
        window.row(SMALL)
        # Against a baseline, 10 and 25 are repeats: their mean is 17.5, and t is 12.71 for one degree of freedom.
        for group, title, writes in ((0, "Writes", "35"), (1, "Writes (Change)", "-7.50 (-173 to +158)")):
            window.key("F10")
            window.pick("Experiments…")
            window.use_window("View Options")
            window.click(window.wait(lambda: window.find_all("Add…", "push button"))[group])
            window.wait(lambda: "View Options" not in [frame.name for frame in window.app], "the dialog to close")
            window.choose_path(recording(25))
            if group == 1:
                window.find("Stop Comparing")
                window.row(SMALL)
                window.key("ctrl+m")
                window.find("Search columns")
                window.type("delta.iowritecnt\n")
            window.expect(lambda: column(window, title)[SMALL], writes)

    def test_disabling_and_dropping_an_experiment(self):
        window = self.open(recording(), recording(25), "--view", "files", size=WIDE)
        window.expect(lambda: column(window, "Writes")[SMALL], "35")
        for name, role, writes in (("run25.er", "check box", "10"), ("Remove run10.er", "push button", "25")):
            window.key("F10")
            window.pick("Experiments…")
            window.use_window("View Options")
            window.click(name, role=role)
            if role == "check box":
                window.key("Escape")
            window.use_window(count=1)
            window.expect(lambda: column(window, "Writes")[SMALL], writes)

    def test_a_duplicate_has_its_own_filters(self):
        window = self.open(recording(), "--view", "files")
        window.row(SMALL)
        window.key("ctrl+d")
        window.use_window("run10.er", count=2)
        window.click(window.row(SMALL))
        window.key("x")
        window.expect(window.names, [LARGE])
        window.key("ctrl+w")
        window.use_window(count=1)
        self.assertEqual(set(window.names()), {SMALL, LARGE})


class Desktop(WindowTest):
    def test_a_narrow_window_folds_its_panes(self):
        window = self.open(recording(), "--view", "files", size=(720, 600))
        window.expect(lambda: window.box(window.table())[::2], (0, 720))
        window.click(window.row(SMALL))
        window.expect(lambda: window.box(window.find("Details Pane"))[::2], (0, 720))
        window.key("F9")
        window.go("Descriptors")
        window.wait(lambda: any(name.startswith(f"{SMALL} (fd ") for name in window.names()), "the descriptors")

    def test_the_size_is_remembered(self):
        first = self.open(size=(1000, 700))
        xdotool("windowsize", first.x_window, 900, 640)
        first.expect(lambda: first.box(first.frame[0]), (0, 0, 900, 640))
        first.key("ctrl+w")
        first.process.wait(PATIENCE)

        second = self.open(config=first.config)
        second.expect(lambda: second.box(second.frame[0]), (0, 0, 900, 640))

    def test_every_page_and_dialog_opens_and_lets_go_of_the_recording(self):
        unpacked = scratch()
        self.addCleanup(lambda: self.assertEqual(list(unpacked.iterdir()), []))
        window = self.open(EXAMPLE, env={"TMPDIR": str(unpacked)})
        window.wait(lambda: list(unpacked.iterdir()), "the archive to be unpacked")
        seen = [window.wait(window.page_title)]
        while seen[-1] != "Experiment":
            window.key("alt+Down")
            seen.append(window.wait(lambda: (title := window.page_title()) != seen[-1] and title, "the next page"))
            window.settle()
            self.assertNotIn("Cannot Show This View", window.labels(window.landmark("Page")), seen[-1])
        self.assertLessEqual({"Summary", "Timeline", "Files", "Source", "Leaks", "CPUs", "Events"}, set(seen))

        for keys, label in (("ctrl+question", "Keep only the selection"), ("ctrl+comma", "Remember Recent Recordings")):
            window.key(keys)
            window.use_window(count=2)
            window.wait(lambda: any(text.endswith(label) for text in window.labels()), label)
            window.key("Escape")
            window.use_window(count=1)
