"""Names and lines of really compiled programs, against binutils."""

import ctypes.util
import os
import re
import unittest
from collections import Counter

from harness import by_name, report, scratch, strata, warning_codes
from programs import Program, line_of, record, record_everywhere, run, tree, values

FUNCTIONS = ["main", "twice", "host"]


def inline_chains(program):
    """For each instruction of FUNCTIONS, its (function, line) pairs from addr2line, outermost first."""
    addresses = [hex(address) for name in FUNCTIONS for address in program.code[name]]
    for block in re.split(r"^0x\w+\n", run("addr2line", "-afie", program.path, *addresses), flags=re.M)[1:]:
        yield [(name, int(line)) for name, line in re.findall(r"(\w+)\n.*:(\d+)", block)][::-1]


class Dwarf(unittest.TestCase):
    def test_lines_and_inlined_calls_equal_addr2line(self):
        for flags in ["-gdwarf-4"], ["-gdwarf-5"], ["-gdwarf-5", "-no-pie", "-gz"]:
            with self.subTest(flags):
                program = Program("calls.c", "-O2", *flags)
                path = record_everywhere(program, FUNCTIONS)
                chains = list(inline_chains(program))
                for level, options in (0, []), (-1, ["--inline"]):
                    lines = Counter('{}, line {} in "calls.c"'.format(*chain[level]) for chain in chains)
                    self.assertEqual(values(report("lines", path, *options), "e.totalcpu"), lines)
                paths = Counter(";".join(name for name, _ in chain) for chain in chains)
                self.assertIn("host;middle;innermost", paths)
                self.assertEqual(tree(report("calltree", path, "--inline"), "e.totalcpu"), paths)

    def test_two_call_sites_in_one_caller_stay_apart(self):
        program = Program("calls.c", "-O2", "-g")
        first, second = (program.at("twice", "call.*<host>", i) for i in range(2))
        # The second is a return address less one, as strata record writes it.
        path = record([program], {(first, program.at("host")): 1, (second + 4, program.at("host")): 2})
        lines, pcs = (values(report(view, path), "i.totalcpu") for view in ("lines", "pcs"))
        for site, marker, ticks in (first, "first site", 1), (second, "second site", 2):
            place = f'line {line_of("calls.c", marker)} in "calls.c"'
            self.assertEqual(lines[f"twice, {place}"], ticks)
            self.assertEqual(pcs[f"twice + 0x{site - program.at('twice'):08X}, {place}"], ticks)

    def test_a_tick_in_a_stub_goes_to_its_caller(self):
        program = Program("calls.c", "-O2")
        path = record([program], {(program.at("twice", "puts"), program.at("puts@plt")): 1})
        self.assertEqual(values(report("functions", path), "e.totalcpu"), {"twice": 1})


class Stripped(unittest.TestCase):
    def prepare(self, *flags):
        self.program = Program("calls.c", "-O2", "-g", *flags)
        self.debug = self.program.folder / "app.debug"
        run("objcopy", "--only-keep-debug", self.program.path, self.debug)
        run("strip", self.program.path)
        self.path = record_everywhere(self.program, FUNCTIONS)
        self.build_id = re.search(r"Build ID: (\w+)|$", run("readelf", "-n", self.program.path))[1]

    def move_debug_file(self, target):
        target.parent.mkdir(parents=True)
        self.debug.rename(target)

    def has_lines(self, *options, **environment):
        text = strata("report", "lines", self.path, *options, env={**os.environ, **environment}).stdout
        return f'twice, line {line_of("calls.c", "first site")} in' in text

    def test_unwind_information_tells_functions_apart(self):
        self.prepare()
        found = values(report("functions", self.path), "e.totalcpu")
        for name in FUNCTIONS:
            code = self.program.code[name]
            self.assertEqual(found[f"app+{min(code):#x}"], len(code))

    def test_debug_link(self):
        for flags in [], ["-Wl,--build-id=none"]:
            with self.subTest(flags):
                self.prepare(*flags)
                run("objcopy", f"--add-gnu-debuglink={self.debug}", self.program.path)
                self.move_debug_file(self.program.folder / ".debug/app.debug")
                self.assertTrue(self.has_lines())

    def test_a_debug_file_of_another_build_is_not_used(self):
        for flags in [], ["-Wl,--build-id=none"]:
            with self.subTest(flags):
                self.prepare(*flags)
                run("objcopy", f"--add-gnu-debuglink={self.debug}", self.program.path)
                run("objcopy", "--only-keep-debug", Program("calls.c", "-O0", "-g", *flags).path, self.debug)
                self.assertNotIn("twice", by_name(report("functions", self.path)))

    def test_a_debug_file_that_is_cut_is_named(self):
        self.prepare()
        run("objcopy", f"--add-gnu-debuglink={self.debug}", self.program.path)
        self.assertNotIn("binary-debug-damaged", warning_codes(report("functions", self.path)))
        for length in self.debug.stat().st_size // 2, 0:
            os.truncate(self.debug, length)
            self.assertIn("binary-debug-damaged", warning_codes(report("functions", self.path)))

    def test_build_id(self):
        self.prepare()
        folder = scratch()
        self.move_debug_file(folder / ".build-id" / self.build_id[:2] / f"{self.build_id[2:]}.debug")
        self.assertFalse(self.has_lines())
        self.assertTrue(self.has_lines(STRATA_DEBUG_DIRS=str(folder)))

    @unittest.skipUnless(ctypes.util.find_library("debuginfod"), "libdebuginfod is not installed")
    def test_debuginfod_is_asked_only_with_the_setting(self):
        self.prepare()
        server, cache = scratch(), scratch() / "cache"
        self.move_debug_file(server / "buildid" / self.build_id / "debuginfo")
        environment = {"DEBUGINFOD_URLS": f"file://{server}", "DEBUGINFOD_CACHE_PATH": str(cache)}
        self.assertFalse(self.has_lines(**environment))
        self.assertFalse(cache.exists())
        self.assertTrue(self.has_lines("--debuginfod", **environment))


class Names(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        program = Program("names.cc", "-O2", "-g")
        cls.symbols = ["_ZN3geo4areaEi", "_ZN3geo4areaEd", "_ZNK3geo4GridIlEclEi"]
        cls.path = record([program], {(program.at("main"), program.at(name)): 3 - i for i, name in enumerate(cls.symbols)})

    def names(self, *options):
        return [row["name"] for row in report("functions", self.path, *options)["rows"][:3]]

    def test_formats(self):
        self.assertEqual(self.names(), run("c++filt", *self.symbols).splitlines())
        self.assertEqual(self.names("--names=short"), ["geo::area", "geo::area", "geo::Grid<long>::operator()"])
        self.assertEqual(self.names("--names=mangled"), self.symbols)
        self.assertEqual(self.names("--library-suffix")[0], "geo::area(int) [<app>]")

    def test_any_format_selects(self):
        for name, ticks in ("geo::area(double)", 2), ("_ZN3geo4areaEd", 2), ("geo::area", 3):
            callers = report("callers", self.path, "--select", name)
            self.assertEqual(values(callers, "totalcpu"), {"main": ticks})
        self.assertIn("“geo::area(double)”", str(callers["warnings"]))


class Libraries(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        app, library = Program("calls.c", "-O2"), Program("calls.c", "-O2", "-shared", "-fPIC", name="libwork.so")
        entry = (app.at("main"), library.at("twice"))
        inner = (*entry, library.at("host"))
        cls.path = record([app, library], {entry: 1, inner: 2, (*inner, app.at("host")): 4})

    def calltree(self, *options):
        return tree(report("calltree", self.path, *options), "e.totalcpu")

    def test_namesakes_are_different_functions(self):
        rows = report("functions", self.path)["rows"]
        self.assertEqual([(row["name"], row["object"]) for row in rows[:2]], [("host", "app"), ("host", "libwork.so")])
        self.assertEqual(values(report("callers", self.path, "--select=host [libwork.so]"), "totalcpu"), {"twice": 6})

    def test_objects(self):
        objects = report("objects", self.path)
        self.assertEqual(values(objects, "e.totalcpu"), {"app": 4, "libwork.so": 3})
        self.assertEqual(values(objects, "i.totalcpu"), {"app": 7, "libwork.so": 7})

    def test_a_hidden_library_is_one_function(self):
        self.assertEqual(self.calltree("--hide-library=libwork*"), {"main;<libwork.so>": 3, "main;<libwork.so>;host": 4})

    def test_an_api_only_library_ends_the_stack(self):
        self.assertEqual(self.calltree("--api-library=libwork.so"), {"main;twice": 7})

    def test_the_library_that_starts_a_stack_does_not_end_it(self):
        self.assertEqual(self.calltree("--api-library=app"), self.calltree())

    def test_two_runs_of_one_program_share_their_functions(self):
        self.assertEqual(tree(report("calltree", self.path, self.path), "e.totalcpu")["main;twice;host"], 4)
