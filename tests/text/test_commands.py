"""Scripts, output files, print modes and errors. The numbers are workload.c's own."""

import csv
import os
import re
import unittest

from recording import experiment
import harness

BYTES = ("-metrics", "i+iowritebytes")


def rows(output):
    return {name: int(value) for value, name in re.findall(r"^ *(\d+)  +(\S.*)$", output, re.M)}


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = harness.scratch()

    def text(self, *arguments, **options):
        environment = {**os.environ, "HOME": str(self.folder)}
        return harness.strata("text", *arguments, experiment(), cwd=self.folder, env=environment, **options)

    def test_script(self):
        script = "# Large\r\n\r\n  METRICS i+iowritebytes # bytes\r\nfilters IONBYTE > 100 && \\\n THRID == 1\nfunctions\nquit\nnope"
        (self.folder / "script").write_text(script)
        for done in (self.text("-script", "script"), self.text(input=script), self.text("-", input=script)):
            self.assertEqual(rows(done.stdout)["main"], 10000)

    def test_script_from_another_system(self):
        lines = ["# Large", "", "metrics i+iowritebytes", "filters IONBYTE > 100 && \\ ", " THRID == 1", "functions", "nope"]
        for end in "\r", "\r\n":
            for encoding in "utf-8", "utf-8-sig":
                (self.folder / "script").write_bytes(end.join(lines).encode(encoding))
                done = self.text("-script", "script", status=2)
                self.assertEqual(rows(done.stdout)["main"], 10000)
                self.assertIn("script:7: ", done.stderr)
        (self.folder / "script").write_bytes("\n".join(lines).encode("utf-16"))
        self.assertIn("Save the script as UTF-8", self.text("-script", "script", status=2).stderr)

    def test_quoted_filter_in_script(self):
        for line in ['filters "SIZE < 1KiB"', "filters FILE == 'small'", "filters 'small' == FILE && OP == 'write'"]:
            self.assertEqual(rows(self.text(input=f"metrics i+iowritebytes\n{line}\nfunctions").stdout)["main"], 300)

    def test_script_that_calls_itself(self):
        (self.folder / "loop").write_text("script loop\nscript loop\n")
        self.assertIn("at most 16 deep", self.text("-script", "loop", status=2).stderr)

    def test_defaults_file(self):
        (self.folder / ".gprofng.rc").write_text("dmetrics e.sync:i+iowritecnt\noutfile stolen\n")
        done = self.text("-functions")
        self.assertEqual(rows(done.stdout)["save"], 2)
        self.assertIn("cannot be a default", done.stderr)
        self.assertFalse((self.folder / "stolen").exists())

    def test_output_files(self):
        done = self.text(*BYTES, "-outfile", "out", "-threads", "-outfile", "-", "-cpus", "-appendfile", "out", "-functions")
        self.assertNotIn("Thread 1", done.stdout)
        self.assertIn("CPU ", done.stdout)
        written = rows((self.folder / "out").read_text())
        self.assertEqual((written["Process 1, Thread 1"], written["save"]), (10300, 10000))

    def test_never_writes_into_the_recording(self):
        log = experiment() / "log.xml"
        before = log.read_bytes()
        self.assertIn("would change the input", self.text("-outfile", log, "-functions", status=1).stderr)
        self.assertEqual(log.read_bytes(), before)

    def test_print_modes_keep_names_as_text(self):
        table = csv.reader(self.text(*BYTES, "-printmode", ",", "-ioactivity").stdout.splitlines())
        self.assertIn(["10000", 'large "<b>"'], list(table))
        page = self.text(*BYTES, "-printmode", "html", "-ioactivity").stdout
        self.assertIn("<td>10000</td><td>large &quot;&lt;b&gt;&quot;</td>", page)

    def test_bad_setting_prints_no_report(self):
        for setting in [("-filters", "SIZE >"), ("-metrics", "e.sync"), ("-sort", "x"), ("-limit", "x"), ("-nope",), ("-f",)]:
            done = self.text(*setting, "-functions", status=2)
            self.assertEqual(done.stdout, "")
            self.assertEqual(len(done.stderr.splitlines()), 1)

    def test_bad_report_does_not_stop_the_next(self):
        done = self.text(*BYTES, "-fsingle", "nothing", "-source", "nothing", "-header", "9", "-functions", status=2)
        self.assertEqual(rows(done.stdout)["note"], 10300)

    def test_command_without_meaning_says_so(self):
        self.assertIn("“deadlocks” has no effect", self.text("-deadlocks").stderr)

    def test_source_by_function_or_file(self):
        for name in ("save", "workload.c"):
            listing = self.text(*BYTES, "-source", name).stdout
            self.assertRegex(listing, r"(?s)<Function: save>.*## 10000 +\d+\.   note \(fd, sizeof block\);")

    def test_own_options_apply(self):
        self.assertEqual(rows(self.text(*BYTES, "-functions", "--filter", "FILE == 'small'").stdout)["note"], 300)

    def test_sum_and_comparison(self):
        self.assertEqual(rows(self.text(*BYTES, "-functions", experiment()).stdout)["save"], 20000)
        self.assertEqual(rows(self.text("-add_exp", experiment(), *BYTES, "-functions").stdout)["save"], 20000)
        self.assertRegex(self.text("-compare", "on", *BYTES, "-ioactivity", experiment()).stdout, r"300 +300 +small")
        self.assertRegex(self.text("-compare", "delta", *BYTES, "-lines", "--baseline", experiment()).stdout, r"10000 +\+0 +save")

    def test_callers_of_a_function_that_one_run_lacks(self):
        done = harness.strata("text", "-compare", "on", *BYTES, "-csingle", "save", harness.EXAMPLE, experiment())
        self.assertRegex(done.stdout, r"\n *0 +10000 +main\n")

    def test_every_command_runs_on_every_kind_of_recording(self):
        listed = harness.strata("text", "-help").stdout.splitlines()[1:]
        reports = ["-" + words[0] for words in map(str.split, listed) if words[1:] in ([], ["[ID]"])]
        reports = [name for name in reports if name not in ("-quit", "-crmfirst", "-crmlast")]
        self.assertGreater(len(reports), 45)
        for path in (experiment(), harness.EXAMPLE):
            for comparison in ((), ("-compare", "ratio", path)):
                output = harness.strata("text", *comparison, "-limit", "5", *reports, path).stdout
                self.assertIn("Functions Call Tree", output)
