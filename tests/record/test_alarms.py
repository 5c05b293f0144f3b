"""A sound recording is not taken for a damaged one, even if it grows while it is read."""

import contextlib
import os
import re
import signal
import unittest

from harness import by_name, report, warning_codes
from recording import preloading, record, recorder, start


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


class GrowingLog(unittest.TestCase):
    def setUp(self):
        self.path = record("sh", "-c", "echo 1234 > late").path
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
        self.path = record("sh", "-c", "echo 1234 > late").path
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
