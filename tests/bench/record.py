#!/usr/bin/env python3
"""What recording costs a program, beside gprofng's collector: record.py STRATA

Each workload times its own main part, so that start-up and archiving, shown separately, are left out.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "record"))

from accuracy import state_errors, wrong_percent
from harness import compile_workload, scratch

N_CALLS = 500_000
N_ROUNDS = 7
FOLDER = scratch()
STRATA = [Path(sys.argv[1]).resolve(), "record", "-o", "run.er"]
GPROFNG = ["gprofng", "collect", "app", "-O", "run.er", "-p", "off"]


def run(command):
    """The seconds that the workload reports, that the whole command took, and of CPU time that it all used."""
    used, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=FOLDER, capture_output=True, text=True, check=True)
    whole, used = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    shutil.rmtree(FOLDER / "run.er", ignore_errors=True)
    return float(done.stdout.split()[-1]), whole, used


def measure(workload, *prefixes):
    """Medians for the workload alone and under each prefix. They take turns, so that all meet the same noise."""
    rounds = [[run([*prefix, *workload]) for prefix in ([], *prefixes)] for _ in range(N_ROUNDS)]
    return [[statistics.median(values) for values in zip(*runs)] for runs in zip(*rounds)]


def show_cost_per_call(title, workload, ours, theirs, target=""):
    alone, *recorded = measure(workload, ours, theirs)
    for index, measured in (0, "added to the call"), (2, "of CPU time in all"):
        strata, gprofng = ((result[index] - alone[index]) / N_CALLS * 1e9 for result in recorded)
        line = f"{title}, {measured}: {strata:.0f} ns, gprofng {gprofng:.0f} ns, ratio {strata / gprofng:.2f}"
        print(line, target if index == 0 else "", flush=True)


def main():
    program = compile_workload(Path(__file__).with_name("record-load.c"), FOLDER)
    alone, recorded = measure([program, "cpu", 400_000_000], STRATA)
    print(f"4 CPU-bound threads: {alone[0]:.2f} s alone, {recorded[0] / alone[0] - 1:+.1%} recorded (target: +3%)")
    print(f"Start and end: {(recorded[1] - recorded[0] - alone[1] + alone[0]) * 1000:.0f} ms", flush=True)
    show_cost_per_call("I/O", [program, "io", N_CALLS], STRATA, [*GPROFNG, "-i", "on"], "(target: 0.5)")
    show_cost_per_call("Heap", [program, "heap", N_CALLS], [*STRATA, "--heap"], [*GPROFNG, "-H", "on"])
    runs = [wrong_percent(state_errors(2)).values() for _ in range(N_ROUNDS)]
    for title, summarize, target in ("on average", statistics.mean, 1), ("at worst", max, 4):
        points = sorted(map(summarize, runs))
        print(f"Time in the wrong state {title}: {statistics.median(points):.1f}%, at most {points[-1]:.1f}% (target: {target}%)")


main()
