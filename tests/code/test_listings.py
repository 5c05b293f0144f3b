"""Annotated source and disassembly, the compiler's remarks, and the instruction mix."""

import gzip
import os
import re
import unittest

from harness import report, scratch, strata, warning_codes
from programs import TICK, Program, line_of, record, record_everywhere, run, tree


def ticks_by(result, key, column="i.totalcpu"):
    return {row[key]: row[column] // TICK for row in result["rows"] if row[column]}


class Listings(unittest.TestCase):
    def setUp(self):
        self.program = program = Program("calls.c", "-O2", "-g")
        self.sites = [program.at("twice", "call.*<host>", i) for i in range(2)]
        self.lines = [line_of("calls.c", marker) for marker in ("first site", "second site")]
        self.path = record([program], {(site, program.at("host", "shl")): n for site, n in zip(self.sites, (3, 5))})
        self.text = program.source.read_text().splitlines()

    def listing(self, view, *options, select="twice"):
        return report(view, self.path, "--select", select, *options)

    def test_source_of_a_function_and_of_its_file(self):
        source = self.listing("source")
        self.assertEqual([row["name"] for row in source["rows"]], self.text[self.lines[0] - 4 : self.lines[1] + 3])
        self.assertEqual(ticks_by(source, "line"), dict(zip(self.lines, (3, 5))))
        whole = self.listing("source", "--scope=file")
        self.assertEqual([row["name"] for row in whole["rows"]], self.text)
        self.assertEqual(ticks_by(whole, "line", "e.totalcpu"), {line_of("calls.c", "the inlined call"): 8})

    def test_a_file_or_a_function_without_events_can_be_selected(self):
        self.assertEqual([row["name"] for row in self.listing("source", select="calls.c")["rows"]], self.text)
        self.assertEqual([row["name"] for row in self.listing("source", select="main")["rows"]], self.text[-6:])
        self.assertEqual(len(self.listing("disassembly", select="main")["rows"]), len(self.program.code["main"]))

    def test_mistakes_in_options_are_named(self):
        for option in "--select=nope.c", "--path-map=nope", "--hide-remarks=nope":
            self.assertIn("“nope", strata("report", "source", self.path, option, status=2).stderr)
        self.assertIn("“libc” matches nothing", strata("report", "functions", self.path, "--hide-library=libc").stdout)
        self.assertNotIn("matches nothing", strata("report", "functions", self.path, "--hide-library=app").stdout)

    def test_hot_lines_follow_the_threshold(self):
        for threshold, hot in (61, self.lines[1:]), (60, self.lines):
            rows = self.listing("source", f"--hot-threshold={threshold}")["rows"]
            self.assertEqual([row["line"] for row in rows if row["hot"]], hot)

    def test_a_moved_source_is_found_by_folder_or_mapping(self):
        moved = scratch() / "calls.c"
        moved.write_bytes(self.program.source.read_bytes().replace(b"\n", b"\r\n"))
        self.program.source.unlink()
        missing = self.listing("source")
        self.assertIn("source-missing", warning_codes(missing))
        self.assertEqual(ticks_by(missing, "line"), dict(zip(self.lines, (3, 5))))
        for option in f"--source-dir={moved.parent}/", f"--path-map={self.program.folder}/ = {moved.parent}":
            self.assertIn(self.text[self.lines[0] - 1], ticks_by(self.listing("source", option), "name"))

    def test_an_edited_source_is_reported_and_loses_no_cost(self):
        self.program.source.write_bytes(b"caf\xe9\n")
        os.utime(self.program.source, (2**31, 2**31))
        source = self.listing("source", "--scope=file")
        self.assertLessEqual({"source-newer", "source-differs"}, warning_codes(source))
        self.assertEqual([row["line"] for row in source["rows"]][:1], [1])
        self.assertEqual([ticks_by(source, "line")[line] for line in self.lines], [3, 5])

    def test_instructions_are_those_of_objdump(self):
        listing = self.listing("disassembly", "--hex")
        rows = {row["address"]: row for row in listing["rows"]}
        dump = run("objdump", "--disassemble=twice", "--insn-width=16", self.program.path)
        expected = {f"0x{at}": code.strip() for at, code in re.findall(r"^ *(\w+):\t([^\t]*)\t", dump, re.M)}
        self.assertEqual({at: row["bytes"] for at, row in rows.items()}, expected)
        addresses = [hex(site - self.program.base) for site in self.sites]
        self.assertEqual(ticks_by(listing, "address"), dict(zip(addresses, (3, 5))))
        targets = [re.search("<(.*)>", row["name"])[1] for row in rows.values() if row["name"].startswith("call")]
        self.assertEqual(targets, ["host", "host", "puts"])

    def test_interleaved_source_and_file_scope(self):
        names = [row["name"] for row in self.listing("disassembly", "--interleave", "--scope=file")["rows"]]
        self.assertIn(self.text[self.lines[0] - 1], names)
        self.assertEqual({name for name in names if name.startswith("<")}, {"<main>:", "<host>:", "<twice>:"})

    def test_an_inlined_function_has_its_own_lines_and_instructions(self):
        source = self.listing("source", "--inline", select="innermost")
        self.assertEqual(ticks_by(source, "line"), {line_of("calls.c", "sink * 31"): 8})
        rows = self.listing("disassembly", "--inline", select="innermost")["rows"]
        self.assertEqual({row["line"] for row in rows[1:]}, {line_of("calls.c", "sink * 31")})

    def test_what_is_lacking_is_named(self):
        run("strip", "--strip-debug", self.program.path)
        self.assertIn("no-line-numbers", warning_codes(self.listing("source")))
        self.program.path.unlink()
        self.assertIn("no-machine-code", warning_codes(report("disassembly", self.path)))


class AArch64(unittest.TestCase):
    def test_disassembly_and_classes(self):
        program = Program("aarch64.s", "-nostdlib", "-static", "-no-pie")
        start, scale = program.at("_start"), program.at("scale")
        path = record([program], {(start,): 1, (start + 4, scale): 2, (start + 4, scale + 4): 3, (scale + 8,): 4})
        with program.path.open("r+b") as file:
            file.seek(18)
            file.write(b"\xb7\0")

        def names(function):
            rows = report("disassembly", path, "--select", function)["rows"]
            # Capstone 6 writes addresses without "#".
            return [" ".join(row["name"].replace("#", "").split()) for row in rows]

        self.assertEqual(names("_start"), ["ldr x0, [x1]", f"bl {scale:#x} <scale>", "ret"])
        self.assertEqual(names("scale"), ["fmul d0, d1, d2", "fadd v0.4s, v1.4s, v2.4s", "(bad)", "ret"])
        mix = tree(report("opcodes", path), "totalcpu")
        opcodes = ["Load and Store;ldr", "Scalar Floating Point;fmul", "Vector Floating Point;fadd", "Not Decoded"]
        self.assertEqual([mix[name] for name in opcodes], [1, 2, 3, 4])


class Loops(unittest.TestCase):
    def setUp(self):
        self.program = Program("loops.c", "-O3", "-g", "-fsave-optimization-record")
        self.path = record_everywhere(self.program, ["independent", "chained"])

    def remarks(self, *options):
        """(the source line above, the class) of each remark."""
        found, line = set(), None
        for row in report("source", self.path, "--scope=file", *options)["rows"]:
            line = row["line"] or line
            found |= set() if row["line"] else {(line, re.match(r"\[(.*?)\]", row["name"])[1])}
        return found

    def test_remarks_stand_under_their_lines(self):
        good, bad = line_of("loops.c", "/* vectorizes"), line_of("loops.c", "/* does not")
        remarks = self.remarks()
        self.assertLessEqual({(good, "vectorized"), (good + 1, "inlined"), (bad, "not-vectorized")}, remarks)
        self.assertFalse({(good, "not-vectorized"), (bad, "vectorized")} & remarks)
        self.assertEqual(self.remarks("--hide-remarks=inlined"), {each for each in remarks if each[1] != "inlined"})
        self.assertIn("[vectorized] loop vectorized", strata("report", "disassembly", self.path, "--select=independent").stdout)

    def test_compile_options_and_the_hint(self):
        self.assertIn("-O3", strata("report", "source", self.path).stdout)
        plain = record_everywhere(Program("loops.c", "-O1", "-g"), ["chained"])
        self.assertIn("-fsave-optimization-record", strata("report", "source", plain).stdout)

    def test_a_damaged_or_missing_record_is_reported(self):
        (file,) = self.program.folder.glob("*.json.gz")
        for content in file.read_bytes()[:200], gzip.compress(b"[1, 2]"), gzip.compress(b""):
            file.write_bytes(content)
            self.assertIn("remarks-unreadable", warning_codes(report("source", self.path)))
        file.unlink()
        self.assertIn("loops.c", strata("report", "lines", self.path).stdout)
        self.assertIn("remarks were not found", strata("report", "source", self.path).stdout)

    def test_every_instruction_is_in_its_class(self):
        for function, suffix, kind in ("independent", "ps", "Vector"), ("chained", "ss", "Scalar"):
            code = self.program.code[function].values()
            mix = tree(report("opcodes", self.path, "--select", function), "totalcpu")
            self.assertEqual(mix[f"{kind} Floating Point"], sum(bool(re.match(f"(add|mul){suffix}", text)) for text in code))
            self.assertEqual(mix["Branch"], sum(bool(re.match("j|ret", text)) for text in code))
            self.assertEqual(mix["Load and Store"], sum(bool(re.match(r"mov.*\(", text)) for text in code))

    def test_a_real_recording_finds_the_vector_loop(self):
        strata("record", "-o", self.program.folder / "run.er", "--", self.program.path)
        for function, present, absent in ("independent", "Vector", "Scalar"), ("chained", "Scalar", "Vector"):
            rows = report("opcodes", self.program.folder / "run.er", "--select", function)["rows"]
            self.assertIn(f"{present} Floating Point", [row["name"] for row in rows])
            self.assertNotIn(f"{absent} Floating Point", [row["name"] for row in rows])
