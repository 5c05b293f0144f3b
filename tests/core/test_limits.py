"""Input past a limit is refused, and a size that a file claims is not believed, all under a cap on memory."""

import os
import resource
import struct
import sys
import tarfile
import unittest

from experiments import OPEN, WRITE, Experiment
from harness import ROOT, has_sanitizer, scratch, strata

sys.path.append(str(ROOT / "tests/hpctoolkit"))

import model
import write_v4
import write_xml

CAP_MIB = 400
HAS_SANITIZER = has_sanitizer()


def apply_caps():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if not HAS_SANITIZER:
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_MIB << 20, CAP_MIB << 20))


def capped(*args, status):
    """The sanitizer reserves terabytes of addresses, so it keeps the cap itself."""
    options = f"hard_rss_limit_mb={2 * CAP_MIB}:max_allocation_size_mb={CAP_MIB}:exitcode=99"
    return strata(*args, status=status, preexec_fn=apply_caps, env=os.environ | {"ASAN_OPTIONS": options})


def experiment(stack="main"):
    run = Experiment()
    run.io(OPEN, 3, 10, 20, name="data", stack=stack)
    run.io(WRITE, 3, 30, 40, size=7, stack=stack)
    return run.write(scratch() / "run.er")


class Limits(unittest.TestCase):
    def refused(self, *args, status, cause):
        done = capped(*args, status=status)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, cause)

    def test_stack_depth(self):
        self.assertIn("walk", capped("report", "functions", experiment(";".join(["walk"] * 100_000)), status=0).stdout)
        path = experiment(";".join(["walk"] * 100_001))
        self.refused("report", "functions", path, status=1, cause="run.er.*limit of 100000 frames")

    def test_nesting_of_a_filter(self):
        for opening in "(", "!", "-(":
            text = opening * 30_000 + "1" + ")" * 30_000 * opening.count("(")
            self.refused("report", "files", experiment(), "--filter", text, status=2, cause="200 levels")

    def test_length_of_a_filter(self):
        self.refused("report", "files", experiment(), "--filter", "SIZE+" * 21_000 + "1", status=2, cause="20,?000")

    def test_nesting_of_a_formula(self):
        formula = "x=" + "(" * 50_000 + "1" + ")" * 50_000
        self.refused("report", "files", experiment(), "--derive", formula, status=2, cause="200 deep")

    def test_size_of_an_image(self):
        output = scratch() / "chart.png"
        for size in "100000x100", "16000x16000":
            self.refused("chart", "files", experiment(), "-o", output, "--size", size, status=2, cause="16,?384")
        self.assertFalse(output.exists())

    def test_size_of_an_archive(self):
        entry = tarfile.TarInfo("run.er/iotrace")
        entry.size = 100 << 30
        archive = scratch() / "huge.tar"
        archive.write_bytes(entry.tobuf(tarfile.GNU_FORMAT) + bytes(1 << 20))
        self.refused("report", "files", archive, status=1, cause="huge.tar.*limit")

    def test_size_of_the_log(self):
        path = experiment()
        os.truncate(path / "log.xml", 2 << 30)
        self.refused("report", "files", path, status=1, cause="log.xml.*limit")

    def test_another_file_past_its_limit_costs_only_its_own_data(self):
        for name in "map.xml", "overview":
            path = experiment()
            os.truncate(path / name, 5 << 30)
            done = capped("report", "files", path, status=3)
            self.assertRegex(done.stderr, f"{name}.*limit")
            self.assertRegex(done.stdout, "7 B.*data")


class ClaimedSizes(unittest.TestCase):
    def try_huge_numbers(self, folder, names, order):
        """Puts a count of 2,000 million at each place of the files' first bytes, where their headers are."""
        self.assertTrue(names)
        for path in (folder / name for name in names):
            original = path.read_bytes()
            for offset in range(0, min(len(original) - 4, 160), 4):
                path.write_bytes(original[:offset] + struct.pack(order + "I", 0x7800_0000) + original[offset + 4 :])
                done = capped("report", "imbalance" if path.suffix == ".db" else "functions", folder, status=None)
                self.assertIn(done.returncode, (0, 1, 3), f"{path.name} at {offset}: {done.stderr}")
            path.write_bytes(original)

    def test_gprofng(self):
        self.try_huge_numbers(experiment(), ["data.frameinfo", "iotrace", "overview"], "<")

    def test_hpctoolkit(self):
        for write, order in (write_v4.write_v4, "<"), (write_xml.write_v3, ">"):
            folder = scratch() / "database"
            write(folder, model.example())
            self.try_huge_numbers(folder, [path.name for path in folder.glob("*.db")], order)
