"""What is made for sharing names programs without their arguments, unless the user asks."""

import subprocess
import unittest

from experiments import WRITE, Experiment
from harness import scratch, strata

FIRST, CHILD = "--token=first-secret", "--password=child-secret"


def write_family(child_command=f"./client {CHILD}"):
    path = scratch() / "run.er"
    for pid, ppid, command, folder in (100, 1, f"/bin/server {FIRST}", path), (101, 100, child_command, path / "_x1.er"):
        run = Experiment(pid=pid, ppid=ppid, command=command)
        run.log_extra = '<event kind="comment" id="400">Archive command ` gp-archive --key=comment-secret</event>\n'
        for i in range(1, 20):
            run.tick(i * 10**7)
            run.io(WRITE, 1, i * 10**7, i * 10**7 + 10**6, size=i)
        run.write(folder)
    return path


def written(command, path, *options):
    file = scratch() / command[-1]
    strata(*command[:-1], path, *options, "-o", file)
    if file.suffix == ".pdf":
        return subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True).stdout
    return file.read_text()


WITH_EVERY_PROCESS = [["html", "a.html"], ["chart", "timeline", "a.svg"], ["chart", "threads", "a.svg"], ["export", "trace", "a"]]
OTHERS = [
    *(["chart", kind, "a.svg"] for kind in ("states", "flame", "sizes", "heap", "spread")),
    ["chart", "bars", "--view", "processes", "a.svg"],
    ["chart", "timeline", "--lanes", "process", "a.svg"],
    ["chart", "timeline", "a.pdf"],
    ["export", "folded", "a"],
    ["export", "events", "a"],
]


class Arguments(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = write_family()

    def test_they_are_left_out(self):
        for command in WITH_EVERY_PROCESS + OTHERS:
            for options in [], ["--baseline", self.path]:
                self.assertNotIn("secret", written(command, self.path, *options), command)

    def test_the_programs_are_still_named(self):
        for command in WITH_EVERY_PROCESS:
            self.assertIn("client (101)", written(command, self.path), command)

    def test_the_user_can_ask_for_them(self):
        for command in WITH_EVERY_PROCESS:
            text = written(command, self.path, "--show-arguments")
            self.assertTrue(FIRST in text and CHILD in text, command)
        self.assertIn(FIRST, written(["chart", "flame", "a.pdf"], self.path, "--show-arguments"))

    def test_an_argument_is_never_taken_for_the_name(self):
        for child_command in f" {CHILD}", f"client\t{CHILD}", "client --file=/home/secret":
            for command in WITH_EVERY_PROCESS:
                self.assertNotIn("secret", written(command, write_family(child_command)), command)

    def test_reports_have_the_whole_command(self):
        for command in ["report", "processes"], ["report", "experiment"], ["text", "-header"]:
            self.assertIn(FIRST, strata(*command, self.path).stdout)
