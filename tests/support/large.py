"""The benchmarks' large experiments. Each is made once, and kept."""

import subprocess

from harness import ROOT, STRATA, collect, compile_workload
from measure import INPUTS

OPTIONS = {"io": ["-i", "on"], "heap": ["-H", "on"], "wait": ["-s", "all"]}


def many_events(kind, millions):
    """Recorded by gprofng, at 88 MB for each million."""
    path = INPUTS / f"{kind}{millions}m.er"
    if not (path / "archive.log").exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        program = compile_workload(ROOT / "tests/bench/many-events.c", INPUTS)
        collect([program, kind, millions * 10**6], *OPTIONS[kind], name=path.name)
    return path


def many_calls(millions):
    """The same I/O, recorded by Strata."""
    path = INPUTS / f"calls{millions}m.er"
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        program = compile_workload(ROOT / "tests/bench/many-events.c", INPUTS)
        subprocess.run([STRATA, "record", "-q", "-o", path, program, "io", str(millions * 10**6)], cwd=INPUTS, check=True)
    return path


def written(write, size):
    """What write(path, size) makes."""
    path = INPUTS / f"{write.__name__.removeprefix('write_')}-{size}.er"
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        write(path, size)
    return path
