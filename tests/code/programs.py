"""Really compiled programs, and experiments whose ticks are put at chosen instructions of them."""

import functools
import re
import shutil
import struct
import subprocess
from pathlib import Path

from experiments import BLOCK, MALLOC, WRITE, Experiment
from harness import scratch

WORKLOADS = Path(__file__).parent / "workloads"
TICK = 10_000_000
PAGE = 4096


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, **options).stdout


def values(result, column):
    """{name: ticks} for the rows that have any."""
    return {row["name"]: row[column] // TICK for row in result["rows"] if row[column]}


def tree(result, column):
    """{"outer;inner": ticks} for the rows of a tree that have any."""
    found, pending = {}, [(row["name"], row) for row in result["rows"]]
    for path, row in pending:
        pending += [(f"{path};{child['name']}", child) for child in row.get("children", [])]
        if row[column]:
            found[path] = row[column] // TICK
    return found


def line_of(source, text):
    return next(i + 1 for i, line in enumerate((WORKLOADS / source).read_text().splitlines()) if text in line)


class Program:
    """A workload, compiled in a folder of its own. What it says of its code comes from binutils."""

    def __init__(self, source, *flags, name="app"):
        self.folder = scratch()
        self.source = Path(shutil.copy(WORKLOADS / source, self.folder))
        self.path = self.folder / name
        run({".cc": "g++", ".f90": "gfortran"}.get(self.source.suffix, "gcc"), *flags, source, "-o", name, cwd=self.folder)
        self.base = 0x7000_0000 if "-shared" in flags else 0x5000_0000 if "-no-pie" not in flags else 0
        self.code = {}
        for line in run("objdump", "-d", "--no-show-raw-insn", self.path).splitlines():
            if heading := re.fullmatch(r"\w+ <(.*)>:", line):
                current = self.code.setdefault(heading[1], {})
            elif instruction := re.fullmatch(r" *(\w+):\t(.*)", line):
                current[int(instruction[1], 16)] = instruction[2]
        # What follows a function's last instruction is padding.
        for code in self.code.values():
            while code and re.search(r"nop|xchg +%ax", code[max(code)]):
                del code[max(code)]

    def at(self, function, pattern="", occurrence=0):
        """The run-time address of an instruction of a function."""
        return self.base + [address for address, text in self.code[function].items() if re.search(pattern, text)][occurrence]

    @functools.cached_property
    def mapping(self):
        segment = re.search(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", run("readelf", "-lW", self.path))
        offset, address, size = (int(number, 16) for number in segment.groups())
        size = -(-(offset % PAGE + size) // PAGE) * PAGE
        return (
            f'<event kind="map" object="segment" tstamp="0.000000000" vaddr="{self.base + address // PAGE * PAGE:#x}" '
            f'size="{size}" pagesz="{PAGE}" foffset="+{offset // PAGE * PAGE:#x}" modes="0x5" chksum="0x0" '
            f'name="{self.path}"/>\n'
        )


class _AddressExperiment(Experiment):
    def stack_packets(self, stack, number):
        words = struct.pack(f"<{len(stack)}Q", *stack[::-1])
        yield self.packet(11, struct.pack("<IQIIQ", 16, number, 16 + len(words), 1, number) + words)


def record(programs, stacks, with_calls=False):
    """An experiment with {(outermost address, …, innermost): ticks}, and perhaps one call of each kind on each stack."""
    experiment = _AddressExperiment()
    for time, (stack, ticks) in enumerate(stacks.items()):
        experiment.tick(time + 1, count=ticks, stack=stack)
        if with_calls:
            experiment.io(WRITE, 1, time, time + 1, 10, stack=stack)
            experiment.wait(time, time + 1, 64, stack=stack)
            experiment.heap(MALLOC, time + 1, 100, 4096 * (time + 1), stack=stack)
    path = experiment.write(scratch() / "run.er")
    (path / "map.xml").write_bytes("".join(program.mapping for program in programs).encode().ljust(BLOCK, b"\0"))
    return path


def record_everywhere(program, functions):
    """An experiment with one tick at each instruction of some functions."""
    return record([program], {(program.base + at,): 1 for name in functions for at in program.code[name]})
