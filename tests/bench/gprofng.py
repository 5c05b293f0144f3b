"""Strata beside `gprofng display text` on the same cached files: gprofng.py STRATA [MILLIONS...]

Each program opens the experiment afresh and prints the whole view as text.
"""

import json
import re
import sys

from large import many_events
from measure import measure

STRATA = sys.argv[1]
SIZES = [int(size) for size in sys.argv[2:]] or [1, 10]
# The workload, Strata's view, gprofng's command, and the metric on which their answers must agree.
CASES = [
    ("io", "files", "-ioactivity", "iowritebytes"),
    ("io", "functions", "-functions", "iowritebytes"),
    ("io", "calltree", "-calltree", "iowritebytes"),
    ("io", "io-stacks", "-iocallstack", "iowritebytes"),
    ("heap", "functions", "-functions", "heapleakbytes"),
    ("wait", "data-objects", "-functions", "syncn"),
    ("wait", "memory-objects", "-functions", "syncn"),
]


def check_agreement(view, path, metric, their_output):
    """The total, and for the views whose names are the same, each row."""
    ours = json.loads(measure(STRATA, "report", view, path, "--format", "json", "--metrics", f"i+{metric}").output)
    key = ours["columns"][-1]["id"]
    theirs = {name: int(value) for value, name in re.findall(r"^ *(\d+) +(?:\+-)?(\S+)$", their_output, re.M)}
    shared = [row for row in ours["rows"] if view in ("files", "functions") and row["name"] in theirs]
    first = re.search(r"Write Time=\S+ \(secs.\) +Write Bytes=(\d+)", their_output)
    total = int(first[1]) if view == "io-stacks" else theirs["<Total>"]
    # gprofng loses a file's name when another thread's close of the same number ends after its open.
    nameless = re.search(r"^ *(\d+) +<pipe\(\), socket", their_output, re.M)
    excesses = [row[key] - theirs[row["name"]] for row in shared]
    if total != ours["total"][key] or min(excesses, default=0) < 0 or sum(excesses) != int(nameless[1] if nameless else 0):
        sys.exit(f"The answers differ for {view} on {path}")


print(f"{'events':>9} {'view':<14} {'gprofng':>9} {'Strata':>8} {'ratio':>6} {'gprofng':>9} {'Strata':>8} {'share':>6}")
for kind, view, command, metric in CASES:
    costs = []
    for millions in SIZES[:1] if kind == "wait" else SIZES:
        path = many_events(kind, millions)
        ours = measure(STRATA, "report", view, path, runs=5)
        theirs = measure("gprofng", "display", "text", "-metrics", f"i+{metric}:name", command, path)
        check_agreement(view, path, metric, theirs.output)
        costs.append(ours)
        print(
            f"{millions:>3}M {kind:<4} {view:<14} {theirs.seconds:>7.2f} s {ours.seconds:>6.3f} s "
            f"{theirs.seconds / ours.seconds:>5.0f}x {theirs.mib:>5.0f} MiB {ours.mib:>4.0f} MiB "
            f"{ours.mib / theirs.mib:>6.0%}",
            flush=True,
        )
    if len(costs) > 1:
        print(f"{'':>21}growth: {costs[-1].seconds / costs[0].seconds:.1f}x time, {costs[-1].mib / costs[0].mib:.1f}x memory")
