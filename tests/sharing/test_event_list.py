"""strata report events finds its rows a page at a time. Python sorts the same events all at once."""

import csv
import io
import operator
import random
import unittest

from experiments import OPEN, READ, WRITE, Experiment
from harness import report, scratch, strata
from model import MS, example
from write_v4 import write_v4

N_EVENTS = 70000  # more than a page
FILES = {3: "b", 4: "a", 5: "c", 6: "a"}
STACKS = ["main;save", "main;load", "main"]


class EventList(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        chance = random.Random(7)
        run = Experiment()
        cls.events = []
        for fd, name in FILES.items():
            run.io(OPEN, fd, 1, 2, name=name)
        for _ in range(N_EVENTS):
            # Few distinct values, so that ties cross the edges of pages.
            end, duration, size = chance.randrange(100, 9000), chance.randrange(1, 50), chance.randrange(1, 9)
            kind, fd, stack, tid = (chance.choice(among) for among in ([READ, WRITE], list(FILES), STACKS, [100, 101]))
            run.io(kind, fd, end - duration, end, size=size, stack=stack, tid=tid)
            name = f"{'read' if kind == READ else 'write'} · {FILES[fd]}"
            cls.events.append({"time": end, "duration": duration, "size": size, "name": name, "stack": stack, "thread": tid})
        cls.events.sort(key=lambda event: event["time"])
        cls.arguments = [run.write(scratch() / "run.er"), "--filter", "SIZE > 0"]

    def listed(self, *options):
        text = strata("report", "events", *self.arguments, "--format", "csv", *options).stdout
        lines = csv.reader(io.StringIO(text))
        titles = next(lines)
        total, *rows = map(operator.itemgetter(*map(titles.index, ["time", "duration", "size", "name"])), lines)
        self.assertEqual(total[-1], "<Total>")
        return [(int(time), int(duration), int(size), name.lower()) for time, duration, size, name in rows]

    def assert_lists(self, events, *options):
        expected = [(event["time"], event["duration"], event["size"], event["name"]) for event in events]
        self.assertTrue(self.listed(*options) == expected, options)
        for limit in 10, N_EVENTS - 1000:
            self.assertTrue(self.listed(*options, "--limit", limit) == expected[:limit], (options, limit))

    def test_by_time(self):
        self.assert_lists(self.events)

    def test_sorted(self):
        for key in "time", "size", "duration", "name", "stack", "thread":
            for sign in "", "-":
                falling = (key == "name") == (sign == "-")
                self.assert_lists(sorted(self.events, key=lambda event: event[key], reverse=falling), f"--sort={sign}{key}")

    def test_searched(self):
        found = [event for event in self.events if "write · a" in event["name"]]
        self.assert_lists(sorted(found, key=lambda event: -event["size"]), "--search", "WRITE · A", "--sort", "size")

    def test_every_format_has_every_row(self):
        self.assertEqual([row["time"] for row in report("events", *self.arguments)["rows"]], [event["time"] for event in self.events])
        titles, *lines = strata("report", "events", *self.arguments).stdout.splitlines()
        self.assertIn("Duration", titles)
        self.assertTrue([line.rsplit("  ", 1)[1].lower() for line in lines] == [event["name"] for event in self.events])

    def test_a_limit_leaves_the_total_alone(self):
        self.assertEqual(report("events", *self.arguments, "--limit", 1)["total"], report("events", *self.arguments)["total"])

    def test_traces_that_are_read_on_demand(self):
        rows = report("events", write_v4(scratch(), example()), "--sort", "duration", "--limit", 2)["rows"]
        self.assertEqual([row["duration"] for row in rows], [70 * MS, 40 * MS])
