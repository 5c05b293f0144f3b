"""The critical path of a made-up run whose path is known: whole, filtered, exported and damaged."""

import collections
import csv
import io
import json
import random
import re
import unittest
from pathlib import Path

from harness import FORMAT_1, report, scratch, strata
from relay import EVENTS_LOST, FIRST_TID, N_THREADS, ORIGIN, Relay
from wakers import REASONS, blocked_spans, expected_wakers, found_wakers

# Of `wakes processes` in /var/tmp/fixture. It is never recorded again.
FIXTURE = Path(__file__).parent / "format-2-wakes.er.tar.zst"


def tid_of(row):
    return int(re.search(r"\((\d+)\)", row["name"])[1])


def steps_of(path, *args):
    return [(tid_of(row) - FIRST_TID, row["start"], row["end"]) for row in report("critical-path", path, *args, status=(0, 3))["rows"]]


def true_steps(relay):
    ends = [start for _, start in relay.steps[1:]] + [relay.end]
    return [(thread, start, end) for (thread, start), end in zip(relay.steps, ends)]


def times_by_thread(steps, start=0, end=10**18):
    times = collections.Counter()
    for thread, first, last in steps:
        times[thread] += max(min(last, end) - max(first, start), 0)
    return +times


def reported_times(path, *args):
    return +collections.Counter({tid_of(row) - FIRST_TID: row["total"] for row in report("threads", path, *args)["rows"]})


class Known(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.relay = Relay(1)
        cls.path, cls.steps = cls.relay.write(scratch() / "relay.er"), true_steps(cls.relay)

    def test_steps(self):
        for seed in range(2, 8):
            relay = Relay(seed)
            self.assertEqual(steps_of(relay.write(scratch() / "relay.er")), true_steps(relay))

    def test_a_waiter_that_is_woken_in_vain_has_two_wakers(self):
        relay = Relay(1)
        for row in relay.rows["wait"]:
            row.update(kind=1, primitive=1)
        for row in relay.rows["wake"]:
            row.update(primitive=1)
        wakes = relay.rows["wake"]
        index = next(i for i in range(10, 100) if len({thread for thread, _ in relay.steps[i - 1 : i + 2]}) == 3)
        spare = {**wakes[index], "thread": wakes[index - 1]["thread"], "time": wakes[index - 1]["time"] - 1000}
        wakes.insert(index - 1, spare)
        path, waiter = relay.write(scratch() / "relay.er"), FIRST_TID + relay.steps[index + 1][0]
        around = ["--from", f"{spare['time'] - ORIGIN - 500}ns", "--to", f"{spare['time'] - ORIGIN + 500}ns"]
        found = [int(span["waker_tid"]) - FIRST_TID for span in blocked_spans(path, *around) if int(span["tid"]) == waiter]
        self.assertEqual(found, [relay.steps[index - 1][0], relay.steps[index][0]])
        self.assertEqual(steps_of(path), true_steps(relay))

    def test_other_filters_narrow_it_and_do_not_change_it(self):
        times = times_by_thread(self.steps)
        self.assertEqual(reported_times(self.path, "--critical-path"), times)
        self.assertEqual(reported_times(self.path, "--critical-path", "--filter", "THREAD_INDEX != 2"), {n: times[n] for n in (0, 1, 3)})
        in_range = reported_times(self.path, "--critical-path", "--from", "50ms", "--to", "120ms")
        self.assertEqual(in_range, times_by_thread(self.steps, 50e6, 120e6))
        self.assertEqual(reported_times(self.path, "--filter", "!CRITICAL_PATH") + times, reported_times(self.path))

    def test_the_path_to_a_moment(self):
        thread, _, end = self.steps[100]
        (label,) = [row["name"] for row in report("threads", self.path)["rows"] if tid_of(row) == FIRST_TID + thread]
        off_path = end + 500
        self.assertEqual(steps_of(self.path, "--filter", f"PATH_TO('{label}', {off_path})"), [*self.steps[:100], (*self.steps[100][:2], off_path)])

    def test_exports_add_up_to_the_elapsed_time(self):
        events = strata("export", "events", self.path, "--critical-path", "--event-kind", "clock").stdout
        self.assertEqual(sum(int(row["duration"]) for row in csv.DictReader(io.StringIO(events))), self.relay.end)
        trace = json.loads(strata("export", "trace", self.path, "--critical-path").stdout)["traceEvents"]
        self.assertAlmostEqual(sum(entry["dur"] for entry in trace if entry.get("cat") == "state"), self.relay.end / 1000, delta=1)
        for view, column in ("functions", "i.total"), ("calltree", "i.total"), ("critical-path", "total"):
            self.assertEqual(report(view, self.path, "--critical-path")["total"][column], self.relay.end, view)

    def test_flows(self):
        for args in [], ["--critical-path"]:
            trace = json.loads(strata("export", "trace", self.path, *args).stdout)["traceEvents"]
            tracks = {entry["tid"]: tid_of(entry["args"]) - FIRST_TID for entry in trace if entry["name"] == "thread_name"}
            flows = collections.defaultdict(dict)
            for entry in trace:
                if entry["ph"] in "sf":
                    self.assertEqual(entry["cat"], "critical-path")
                    flows[entry["id"]][entry["ph"]] = (round(entry["ts"] * 1000), tracks[entry["tid"]])
            found = sorted((flow["s"][0] + 1, flow["s"][1], flow["f"][1]) for flow in flows.values())
            self.assertEqual(found, [(before[2], before[0], after[0]) for before, after in zip(self.steps, self.steps[1:])])

    def test_figures_have_an_arrow_for_each_step(self):
        def count_arrowheads(*args):
            strata("chart", "threads", self.path, "--to", f"{self.steps[10][1] - 1}ns", *args, "-o", figure := scratch() / "figure.svg")
            return len(re.findall(r'<path d="M[^"]*l[^"]*z"', figure.read_text()))

        self.assertEqual([count_arrowheads(*args) for args in ([], ["--mark-path"], ["--critical-path"])], [0, 9, 9])


class Damaged(unittest.TestCase):
    def test_lost_wakes_leave_unexplained_time(self):
        relay = Relay(1)
        lost = relay.rows["wake"][80:120]
        del relay.rows["wake"][80:120]
        note = {"code": EVENTS_LOST, "time": lost[-1]["time"], "number": len(lost), "other_number": lost[0]["time"]}
        path = relay.write(scratch() / "relay.er", [note])
        edges = {(before[0], *after[:2]) for before, after in zip(true_steps(relay), true_steps(relay)[1:])}
        steps = steps_of(path)
        self.assertLessEqual({(before[0], *after[:2]) for before, after in zip(steps, steps[1:])}, edges)
        self.assertEqual(steps[-60:], true_steps(relay)[-60:])
        total = report("critical-path", path)["total"]
        self.assertEqual(total["total"], relay.end)
        self.assertGreater(total["unexplained"], (lost[-1]["time"] - lost[0]["time"]) / 3)

    def test_garbled_wakes_never_make_a_loop(self):
        for seed in range(8):
            relay, chance = Relay(seed, 60), random.Random(seed)
            for row in chance.sample(relay.rows["wake"] + relay.rows["wait"], 40):
                other = chance.choice(relay.rows["wake"])
                row.update(
                    chance.choice(
                        [{"thread": chance.randrange(N_THREADS + 2)}, {"time": other["time"]}, {"time": ORIGIN}, {"object": other["object"]}, {"primitive": chance.randrange(-1, 20)}]
                    )
                )
            path = relay.write(scratch() / "relay.er")
            steps = steps_of(path)
            self.assertEqual([step[1] for step in steps[1:]], [step[2] for step in steps[:-1]])
            self.assertTrue(all(start < end for _, start, end in steps))
            report("summary", path, status=(0, 3))


class Stored(unittest.TestCase):
    def test_the_fixture_keeps_its_wakers(self):
        reasons = {**REASONS, "end": "child"}
        self.assertEqual(found_wakers(FIXTURE, reasons), expected_wakers(reasons))
        self.assertEqual(report("wakers", FIXTURE)["total"]["blocked"], sum(int(span["duration"]) for span in blocked_spans(FIXTURE)))

    def test_data_without_wakes_says_how_to_get_them(self):
        for view in "wakers", "holders", "critical-path":
            self.assertIn("strata record", " ".join(warning["message"] for warning in report(view, FORMAT_1, status=(0, 3))["warnings"]))
        self.assertIn("strata record", strata("report", "functions", FORMAT_1, "--critical-path", status=(1, 2)).stderr)
        done = strata("chart", "timeline", FORMAT_1, "--mark-path", "-o", scratch() / "figure.svg", status=(0, 3))
        self.assertIn("no wake-ups", done.stderr)
        self.assertGreater(report("waits", FORMAT_1)["total"]["blocked"], 2e9)
