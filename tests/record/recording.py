"""Recording as an ordinary user, whoever runs the tests."""

import functools
import os
import shutil
import subprocess
import time
from pathlib import Path

from harness import BUILD, STRATA, by_name, compile_workload, report, scratch
from machine import AS_USER, require_visible_waits, undisturbed

WORKLOADS = Path(__file__).parent / "workloads"
STATES = ["user", "system", "textpfault", "datapfault", "kernelpfault", "lock", "sleep", "wait", "stop"]


def workspace():
    """A folder that the user can write in."""
    folder = scratch().resolve()
    folder.chmod(0o777)
    return folder


def copy_recorder(folder):
    """The build folder may be closed to other users, so they run a copy of its layout."""
    (folder / "cli").mkdir(parents=True)
    (folder / "record/preload").mkdir(parents=True)
    for library in (BUILD / "src/record/preload").glob("*.so"):
        shutil.copy(library, folder / "record/preload")
    return Path(shutil.copy(STRATA, folder / "cli"))


@functools.cache
def recorder():
    require_visible_waits(**AS_USER)
    return copy_recorder(workspace())


@functools.cache
def workload(name, *flags):
    return compile_workload(WORKLOADS / name, workspace(), *flags)


def built_as(path, name, *flags):
    """A copy of a workload that a test may change."""
    shutil.copy(workload(name, *flags), path)
    return path


def each_way():
    """The options for the two ways of recording. Where the machine denies perf events, both give the second."""
    return [[], ["--no-perf-events"]]


def preloading(name, **variables):
    """The environment in which Strata runs with that workload preloaded."""
    library = workload(name, "-shared", "-fPIC")
    return {**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0", **variables}


def start(folder, *command, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(list(map(str, command)), cwd=folder, text=True, **AS_USER, **options)


def run(folder, *command, input=None, **options):
    with start(folder, *command, stdin=subprocess.PIPE, **options) as process:
        try:
            output, errors = process.communicate(input, timeout=280)
        finally:
            process.kill()
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def record(*command, flags=(), folder=None, status=0, **options):
    """Returns the finished process, with the recording as its `path`."""
    folder = folder or workspace()
    done = run(folder, recorder(), "record", "-o", "run.er", *flags, "--", *command, **options)
    if status is not None and done.returncode != status:
        raise AssertionError(f"{command} ended with {done.returncode}, not {status}:\n{done.stderr}")
    done.path = folder / "run.er"
    return done


def record_undisturbed(*command, **options):
    with undisturbed():
        return record(*command, **options)


def rows(view, path, *args):
    return by_name(report(view, path, *args))


def threads(path, *args):
    """The rows of the threads view, by the thread's name alone."""
    return {row["name"].rpartition(" (")[0]: row for row in report("threads", path, *args)["rows"]}


def total(path, metric, expression):
    return report("threads", path, "--filter", expression)["total"][metric]


def share(result, function):
    """The part of the CPU time that a function includes, in a table of functions."""
    return sum(row["i.totalcpu"] for row in result["rows"] if row["name"] == function) / result["total"]["i.totalcpu"]


def facts(path):
    return {row["name"]: row["value"] for row in report("experiment", path)["rows"]}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.05)
