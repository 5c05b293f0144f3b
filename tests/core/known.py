"""The workload with known counts, recorded once by real gprofng."""

import functools
import shutil
from pathlib import Path

from harness import collect, compile_workload, scratch

SOURCE = Path(__file__).with_name("workloads") / "known.c"


@functools.cache
def recorded():
    program = compile_workload(SOURCE, scratch())
    return collect([program], "-i", "on", "-H", "on", "-s", "all", input=b"standard input")


def copy_of_recorded():
    return Path(shutil.copytree(recorded(), scratch() / "run.er"))
