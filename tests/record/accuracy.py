"""The recorder's thread states beside the account that states.c keeps of itself."""

import collections
import csv
import functools

from harness import report
from recording import STATES, facts, record, workload

TRUE_NAMES = ["user", "system", "text_fault", "data_fault", "kernel_fault", "user_lock", "sleep", "wait_cpu", "stopped"]


def state_errors(seconds, flags):
    """For each thread and state of one run, the recorded time less the true time, as a share of the thread's true life."""
    done = record(workload("states.c"), seconds, flags=flags)
    origin = int(facts(done.path)["CLOCK_MONOTONIC_RAW at the Start (ns)"])

    @functools.cache
    def measure(tid, start, end):
        during = ["--from", f"{start - origin}ns", "--to", f"{end - origin}ns"]
        return report("threads", done.path, "--filter", f"TID == {tid}", *during)["total"]

    errors = collections.defaultdict(dict)
    for line in csv.DictReader(done.stdout.splitlines()):
        start, end, state = int(line["start_ns"]), int(line["end_ns"]), line["state"]
        recorded = measure(line["tid"], start, end)[STATES[TRUE_NAMES.index(state)]]
        errors[line["role"]][state] = (recorded - int(line["ns"])) / (end - start)
    return errors


def wrong_percent(errors):
    """For each thread of one run, the percentage of its time that is in the wrong state, lost or invented.

    Misplaced time is too much in one state and too little in another, so it counts on one side only.
    """
    return {
        role: 100 * max(sum(max(error, 0) for error in states.values()), sum(max(-error, 0) for error in states.values()))
        for role, states in errors.items()
    }
