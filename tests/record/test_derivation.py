"""The states that the reader derives from observations, against the simulated thread that they were made of."""

import collections
import random
import unittest

from harness import by_name, report, scratch
from observations import NO_FILE, Block, write
from simulation import BY_ITSELF, CALLS, Simulation, stack_of

SEEDS = range(12)
METRICS = ["total", "totalcpu", "wait", *(metric for metric, _, _ in CALLS.values())]


class Derivation(unittest.TestCase):
    def test_calls_keep_their_edges_and_the_counters_their_totals(self):
        for seed in SEEDS:
            for has_switches in True, False:
                with self.subTest(seed=seed, has_switches=has_switches):
                    simulation = Simulation(seed, has_switches)
                    path = simulation.write(scratch() / "run.er")
                    result = report("functions", path, "--metrics", ":".join(f"i.{metric}" for metric in METRICS))
                    self.check(simulation, result, path)

    def test_time_that_nothing_observed_is_not_taken_for_cpu_time(self):
        simulation = Simulation(1, False, n_steps=10)
        simulation.time += 5 * 10**9
        total = report("threads", simulation.write(scratch() / "run.er"))["total"]
        self.assertEqual(total["total"], simulation.time)
        self.assertAlmostEqual(total["totalcpu"] + total["wait"], simulation.cpu + simulation.queued, delta=10**7)

    def test_a_stop_that_lands_in_a_call_does_not_stand_for_the_time_around_it(self):
        simulation = Simulation(1, False)
        call, at_stop = simulation.events["io"][5], 2
        simulation.events["tick"] = [{"thread": 1, "time": call["time"] - call["length"] - 9000, "stack": stack_of("load"), "flags": at_stop}]
        found = by_name(report("functions", simulation.write(scratch() / "run.er")))
        self.assertEqual(found["load"]["i.totalcpu"], simulation.truth["load", "totalcpu"])

    def test_stops_claim_no_more_system_time_than_the_kernel_counted(self):
        in_kernel, at_stop = 1, 2
        for counted, expected in (0.05, 0.06), (0.3, 0.3):
            with self.subTest(counted):
                simulation = Simulation(1, False, n_steps=0)
                simulation.run("compute", 10**9 - simulation.cpu)
                simulation.events["reading"].pop()
                simulation.read(BY_ITSELF, system=round(counted * 1e9), user=round((1 - counted) * 1e9))
                for number, tick in enumerate(simulation.events["tick"]):
                    tick["flags"] = at_stop | in_kernel * (number % 10 < 3)
                total = report("threads", simulation.write(scratch() / "run.er"))["total"]
                self.assertEqual(total["totalcpu"], 10**9)
                self.assertAlmostEqual(total["system"] / 1e9, expected, delta=0.002)

    def check(self, simulation, result, path):
        truth, found = simulation.truth, by_name(result)
        self.assertEqual(result["warnings"], [])
        self.assertEqual([result["total"][f"i.{metric}"] for metric in METRICS[:3]], [simulation.time, simulation.cpu, simulation.queued])
        for function in "compute", *CALLS:
            self.assertEqual(found[function]["i.total"], sum(ns for (name, _), ns in truth.items() if name == function), function)
            self.assertEqual(found[function]["i.totalcpu"], truth[function, "totalcpu"], function)
        for function, (metric, _, _) in CALLS.items():
            self.assertEqual(found[function][f"i.{metric}"], result["total"][f"i.{metric}"])
            self.assertAlmostEqual(found[function][f"i.{metric}"] / truth[function, metric], 1, delta=0.01)

        estimated = report("threads", path, "--filter", "ESTIMATED")["total"]["total"]
        self.assertEqual(estimated, 0 if simulation.has_switches else found["compute"]["i.total"])


class BriefCalls(unittest.TestCase):
    def measure(self, n_functions, n_calls):
        """Each function's CPU time over the length of its calls. Later functions make longer ones."""
        simulation, chance, truth = Simulation(0, False, n_steps=0), random.Random(5), collections.Counter()
        ids = range(100, 100 + n_functions)
        for _ in range(n_calls):
            id = chance.choice(ids)
            length = 200 + 50 * (id - ids[0])
            simulation.cpu = simulation.time = simulation.time + 100 + length
            simulation.add("io", length=length, stack=id, **CALLS["load"][2])
            truth[f"f{id}"] += length
        simulation.read(BY_ITSELF)
        more = [
            Block("string", [{"id": id, "length": 4} for id in ids], "".join(f"f{id}" for id in ids).encode()),
            Block("binary", [{"id": id, "path": id, "traits": NO_FILE} for id in ids]),
            Block("stack", [{"id": id, "binary": id} for id in ids]),
        ]
        simulation.events.pop("tick")
        result = report("functions", write(scratch() / "run.er", more + simulation.blocks()))
        found = by_name(result)
        self.assertEqual(result["total"]["i.totalcpu"], simulation.cpu)
        self.assertEqual({name: found[name]["i.iotime"] for name in truth}, truth)
        return [found[name]["i.totalcpu"] / ns for name, ns in truth.items()]

    def test_their_time_stays_exact(self):
        for n_functions in 5, 20:
            self.assertEqual(self.measure(n_functions, 10000), [1] * n_functions)

    def test_a_sample_stands_for_very_many_with_many_stacks(self):
        ratios = self.measure(20, 410000)
        self.assertNotEqual(ratios, [1] * 20)
        self.assertAlmostEqual(max(ratios, key=lambda ratio: abs(ratio - 1)), 1, delta=0.05)
