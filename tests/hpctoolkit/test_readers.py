"""Each version of the format gives the values that the database was written from."""

import random
import shutil
import unittest
from collections import Counter
from functools import partial

from harness import by_name, report, scratch, strata, warning_codes
from model import MS, Database, call, example, inline, line, loop
from trees import descend, main_row
from write_v4 import write_v4
from write_xml import write_v2, write_v3

TIME, SELF, TOTAL = "TIME (sec)", "e.TIME (sec)", "i.TIME (sec)"
SOLVE = "solve<a&b>"


def costs(result, prefix=""):
    return {name: row[prefix + TIME] for name, row in by_name(result).items()}


def random_database(seed):
    """Random recursive calls, and what each function and thread then has."""
    generator = random.Random(seed)
    own, inclusive, threads = Counter(), Counter(), Counter()

    def grow(path):
        cost = [generator.randrange(50) for _ in range(3)]
        own[path[-1]] += sum(cost)
        inclusive.update(dict.fromkeys(path, sum(cost)))
        threads.update(dict(enumerate(cost)))
        callees = [grow(path + [name]) for name in generator.sample("abcd", generator.randrange(3)) if len(path) < 6]
        body = line(2, *callees, cost=cost)
        return call(path[-1], 1, loop(3, body) if generator.random() < 0.5 else body)

    return Database(grow(["main"]), [TIME], [(0, 0), (0, 1), (1, 0)]), own, inclusive, threads


class Cases:
    """What holds for every version."""

    @classmethod
    def setUpClass(cls):
        cls.path = cls.save(example())

    @classmethod
    def save(cls, database):
        return cls.write(scratch() / "work.d", database)

    def test_recursion_counts_once(self):
        result = report("functions", self.path)
        self.assertEqual(costs(result, "e."), {"main": 4, SOLVE: 100, "walk": 20, "wait": 4})
        self.assertEqual(costs(result, "i."), {"main": 128, SOLVE: 120, "walk": 20, "wait": 4})
        self.assertEqual(by_name(result)["wait"]["object"], "libwait.so")
        self.assertEqual(result["warnings"], [])

    def test_metrics_keep_their_names_and_units(self):
        result = report("functions", self.path)
        self.assertEqual({column["id"]: column["unit"] for column in result["columns"]}[SELF], "sec")
        self.assertEqual((result["total"]["i.GINS:STL_ANY"], result["total"]["i.UNUSED (B)"]), (400, 0))

    def test_an_empty_metric_starts_hidden(self):
        heading = strata("report", "functions", self.path).stdout.splitlines()[0]
        self.assertIn("GINS:STL_ANY", heading)
        self.assertNotIn("UNUSED", heading)

    def test_loops_and_lines_are_in_the_tree(self):
        body = descend({"rows": main_row(report("calltree", self.path))["children"]}, SOLVE, "loop at work.c:21")
        self.assertEqual({row["name"]: row[TOTAL] for row in body["children"]}, {"work.c:22": 100, "walk": 20})

    def test_threads_are_in_the_order_of_their_ranks(self):
        rows = [(row["name"], row[TOTAL]) for row in report("ranks", self.path)["rows"]]
        self.assertEqual(rows, [(f"Rank {rank} Thread 0", value) for rank, value in enumerate([16, 26, 36, 50])])

    def test_filter_keeps_any_set_of_ranks(self):
        result = report("functions", self.path, "--filter", "RANK IN (0, 3)")
        self.assertEqual(costs(result, "e."), {"main": 2, SOLVE: 50, "walk": 10, "wait": 4})

    def test_time_range_shows_the_traces(self):
        result = by_name(report("functions", self.path, "--from", "30ms", "--to", "90ms"))
        milliseconds = {name: row["e.tracetime"] / 1e6 for name, row in result.items()}
        self.assertEqual(milliseconds, {"main": 0, SOLVE: 10 + 20 + 50, "walk": 10, "wait": 10})

    def test_long_trace_loses_nothing_between_chunks(self):
        database = example()
        hot = database.traces[0][0][1]
        database.traces = {1: [(1000 * i, None if i % 3 == 2 else hot) for i in range(9001)]}
        path = self.save(database)
        self.assertEqual(report("functions", path, "--from", "0")["total"]["e.tracetime"], 6000 * 1000)
        self.assertEqual(report("functions", path, "--from", "4095us", "--to", "4098us")["total"]["e.tracetime"], 2000)

    def test_a_thread_without_samples_still_marks_the_end(self):
        database = example()
        database.traces[1] = [(300 * MS, None)]
        strata("check", self.save(database), "--max", "elapsed=299ms", status=4)

    def test_wide_thread_loses_nothing_between_chunks(self):
        lines = [line(number, cost=[1, 2]) for number in range(1, 5001)]
        path = self.save(Database(call("main", 1, *lines), [TIME], [(0, 0), (1, 0)]))
        self.assertEqual(costs(report("threads", path)), {"Rank 0 Thread 0": 5000, "Rank 1 Thread 0": 10000})

    def test_databases_of_different_sizes_are_summed(self):
        large = self.save(example(scale=4096))
        for paths in [(self.path, large), (large, self.path)]:
            self.assertEqual(report("functions", *paths)["total"][TOTAL], 128 * 4097)
            self.assertEqual(report("functions", *paths, "--filter", "RANK == 0")["total"][TOTAL], 16 * 4097)

    def test_comparison_matches_different_trees(self):
        changed = example(scale=2)
        changed.traces = {}
        changed.main.children[1] = line(12, call("poll", 5, line(6, cost=[3])))
        rows = by_name(report("functions", self.save(changed), "--baseline", self.path))
        deltas = {name: row["delta." + SELF] for name, row in rows.items()}
        self.assertEqual(deltas, {"main": 4, SOLVE: 100, "walk": 20, "wait": -4, "poll": 3})

    def test_folding_keeps_the_cost(self):
        self.assertEqual(costs(report("functions", self.path, "--fold", "wa*"), "e."), {"main": 8, SOLVE: 120})

    def test_source_comes_from_the_database(self):
        path = self.save(example())
        (path / "src").mkdir()
        (path / "src/work.c").write_text("".join(f"statement {number};\n" for number in range(1, 40)))
        rows = report("source", path, "--select", SOLVE, "--archive-only")["rows"]
        self.assertEqual([row[SELF] for row in rows if "statement 22;" in str(row)], [100])

    def test_a_file_inside_or_an_archive_opens_it(self):
        archive = shutil.make_archive(scratch() / "work", "zip", self.path.parent)
        for path in [sorted(self.path.iterdir())[0], archive]:
            self.assertEqual(report("functions", path, "--filter", "RANK == 1")["total"][TOTAL], 26)

    def test_a_deep_stack_opens(self):
        node = line(2, cost=[7])
        for _ in range(30000):
            node = line(2, call("down", 1, node))
        path = self.save(Database(call("main", 1, node), [TIME], [(0, 0)]))
        self.assertEqual(costs(report("functions", path), "i."), {"main": 7, "down": 7})

    def test_random_trees_match_a_plain_count(self):
        for seed in range(8):
            database, own, inclusive, threads = random_database(seed)
            path = self.save(database)
            result = report("functions", path)
            self.assertEqual((costs(result, "e."), costs(result, "i.")), (own, inclusive), seed)
            self.assertEqual([row[TOTAL] for row in report("ranks", path)["rows"]], list(threads.values()), seed)

    def test_nothing_is_written(self):
        def state():
            return {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in self.path.iterdir()}

        before = state()
        report("statistics", self.path)
        report("threads", self.path, "--from", "0")
        self.assertEqual(state(), before)


def with_inlined_code():
    body = inline("helper", 5, line(6, cost=[3]))
    return Database(call("main", 1, line(2, cost=[1]), body), [TIME], [(0, 0)])


class Version4(Cases, unittest.TestCase):
    write = staticmethod(write_v4)

    def test_longer_records_of_a_later_minor_version_are_read(self):
        path = write_v4(scratch(), example(), padding=16)
        self.assertEqual(report("calltree", path)["rows"], report("calltree", self.path)["rows"])

    def test_inlined_code_is_a_function_of_its_own(self):
        self.assertEqual(costs(report("functions", self.save(with_inlined_code())), "e."), {"main": 1, "[I] helper": 3})

    def test_denormals_are_no_values(self):
        database = Database(call("main", 1, line(2, cost=[1], second=[5e-324])), [TIME, "GKER (sec)"], [(0, 0)])
        self.assertEqual(report("functions", self.save(database))["total"]["i.GKER (sec)"], 0)

    def test_gpu_streams_follow_the_threads_of_their_rank(self):
        database = Database(call("main", 1, line(2, cost=[1, 2, 3])), [TIME], [(1, 0), (0, 507), (0, 9)])
        names = list(by_name(report("ranks", self.save(database))))
        self.assertEqual(names, ["Rank 0 Thread 9", "Rank 0 GPU Stream 7", "Rank 1 Thread 0"])


class Version2(Cases, unittest.TestCase):
    write = staticmethod(write_v2)

    def test_inlined_code_is_part_of_its_function(self):
        path = self.save(with_inlined_code())
        self.assertEqual(costs(report("functions", path), "e."), {"main": 4})
        self.assertEqual(descend(report("calltree", path), "main", "[I] helper")[TOTAL], 3)

    def test_raw_values_are_multiplied_by_their_period(self):
        path = scratch()
        (path / "experiment.xml").write_text(
            """<HPCToolkitExperiment version="2.0"><SecCallPathProfile><SecHeader><MetricTable>
            <Metric i="0" n="CYCLES" v="raw"><Info><NV n="period" v="1000"/></Info></Metric></MetricTable></SecHeader>
            <SecCallPathProfileData><PF n="main" lm="/opt/work" f="work.c" l="1-9"><S l="2"><M n="0" v="3"/></S>
            <C l="3"><PF n="leaf" lm="/opt/work"><S l="7"><M n="0" v="4"/></S></PF></C></PF>
            </SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>"""
        )
        rows = by_name(report("functions", path))
        self.assertEqual((rows["main"]["e.CYCLES"], rows["main"]["i.CYCLES"]), (3000, 7000))

    def test_a_missing_metric_file_is_named(self):
        path = self.save(example())
        next(path.glob("*-000003-000-*.metric-db")).unlink()
        result = report("threads", path)
        self.assertEqual((result["total"][TIME], warning_codes(result)), (78, {"threads-incomplete"}))


class Version2Merged(Cases, unittest.TestCase):
    write = staticmethod(partial(write_v2, merged=True))


class Version3(Cases, unittest.TestCase):
    write = staticmethod(write_v3)

    def test_offsets_past_4_gib(self):
        path = write_v3(scratch(), example(), hole=5 << 30)
        self.assertGreater((path / "summary.db").stat().st_size, 5 << 30)
        self.assertEqual(report("calltree", path)["rows"], report("calltree", self.path)["rows"])
