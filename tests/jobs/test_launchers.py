"""Recording under launchers: MPICH's own, and the variables of the others."""

import functools
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

import machine
from harness import STRATA, by_name, compile_workload, report, scratch, warning_codes

SOURCE = Path(__file__).parent / "workloads/rank.c"
MPIRUN = "mpiexec.hydra"
RECORD = [STRATA, "record", "--archive", "none"]
JOB = [*RECORD, "-o", "job.er"]
# The tests themselves may run on a cluster.
PLAIN = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "PMI", "OMPI_", "FLUX_"))}

needs_mpich = unittest.skipUnless(shutil.which(MPIRUN) and shutil.which("mpicc.mpich"), "MPICH is not installed")


def setUpModule():
    machine.require_visible_waits()


@functools.cache
def program(with_mpi=False):
    if not with_mpi:
        return compile_workload(SOURCE, scratch())
    words = subprocess.run(["mpicc.mpich", "-show"], capture_output=True, text=True, check=True).stdout.split()
    return compile_workload(SOURCE, scratch(), "-DWITH_MPI", *(word for word in words if word[:2] in ("-I", "-L", "-l")))


def wrapped(milliseconds, with_mpi=False):
    """The workload behind a shell that stays."""
    return ["sh", "-c", f'"$0" $PMI_RANK {milliseconds}; exit', program(with_mpi)]


def start(folder, *command, **variables):
    environment = PLAIN | {name: str(value) for name, value in variables.items()}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, text=True, start_new_session=True, **pipes)


def finish(process, status=0):
    output, errors = process.communicate(timeout=200)
    if status is not None and process.returncode != status:
        raise AssertionError(f"{process.args} ended with {process.returncode}, not {status}:\n{errors}")
    return output, errors


def run(folder, *command, status=0, **variables):
    return finish(start(folder, *command, **variables), status)


def recordings(folder):
    return sorted(path.name for path in folder.iterdir() if ".er" in path.name)


def ranks(path):
    return list(by_name(report("ranks", path)))


def facts(path):
    return {row["name"]: row["value"] for row in report("experiment", path)["rows"]}


def commands(path):
    return {row["value"] for row in report("experiment", path)["rows"] if row["name"] == "Command"}


def missing(path):
    return [warning["message"] for warning in report("ranks", path)["warnings"] if warning["code"] == "ranks-missing"]


@needs_mpich
class Mpich(unittest.TestCase):
    def check_imbalance(self, path):
        """The ranks compute for 100 and 400 ms by their own clocks."""
        solve = by_name(report("imbalance", path))["solve"]
        self.assertAlmostEqual(solve["imbalance.e.totalcpu"], 1.6, delta=0.15)
        self.assertAlmostEqual(solve["mean.e.totalcpu"], 0.25e9, delta=0.05e9)
        self.assertEqual(warning_codes(report("ranks", path)) & {"ranks-missing", "clocks-uncertain"}, set())

    def test_a_recorder_for_each_rank_writes_one_recording(self):
        folder = scratch()
        output, errors = run(folder, MPIRUN, "-np", 2, *JOB, *wrapped(100, with_mpi=True))
        self.assertEqual(sorted(line.split()[0] for line in output.splitlines()), ["0", "1"])
        self.assertEqual(errors.count("Recorded “job.er”"), 1)
        self.assertEqual(recordings(folder), ["job.er"])
        self.assertEqual(ranks(folder / "job.er"), ["Rank 0", "Rank 1"])
        self.check_imbalance(folder / "job.er")
        # The constructors of MPI's libraries come first.
        threads = report("threads", folder / "job.er", "--filter", "RANK == 1")["rows"]
        self.assertEqual([row["function"] for row in threads if row["name"].startswith("Rank 1 rank")].count("main"), 2)

    def test_the_launcher_is_no_rank(self):
        folder = scratch()
        run(folder, *JOB, MPIRUN, "-np", 2, *wrapped(100, with_mpi=True))
        self.assertEqual(ranks(folder / "job.er"), ["Rank 0", "Rank 1", "Launcher"])
        self.check_imbalance(folder / "job.er")
        launcher = by_name(report("processes", folder / "job.er", "--filter", "RANK == -1"))
        self.assertEqual({name.split()[0] for name in launcher}, {MPIRUN, "hydra_pmi_proxy"})

    def test_each_run_gets_a_recording_of_its_own(self):
        folder = scratch()
        # Rank 1 leaves a gap in the first, which no later rank 1 may fill.
        run(folder, MPIRUN, "-np", 1, *RECORD, "echo", "first", ":", "-np", 1, "true")
        both = [start(folder, MPIRUN, "-np", 2, *RECORD, "echo", word) for word in ("second", "third")]
        for process in both:
            finish(process)
        self.assertEqual(recordings(folder), ["echo.1.er", "echo.2.er", "echo.3.er"])
        found = sorted((*commands(folder / name), *ranks(folder / name)) for name in recordings(folder))
        self.assertEqual(found, [("echo first", "Rank 0"), *((f"echo {word}", "Rank 0", "Rank 1") for word in ("second", "third"))])

    def test_a_launcher_inside_a_step_of_one_task(self):
        folder = scratch()
        run(folder, *JOB, MPIRUN, "-np", 2, "sleep", 0.2, PMIX_RANK=0, PMIX_NAMESPACE="slurm.pmix.7.0")
        self.assertEqual(ranks(folder / "job.er"), ["Rank 0", "Rank 1", "Launcher"])

    def test_hosts_in_namespaces_are_named_and_aligned(self):
        namespaces = ["unshare", "--map-root-user", "--uts", "--time", "--pid", "--fork", "--mount-proc"]
        machine.require("make namespaces", *namespaces, "--monotonic", "1000", "hostname", "probe")
        folder = scratch()
        script = f"""exec {" ".join(namespaces)} --monotonic $((PMI_RANK * 86400)) sh -c 'hostname node$PMI_RANK; exec "$@"' sh "$@" """
        output, _ = run(folder, MPIRUN, "-np", 3, "sh", "-c", script, "sh", *JOB, *wrapped(10))
        rows = report("ranks", folder / "job.er")["rows"]
        self.assertEqual([(row["rank"], row["host"]) for row in rows], [(rank, f"node{rank}") for rank in range(3)])
        found = facts(folder / "job.er")
        self.assertEqual((found["Hosts"], found["Error Between Clocks"]), ("node0, node1, node2", "0"))
        # All hosts use the same pids. Each rank has a shell, a program, its thread and its child.
        self.assertEqual(int(found["Threads"]), 3 * 4)

        # One start of the run must put every write between the rank's own two readings of the time of day.
        starts = []
        for rank, before, after in (map(int, line.split()) for line in output.splitlines()):
            (event,) = report("events", folder / "job.er", "--filter", f"FILE ~ '*/mark-{rank}' && CALL == 'write'")["rows"]
            starts.append((before - event["time"], after - event["time"]))
        elapsed = max(row["end"] for row in report("threads", folder / "job.er")["rows"])
        # Steering may move the time of day against the recording's clock, by up to 500 ppm.
        steering = elapsed // 2000
        self.assertEqual(len(starts), 3)
        self.assertLessEqual(max(start for start, _ in starts), min(end for _, end in starts) + steering)


class Variables(unittest.TestCase):
    def test_ranks_of_each_launcher_meet_and_jobs_stay_apart(self):
        launchers = [
            ("OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE", {"OMPI_COMM_WORLD_SIZE": 2, "SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 5}),
            ("PMIX_RANK", "PMIX_NAMESPACE", {}),
            ("SLURM_PROCID", "SLURM_STEP_ID", {"SLURM_NTASKS": 2, "SLURM_JOB_ID": 7}),
            ("SLURM_PROCID", "SLURM_JOB_ID", {"SLURM_STEP_NUM_TASKS": 2, "SLURM_STEP_ID": 0}),
        ]
        for rank_name, id_name, others in launchers:
            with self.subTest(rank_name, id=id_name):
                folder = scratch()
                for job, rank in (1, 1), (2, 0), (2, 1):
                    run(folder, *JOB, "echo", job, **{rank_name: rank, id_name: job}, **others)
                self.assertEqual((commands(folder / "job.er"), ranks(folder / "job.er")), ({"echo 1"}, ["Rank 1"]))
                self.assertEqual((commands(folder / "job.1.er"), ranks(folder / "job.1.er")), ({"echo 2"}, ["Rank 0", "Rank 1"]))

    def test_shells_of_slurm_are_no_ranks(self):
        batch = {"SLURM_PROCID": 0, "SLURM_NTASKS": 4, "SLURM_JOB_ID": 7}
        steps = [{"SLURM_STEP_ID": 2**32 - 6}, {"SLURM_STEP_ID": 0, "SLURM_PTY_PORT": 4711}, {"SLURM_STEP_ID": 0, "SLURM_NTASKS": 1}]
        for step in {}, *steps:
            folder = scratch()
            run(folder, *JOB, "true", **batch | step)
            self.assertTrue((folder / "job.er/observations").exists(), step)
            self.assertNotIn("Ranks", facts(folder / "job.er"), step)

    def test_srun_without_its_ranks_is_told(self):
        folder = scratch()
        run(folder, *JOB, shutil.copy(shutil.which("sleep"), folder / "srun"), 0)
        self.assertIn("after the launcher", missing(folder / "job.er")[0])


class Failures(unittest.TestCase):
    def test_a_rank_that_cannot_start_keeps_its_place_and_spares_the_others(self):
        folder = scratch()
        run(folder, STRATA, "record", "-o", "job.er", "echo", "first", PMI_RANK=0, PMI_SIZE=2)
        archived = sorted((folder / "job.er/archives").iterdir())
        run(folder, *JOB, "./absent", status=127, PMI_RANK=1, PMI_SIZE=2)
        for rank in 1, 0:
            run(folder, *JOB, "echo", "second", PMI_RANK=rank, PMI_SIZE=2)
        self.assertEqual(sorted((folder / "job.er/archives").iterdir()), archived)
        self.assertEqual((commands(folder / "job.er"), commands(folder / "job.1.er")), ({"echo first"}, {"echo second"}))
        self.assertIn("These are missing: 1.", missing(folder / "job.er")[0])
        self.assertEqual(missing(folder / "job.1.er"), [])

    def test_a_job_that_never_starts_leaves_nothing(self):
        folder = scratch()
        for process in [start(folder, *JOB, "./absent", PMI_RANK=rank, PMI_SIZE=3) for rank in range(3)]:
            finish(process, 127)
        self.assertEqual(recordings(folder), [])

    def test_a_job_opens_while_it_runs_and_after_a_rank_is_killed(self):
        folder = scratch()
        # The recorder names the recording once it can be opened.
        command = ["sh", "-c", 'exec "$@" 3>&1 >/dev/null', "sh", *JOB, "--path-fd", 3, "cat"]
        first, second = (start(folder, *command, PMI_RANK=rank, PMI_SIZE=3) for rank in range(2))
        for process in first, second:
            self.addCleanup(process.kill)
            self.assertEqual(process.stdout.read(), "job.er")
        self.assertIn("may yet start", missing(folder / "job.er")[0])
        os.killpg(second.pid, signal.SIGKILL)
        finish(second, -signal.SIGKILL)
        finish(first)
        unclosed = [warning for warning in report("ranks", folder / "job.er")["warnings"] if warning["code"] == "not-closed"]
        self.assertEqual([warning["message"].split(":")[0] for warning in unclosed], ["job.er/rank-1"])
        self.assertEqual(ranks(folder / "job.er")[0], "Rank 0")
