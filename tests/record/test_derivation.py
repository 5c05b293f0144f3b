"""The states that the reader derives from observations, against the simulated thread that they were made of."""

import unittest

from harness import by_name, report, scratch
from simulation import CALLS, Simulation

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
