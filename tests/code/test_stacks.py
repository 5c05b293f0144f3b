"""The code views on stacks whose values can be worked out by hand."""

import unittest

from experiments import Experiment
from harness import report, scratch, strata, warning_codes
from programs import TICK, tree, values


def experiment(stacks):
    run = Experiment()
    for time, (stack, ticks) in enumerate(stacks.items()):
        run.tick(time + 1, count=ticks, stack=stack)
    return run.write(scratch() / "run.er")


class Recursion(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = experiment({"m": 1, "m;f": 1, "m;g": 2, "m;f;g": 1, "m;f;g;g": 1, "m;f;g;g;h": 4})

    def attributed(self, view, *fragment):
        return values(report(view, self.path, *(f"--select={name}" for name in fragment)), "totalcpu")

    def test_a_function_counts_once_in_a_stack(self):
        functions = report("functions", self.path)
        self.assertEqual(values(functions, "i.totalcpu"), {"m": 10, "f": 7, "g": 8, "h": 4})
        self.assertEqual(values(functions, "e.totalcpu"), {"m": 1, "f": 1, "g": 4, "h": 4})

    def test_the_innermost_call_gets_the_cost(self):
        self.assertEqual(self.attributed("callers", "g"), {"m": 2, "f": 1, "g": 5})
        self.assertEqual(self.attributed("callees", "g"), {"<Self>": 4, "h": 4})

    def test_a_fragment_narrows_both_sides(self):
        self.assertEqual(self.attributed("callers", "f", "g"), {"m": 6})
        self.assertEqual(self.attributed("callees", "f", "g"), {"<Self>": 1, "g": 5})
        self.assertEqual(self.attributed("callers", "h", "m"), {})

    def test_the_outermost_function_is_called_by_the_total(self):
        self.assertEqual(self.attributed("callers", "m"), {"<Total>": 10})

    def test_a_name_may_have_spaces_around_it_or_a_line(self):
        for name in " h ", "h:12":
            self.assertEqual(self.attributed("callers", name), {"g": 4})

    def test_an_unknown_function_is_a_usage_error(self):
        self.assertIn("“nope”", strata("report", "callers", self.path, "--select=nope", status=2).stderr)

    def test_a_filter_that_leaves_nothing_gives_empty_tables(self):
        for view in "functions calltree bottom-up callers callees flat lines pcs objects source disassembly opcodes".split():
            with self.subTest(view):
                self.assertEqual(report(view, self.path, "--filter", "FALSE")["rows"], [])


class Folding(unittest.TestCase):
    def folded(self, stacks, pattern):
        return tree(report("calltree", experiment(stacks), "--fold", pattern), "e.totalcpu")

    def test_cost_and_callees_go_to_the_caller(self):
        stacks = {"main;rt_a": 1, "main;rt_a;rt_b;work": 2, "main;work": 4}
        self.assertEqual(self.folded(stacks, "rt_*"), {"main": 1, "main;work": 6})

    def test_an_outermost_function_keeps_its_own_cost(self):
        self.assertEqual(self.folded({"rt_a": 1, "rt_a;rt_b;work": 2}, "rt_*"), {"rt_a": 1, "work": 2})


class Extremes(unittest.TestCase):
    DEPTH = 30_000

    def test_events_without_a_stack_have_a_row(self):
        path = experiment({"": 3, "main": 1})
        self.assertEqual(values(report("functions", path), "e.totalcpu"), {"<No stack>": 3, "main": 1})

    def test_deep_recursion(self):
        path = experiment({"main;" + "f;" * self.DEPTH + "leaf": 2})
        self.assertEqual(values(report("functions", path), "i.totalcpu"), {"main": 2, "f": 2, "leaf": 2})
        self.assertEqual(values(report("callers", path, "--select=f"), "totalcpu"), {"f": 2})
        self.assertEqual(self.count_rows("calltree", path), self.DEPTH + 2)

    def test_the_costliest_chain_of_callers_is_whole_when_others_are_cut(self):
        path = experiment({";".join(f"f{i}" for i in range(1000)): 1})
        rows = strata("report", "bottom-up", path, "--format=csv", "--metrics=e.totalcpu")
        self.assertEqual(sum(str(TICK) in line for line in rows.stdout.splitlines()), 1000 + 1)
        self.assertIn("too many chains", rows.stderr)
        self.assertNotIn("bottom-up-shortened", warning_codes(report("bottom-up", experiment({"a;b;c": 1}))))

    def count_rows(self, view, path):
        return len(strata("report", view, path, "--format=csv").stdout.splitlines()) - 2
