"""Thread states and the parts of a whole, on real recordings."""

import re
import unittest
from pathlib import Path

from harness import EXAMPLE, FORMAT_1, by_name, compile_workload, export_for_gprofng, gprofng_text, record, report, scratch, strata

HERE = Path(__file__).parent
MS = 1_000_000
STATES = ["total", "user", "system", "lock", "sleep", "wait"]


def states(row):
    return [row[state] for state in STATES]


class Samples(unittest.TestCase):
    def assert_views_agree(self, path, *options):
        overview, samples, threads = (report(view, path, *options) for view in ("overview", "samples", "threads"))
        self.assertEqual(states(overview["total"]), states(threads["total"]))
        self.assertEqual({row["name"]: states(row) for row in overview["rows"] if row["total"]},
                         {row["name"]: states(row) for row in samples["rows"] if row["total"]})
        self.assertNotIn("filter-not-applied", str(overview["warnings"]))
        return overview

    def test_a_sample_of_six_threads_has_six_times_its_length(self):
        rows = self.assert_views_agree(EXAMPLE)["rows"]
        self.assertEqual([row["total"] for row in rows[6:18]], [600 * MS] * 12)

    def test_the_overview_follows_filters_and_settings(self):
        for path in EXAMPLE, FORMAT_1:
            for options in ["--threads", "1"], ["--hide-idle"], ["--filter", "STATE == 'user'"], ["--samples", "1,3"]:
                self.assert_views_agree(path, *options, "--from", "1234567ns")

    def test_a_sample_or_a_second_as_a_filter_is_its_range(self):
        for period, start, end in (["--filter", "Seconds == 1"], "1s", "2s"), (["--samples", "12"], "1.1s", "1.2s"):
            first = ["--filter", "PROCESS_INDEX == 0"]
            by_period = report("functions", EXAMPLE, *period, *first)["total"]
            self.assertEqual(by_period, report("functions", EXAMPLE, "--from", start, "--to", end, *first)["total"])

    def test_spans_after_the_last_sample_are_not_lost(self):
        path = export_for_gprofng(EXAMPLE)
        whole = report("threads", path)["total"]["total"]
        (path / "overview").write_bytes((path / "overview").read_bytes()[: 10 * 504])
        self.assertEqual(report("overview", path, status=3)["total"]["total"], whole)


class Waits(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = record(compile_workload(HERE / "waits.c", scratch())).path

    def waits(self, function):
        options = "--event-kind", "clock", "--filter", f"IN_FUNCTION('{function}') && (STATE IN 'lock', 'sleep')"
        return [row["duration"] for row in report("events", self.path, *options)["rows"] if row["duration"] > 30 * MS]

    def test_a_long_wait_is_one_wait(self):
        for function in "locker", "reader", "poller":
            (length,) = self.waits(function)
            self.assertGreater(length, 1100 * MS, function)

    def test_waits_in_a_row_stay_apart(self):
        self.assertEqual([length > 200 * MS for length in self.waits("napper")], [True] * 5)

    def test_each_second_has_its_piece_of_a_wait(self):
        seconds = by_name(report("seconds", self.path, "--filter", "IN_FUNCTION('poller') && LATENCY > 1s"))
        self.assertLessEqual(seconds["0–1 s"]["sleep"], 1000 * MS)
        self.assertGreater(seconds["1–2 s"]["sleep"], 150 * MS)

    def test_spans_still_tile_each_thread(self):
        lines = strata("export", "events", self.path, "--event-kind", "clock").stdout.splitlines()[1:]
        spans = sorted((int(fields[8]), int(fields[3]), int(fields[4])) for fields in (line.split(",") for line in lines))
        self.assertGreater(len(spans), 10)
        self.assertEqual([(a, b) for a, b in zip(spans, spans[1:]) if a[0] == b[0] and a[2] != b[1]], [])

    def test_text_keeps_the_samples_of_gprofng(self):
        command = "-metrics", "e.sleep", "-sample_select", "3-6", "-limit", "1", "-functions", export_for_gprofng(self.path)
        totals = [re.search(r"([\d.]+) +<Total>", text)[1] for text in (gprofng_text(*command), strata("text", *command).stdout)]
        self.assertEqual(totals[0], totals[1])


class Parts(unittest.TestCase):
    def test_the_latencies_chart_counts_each_sync_once(self):
        picture, options = scratch() / "latencies.svg", ["--filter", "OP == 'sync'"]
        strata("chart", "sizes", EXAMPLE, "--view", "io-latencies", *options, "--size", "3000x600", "-o", picture)
        counts = re.findall(r"(?:Fsyncs|Other Calls)[^:<]*: (\d+)", picture.read_text())
        self.assertEqual(sum(map(int, counts)), 1083)

    def test_details_put_syncs_under_other_calls(self):
        selection = "--select", "/var/tmp/shop/orders.journal"
        metrics = by_name(report("files", EXAMPLE, *selection)["details"][0])
        wholes = [metrics[name]["part_of"] for name in ("Fsync Time", "Other I/O Time", "I/O Time", "Fsyncs")]
        self.assertEqual(wholes, ["Other I/O Time", "I/O Time", None, "Other Calls"])
        self.assertRegex(strata("report", "files", EXAMPLE, *selection).stdout, r"\n  Other I/O Time .*\n    Fsync Time ")

    def test_an_exec_is_not_one_more_process(self):
        done = record("sh", "-c", "echo $$; (exec sh -c 'echo $$; exec sleep 0.1'); exec sleep 0.1")
        facts = by_name(report("experiment", done.path))
        self.assertEqual((facts["Processes"]["number"], facts["Threads"]["number"]), (len(set(done.stdout.split())),) * 2)
        self.assertIn("These are 2 processes", str(report("processes", done.path)["notes"]))

    def test_the_total_of_callers_and_callees_is_their_function(self):
        whole = by_name(report("functions", EXAMPLE))["reserve_stock"]["i.total"]
        for view in "callers", "callees":
            self.assertEqual(report(view, EXAMPLE, "--select", "reserve_stock")["total"]["total"], whole)

    def test_the_instruction_mix_has_only_cpu_time(self):
        total = report("opcodes", EXAMPLE)["total"]
        self.assertEqual(total, {id: report("threads", EXAMPLE)["total"][id] for id in ("totalcpu", "user", "system")})

    def test_page_faults_claim_only_their_own_time(self):
        done = record(compile_workload(HERE / "faults.c", scratch()))
        (finding,) = [row for row in report("summary", done.path)["rows"] if row["rule"] == "page-faults"]
        self.assertTrue(0.2 < finding["stake"] / int(done.stdout) < 1.3, (finding["stake"], done.stdout))
