"""The first inputs of each fuzzer, made from the project's own fixtures and manual."""

import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / name) for name in ("support", "generated", "hpctoolkit", "perf", "record")]

import experiments
import harness
import jitdump
import model
import observations
import perf_file
import write_v4
import write_xml
from simulation import Simulation

MOST_BYTES = 6000


def bundle(folder):
    """The form that fuzz-recording.c reads. Long files are cut, since short inputs fuzz faster."""
    parts = []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.parent.name != "archives":
            data = path.read_bytes()
            kept = data.rstrip(b"\0\n" if path.suffix == ".xml" else b"\0")
            kept = kept if path.suffix in (".xml", ".db") else kept[:MOST_BYTES]
            parts.append(f"\n@@@ {path.relative_to(folder)} {min(len(data), experiments.BLOCK)}\n".encode() + kept)
    return b"".join(parts)


def written_experiment(**options):
    run = experiments.Experiment(**options)
    run.tick(10, stack="main;walk;walk")
    run.io(experiments.OPEN, 3, 20, 30, name="data")
    run.io(experiments.OPEN, 4, 31, 32, source=3)
    run.io(experiments.WRITE, 4, 40, 50, size=10, stack="main;save")
    run.io(experiments.CLOSE, 3, 60, 70)
    for i, kind in enumerate([experiments.MALLOC, experiments.REALLOC, experiments.FREE, experiments.MMAP, experiments.MUNMAP]):
        run.heap(kind, 100 + i, 8192 >> i, 0x7000)
    run.wait(200, 300, 0x5000, tid=101)
    run.count(400, "cycles", 1000)
    run.sample(500, 300, 100)
    return run


def java_experiment():
    run = written_experiment()
    run.log_extra = (
        '<profile name="jprofile" jversion="21"/>\n'
        '<event kind="jthread_start" tstamp="500.000000001" name="main" grpname="main" prntname="system" tid="100"/>\n'
        '<event kind="gc_start" tstamp="500.000000002"/>\n<event kind="gc_end" tstamp="500.000000040"/>\n'
        '<event kind="pause" tstamp="0.000000600" name="API"/>\n<event kind="resume" tstamp="0.000000700"/>\n'
    )
    folder = run.write(harness.scratch() / "java.er")
    one = (1).to_bytes(8, "little")
    classes = [run.packet(0x0A03, bytes(4) + one * 2 + b"LApp;\0\0\0App.java\0"), run.packet(0x0B03, bytes(4) + one * 2 + b"run\0(I)J\0")]
    (folder / "jclasses").write_bytes(run.blocks(classes))
    (folder / "notes").write_text("a note\n")
    (folder / "labels.xml").write_text('<id name="phase" cmd="start" relative="1" lbl_ts="0.000000001"/>\n')
    return folder


def gprofng():
    family = written_experiment().write(harness.scratch() / "family.er")
    written_experiment(pid=102, ppid=100, start=5).write(family / "_f1.er")
    recorded = harness.scratch()
    subprocess.run(["tar", "--zstd", "-xf", TESTS / "record/format-1.er.tar.zst", "-C", recorded], check=True)
    other_machine = written_experiment(order=">", bits=32).write(harness.scratch() / "other.er")
    return [bundle(folder) for folder in [family, java_experiment(), other_machine, *recorded.glob("*/_*.er")]]


def bundle_blocks(blocks):
    return b"".join(f"\n@@@ +{observations.KINDS[block.kind][0]} {len(block.rows)}\n".encode() + block.plain() for block in blocks)


def strata():
    """Both as blocks that the fuzzer seals, and as whole files."""
    simulations = [Simulation(seed, seed % 2 == 0, n_steps=3 + seed) for seed in range(4)]
    recorded = harness.scratch()
    for fixture in sorted(TESTS.glob("record/format-2*.tar.zst")):
        subprocess.run(["tar", "--zstd", "-xf", fixture, "-C", recorded], check=True)
    runs = [simulation.blocks() for simulation in simulations] + [observations.read(path) for path in sorted(recorded.iterdir())]
    return [*map(bundle_blocks, runs), bundle(simulations[0].write(harness.scratch() / "run.er"))]


def hpctoolkit():
    seeds = []
    for write in (write_xml.write_v2, write_xml.write_v3, write_v4.write_v4):
        for statistics in (False, True):
            folder = harness.scratch() / "database"
            write(folder, model.example(statistics=statistics))
            seeds.append(bundle(folder))
    return seeds


def single_file(data):
    return b"\n@@@ input 0\n" + data


def perf():
    runs = [make(order=order) for make in (perf_file.two_programs, perf_file.handover, perf_file.every_field) for order in "<>"]
    packed = [perf_file.handover(), perf_file.two_programs()]
    for run, kind in zip(packed, (81, 83)):
        run.compress(kind)
    return [single_file(data) for run in runs + packed for data in (run.as_file(), run.as_pipe(), run.as_file(killed=True))]


def folded():
    return [single_file(text) for text in (b"main;walk;walk 30\nmain;read;vfs_read_[k] 10\r\n# end\n", b"a;b_[i];c_[j] 0.5\n;; 1e3\n")]


def filters():
    """Every string in the tests of filters, and every piece of code in their manual."""
    tests = "".join(path.read_text() for path in sorted((TESTS / "filter").glob("*.c")))
    strings = [text.replace('\\"', '"') for text in re.findall(r'"((?:[^"\\\n]|\\.)+)"', tests)]
    return [text.encode() for text in strings + re.findall("`([^`\n]+)`", (harness.ROOT / "docs/filters.md").read_text())]


def formulas():
    return [b"ioreadbytes / ioreadcnt", b'-min(a, "b c") ^ 2 * (1.5e3 + sum(e.sync))', b"max(abs(x), sqrt(log(y)))"]


def saved_views():
    every_key = (
        "[Strata View]\nVersion=1\nPaths=run.er;\nBaselines=old.er;\nArchiveOnly=true\nPage=files\nSubject=main;walk;\n"
        "From=1\nTo=2000\nVisibleFrom=5\nVisibleTo=900\n"
        "[Filter 1]\nLabel=data\nExpression=FILE == 'data'\nExclude=true\n"
        "[Settings]\nmode=expert;\nderive=rate=ioreadbytes/ioreadcnt;\npath-map=/a=/b;\nstack-depth=3;\n"
        "[Table files]\nShown=iotime;\nHidden=ioreadcnt;\nSort=iotime\nAscending=true\nNumbers=both\nLimit=10\n"
    )
    return [every_key.encode(), *(path.read_bytes() for path in sorted(TESTS.rglob("*.strata-view")))]


# For each fuzzer, its program and its seeds.
FUZZERS = {
    "strata": ("fuzz-recording", strata),
    "gprofng": ("fuzz-recording", gprofng),
    "hpctoolkit": ("fuzz-recording", hpctoolkit),
    "perf": ("fuzz-recording", perf),
    "folded": ("fuzz-recording", folded),
    "filter": ("fuzz-filter", filters),
    "formula": ("fuzz-formula", formulas),
    "code-map": ("fuzz-code-map", jitdump.seeds),
    "saved-view": ("fuzz-saved-view", saved_views),
}


def write_seeds(name, folder):
    """Past findings are seeds too. Returns the files."""
    findings = [path.read_bytes() for path in sorted((TESTS / "fuzz/findings").glob(name + "-*"))]
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(FUZZERS[name][1]() + findings):
        (folder / f"seed-{number}").write_bytes(data)
    return sorted(folder.glob("seed-*"))
