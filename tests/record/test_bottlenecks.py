"""Programs that are held up in a known way get the finding that says so, and their healthy twins get none."""

import functools
import unittest

from harness import by_name, report
from recording import each_way, record, record_undisturbed, threads, workload

# These two are about work and about the machine, which the twins share.
NOT_ABOUT_WAITING = {"hot-path", "run-queue"}


@functools.cache
def run(*args, way=()):
    """The recording, and the time of the fault by the workload's clock."""
    done = record_undisturbed(workload("bottlenecks.c"), *args, flags=way)
    return done.path, int(done.stdout.split()[0])


def findings(path, *args):
    return [row for row in report("summary", path, *args)["rows"] if row["rule"] not in NOT_ABOUT_WAITING]


class Findings(unittest.TestCase):
    def first(self, path, rule, *words):
        found = findings(path)
        self.assertEqual([row["rule"] for row in found[:1]], [rule], found)
        for word in words:
            self.assertIn(word, found[0]["name"])
        self.assertTrue(report(found[0]["evidence"], path, "--filter", found[0]["filter"])["rows"])
        return found[0]

    def test_healthy_twins(self):
        for name in "lock", "turns", "deadlock", "pipeline", "stall", "retry":
            with self.subTest(name):
                self.assertEqual(findings(run(name, "healthy")[0]), [])

    def test_a_lock_names_its_holders(self):
        path, held = run("lock")
        self.first(path, "contended-lock", "“ledger”", "holders were in inside")
        top = report("holders", path)["rows"][0]
        self.assertRegex(top["name"], r"^inside \(bottlenecks.c:\d+\) ← post")
        self.assertGreater(top["held"], 0.6 * held)

    def test_a_semaphore_that_serves_as_a_lock(self):
        (found,) = [row for row in findings(run("turns")[0]) if row["rule"] == "contended-lock"]
        self.assertIn("3 threads took turns through “turn”", found["name"])

    def test_deadlock(self):
        path = run("deadlock")[0]
        self.first(path, "deadlock", "“ledger”", "“audit”", "pay (bottlenecks.c:")
        self.assertNotIn("contended-lock", [row["rule"] for row in findings(path)])

    def test_the_slowest_stage(self):
        self.first(run("pipeline")[0], "critical-path", "one stage: transform", "inside")

    def test_stages_that_are_slowest_in_turn(self):
        path, worked = run("phases")
        found = self.first(path, "critical-path", "2 stages in turn", "gather", "pack")
        self.assertGreater(found["elapsed"], 0.9 * worked)

    def test_stall(self):
        path, stalled = run("stall")
        (found,) = [row for row in findings(path) if row["rule"] == "stall"]
        self.assertIn("rebuild_index", found["name"])
        self.assertAlmostEqual(found["end"] - found["start"], stalled, delta=0.1 * stalled)
        self.assertNotIn("serial-phase", [row["rule"] for row in findings(path)])

    def test_dominant_wait(self):
        path, slept = run("retry")
        self.assertAlmostEqual(self.first(path, "dominant-wait", "back_off", "timer")["elapsed"], slept, delta=0.1 * slept)

    def test_a_chain_of_jobs(self):
        program = workload("bottlenecks.c")
        path = record_undisturbed("sh", "-c", f"(sleep 0.1; {program} aside) & {program} first; {program} second; {program} third").path
        self.assertRegex(self.first(path, "critical-path")["name"], r"jobs: (sh \(.*\) → )?first \(.*\) → second \(.*\) → third")
        self.assertEqual(findings(record_undisturbed("sh", "-c", f"{program} one & {program} other; wait").path), [])

    def test_openmp(self):
        program, library = workload("regions.c", "-fopenmp"), workload("regions.c", "-fopenmp", "-shared", "-fPIC")
        for command in [program], ["/usr/bin/python3", "-c", f"import ctypes; ctypes.CDLL('{library}').main(1, None)"]:
            path = record_undisturbed(*command).path
            (found,) = [row for row in findings(path) if row["rule"] == "imbalance"]
            self.assertAlmostEqual(found["stake"], 120e6, delta=30e6)
            on_path = report("threads", path, "--critical-path", "--filter", "IN_FUNCTION('work_for')")["rows"]
            self.assertAlmostEqual(max(row["totalcpu"] for row in on_path), 280e6, delta=40e6)
        self.assertNotIn("imbalance", [row["rule"] for row in findings(record_undisturbed(program, "healthy").path)])

    def test_trying_again_is_no_failure(self):
        script = "import os\nr, w = os.pipe2(os.O_NONBLOCK)\nfor _ in range(3000):\n try: os.read({}, 1)\n except OSError: pass"
        for end, fails in ("r", False), ("w", True):
            rules = [row["rule"] for row in findings(record("/usr/bin/python3", "-S", "-c", script.format(end)).path)]
            self.assertEqual("failing-calls" in rules, fails)

    def test_alike_files_get_one_finding(self):
        script = "for n in 1 2 3; do dd if=/dev/zero of=part$n bs=1 count=20000 status=none; done"
        path = record("sh", "-c", script).path
        (found,) = [row for row in findings(path) if row["rule"] == "tiny-writes"]
        self.assertIn("2 more are alike", found["name"])
        self.assertEqual(report("files", path, "--filter", found["filter"])["total"]["iowritecnt"], 60000)

    def test_a_comparison_begins_with_what_changed(self):
        slow, fast = run("retry")[0], run("retry", "healthy")[0]
        ratio = report("overview", slow)["total"]["end"] / report("overview", fast)["total"]["end"]
        first = report("summary", slow, "--baseline", fast)["rows"][0]
        self.assertEqual((first["rule"], first["presence"]), ("changed", None))
        self.assertIn(f"{ratio:.1f} times as long", first["name"])
        self.assertNotIn("changed", [row["rule"] for row in report("summary", slow, "--baseline", slow)["rows"]])


class Path(unittest.TestCase):
    def test_through_a_lock_it_is_the_work_inside(self):
        path, held = run("lock")
        on_path = report("functions", path, "--critical-path")
        self.assertAlmostEqual(by_name(on_path)["inside"]["i.totalcpu"], held, delta=0.15 * held)
        self.assertAlmostEqual(on_path["total"]["i.total"], report("overview", path)["total"]["end"], delta=2e6)

    def test_through_a_pipeline_it_is_the_slowest_stage(self):
        for way in each_way():
            path, slowest = run("pipeline", way=tuple(way))
            self.assertAlmostEqual(threads(path, "--critical-path")["transform"]["totalcpu"], slowest, delta=0.1 * slowest)
