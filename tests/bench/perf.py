#!/usr/bin/env python3
"""Times strata beside “perf report” on the same recordings: perf.py STRATA"""

import os
import subprocess
import sys
from pathlib import Path

from harness import compile_workload
from measure import INPUTS, measure

# The name, the options of “perf record”, the CPU seconds of the workload, and the target.
RECORDINGS = [
    ("frame-pointers", ["-g", "-c", "50000"], 50, "20 times, half the memory"),
    ("dwarf", ["--call-graph", "dwarf", "-c", "250000"], 7.5, "4 times"),
]


def main():
    folder = INPUTS / "perf"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["HOME"] = str(folder)
    flags = "-O1", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"
    program = compile_workload(Path(__file__).with_name("many-stacks.c"), folder, *flags)
    for name, options, seconds, target in RECORDINGS:
        path = folder / f"{name}.data"
        if not path.exists():
            subprocess.run(["perf", "record", "-q", "-e", "cpu-clock", *options, "-o", path, program, str(seconds)], check=True)
        samples = next(line for line in measure(sys.argv[1], "report", "experiment", path).output.splitlines() if "Samples by perf" in line)
        theirs = measure("perf", "report", "-i", path, "--stdio", "--children", "-g", "none", runs=3)
        ours = measure(sys.argv[1], "report", "functions", path, runs=3)
        print(
            f"{name}, {samples.split()[-1]} samples: perf {theirs.seconds:.2f} s {theirs.mib:.0f} MiB, "
            f"strata {ours.seconds:.2f} s {ours.mib:.0f} MiB: {theirs.seconds / ours.seconds:.1f} times as fast "
            f"in {ours.mib / theirs.mib:.2f} of the memory (target: {target})",
            flush=True,
        )


if __name__ == "__main__":
    main()
