"""Damage is named, costs only its own data, and never crashes or hangs."""

import json
import os
import random
import struct
import unittest

from experiments import BLOCK, OPEN, SECOND, WRITE, Experiment
from harness import by_name, report, scratch, strata, warning_codes
from known import copy_of_recorded, recorded

FILES = ["log.xml", "map.xml", "overview", "data.frameinfo", "iotrace", "heaptrace", "synctrace"]
COUNTS = ["e.ioreadbytes", "e.iowritecnt", "e.heapalloccnt", "e.syncn"]


def counts(result):
    return {key: result["total"].get(key) for key in COUNTS}


def busy_run():
    """A little over two blocks of writes of 10 bytes."""
    run = Experiment()
    run.io(OPEN, 3, 1, 2, name="data")
    for i in range(1999):
        run.io(WRITE, 3, 10 * i + 10, 10 * i + 15, size=10)
    return run.write(scratch() / "run.er")


def patch(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


class WholeFiles(unittest.TestCase):
    def damaged(self, file, change):
        path = copy_of_recorded()
        change(path / file)
        done = strata("report", "functions", path, "--format", "json", status=(1, 3) if file == "log.xml" else 3)
        self.assertIn(file, done.stderr)
        return json.loads(done.stdout) if done.returncode == 3 else None

    def check_each_file(self, change):
        whole = counts(report("functions", recorded()))
        own = {"iotrace": COUNTS[:2], "heaptrace": COUNTS[2:3], "synctrace": COUNTS[3:], "log.xml": COUNTS}
        for file in FILES:
            with self.subTest(file):
                result = self.damaged(file, change)
                for key in set(COUNTS) - set(own.get(file, [])):
                    self.assertEqual(counts(result)[key], whole[key], key)

    def test_missing(self):
        self.check_each_file(os.remove)

    def test_emptied(self):
        self.check_each_file(lambda path: os.truncate(path, 0))

    def test_cut(self):
        self.check_each_file(lambda path: os.truncate(path, 701))

    def test_overwritten_with_noise(self):
        self.check_each_file(lambda path: path.write_bytes(random.Random(1).randbytes(path.stat().st_size)))

    def test_a_named_pipe_does_not_hang(self):
        self.check_each_file(lambda path: (os.remove(path), os.mkfifo(path)))

    def test_an_archived_binary_that_is_cut_anywhere(self):
        path = copy_of_recorded()
        (binary,) = (path / "archives").glob("known_*")
        binary.chmod(0o644)
        size = binary.stat().st_size
        for length in size - 1, size // 2, 701, 64, 0:
            with self.subTest(length):
                os.truncate(binary, length)
                result = report("functions", path, status=3)
                self.assertIn("binary-damaged", warning_codes(result))
                self.assertEqual(counts(result), counts(report("functions", recorded())))

    def test_an_archived_binary_with_a_section_out_of_place_keeps_its_names(self):
        path = copy_of_recorded()
        (binary,) = (path / "archives").glob("known_*")
        binary.chmod(0o644)
        (section_table,) = struct.unpack_from("<Q", binary.read_bytes(), 40)
        patch(binary, section_table + 64 + 24, struct.pack("<Q", 1 << 40))
        result = report("functions", path, status=3)
        self.assertIn("binary-damaged", warning_codes(result))
        self.assertIn("keep_journal", by_name(result))

    def test_a_descendant_without_a_log_is_left_out(self):
        result = self.damaged("_f1.er/log.xml", os.remove)
        self.assertEqual(counts(result)["e.iowritecnt"], counts(report("functions", recorded()))["e.iowritecnt"] - 1)

    def test_a_newer_format_is_refused(self):
        log = copy_of_recorded() / "log.xml"
        log.write_bytes(log.read_bytes().replace(b'version="12.4"', b'version="13.0"'))
        self.assertIn("13.0", strata("report", "files", log, status=1).stderr)

    def test_no_events_never_reads_as_no_leaks(self):
        run = Experiment()
        run.packets["heaptrace"] = []
        self.assertIn("no events recorded", strata("report", "leaks", run.write(scratch() / "run.er")).stderr)


class Packets(unittest.TestCase):
    SIZE = 80

    def writes(self, path, code, status=3):
        result = report("files", path, status=status)
        self.assertIn(code, warning_codes(result))
        return result["total"]["iowritecnt"]

    def test_a_bad_size_costs_the_rest_of_its_block(self):
        for size in 0x51, 0xFFFC:
            path = busy_run()
            patch(path / "iotrace", BLOCK + 10 * self.SIZE, struct.pack("<H", size))
            self.assertEqual(self.writes(path, "file-garbled"), 1999 - (BLOCK // self.SIZE - 10))

    def test_a_size_that_swallows_the_next_packet_is_noticed(self):
        path = busy_run()
        patch(path / "iotrace", BLOCK, struct.pack("<H", 2 * self.SIZE))
        self.assertEqual(self.writes(path, "file-garbled"), 1998)

    def test_a_size_of_zero_before_written_packets_is_noticed(self):
        path = busy_run()
        patch(path / "iotrace", BLOCK, bytes(2))
        self.assertLess(self.writes(path, "file-garbled"), 1999)

    def test_an_event_outside_the_run_is_dropped(self):
        path = busy_run()
        patch(path / "iotrace", BLOCK + 28, struct.pack("<q", 10**6 * SECOND))
        self.assertEqual(self.writes(path, "packets-dropped"), 1998)

    def test_an_unknown_type_is_skipped_and_counted(self):
        for kind in 77, 0:
            path = busy_run()
            patch(path / "iotrace", BLOCK + 2, struct.pack("<H", kind))
            self.assertEqual(self.writes(path, "packets-unknown", status=0), 1998)

    def test_an_event_with_an_unknown_stack_still_counts(self):
        path = busy_run()
        patch(path / "iotrace", BLOCK + 36, struct.pack("<q", 12345))
        self.assertEqual(self.writes(path, "stacks-missing", status=0), 1999)

    def test_a_garbled_thread_id_makes_no_thread(self):
        for packet in 0, 7, 64:
            path = busy_run()
            patch(path / "iotrace", BLOCK + packet * self.SIZE + 16, struct.pack("<q", 101))
            self.assertEqual(self.writes(path, "packets-dropped"), 1998)
            self.assertEqual(len(report("threads", path, status=3)["rows"]), 1)

    def test_a_stack_section_of_no_known_kind_is_noticed(self):
        path = busy_run()
        patch(path / "data.frameinfo", 20, b"\x41")
        self.assertEqual(self.writes(path, "packets-dropped"), 1999)

    def test_a_garbled_word_in_the_map_is_noticed(self):
        for word in b"kind", b"map", b"object", b"function", b"name":
            with self.subTest(word):
                path = busy_run()
                patch(path / "map.xml", (path / "map.xml").read_bytes().index(word), b"z")
                self.assertEqual(self.writes(path, "file-garbled"), 1999)

    def test_a_stack_that_links_to_itself_ends(self):
        path = busy_run()
        section = struct.pack("<IIQQQ", 32, 1 | 1 << 31, 9, 0x10000, 9)
        patch(path / "data.frameinfo", 0, struct.pack("<HHIQ", 48, 11, 16, 1) + section)
        self.assertEqual(self.writes(path, "stacks-broken", status=0), 1999)

    def test_a_garbled_sample_point_is_dropped(self):
        run = Experiment(length=4 * SECOND)
        for second in 1, 2, 3, 4:
            run.sample(second * SECOND, SECOND // 2)
        path = run.write(scratch() / "run.er")
        patch(path / "overview", 2 * 504 + 72, struct.pack("<q", 77))
        result = report("overview", path, status=3)
        self.assertEqual([row["user"] for row in result["rows"]], [SECOND // 2, SECOND, SECOND // 2])

    def test_a_garbled_last_sample_point_is_dropped(self):
        nanoseconds, minor_faults = 16, 328
        for offset, value in (nanoseconds, 1), (minor_faults, 1 << 40):
            run = Experiment(length=2 * SECOND)
            run.sample(SECOND)
            path = run.write(scratch() / "run.er")
            patch(path / "overview", 2 * 504 + offset, struct.pack("<q", value))
            self.assertEqual(len(report("overview", path, status=3)["rows"]), 1)

    def test_a_flood_of_bytes_is_no_damage(self):
        io_characters = 416
        run = Experiment(length=2 * SECOND)
        run.sample(SECOND)
        path = run.write(scratch() / "run.er")
        patch(path / "overview", 2 * 504 + io_characters, struct.pack("<q", 1 << 50))
        self.assertEqual(len(report("overview", path)["rows"]), 2)


class KilledRuns(unittest.TestCase):
    """Their files may lag behind one another, but only by so much."""

    def setUp(self):
        run = Experiment(length=10 * SECOND)
        run.ending = None
        for second in range(1, 9):
            run.sample(second * SECOND)
            run.wait(second * SECOND, second * SECOND + 5, 0x100, stack=f"main;wait{second}")
        self.path = run.write(scratch() / "run.er")

    def test_whole_files_are_no_damage(self):
        self.assertEqual(warning_codes(report("functions", self.path)), {"not-closed"})

    def test_an_emptied_data_file(self):
        os.truncate(self.path / "synctrace", 0)
        self.assertIn("events-missing", warning_codes(report("functions", self.path, status=3)))

    def test_an_empty_file_beside_one_stray_stack_is_only_suspect(self):
        run = Experiment()
        run.ending = None
        run.wait(1, 5, 0x100)
        path = run.write(scratch() / "run.er")
        os.truncate(path / "synctrace", 0)
        self.assertIn("events-missing", warning_codes(report("functions", path)))

    def test_the_last_sample_point_may_be_unwritten_but_not_cut(self):
        os.truncate(self.path / "overview", 9 * 504 + 100)
        self.assertIn("file-cut", warning_codes(report("overview", self.path, status=3)))
        os.truncate(self.path / "overview", 9 * 504)
        self.assertEqual(warning_codes(report("overview", self.path)), {"not-closed"})


class RandomFaults(unittest.TestCase):
    def test_100_faults_lose_no_event_silently(self):
        """A flip within a size, a time or an address gives another value that is valid. No reader can tell."""
        path = copy_of_recorded()
        keys = ["e.ioreadcnt", "e.iowritecnt", "e.ioothercnt", "e.ioerrorcnt"]
        whole = report("functions", path)
        for seed in range(100):
            rng = random.Random(seed)
            file = path / rng.choice(FILES)
            original = file.read_bytes()
            used = len(original.rstrip(b"\0\n"))
            data = bytearray(original)
            if seed % 4 == 0:
                del data[rng.randrange(used) :]
            for _ in range(3 * (seed % 4 != 0)):
                data[rng.randrange(used)] ^= rng.randrange(1, 256)
            file.write_bytes(data)
            done = strata("report", "functions", path, "--format", "json", status=None)
            file.write_bytes(original)
            with self.subTest(seed=seed, file=file.name):
                self.assertIn(done.returncode, (0, 1, 3) if file.name == "log.xml" else (0, 3), done.stderr)
                self.assertNotIn("runtime error", done.stderr)
                self.assertNotIn("Sanitizer", done.stderr)
                if done.returncode == 0 and json.loads(done.stdout)["warnings"] == whole["warnings"]:
                    total = json.loads(done.stdout)["total"]
                    self.assertEqual(sum(total[key] for key in keys), sum(whole["total"][key] for key in keys))
                    self.assertEqual(total["e.syncn"], whole["total"]["e.syncn"])
