"""Functions are those of the source, whatever the compiler and the linker made of them."""

import os
import re
import resource
import shutil
import unittest

from harness import by_name, report, scratch, strata, warning_codes
from programs import TICK, WORKLOADS, Program, line_of, record, record_everywhere, run, tree, values


def functions(path, *options):
    return values(report("functions", path, *options), "e.totalcpu")


def kept(path, expression):
    return (report("functions", path, "--filter", expression)["total"].get("e.totalcpu") or 0) // TICK


def addresses_of(program, symbol):
    return [int(at, 16) for at in re.findall(rf"^(\w+) \w {re.escape(symbol)}$", run("nm", "-n", program.path), re.M)]


def tick_at(program, **ticks):
    """An experiment with ticks at the first instruction of some symbols."""
    return record([program], {(program.base + addresses_of(program, name)[0],): n for name, n in ticks.items()})


def as_text(path, *commands):
    return strata("text", *(commands or ["-functions"]), path).stdout


class Assembly(unittest.TestCase):
    def test_labels_start_routines_but_do_not_split_them(self):
        program = Program("labels.s")
        labels = dict(main=1, within_main=2, sizeless=4, kernel=8, top=16, done=32, helper=5, unwound=6)
        found = functions(tick_at(program, **labels, table_case=7))
        self.assertEqual(found, {"main": 3, "sizeless": 4, "kernel": 56, "helper": 5, "unwound": 13})

    def test_a_label_does_not_name_the_function_after_it(self):
        program = Program("labels.s")
        at = program.at("table_case", "neg")
        self.assertEqual(functions(record([program], {(at,): 1})), {f"app+{at - program.base:#x}": 1})

    def test_instructions_start_where_objdump_has_them(self):
        program = Program("new-instructions.s")
        rows = report("disassembly", record_everywhere(program, ["main"]))["rows"]
        code = program.code["main"]
        self.assertEqual([(int(row["address"], 16), row["e.totalcpu"]) for row in rows], [(at, TICK) for at in code])
        self.assertEqual(rows[-2]["name"].split()[0], "addl")
        for row, theirs in zip(rows, code.values()):
            if not row["name"].startswith("(not decoded)"):
                self.assertIn(theirs.replace("{vex} ", "").split()[0], row["name"])
                self.assertEqual(re.findall(r"%\w+", row["name"]), re.findall(r"%\w+", theirs))


class ColdParts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        second = scratch() / "second.o"
        run("gcc", "-O2", "-g", "-DSECOND", "-c", WORKLOADS / "cold.c", "-o", second)
        cls.program = program = Program("cold.c", "-O2", "-g", second)
        # The linker keeps the order of its inputs, so the second file's functions come first.
        cls.hot, cls.cold = (addresses_of(program, symbol) for symbol in ("check", "check.cold"))
        main, other = program.at("main"), program.at("second")
        places = {(main, cls.hot[1]): 1, (main, cls.cold[1]): 2, (other, cls.hot[0]): 4, (other, cls.cold[0]): 8}
        cls.path = record([program], {(caller, program.base + at): n for (caller, at), n in places.items()})

    def test_each_part_counts_with_its_own_function(self):
        self.assertEqual(tree(report("calltree", self.path), "e.totalcpu"), {"main;check": 3, "second;check": 12})
        rows = report("functions", self.path)["rows"]
        self.assertEqual([row["e.totalcpu"] // TICK for row in rows if "check" in row["name"]], [12, 3])
        for view in "lines", "pcs", "flat", "bottom-up":
            self.assertNotIn("check.cold", str(report(view, self.path)["rows"]))

    def test_filters_take_the_function_or_the_part(self):
        self.assertEqual(kept(self.path, "IN_FUNCTION('check')"), 15)
        self.assertEqual(kept(self.path, 'FNAME("check") SOME IN STACK'), 15)
        self.assertEqual(kept(self.path, "IN_FUNCTION('check.cold')"), 10)
        self.assertEqual(kept(self.path, "HAS_CALLS('main', 'check.cold')"), 2)

    def test_listings_have_both_parts(self):
        rows = report("disassembly", self.path, "--select=check")["rows"]
        ticks = [(int(row["address"], 16), row["e.totalcpu"] // TICK) for row in rows if row["e.totalcpu"]]
        self.assertEqual(ticks, [(self.hot[0], 4), (self.cold[0], 8)])
        source = report("source", self.path, "--select=check.cold")["rows"]
        self.assertEqual(sum(row["e.totalcpu"] or 0 for row in source), 12 * TICK)
        self.assertIn(line_of("cold.c", "the unlikely line"), [row["line"] for row in source])

    def test_text_keeps_the_symbols(self):
        self.assertIn("check.cold", as_text(self.path))

    def test_a_constructor_is_one_function(self):
        program = Program("shapes.cc", "-O2")
        path = tick_at(program, **{"_ZN5ShapeC1Ei": 1, "_ZN5ShapeC2Ei.cold": 2})
        self.assertEqual(functions(path), {"Shape::Shape(int)": 3})
        for name, ticks in ("Shape::Shape", 3), ("_ZN5ShapeC2Ei", 3), ("Shape::Shape(int) [clone .cold]", 2):
            self.assertEqual(kept(path, f"IN_FUNCTION('{name}')"), ticks)


class MergedFunctions(unittest.TestCase):
    def test_all_are_named_and_aliases_are_not(self):
        for flags in ["-fuse-ld=lld"], ["-fuse-ld=lld", "-g"], ["-fuse-ld=gold", "-g"]:
            with self.subTest(flags):
                program = Program("merged.c", "-O1", "-no-pie", "-ffunction-sections", "-Wl,--icf=all", *flags)
                path = tick_at(program, encode=1, put=2)
                self.assertEqual(functions(path), {"decode | encode | verify": 1, "put": 2})
                for name, ticks in ("encode", 1), ("verify", 1), ("decode | encode | verify", 1), ("store", 2):
                    self.assertEqual(kept(path, f"IN_FUNCTION('{name}')"), ticks)
                self.assertEqual(kept(path, 'FNAME("ver.*") SOME IN STACK'), 1)
                calls = str(report("disassembly", path, "--select=main")["rows"])
                self.assertEqual(calls.count("<decode | encode | verify>"), 3)

    def test_the_compiler_merges_methods(self):
        program = Program("shapes.cc", "-O2")
        self.assertEqual(addresses_of(program, "_ZNK5Shape4areaEv"), addresses_of(program, "_ZNK5Shape5girthEv"))
        found = functions(tick_at(program, _ZNK5Shape5girthEv=1), "--names=short")
        self.assertEqual(found, {"Shape::area | Shape::girth": 1})

    def test_the_compiler_merges_static_functions(self):
        for flags in [], ["-g"]:
            program = Program("merged.c", "-O2", "-DKEPT_APART=static __attribute__ ((noinline))", *flags)
            self.assertEqual(functions(tick_at(program, encode=1)), {"decode | encode | verify": 1})

    def test_the_aliases_of_the_c_library_are_not_merged_functions(self):
        program = Program("traced.c", "-O2", "-static", "-no-pie")
        path = tick_at(program, __libc_write=1, __libc_free=2, _IO_fclose=4, __open64=8)
        self.assertEqual(functions(path), {"write": 1, "free": 2, "fclose": 4, "open": 8})


class Fortran(unittest.TestCase):
    def test_names_are_those_of_the_source(self):
        for flags in [], ["-g"]:
            with self.subTest(flags):
                program = Program("heat.f90", *flags)
                step = next(name for name in program.code if name.startswith("step."))
                symbols = {"__mesh_MOD_refine": 1, "solve_": 2, "MAIN__": 4, step: 8}
                path = tick_at(program, **symbols)
                self.assertEqual(functions(path), {"mesh::refine": 1, "solve": 2, "MAIN": 4, "step": 8})
                self.assertEqual(functions(path, "--names=mangled"), symbols)
                for test in "IN_FUNCTION('solve')", "IN_FUNCTION('solve_')", 'FNAME("solve_") IN STACK':
                    self.assertEqual(kept(path, test), 2)
                self.assertIn("<mesh::refine>", str(report("disassembly", path, "--select=solve")["rows"]))
                self.assertIn("__mesh_MOD_refine", as_text(path))

    def test_a_c_function_keeps_its_underscore(self):
        for flags in [], ["-g"]:
            self.assertEqual(functions(tick_at(Program("traced.c", *flags), measure_=1)), {"measure_": 1})


class Stubs(unittest.TestCase):
    def test_a_stub_without_a_caller_has_the_name_that_objdump_gives_it(self):
        for flags in [], ["-fcf-protection", "-Wl,-z,ibtplt"], ["-fuse-ld=lld", "-no-pie"]:
            with self.subTest(flags):
                program = Program("traced.c", "-O2", *flags)
                stubs = [name for name in program.code if re.fullmatch(r"\w+@plt", name)]
                self.assertIn("write@plt", stubs)
                found = functions(record_everywhere(program, stubs))
                self.assertEqual(found, {name: len(program.code[name]) for name in stubs})

    def test_a_static_program_names_the_functions_that_it_chooses_at_start(self):
        program = Program("traced.c", "-O2", "-static", "-no-pie")
        self.assertIn("<strlen>", str(report("disassembly", tick_at(program, measure_=1))["rows"]))


class DebugData(unittest.TestCase):
    def pack_symbols(self, damage=lambda packed: packed):
        program = Program("calls.c", "-O2", "-g")
        path, symbols = tick_at(program, twice=1), program.folder / "symbols"
        run("objcopy", "--only-keep-debug", program.path, symbols)
        run("objcopy", "--strip-all", "--keep-symbol=twice", symbols)
        run("xz", symbols)
        symbols.write_bytes(damage(symbols.with_suffix(".xz").read_bytes()))
        run("objcopy", "--strip-all", f"--add-section=.gnu_debugdata={symbols}", program.path)
        return path, f"app+{min(program.code['twice']):#x}"

    def test_packed_symbols(self):
        path, place = self.pack_symbols()
        self.assertEqual(functions(path), {"twice": 1})
        self.assertEqual(kept(path, f"IN_FUNCTION('{place}')"), 1)

    def test_damaged_packed_symbols_are_named(self):
        for damage in lambda packed: packed[: len(packed) // 2], lambda packed: packed[::-1]:
            path, place = self.pack_symbols(damage)
            self.assertEqual(functions(path), {place: 1})
            self.assertIn("binary-debug-damaged", warning_codes(report("functions", path)))
            self.assertIn(f"<static>@{place[4:]} (<app>)", as_text(path))

    def assert_read_or_named(self, program, cause):
        """Which it is depends on the version of elfutils."""
        result = report("functions", record([program], {(program.at("host", "shl"),): 1}), "--inline")
        said = [warning["message"] for warning in result["warnings"] if warning["code"] == "binary-debug-unreadable"]
        self.assertEqual([cause in message for message in said], [] if "innermost" in by_name(result) else [True])

    def test_zstd(self):
        program = Program("calls.c", "-O2", "-g")
        run("objcopy", "--compress-debug-sections=zstd", program.path)
        self.assert_read_or_named(program, "zstd")

    def test_split_units(self):
        program = Program("calls.c", "-O2", "-gdwarf-4", "-gsplit-dwarf")
        self.assert_read_or_named(program, "nothing, for the .dwo file is there")
        run("dwp", "-e", program.path, cwd=program.folder)
        split = next(program.folder.glob("*.dwo"))
        split.unlink()
        self.assert_read_or_named(program, "app.dwp")
        os.remove(f"{program.path}.dwp")
        self.assert_read_or_named(program, split.name)


class ManyBinaries(unittest.TestCase):
    def test_there_may_be_more_than_descriptors(self):
        program, paths = Program("calls.c", "-O2", "-g", "-Wl,--build-id=none"), []
        first = record([program], {(program.at("twice"), program.at("host", "shl")): 1})
        for i in range(300):
            paths.append(shutil.copytree(first, first.with_name(f"{i}.er")))
            maps = (first / "map.xml").read_bytes().replace(b'/app"', b'/%03d"' % i)
            (paths[-1] / "map.xml").write_bytes(maps)
            shutil.copy(program.path, program.folder / f"{i:03d}")

        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

        for view, name in ("functions", "host"), ("lines", "host, line"), ("opcodes", "shlq"):
            done = strata("report", view, *paths, "--format=csv", "--metrics=e.totalcpu", preexec_fn=limit)
            ticks = [int(line.rpartition(",")[2]) for line in done.stdout.splitlines() if name in line]
            self.assertEqual(sum(ticks), 300 * TICK, view)
