"""Reads who woke whom from Strata, and checks it against the kernel's account."""

import bisect
import collections
import csv
import io
import os
import subprocess
import unittest

import machine
import observations
from harness import report, strata
from recording import recorder, workload, workspace

# By the name of the thread that waits, in wakes.c.
REASONS = {
    **{name: name for name in ("mutex", "rwlock", "condition", "semaphore", "barrier", "futex", "pipe", "socket", "eventfd", "signal")},
    "poll": "pipe",
    "epoll": "eventfd",
    "flock": "filelock",
}
# A wake is noted just before the kernel hears of it, and its thread can be preempted in between.
SLACK = 10**7


def blocked_spans(path, *args):
    """The rows of the events export in which a thread was blocked."""
    text = strata("export", "events", path, "--event-kind", "clock", *args, status=(0, 3)).stdout
    return [row for row in csv.DictReader(io.StringIO(text)) if row["reason"]]


def expected_wakers(reasons):
    return {(name, side): {(reason, f"{name}-{side}")} for name, reason in reasons.items() for side in "ab"}


def found_wakers(path, reasons):
    """The reasons and wakers of a recording of wakes.c, by the waiting thread and the side that its stack names."""
    names = {row["tid"]: row["name"].split()[0] for row in report("threads", path)["rows"]}
    found = collections.defaultdict(set)
    for span in blocked_spans(path):
        name, sides = span["thread"].split()[0], [frame[-1] for frame in span["stack"].split(";") if frame in ("await_a", "await_b")]
        # Shorter ones are waits in passing, such as for the mutex of a condition.
        if name in reasons and sides and int(span["duration"]) > 10**7:
            found[name, sides[0]].add((span["reason"], names.get(int(span["waker_tid"] or 0))))
    return dict(found)


def share_with_kernels_waker(command, flags):
    """Records a command. Of the blocked time that either side gives a waker, for how much do they agree?"""
    folder, tracer = workspace(), workload("kernel-wakes.c")
    machine.require("trace sched_waking", tracer, folder / "probe", "true")
    if os.stat("/proc/self/ns/pid").st_ino != 0xEFFFFFFC:
        raise unittest.SkipTest("the kernel's tids are not those of this namespace")
    as_user = ["setpriv", f"--reuid={machine.NOBODY}", f"--regid={machine.NOBODY}", "--clear-groups"]
    traced = [tracer, "truth", *as_user, recorder(), "record", "-q", "-o", "run.er", *flags, "--", *command]
    with machine.undisturbed():
        subprocess.run(traced, cwd=folder, check=True, capture_output=True)
    blocks = observations.read(folder / "run.er")
    origin = observations.rows_of(blocks, "run")[0]["time"]
    tids = {row["tid"] for row in observations.rows_of(blocks, "thread")}
    wakes = collections.defaultdict(list)
    for time, waker, woken in sorted(tuple(map(int, line.split())) for line in (folder / "truth").read_text().splitlines()):
        if waker in tids:
            wakes[woken].append((time - origin, waker))

    right = whole = 0
    for span in blocked_spans(folder / "run.er", "--filter", "STATE != 'sleeptimer'"):
        own = wakes[int(span["tid"])]
        at = bisect.bisect(own, (int(span["start"]) + int(span["duration"]) // 2,))
        truth = str(own[at][1]) if at < len(own) and own[at][0] < int(span["end"]) + SLACK else ""
        if truth or span["waker_tid"]:
            whole += int(span["duration"])
            right += int(span["duration"]) * (span["waker_tid"] == truth)
    assert whole > 10**8, "the kernel saw too few wake-ups"
    return right / whole
