"""Whatever writes to a path destroys nothing else, and stops when its reader does."""

import os
import resource
import shutil
import socket
import struct
import subprocess
import unittest

from experiments import WRITE, Experiment
from harness import STRATA, scratch, strata
from machine import AS_USER, NOBODY, require_strace

is_root = os.geteuid() == 0
# Each takes the path last. A chart's path must end in .svg, so all do.
WRITERS = [
    ["chart", "timeline", "-o"],
    ["html", "-o"],
    ["export", "folded", "-o"],
    ["export", "trace", "-o"],
    ["export", "events", "-o"],
    ["text", "-outfile"],
]
APPENDER = ["text", "-appendfile"]


def write_run(path, n_writes=20):
    run = Experiment()
    for i in range(n_writes):
        run.io(WRITE, 1, 100 * i + 1, 100 * i + 50, size=i)
        run.tick(100 * i + 60, stack=f"main;step{i % 5000}")
    return run.write(path)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def keep_reading(child):
    """Returns once strata text is reading its script, since this is more than a pipe holds."""
    child.stdin.write(b"#\n" * 100000)
    child.stdin.flush()


class Saving(unittest.TestCase):
    def setUp(self):
        self.folder = scratch()
        self.out = self.folder / "out.svg"
        write_run(self.folder / "run.er")

    def write(self, writer, path, *inputs, status=0, program=STRATA, **options):
        reports = ["-functions"] if writer[0] == "text" else []
        command = [program, *writer, path, *reports, *(inputs or ["run.er"])]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(command, cwd=self.folder, timeout=120, **options)
        self.assertEqual(done.returncode, status, (command, done.stderr))
        return done

    def contents(self, writer):
        """What it writes to a new file."""
        path = scratch() / "new.svg"
        self.write(writer, path)
        self.assertGreater(path.stat().st_size, 100)
        return path.read_bytes()

    def test_a_link_to_standard_output_is_written_through(self):
        self.out.symlink_to("/proc/self/fd/1")
        log = self.folder / "log"
        for writer in *WRITERS, APPENDER:
            expected = self.contents(writer)
            self.assertEqual(self.write(writer, self.out).stdout, expected)
            for mode in "ab", "wb":
                log.unlink(missing_ok=True)
                with log.open(mode, buffering=0) as stream:
                    stream.write(b"before\n")
                    self.write(writer, self.out, stdout=stream)
                    stream.write(b"after\n")
                self.assertEqual(log.read_bytes(), b"before\n" + expected + b"after\n")
            self.assertTrue(self.out.is_symlink())

    def test_a_link_to_another_descriptor_is_written_through(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.out.symlink_to(f"/proc/self/fd/{theirs.fileno()}")
            self.write(WRITERS[2], self.out, pass_fds=[theirs.fileno()])
            self.assertEqual(ours.recv(1 << 16), self.contents(WRITERS[2]))

    def test_a_link_to_a_closed_descriptor_stays(self):
        self.out.symlink_to("/proc/self/fd/99")
        self.write(WRITERS[2], self.out, status=1)
        self.assertTrue(self.out.is_symlink())

    def test_the_log_of_standard_output_is_not_erased_by_its_name(self):
        self.out.write_bytes(b"before\n")
        with self.out.open("ab") as stream:
            self.write(WRITERS[2], self.out, stdout=stream)
        self.assertEqual(self.out.read_bytes(), b"before\n" + self.contents(WRITERS[2]))

    def test_a_named_pipe_is_written_through(self):
        os.mkfifo(self.out)
        copy = self.folder / "copy"
        for writer in *WRITERS, APPENDER:
            with copy.open("wb") as stream, subprocess.Popen(["timeout", "120", "cat", self.out], stdout=stream):
                self.write(writer, self.out)
            self.assertEqual(copy.read_bytes(), self.contents(writer))
            self.assertTrue(self.out.is_fifo())

    def test_a_file_keeps_its_mode_and_owner(self):
        owner = (NOBODY, NOBODY) if is_root else (os.getuid(), os.getgid())
        for writer in *WRITERS, APPENDER:
            for mode in 0o600, 0o664:
                self.out.write_bytes(b"")
                os.chown(self.out, *owner)
                self.out.chmod(mode)
                self.write(writer, self.out, umask=0o022)
                status = self.out.stat()
                self.assertEqual((status.st_mode & 0o7777, status.st_uid, status.st_gid), (mode, *owner))
                self.assertGreater(status.st_size, 100)

    def test_a_new_file_follows_the_umask(self):
        self.write(WRITERS[1], self.out, umask=0o027)
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)

    def test_a_file_keeps_its_access_list(self):
        # The owner, one more user, the group, the mask and the others.
        entries = [(1, 6, -1), (2, 4, NOBODY), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
        access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
        self.out.touch()
        try:
            os.setxattr(self.out, "system.posix_acl_access", access)
        except OSError as error:
            self.skipTest(f"this file system refuses an access list: {error}")
        self.write(WRITERS[1], self.out)
        self.assertEqual(os.getxattr(self.out, "system.posix_acl_access"), access)

    def test_links_to_a_file_stay(self):
        target, twin = self.folder / "target", self.folder / "twin"
        self.out.symlink_to("target")
        self.write(WRITERS[1], self.out)
        os.link(target, twin)
        for writer in WRITERS:
            self.write(writer, self.out)
            self.assertEqual(twin.read_bytes(), self.contents(writer))
            self.assertTrue(self.out.is_symlink() and target.samefile(twin))

    def test_the_rights_to_the_file_decide_and_not_those_to_its_folder(self):
        program = shutil.copy(STRATA, self.folder)
        self.addCleanup(self.folder.chmod, 0o700)
        self.out.write_bytes(b"old")
        for folder_mode, mode, status, expected in (0o777, 0o444, 1, b"old"), (0o555, 0o666, 0, self.contents(WRITERS[2])):
            self.folder.chmod(folder_mode)
            self.out.chmod(mode)
            self.write(WRITERS[2], self.out, status=status, program=program, **AS_USER)
            self.assertEqual(self.out.read_bytes(), expected)

    def test_appending_keeps_the_file_that_others_have_open(self):
        with self.out.open("ab", buffering=0) as log:
            log.write(b"before\n")
            self.write(APPENDER, self.out)
            log.write(b"after\n")
        self.assertEqual(self.out.read_bytes(), b"before\n" + self.contents(APPENDER) + b"after\n")

    def test_inputs_are_refused(self):
        (write_run(self.folder / "other.er") / "archives").mkdir()
        subprocess.run(["tar", "cf", "packed.svg", "run.er"], cwd=self.folder, check=True)
        (self.folder / "group.svg").write_text("#analyzer experiment group\nother.er\npacked.svg\n")
        (self.folder / "link.svg").symlink_to("packed.svg")
        (self.folder / "dangling.svg").symlink_to("other.er/new")
        (self.folder / "alias").symlink_to("other.er")
        os.link(self.folder / "other.er/map.xml", self.folder / "twin.svg")
        before = snapshot(self.folder)
        cases = [
            ("packed.svg", "./packed.svg"),
            ("link.svg", "packed.svg"),
            ("packed.svg", "link.svg"),
            ("packed.svg", "run.er", "--baseline", "packed.svg"),
            ("group.svg", "group.svg"),
            ("packed.svg", "group.svg"),
            ("other.er/new.svg", "group.svg"),
            ("other.er/archives/new.svg", "other.er/log.xml"),
            ("alias/new.svg", "run.er", "other.er"),
            ("dangling.svg", "other.er"),
            ("twin.svg", "other.er"),
        ]
        for writer in *WRITERS, APPENDER:
            for path, *inputs in cases:
                self.assertIn(b"would change the input", self.write(writer, path, *inputs, status=1).stderr)
        self.assertEqual(snapshot(self.folder), before)

    def test_an_unpacked_archive_is_private(self):
        subprocess.run(["tar", "cf", "run.tar", "--mode=a+rwx", "run.er"], cwd=self.folder, check=True)
        temporary = scratch()
        options = {"cwd": self.folder, "env": {**os.environ, "TMPDIR": str(temporary)}, "umask": 0}
        with subprocess.Popen([STRATA, "text", "run.tar"], stdin=subprocess.PIPE, **options) as child:
            keep_reading(child)
            modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in temporary.rglob("*")}
        self.assertEqual(modes, {(True, 0o700), (False, 0o600)})

    def test_a_neighbour_of_an_input_is_not_refused(self):
        for path in "run.er.svg", "run.er/../beside.svg":
            self.write(WRITERS[1], path)

    def test_scripts_and_added_experiments_are_inputs(self):
        script = self.folder / "script"
        script.write_text("outfile script\nfunctions\n")
        subprocess.run(["tar", "cf", "more.tar", "run.er"], cwd=self.folder, check=True)
        before = snapshot(self.folder)
        for commands in (
            ["-script", "script"],
            ["-outfile", "script", "-functions", "-outfile", "-", "-script", "script"],
            ["-outfile", "more.tar", "-functions", "-add_exp", "more.tar"],
            [],
        ):
            with script.open() as stream:
                strata("text", *commands, "run.er", cwd=self.folder, stdin=stream, status=1)
        self.assertEqual(snapshot(self.folder), before)

    def test_a_failed_write_leaves_the_old_file(self):
        def limit(size):
            return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.out.write_bytes(b"old")
        for has_twin in False, True:
            if has_twin:
                os.link(self.out, self.folder / "twin")
            before = snapshot(self.folder)
            # The last has room for the new text, but not for that after the old.
            for writer, size in [(writer, 64) for writer in WRITERS] + [(APPENDER, len(self.contents(APPENDER)) + 1)]:
                done = self.write(writer, self.out, status=1, preexec_fn=limit(size), env={**os.environ, "LC_ALL": "C"})
                self.assertIn(b"File too large", done.stderr)
                self.assertEqual(snapshot(self.folder), before)

    def test_a_failed_command_leaves_the_old_file(self):
        self.out.write_bytes(b"old")
        for commands in ["-filters", "((", "-functions"], ["-source", "nothing"]:
            strata("text", "-outfile", self.out, *commands, self.folder / "run.er", status=2)
            self.assertEqual(self.out.read_bytes(), b"old")

    def test_a_killed_command_leaves_the_old_file(self):
        self.out.write_bytes(b"old")
        command = [STRATA, "text", "-outfile", self.out, "-functions", "-script", "-", "run.er"]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE) as child:
            keep_reading(child)
            child.kill()
        self.assertEqual(self.out.read_bytes(), b"old")


class ClosedPipe(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = scratch()
        write_run(folder / "run.er", 70000)
        cls.archive = folder / "run.tar"
        subprocess.run(["tar", "cf", cls.archive, "run.er"], cwd=folder, check=True)

    def run_into_closed_pipe(self, *command, **options):
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing) as stream:
            return subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True, timeout=120, **options)

    def test_nothing_more_is_written_and_the_archive_is_removed(self):
        require_strace()
        log, temporary = scratch() / "log", scratch()
        commands = [["report", view, "--format", form] for view in ("events", "functions") for form in ("text", "csv", "json")]
        commands += [["export", form] for form in ("folded", "trace", "events", "html")]
        commands += [["text", "-diotrace", "-dprofile"]]
        # The leak checker cannot work in a traced process.
        environment = {**os.environ, "TMPDIR": str(temporary), "ASAN_OPTIONS": "detect_leaks=0"}
        for command in commands:
            tracing = ["strace", "-o", log, "-e", "trace=write", "-e", "status=failed"]
            done = self.run_into_closed_pipe(*tracing, STRATA, *command, self.archive, env=environment)
            self.assertEqual(done.returncode, 0, (command, done.stderr))
            self.assertIn(log.read_text().count("EPIPE"), range(1, 5), command)
            self.assertEqual(list(temporary.iterdir()), [])

    def test_an_endless_script_ends(self):
        with subprocess.Popen(["yes", "threads"], stdout=subprocess.PIPE) as script:
            self.assertEqual(self.run_into_closed_pipe(STRATA, "text", self.archive, stdin=script.stdout).returncode, 0)

    def test_a_check_still_fails(self):
        self.assertEqual(self.run_into_closed_pipe(STRATA, "check", self.archive, "--max", "elapsed=1ms").returncode, 4)
