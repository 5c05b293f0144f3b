"""What escapes the library is either recorded or named, with its true cause."""

import os
import signal
import unittest

import machine
from harness import by_name, report, require_perf_events, strata, warning_codes
from machine import AS_USER
from recording import built_as, each_way, facts, record, recorder, rows, run, share, total, workload, workspace


def evasive(kind):
    for way in each_way():
        yield record(workload("evasive.c"), kind, flags=["--archive=none", *way])


class CpuTime(unittest.TestCase):
    def test_brief_tasks_add_up_to_the_kernels_count(self):
        for kind in "brief-threads", "brief-processes":
            for done in evasive(kind):
                result = report("threads", done.path)
                self.assertAlmostEqual(result["total"]["totalcpu"] / int(done.stdout), 1, delta=0.03, msg=done.args)
                self.assertNotIn("cpu-not-recorded", warning_codes(result))

    def test_tasks_that_nothing_saw_are_reported(self):
        done = record(workload("evasive.c"), "brief-processes", flags=["--no-preload", "--no-perf-events"])
        self.assertIn("cpu-not-recorded", warning_codes(report("threads", done.path)))

    def test_thread_that_the_c_library_starts(self):
        for done in evasive("timer-thread"):
            self.assertGreater(share(report("functions", done.path), "on_timer"), 0.8)
            self.assertEqual(total(done.path, "iowritebytes", "IN_FUNCTION('on_timer')"), 5)

    def test_handler_on_its_own_stack_with_all_signals_masked(self):
        for done in evasive("handler"):
            inside = "IN_FUNCTION('on_signal') && IN_FUNCTION('main')"
            self.assertGreater(total(done.path, "totalcpu", inside), 0.16e9, done.args)
            self.assertEqual(total(done.path, "iowritebytes", inside), 3)


class Calls(unittest.TestCase):
    def test_descriptor_that_is_closed_by_a_system_call(self):
        path = record(workload("evasive.c"), "raw-close").path
        self.assertEqual([rows("files", path)[str(path.parent / name)]["iowritebytes"] for name in ("first", "second")], [1, 2])

    def test_thousands_of_threads_lose_no_call(self):
        machine.require("run 2,000 threads", workload("evasive.c"), "crowd", **AS_USER)
        for done in evasive("crowd"):
            result = report("threads", done.path)
            self.assertEqual((len(result["rows"]), result["total"]["iowritecnt"]), (2001, 2000))
            self.assertNotIn("events-lost", warning_codes(result))

    def test_wait_that_never_ends(self):
        for done in evasive("waiter"):
            self.assertGreater(sum(row["sync"] for name, row in rows("locks", done.path).items() if "gate" in name), 0.25e9)

    def check_no_leak_is_claimed(self, done, code):
        result = report("threads", done.path)
        self.assertIn(code, warning_codes(result))
        self.assertIsNone(result["total"].get("heapleakbytes"))

    def test_operator_new_of_the_c_library_is_recorded(self):
        found = rows("functions", record(workload("news.cc"), flags=["--heap"]).path)
        self.assertEqual([row["i.heapleakbytes"] for name, row in found.items() if name.startswith("keep")], [1000000])

    def test_operator_new_of_other_allocators(self):
        for allocator in "libjemalloc.so.2", "libtcmalloc_minimal.so.4":
            self.check_no_leak_is_claimed(record(workload("news.cc", f"-l:{allocator}"), flags=["--heap"]), "heap-bypassed")

    def test_allocator_in_the_program(self):
        self.check_no_leak_is_claimed(record(workload("allocator.c"), flags=["--heap"]), "heap-not-recorded")

    def test_deep_binding(self):
        folder = workspace()
        plugin = built_as(folder / "deep.so", "hot.c", "-shared", "-fPIC")
        self.check_no_leak_is_claimed(record(workload("loader.c"), "deep", plugin, flags=["--heap"], folder=folder), "calls-bypassed")


class Causes(unittest.TestCase):
    def test_emptied_environment(self):
        done = record("env", "-i", workload("hot.c"))
        for text in done.stderr, str(report("threads", done.path)["warnings"]):
            self.assertRegex(text, "“hot”.*environment")

    def test_a_program_that_is_over_before_any_look(self):
        for way in each_way():
            done = record("sh", "-c", "for i in $(seq 20); do env -i /bin/true; done", flags=way)
            result = report("processes", done.path)
            self.assertEqual(sum(row["name"].startswith("true ") for row in result["rows"]), 20)
            self.assertRegex(str(result["warnings"]), "“true”.*environment")
            self.assertNotIn("did not start", str(result["warnings"]))

    @unittest.skipUnless(AS_USER, "only root can change its user")
    def test_other_user(self):
        path = workspace() / "run.er"
        done = strata("record", "-o", path, "--", "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", workload("hot.c"))
        self.assertEqual(done.stdout, "ok\n")
        self.assertRegex(done.stderr, "“hot”.*another user")
        self.assertGreater(share(report("functions", path), "outer"), 0.8)

    def test_summary_says_that_perf_events_were_denied_and_what_would_help(self):
        folder = workspace()
        run(folder, workload("deny.c"), recorder(), "record", "-o", "run.er", "true")
        summary = strata("report", "summary", folder / "run.er").stdout
        self.assertIn("perf events were denied", summary)
        self.assertIn("kernel.perf_event_paranoid", summary)

    def test_summary_says_that_perf_events_were_used(self):
        require_perf_events(**AS_USER)
        found = facts(record("true").path)
        self.assertIn("997 ticks", found["Recorded With"])
        self.assertNotIn("To Record More", found)


class Descendants(unittest.TestCase):
    def test_those_that_outlive_the_command_are_named(self):
        done = record("sh", "-c", "mkfifo ready; (exec >&- 2>&- sh -c ': > ready; exec sleep 600') & : < ready; sleep 0.2; echo $!")
        os.kill(int(done.stdout), signal.SIGKILL)
        for text in done.stderr, str(report("threads", done.path)["warnings"]):
            self.assertRegex(text, rf"\({int(done.stdout)}\).*--follow")

    def test_follow_waits_for_them(self):
        done = record("sh", "-c", "(sleep 0.4; echo late > file) & exit 3", flags=["--follow"], status=3)
        result = report("files", done.path)
        self.assertEqual((by_name(result)[str(done.path.parent / "file")]["iowritebytes"], result["warnings"]), (5, []))
