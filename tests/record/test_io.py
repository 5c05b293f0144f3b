"""Every file's traffic, against strace and against sizes that a workload chose."""

import collections
import errno
import functools
import os
import re
import shutil
import subprocess
import unittest.mock

import observations
from harness import report, warning_codes
from machine import AS_USER, require_strace
from recording import record, rows, run, total, workload, workspace

METRICS = ("ioreadbytes", "iowritebytes", "iowritecnt", "iosynccnt")
READS = {"read", "pread64", "readv", "preadv", "preadv2"}
WRITES = {"write", "pwrite64", "writev", "pwritev", "pwritev2"}
SYNCS = {"fsync", "fdatasync"}
COPIES = {"copy_file_range": (0, 1), "sendfile": (1, 0)}

PYTHON_SCRIPT = """
import os, shutil
with open("text", "w") as file:
    for i in range(50000):
        print(i, file=file)
    file.flush()
    os.fsync(file.fileno())
with open("raw", "wb", buffering=0) as file:
    for line in open("text").readlines()[:500]:
        file.write(line.encode())
shutil.copyfile("text", "copy")
print(len(open("copy", "rb").read()))
"""


def traffic_by_strace(folder, *command, **options):
    require_strace(**AS_USER)
    logs = workspace()
    calls = ",".join(READS | WRITES | SYNCS | COPIES.keys())
    done = run(folder, "strace", "-ff", "-y", "-s0", "-e", f"trace={calls}", "-o", logs / "log", *command, **options)
    assert done.returncode == 0, done.stderr
    traffic = collections.defaultdict(lambda: [0, 0, 0, 0])
    for log in logs.iterdir():
        for call, arguments, result in re.findall(r"^(\w+)\((.*)\)\s+= (\d+)$", log.read_text(), re.M):
            files = re.findall(r"\d+<([^>]*)>", arguments)
            source, target = COPIES.get(call, (0, 0))
            if call in READS or call in COPIES:
                traffic[files[source]][0] += int(result)
            if call in WRITES or call in COPIES:
                traffic[files[target]][1] += int(result)
                traffic[files[target]][2] += 1
            traffic[files[0]][3] += call in SYNCS
    return traffic


def traffic_by_strata(path):
    return {name: [row[metric] for metric in METRICS] for name, row in rows("files", path).items()}


def within(folder, traffic):
    inside = {name: values for name, values in traffic.items() if f"{name}/".startswith(f"{folder}/")}
    return {name.removeprefix(str(folder)): values for name, values in inside.items() if any(values)}


class AgainstStrace(unittest.TestCase):
    def compare(self, *command, fill=lambda folder: None, **options):
        traced, recorded = workspace(), workspace()
        fill(traced)
        fill(recorded)
        expected = within(traced, traffic_by_strace(traced, *command, **options))
        path = record(*command, folder=recorded, **options).path
        self.assertEqual(within(recorded, traffic_by_strata(path)), expected)
        self.assertEqual(warning_codes(report("files", path)), set())
        return expected

    def test_sqlite_import(self):
        # On a real disk, 6,000 syncs can take minutes.
        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        script = "create table t (a);\n" + "".join(f"insert into t values ({i});\n" for i in range(1500))
        with unittest.mock.patch("tempfile.tempdir", memory):
            expected = self.compare("sqlite3", "shop.db", input=script)
        self.assertGreater(expected["/shop.db-journal"][2], 10000)
        self.assertGreaterEqual(expected["/shop.db"][3], 1500)

    def test_tar_of_2000_files(self):
        def fill(folder):
            (folder / "tree").mkdir()
            for i in range(2000):
                (folder / "tree" / f"file-{i}").write_bytes(b"x" * (i + 1))

        self.assertEqual(len(self.compare("tar", "cf", "all.tar", "tree", fill=fill)), 2001)

    def test_cp(self):
        expected = self.compare("cp", "big", "copy", fill=lambda folder: (folder / "big").write_bytes(b"x" * 3000000))
        self.assertEqual(expected["/copy"][1], 3000000)

    def test_python(self):
        self.assertEqual(self.compare("/usr/bin/python3", "-I", "-c", PYTHON_SCRIPT)["/raw"][2], 500)

    def test_shell_redirections_and_stdio(self):
        expected = self.compare("sh", "-c", "seq 100000 > numbers; sort < numbers | sed s/1/one/ >> edited")
        self.assertEqual(expected["/numbers"][:2], [588895, 588895])

    def test_every_form(self):
        for flags in (), ("-D_FILE_OFFSET_BITS=64", "-D_FORTIFY_SOURCE=2"):
            with self.subTest(flags):
                self.assertEqual(len(self.compare(workload("io-forms.c", *flags))), 7)


@functools.cache
def forms():
    return record(workload("io-forms.c")).path


class Details(unittest.TestCase):
    def test_pipes_and_sockets(self):
        moved = [(name.partition(":")[0], *values[:2]) for name, values in traffic_by_strata(forms()).items()]
        for expected in ("pipe", 11, 11), ("socket", 0, 22), ("socket", 22, 0), ("pipe", 0, 7):
            self.assertIn(expected, moved)

    def test_call_names_and_the_buffered_mark(self):
        self.assertEqual(total(forms(), "iowritebytes", "CALL == 'buffered write'"), 10006 + 9 + 7)
        self.assertEqual(total(forms(), "iowritebytes", "CALL == 'writev'"), 300)
        self.assertEqual(total(forms(), "iosynccnt", "CALL == 'fdatasync'"), 1)

    def test_errno(self):
        failed = rows("files", forms(), "--filter", f"ERRNO == {errno.ENOENT}")
        self.assertEqual(list(failed), [str(forms().parent / "missing")])

    def test_offsets(self):
        self.assertEqual(total(forms(), "iowritebytes", "OFFSET == 5000"), 20)
        self.assertEqual(total(forms(), "iowritebytes", "OFFSET == 1000"), 300)

    def test_file_system(self):
        kind = subprocess.check_output(["findmnt", "-no", "FSTYPE", "-T", forms()], text=True).split()[-1]
        blocks = observations.read(forms())
        texts = observations.strings_of(blocks)
        systems = {texts[row["name"]]: texts[row["file_system"]] for row in observations.rows_of(blocks, "descriptor")}
        self.assertEqual(systems[bytes(forms().parent / "plain")], kind.encode())

    def test_a_write_to_the_end_has_no_other_offset(self):
        script = "import os; fd = os.open('log', os.O_WRONLY | os.O_CREAT | os.O_APPEND); os.write(fd, bytes(9)); os.pwrite(fd, bytes(80), 2)"
        path = record("/usr/bin/python3", "-I", "-c", script, flags=["--archive=none"]).path
        self.assertEqual([total(path, "iowritebytes", f"SIZE == 80 && OFFSET == {offset}") for offset in (2, -1)], [0, 80])

    def test_a_call_and_a_process_take_little_room(self):
        for command, count, most in ([workload("habits.c"), "flood"], 400000, 12), (["sh", "-c", "for i in $(seq 300); do /bin/true; done"], 300, 2048):
            path = record(*command, flags=["--archive=none"]).path
            self.assertEqual(sorted(file.name for file in path.rglob("*") if file.is_file()), ["definitions", "observations"])
            self.assertLess(sum(file.stat().st_size for file in path.iterdir()), count * most)

    def test_bytes_that_bypass_the_library_are_shown(self):
        warnings = report("files", record(workload("io-forms.c"), "raw").path)["warnings"]
        self.assertEqual([warning["code"] for warning in warnings], ["io-not-recorded"])
        self.assertIn("1.00 MiB written", warnings[0]["message"])

    def test_nothing_is_lost_in_a_flood(self):
        path = record(workload("habits.c"), "flood").path
        self.assertEqual(traffic_by_strata(path)["/dev/null"], [0, 1200000, 400000, 0])

    def test_odd_names_survive(self):
        name = "a <b> & \"c\" %41% é"
        folder = workspace()
        shutil.copy("/usr/bin/tee", folder / name)
        path = record(f"./{name}", f"{name}.txt", folder=folder, input="12345").path
        (folder / name).unlink()
        self.assertEqual(traffic_by_strata(path)[f"{folder}/{name}.txt"][1], 5)
        self.assertEqual(warning_codes(report("functions", path, "--archive-only")), set())
