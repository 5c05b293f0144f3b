"""The gprofng reader on written experiments: other machines, exact timings and seeded random cases."""

import random
import re
import unittest
from collections import Counter

from experiments import CLOSE, FAILED, FREE, MALLOC, MMAP, MUNMAP, OPEN, OTHER, READ, REALLOC, SECOND, WRITE, Experiment
from harness import gprofng_text, report, scratch, strata, warning_codes

MS = 10**6


def write(experiment):
    return experiment.write(scratch() / "run.er")


def column(view, path, key, *args):
    return {row["name"]: row[key] for row in report(view, path, *args)["rows"] if row[key]}


class Platforms(unittest.TestCase):
    def test_byte_order_and_word_size_change_nothing(self):
        for order, bits in ("<", 64), ("<", 32), (">", 64), (">", 32):
            with self.subTest(order=order, bits=bits):
                run = Experiment(order=order, bits=bits)
                run.io(OPEN, 3, 10, 20, name="data")
                run.io(READ, 3, 30, 75, size=4096, stack="main;load;parse")
                run.io(READ + FAILED, -1, 80, 81, size=-1)
                run.tick(20 * MS, stack="main;load")
                run.sample(SECOND, 7 * MS, 3 * MS)
                path = write(run)
                self.assertEqual(column("files", path, "ioreadtime"), {"data": 45})
                self.assertEqual(column("files", path, "ioerrorcnt"), {"<Other IO activity>": 1})
                self.assertEqual(column("functions", path, "i.ioreadbytes"), dict.fromkeys(["main", "load", "parse"], 4096))
                self.assertEqual(column("functions", path, "e.totalcpu"), {"load": 10 * MS})
                self.assertEqual(column("overview", path, "system"), {"Sample 1": 3 * MS})

    def test_ten_states(self):
        run = Experiment(clock=(1, 10))
        run.tick(300 * MS, state=6, count=300_000, stack="main;lock_it")
        run.tick(400 * MS, state=0, count=100_000)
        run.sample(SECOND, *(n * MS for n in range(1, 11)))
        path = write(run)
        sample = report("overview", path)["rows"][0]
        self.assertEqual([sample[key] for key in ("user", "lock", "stop", "leftover")], [100 * MS, 300 * MS, 0, 0])
        self.assertEqual(column("functions", path, "e.lock"), {"lock_it": 300 * MS})
        self.assertEqual(column("functions", path, "e.lock", "--from", "100ms", "--to", "150ms"), {"lock_it": 50 * MS})

    def test_hardware_counters_agree_with_gprofng(self):
        run = Experiment()
        for i in range(30):
            run.count(i * MS + 1, "insts" if i % 3 else "dcm", 1000 + i, stack="main;hot" if i % 2 else "main")
        run.count(40 * MS, "insts", 1 << 63 | 5)
        path = write(run)
        total = report("functions", path)["total"]
        self.assertEqual((total["e.dcm"], total["e.insts"]), (10135, 20300))
        theirs = re.search(r"(\d+) +(\d+) +<Total>", gprofng_text("-metrics", "e+dcm:e+insts", "-functions", path))
        self.assertEqual(tuple(map(int, theirs.groups())), (10135, 20300))

    def test_a_stack_30000_deep_opens_searches_and_exports(self):
        run = Experiment()
        run.tick(20 * MS, stack=";".join(["main"] + ["ping", "pong"] * 15000 + ["bottom"]))
        path = write(run)
        self.assertEqual(column("functions", path, "i.totalcpu"), dict.fromkeys(["main", "ping", "pong", "bottom"], 10 * MS))
        lines = strata("report", "calltree", path, "--search", "bottom", "--format", "csv").stdout.splitlines()
        self.assertTrue(lines[-1].startswith("bottom,30002,"), lines[-1])
        self.assertEqual(strata("report", "calltree", path, "--format", "json").stdout.count('"children"'), 30002)


class Descriptors(unittest.TestCase):
    def test_a_number_reused_while_its_close_still_runs(self):
        run = Experiment()
        run.io(OPEN, 3, 10, 20, name="old", tid=1)
        run.io(CLOSE, 3, 30, 90, tid=1)
        run.io(OPEN, 3, 40, 50, name="new", tid=2)
        run.io(WRITE, 3, 100, 110, size=7, tid=2)
        path = write(run)
        self.assertEqual(column("files", path, "iowritebytes"), {"new": 7})
        self.assertEqual(column("files", path, "ioothertime"), {"old": 70, "new": 10})

    def test_a_child_has_the_table_of_the_moment_of_its_fork(self):
        parent = Experiment()
        parent.io(OPEN, 3, 10, 20, name="before")
        parent.io(CLOSE, 3, 2 * MS, 3 * MS)
        parent.io(OPEN, 3, 3 * MS, 4 * MS, name="after")
        parent.log_extra = '<event kind="desc_start" tstamp="0.001000000" variant="fork" lineage="_f1"/>\n'
        child = Experiment(pid=101, ppid=100, start=9 * MS, command="(fork)")
        child.io(WRITE, 3, 10 * MS, 11 * MS, size=5)
        path = write(parent)
        child.write(path / "_f1.er")
        self.assertEqual(column("files", path, "iowritebytes"), {"before": 5})

    def test_random_calls_in_any_file_order_match_a_plain_table(self):
        for seed in range(5):
            rng, calls, table, truth = random.Random(seed), [], {}, Counter()
            for step in range(6000):
                fd, kind = rng.randrange(3, 80), rng.choice([OPEN, OPEN, CLOSE, WRITE, WRITE, WRITE, OTHER])
                call = {"kind": kind, "fd": fd, "start": 100 * step + 1, "end": 100 * step + 50, "tid": rng.randrange(1, 5)}
                name = table.get(fd, f"<fd {fd}: open not recorded>")
                if kind == OPEN and table and rng.random() < 0.3:
                    call["source"] = rng.choice(list(table))
                    table[fd] = table[call["source"]]
                elif kind == OPEN:
                    call["name"] = table[fd] = f"file{rng.randrange(30)}"
                elif kind == CLOSE:
                    table.pop(fd, None)
                elif kind == WRITE:
                    call["size"] = rng.randrange(1, 10**6)
                    truth[name] += call["size"]
                calls.append(call)
            rng.shuffle(calls)
            run = Experiment()
            for call in calls:
                run.io(**call)
            self.assertEqual(column("files", write(run), "iowritebytes"), truth, seed)


class Order(unittest.TestCase):
    def test_names_sort_without_case_and_with_numbers_by_value(self):
        rng = random.Random(3)
        pieces = ["/a/long/folder/", "Log", "log-", "_", "é", "9", "10", "123456789012"]
        names = {"f" + "".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(20_000)}
        run = Experiment()
        for time, name in enumerate(sorted(names), 1):
            run.io(OPEN, 3, time, time, name=name)

        def key(name):
            return [(ord("0"), int(part)) if part.isdigit() else (ord(part), 0) for part in re.findall(r"\d+|.", name.lower())]

        path = write(run)
        for sort, reverse in ("name", False), ("-name", True):
            found = [row["name"] for row in report("files", path, f"--sort={sort}")["rows"]]
            self.assertEqual(list(map(key, found)), sorted(map(key, names), reverse=reverse))


class Heap(unittest.TestCase):
    def test_a_realloc_in_place_is_no_leak_and_one_that_moved_is_owned_up_to(self):
        run = Experiment()
        run.heap(MALLOC, 1, 16, 0x1000, stack="main;first")
        run.heap(REALLOC, 2, 32, 0x1000, stack="main;grow")
        result = report("functions", write(run))
        self.assertEqual(result["total"]["e.heapleakbytes"], 32)
        self.assertNotIn("heap-realloc", warning_codes(result))
        run.heap(REALLOC, 3, 64, 0x2000, stack="main;grow")
        self.assertIn("heap-realloc", warning_codes(report("leaks", write(run))))

    def test_leaks_do_not_depend_on_when_threads_wrote_their_events(self):
        rng = random.Random(7)
        live, calls = {}, []
        for time in range(1, 60_000):
            address = 0x1000 * rng.randrange(1, 3000)
            if live.pop(address, None):
                calls.append((FREE, time, 0, address, "main"))
            else:
                live[address] = (f"f{rng.randrange(20)}", rng.randrange(1, 0x1000))
                calls.append((MALLOC, time, live[address][1], address, live[address][0]))
        truth = Counter()
        for function, size in live.values():
            truth[function] += size
        for delay in 0, 500, 20_000, 10**7:
            run = Experiment()
            for *call, function in sorted(calls, key=lambda call: call[1] + delay * rng.random()):
                run.heap(*call, stack=function)
            self.assertEqual(column("functions", write(run), "e.heapleakbytes"), truth, delay)

    def test_unmapping_the_middle_leaves_both_ends(self):
        run = Experiment()
        run.heap(MMAP, 1, 0x5000, 0x10000)
        run.heap(MUNMAP, 2, 0x1000, 0x12000)
        run.heap(MUNMAP, 3, 0x2000, 0x14000)
        self.assertEqual(report("leaks", write(run))["total"]["heapleakbytes"], 0x3000)

    def test_a_filter_can_ask_for_the_size_of_the_heap(self):
        run = Experiment()
        run.heap(MALLOC, 1, 100, 0x1000, stack="low")
        run.heap(MALLOC, 2, 900, 0x2000, stack="high")
        run.heap(FREE, 3, 0, 0x2000)
        run.heap(MALLOC, 4, 50, 0x3000, stack="low")
        self.assertEqual(column("functions", write(run), "e.heapalloccnt", "--filter", "HMEM_USAGE < 1000"), {"low": 2})

    def test_random_blocks_match_a_plain_list(self):
        for seed in range(5):
            rng, events, live = random.Random(seed), [], {}
            for time in range(1, 5000):
                address, size, stack = 16 * rng.randrange(1, 9000), rng.randrange(1, 200), f"f{rng.randrange(20)}"
                if live and rng.random() < 0.3:
                    address = rng.choice(list(live))
                    del live[address]
                    events.append((FREE, time, 0, address, stack))
                    continue
                live = {at: block for at, block in live.items() if at + block[0] <= address or at >= address + size}
                live[address] = (size, stack)
                events.append((rng.choice([MALLOC, REALLOC]), time, size, address, stack))
            rng.shuffle(events)
            run, truth = Experiment(), Counter()
            for *values, stack in events:
                run.heap(*values, stack=stack)
            for size, stack in live.values():
                truth[stack] += size
            self.assertEqual(column("functions", write(run), "e.heapleakbytes"), truth, seed)
