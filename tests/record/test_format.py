"""Recordings of format 1 stay readable, and damage to what Strata adds to them is reported."""

import random
import subprocess
import unittest
from pathlib import Path

from harness import EXAMPLE, by_name, report, scratch, strata, warning_codes

# Of `sh -c './io-forms; ./waits'` in /var/tmp/fixture, with --heap. It is never recorded again.
FIXTURE = Path(__file__).parent / "format-1.er.tar.zst"


def unpacked():
    folder = scratch()
    subprocess.run(["tar", "--zstd", "-xf", FIXTURE, "-C", folder], check=True)
    return folder / "format-1.er"


def edited(file, change):
    path = unpacked()
    (path / file).write_bytes(change((path / file).read_bytes()))
    return path


class FormatOne(unittest.TestCase):
    def test_threads_have_names_and_reasons(self):
        found = {row["name"].split()[0]: row for row in report("threads", FIXTURE)["rows"]}
        reasons = {"timer": "sleeptimer", "mutex": "lockmutex", "condition": "lockcond", "pipe": "sleeppipe"}
        for name, metric in {**reasons, "child": "sleepchild", "waits": "lockjoin"}.items():
            self.assertGreater(found[name][metric], 0.4e9, name)

    def test_files(self):
        plain = by_name(report("files", FIXTURE))["/var/tmp/fixture/plain"]
        self.assertEqual((plain["iowritebytes"], plain["ioreadbytes"], plain["iosynccnt"]), (1423, 441, 2))
        for expression, size in ("CALL == 'buffered read'", 10006), ("OFFSET == 7", 10):
            self.assertEqual(report("files", FIXTURE, "--filter", expression)["total"]["ioreadbytes"], size)

    def test_newer_format_is_refused(self):
        path = edited("strata.tsv", lambda text: text.replace(b"version\t1", b"version\t2"))
        self.assertIn("newer Strata", strata("report", "threads", path, status=1).stderr)

    def test_lines_from_a_later_recorder_are_ignored(self):
        path = edited("strata.tsv", lambda text: text + b"novelty\t1\tx\n")
        self.assertEqual(report("threads", path)["rows"], report("threads", FIXTURE)["rows"])

    def test_cut_files_are_reported(self):
        cuts = [("strata.tsv", lambda text: text[: text.index(b"name\t")]), ("profile", lambda data: b"")]
        for file, cut in cuts:
            codes = warning_codes(report("threads", edited(file, cut), status=3))
            self.assertTrue(codes & {"file-cut", "file-garbled"}, file)

    def test_garbled_extras_never_change_the_totals(self):
        chance = random.Random(4)
        expected = report("files", FIXTURE)["total"]

        def garble(text):
            head, body = text[:10], bytearray(text[10:])
            for _ in range(12):
                body[chance.randrange(len(body))] = chance.choice(b"\0\t\n\\-9\xff")
            return head + body

        for _ in range(10):
            self.assertEqual(report("files", edited("_x1.er/strata.tsv", garble), status=(0, 3))["total"], expected)


class Example(unittest.TestCase):
    def test_it_shows_each_kind_of_waiting(self):
        result = report("threads", EXAMPLE)
        found = {row["name"].split()[0]: row for row in result["rows"]}
        shown = {"clerk-1": "lockmutex", "journal": "sleepdisk", "shop": "sleeptimer", "indexer-1": "wait"}
        for name, metric in shown.items():
            self.assertGreater(found[name][metric], 0.02e9, name)
        self.assertEqual(found["journal"]["iosynccnt"], 960)

    def test_it_needs_no_file_of_this_machine(self):
        result = report("functions", EXAMPLE, "--archive-only")
        self.assertEqual(result["warnings"], [])
        self.assertIn("reserve_stock", by_name(result))
