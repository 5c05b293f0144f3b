"""strata export gprofng: what gprofng and Strata read from it, and where it may be written."""

import functools
import re
import resource
import signal
import subprocess
import time
import unittest

from experiments import MALLOC, MMAP, MUNMAP, REALLOC, SECOND, Experiment
from harness import (EXAMPLE, ROOT, STRATA, by_name, compile_workload, export_for_gprofng, gprofng_text, record, report,
                     scratch, strata, unpack_format_1, warning_codes)
from test_exports import with_odd_name

KNOWN = ROOT / "tests/core/workloads/known.c"
SPANS = (1, 10)
USER, SLEEP = 0, 7
TIMES = ["total", "user", "system", "lock", "sleep", "wait"]
COUNTS = ["ioreadbytes", "ioreadcnt", "iowritebytes", "iowritecnt", "ioothercnt", "ioerrorcnt", "syncn", "heapallocbytes",
          "heapalloccnt", "heapleakbytes", "heapleakcnt"]


def functions(path, metric, *options):
    """gprofng's value of a metric for each function."""
    text = gprofng_text(*options, "-metrics", metric, "-functions", path)
    return {name: float(value) for value, name in re.findall(r"^ *([\d.]+) +(\S.*)$", text, re.M)}


def build(folder, name, text, *flags):
    (folder / f"{name}.c").write_text(text)
    return compile_workload(folder / f"{name}.c", folder, *flags)


@functools.cache
def known():
    """The recording of a workload with known counts, and its export. The program is gone, but for its archived copy."""
    program = compile_workload(KNOWN, scratch(), "-w")
    path = record("sh", "-c", f"echo standard input | {program}", flags=["--heap", "--archive", "sources"]).path
    program.unlink()
    return path, export_for_gprofng(path)


def described(run, *children):
    """Exports a run of spans from its description."""
    path = run.write(scratch() / "run.er")
    for name, child in children:
        child.write(path / name)
    return export_for_gprofng(path)


class ReadByGprofng(unittest.TestCase):
    def test_functions_have_the_workloads_counts(self):
        path = known()[1]
        written = functions(path, "i.iowritebytes")
        self.assertEqual([written[name] for name in ("keep_journal", "duplicate", "use_pipes", "work")], [25600, 4321, 33, 300])
        self.assertEqual(written["share_with_child"], 210)
        self.assertEqual(functions(path, "i.heapleakbytes")["allocate"], 3000)
        self.assertEqual(functions(path, "i.heapallocbytes")["allocate"], 3640)

    def test_files_have_their_names(self):
        text = gprofng_text("-metrics", "e.iowritebytes", "-ioactivity", known()[1])
        written = {name: int(size) for size, name in re.findall(r"^ *(\d+) .*/(\w+)$", text, re.M)}
        self.assertEqual([written[name] for name in ("journal", "copied", "thread")], [25600, 4321, 300])

    def test_totals_are_those_of_the_recording(self):
        for source in known()[0], unpack_format_1(), EXAMPLE:
            ours, path = report("threads", source)["total"], export_for_gprofng(source)
            commands = [word for metric in TIMES + COUNTS for word in ("-metrics", f"e.{metric}", "-functions")]
            theirs = re.findall(r"^ *([\d.]+) +<Total>", gprofng_text("-limit", "1", *commands, path), re.M)
            self.assertEqual([int(count) for count in theirs[len(TIMES) :]], [ours[metric] for metric in COUNTS])
            for metric, seconds in zip(TIMES, theirs):
                self.assertAlmostEqual(float(seconds), ours[metric] / SECOND, delta=0.001, msg=metric)

    def test_sources_are_archived(self):
        self.assertEqual(next(known()[1].glob("archives/known.c_*")).read_bytes(), KNOWN.read_bytes())

    def test_leaks_after_realloc_and_munmap(self):
        run = Experiment(clock=SPANS)
        run.tick(1000, USER)
        run.heap(MALLOC, 10, 100, 0x1000, stack="first")
        run.heap(REALLOC, 20, 200, 0x1000, old=0x1000, stack="in_place")
        run.heap(REALLOC, 30, 400, 0x2000, old=0x1000, stack="moved")
        run.heap(REALLOC, 40, 1 << 40, 0, old=0x2000, stack="failed")
        run.heap(MALLOC, 50, 7, 0x3000, stack="emptied")
        run.heap(REALLOC, 60, 0, 0, old=0x3000, stack="emptied")
        run.heap(MMAP, 70, 8192, 0x10000, stack="mapped")
        run.heap(MUNMAP, 80, 4096, 0x10000, stack="mapped")
        leaks = {name: size for name, size in functions(described(run), "e.heapleakbytes").items() if size}
        self.assertEqual(leaks, {"<Total>": 4496, "moved": 400, "mapped": 4096})

    def test_a_span_is_shared_among_its_samples(self):
        run = Experiment(length=5000 * SECOND, clock=SPANS)
        for end in range(1000, 5001, 1000):
            run.tick(end * SECOND, SLEEP, 1000_000_000)
        run.sample(3 * SECOND)
        path = described(run)
        self.assertEqual([functions(path, "e.sleep", "-sample_select", n)["main"] for n in (1, 2)], [3, 4997])

    def test_counters_and_events_without_a_stack(self):
        run = Experiment(clock=SPANS)
        run.tick(SECOND, USER, 250_000, stack="")
        run.count(10, "pagefaults", 16, stack="main;touch")
        run.count(20, "pagefaults", 16, stack=";".join(["deep"] * 9000))
        path = described(run)
        faults = functions(path, "i.pagefaults")
        self.assertEqual([faults[name] for name in ("<Total>", "touch", "<Truncated-stack>")], [32, 16, 16])
        self.assertEqual(functions(path, "e.user")["<Total>"], 0.25)

    def test_libraries_that_take_turns_at_one_address(self):
        folder = scratch()
        plugin = 'int run (void) {{ return {0} () + 1; }}\n'
        for name, size in ("alpha", 3), ("omega", 5):
            work = f'#include <unistd.h>\n__attribute__ ((noipa)) int {name}_work (void) {{ return write (1, "12345", {size}) + 1; }}\n'
            build(folder, name, work + plugin.format(f"{name}_work"), "-shared", "-fPIC")
        host = build(folder, "host", """#include <dlfcn.h>
            #include <unistd.h>
            int main (int n, char **paths) { for (int i = 1; i < n; i++) { void *library = dlopen (paths[i], RTLD_NOW);
              ((int (*) (void)) dlsym (library, "run")) (); usleep (50000); dlclose (library); usleep (50000); } }""")
        written = functions(export_for_gprofng(record(host, folder / "alpha", folder / "omega").path), "i.iowritebytes")
        self.assertEqual([written["alpha_work"], written["omega_work"]], [3, 5])


class ReadByStrata(unittest.TestCase):
    def test_totals_files_and_processes_stay(self):
        for source in known()[0], unpack_format_1(), EXAMPLE:
            path = export_for_gprofng(source)
            self.assertEqual(list(path.rglob("strata.tsv")), [])
            before, after = (report("processes", run) for run in (source, path))
            self.assertLessEqual(warning_codes(after) - {"binary-missing"}, warning_codes(before))
            self.assertEqual(set(by_name(after)), set(by_name(before)))
            for metric in TIMES:
                self.assertAlmostEqual(after["total"][metric], before["total"][metric], delta=10_000, msg=metric)
            for metric in COUNTS + ["iotime", "iosynccnt", "sync"]:
                self.assertEqual(after["total"][metric], before["total"][metric], metric)
            # gprofng's format has no place for labels.
            files = [{row["name"]: row | {"label": None} for row in report("files", run)["rows"]} for run in (path, source)]
            self.assertEqual(*files)

    def test_rounding_does_not_drift(self):
        run = Experiment(clock=SPANS)
        run.tick(400_000, USER, 400)
        for end in range(400, 400_001, 400):
            run.sample(end)
        self.assertEqual(report("threads", described(run))["total"]["user"], 400_000)

    def test_a_process_without_a_usable_name_gets_one(self):
        runs = [Experiment(clock=SPANS, pid=pid, ppid=100) for pid in (100, 101, 102)]
        for run in runs:
            run.tick(SECOND, USER, 1000)
        path = described(runs[0], ("_ odd.er", runs[1]), ("_f1.er", runs[2]))
        self.assertEqual({folder.name for folder in path.glob("_*")}, {"_f1.er", "_f2.er"})
        self.assertEqual(report("threads", path)["total"]["user"], 3_000_000)

    def test_lost_events_stay_lost(self):
        source, path = unpack_format_1(), scratch() / "lossy.er"
        with (source / "strata.tsv").open("a") as notes:
            notes.write("lost\t7\n")
        strata("export", "gprofng", source, "-o", path, status=(0, 3))
        self.assertIn("Events lost: 7", strata("check", path, "--max", "iowritecnt=1000000", status=3).stderr)
        self.assertIn("Events lost: 7", gprofng_text("-header", path))

    def test_arguments_are_written_only_on_request(self):
        source = record("true", "--password=secret").path
        logs = [(export_for_gprofng(source, *options) / "log.xml").read_text() for options in ([], ["--show-arguments"])]
        self.assertEqual(["secret" in log for log in logs], [False, True])


class Saving(unittest.TestCase):
    def setUp(self):
        self.folder = scratch()

    def refuse(self, cause, *arguments, status=2, **options):
        before = set(self.folder.rglob("*"))
        self.assertIn(cause, strata("export", "gprofng", *arguments, cwd=self.folder, status=status, **options).stderr)
        self.assertEqual(set(self.folder.rglob("*")), before)

    def test_the_folder_is_private(self):
        strata("export", "gprofng", unpack_format_1(), "-o", "new.er/", cwd=self.folder, umask=0)
        modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in self.folder.rglob("*")}
        self.assertEqual(modes, {(True, 0o700), (False, 0o600)})

    def test_nothing_is_replaced(self):
        (self.folder / "empty.er").mkdir()
        (self.folder / "file.er").touch()
        (self.folder / "link.er").symlink_to("absent")
        for name in "empty.er", "file.er", "link.er", "link.er/":
            self.refuse("exists already", EXAMPLE, "-o", name, status=1)

    def test_no_recording_is_written_into(self):
        (self.folder / "run.er/archives").mkdir(parents=True)
        for name in "observations", "definitions", "archives/copy":
            (self.folder / "run.er" / name).touch()
        for name in "run.er/observations", "run.er/archives/copy":
            self.assertIn("part of a recording", strata("export", "folded", EXAMPLE, "-o", self.folder / name, status=1).stderr)
        for name in "run.er/_f1.er", "run.er/archives/new.er":
            self.refuse("part of a recording", EXAMPLE, "-o", name, status=1)
        source = unpack_format_1()
        self.refuse("would change the input", source, "-o", source / "_f9.er", status=1)

    def test_what_cannot_be_held_is_refused(self):
        ticks = Experiment()
        ticks.tick(10)
        for source in ticks.write(scratch() / "ticks.er"), with_odd_name():
            self.refuse("strata record", source, "-o", "new.er")
        self.refuse("one run", EXAMPLE, unpack_format_1(), "-o", "new.er")
        for options in ["--filter", "TID > 0"], ["--from", "1ms"], ["--threads", "1"], ["--hide-idle"]:
            self.refuse("whole run", EXAMPLE, *options, "-o", "new.er")
        self.refuse("is a folder", EXAMPLE)
        self.refuse("must end in", EXAMPLE, "-o", "new")

    def test_a_failed_write_leaves_nothing(self):
        self.refuse("Cannot write", unpack_format_1(), "-o", "new.er", status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000)))
        self.refuse("Cannot write", EXAMPLE, "-o", "absent/new.er", status=1)

    def test_an_interrupted_export_leaves_nothing(self):
        source = unpack_format_1()
        with (source / "archives/huge.c").open("w") as file:
            file.truncate(4 << 30)
        with subprocess.Popen([STRATA, "export", "gprofng", source, "-o", self.folder / "new.er"], stderr=subprocess.PIPE) as child:
            while child.poll() is None and not any(self.folder.iterdir()):
                time.sleep(0.001)
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(), 1)
        self.assertEqual(list(self.folder.iterdir()), [])
