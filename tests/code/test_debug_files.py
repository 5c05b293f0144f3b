"""A recording keeps the debug files that its binaries link to, and takes none from another build."""

import shutil
import unittest

from harness import by_name, record, report, warning_codes
from programs import Program, record as record_ticks, run

SOURCE = "inlined-write.c"
needs_dwz = unittest.skipUnless(shutil.which("dwz"), "dwz is not installed")


def separate(program, place="app.debug"):
    (program.folder / place).parent.mkdir(exist_ok=True)
    run("objcopy", "--only-keep-debug", "app", place, cwd=program.folder)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={place}", "app", cwd=program.folder)
    return program


def share(program):
    shutil.copy(program.path, program.folder / "twin")
    run("dwz", "-m", "common.debug", "-M", "common.debug", "app", "twin", cwd=program.folder)
    return program


def functions(path, *options):
    return report("functions", path, "--inline", *options)


class Archived(unittest.TestCase):
    def assert_kept(self, program, with_sources=True):
        path = record(program.path, flags=["--archive=sources" if with_sources else "--archive=binaries"]).path
        shutil.rmtree(program.folder)
        for options in [], ["--archive-only"]:
            result = functions(path, *options)
            self.assertIn("write_greeting", by_name(result))
            self.assertEqual([code for code in warning_codes(result) if code.startswith("binary-")], [])
        copies = [copy.read_bytes() for copy in (path / "archives").glob(SOURCE + "*")]
        self.assertEqual([b"/* the call */" in copy for copy in copies], [True] * with_sources)

    def test_beside_the_binary(self):
        self.assert_kept(separate(Program(SOURCE, "-O2", "-g")))

    def test_in_the_debug_folder_by_checksum(self):
        self.assert_kept(separate(Program(SOURCE, "-O2", "-g", "-Wl,--build-id=none"), ".debug/app.debug"), False)

    @needs_dwz
    def test_shared_by_dwz(self):
        self.assert_kept(share(Program(SOURCE, "-O2", "-g")), False)
        self.assert_kept(separate(share(Program(SOURCE, "-O2", "-gdwarf-4"))))

    def test_split_units(self):
        for version in "-gdwarf-4", "-gdwarf-5":
            self.assert_kept(Program(SOURCE, "-O2", version, "-gsplit-dwarf"))


class OtherBuild(unittest.TestCase):
    def test_its_debug_file_is_not_archived(self):
        for flags in [], ["-Wl,--build-id=none"]:
            program = separate(Program(SOURCE, "-O2", "-g", *flags))
            other = separate(Program(SOURCE, "-O2", "-g", "-DNAME=other_function", *flags))
            shutil.copy(other.folder / "app.debug", program.folder)
            path = record(program.path).path
            self.assertEqual(list((path / "archives").glob("*.debug")), [])
            self.assertNotIn("other_function", by_name(functions(path)))

    @needs_dwz
    def test_its_shared_part_is_not_read(self):
        program = share(Program(SOURCE, "-O2", "-g"))
        path = record_ticks([program], {(program.at("main", "call"),): 1})
        self.assertIn("write_greeting", by_name(functions(path)))
        shutil.copy(share(Program(SOURCE, "-O2", "-g", "-DNAME=other_function")).folder / "common.debug", program.folder)
        result = functions(path)
        self.assertEqual(set(by_name(result)), {"main", "<inline>"})
        self.assertIn("binary-debug-unreadable", warning_codes(result))
