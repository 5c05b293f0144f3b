"""The recorder counts programs and threads rightly, wherever a busy machine makes it pause."""

import random
import unittest
from collections import Counter

from harness import report, warning_codes
from recording import preloading, record, workload, workspace

SEEDS = range(3)


def record_with_pauses(script, folder=None):
    return record("sh", "-c", script, flags=["--archive=none"], folder=folder, env=preloading("stumble.c")).path


def without_id(name):
    return name.rpartition(" (")[0]


def record_relays(kinds, seed):
    """Runs chains of execs, in which each program has a name of its own and one thread beside its main one."""
    chance, folder = random.Random(seed), workspace()
    programs = {"dynamic": workload("relay.c"), "static": workload("relay.c", "-static")}
    names, script = [], ""
    for _ in range(30):
        for _ in range(4):
            kind = chance.choice(kinds)
            names.append(f"{kind}-{seed}-{len(names)}")
            (folder / names[-1]).symlink_to(programs[kind])
            script += f"./{names[-1]} "
        script += chance.choice(["; ", "& "])
    return names, record_with_pauses(script + "wait", folder)


class Execs(unittest.TestCase):
    def check_relays(self, *kinds):
        for seed in SEEDS:
            names, path = record_relays(kinds, seed)
            result = report("threads", path)
            others = [row for row in result["rows"] if not row["process"].endswith(f"({row['tid']})")]
            programs = Counter(without_id(row["name"]) for row in report("processes", path)["rows"])
            threads = Counter(without_id(row["process"]) for row in others)

            self.assertGreater(len(others), 0)
            self.assertEqual([row for row in others if without_id(row["name"]) != without_id(row["process"])], [])
            for name in names:
                # A static program cannot announce itself, so a brief one may go unseen.
                allowed = [(1, 1)] if name.startswith("dynamic") else [(0, 0), (1, 0), (1, 1)]
                self.assertIn((programs[name], threads[name]), allowed, name)
            self.assertEqual(warning_codes(result), {"not-traced", "partly-recorded"} if "static" in kinds else set())

    def test_dynamic_programs(self):
        self.check_relays("dynamic")

    def test_static_programs(self):
        self.check_relays("static")

    def test_both_kinds_in_turn(self):
        self.check_relays("dynamic", "static")

    def test_no_program_takes_the_name_of_the_next(self):
        path = record_with_pauses("for i in $(seq 300); do env nice env nice true; done")
        programs = Counter(without_id(row["name"]) for row in report("processes", path)["rows"])
        self.assertEqual([programs[name] for name in ("env", "nice", "true")], [600, 600, 300])
