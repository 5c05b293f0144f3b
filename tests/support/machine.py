"""Skips a test, with the reason, where the machine refuses what it needs.

These probes never ask Strata, because a fault of Strata's would then pass for a refusal by the machine.
"""

import contextlib
import functools
import os
import subprocess
import time
import unittest

NOBODY = 65534
# The options with which subprocess runs a command as an ordinary user, whoever runs the tests.
AS_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": ()} if os.geteuid() == 0 else {}


@functools.cache
def refusal(*command, **options):
    """Why a command fails, in one line, or None if it succeeds."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    except OSError as error:
        return str(error)
    return None if done.returncode == 0 else " ".join(done.stderr.split()) or f"status {done.returncode}"


def require(ability, *command, **options):
    if reason := refusal(*command, **options):
        raise unittest.SkipTest(f"this machine cannot {ability}: {reason}")


def require_strace(**user):
    require("run strace", "strace", "-e", "trace=none", "true", **user)


def require_visible_waits(reader="read call <", **user):
    """A process must be allowed to see in which system call its child waits, which takes the right to ptrace it."""
    script = f"sleep 60 & trap 'kill $!' EXIT; {reader} /proc/$!/syscall"
    require("show where another process waits", "sh", "-c", script, **user)


def require_visible_waits_of_siblings(**user):
    """Yama may show the waits of descendants alone. Unlike the shell's own read, cat is not the sleeper's parent."""
    require_visible_waits("cat", **user)


def stolen_ticks():
    with open("/proc/stat") as counts:
        return int(counts.readline().split()[8])


@contextlib.contextmanager
def undisturbed(most=0.03):
    """Skips if a hypervisor took over that part of the time. It holds threads up, so the workload's answer is not known."""
    start, before = time.monotonic(), stolen_ticks()
    yield
    stolen, elapsed = (stolen_ticks() - before - 1) / os.sysconf("SC_CLK_TCK"), time.monotonic() - start
    if stolen > most * elapsed:
        raise unittest.SkipTest(f"the host took {stolen:.2f} s of CPU time in {elapsed:.2f} s")
