"""What the tests of generated code share."""

import atexit
import shutil
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "record"))

import harness
import machine
import recording


def map_of(pid):
    """The path of a process's perf map, which is removed when the tests end."""
    path = Path(f"/tmp/perf-{int(pid)}.map")
    atexit.register(path.unlink, missing_ok=True)
    return path


def require(program, *probe):
    """Returns the path of a program that an ordinary user can run."""
    path = shutil.which(program)
    if path is None:
        raise unittest.SkipTest(f"{program} is not installed")
    machine.require(f"run {program}", path, *probe, cwd="/", **machine.AS_USER)
    return path


def stacks(path, metric):
    """A metric by stack, which is a tuple of names with the outermost first."""
    lines = harness.strata("export", "folded", path, "--metric", metric).stdout.splitlines()
    return {tuple(line.rpartition(" ")[0].split(";")): int(line.rpartition(" ")[2]) for line in lines}


def under(amounts, *parts):
    """The sum of the stacks that have, in this order, a name with each of the parts."""

    def matches(stack):
        names = iter(stack)
        return all(any(part in name for name in names) for part in parts)

    return sum(amount for stack, amount in amounts.items() if matches(stack))
