"""How soon the real window answers, and how long its main thread is ever busy at a stretch: window.py STRATA

It runs under Xvfb at 1280x800 and paints in software, so the figures include work that a desktop gives to the GPU.
"""

import random
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "ui"))

from driver import Window, xdotool
from experiments import OPEN, WRITE, Experiment
from harness import compile_workload, scratch
from large import many_events, written

MS = 10**6
LIBRARY = compile_workload(Path(__file__).with_name("busy-log.c"), scratch(), "-shared", "-fPIC")


def write_rows(path, n):
    rng, run = random.Random(1), Experiment(length=n * 10**4)
    for i in range(n):
        run.io(OPEN, 3, 10**4 * i + 1, 10**4 * i + 100, name=f"data/{rng.getrandbits(48):x}.bin")
        run.io(WRITE, 3, 10**4 * i + 200, 10**4 * i + 201 + rng.randrange(9000), size=rng.randrange(10**9))
    run.write(path)


class Watched(Window):
    """Nothing is read through AT-SPI, which would be work for the main thread."""

    def __init__(self, *args):
        self.turns = scratch() / "turns"
        self.turns.touch()
        self.started = time.monotonic_ns()
        super().__init__(*args, program=sys.argv[1], env={"LD_PRELOAD": LIBRARY, "STRATA_BUSY_LOG": self.turns})
        self.wait_for_rest()

    def wait_for_rest(self):
        def used():
            return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{self.process.pid}/task").glob("*/schedstat"))

        before = -10 * MS
        while abs((now := self.wait(used)) - before) > MS:
            before = now
            time.sleep(0.15)

    def cost_since(self, start):
        """The ms from the first turn of the loop to the end of the last that did real work, and of the longest."""
        turns = [tuple(map(int, line.split())) for line in self.turns.read_text().splitlines()]
        turns = [(begin, end) for begin, end in turns if begin >= start]
        last = max((end for begin, end in turns if end - begin > MS), default=turns[0][1])
        return (last - turns[0][0]) / MS, max(end - begin for begin, end in turns) / MS

    def act(self, *command):
        start = time.monotonic_ns()
        xdotool(*command)
        self.wait_for_rest()
        return self.cost_since(start)

    def keys(self, *keys):
        return [self.act("key", key) for key in keys]


def show(title, costs, target=""):
    answers, stalls = zip(*costs)
    print(f"{title:<44} {statistics.median(answers):>6.0f} {max(answers):>6.0f} {target:>6} {max(stalls):>8.0f}", flush=True)


def filter_a_table(view, key):
    window = Watched(many_events("io", 10), "--view", view)
    print(f"{'Opening ' + view:<65} {window.cost_since(window.started)[1]:>8.0f}")
    selections, filters = [], []
    for _ in range(7):
        selections += window.keys("Down", "Down")
        filters += window.keys(key)
        window.keys("ctrl+z", "Down")
    show(f"Selecting in {view}, with details", selections)
    show(f"A new filter in {view}", filters, 100)
    show(f"Scrolling {view}", window.keys("Next", "Next", "End", "Prior", "Home"))
    return window


print(f"{'In ms. The target for a stall is 50.':<44} {'median':>6} {'most':>6} {'target':>6} {'stall':>8}")
filter_a_table("functions", "i").close()
window = filter_a_table("files", "x")
window.keys("Down", "x", "alt+Up", "alt+Up")
show("A new filter in the timeline", window.keys(*["ctrl+z", "ctrl+shift+z"] * 4), 100)
show("Zooming and panning the timeline", window.keys(*"wwwddass"))
show("Opening every page", window.keys(*["alt+Down"] * 32))
window.close()

window = Watched(written(write_rows, 10**6), "--view", "files")
show("Sorting 1 million rows by a number", window.keys("greater", "r", "less", "r", "less"), 300)
window.keys(*["less"] * 8, "greater")
show("Sorting them by name", window.keys("less", "r", "r"), 300)
window.close()
