"""How soon the real window answers, and how long its main thread is ever busy at a stretch: window.py STRATA

It runs under Xvfb at 1280x800 and paints in software, so the figures include work that a desktop gives to the GPU.
If STRATA_BENCH_BEFORE names a commit, that is built and measured first, by its own copy of this script, and each line
ends with the ratio of the two medians.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "ui"))

from driver import Window, xdotool
from experiments import OPEN, WRITE, Experiment
from harness import ROOT, compile_workload, scratch
from large import many_events, written
from measure import INPUTS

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
            return time.clock_gettime_ns(~self.process.pid << 3 | 2)  # as clock_getcpuclockid() makes it

        def rests():
            before = used()
            time.sleep(0.15)
            return abs(used() - before) < MS

        self.wait(rests, "the window to rest")

    def cost_since(self, start):
        """The ms from the first turn of the loop to the end of the last real work; the longest turn; its CPU time."""
        turns = [[int(ns) / MS for ns in line.split()] for line in self.turns.read_text().splitlines()]
        turns = [turn for turn in turns if turn[0] >= start / MS]
        last = max((end for _, end, used in turns if used > 1), default=turns[0][1])
        return last - turns[0][0], max(end - begin for begin, end, _ in turns), max(used for *_, used in turns)

    def act(self, *command):
        start = time.monotonic_ns()
        xdotool(*command)
        self.wait_for_rest()
        return self.cost_since(start)

    def keys(self, *keys):
        return [self.act("key", "--delay", 0, key) for key in keys]


def measure_commit(commit):
    """Returns the median of each line that the commit's own script prints."""
    commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", "--short", commit], text=True).strip()
    tree = INPUTS / f"strata-{commit}"
    if not (tree / "build/build.ninja").exists():
        tree.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        subprocess.run(["meson", "setup", tree / "build", tree, "-Dtests=false"], stdout=subprocess.DEVNULL, check=True)
    subprocess.run(["ninja", "-C", tree / "build"], stdout=subprocess.DEVNULL, check=True)
    paths = {"STRATA_BUILD_DIR": tree / "build", "STRATA_BENCH_DIR": INPUTS, "PYTHONPATH": tree / "tests/support"}
    command = sys.executable, tree / "tests/bench/window.py", tree / "build/src/cli/strata"
    output = subprocess.check_output(command, env={**os.environ, **paths, "STRATA_BENCH_BEFORE": ""}, text=True)
    print(f"At {commit}:\n{output}\nNow:")
    return {line[:44].strip(): float(line[44:].split()[0]) for line in output.splitlines()[1:]}


BEFORE = measure_commit(os.environ["STRATA_BENCH_BEFORE"]) if os.environ.get("STRATA_BENCH_BEFORE") else {}


def show(title, costs, target=""):
    answers, stalls, used = zip(*costs)
    figures = f"{statistics.median(answers):>6.0f} {max(answers):>6.0f} {target:>6} {max(stalls):>6.0f} {max(used):>6.0f}"
    ratio = f"  x{statistics.median(answers) / BEFORE[title]:.2f}" if BEFORE.get(title) else ""
    print(f"{title:<44} {figures}{ratio}", flush=True)


def start(*args):
    window = Watched(*args)
    cost = window.cost_since(window.started)
    window.close()
    return cost


def open_and_close(window, key, closing_key="Escape"):
    (opening,) = window.keys(key)
    window.use_window(count=2)
    window.wait_for_rest()
    (closing,) = window.keys(closing_key)
    window.use_window(count=1)
    window.wait_for_rest()
    return [opening, closing]


def filter_a_table(view, key):
    window = Watched(many_events("io", 10), "--view", view)
    for title, target in (("and the details", ""), ("alone", 100)):
        filters = []
        for _ in range(7):
            window.keys("Down", "Down")
            filters += window.keys(key)
            window.keys("ctrl+z", "Down")
        show(f"A new filter, to {view} {title}", filters, target)
        window.keys("ctrl+F9")
    window.keys("Home")
    show(f"Selecting in {view}, to the details", window.keys(*["Down"] * 7))
    show(f"Paging through {view}, to the details", window.keys("Next", "Next", "End", "Prior", "Home"))
    return window


print(f"{'In ms. The target for a stall is 50.':<44} {'median':>6} {'most':>6} {'target':>6} {'stall':>6} {'in CPU':>6}")
show("Starting on the example", [start("--example") for _ in range(5)])
show("Starting and loading, to functions", [start(many_events("io", 10), "--view", "functions") for _ in range(5)])
window = filter_a_table("functions", "i")
show("Reloading", window.keys("F5", "F5", "F5"))
show("Menus", window.keys(*[key for menu in ("ctrl+l", "ctrl+m", "ctrl+e", "F10") for key in (menu, "Escape")]))
dialogs = "ctrl+comma", "ctrl+r", "ctrl+question", "ctrl+s"
show("Dialogs", [cost for key in dialogs for cost in open_and_close(window, key)])
show("Duplicating the view, and closing it", open_and_close(window, "ctrl+d", "ctrl+w"))
window.close()
filter_a_table("files", "x").close()
window = Watched(many_events("io", 10), "--view", "summary")
show("Opening each view", window.keys(*["alt+Down"] * 24))
window.close()

window = Watched(many_events("io", 10), "--view", "timeline")
show("Zooming and panning the timeline", window.keys(*"wwwddasss"))
moves = [word for x in range(500, 1100, 10) for word in ("mousemove", "--window", window.x_window, x, 330, "sleep", 0.016)]
show("Dragging a range for a second, to the table", [window.act(*moves[:7], "mousedown", 1, *moves, "mouseup", 1)])
window.keys("Escape", "ctrl+l")
window.act("type", "SIZE > 100\r")
show("A new filter, to the timeline alone", window.keys(*["ctrl+z", "ctrl+shift+z"] * 4), 100)
window.close()

window = Watched(written(write_rows, 10**6), "--view", "files")
show("Sorting 1 million rows by a number", window.keys("greater", "r", "r", "less", "r"), 300)
show("Sorting them by name", window.keys("less", "r", "r", "r", "r"), 300)
window.close()
