"""Hand-written perf.data files, whose right answers can be read off their records."""

import gzip
import os
import random
import subprocess
import tarfile
import unittest
from pathlib import Path

from harness import by_name, compile_workload, report, scratch, strata, warning_codes
from perf_file import *

HERE = [USER_MARK, PROGRAM + 16]
TWO_PROGRAMS = {"libshell.so": 4 * MS, "tool": 5 * MS}
os.environ["PERF_BUILDID_DIR"] = str(scratch())


def write(data, name="perf.data"):
    path = scratch() / name
    path.write_bytes(data.as_file() if isinstance(data, Recording) else data)
    return path


def column(view, path, key, *options, status=0):
    return {row["name"]: row[key] for row in report(view, path, *options, status=status)["rows"] if row[key]}


def stacks(path, *options):
    lines = strata("export", "folded", path, *options).stdout.splitlines()
    return {line.rpartition(" ")[0]: int(line.rpartition(" ")[2]) for line in lines}


def started(*events):
    run = Recording(*events)
    run.name(10, 10, "main")
    run.map(10, PROGRAM, 0x1000, "/nowhere/main")
    return run


class Containers(unittest.TestCase):
    def test_every_form_gives_the_same(self):
        for order in "<>":
            forms = {"file": two_programs(order=order).as_file(), "pipe": two_programs(order=order).as_pipe()}
            forms |= {f"attributes of {size} bytes": two_programs(order=order).as_file(size) for size in (80, 136, 200)}
            for kind in 81, 83:
                run = two_programs(order=order)
                run.compress(kind, piece=37)
                forms |= {f"file of type {kind}": run.as_file(), f"pipe of type {kind}": run.as_pipe()}
            forms["gzip"] = gzip.compress(forms["file"])
            for name, data in forms.items():
                with self.subTest(name, order=order):
                    self.assertEqual(column("objects", write(data), "e.totalcpu"), TWO_PROGRAMS)

    def test_a_folder_has_its_samples_in_numbered_files(self):
        run, folder = two_programs(), scratch() / "perf.data"
        samples, run.records = [r for r in run.records if r[0] == 9], [r for r in run.records if r[0] != 9]
        run.features = lambda size: {**Recording.features(run, size), 24: run.pack("Q", 1)}
        folder.mkdir()
        (folder / "data").write_bytes(run.as_file())
        for number, part in enumerate([samples[:4], [], samples[4:]]):
            (folder / f"data.{number}").write_bytes(b"".join(part))
        for path in folder, f"{folder}/", folder / "data", folder / "data.2":
            self.assertEqual(column("objects", path, "e.totalcpu"), TWO_PROGRAMS)
        (folder / "data.0").unlink()
        self.assertIn("file-missing", warning_codes(report("objects", folder, status=3)))

    def test_unknown_records_and_traces_are_skipped(self):
        run = two_programs()
        run.records[3:3] = [run.record(99, b"odd"), run.record(71, run.pack("5Q", 64, 0, 0, 0, 0)) + run.records[2].ljust(64, b"\0")[:64]]
        result = report("objects", write(run))
        self.assertEqual(result["total"]["e.totalcpu"], 9 * MS)
        self.assertIn("trace-not-decoded", warning_codes(result))


class Tasks(unittest.TestCase):
    def test_a_sample_has_the_name_and_the_mappings_of_its_time(self):
        self.assertEqual(column("threads", write(two_programs()), "totalcpu"), {"shell (10)": 3 * MS, "shell (11)": MS, "tool (11)": 5 * MS})

    def test_a_mapping_replaces_only_what_it_covers(self):
        run = started()
        run.map(10, PROGRAM + 0x400, 0x400, "/nowhere/patch", MS)
        for time, offset in (0, 0x500), (2, 0x3FF), (3, 0x400), (4, 0x7FF), (5, 0x800), (6, 0x1000):
            run.sample(10, 10, time * MS, [USER_MARK, PROGRAM + offset])
        self.assertEqual(column("objects", write(run), "e.totalcpu"), {"main": 3 * MS, "patch": 2 * MS, "<Unknown>": MS})

    def test_a_reused_id_is_another_process(self):
        run = started()
        for time, name in (1, "first"), (5, "second"):
            run.fork(11, 11, 10, 10, time * MS)
            run.name(11, 11, name, time * MS + 1, is_exec=True)
            run.sample(11, 11, (time + 1) * MS, HERE, period=time * MS)
            run.exit(11, 11, (time + 2) * MS)
        self.assertEqual(column("processes", write(run), "totalcpu"), {"first (11)": MS, "second (11)": 5 * MS})

    def test_names_stay_text(self):
        run = started(Event("<b>&\x1b[2J", HARDWARE))
        run.name(10, 10, b"<i>\xff\x1b]0;x", 0)
        run.sample(10, 10, MS, HERE)
        self.assertNotIn("\x1b", strata("report", "threads", write(run)).stdout)
        self.assertNotIn("<i>", strata("export", "html", write(run)).stdout)


class Metrics(unittest.TestCase):
    def test_each_event_sums_its_periods_under_its_own_name(self):
        layout = IDENTIFIER | IP | TID | TIME
        run = started(Event("cycles:u", HARDWARE, 0, layout | PERIOD), Event("faults", SOFTWARE, 2, layout | CPU, period=7), Event("dummy", SOFTWARE, 9, layout))
        for time, event, period in (1, 0, 1), (2, 0, 6_549_429), (3, 1, 0), (4, 1, 0):
            run.sample(10, 10, time * MS, HERE, event, period)
        result = report("threads", write(run))
        self.assertEqual((result["total"]["cycles:u"], result["total"]["faults"]), (6_549_430, 14))
        self.assertNotIn("dummy", result["total"])
        self.assertIsNone(result["total"].get("totalcpu"))

    def test_a_group_counts_the_difference_of_its_running_totals(self):
        run = started(Event("cycles", HARDWARE, 0, USUAL | READ, read_format=0b1100), Event("instructions", HARDWARE, 1, USUAL | READ, read_format=0b1100))
        run.map(10, LIBRARY, 0x1000, "/nowhere/lib")
        run.sample(10, 10, MS, HERE, counters=(100, 30))
        run.sample(10, 10, 2 * MS, [USER_MARK, LIBRARY], counters=(250, 31))
        self.assertEqual(column("objects", write(run), "e.cycles"), {"main": 100, "lib": 150})
        self.assertEqual(column("objects", write(run), "e.instructions"), {"main": 30, "lib": 1})

    def test_idle_cpus_are_no_cpu_time(self):
        run = started()
        run.sample(10, 10, MS, HERE)
        run.sample(0, 0, 2 * MS, [KERNEL_MARK, KERNEL], period=9 * MS)
        result = report("threads", write(run), "--metrics", "totalcpu:cpu-clock")
        self.assertEqual((result["total"]["totalcpu"], by_name(result)["swapper (0)"]["cpu-clock"]), (MS, 9 * MS))

    def test_sums_off_the_cpu_do_not_stretch_the_run(self):
        run = started(Event("cpu-clock"), Event("offcpu-time", SOFTWARE, 10))
        run.sample(10, 10, 0, HERE)
        run.sample(10, 10, 5 * MS, HERE)
        run.sample(10, 10, 0xFFFFFFFF00000000 - START, HERE, 1, period=700 * MS)
        self.assertEqual(report("functions", write(run))["total"]["e.offcpu-time"], 700 * MS)
        self.assertRegex(strata("report", "experiment", write(run)).stdout, r"Elapsed Time +5\.00 ms")

    def test_data_addresses_are_named_by_their_mappings(self):
        run = started(Event("loads", HARDWARE, 3, USUAL | ADDR))
        run.map(10, 0x9000, 0x1000, "[stack]", is_data=True)
        for time, address in enumerate([0x9008, 0x9010, 0x9040]):
            run.sample(10, 10, time * MS, HERE, period=10, address=address)
        self.assertEqual(column("memory-objects", write(run), "loads"), {"0x9000": 20, "0x9040": 10})
        self.assertEqual(column("data-objects", write(run), "loads"), {"Stack of main (10)": 30})

    def test_losses_are_counted_once_and_throttling_too(self):
        run = two_programs()
        run.note(2, run.pack("QQ", 100, 40), 2 * MS)
        run.note(2, run.pack("QQ", 100, 2), 3 * MS)
        run.note(13, run.pack("Q", 42), None)
        run.note(5, run.pack("QQQ", START, 100, 100), 4 * MS)
        warnings = {warning["code"]: warning["message"] for warning in report("functions", write(run))["warnings"]}
        self.assertIn("Records lost: 42. Samples kept: 9.", warnings["events-lost"])
        self.assertIn("throttled", warnings)

    def test_without_callers_no_start_function_is_made_up(self):
        run = started(Event("cycles", HARDWARE, fields=USUAL & ~CALLCHAIN))
        run.sample(10, 10, MS, HERE)
        self.assertNotIn("Start Function", strata("report", "threads", write(run)).stdout)
        self.assertIn("callers-not-recorded", [note["code"] for note in report("functions", write(run))["notes"]])


class Symbols(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = compile_workload(Path(__file__).with_name("handover.c"), scratch(), "-O1", "-pie", "-Wl,--build-id=0x" + "ab" * 20)
        lines = subprocess.run(["nm", "-S", cls.program], capture_output=True, text=True, check=True).stdout.splitlines()
        symbols = [line.split() for line in lines if len(line.split()) == 4]
        cls.start = {name: PROGRAM + int(address, 16) for address, _, _, name in symbols}
        cls.end = {name: PROGRAM + int(address, 16) + int(size, 16) for address, size, _, name in symbols}

    def mapped(self, *events, path=None):
        run = Recording(*events)
        run.map(10, PROGRAM, 0x10000, path or self.program)
        run.map(-1, KERNEL, 0x10000, "[kernel.kallsyms]_text", offset=KERNEL)
        run.build_ids = {path or self.program: "ab" * 20, "[kernel.kallsyms]": "cd" * 20}
        return run

    def cached(self, name, id, kind, data):
        cache = scratch()
        (cache / name / id).mkdir(parents=True)
        (cache / name / id / kind).write_bytes(data)
        (cache / ".build-id" / id[:2]).mkdir(parents=True)
        (cache / ".build-id" / id[:2] / id[2:]).symlink_to(f"../../{name}/{id}")
        return cache

    def functions(self, path, cache):
        text = strata("export", "folded", path, env={**os.environ, "PERF_BUILDID_DIR": str(cache)}).stdout
        return text.rpartition(" ")[0]

    def test_a_return_address_belongs_to_the_call_before_it(self):
        run = self.mapped()
        run.sample(10, 10, MS, [USER_MARK, self.start["spin"], self.end["burn"], self.end["main"], 0, 0x1234])
        self.assertEqual(stacks(write(run)), {"main;burn;spin": MS})

    def test_a_deferred_chain_is_joined_to_its_sample(self):
        run = self.mapped()
        run.sample(10, 10, MS, [KERNEL_MARK, KERNEL + 1, DEFERRED_MARK, 77])
        run.note(22, run.pack("4Q", 77, 2, self.start["spin"], self.end["main"]), 2 * MS, 10, 10)
        self.assertEqual(stacks(write(run)), {"main;spin;[kernel.kallsyms]": MS})

    def test_the_branch_stack_can_hold_the_callers(self):
        run = self.mapped(Event("cycles", HARDWARE, fields=USUAL | BRANCH_STACK, branch_type=1 << 11))
        calls = [(self.start["burn"] + 1, self.start["spin"]), (self.start["main"] + 1, self.start["burn"])]
        run.sample(10, 10, MS, [USER_MARK, self.start["spin"]], period=5, branches=calls)
        self.assertEqual(stacks(write(run)), {"main;burn;spin": 5})

    def test_another_build_gives_no_names(self):
        run = self.mapped()
        run.build_ids[self.program] = "ef" * 20
        run.sample(10, 10, MS, [USER_MARK, self.start["spin"]])
        self.assertNotIn("spin", by_name(report("functions", write(run))))

    def test_a_binary_comes_from_the_cache_or_from_the_archive_beside_the_file(self):
        run = self.mapped(path="/nowhere/handover")
        run.sample(10, 10, MS, [USER_MARK, self.start["spin"]])
        path, cache = write(run), self.cached("nowhere/handover", "ab" * 20, "elf", self.program.read_bytes())
        self.assertNotEqual(self.functions(path, scratch()), "spin")
        self.assertEqual(self.functions(path, cache), "spin")
        with tarfile.open(f"{path}.tar.bz2", "w:bz2") as archive:
            for entry in cache.iterdir():
                archive.add(entry, entry.name)
        self.assertEqual(self.functions(path, scratch()), "spin")
        self.assertIn("beside its perf.data", strata("report", "functions", f"{path}.tar.bz2", status=1).stderr)

    def test_only_the_recorded_kernel_names_its_frames(self):
        run = self.mapped()
        run.sample(10, 10, MS, [KERNEL_MARK, KERNEL + 0x200, KERNEL + 0x200, USER_MARK, self.start["spin"]])
        # These symbols are from a boot at which the kernel lay 2 MiB higher.
        symbols = "".join(f"{KERNEL + 0x200000 + 0x100 * i:x} T {name}\n" for i, name in enumerate(["_text", "outer", "inner", "_etext"]))
        path, cache = write(run), self.cached("[kernel.kallsyms]", "cd" * 20, "kallsyms", symbols.encode())
        self.assertEqual(self.functions(path, cache), "spin;outer;inner")
        self.assertIn("inner [k]", strata("report", "functions", path, env={**os.environ, "PERF_BUILDID_DIR": str(cache)}).stdout)
        self.assertEqual(self.functions(path, scratch()), "spin;[kernel.kallsyms]")
        self.assertIn("kernel-symbols-missing", warning_codes(report("functions", path)))

    def test_a_function_with_most_of_the_cycles_is_a_finding(self):
        run = self.mapped(Event("cycles", HARDWARE))
        for i in range(100):
            run.sample(10, 10, i * MS, [USER_MARK, self.start["spin" if i < 75 else "burn"], self.end["main"]], period=4)
        (finding,) = report("summary", write(run))["rows"]
        self.assertEqual(finding["name"], "“spin” itself takes 300, 75% of all cycles, most often called from main.")


class States(unittest.TestCase):
    def test_switches_and_wakes_become_states(self):
        for name, data in {"file": handover().as_file(), "big-endian pipe": handover(order=">").as_pipe()}.items():
            with self.subTest(name):
                rows = by_name(report("threads", write(data)))
                states = {name: [row[key] // MS for key in ("total", "totalcpu", "sleep", "wait")] for name, row in rows.items()}
                self.assertEqual(states, {"main (10)": [60, 20, 37, 3], "worker (11)": [37, 30, 0, 7]})

    def test_the_critical_path_goes_through_the_waker(self):
        path = write(handover())
        self.assertEqual(column("wakers", path, "blocked"), {"main (10) ← worker (11)": 37 * MS})
        steps = [(row["name"], row["total"] // MS) for row in report("critical-path", path)["rows"]]
        self.assertEqual(steps, [("main (10)", 10), ("worker (11)", 37), ("main (10)", 13)])

    def test_an_interrupt_is_not_the_thread_that_it_hits(self):
        run = handover()
        run.trace(10, 11, 47 * MS, HERE, 2, 10, in_interrupt=True)
        run.records.remove(next(record for record in run.records if record[0] == 9 and run.pack("Q", 102) in record))
        self.assertNotIn("main (10) ← worker (11)", column("wakers", write(run), "blocked"))

    def test_tracepoints_that_were_only_sampled_are_warned_of(self):
        run = handover()
        self.assertNotIn("tracepoints-sampled", warning_codes(report("waits", write(run))))
        run.events[2].flags = (FREQUENCY,)
        self.assertIn("tracepoints-sampled", warning_codes(report("waits", write(run))))

    def test_idle_cpus_leave_the_states_complete(self):
        run = handover()
        run.sample(0, 0, 11 * MS, [KERNEL_MARK, KERNEL])
        result = report("threads", write(run))
        self.assertEqual(result["total"]["total"], 97 * MS)
        self.assertNotIn("measured these", str(result["warnings"]))

    def test_without_switches_the_strip_shows_the_ticks_and_the_advice_is_for_perf(self):
        path = write(two_programs())
        strata("chart", "states", path, "-o", path.with_name("states.svg"))
        self.assertIn("User CPU", path.with_name("states.svg").read_text())
        self.assertIn("sched:sched_waking", strata("report", "critical-path", path).stderr)


class Damage(unittest.TestCase):
    def test_a_killed_recording_gives_its_whole_records(self):
        run = two_programs()
        run.sample(10, 10, 14 * MS, [USER_MARK, LIBRARY])
        result = report("objects", write(run.as_file(killed=True)[:-5]), "--metrics", "e.cpu-clock", status=3)
        self.assertEqual({row["name"]: row["e.cpu-clock"] for row in result["rows"]}, TWO_PROGRAMS)
        self.assertIn("not-closed", warning_codes(result))

    def test_a_cut_file_gives_the_samples_before_the_cut(self):
        run = two_programs()
        data = run.as_file()
        ends = [data.index(record) + len(record) for record in run.records if record[0] == 9]
        for length in [*range(ends[0] - 1, len(data), 41), len(data) - 1]:
            with self.subTest(length):
                result = report("threads", write(data[:length]), status=3)
                self.assertEqual(result["total"].get("totalcpu") or 0, sum(end <= length for end in ends) * MS)
                self.assertIn("file-cut", warning_codes(result))

    def test_a_cut_header_is_an_error_that_names_the_file(self):
        for length in 8, 60, 104, 150:
            self.assertRegex(strata("report", "threads", write(two_programs().as_file()[:length]), status=1).stderr, "perf.data.*cut off")

    def test_reading_goes_on_after_a_garbled_record(self):
        for name, garble in {
            "no size": lambda record: record[:6] + bytes(2) + record[8:],
            "wrong size": lambda record: record[:6] + (len(record) + 24).to_bytes(2, "little") + record[8:],
            "rubbish": lambda record: b"\xff" * len(record),
            "endless chain": lambda record: record[:56] + b"\xff" * 8 + record[64:],
        }.items():
            with self.subTest(name):
                run = two_programs()
                run.records[2] = garble(run.records[2])
                self.assertEqual(column("objects", write(run), "e.totalcpu", status=3), {"libshell.so": 3 * MS, "tool": 5 * MS})

    def test_impossible_times_and_periods_are_left_out(self):
        run = two_programs()
        run.sample(10, 10, 2**62, [USER_MARK, LIBRARY])
        run.sample(10, 10, MS, [USER_MARK, LIBRARY], period=2**63)
        self.assertEqual(column("objects", write(run), "e.totalcpu", status=3), TWO_PROGRAMS)

    def test_a_file_that_unpacks_without_end_is_refused(self):
        run = Recording()
        run.records = [run.record(68, b"") * 20_000_000]
        run.compress(81, piece=60000)
        self.assertIn("unpacks to more than", strata("report", "threads", write(run), status=1).stderr)

    def test_any_size_field_may_be_huge(self):
        data, chance = handover().as_file(), random.Random(1)
        for at in [*range(8, 104, 8), *chance.sample(range(104, len(data) - 8, 4), 25)]:
            with self.subTest(at):
                strata("report", "summary", write(data[:at] + b"\xff" * 7 + b"\x7f" + data[at + 8 :]), status=(0, 1, 3))
