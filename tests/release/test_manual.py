"""The man page and the bash completion cover every command, option, view and kind of chart."""

import re
import subprocess
import unittest

from harness import BUILD, ROOT, STRATA, scratch, strata

MAN_PAGE = ROOT / "data/shell/strata.1"
COMMANDS = re.findall(r'\{ "(\w+)", strata_command_', (ROOT / "src/cli/main.c").read_text())
LISTS = [("report", "Views"), ("chart", "Kinds"), ("export", "Formats")]
HAS_WINDOW = (BUILD / "src/app/strata-gui").exists()


def options_of(*command):
    text = strata(*command, "--help-all").stdout
    return set(re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.M))


def listed(command, heading):
    section = strata(command, "--help").stdout.split(f"\n{heading}:\n")[1]
    return {line.split()[0] for line in section.splitlines() if line}


def complete(*words, folder=None):
    """What bash offers for the last of the words, split as bash splits them."""
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _strata; printf "%s\\n" "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, ROOT / "data/shell/completion.bash", STRATA, *words]
    done = subprocess.run(command, cwd=folder or scratch(), capture_output=True, text=True, check=True)
    assert done.stderr == "", done.stderr
    return set(done.stdout.splitlines()) - {""}


class ManPage(unittest.TestCase):
    text = MAN_PAGE.read_text().replace("\\-", "-")
    bold = set(re.findall(r"\\fB([\w -]+)", text))

    def all_options(self):
        commands = [[name] for name in COMMANDS] + [[]] * HAS_WINDOW
        return set().union(*(options_of(*command) for command in commands))

    def test_every_command_has_a_synopsis_and_a_section(self):
        self.assertIn("report", COMMANDS)
        for command in COMMANDS:
            self.assertIn(f"strata {command}", self.bold)
            self.assertTrue(f".SH STRATA {command.upper()}\n" in self.text, command)

    def test_every_option_is_described(self):
        self.assertEqual({name for name in self.all_options() - self.bold if not name.startswith("--help-")}, set())

    @unittest.skipUnless(HAS_WINDOW, "the window is not built")
    def test_every_described_option_exists(self):
        described = {word for word in self.bold if re.fullmatch(r"--[a-z-]+", word)}
        self.assertEqual(described - self.all_options(), {"--version"} - self.all_options())

    def test_every_view_and_kind_is_described(self):
        for command, heading in LISTS:
            section = self.text.split(f".SS {heading}\n")[1].split("\n.S")[0]
            described = set(re.findall(r"\\fB([a-z][\w-]*)", section))
            self.assertEqual(described, listed(command, heading))


class Completion(unittest.TestCase):
    def test_commands(self):
        self.assertEqual(complete(""), set(COMMANDS))
        self.assertEqual(complete("re"), {"record", "report"})

    def test_options(self):
        for command in COMMANDS:
            self.assertEqual(complete(command, "--"), options_of(command), command)
        self.assertEqual(complete("report", "files", "--fo"), {"--format", "--fold"})

    def test_views_and_kinds(self):
        for command, heading in LISTS:
            self.assertEqual(complete(command, ""), listed(command, heading))
        self.assertEqual(complete("report", "--limit", "5", "--inline", "fi"), {"files"})
        self.assertEqual(complete("report", "--limit", "=", "5", "fi"), {"files"})

    def test_values(self):
        self.assertEqual(complete("report", "--format", "j"), {"json"})
        self.assertEqual(complete("record", "--archive", "="), {"none", "binaries", "sources"})
        self.assertEqual(complete("chart", "bars", "--view", "=", "lea"), {"leaks"})
        self.assertEqual(complete("report", "--limit", ""), set())

    def test_paths(self):
        folder = scratch()
        (folder / "first run.er").mkdir()
        for words in ["fi"], ["report", "files", "fi"], ["chart", "-o", "fi"], ["record", "--", "cat", "fi"]:
            self.assertEqual(complete(*words, folder=folder), {"first run.er"}, words)

    def test_the_program_to_record(self):
        self.assertIn("sqlite3", complete("record", "-o", "run.er", "--", "sqlit"))

    @unittest.skipUnless(HAS_WINDOW, "the window is not built")
    def test_the_window(self):
        self.assertEqual(complete("--"), options_of() | {"--version"})
        self.assertEqual(complete("run.er", "--view", "lea"), {"leaks"})
