"""A small HPCToolkit database as plain data, for the writers of each version and as the tests' reference."""

from collections import Counter
from dataclasses import dataclass, field

START = 1_700_000_000 * 10**9
MS = 10**6


@dataclass(eq=False)
class Node:
    """kind is "call", "inline", "loop" or "line". costs maps (metric, thread) to what was spent here itself."""

    kind: str
    name: str
    line: int
    children: list
    costs: dict = field(default_factory=dict)
    file: str = "src/work.c"
    module: str = "/opt/work"


def call(name, line, *children, **where):
    return Node("call", name, line, list(children), **where)


def inline(name, line, *children):
    return Node("inline", name, line, list(children))


def loop(line, *children):
    return Node("loop", "", line, list(children))


def line(number, *calls, cost=(), second=()):
    """cost and second are the two metrics' values in each thread."""
    costs = {(m, t): value for m, values in enumerate((cost, second)) for t, value in enumerate(values) if value}
    return Node("line", "", number, list(calls), costs)


@dataclass
class Database:
    """threads are (rank, number). traces maps a thread to records of (ns from START, node or None for idle)."""

    main: Node
    metrics: list
    threads: list
    traces: dict = field(default_factory=dict)
    statistics: bool = False

    def walk(self):
        """Each node and its parent, parents first."""
        pending = [(self.main, None)]
        while pending:
            node, parent = pending.pop()
            yield node, parent
            pending.extend((child, node) for child in reversed(node.children))

    def inclusive(self):
        """For each node, and None for the root, a Counter by (metric, thread)."""
        sums = {node: Counter(node.costs) for node, _ in self.walk()} | {None: Counter()}
        for node, parent in reversed(list(self.walk())):
            sums[parent].update(sums[node])
        return sums

    def by_thread(self, costs, metric):
        return [costs[metric, thread] for thread in range(len(self.threads))]

    def time_range(self):
        times = [START + time for trace in self.traces.values() for time, _ in trace]
        return min(times, default=0), max(times, default=0)


def statistics_of(values):
    """As hpcprof keeps them: the sum, count, sum of squares, least that is not 0, and greatest."""
    return sum(values), len(values), sum(v * v for v in values), min(filter(None, values), default=0), max(values)


def example(scale=1, statistics=False):
    """Four ranks, which in all spend 16, 26, 36 and 50 seconds:

    main            1  1  1  1
      solve        10 20 30 40  in a loop, and calls
        walk        2  2  2  2  which calls itself
          walk      3  3  3  3
      wait          0  0  0  4  in a library
    """

    def cost(*values):
        return [scale * value for value in values]

    inner = line(31, cost=cost(3, 3, 3, 3))
    walk = call("walk", 30, line(32, call("walk", 30, inner), cost=cost(2, 2, 2, 2)))
    hot = line(22, cost=cost(10, 20, 30, 40), second=[100, 100, 100, 100])
    solve = call("solve<a&b>", 20, loop(21, hot, line(23, walk)))
    waiting = line(0, cost=cost(0, 0, 0, 4))
    wait = call("wait", 0, waiting, module="/lib/libwait.so", file="wait.c")
    main = call("main", 10, line(11, solve, cost=cost(1, 1, 1, 1)), line(12, wait))
    traces = {
        0: [(0, hot), (40 * MS, inner), (50 * MS, None), (70 * MS, hot), (100 * MS, None)],
        3: [(10 * MS, hot), (80 * MS, waiting), (100 * MS, None)],
    }
    threads = [(rank, 0) for rank in range(4)]
    return Database(main, ["TIME (sec)", "GINS:STL_ANY", "UNUSED (B)"], threads, traces, statistics)
