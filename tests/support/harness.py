"""What the command-line tests share: running strata, scratch folders, the corpus and real gprofng."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import machine

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("STRATA_BUILD_DIR", ROOT / "build/release"))
STRATA = BUILD / "src/cli/strata"
EXAMPLE = ROOT / "data/example.er.tar.zst"
FORMAT_1 = ROOT / "tests/record/format-1.er.tar.zst"
CORPUS = Path(os.environ.get("STRATA_CORPUS", ROOT.parent / "shared/corpus"))

needs_corpus = unittest.skipUnless(CORPUS.is_dir(), "the reference corpus is not here")


def has_sanitizer():
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return any(option["name"] == "b_sanitize" and "address" in option["value"] for option in options)


def scratch():
    """A new folder that is removed when the tests end."""
    path = Path(tempfile.mkdtemp(prefix="strata-test-"))
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


def strata(*args, status=0, **options):
    """Runs strata and checks its exit status, which is one number or a tuple of those allowed. None leaves it to the caller."""
    command = [STRATA, *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    if status is not None and done.returncode not in (status if isinstance(status, tuple) else (status,)):
        raise AssertionError(f"{command} ended with {done.returncode}, not {status}:\n{done.stderr}")
    return done


def report(view, *args, status=0):
    return json.loads(strata("report", view, *args, "--format", "json", status=status).stdout)


def record(*command, name="run.er", flags=()):
    """Records a command with Strata in a new folder. Returns the finished process, with the recording as its `path`."""
    machine.require_visible_waits()
    path = scratch() / name
    done = strata("record", "-q", "-o", path, *flags, "--", *command, cwd=path.parent)
    done.path = path
    return done


def export_for_gprofng(recording, *options):
    """A recording as a gprofng experiment, in a new folder."""
    path = scratch() / "exported.er"
    strata("export", "gprofng", recording, *options, "-o", path)
    return path


def unpack_format_1():
    """A new copy of the recording in format 1, whose files a test can edit."""
    folder = scratch()
    subprocess.run(["tar", "--zstd", "-xf", FORMAT_1, "-C", folder], check=True)
    return folder / "format-1.er"


def by_name(result):
    return {row["name"]: row for row in result["rows"]}


def warning_codes(result):
    return {warning["code"] for warning in result["warnings"]}


def corpus_names():
    names = sorted(path.name.removesuffix(".er.tar.zst") for path in CORPUS.glob("gprofng/*.er.tar.zst"))
    assert names, f"{CORPUS} has no gprofng experiments"
    return names


@functools.cache
def corpus_experiment(name):
    """One of the corpus's gprofng experiments, unpacked."""
    folder = scratch()
    subprocess.run(["tar", "--zstd", "-xf", CORPUS / "gprofng" / f"{name}.er.tar.zst", "-C", folder], check=True)
    return folder / f"{name}.er"


@functools.cache
def expected(name, file):
    """The text of one of gprofng's reports on a corpus experiment, or None if there is none."""
    path = CORPUS / "gprofng/expected" / name / file
    packed = path.with_name(file + ".zst")
    if packed.exists():
        data = subprocess.run(["zstd", "-dc", packed], capture_output=True, check=True).stdout
    elif path.exists():
        data = path.read_bytes()
    else:
        return None
    return data.decode(errors="backslashreplace")


def compile_workload(source, folder, *flags):
    """Builds a C or C++ workload in the way that gprofng 2.40 can read, and returns the program."""
    program = Path(folder) / Path(source).stem
    compiler = "g++" if Path(source).suffix == ".cc" else "gcc"
    options = ["-O2", "-gdwarf-4", "-D_GNU_SOURCE", "-fno-builtin", "-pthread"]
    subprocess.run([compiler, *options, source, "-o", program, *flags], check=True)
    return program


def require_perf_events(**user):
    folder = scratch()
    folder.chmod(0o755)
    machine.require("open perf events", compile_workload(Path(__file__).with_name("allows-perf-events.c"), folder), **user)


def gprofng(*args, **options):
    if not shutil.which("gprofng"):
        raise unittest.SkipTest("gprofng is not installed")
    return subprocess.run(["gprofng", *map(str, args)], capture_output=True, **options)


def gprofng_text(*args):
    """What `gprofng display text` prints."""
    return gprofng("display", "text", *args, text=True, check=True).stdout


def collect(command, *options, name="run.er", **run_options):
    """Records a command with real gprofng in its program's folder, and returns the experiment."""
    folder = Path(command[0]).parent
    done = gprofng("collect", "app", "-O", name, *options, *command, cwd=folder, **run_options)
    if done.returncode != 0 or not (folder / name / "log.xml").exists():
        # The machine is to blame only if gprofng cannot record the simplest program either.
        script = 'gprofng collect app -O probe.er "$@" /bin/true && ls probe.er/log.xml'
        machine.require("record with gprofng", "sh", "-c", script, "sh", *options, cwd=scratch())
        raise AssertionError(f"{command} ended with {done.returncode} under gprofng:\n{done.stderr}")
    return folder / name
