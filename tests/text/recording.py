"""The experiment that the tests of `strata text` share."""

import functools
from pathlib import Path

import harness


@functools.cache
def experiment():
    """workload.c under real gprofng. It is too short for a clock tick."""
    program = harness.compile_workload(Path(__file__).with_name("workload.c"), harness.scratch(), "-O0")
    return harness.collect([program], "-p", "off", "-i", "on", "-H", "on")
