"""Every experiment of the corpus opens, and its totals equal those of an independent reader to the nanosecond."""

import re
import unittest
from collections import Counter

from harness import CORPUS, by_name, corpus_experiment, corpus_names, expected, needs_corpus, report, warning_codes

# A column of the processes view, and the quantity of exact.tsv with its factor.
EVENT_TOTALS = {"totalcpu": ("totalcpu_us", 1000), "sync": ("sync_ns", 1), "syncn": ("syncn", 1)}
EVENT_TOTALS |= {f"io{kind}time": (f"io{kind}time_ns", 1) for kind in ("read", "write", "other", "error")}
EVENT_TOTALS |= {f"io{kind}cnt": (f"io{kind}cnt", 1) for kind in ("read", "write", "other", "error")}
EVENT_TOTALS |= {key: (key, 1) for key in ("ioreadbytes", "iowritebytes", "heapalloccnt", "heapallocbytes")}
SAMPLE_TOTALS = {
    "duration": "overview_wall_ns",
    "user": "overview_user_ns",
    "system": "overview_system_ns",
    "minorfaults": "overview_minor_faults",
    "volswitches": "overview_voluntary_switches",
}
# The io workload's one fputc of "A" is recorded as 65 bytes.
FPUTC_EXCESS = ord("A") - 1


def exact(name):
    totals = Counter()
    for line in expected(name, "exact.tsv").splitlines()[1:]:
        _, quantity, value = line.split("\t")
        totals[quantity] += int(value)
    return totals


def view(kind, name, *args):
    return report(kind, corpus_experiment(name), "--archive-only", *args)


@needs_corpus
class Totals(unittest.TestCase):
    def test_event_totals_straight_from_the_tar(self):
        for name in corpus_names():
            with self.subTest(name):
                truth = exact(name)
                truth["iowritebytes"] -= FPUTC_EXCESS if name.startswith("io-") else 0
                total = report("processes", CORPUS / "gprofng" / f"{name}.er.tar.zst", "--archive-only")["total"]
                self.assertEqual(
                    {key: total.get(key) or 0 for key in EVENT_TOTALS},
                    {key: truth[quantity] * factor for key, (quantity, factor) in EVENT_TOTALS.items()},
                )

    def test_sample_totals(self):
        for name in corpus_names():
            with self.subTest(name):
                truth, total = exact(name), view("overview", name)["total"]
                self.assertEqual(
                    {key: total[key] for key in SAMPLE_TOTALS},
                    {key: truth[quantity] for key, quantity in SAMPLE_TOTALS.items()},
                )

    def test_only_the_faulty_runs_are_called_undersampled(self):
        warned = [name for name in corpus_names() if "cpu-undersampled" in warning_codes(view("overview", name))]
        self.assertEqual(warned, ["cpu-noshim-2.40", "locks-noshim-2.40"])

    def test_a_good_run_raises_no_alarm(self):
        self.assertEqual(view("functions", "cpu-2.40")["warnings"], [])

    def test_a_group_is_summed(self):
        folder = corpus_experiment("before-2.44").parent
        (folder / "after-2.44.er").symlink_to(corpus_experiment("after-2.44"))
        (folder / "pair.erg").write_bytes((CORPUS / "gprofng/pair.erg").read_bytes())
        total = report("files", folder / "pair.erg")["total"]
        self.assertEqual(total["iowritebytes"], sum(exact(name)["iowritebytes"] for name in ("before-2.44", "after-2.44")))


@needs_corpus
class Quirks(unittest.TestCase):
    """The true values are in the workloads' comments."""

    def each(self, kind, workload):
        return [by_name(view(kind, f"{workload}-{version}")) for version in ("2.40", "2.44")]

    def test_grown_blocks_are_mostly_not_leaks(self):
        for functions in self.each("functions", "heap"):
            self.assertGreaterEqual(functions["grow"]["i.heapleakbytes"], 65536)
            self.assertLess(functions["grow"]["i.heapleakbytes"], 65536 + 256)
        self.assertIn("heap-realloc", warning_codes(view("leaks", "heap-2.44")))

    def test_fputc_is_one_byte_and_fputs_is_called_a_lower_bound(self):
        for files in self.each("files", "io"):
            self.assertEqual(files["stdio.txt"]["iowritebytes"], 4167 - len("hello\n") + 1)
        self.assertIn("io-size-unknown", warning_codes(view("files", "io-2.44")))

    def test_fclose_goes_to_its_file(self):
        for files in self.each("files", "io"):
            self.assertEqual(files["fdopen.txt"]["ioothercnt"], len(["open", "fdopen", "fclose"]))

    def test_events_without_a_handle_count(self):
        total = view("files", "io-2.44")["total"]
        self.assertEqual((total["ioothercnt"], total["ioerrorcnt"]), (272, 12))

    def test_dup_of_standard_input(self):
        for files in self.each("files", "io"):
            self.assertEqual(files["<stdin>"]["ioreadbytes"], 107)

    def test_inherited_descriptor(self):
        for files in self.each("files", "family"):
            self.assertEqual(files["inherited.out"]["iowritebytes"], 60)

    def test_fsync_goes_to_its_file(self):
        for files in self.each("files", "io"):
            self.assertEqual([(name, row["iosynccnt"]) for name, row in files.items() if row["iosynccnt"]], [("sizes.bin", 1)])

    def test_pipes_sockets_and_unknown_descriptors_are_apart(self):
        for files in self.each("files", "io"):
            self.assertEqual(files["<pipe #1>"]["iowritebytes"], 10 * 512)
            self.assertEqual(files["<fd 60: open not recorded>"]["iowritebytes"], 55)

    def test_descriptors_keep_gprofngs_numbers(self):
        theirs = re.findall(r"  (\S+) \(IOVFD=(\d+), FD=(\d+)\)", expected("io-2.44", "iodetail.txt"))
        named = {f"{name} (fd {fd}, #{number})" for name, number, fd in theirs if not name.startswith("<")}
        self.assertGreater(len(named), 100)
        self.assertEqual(named - set(by_name(view("descriptors", "io-2.44"))), set())

    def test_durations_are_not_truncated(self):
        self.assertEqual(view("functions", "io-2.44")["total"]["e.ioreadtime"], exact("io-2.44")["ioreadtime_ns"])

    def test_failed_allocations_do_not_count(self):
        peak = view("heap-peak", "heap-2.44")["total"]["heappeakbytes"]
        self.assertTrue(23_000_000 < peak <= exact("heap-2.44")["heap_peak_bytes"], peak)

    def test_states_that_were_not_measured_are_null(self):
        samples = view("overview", "phases-2.44")["rows"]
        self.assertTrue(samples)
        for sample in samples:
            self.assertIsNone(sample["sleep"])
            self.assertEqual(sample["leftover"], max(0, sample["duration"] - sample["user"] - sample["system"]))

    def test_descendants_without_events_are_listed(self):
        self.assertEqual(len(view("processes", "family-2.44")["rows"]), 9)

    def test_two_plugins_at_one_address_are_told_apart(self):
        objects = {row["object"] for row in view("functions", "cpu-2.44")["rows"] if row["e.totalcpu"]}
        self.assertLessEqual({"plugin_a.so", "plugin_b.so"}, objects)

    def test_a_killed_run_is_a_warning_and_no_damage(self):
        self.assertIn("not-closed", warning_codes(view("files", "killed-2.44")))
