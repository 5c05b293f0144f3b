"""Opening Strata's recordings, beside the same calls in gprofng's format: recordings.py STRATA

They take turns, so that they meet the same noise.
"""

import sys

from large import many_calls, many_events
from measure import measure

PATHS = [many_events("io", 10), many_calls(10), many_calls(100)]

for view in "files", "functions":
    rounds = [[measure(sys.argv[1], "report", view, path) for path in PATHS] for _ in range(5)]
    theirs, ours, larger = (min(costs) for costs in zip(*rounds))
    for title, cost, base, target in ("10 million", ours, theirs, 1.5), ("100 million", larger, ours, 11):
        print(
            f"{view:<10} {title:<12} {cost.seconds:5.2f} s {cost.mib:5.0f} MiB   {cost.seconds / base.seconds:4.1f}x time "
            f"(target: {target}), {cost.mib / base.mib:4.1f}x memory",
            flush=True,
        )
