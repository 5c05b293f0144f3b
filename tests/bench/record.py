#!/usr/bin/env python3
"""What recording costs a program, beside gprofng's collector and heaptrack: record.py STRATA

Each workload times its own main part, so that start-up and archiving, shown separately, are left out.
"""

import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "record"))

from accuracy import state_errors, wrong_percent
from harness import compile_workload, scratch
from recording import each_way

N_CALLS = 1_000_000
N_ROUNDS = 7
FOLDER = scratch()
STRATA = [Path(sys.argv[1]).resolve(), "record", "-o", "run.er"]
WAYS = {way: [*STRATA, *options] for way, options in zip(("with perf events", "without"), each_way())}
GPROFNG = ["gprofng", "collect", "app", "-O", "run.er", "-p", "off"]


def run(command):
    """The seconds that the workload reports, and that the whole command took."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=FOLDER, capture_output=True, text=True, check=True)
    whole = time.perf_counter() - start
    shutil.rmtree(FOLDER / "run.er", ignore_errors=True)
    return float(re.search(r"^[\d.]+$", done.stdout, re.M)[0]), whole


def measure(workload, *prefixes):
    """Medians for the workload alone and under each prefix. They take turns, so that all meet the same noise."""
    rounds = [[run([*prefix, *workload]) for prefix in ([], *prefixes)] for _ in range(N_ROUNDS)]
    return [[statistics.median(values) for values in zip(*runs)] for runs in zip(*rounds)]


def show_cost_per_call(title, workload, options, peer, target):
    alone, theirs, *ours = measure(workload, peer, *([*strata, *options] for strata in WAYS.values()))
    for way, recorded in zip(WAYS, ours):
        added, added_by_peer = ((result[0] - alone[0]) / N_CALLS * 1e9 for result in (recorded, theirs))
        print(
            f"{title}, {way}: {added:.0f} ns added to a call, {peer[0]} {added_by_peer:.0f} ns, ratio {added / added_by_peer:.2f} "
            f"(target: {target}); of the whole command's time {recorded[1] / theirs[1]:.2f}",
            flush=True,
        )


def show_size(title, workload, count, target):
    for way, strata in WAYS.items():
        subprocess.run(list(map(str, [*strata, "--archive=none", *workload])), cwd=FOLDER, capture_output=True, check=True)
        size = sum(file.stat().st_size for file in (FOLDER / "run.er").rglob("*") if file.is_file())
        shutil.rmtree(FOLDER / "run.er")
        print(f"Bytes for {title}, {way}: {size / count:.1f} (target: {target})", flush=True)


def main():
    program = compile_workload(Path(__file__).with_name("record-load.c"), FOLDER)
    varied = compile_workload(Path(__file__).with_name("many-events.c"), FOLDER)
    show_size("an I/O call", [varied, "io", N_CALLS], N_CALLS, 12)
    show_size("a process", ["sh", "-c", "for i in $(seq 500); do /bin/true; done"], 500, 2048)
    for n_threads in 1, 4:
        alone, *recorded = measure([program, "cpu", 400_000_000, n_threads], *WAYS.values())
        for way, result, target in zip(WAYS, recorded, (5, 3)):
            print(f"{n_threads} CPU-bound, {way}: {alone[0]:.2f} s alone, {result[0] / alone[0] - 1:+.1%} recorded (target: +{target}%)")
    print(f"Start and end: {(recorded[0][1] - recorded[0][0] - alone[1] + alone[0]) * 1000:.0f} ms", flush=True)
    show_cost_per_call("I/O", [program, "io", N_CALLS], [], [*GPROFNG, "-i", "on"], 0.25)
    show_cost_per_call("Heap", [program, "heap", N_CALLS], ["--heap"], ["heaptrack", "-o", "heaptrack.out"], 1)
    for way, options in zip(WAYS, each_way()):
        runs = [wrong_percent(state_errors(2, options)).values() for _ in range(N_ROUNDS)]
        for title, summarize, target in ("on average", statistics.mean, 1), ("at worst", max, 4):
            points = sorted(map(summarize, runs))
            print(f"Time in the wrong state {title}, {way}: {statistics.median(points):.1f}%, at most {points[-1]:.1f}% (target: {target}%)")


main()
