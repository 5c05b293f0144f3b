"""Node, Java and Python. Their functions write known numbers of bytes, so the stacks can be checked exactly."""

import os
import shutil
import subprocess
import unittest

from generating import HERE, map_of, require, stacks, under
import harness
import machine
from recording import each_way, record, run, workspace

# Copying a runtime would take longer than all the rest.
QUICK = ["-q", "--archive", "none"]


def folder_with(name):
    folder = workspace()
    shutil.copy(HERE / name, folder)
    return folder


def files_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "run.er")


class Node(unittest.TestCase):
    def setUp(self):
        self.node = require("node", "--version")

    def test_names_in_threads_and_children_and_nothing_else_changes(self):
        command = [self.node, "--expose-gc", "family.js", "--log-level", "--profile"]
        plain = run(folder_with("family.js"), *command)
        for flags in each_way():
            with self.subTest(flags):
                done = record(*command, flags=QUICK + flags, folder=folder_with("family.js"))
                self.assertEqual((done.stdout, done.stderr), (plain.stdout, plain.stderr))
                self.assertEqual(files_in(done.path.parent), ["family.js", "output", "pids"])
                self.assertEqual([pid for pid in (done.path.parent / "pids").read_text().split() if map_of(pid).exists()], [])
                amounts = stacks(done.path, "iowritebytes")
                found = [under(amounts, name, "putBytes", "pwrite") for name in ["inMain", "inWorker", "inChild"]]
                self.assertEqual(found, [1, 20, 300])

    def test_the_users_own_options_hold(self):
        for option, keeps_map, files in [("--perf-basic-prof", True, None), ("--prof", False, 1), ("--jitless", False, 0)]:
            with self.subTest(option):
                done = record(self.node, option, "-p", "process.pid", flags=QUICK)
                self.assertEqual(map_of(done.stdout).exists(), keeps_map)
                if files is not None:
                    self.assertEqual(len(list(done.path.parent.glob("isolate-*.log"))), files)


class Java(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.java, compiler = require("java", "--version"), require("javac", "--version")
        if int(subprocess.check_output([compiler, "--version"]).split()[1].split(b".")[0]) < 17:
            raise unittest.SkipTest("Java is older than 17")
        cls.classes = workspace()
        subprocess.run([compiler, "-J-XX:TieredStopAtLevel=1", "-d", cls.classes, HERE / "Calls.java"], check=True, umask=0o022)

    def command(self, *arguments):
        """Its own methods are compiled before they first run, and not inlined. The first tier never returns to the interpreter."""
        options = ["-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Calls::*"]
        return [self.java, *options, "-XX:CompileCommand=dontinline,Calls::*", "-cp", self.classes, "Calls", *arguments]

    def test_compiled_methods_have_their_callers(self):
        for flags in each_way():
            with self.subTest(flags):
                done = record(*self.command(), flags=QUICK + flags)
                self.assertEqual((done.stdout, done.stderr), ("done\n", ""))
                self.assertFalse(map_of((done.path.parent / "pid").read_text()).exists())
                amounts = stacks(done.path, "iowritebytes")
                self.assertEqual([under(amounts, "Calls.main", name, "Calls.put") for name in ["Calls.few", "Calls.many"]], [1, 20])

    def test_a_killed_one_warns(self):
        done = record(*self.command("kill"), flags=QUICK, status=-9)
        self.assertIn("code-map-empty", harness.warning_codes(harness.report("functions", done.path)))
        self.assertFalse(map_of((done.path.parent / "pid").read_text()).exists())

    def test_a_list_of_its_options_is_unchanged(self):
        command = [self.java, "-XX:+PrintCommandLineFlags", "--version"]
        self.assertEqual(record(*command, flags=QUICK).stdout, run(workspace(), *command).stdout)


class Python(unittest.TestCase):
    def setUp(self):
        self.python = os.environ.get("STRATA_TEST_PYTHON", "python3")
        machine.require("run Python 3.12 or later", self.python, "-c", "import sys; sys.activate_stack_trampoline")
        self.command = [self.python, "-X", "perf", HERE / "forks.py"]

    def test_forks_give_one_address_to_different_functions(self):
        for flags in each_way():
            with self.subTest(flags):
                done = harness.record(*self.command, flags=QUICK + flags)
                for pid in done.stdout.split():
                    map_of(pid).unlink()
                amounts = stacks(done.path, "iowritebytes")
                found = [under(amounts, "Py_RunMain", "py::main", name, "os_pwrite") for name in ["py::first", "py::second"]]
                self.assertEqual(found, [1, 20])

    def test_perfs_copies_of_stacks_unwind_through_trampolines(self):
        command = [require("perf", "--version"), "record", "-q", "-N", "--call-graph", "dwarf", "-e", "cpu-clock:u", "-F", "500"]
        machine.require("record with perf", *command, "-o", "perf.data", "true", cwd=workspace())
        folder = workspace()
        for pid in subprocess.check_output([*command, "-o", "perf.data", *self.command], cwd=folder).split():
            map_of(pid)
        amounts = stacks(folder / "perf.data", "totalcpu")
        self.assertGreater(under(amounts, "py::main", "py::first", "py::put"), 0.8 * under(amounts, "py::first"))
