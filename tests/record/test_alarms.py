"""A sound recording is not taken for a damaged one, even if it grows while it is read."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import unittest

from harness import by_name, report, unpack_format_1, warning_codes
from recording import preloading, recorder, start, wait_until, workspace


@contextlib.contextmanager
def halted_reader(path):
    """Reads the recording as far as opening @path, and goes on after the block."""
    variables = preloading("halt.c", STRATA_HALT_AT=str(path))
    with start(path.parent, recorder(), "report", "files", path.parent, env=variables) as reader:
        try:
            assert os.WIFSTOPPED(os.waitpid(reader.pid, os.WUNTRACED)[1]), f"{path} was never opened"
            yield reader
        finally:
            reader.send_signal(signal.SIGCONT)
            reader.errors = reader.communicate()[1]


def readable_format_1():
    """One process of the fixture, which any user may read."""
    path = shutil.copytree(unpack_format_1() / "_x1.er", workspace() / "run.er")
    subprocess.run(["chmod", "-R", "a+rX", path], check=True)
    return path


class Growing(unittest.TestCase):
    def test_the_recording_ends_while_it_is_opened(self):
        folder = workspace()
        with start(folder, recorder(), "record", "-o", "run.er", "sh", "-c", "echo; read line", stdin=subprocess.PIPE) as job:
            job.stdout.readline()
            wait_until(lambda: (folder / "run.er/definitions").stat().st_size > 0)
            with halted_reader(folder / "run.er/observations") as reader:
                job.communicate("\n", timeout=60)
        self.assertEqual((reader.returncode, reader.errors), (0, ""))

    def test_every_look_at_a_busy_recording_is_sound(self):
        folder = workspace()
        script = "echo; while [ ! -e enough ]; do seq 2000 | dd bs=7 of=out status=none; sleep 0.02; done"
        with start(folder, recorder(), "record", "-o", "run.er", "sh", "-c", script) as job:
            try:
                job.stdout.readline()
                wait_until(lambda: (folder / "run.er/observations").stat().st_size > 20000)
                results = [report("files", folder / "run.er") for _ in range(15)]
            finally:
                (folder / "enough").touch()
        counts = [result["total"]["iowritecnt"] for result in results]
        self.assertEqual(counts, sorted(counts))
        for result in results:
            self.assertEqual(warning_codes(result), {"not-closed"})
            self.assertIn("still runs", result["warnings"][0]["message"])


class GrowingLog(unittest.TestCase):
    def setUp(self):
        self.path = readable_format_1()
        self.log = self.path / "log.xml"
        self.whole = self.log.read_text()
        self.early = self.whole[: self.whole.index('<profile name="iotrace"')]

    def test_data_is_declared_after_the_log_was_read(self):
        for name in "strata.tsv", "overview", "map.xml", "data.frameinfo", "profile":
            with self.subTest(name):
                self.log.write_text(self.early)
                with halted_reader(self.path / name) as reader:
                    self.log.write_text(self.whole)
                self.assertEqual(reader.returncode, 0, reader.errors)
                self.assertIn("still runs", reader.errors)

    def test_a_log_that_stays_short_is_damaged(self):
        self.log.write_text(self.early)
        self.assertIn("file-undeclared", warning_codes(report("files", self.path, status=3)))


class ShortMap(unittest.TestCase):
    def setUp(self):
        self.path = readable_format_1()
        self.cut("map.xml", r"^.*/libc\.so")

    def cut(self, name, pattern):
        text = (self.path / name).read_text()
        (self.path / name).write_text(text[: re.search(pattern, text, re.MULTILINE).start()])

    def test_it_may_lag_behind_the_stacks_while_the_process_runs(self):
        self.cut("strata.tsv", "^file-size")
        self.cut("log.xml", '^<event kind="exit"')
        result = report("functions", self.path, status=0)
        self.assertIn("not-closed", warning_codes(result))
        self.assertIn("<Unknown>", by_name(result))

    def test_it_is_damaged_once_the_process_has_ended(self):
        self.assertIn("file-cut", warning_codes(report("files", self.path, status=3)))
