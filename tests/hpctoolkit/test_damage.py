"""Cut, inconsistent and foreign files get a message, and never a crash or a believable wrong number."""

import json
import os
import random
import shutil
import struct
import unittest
from functools import partial

from harness import report, scratch, strata, warning_codes
from model import example
from write_v4 import write_v4
from write_xml import write_v2, write_v3

WRITERS = [write_v4, write_v2, partial(write_v2, merged=True), write_v3]
# Between them these read every file.
READINGS = [["statistics"], ["threads", "--from", "0"]]


def patch(file, offset, data):
    with open(file, "r+b") as stream:
        stream.seek(offset)
        stream.write(data)


def number_at(file, offset, layout):
    return struct.unpack_from(layout, file.read_bytes(), offset)[0]


def edit_xml(path, old, new):
    text = (path / "experiment.xml").read_text()
    assert old in text
    (path / "experiment.xml").write_text(text.replace(old, new, 1))


def each_file():
    """Each kind of file of each version, in a database of its own."""
    for write in WRITERS:
        original = write(scratch(), example(statistics=True))
        for file in {file.name if file.suffix == ".db" else file.suffix: file for file in original.iterdir()}.values():
            yield shutil.copytree(original, scratch() / "work.d") / file.name


class Damage(unittest.TestCase):
    def assert_refused(self, path, *phrases):
        done = strata("report", "functions", path, status=1)
        self.assertEqual(done.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def test_every_cut_file_is_named(self):
        for file in each_file():
            whole = file.read_bytes()
            for size in 0, 7, len(whole) // 2 | 1, len(whole) - 3:
                file.write_bytes(whole[:size])
                done = strata("report", "calltree", file.parent, "--format", "json", status=None)
                self.assertIn(done.returncode, (1, 3), (file, size))
                if done.returncode == 3:
                    self.assertEqual(json.loads(done.stdout)["total"]["i.TIME (sec)"], 128)
                self.assertIn(f"{file.name} is cut short", done.stderr, size)

    def test_changed_bytes_never_crash(self):
        generator = random.Random(5)
        for file in each_file():
            whole = file.read_bytes()
            for _ in range(int(os.environ.get("STRATA_FUZZ_ROUNDS", 6))):
                file.write_bytes(whole)
                for _ in range(generator.randint(1, 4)):
                    junk = generator.choice([b"\xff" * 8, bytes(4), generator.randbytes(1), b"9"])
                    patch(file, generator.randrange(len(whole)), junk)
                for view, *options in READINGS:
                    done = strata("report", view, file.parent, *options, status=None)
                    self.assertIn(done.returncode, (0, 1, 3), (file, done.stderr))

    def test_a_cut_trace_keeps_what_came_before(self):
        path = write_v2(scratch(), example())
        file = next(path.glob("*-000003-000-*.hpctrace"))
        os.truncate(file, file.stat().st_size - 5)
        result = report("functions", path, "--from", "0", status=3)
        self.assertEqual(result["total"]["e.tracetime"], (80 + 70) * 10**6)

    def test_a_trace_of_an_unknown_context_is_named(self):
        path = write_v2(scratch(), example())
        patch(next(path.glob("*.hpctrace")), 24 + 8, struct.pack(">I", 4711))
        self.assertIn("not in the tree", strata("report", "functions", path, "--from", "0", status=3).stderr)

    def test_measurements_need_hpcprof(self):
        path = scratch()
        (path / "work-000000-000-a8c00270-4711-0.hpcrun").write_bytes(b"HPCRUN-profile____")
        self.assert_refused(path, "raw measurements", "hpcprof")

    def test_another_programs_file_is_no_database(self):
        folder = scratch()
        (folder / "profile.db").write_bytes(b"SQLite format 3\0")
        archive = shutil.make_archive(folder / "work", "tar", write_v4(scratch(), example()))
        self.assertEqual(report("functions", archive)["total"]["i.TIME (sec)"], 128)

    def test_a_missing_file_is_named(self):
        for write, name in (write_v4, "meta.db"), (write_v4, "profile.db"), (write_v3, "summary.db"), (write_v2, "experiment.xml"):
            path = write(scratch(), example())
            (path / name).unlink()
            self.assert_refused(path, f"Cannot read {name}")

    def test_a_pipe_does_not_hang(self):
        path = write_v4(scratch(), example())
        (path / "profile.db").unlink()
        os.mkfifo(path / "profile.db")
        self.assert_refused(path, "Not a regular file")

    def test_a_later_major_version_is_refused(self):
        path = write_v4(scratch(), example())
        patch(path / "meta.db", 14, b"\5")
        self.assert_refused(path, "version 5", "newer Strata")

    def test_development_formats_are_refused(self):
        draft = write_v4(scratch(), example())
        patch(draft / "meta.db", number_at(draft / "meta.db", 24 + 2 * 16, "<Q") + 12, bytes([24]))
        interim = write_v2(scratch(), example())
        edit_xml(interim, 'version="2.0"', 'version="4.0"')
        for path in draft, interim:
            self.assert_refused(path, "development build", "Run hpcprof")

    def test_a_flat_profile_is_refused(self):
        path = write_v2(scratch(), example())
        edit_xml(path, "<SecCallPathProfile ", "<SecFlatProfile/><SecCallPathProfile ")
        self.assert_refused(path, "flat profile")

    def test_a_cycle_of_contexts_is_refused(self):
        meta = write_v4(scratch(), example()) / "meta.db"
        entry = number_at(meta, number_at(meta, 24 + 3 * 16, "<Q"), "<Q")
        patch(meta, number_at(meta, entry + 8, "<Q"), meta.read_bytes()[entry : entry + 16])
        self.assert_refused(meta.parent, "two contexts have the same id")

    def test_entities_are_never_expanded(self):
        path = write_v2(scratch(), example())
        (path / "other.txt").write_text("outside")
        edit_xml(path, "<!ELEMENT M EMPTY>", f'<!ENTITY other SYSTEM "file://{path}/other.txt">')
        edit_xml(path, "<SecHeader>", "<SecHeader>&other;")
        self.assert_refused(path, "declares an XML entity")

    def test_an_external_dtd_is_not_loaded(self):
        path = write_v2(scratch(), example())
        os.mkfifo(path / "hpc.dtd")
        edit_xml(path, "[<!ELEMENT M EMPTY>]", f'SYSTEM "{path}/hpc.dtd"')
        self.assertEqual(report("functions", path)["total"]["i.TIME (sec)"], 128)

    def test_a_child_above_its_parent_is_reported(self):
        for value in "900", "nan", "1,5":
            path = write_v2(scratch(), example())
            edit_xml(path, 'v="100"', f'v="{value}"')
            self.assertIn("values-inconsistent", warning_codes(report("functions", path, status=3)))

    def test_summary_db_is_validated(self):
        data = 512 + number_at(write_v3(scratch(), example()) / "summary.db", 264, ">Q")
        faults = [
            (288, struct.pack(">I", 4), "widths"),
            (48, struct.pack(">Q", 3), "does not start"),
            (64, struct.pack(">Q", 1 << 32), "does not match its header"),
            (280, struct.pack(">Q", 8), "does not match its header"),
            (512 + 8 * 5, struct.pack(">Q", 0), "out of order"),
            (512 + 8 * 5, struct.pack(">Q", 1 << 40), "out of order"),
            (512 + 8 * 2, struct.pack(">Q", 12), "out of order"),
            (data, struct.pack(">I", 999), "unknown"),
        ]
        for offset, junk, cause in faults:
            path = write_v3(scratch(), example())
            patch(path / "summary.db", offset, junk)
            self.assert_refused(path, "summary.db is damaged", cause)

    def test_a_node_beyond_summary_db_is_refused(self):
        path = write_v3(scratch(), example())
        edit_xml(path, '<S i="3"', '<S i="4000"')
        self.assert_refused(path, "fewer nodes than experiment.xml")
