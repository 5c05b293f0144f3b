#!/usr/bin/env python3
"""Times strata on HPCToolkit databases: hpctoolkit.py STRATA [FOLDER]

The generated database takes 2.2 GB. It is kept in FOLDER if one is given. hpcviewer has no command line to time.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("support", "hpctoolkit")]

from harness import CORPUS, scratch
from model import MS, Database, call, line, loop
from write_v4 import write_v4

N_THREADS = 10_000
RECORDS_PER_THREAD = 10_000


def generate(folder):
    """Four threads with 2,500 busy lines each, repeated as further ranks."""
    lines = [line(3 + i % 25, cost=[(1 + (i + t) % 7) / 1000 for t in range(4)]) for i in range(2500)]
    kernels = [call(f"kernel{k}", 1, loop(2, *lines[25 * k : 25 * k + 25])) for k in range(100)]
    phases = [call(f"phase{p}", 1, line(2, *kernels[10 * p : 10 * p + 10])) for p in range(10)]
    traces = {
        t: [(10 * MS * i, lines[(i + 40 * t) % len(lines)]) for i in range(RECORDS_PER_THREAD)] for t in range(4)
    }
    database = Database(call("main", 1, line(2, *phases)), ["CPUTIME (sec)"], [(0, t) for t in range(4)], traces)
    write_v4(folder, database, copies=N_THREADS // 4)


def measure(*command):
    """The best of three runs, in seconds and megabytes."""
    results = []
    for _ in range(3):
        start = time.perf_counter()
        # GNU time, because a child of this process would start with its memory.
        timed = ["/usr/bin/time", "-f", "%M", *command]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
        results.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(results)


def show(label, target, *arguments):
    seconds, megabytes = measure(sys.argv[1], *map(str, arguments))
    print(f"{label:<46} {seconds:6.2f} s {megabytes:6.0f} MB   {target}", flush=True)


def main():
    folder = scratch()
    for name in "v4-lulesh", "v2-lu-256":
        archive = CORPUS / "hpctoolkit" / f"{name}.tar.zst"
        if archive.exists():
            subprocess.run(["tar", "--zstd", "-xf", archive, "-C", folder], check=True)
            show(f"{name}: functions", "target 0.3 s", "report", "functions", folder / name)
        else:
            print(f"{name}: skipped, since the reference corpus is not here")

    large = Path(sys.argv[2]) if len(sys.argv) > 2 else folder / "large"
    if not (large / "trace.db").exists():
        generate(large)
    print(f"{N_THREADS} threads, {sum(map(os.path.getsize, large.iterdir())) / 1e9:.1f} GB:")
    screen = ["--filter", "RANK < 10", "-o", folder / "timeline.png"]
    show("  functions", "target 1 s, 300 MB", "report", "functions", large)
    show("  functions of one rank", "", "report", "functions", large, "--filter", "RANK == 77")
    show("  functions in 1 s of all threads", "", "report", "functions", large, "--from", "50s", "--to", "51s")
    show("  one function in all threads", "", "report", "ranks", large, "--select", "kernel7")
    show("  imbalance of every function", "", "report", "imbalance", large)
    show("  timeline of 40 threads, with loading", "", "chart", "timeline", large, *screen)
    for millions in 1, 10:
        ranks = f"RANK < {25 * millions}"
        show(f"  {millions} million events as CSV", "same memory", "export", "events", large, "--filter", ranks)


if __name__ == "__main__":
    main()
