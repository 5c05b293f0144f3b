"""What wake-ups cost, in the recorded program and in the reader: wakes.py STRATA

The ways take turns, so that they meet the same noise.
"""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "record"))

from harness import compile_workload, scratch
from measure import measure
from recording import WORKLOADS, each_way

N_LOCKS = 30_000_000
N_WAKES = 1_000_000
N_ROUNDS = 9
FOLDER = scratch()
STRATA = Path(sys.argv[1]).resolve()
WAYS = {way: [STRATA, "record", "-q", "-o", "run.er", *options] for way, options in zip(("with perf events", "without"), each_way())}


def run(*command):
    """The last number that the workload prints."""
    shutil.rmtree(FOLDER / "run.er", ignore_errors=True)
    return float(subprocess.run(list(map(str, command)), cwd=FOLDER, capture_output=True, text=True, check=True).stdout.split()[-1])


def alone_and_recorded(*workload):
    rounds = [[run(*prefix, *workload) for prefix in ([], *WAYS.values())] for _ in range(N_ROUNDS)]
    alone, *recorded = map(statistics.median, zip(*rounds))
    return [(way, alone, result) for way, result in zip(WAYS, recorded)]


def main():
    load = compile_workload(Path(__file__).with_name("record-load.c"), FOLDER)
    bottlenecks = compile_workload(WORKLOADS / "bottlenecks.c", FOLDER)
    for way, alone, recorded in alone_and_recorded(load, "lock", N_LOCKS):
        print(f"An uncontended lock and unlock, {way}: {(recorded - alone) / N_LOCKS * 1e9:.1f} ns added (target: 10)", flush=True)
    for name in "lock", "pipeline":
        for way, alone, recorded in alone_and_recorded(bottlenecks, name):
            print(f"The workload {name}, {way}: {recorded / alone - 1:+.1%} (target: +2%)", flush=True)

    run(*WAYS["with perf events"], load, "wake", N_WAKES)
    reports = [["functions"], ["functions", "--critical-path"], ["critical-path", "--limit", "20"]]
    rounds = [[measure(STRATA, "report", *args, FOLDER / "run.er").seconds for args in reports] for _ in range(3)]
    plain, *others = map(min, zip(*rounds))
    for args, seconds in zip(reports[1:], others):
        print(f"report {' '.join(args)}: {seconds:.2f} s, {seconds / plain:.2f} times report functions (target: 2)")


main()
