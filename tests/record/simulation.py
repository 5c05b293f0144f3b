"""A thread whose every moment is known, and what each way of recording would observe of it."""

import collections
import random
import stat

from observations import MAX_ROWS, NO_FILE, Block, write

ORIGIN = 10**12
POLL_PERIOD = 10**7
TICK_PERIOD = 10**6
FUNCTIONS = ["main", "compute", "take", "rest", "load"]
# Of each wrapped call: the metric of its wait, the kind of its row, and the rest of that row.
CALLS = {
    "take": ("lockmutex", "wait", {"kind": 1, "object": 0x1000}),
    "rest": ("sleeptimer", "wait", {"kind": 5}),
    "load": ("sleeppipe", "io", {"name": len(FUNCTIONS) + 1, "descriptor": 1, "source_fd": -1, "bytes": 10, "offset": -1}),
}
STRINGS = [*FUNCTIONS, "read", "pipe:[1]", "app"]
RUNNABLE, BY_ITSELF, ASLEEP = 0, 1, 3
IN, OUT, PREEMPTED = range(3)
THREAD_END, SWITCHES_BEGIN, SWITCHES_END, TRACED = 4, 5, 6, 9


def stack_of(function):
    return FUNCTIONS.index(function) + 1


class Simulation:
    """`truth` has the ns of each function and metric. All times are whole µs."""

    def __init__(self, seed, has_switches, n_steps=300):
        self.chance, self.has_switches = random.Random(seed), has_switches
        self.time = self.cpu = self.queued = self.n_blocks = 0
        self.truth = collections.Counter()
        self.events = collections.defaultdict(list)
        self.read(BY_ITSELF)
        for _ in range(n_steps):
            self.run("compute", self.length())
            if self.chance.random() < 0.2:
                self.switch(PREEMPTED)
                self.queue("compute", self.length())
            else:
                self.call(self.chance.choice(list(CALLS)))
        self.run("compute", self.length())
        self.read(BY_ITSELF)

    def length(self):
        return 1000 * int(10 ** self.chance.uniform(1.5, 4.3))

    def add(self, block, time=None, **row):
        self.events[block].append({"thread": 1, "time": ORIGIN + (self.time if time is None else time), **row})

    def read(self, seen, time=None, **row):
        self.add("reading", time, seen=seen, cpu=self.cpu, queued=self.queued, voluntary=self.n_blocks, **row)

    def switch(self, direction):
        if self.has_switches:
            self.add("switch", direction=direction)

    def pass_time(self, function, metric, length):
        self.truth[function, metric] += length
        self.time += length

    def run(self, function, length):
        for cpu in range(self.cpu + -self.cpu % TICK_PERIOD, self.cpu + length, TICK_PERIOD):
            self.add("tick", self.time + cpu - self.cpu, stack=stack_of(function))
        self.cpu += length
        self.pass_time(function, "totalcpu", length)

    def queue(self, function, length):
        self.queued += length
        self.pass_time(function, "wait", length)
        self.switch(IN)

    def call(self, function):
        metric, block, row = CALLS[function]
        start, cpu_at_start, blocked = self.time, self.cpu, self.length()
        self.run(function, 5000)
        self.switch(OUT)
        self.n_blocks += 1
        poll = self.time + -self.time % POLL_PERIOD
        if self.time < poll < self.time + blocked:
            self.read(ASLEEP, poll, wait_kind=row.get("kind", 7), stack=stack_of(function), call_length=poll - start)
        self.pass_time(function, metric, blocked)
        self.queue(function, 8000)
        self.run(function, 3000)
        if not self.has_switches:
            row = {**row, "n_clock_readings": 2, "cpu_at_end": self.cpu // 1000, "cpu_used": (self.cpu - cpu_at_start) // 1000}
        self.add(block, length=self.time - start, stack=stack_of(function), **row)

    def blocks(self):
        end = ORIGIN + self.time
        notes = [(TRACED, ORIGIN), *([(SWITCHES_BEGIN, ORIGIN), (SWITCHES_END, end)] if self.has_switches else []), (THREAD_END, end)]
        ids = range(1, len(FUNCTIONS) + 1)
        return [
            Block("run", [{"time": ORIGIN, "flags": 0b110 | self.has_switches << 6, "tick_rate": 1000}]),
            Block("string", [{"id": id, "length": len(text)} for id, text in enumerate(STRINGS, 1)], "".join(STRINGS).encode()),
            Block("image", [{"id": 1, "time": ORIGIN, "pid": 100, "command": len(STRINGS)}]),
            Block("thread", [{"id": 1, "time": ORIGIN, "image": 1, "tid": 100}]),
            Block("binary", [{"id": id, "path": id, "traits": NO_FILE} for id in ids]),
            Block("stack", [{"id": id, "caller": int(id > 1), "binary": id} for id in ids]),
            Block("descriptor", [{"id": 1, "image": 1, "name": len(STRINGS) - 1, "type": stat.S_IFIFO}]),
            *(Block(kind, rows[at : at + MAX_ROWS]) for kind, rows in self.events.items() for at in range(0, len(rows), MAX_ROWS)),
            Block("note", [{"code": code, "time": time, "subject": 1} for code, time in notes]),
            Block("end", [{"time": end}]),
        ]

    def write(self, path):
        return write(path, self.blocks())
