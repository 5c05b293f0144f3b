"""A program that works alone works recorded, however unusual it is."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

import machine
from harness import BUILD, report, warning_codes
from recording import WORKLOADS, each_way, record, recorder, rows, run, share, start, total, wait_until, workload, workspace

LIBRARIES = sorted((BUILD / "src/record/preload").glob("*.so"))
COUNT_SIGNALS = """
import signal, sys
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGWINCH, signal.SIGRTMIN, signal.SIGRTMAX}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGRTMAX:
    print(int(number), flush=True)
"""


def odd(habit):
    return workload("odd.c", "-Wl,-z,now"), habit


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


class Works(unittest.TestCase):
    def works(self, *command, flags=()):
        """Returns a recording for each way."""
        alone = run(workspace(), *command)
        self.assertEqual((alone.returncode, "ok" in alone.stdout.split()), (0, True), alone.stdout + alone.stderr)
        paths = []
        for way in each_way():
            done = record(*command, flags=["-q", "--archive=none", *flags, *way])
            self.assertIn("ok", done.stdout.split(), way)
            self.assertEqual(done.stderr, alone.stderr, way)
            paths.append(done.path)
        return paths


class Habits(Works):
    def test_small_stacks(self):
        for habit in "coroutine", "small-thread", "signal-stacks":
            with self.subTest(habit):
                for path in self.works(*odd(habit), flags=["--heap"]):
                    self.assertGreater(total(path, "totalcpu", "IN_FUNCTION('work')"), 0)

    def test_every_signal_is_the_programs(self):
        self.works(*odd("every-signal"))

    def test_only_handled_signals_interrupt_a_wait(self):
        self.works(*odd("ignored-signals"))
        self.works(*odd("handled-signal"))

    def test_locked_memory(self):
        machine.require("lock a program in memory", *odd("lock-memory"), **machine.AS_USER)
        self.works(*odd("lock-memory"))

    def test_no_time_stamp_counter(self):
        self.works(*odd("no-time-stamps"))

    def test_strict_seccomp_filter(self):
        for path in self.works(*odd("confined")):
            self.assertIn("tracing-ended", warning_codes(report("files", path)))

    def test_direct_calls_neither_fail_nor_come_back_short(self):
        for path in self.works(*odd("direct-calls")):
            self.assertGreater(total(path, "totalcpu", "IN_FUNCTION('call_without_library')"), 0.05e9)

    def test_old_symbol_versions(self):
        self.works(*odd("old-condition"))

    def test_a_call_that_never_finishes_costs_no_later_event(self):
        for habit in "cancel", "jump", "stop":
            with self.subTest(habit):
                for path in self.works(*odd(habit)):
                    self.assertEqual(rows("files", path)[str(path.parent / "later")]["iowritecnt"], 200000)
                    self.assertNotIn("events-lost", warning_codes(report("files", path)))


class Surroundings(Works):
    def test_the_library_needs_no_particular_c_library(self):
        for library in LIBRARIES:
            needed = subprocess.check_output(["nm", "-D", "--undefined-only", library], text=True)
            self.assertIn("dlsym", needed)
            self.assertNotIn("@", needed)
        self.assertEqual(len(LIBRARIES), 2)

    def test_a_loader_that_allocates_while_it_searches(self):
        self.works(workload("old-loader.c", "-rdynamic"), flags=["--heap"])

    def test_musl(self):
        if not shutil.which("musl-gcc"):
            self.skipTest("musl-gcc is not installed")
        program = workspace() / "hot"
        subprocess.run(["musl-gcc", "-O2", "-g", WORKLOADS / "hot.c", "-o", program], check=True)
        for path in self.works(program, flags=["--heap"]):
            self.assertEqual(total(path, "iowritebytes", "IN_FUNCTION('outer')"), 3)

    def test_thread_sanitizer(self):
        command = ["setarch", "-R", workload("hot.c", "-fsanitize=thread")]
        machine.require("run ThreadSanitizer", *command, **machine.AS_USER)
        self.works(*command)

    def test_other_allocators(self):
        for allocator in "libjemalloc.so.2", "libtcmalloc_minimal.so.4":
            for flags in [], ["--heap"]:
                with self.subTest(allocator=allocator, flags=flags):
                    self.works(workload("hot.c", "-Wl,--no-as-needed", f"-l:{allocator}"), flags=flags)

    def test_debugger(self):
        command = ["gdb", "-nx", "-q", "-batch", "-return-child-result", "-ex", "break outer", "-ex", "run", "-ex", "continue"]
        machine.require("run gdb", *command, workload("hot.c"), **machine.AS_USER)
        self.works(*command, workload("hot.c"))

    def unshared(self, *options):
        command = ["unshare", "--user", "--map-root-user", "--fork", *options]
        machine.require("make namespaces", *command[: 4 + len(options)], "true", **machine.AS_USER)
        return command

    def test_time_namespace(self):
        for path in self.works(*self.unshared("--time", "--monotonic=86400"), workload("hot.c")):
            self.assertEqual(total(path, "iowritebytes", "IN_FUNCTION('outer')"), 3)
            self.assertLess(report("threads", path)["total"]["total"], 600e9)

    def test_pid_namespace(self):
        for path in self.works(*self.unshared("--pid"), workload("hot.c")):
            result = report("functions", path)
            self.assertGreater(share(result, "outer"), 0.7)
            self.assertRegex(str(result["warnings"]), "“hot”.*another PID namespace")
            self.assertNotIn("statically", str(result["warnings"]))

    def test_chroot(self):
        root, program = workspace(), workload("hot.c")
        for file in [program, *re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True))]:
            (root / str(file)[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, root / str(file)[1:])
        for path in self.works(*self.unshared(), shutil.which("chroot", path="/usr/sbin:/usr/bin"), root, program):
            self.assertRegex(str(report("functions", path)["warnings"]), "“hot”.*chroot")

    def test_no_preload_leaves_the_environment_alone(self):
        self.assertEqual(record("env", flags=["--no-preload"]).stdout, run(workspace(), "env").stdout)
        for path in self.works(workload("hot.c"), flags=["--no-preload"]):
            result = report("functions", path)
            self.assertGreater(share(result, "outer"), 0.8)
            self.assertNotIn("not-traced", warning_codes(result))


class Jobs(unittest.TestCase):
    def test_each_signal_arrives_once(self):
        command = [recorder(), "record", "-q", "--archive=none", "--", sys.executable, "-c", COUNT_SIGNALS]
        with start(workspace(), *command, process_group=0) as job:
            try:
                job.stdout.readline()
                for send in os.killpg, os.kill:
                    # The kernel merges a signal with one of its kind that is still pending.
                    wait_until(lambda: "ShdPnd:\t0000000000000000" in Path(f"/proc/{job.pid}/status").read_text())
                    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGWINCH, signal.SIGRTMIN:
                        send(job.pid, number)
                        self.assertEqual(job.stdout.readline(), f"{int(number)}\n", send)
                job.send_signal(signal.SIGRTMAX)
                self.assertEqual((job.communicate(timeout=60)[0], job.returncode), ("", 0))
            finally:
                if job.poll() is None:
                    os.killpg(job.pid, signal.SIGKILL)

    def test_a_command_that_stops_itself_stops_the_job(self):
        folder = workspace()
        with start(folder, recorder(), "record", "-o", "run.er", "sh", "-c", "kill -STOP $$; echo on", process_group=0) as job:
            try:
                wait_until(lambda: state_of(job.pid) == "T")
                time.sleep(0.3)
            finally:
                os.killpg(job.pid, signal.SIGCONT)
            self.assertEqual(job.communicate(timeout=60)[0], "on\n")
        self.assertGreater(report("threads", folder / "run.er")["total"]["stop"], 0.25e9)

    def test_orphans_are_collected_after_the_duration(self):
        script = "sh -c 'sleep 600 >&- 2>&- & echo $! > pid'; sleep 0.5; kill $(cat pid); while kill -0 $(cat pid); do sleep 0.1; done"
        self.assertEqual(record("timeout", "60", "sh", "-c", script, flags=["--duration=100ms"], status=None).returncode, 0)

    def test_refusal_without_scheduler_statistics(self):
        folder = workspace()
        namespace = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
        empty = workspace() / "empty"
        hide = f"touch {empty} && mount --bind {empty} /proc/$$/schedstat && mount --bind {empty} /proc/$$/task/$$/schedstat"
        machine.require("hide a file of /proc", *namespace, hide, **machine.AS_USER)
        done = run(folder, *namespace, f'{hide}; exec "$0" record true', recorder())
        self.assertEqual((done.returncode, os.listdir(folder)), (1, []))
        self.assertIn("schedstat", done.stderr)

    def test_recording_stops_before_the_disk_is_full(self):
        folder = workspace()
        (folder / "disk").mkdir()
        namespace = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
        mount = "mount -t tmpfs -o size=2m none disk"
        machine.require("mount a small disk", *namespace, mount, cwd=folder, **machine.AS_USER)
        job = f"for i in 1 2 3; do {workload('habits.c')} flood; done; head -c 200000 /dev/zero > disk/own && echo ok"
        script = f'{mount}; "$0" record --archive=none -o disk/run.er sh -c "$1"; echo $?; cp -r disk/run.er .'
        done = run(folder, *namespace, script, recorder(), job)
        self.assertEqual(done.stdout, "ok\n1\n", done.stderr)
        self.assertIn("nearly full", done.stderr)
        self.assertIn("disk-full", warning_codes(report("files", folder / "run.er")))
