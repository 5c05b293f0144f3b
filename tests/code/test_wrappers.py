"""Time in a call of the C library is the C library's, whoever wrapped the call."""

import unittest

from harness import EXAMPLE, by_name, export_for_gprofng, report, scratch, strata
from programs import Program, record, tree, values

LIBC = "libc.so.6"


def total(path, metric, expression):
    return report("functions", path, "--filter", expression)["total"].get(metric) or 0


class Example(unittest.TestCase):
    def test_waits_are_in_the_c_library(self):
        objects, functions = report("objects", EXAMPLE), by_name(report("functions", EXAMPLE))
        rows = by_name(objects)
        for metric in "e.lock", "e.iotime", "e.heapallocbytes":
            self.assertEqual(rows[LIBC][metric], objects["total"][metric])
        self.assertEqual([name for name in rows if "strata" in name], [])
        self.assertEqual({functions[name]["object"] for name in ("read", "pthread_mutex_lock", "malloc")}, {LIBC})

    def test_filters_and_options_agree(self):
        own = by_name(report("objects", EXAMPLE))[LIBC]["e.total"]
        self.assertEqual(total(EXAMPLE, "e.total", f"OBJECT == '{LIBC}'"), own)
        self.assertEqual(by_name(report("functions", EXAMPLE, "--hide-library", LIBC))[f"<{LIBC}>"]["e.total"], own)
        self.assertEqual(total(EXAMPLE, "e.total", "IN_OBJECT('libstrata-record-heap.so')"), 0)
        ran_in = [total(EXAMPLE, "e.total", f"RAN_IN('{name}')") for name in (LIBC, "libstrata-record-heap.so")]
        self.assertEqual(sum(ran_in), own)
        self.assertGreater(ran_in[1], 100 * ran_in[0])


class Recorded(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = scratch() / "run.er"
        strata("record", "--heap", "-o", cls.path, "--", Program("traced.c", "-O2", "-g").path)

    def check_calls(self, path, *options):
        rows = report("functions", path, *options)["rows"]
        for name, metric, least in ("write", "e.iowritecnt", 50000), ("usleep", "e.total", 190e6):
            (row,) = (row for row in rows if row["name"] == name)
            self.assertEqual(row["object"], LIBC)
            self.assertGreaterEqual(row[metric], least)
        self.assertEqual({row["object"] for row in rows if row["e.iowritecnt"] or row["e.heapallocbytes"]}, {LIBC})
        self.assertNotIn("write", by_name(report("callers", path, "--select=write", *options)))

    def test_a_call_is_one_function_of_the_c_library(self):
        self.check_calls(self.path)

    def test_without_the_recorders_library(self):
        path = export_for_gprofng(self.path)
        next(path.glob("archives/libstrata*")).unlink()
        self.check_calls(path, "--archive-only")

    def test_no_instruction_gets_the_cost_of_a_whole_call(self):
        listing = report("disassembly", self.path, "--select=write")
        self.assertTrue(listing["rows"])
        self.assertEqual([row for row in listing["rows"] if row["i.iowritecnt"]], [])
        self.assertIn("traced-call", [note["code"] for note in listing["notes"]])
        self.assertEqual(by_name(report("pcs", self.path))["write"]["e.iowritecnt"], 50000)


class Collector(unittest.TestCase):
    """As in gprofng's experiments, the real function is on the stack beneath its wrapper."""

    def setUp(self):
        app = Program("traced.c", "-O2")
        self.collector, libc = (Program("wrapper.c", "-shared", name=name) for name in ("libgp-iotrace.so", LIBC))
        libc.base += 0x100_0000
        call = (app.at("main", "call.*<write@plt>"), self.collector.at("write"))
        stacks = {call: 1, (*call, libc.at("write")): 2, (*call, self.collector.at("note_stack")): 4}
        self.path = record([app, self.collector, libc], stacks)

    def test_wrapper_and_function_are_one(self):
        self.assertEqual(tree(report("calltree", self.path), "e.totalcpu"), {"main;write": 3, "main;write;note_stack": 4})
        self.assertEqual(values(report("objects", self.path), "e.totalcpu"), {LIBC: 3, "libgp-iotrace.so": 4})
        self.assertEqual(tree(report("calltree", self.path, "--api-library", LIBC), "e.totalcpu"), {"main;write": 7})

    def test_the_call_instruction_names_a_missing_wrapper(self):
        self.collector.path.unlink()
        self.assertEqual(values(report("functions", self.path), "e.totalcpu"), {"write": 3, "libgp-iotrace.so+0x0": 4})

    def test_text_shows_both_as_gprofng_does(self):
        text = strata("text", "-name", "long:soname", "-functions", self.path).stdout
        self.assertIn("write [<libgp-iotrace.so>]", text)
        self.assertIn(f"write [<{LIBC}>]", text)
