"""Recordings of format 2 stay readable, and damage to one is noticed and costs only its block."""

import os
import random
import shutil
import subprocess
import unittest
from pathlib import Path

import observations
from harness import by_name, report, scratch, strata, warning_codes
from simulation import Simulation

# Of a program that runs io-forms.c and then waits.c in /var/tmp/fixture, with --heap. The first has perf events and page
# faults, and the second neither. They are never recorded again.
FIXTURE, WITH_STOPS = (Path(__file__).parent / f"{name}.er.tar.zst" for name in ("format-2", "format-2-stops"))
IO_COUNTS = ["ioreadcnt", "iowritecnt", "ioothercnt", "ioerrorcnt"]


def unpacked():
    folder = scratch()
    subprocess.run(["tar", "--zstd", "-xf", FIXTURE, "-C", folder], check=True)
    return folder / "format-2.er"


def totals(path, status=0):
    return report("threads", path, status=status)["total"]


class WithStops(unittest.TestCase):
    fixture = WITH_STOPS

    def test_threads_have_names_and_reasons(self):
        result = report("threads", self.fixture)
        found = {row["name"].split()[0]: row for row in result["rows"]}
        reasons = {"timer": "sleeptimer", "mutex": "lockmutex", "condition": "lockcond", "pipe": "sleeppipe", "child": "sleepchild"}
        for name, metric in reasons.items():
            self.assertGreater(found[name][metric], 0.4e9, name)
        self.assertEqual(result["warnings"], [])

    def test_files_and_stacks(self):
        plain = by_name(report("files", self.fixture))["/var/tmp/fixture/plain"]
        self.assertEqual((plain["iowritebytes"], plain["ioreadbytes"], plain["iosynccnt"]), (1423, 441, 2))
        self.assertGreater((found := by_name(report("functions", self.fixture, "--archive-only")))["on_mutex"]["i.lock"], 0.4e9)
        self.assertAlmostEqual(found["on_cpu"]["i.totalcpu"], 0.2e9, delta=0.02e9)


class WithPerfEvents(WithStops):
    fixture = FIXTURE

    def test_the_manual_is_enough_to_read_and_write_it(self):
        path = unpacked()
        observations.write(path, observations.read(path))
        self.assertEqual(totals(path), totals(FIXTURE))

    def test_later_columns_and_kinds_are_ignored(self):
        def encode(block, number):
            kind, plain = observations.KINDS[block.kind][0], block.plain([range(len(block.rows))])
            return observations.frame(kind, 2 * number, len(block.rows), plain) + observations.frame(900, 2 * number + 1, 1, b"new")

        path = unpacked()
        observations.write(path, observations.read(path), encode)
        self.assertEqual(totals(path), totals(FIXTURE))

    def test_newer_format_is_refused(self):
        path = unpacked()
        (path / "observations").write_bytes(observations.frame(1, 0, 1, b"anything", version=3))
        self.assertIn("newer Strata", strata("report", "threads", path, status=1).stderr)


class Damage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.original = unpacked()
        cls.whole = totals(cls.original)

    def changed(self, name, change):
        path = shutil.copytree(self.original, scratch() / "run.er")
        (path / name).write_bytes(change((path / name).read_bytes()))
        return path

    def flipped(self, name, at, bit):
        return self.changed(name, lambda data: data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :])

    def test_a_flipped_bit_costs_at_most_its_block(self):
        chance = random.Random(2)
        for block in observations.read(self.original):
            for part in block.place[: observations.HEADER_SIZE], block.place[observations.HEADER_SIZE :]:
                with self.subTest(kind=block.kind, at=(at := chance.choice(part))):
                    result = report("threads", self.flipped("observations", at, chance.randrange(8)), status=3)
                    self.assertIn("file-garbled", warning_codes(result))
                    n_lost = sum(self.whole[count] - (result["total"].get(count) or 0) for count in IO_COUNTS)
                    self.assertLessEqual(n_lost, len(block.rows) if block.kind == "io" else 0)
                    if observations.KINDS[block.kind][0] < observations.FIRST_EVENT:
                        self.assertEqual(result["total"], self.whole)

    def test_damage_to_the_second_copy_costs_nothing(self):
        chance = random.Random(3)
        for block in observations.read(self.original, "definitions"):
            at = chance.choice(block.place)
            self.assertEqual(totals(self.flipped("definitions", at, chance.randrange(8)), status=3), self.whole, at)
        self.assertEqual(totals(self.changed("definitions", lambda data: data[: len(data) // 2]), status=3), self.whole)

    def test_a_cut_keeps_the_blocks_before_it(self):
        blocks = observations.read(self.original)
        for index, block in list(enumerate(blocks))[-1:7:-3]:
            for size in block.place.start, block.place.start + 5, block.place.stop - 1:
                result = report("threads", self.changed("observations", lambda data: data[:size]), status=3)
                written = [row["bytes"] for row in observations.rows_of(blocks[:index], "io") if row["kind"] & 7 == 1]
                self.assertIn("file-cut", warning_codes(result))
                self.assertEqual(result["total"].get("iowritebytes") or 0, sum(written), size)

    def test_a_block_that_is_taken_out_is_missed(self):
        place = next(block.place for block in observations.read(self.original) if block.kind == "heap")
        result = report("threads", self.changed("observations", lambda data: data[: place.start] + data[place.stop :]), status=3)
        self.assertIn("file-garbled", warning_codes(result))
        self.assertIsNone(result["total"].get("heapleakbytes"))

    def test_lost_switches_make_estimates_of_their_time_alone(self):
        simulation = Simulation(1, True, n_steps=6000)
        path = simulation.write(scratch() / "run.er")
        lost = [block for block in observations.read(path) if block.kind == "switch"][1]
        data = (path / "observations").read_bytes()
        (path / "observations").write_bytes(data[: lost.place.start] + bytes(len(lost.place)) + data[lost.place.stop :])
        estimated = report("threads", path, "--filter", "ESTIMATED", status=3)["total"]["total"]
        self.assertTrue(0 < estimated < lost.rows[-1]["time"] - lost.rows[0]["time"], estimated)
        self.assertEqual(totals(path, status=3)["totalcpu"], simulation.cpu)

    def test_missing_and_empty_files(self):
        path = self.changed("observations", lambda data: b"")
        self.assertIn("file-cut", warning_codes(report("threads", path, status=3)))
        os.truncate(path / "definitions", 0)
        self.assertIn("damaged or cut off", strata("report", "threads", path, status=1).stderr)
        (path / "observations").unlink()
        self.assertIn("run.er", strata("report", "threads", path, status=1).stderr)

    def test_impossible_values_never_break_the_reader(self):
        extremes = [0, 1, -1, 2**31, 2**62, -(2**62), 2**63 - 1, -(2**63)]
        for seed in range(60):
            chance = random.Random(seed)
            blocks = Simulation(seed, seed % 2 == 0, n_steps=20).blocks()
            for block in chance.choices(blocks, k=6):
                chance.choice(block.rows)[chance.choice(observations.KINDS[block.kind][1].split())] = chance.choice(extremes)
            path = observations.write(scratch() / "run.er", blocks)
            with self.subTest(seed):
                self.assertNotIn("assert", strata("report", "summary", path, status=(0, 1, 3)).stderr)
