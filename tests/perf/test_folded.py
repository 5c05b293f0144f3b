"""Folded stacks, and the errors for files of other tools."""

import gzip
import unittest

from harness import EXAMPLE, by_name, report, scratch, strata

CLEAN = "main;walk;walk 30\nmain;walk 10\nmain 5\nmain;operator new(unsigned long) 2\n"
EXPECTED = {"main": (5, 47), "walk": (40, 40), "operator new(unsigned long)": (2, 2)}


def write(data, name="stacks.txt"):
    path = scratch() / name
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def counts(path, status=0):
    return {row["name"]: (row["e.count"], row["i.count"]) for row in report("functions", path, status=status)["rows"]}


class Folded(unittest.TestCase):
    def test_files_as_people_save_them(self):
        for name, data in {
            "clean": CLEAN,
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "CR": CLEAN.replace("\n", "\r"),
            "byte order mark": "\ufeff" + CLEAN,
            "no last newline": CLEAN.rstrip(),
            "blank lines and remarks": "# made by hand\n\n" + CLEAN.replace("\n", "  \n\n"),
            "tabs": CLEAN.replace(" 30", "\t30"),
            "a stack twice": CLEAN.replace("main 5", "main 2\nmain 3"),
            "gzip": gzip.compress(CLEAN.encode()),
        }.items():
            with self.subTest(name):
                self.assertEqual(counts(write(data)), EXPECTED)

    def test_the_name_decides_when_no_stack_has_a_caller(self):
        self.assertEqual(counts(write("main 5\n", "Flat.FOLDED")), {"main": (5, 5)})
        strata("report", "functions", write("chapter 5\n"), status=1)

    def test_a_garbled_line_is_left_out_and_named(self):
        for end in "\n", "\r\n", "\r":
            path = write(CLEAN.replace("\n", end) + "main;wa")
            self.assertEqual(counts(path, status=3), EXPECTED)
            self.assertIn("line 5", strata("report", "functions", path, status=3).stderr)

    def test_large_counts_and_fractions_are_kept(self):
        self.assertEqual(counts(write("a;b 9007199254740993\n"))["b"][0], 9007199254740993)
        self.assertAlmostEqual(report("functions", write("a;b 0.25\na 1.5\n"))["total"]["e.weight"], 1.75)

    def test_two_numbers_on_every_line_are_ambiguous(self):
        self.assertIn("two numbers", strata("report", "functions", write("a;b 1 2\na;c 3 4\n"), status=1).stderr)

    def test_kernel_frames_are_marked(self):
        self.assertIn("vfs_read [k]", strata("report", "functions", write("main;read;vfs_read_[k] 3\n")).stdout)

    def test_an_export_opens_with_the_same_numbers(self):
        path = scratch() / "example.folded"
        strata("export", "folded", EXAMPLE, "--metric", "totalcpu", "-o", path)
        original = report("functions", EXAMPLE, "--metrics", "e.totalcpu:i.totalcpu")
        self.assertEqual(counts(path)["main"][1], by_name(original)["main"]["i.totalcpu"])
        self.assertEqual(report("functions", path)["total"]["e.count"], original["total"]["e.totalcpu"])


class OtherTools(unittest.TestCase):
    def test_the_error_names_the_kind_of_file(self):
        pprof = b"\x0a\x04\x08\x01\x10\x02\x12\x05\x0a\x01\x01\x10\x01\x32\x00\x32\x07samples\x32\x05count"
        for words, data in [
            ("pprof", pprof),
            ("go tool pprof", gzip.compress(pprof)),
            ("Sysprof", (0xFDCA975E).to_bytes(4, "little") + bytes(252)),
            ("strace", 'execve("/bin/true", ["true"], 0x7ffc /* 9 vars */) = 0\nbrk(NULL) = 0x55d0\n'),
            ("strace", '4711  10:00:01.000123 openat(AT_FDCWD, "a;b", O_RDONLY) = 3\n4711  10:00:01.000200 write(1, "a;b", 3) = 3\n'),
            ("trace JSON", '{"traceEvents": [{"ph": "X", "ts": 1}]}'),
            ("trace JSON", '[\n{"name": "a", "ph": "B", "ts": 1},\n'),
            ("perf script", "true 4711 12.000001:     250000 cpu-clock: \n\t    7f00 main+0x1 (/bin/true)\n"),
            ("Callgrind", "# callgrind format\nversion: 1\n"),
        ]:
            with self.subTest(words):
                self.assertRegex(strata("report", "functions", write(data, "profile"), status=1).stderr, "profile.*" + words)
