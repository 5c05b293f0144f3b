"""A binary is what was mapped, and stacks lead through code of any make."""

import subprocess
import unittest

from harness import report
from machine import AS_USER, require_visible_waits_of_siblings
from recording import built_as, each_way, record, recorder, run, share, start, total, workload, workspace


class Identity(unittest.TestCase):
    def check_plugins(self, how, *flags):
        for way in each_way():
            folder = workspace()
            plugins = [built_as(folder / name, "hot.c", "-shared", "-fPIC", f"-DOUTER={name}", *flags) for name in ("alpha", "gamma")]
            path = record(workload("loader.c"), how, *plugins, flags=way, folder=folder).path
            for file in *plugins, folder / "plugin.so":
                file.unlink(missing_ok=True)
            result = report("functions", path)
            self.assertEqual(result["warnings"], [])
            for name in "alpha", "gamma":
                self.assertAlmostEqual(share(result, name), 0.5, delta=0.12, msg=way)
                self.assertEqual(total(path, "iowritebytes", f"IN_FUNCTION('{name}') && IN_FUNCTION('main')"), 3)

    def test_library_that_is_replaced_during_the_run(self):
        self.check_plugins("path")

    def test_the_same_without_build_ids(self):
        self.check_plugins("path", "-Wl,--build-id=none")

    def test_library_that_is_loaded_from_memory(self):
        self.check_plugins("memory")

    def test_archive_keeps_the_debug_file(self):
        folder = workspace()
        program = built_as(folder / "hot", "hot.c")
        for command in ["--only-keep-debug", "hot", "hot.debug"], ["--strip-all", "--add-gnu-debuglink=hot.debug", "hot"]:
            subprocess.run(["objcopy", *command], cwd=folder, check=True)
        path = record(program, folder=folder).path
        for file in program, folder / "hot.debug":
            file.unlink()
        self.assertGreater(share(report("functions", path, "--archive-only"), "outer"), 0.8)


class Stacks(unittest.TestCase):
    def check_whole(self, *command):
        for way in each_way():
            result = report("functions", record(*command, flags=way).path)
            self.assertGreater(min(share(result, "outer"), share(result, "main")), 0.85, way)
            self.assertEqual(share(result, "<Stack-unwind-failed>"), 0, way)
            self.assertEqual([row["name"] for row in result["rows"] if "libstrata" in (row.get("object") or "")], [])

    def test_program_started_through_the_loader(self):
        self.check_whole("/lib64/ld-linux-x86-64.so.2", workload("hot.c"))

    def test_stubs_of_each_linker(self):
        for linker in "bfd", "gold", "lld":
            with self.subTest(linker):
                self.check_whole(workload("hot.c", f"-fuse-ld={linker}"))

    def test_debug_frame_alone(self):
        self.check_whole(workload("hot.c", "-fno-asynchronous-unwind-tables"))

    def test_static_program(self):
        self.check_whole(workload("hot.c", "-static"))

    def test_attached_to_code_with_frame_pointers(self):
        require_visible_waits_of_siblings(**AS_USER)
        for way in each_way():
            folder = workspace()
            script = f"echo; while :; do {workload('waits.c', '-O0')}; done"
            with start(folder, "sh", "-c", script) as job:
                try:
                    job.stdout.readline()
                    done = run(folder, recorder(), "record", *way, "--pid", job.pid, "--duration", "1500ms", "-o", "run.er")
                finally:
                    job.kill()
            self.assertEqual(done.returncode, 0, done.stderr)
            for metric, function in ("lockmutex", "on_mutex"), ("sleeppipe", "on_pipe"), ("user", "on_cpu"):
                whole = total(folder / "run.er", metric, f"IN_FUNCTION('{function}') && IN_FUNCTION('play')")
                self.assertGreater(whole, 0.1e9, (way, metric))
