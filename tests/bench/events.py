"""The list of 10 million events beside the table of their files: events.py STRATA

The target is at most twice the time and the memory. The two take turns, so that they meet the same noise.
"""

import sys

from large import many_events
from measure import measure

STRATA = sys.argv[1]
PATH = many_events("io", 10)
VARIANTS = [[], *([f"--sort={key}"] for key in ("time", "size", "duration", "name", "thread", "stack")), ["--search=77"]]


def compare(title, *command, rounds=5):
    pairs = [(measure(STRATA, "report", "files", PATH), measure(*command)) for _ in range(rounds)]
    files, events = (min(side) for side in zip(*pairs))
    print(
        f"{title:<34} {events.seconds:6.2f} s {events.mib:4.0f} MiB   files: {files.seconds:4.2f} s {files.mib:4.0f} MiB   "
        f"{events.seconds / files.seconds:5.1f}x time, {events.mib / files.mib:3.1f}x memory",
        flush=True,
    )


for options in VARIANTS:
    compare(" ".join(["--limit 10", *options]), STRATA, "report", "events", PATH, "--limit", "10", *options)
compare("CSV, to its first line", "sh", "-c", '"$0" report events "$1" --format csv | head -1', STRATA, PATH)
compare("CSV, all of it (no time target)", "sh", "-c", '"$0" report events "$1" --format csv | wc -l', STRATA, PATH, rounds=1)
