"""Reading jobs: hand-made ones whose every time is known, and one that was really recorded."""

import unittest
from dataclasses import dataclass
from pathlib import Path

from harness import by_name, report, scratch, strata
from observations import NO_FILE, Block, write

# Of `mpirun -np 2 strata record --archive none -- ./rank $PMI_RANK 20` on the hosts node0 and node1, which were
# namespaces whose clocks were a day apart. It is never recorded again.
FIXTURE = Path(__file__).parent / "format-2-job.er.tar.zst"

MS, SECOND = 10**6, 10**9
NOON = 1_800_000_000 * SECOND
THREAD_END, RANK = 4, 29


@dataclass
class Rank:
    """It starts `start` after noon, and computes for `work` in “solve”. Its host's clocks are described by the rest."""

    work: int = 100 * MS
    start: int = 0
    host: str = "a"
    uptime: int = 1000 * SECOND  # at noon
    wrong_by: int = 0
    claimed_error: int = MS
    drift: int = 0
    namespace_offset: int = 0

    def blocks(self):
        time = self.uptime + self.namespace_offset + self.start
        wall_offset = NOON + self.wrong_by - self.uptime - self.namespace_offset
        strings = ["app", "solve", self.host, f"boot at {self.uptime}"]
        run = {"time": time, "date": NOON // SECOND, "tick_rate": 1000, "host": 3, "boot": 4, "wall_offset": wall_offset}
        return [
            Block("run", [{**run, "wall_error": self.claimed_error, "clock_offset": self.namespace_offset}]),
            Block("string", [{"id": id, "length": len(text)} for id, text in enumerate(strings, 1)], "".join(strings).encode()),
            Block("image", [{"id": 1, "time": time, "pid": 100, "command": 1}]),
            Block("thread", [{"id": 1, "time": time, "image": 1, "tid": 100}]),
            Block("binary", [{"id": 1, "path": 2, "traits": NO_FILE}]),
            Block("stack", [{"id": 1, "binary": 1}]),
            Block("reading", [{"thread": 1, "time": time + cpu, "seen": 1, "cpu": cpu} for cpu in (0, self.work)]),
            Block("tick", [{"thread": 1, "time": time + cpu, "stack": 1} for cpu in range(MS // 2, self.work, MS)]),
            Block("note", [{"code": THREAD_END, "time": time + self.work, "subject": 1}]),
            Block("end", [{"time": time + self.work, "wall_offset": wall_offset + self.drift}]),
        ]


def job(*ranks):
    """None stands for a rank that is missing."""
    path = scratch() / "job.er"
    path.mkdir()
    (path / "job").write_text(f"Strata job\nranks={len(ranks)}\n")
    for number, rank in enumerate(ranks):
        if rank is not None:
            write(path / f"rank-{number}", rank.blocks())
    return path


def starts(path):
    rows = sorted(report("threads", path)["rows"], key=lambda row: int(row["name"].split()[1]))
    return [row["start"] for row in rows]


def facts(path):
    return {row["name"]: row["value"] for row in report("experiment", path)["rows"]}


def message(result, code):
    (found,) = (item["message"] for item in result["warnings"] + result["notes"] if item["code"] == code)
    return found


class Ranks(unittest.TestCase):
    def test_rows_are_in_order_of_rank(self):
        rows = report("ranks", job(*(Rank(work=(number + 1) * 10 * MS, host=f"n{number // 4}") for number in range(11))))["rows"]
        expected = [(f"Rank {number}", number, f"n{number // 4}", (number + 1) * 10 * MS) for number in range(11)]
        self.assertEqual([(row["name"], row["rank"], row["host"], row["i.totalcpu"]) for row in rows], expected)
        self.assertAlmostEqual(rows[-1]["of-mean"], 11 / 6)

    def test_imbalance_and_its_finding(self):
        path = job(Rank(), Rank(work=400 * MS))
        self.assertAlmostEqual(by_name(report("imbalance", path))["solve"]["imbalance.e.totalcpu"], 1.6)
        found = [row["name"] for row in report("summary", path)["rows"] if row["rule"] == "imbalance"]
        self.assertEqual(found, ["Rank 1 worked for 400 ms outside MPI calls, 1.6 times the average of the 2 ranks."])

    def test_equal_pids_are_different_threads(self):
        self.assertEqual(int(facts(job(Rank(), Rank()))["Threads"]), 2)

    def test_ranks_are_compared_by_number(self):
        before, after = job(Rank(), Rank(work=400 * MS)), job(Rank(work=200 * MS), Rank(work=250 * MS))
        (row,) = report("ranks", after, "--baseline", before, "--filter", "RANK == 1")["rows"]
        self.assertEqual((row["name"], row["delta.i.totalcpu"]), ("Rank 1", -150 * MS))

    def test_the_spread_chart_leaves_out_the_launcher(self):
        blocks, time = Rank().blocks(), 1000 * SECOND
        rows = {block.kind: block.rows for block in blocks}
        for id, work in (2, 100 * MS), (3, 400 * MS):
            rows["image"].append({"id": id, "time": time, "pid": 100 + id, "parent": 1, "command": 1})
            rows["thread"].append({"id": id, "time": time, "image": id, "tid": 100 + id})
            rows["reading"] += [{"thread": id, "time": time + cpu, "seen": 1, "cpu": cpu} for cpu in (0, work)]
            rows["note"] += [
                {"code": RANK, "time": time, "subject": id, "number": 3 - id, "other_number": 2},
                {"code": THREAD_END, "time": time + work, "subject": id},
            ]
        launched = write(scratch() / "launched.er", blocks)
        self.assertEqual(list(by_name(report("ranks", launched))), ["Rank 0", "Rank 1", "Launcher"])
        for run in launched, job(Rank(work=400 * MS), Rank()):
            chart = scratch() / "spread.svg"
            strata("chart", "spread", run, "--baseline", launched, "-o", chart)
            for text in "across Ranks", "2 ranks, 100 ms to 400 ms", "Baseline: mean 250 ms, imbalance 1.60":
                self.assertIn(text, chart.read_text())

    def test_any_path_within_stands_for_the_job(self):
        path = job(Rank(), Rank())
        for inputs in [path / "rank-1"], [path / "job", path / "rank-0/observations"]:
            self.assertEqual(report("ranks", *inputs)["total"]["i.totalcpu"], 200 * MS)


class Clocks(unittest.TestCase):
    def test_hosts_are_aligned_by_their_time_of_day(self):
        other = {"host": "b", "uptime": 5 * SECOND, "claimed_error": 3 * MS, "wrong_by": 2 * MS, "drift": MS}
        path = job(Rank(start=30 * MS), Rank(**other), Rank(start=50 * MS, **other))
        self.assertEqual(starts(path), [28 * MS, 0, 50 * MS])
        self.assertIn("at most 7.00 ms", message(report("summary", path), "clocks-aligned"))

    def test_one_kernel_needs_no_time_of_day(self):
        path = job(Rank(claimed_error=0), Rank(start=30 * MS, host="b", namespace_offset=-900 * SECOND, wrong_by=SECOND, claimed_error=0))
        self.assertEqual(starts(path), [0, 30 * MS])
        self.assertIn("error of 0 ns", message(report("ranks", path), "clocks-aligned"))

    def test_an_error_that_is_not_known_is_not_made_up(self):
        path = job(Rank(), Rank(start=30 * MS, host="b", uptime=SECOND, claimed_error=0))
        self.assertEqual(starts(path), [0, 30 * MS])
        self.assertIn("“b”", message(report("ranks", path), "clocks-uncertain"))
        self.assertEqual(facts(path)["Error Between Clocks"], "not known")

    def test_the_host_whose_clock_is_far_off_is_found(self):
        for wrong_by in 3600 * SECOND, -NOON:
            wrong = {"host": "wrong", "uptime": SECOND, "wrong_by": wrong_by, "claimed_error": 0}
            path = job(Rank(**wrong), Rank(start=30 * MS, **wrong), Rank(host="b", uptime=2 * SECOND, claimed_error=0), Rank(host="c", claimed_error=0))
            self.assertEqual(starts(path), [0, 30 * MS, 0, 0])
            self.assertIn("“wrong” is far off", message(report("ranks", path), "clocks-uncertain"))

    def test_absurd_clocks_leave_the_totals_right(self):
        for column in "wall_offset", "wall_error", "clock_offset":
            path = job(Rank(), None, None)
            for number, value in (1, 2**63 - 1), (2, -(2**63)):
                blocks = Rank(uptime=number * 1000 * SECOND).blocks()
                blocks[0].rows[0][column] = value
                write(path / f"rank-{number}", blocks)
            self.assertEqual(report("ranks", path)["total"]["i.totalcpu"], 300 * MS, column)


class Damage(unittest.TestCase):
    def test_missing_ranks_are_named(self):
        result = report("ranks", job(None, Rank(), None, None, None, Rank(), None))
        self.assertIn("only 2 of the job's 7 ranks. These are missing: 0, 2–4, 6.", message(result, "ranks-missing"))

    def test_a_damaged_rank_costs_only_itself(self):
        path = job(Rank(), Rank(), Rank())
        for name in "observations", "definitions":
            (path / "rank-0" / name).write_bytes(b"garbage")
        result = report("ranks", path, status=3)
        self.assertEqual(list(by_name(result)), ["Rank 1", "Rank 2"])
        self.assertIn("job.er/rank-0", message(result, "rank-unreadable"))

    def test_the_file_of_the_job_may_be_lost(self):
        path = job(Rank(), Rank())
        (path / "job").unlink()
        self.assertEqual(list(by_name(report("ranks", path))), ["Rank 0", "Rank 1"])

    def test_a_job_without_ranks_is_refused(self):
        self.assertIn("has no rank that can be read", strata("report", "ranks", job(None, None), status=1).stderr)


class Fixture(unittest.TestCase):
    def test_it_opens_whole(self):
        result = report("ranks", FIXTURE)
        self.assertEqual([(row["rank"], row["host"]) for row in result["rows"]], [(0, "node0"), (1, "node1")])
        for row, work in zip(result["rows"], (20 * MS, 80 * MS)):
            self.assertAlmostEqual(row["i.totalcpu"], work + 10 * MS, delta=10 * MS)
        self.assertLess(max(starts(FIXTURE)), SECOND)
        self.assertIn("error of 0 ns", message(result, "clocks-aligned"))
