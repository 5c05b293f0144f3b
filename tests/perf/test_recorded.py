"""Recordings that perf makes here, beside “perf report” and the workload's own clock."""

import collections
import functools
import json
import os
import re
import subprocess
import unittest
from pathlib import Path

import machine
from harness import by_name, compile_workload, report, scratch, strata, warning_codes

SOURCE = Path(__file__).with_name("handover.c")
OWN = {"main", "prepare", "hold", "burn", "spin", "now"}
# The mount is in a namespace of its own, so the machine stays as it is.
WITH_TRACEPOINTS = ("unshare", "--mount", "sh", "-c", 'mount -t tracefs none /sys/kernel/tracing && exec "$@"', "sh")
# perf keeps its settings and its copies of binaries there.
os.environ["HOME"] = str(scratch())
PROBE = scratch() / "probe.data"


@functools.cache
def program(frame_pointers):
    flags = "-O1", "-fno-optimize-sibling-calls", "-fno-omit-frame-pointer" if frame_pointers else "-fomit-frame-pointer"
    return compile_workload(SOURCE, scratch(), *flags)


def record(*options, launcher=(), pipe=False, needs=(), workload=None):
    """Returns the recording, and the workload's account in seconds. It `needs` options that a machine may refuse."""
    path = scratch() / "perf.data"
    command = [*launcher, "perf", "record", "-q", "--no-bpf-event", "-e", "cpu-clock/freq=1000,name=cpu-clock/", *needs]
    machine.require(" ".join(["record with perf", *needs]), *command, "-N", "-o", PROBE, "true")
    workload = workload or program("-g" in options)
    done = subprocess.run([*command, *options, "-o", "-" if pipe else path, workload], capture_output=True, check=True, timeout=120)
    if pipe:
        path.write_bytes(done.stdout)
    account = re.search(rb"\{.*\}", done.stderr)
    return path, account and json.loads(account[0])


def perf_report(path, *options):
    command = ["perf", "report", "-i", path, "--stdio", "--no-children", "--no-inline", "--no-group", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def own_calls(stacks):
    """Sums the time by caller and callee, among the workload's functions."""
    calls = collections.Counter()
    for stack, time in stacks:
        names = stack.split(";")
        for call in set(zip(names, names[1:])):
            calls[call] += time * OWN.issuperset(call)
    return +calls


class BesidePerfReport(unittest.TestCase):
    def check(self, path):
        text = perf_report(path, "-g", "folded,0,caller,function,period", "--sort", "dso,sym", "-F", "period,dso,sym", "-t", "|")
        rows = re.findall(r"(?m)^ *(\d+) *\|(\S+) *\|\[(.)\] (\S+)", text)
        ours = report("functions", path)
        # A library has several names for one address, and perf has none for an address without a symbol.
        expected = collections.Counter()
        for period, dso, mode, name in rows:
            expected[name if name in OWN else dso] += int(period)
        found = collections.Counter()
        for row in ours["rows"]:
            found[row["name"] if row["name"] in OWN else row["object"]] += row["e.cpu-clock"]
        self.assertEqual(+found, expected)
        self.assertEqual(ours["total"]["e.totalcpu"], sum(expected.values()))

        calls = own_calls((stack.replace("|", ";"), int(period)) for period, stack in re.findall(r"(?m)^(\d+) ([^ |].*)$", text))
        folded = (line.rpartition(" ") for line in strata("export", "folded", path).stdout.splitlines())
        self.assertEqual(own_calls((stack, int(time)) for stack, _, time in folded), calls)
        self.assertLessEqual({("main", "prepare"), ("prepare", "burn"), ("hold", "burn"), ("burn", "spin")}, set(calls))

    def test_frame_pointers(self):
        path, _ = record("-g")
        self.check(path)
        hot = max(report("source", path, "--select", "spin")["rows"], key=lambda row: row["e.totalcpu"] or 0)
        self.assertRegex(hot["name"], "the hot line|i < 100000")

    def test_copied_stacks(self):
        self.check(record("--call-graph", "dwarf")[0])

    def test_compressed(self):
        self.check(record("-g", "-z")[0])

    def test_pipe(self):
        self.check(record("-g", pipe=True)[0])

    def test_folder(self):
        self.check(record("-g", "--threads")[0])

    def test_a_stream_unwinds_through_the_running_kernels_vdso(self):
        workload = compile_workload(SOURCE.with_name("clock-loop.c"), scratch())
        path, _ = record("--call-graph", "dwarf", pipe=True, workload=workload)
        result = report("functions", path)
        self.assertGreater(by_name(result)["main"]["i.totalcpu"], 0.9 * result["total"]["e.totalcpu"])

    def test_a_short_copy_keeps_its_frames_and_is_marked(self):
        path, _ = record("--call-graph", "dwarf,16")
        self.assertRegex(strata("export", "folded", path).stdout, r"(?m)^<Truncated-stack>;burn;spin \d+$")


class BesideTheWorkloadsClock(unittest.TestCase):
    def assert_near(self, ns, seconds):
        self.assertAlmostEqual(ns / 1e9, seconds, delta=0.01 + 0.05 * seconds)

    def test_switch_records_give_cpu_time_and_sleep(self):
        with machine.undisturbed():
            path, account = record("-g", "--switch-events")
        rows = report("threads", path)["rows"]
        main = max(rows, key=lambda row: row["total"])
        self.assert_near(sum(row["totalcpu"] for row in rows), account["prepare"] + account["hold"])
        self.assert_near(main["sleep"], account["wait"] + account["sleep"])

    def test_tracepoints_give_the_waker_and_the_critical_path(self):
        events = "-e", "sched:sched_switch", "-e", "sched:sched_waking"
        with machine.undisturbed():
            path, account = record("--call-graph", "dwarf", "--switch-events", needs=events, launcher=WITH_TRACEPOINTS)
        woken = report("wakers", path)["rows"][0]
        self.assertRegex(woken["name"], r"^handover \(\d+\) ← holder \(\d+\)$")
        self.assertGreater(woken["blocked"] / 1e9, 0.9 * account["hold"])
        self.assertLess(woken["blocked"] / 1e9, account["wait"])
        on_path = by_name(report("functions", path, "--critical-path"))
        self.assert_near(on_path["hold"]["i.totalcpu"], account["hold"])
        self.assert_near(on_path["prepare"]["i.totalcpu"], account["prepare"])
        if "kernel-symbols-missing" not in warning_codes(report("waits", path)):
            self.assertEqual([row["reason"] for row in report("waits", path)["rows"][:2]], ["futex", "timer"])
