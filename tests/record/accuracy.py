"""The recorder's thread states beside the account that states.c keeps of itself."""

import collections
import csv
import functools
import re
import statistics

from harness import report
from recording import STATES, record, workload

TRUE_NAMES = ["user", "system", "text_fault", "data_fault", "kernel_fault", "user_lock", "sleep", "wait_cpu", "stopped"]


def state_errors(seconds):
    """For each thread and state, the recorded share of the thread's time less the true one."""
    done = record(workload("states.c"), seconds)
    origin = int("".join(re.search(r'"run" tstamp="(\d+)\.(\d+)', (done.path / "log.xml").read_text()).groups()))

    @functools.cache
    def measure(tid, start, end):
        during = ["--from", f"{int(start) - origin}ns", "--to", f"{int(end) - origin}ns"]
        return report("threads", done.path, "--filter", f"TID == {tid}", *during)["total"]

    errors = {}
    for line in csv.DictReader(done.stdout.splitlines()):
        row = measure(line["tid"], line["start_ns"], line["end_ns"])
        found = row[STATES[TRUE_NAMES.index(line["state"])]] / row["total"]
        errors[line["role"], line["state"]] = found - int(line["ns"]) / (int(line["end_ns"]) - int(line["start_ns"]))
    return errors


def wrong_points(runs):
    """For each thread, the percentage of its time in all these runs that is in the wrong state."""
    points = collections.Counter()
    for role, state in runs[0]:
        points[role] += 50 * abs(statistics.mean(errors[role, state] for errors in runs))
    return points
