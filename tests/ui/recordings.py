"""Recordings of workload.c, whose counts are known."""

import functools
from pathlib import Path

from harness import collect, compile_workload, scratch

SMALL = "small.dat"
LARGE = "<b>&large.dat"


@functools.cache
def _program():
    return compile_workload(Path(__file__).with_name("workload.c"), scratch())


@functools.cache
def recording(rounds=10):
    return collect([_program(), rounds], "-p", "off", "-i", "on", "-a", "on", name=f"run{rounds}.er")


def column(window, title):
    """One column of the page's table, by the names of its rows."""
    return {row["Name"]: row.get(title) for row in window.rows()}
