"""A recorded command behaves as it does unrecorded, and whatever happens the recording opens."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import compile_workload, report, strata, warning_codes
from recording import WORKLOADS, copy_recorder, record, recorder, rows, run, start, total, wait_until, workload, workspace

MAKEFILE = """
all: $(foreach n,1 2 3 4 5 6,part$(n).o)
\t@cat $(^:.o=.c) | cksum; nm $^ | cksum; exit 0
part%.o:
\t@echo 'int part$* (void) { return $*; }' > part$*.c; $(CC) -c part$*.c
"""
BUSY = "echo $$; while :; do echo line >> log; sleep 0.02; done"


class SameBehaviour(unittest.TestCase):
    def compare(self, *command, fill=lambda folder: None, **options):
        plain_folder, folder = workspace(), workspace()
        fill(plain_folder)
        fill(folder)
        plain = run(plain_folder, *command, **options)
        done = record(*command, flags=["--quiet", "--heap"], folder=folder, status=plain.returncode, **options)
        self.assertEqual((done.stdout, done.stderr), (plain.stdout, plain.stderr))
        return done

    def test_the_recording_is_private_and_the_umask_is_kept(self):
        for umask in 0o000, 0o022, 0o277:
            done = self.compare("sh", "-c", "umask; sh -c umask; true", umask=umask)
            modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in [done.path, *done.path.rglob("*")]}
            self.assertEqual(modes, {(True, 0o700), (False, 0o600)})
            self.assertTrue(list(done.path.glob("archives/*")))

    def test_parallel_make(self):
        done = self.compare("make", "-j4", fill=lambda folder: (folder / "Makefile").write_text(MAKEFILE))
        result = report("processes", done.path)
        self.assertEqual(sum(row["name"].startswith("cc1 ") for row in result["rows"]), 6)
        self.assertEqual(result["warnings"], [])

    def test_pipeline_with_input_errors_and_status(self):
        done = self.compare("sh", "-c", "tr a-z A-Z | sort -r | head -2; yes | head -1; ls none; exit 7", input="a\nb\nc\n")
        self.assertEqual((done.stdout, done.returncode), ("C\nB\ny\n", 7))

    def test_forking_from_threads(self):
        done = self.compare(workload("habits.c"), "fork")
        self.assertEqual(done.stdout, "35\n" * 4)
        self.assertEqual(rows("files", done.path)["/dev/null"]["iowritecnt"], 20)

    def test_dlopen(self):
        program = workload("habits.c", "-Wl,--enable-new-dtags,-rpath,$ORIGIN")
        for number, name in enumerate(["first", "second"], 1):
            flags = ["-shared", "-fPIC", f"-DNUMBER={number}", f"-DWORK={name}_work"]
            compile_workload(WORKLOADS / "plugin.c", program.parent, *flags).rename(program.parent / f"{name}.so")
        done = self.compare(program, "dlopen")
        self.assertEqual(done.stdout, "10\n20\n10\n20\n")
        self.assertEqual(total(done.path, "iowritebytes", "IN_FUNCTION('first_work') && IN_FUNCTION('main')"), 2)
        self.assertEqual(total(done.path, "iowritebytes", "IN_FUNCTION('second_work') && IN_FUNCTION('main')"), 4)

    def test_no_call_fails_or_comes_back_short(self):
        done = self.compare(workload("habits.c"), "fragile")
        self.assertTrue(done.stdout.startswith("0 calls"))
        self.assertGreater(total(done.path, "user", "IN_FUNCTION('burn')"), 0.05e9)

    def test_ignored_signals_stay_ignored(self):
        done = self.compare("grep", "SigIgn", "/proc/self/status", restore_signals=False)
        self.assertTrue(int(done.stdout.split()[1], 16) & 1 << signal.SIGPIPE - 1)

    def test_calls_of_old_programs_and_c11_threads(self):
        done = self.compare(workload("habits.c"), "rare")
        self.assertEqual(done.stdout, "0 42\n")
        self.assertGreater(total(done.path, "totalcpu", "IN_FUNCTION('return_late')"), 0.03e9)

    def test_program_built_with_a_sanitizer(self):
        self.assertEqual(record(workload("waits.c", "-fsanitize=address"), flags=["-q"]).stderr, "")

    def test_many_execs_raise_no_alarm(self):
        done = self.compare("sh", "-c", "for i in $(seq 150); do env env true; done")
        result = report("processes", done.path)
        self.assertEqual(sum(row["name"].startswith("true ") for row in result["rows"]), 150)
        # Most of these programs are over before their first tick.
        self.assertLessEqual(warning_codes(result), {"stacks-not-sampled"})

    def test_crash(self):
        done = self.compare(workload("habits.c"), "crash")
        self.assertEqual(done.returncode, -signal.SIGABRT)
        result = report("files", done.path)
        self.assertEqual((result["total"]["iowritebytes"], warning_codes(result)), (3, {"killed"}))

    def test_signal_is_recorded_wherever_it_falls_between_two_looks(self):
        # Python keeps the recorder busy with its start, so that it often dies just before a look.
        for _ in range(15):
            done = record(sys.executable, "-c", "import os; os.abort()", flags=["--archive=none"], status=-signal.SIGABRT)
            self.assertIn("killed", warning_codes(report("threads", done.path)))


class Interruptions(unittest.TestCase):
    def interrupt(self, action, prefix=(), **options):
        """Returns the recorder's status, once @action has had it and the command's pid."""
        folder = workspace()
        with start(folder, *prefix, recorder(), "record", "-o", "run.er", "sh", "-c", BUSY, **options) as process:
            shell = int(process.stdout.readline())
            try:
                wait_until(lambda: str(folder / "log") in strata("report", "files", folder / "run.er", "--format=json", status=None).stdout)
                # A recording can be read while it grows.
                self.assertIn("not-closed", warning_codes(report("files", folder / "run.er")))
                action(process, shell)
                process.wait(60)
                if action is self.kill_recorder:
                    size = (folder / "log").stat().st_size
                    wait_until(lambda: (folder / "log").stat().st_size > size + 20)
            finally:
                if action is self.kill_recorder or process.poll() is None:
                    os.kill(shell, signal.SIGKILL)
        self.assertGreater(rows("files", folder / "run.er")[str(folder / "log")]["iowritecnt"], 0)
        return process.returncode

    @staticmethod
    def kill_recorder(process, shell):
        process.kill()

    def test_control_c(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        prefix = ["setsid", "--ctty", "env", "--default-signal=INT"]
        self.assertEqual(self.interrupt(lambda *_: os.write(keyboard, b"\x03"), prefix, stdin=terminal), -signal.SIGINT)

    def test_signal_to_the_recorder_is_passed_on(self):
        self.assertEqual(self.interrupt(lambda process, shell: process.terminate()), -signal.SIGTERM)

    def test_command_is_killed(self):
        self.assertEqual(self.interrupt(lambda process, shell: os.kill(shell, signal.SIGKILL)), -signal.SIGKILL)

    def test_recorder_is_killed_and_the_command_goes_on(self):
        self.assertEqual(self.interrupt(self.kill_recorder), -signal.SIGKILL)

    def test_a_pause_reads_stopped(self):
        def is_stopped(pid):
            return Path(f"/proc/{pid}/stat").read_text().split()[2] == "T"

        folder = workspace()
        command = [recorder(), "record", "-o", "run.er", "sh", "-c", "echo $$; read line"]
        with start(folder, *command, stdin=subprocess.PIPE, process_group=0) as process:
            shell = int(process.stdout.readline())
            try:
                os.killpg(process.pid, signal.SIGTSTP)
                wait_until(lambda: is_stopped(shell) and is_stopped(process.pid))
                time.sleep(0.5)
            finally:
                os.killpg(process.pid, signal.SIGCONT)
            process.communicate("\n", timeout=60)
        self.assertGreater(report("threads", folder / "run.er")["total"]["stop"], 0.45e9)

    def test_no_room_to_write(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200000, 200000))

        done = record("sh", "-c", f"{workload('habits.c')} flood; echo finished", flags=["--archive=none"], status=1, preexec_fn=limit)
        self.assertEqual(done.stdout, "finished\n")
        self.assertIn("Cannot write", done.stderr)
        result = report("files", done.path)
        self.assertTrue(0 < result["total"]["iowritecnt"] < 400000)
        self.assertIn("not-closed", warning_codes(result))


class CommandLine(unittest.TestCase):
    def test_names_are_fresh(self):
        folder = workspace()
        for flags in [], [], ["-o", "run"], ["-o", "run.er/"]:
            self.assertEqual(run(folder, recorder(), "record", *flags, "true").returncode, 0)
        self.assertEqual(sorted(os.listdir(folder)), ["run.1.er", "run.er", "true.1.er", "true.2.er"])

    def test_command_that_cannot_run_leaves_nothing(self):
        for command, status in ("no-such-command", 127), ("/dev/null", 126):
            done = record(command, status=status)
            self.assertIn(command, done.stderr)
            self.assertFalse(done.path.exists())

    def test_bad_usage(self):
        for flags in [], ["--pid=1", "true"], ["--pid=1", "--heap"], ["--archive=x", "true"], ["-e", "A", "true"]:
            strata("record", *flags, status=2, cwd=workspace())

    def test_variables_and_options_reach_the_command(self):
        self.assertEqual(record("sh", "-c", 'echo "$A" "$1"', "sh", "--heap", flags=["-e", "A=b c"]).stdout, "b c --heap\n")

    def test_recorder_in_a_folder_with_a_space(self):
        folder = workspace()
        done = run(folder, copy_recorder(folder / "my tools"), "record", "-q", "-o", "run.er", "sh", "-c", "seq 3; seq 3")
        self.assertEqual(done.stderr, "")
        self.assertEqual(report("files", folder / "run.er")["total"]["iowritebytes"], 12)

    def test_program_rebuilt_during_the_run_keeps_its_names(self):
        folder = workspace()
        steps = [f"cp {workload(name)} new; mv new program; ./program" for name in ("io-forms.c", "waits.c")]
        path = record("sh", "-c", "; ".join(steps), folder=folder).path
        moved = shutil.move(path, workspace())
        (folder / "program").unlink()
        self.assertEqual(total(moved, "iosynccnt", "IN_FUNCTION('main') && IN_OBJECT('program')"), 2)
        self.assertGreater(total(moved, "lock", "IN_FUNCTION('on_mutex')"), 0)

    def test_changed_binary_is_noticed_without_an_archive(self):
        folder = workspace()
        shutil.copy(workload("io-forms.c"), folder / "program")
        path = record("./program", flags=["--archive=none"], folder=folder).path
        self.assertEqual(warning_codes(report("functions", path)), set())
        subprocess.run(["cp", workload("io-forms.c", "-Wl,--build-id=md5"), folder / "program"], check=True)
        self.assertEqual(warning_codes(report("functions", path)), {"binary-changed"})
