"""How the time to open a job grows from 100 ranks to 1,000: ranks.py STRATA

The ranks are copies of one that was really recorded, with ids, files and clocks of their own, 32 to a host.
"""

import os
import re
import shutil
import subprocess
import sys

from harness import ROOT, compile_workload, scratch
from large import written
from measure import INPUTS, measure
from observations import FIRST_EVENT, KINDS, frame, read, rows_of, strings_of, with_strings, write

STRATA = sys.argv[1]
RANKS_PER_HOST = 32
ROUNDS = 7


def write_ranks(path, n):
    folder = scratch()
    program = compile_workload(ROOT / "tests/jobs/workloads/rank.c", folder)
    command = [STRATA, "record", "-q", "-o", "one.er", "sh", "-c", f"{program} 1 250 | cat > out-1"]
    subprocess.run(command, cwd=folder, env=os.environ | {"PMI_RANK": "0", "PMI_SIZE": str(n)}, check=True)
    blocks = read(folder / "one.er/rank-0")
    strings, (run,) = strings_of(blocks), rows_of(blocks, "run")
    events = {}

    def encode(block, number):
        kind = KINDS[block.kind][0]
        if kind < FIRST_EVENT or number not in events:
            events[number] = frame(kind, number, len(block.rows), block.plain())
        return events[number]

    for rank in range(n):
        own = {id: re.sub(rb"(pipe:\[|mark-|out-)", rb"\g<1>%d" % rank, text) for id, text in strings.items()}
        own[run["host"]] = own[run["boot"]] = b"node%d" % (rank // RANKS_PER_HOST)
        run["wall_offset"] += 10**4
        run["wall_error"] = 10**6
        write(folder / f"one.er/rank-{rank}", with_strings(blocks, own), encode)
    shutil.move(folder / "one.er", path)


# Both sizes must copy the same rank.
large = written(write_ranks, 1000)
small = INPUTS / "ranks-100.er"
if not small.exists():
    shutil.copytree(large, small, ignore=lambda _, names: [name for name in names if re.fullmatch(r"rank-\d{3}", name)])
    (small / "job").write_text("Strata job\nranks=100\n")

for command in ["report", "ranks"], ["report", "imbalance"], ["report", "summary"], ["chart", "timeline", "-o", INPUTS / "chart.png"]:
    rounds = [[measure(STRATA, *command, path) for path in (small, large)] for _ in range(ROUNDS)]
    few, many = (min(costs) for costs in zip(*rounds))
    print(
        f"{command[1]:<10} 100 ranks {few.seconds:5.2f} s {few.mib:4.0f} MiB   1,000 ranks {many.seconds:5.2f} s {many.mib:4.0f} MiB   "
        f"{many.seconds / few.seconds:4.1f}x time",
        flush=True,
    )
