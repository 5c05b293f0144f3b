"""The engines on several threads. ThreadSanitizer makes a program fail if it sees a race."""

import functools
import subprocess
import unittest

import model
from experiments import CLOSE, FREE, MALLOC, OPEN, READ, SECOND, WRITE, Experiment
from harness import BUILD, EXAMPLE, report, scratch, strata
from write_v4 import write_v4
from write_xml import write_v3

# Enough for four pieces of a file, which is the least that two threads decode.
N_CALLS = 84_000
N_BLOCKS = 50_000
STEP = SECOND // (N_CALLS + 10)


@functools.cache
def large_experiment():
    run = Experiment()
    for i in range(N_CALLS):
        time, who = (i + 1) * STEP, {"tid": 100 + i % 3, "stack": f"main;outer{i % 7};inner{i % 11}"}
        kind = OPEN if i % 100 == 0 else CLOSE if i % 100 == 99 else (READ, WRITE)[i % 2]
        run.io(kind, 3, time - 1 - i % 500, time, 10, f"file{i % 1300}" if kind == OPEN else "", **who)
        if i < N_BLOCKS:
            run.heap(MALLOC, time, 100, 4096 + 128 * (i % 9000 if i % 10 else 9000 + i), **who)
            if i % 10:
                run.heap(FREE, time + 1, 0, 4096 + 128 * (i % 9000), **who)
        if i % 4 == 0:
            run.tick(time, **who)
            run.wait(time - 1 - i % 300, time, 64 * (1 + i % 20), **who)
    return run.write(scratch() / "large.er")


class AtOnce(unittest.TestCase):
    def ask(self, path, *filters):
        done = subprocess.run([BUILD / "tests/threads/ask-at-once", path, *filters], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater(int(done.stdout), 10 * len(filters))

    def test_large_experiment(self):
        self.ask(large_experiment(), "", "IN_FUNCTION('outer3') || FILE ~ 'file1*' || TID == 101")

    def test_symbols_of_the_example(self):
        self.ask(EXAMPLE, "", "IN_FUNCTION('main')")

    def test_databases(self):
        for write in write_v4, write_v3:
            with self.subTest(write.__name__):
                folder = scratch()
                write(folder, model.example())
                self.ask(folder, "", "THREAD_INDEX < 2")


class Commands(unittest.TestCase):
    def test_pieces_add_up(self):
        self.assertEqual(report("files", large_experiment())["total"]["ioreadcnt"], N_CALLS * 49 // 100)
        self.assertEqual(report("leaks", large_experiment())["total"]["heapleakcnt"], N_BLOCKS // 10)

    def test_long_text_is_whole_in_order_and_aligned(self):
        run, n_files = Experiment(), 5000
        for i in range(n_files):
            start = i * 10**5 + 1
            run.io(OPEN, 3, start, start + 1, 0, f"file{i}")
            run.io(WRITE, 3, start + 2, start + 3 + i, 1)  # each takes longer than the one before
            run.io(CLOSE, 3, start + 10**4, start + 10**4 + 1)
        titles, total, *lines = strata("report", "files", run.write(scratch() / "files.er")).stdout.splitlines()
        column = titles.index("Name")
        self.assertEqual(total[column:], "Total")
        self.assertEqual([line[column:] for line in lines[:n_files]], [f"file{i}" for i in reversed(range(n_files))])

    def test_exports(self):
        for form in "html", "folded", "trace", "events":
            with self.subTest(form):
                path = scratch() / "export"
                strata("export", form, large_experiment(), "-o", path)
                self.assertIn("inner10", path.read_text())

    def test_dump(self):
        self.assertIn(str(N_CALLS // 4), strata("text", "-dsync", large_experiment()).stdout[:500])
