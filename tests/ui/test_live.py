"""Recordings that grow while the window shows them."""

import subprocess

from driver import WindowTest, until
from harness import STRATA, scratch

TIMELINE = "Timeline of states and events"


def lanes(chart):
    return [line.split(" (")[0] for line in chart.description.splitlines()[1:]]


class Live(WindowTest):
    def test_an_open_recording_is_followed_to_its_end(self):
        path = scratch() / "live.er"
        script = "echo started; read line; sort /dev/null; read line"
        command = [STRATA, "record", "-q", "-o", path, "--", "sh", "-c", script]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as recorder:
            recorder.stdout.readline()
            until(lambda: subprocess.run([STRATA, "report", "threads", path], capture_output=True).stdout, "the first data")
            window = self.open(path, "--view", "timeline")
            chart = window.find(TIMELINE, "image")
            window.expect(lambda: lanes(chart), ["sh"])
            print(file=recorder.stdin, flush=True)
            window.expect(lambda: lanes(chart), ["sh", "sort"])
            window.find("Live")
        window.expect(lambda: window.find_all("Live"), [])
        window.wait(lambda: not any("still" in label for label in window.labels()), "the warning to go")

    def test_the_record_dialog_shows_the_timeline_as_it_grows(self):
        window = self.open()
        window.key("ctrl+r")
        window.use_window("Record a Program")
        window.type("while sleep 0.3; do :; done\n")
        chart = window.find(TIMELINE, "image")
        n_first = window.wait(lambda: len(lanes(chart)), "the lanes")
        window.wait(lambda: len(lanes(chart)) != n_first, "more processes")
        window.press("Stop")
        window.use_window(count=1)
        window.find("Pages")
