"""How time and memory grow with inputs that are large in other ways than their events: growth.py STRATA

Each is measured at a tenth of its size too.
"""

import subprocess
import sys

from experiments import CLOSE, OPEN, SECOND, WRITE, Experiment
from harness import collect
from large import written
from measure import INPUTS, measure

STRATA = sys.argv[1]


def write_stacks(path, n):
    run = Experiment(length=n * 10**7)
    for i in range(n):
        run.tick((i + 1) * 10**7, stack=";".join(f"level{depth}_{digit}" for depth, digit in enumerate(f"{i:06}")))
    run.write(path)


def write_files(path, n):
    run = Experiment()
    for i in range(n):
        run.io(OPEN, 3, 1000 * i + 1, 1000 * i + 100, name=f"data/{i * 7919 % n}.bin")
        run.io(WRITE, 3, 1000 * i + 200, 1000 * i + 201 + i * 7919 % 500, size=i)
        run.io(CLOSE, 3, 1000 * i + 800, 1000 * i + 900)
    run.write(path)


def write_descendants(path, n):
    for i in range(n + 1):
        run = Experiment(pid=100 + i, ppid=100 if i else 1, start=i * 10**6, command="(fork)" if i else "app")
        for j in range(100):
            run.io(WRITE, 1, run.start + 100 * j + 1, run.start + 100 * j + 50, size=j)
        run.write(path / f"_f{i}.er" if i else path)


def write_long_run(path, minutes):
    run = Experiment(length=minutes * 60 * SECOND)
    for second in range(1, minutes * 60 + 1):
        run.sample(second * SECOND, 10**7)
        run.tick(second * SECOND)
    run.write(path)


def write_debug_info(path, megabytes):
    """One unit of templates, linked in many times under other names; the samples fall in one more."""
    folder = path.with_suffix("")
    folder.mkdir(exist_ok=True)
    (folder / "unit.cc").write_text(
        "#include <map>\n#include <regex>\n#include <unistd.h>\n"
        'extern "C" long work () { std::map<std::string, long> seen; for (long i = 0; i < 2000; i++)\n'
        'seen[std::to_string (i)] += std::regex_match ("ab", std::regex ("a.")) + write (1, "", 0); return 0; }\n'
    )
    (folder / "main.cc").write_text('extern "C" long work (); int main () { work (); }\n')
    subprocess.run(["g++", "-O1", "-g", "-c", "unit.cc"], cwd=folder, check=True)
    command = ["size", "-A", "unit.o"]
    sections = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.splitlines()
    each = sum(int(line.split()[1]) for line in sections if line.startswith(".debug_") and "_str" not in line)
    units = ["unit.o"] * (megabytes * 10**6 // each + 1)
    subprocess.run(["g++", "-g", "main.cc", *units, "-Wl,-z,muldefs", "-o", "large"], cwd=folder, check=True)
    collect([folder / "large"], "-i", "on").rename(path)


CASES = [
    ("distinct stacks", write_stacks, 10**6, [["report", "functions"], ["report", "calltree"]]),
    ("files", write_files, 10**5, [["report", "files"]]),
    ("descendants", write_descendants, 1000, [["report", "processes"]]),
    ("minutes", write_long_run, 48 * 60, [["report", "overview"], ["chart", "timeline", "-o", INPUTS / "chart.png"]]),
    ("MB of DWARF", write_debug_info, 120, [["report", "functions"], ["report", "lines"]]),
]

for title, write, size, commands in CASES:
    paths = [written(write, n) for n in (size // 10, size)]
    for command in commands:
        small, large = (measure(STRATA, *command, path, runs=5) for path in paths)
        print(
            f"{size:>9,} {title:<16} {command[1]:<10} {large.seconds:6.2f} s {large.mib:5.0f} MiB   from a tenth: "
            f"{large.seconds / small.seconds:4.1f}x time, {large.mib / small.mib:4.1f}x memory",
            flush=True,
        )
