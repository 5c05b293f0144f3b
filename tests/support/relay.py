"""Threads that hand one task to each other through semaphores, so that the critical path is known."""

import collections
import random

from observations import MAX_ROWS, Block, write

ORIGIN = 10**12
N_THREADS = 4
FIRST_TID = 100
ALL_TRACING_AND_WAKES = 0b110 | 1 << 8
THREAD_END, TRACED, EVENTS_LOST, ENDS_PROCESS = 4, 9, 24, 28
CONDITION, ON_SEMAPHORE, BY_ITSELF = 2, 4, 1


class Relay:
    """`steps` has the thread, from 0, and the start of each stretch of the path. All times are whole µs."""

    def __init__(self, seed, n_steps=200):
        chance = random.Random(seed)
        self.steps, self.rows = [(0, 0)], collections.defaultdict(list)
        cpu, asleep_since, runs_since = [0] * N_THREADS, [1000] * N_THREADS, [0] * N_THREADS
        for thread in range(N_THREADS):
            self.add("reading", thread, 0, seen=BY_ITSELF)
        time = 0
        for step in range(n_steps):
            holder = self.steps[-1][0]
            is_last = step == n_steps - 1
            successor = chance.choice([thread for thread in range(N_THREADS) if thread != holder and (thread or step != n_steps - 2)])
            successor = 0 if is_last else successor
            time += 1000 * chance.randrange(200, 3000)
            self.add("wake", holder, time, primitive=ON_SEMAPHORE, object=0x1000 + 64 * successor, n_woken=1)
            # The holder goes on for a while, which is off the path.
            asleep_since[holder] = time + 1000 * chance.randrange(1, 150)
            cpu[holder] += asleep_since[holder] - runs_since[holder]
            runs_since[successor] = end = time + 1000 * chance.randrange(3, 40)
            clock = {"n_clock_readings": 2, "cpu_at_end": cpu[successor] // 1000}
            wait = {"kind": CONDITION, "primitive": ON_SEMAPHORE, "object": 0x1000 + 64 * successor}
            self.add("wait", successor, end, length=end - asleep_since[successor], **wait, **clock)
            self.steps.append((successor, time))
        self.end = time + 10**6
        self.add("reading", 0, self.end, seen=BY_ITSELF, cpu=cpu[0] + self.end - runs_since[0])
        self.thread_ends = [self.end, *asleep_since[1:]]

    def add(self, block, thread, time, **row):
        self.rows[block].append({"thread": thread + 1, "time": ORIGIN + time, **row})

    def write(self, path, notes=()):
        ends = [{"code": THREAD_END, "time": ORIGIN + end, "subject": thread + 1} for thread, end in enumerate(self.thread_ends)]
        others = [{"code": TRACED, "time": ORIGIN, "subject": 1}, {"code": ENDS_PROCESS, "time": ORIGIN + self.end, "subject": 1}]
        return write(
            path,
            [
                Block("run", [{"time": ORIGIN, "flags": ALL_TRACING_AND_WAKES}]),
                Block("string", [{"id": 1, "length": 5}], b"relay"),
                Block("image", [{"id": 1, "time": ORIGIN, "pid": FIRST_TID, "command": 1}]),
                Block("thread", [{"id": n + 1, "time": ORIGIN, "image": 1, "tid": FIRST_TID + n} for n in range(N_THREADS)]),
                *(Block(kind, rows[at : at + MAX_ROWS]) for kind, rows in self.rows.items() for at in range(0, len(rows), MAX_ROWS)),
                Block("note", [*others, *ends, *notes]),
                Block("end", [{"time": ORIGIN + self.end}]),
            ],
        )
