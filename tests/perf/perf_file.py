"""Writes perf.data files by hand, in either byte order, as a file or as a pipe's stream."""

import struct
import subprocess
from dataclasses import dataclass, field

IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK = (1 << bit for bit in range(12))
REGS_USER, STACK_USER, IDENTIFIER = 1 << 12, 1 << 13, 1 << 16
# The frame pointer, the stack pointer and the instruction pointer of x86.
REGISTERS = 0b111 << 6
USUAL = IP | TID | TIME | ID | CPU | PERIOD | CALLCHAIN
HARDWARE, SOFTWARE, TRACEPOINT = 0, 1, 2
EXCLUDE_KERNEL, FREQUENCY, SAMPLE_ID_ALL, CONTEXT_SWITCH = 5, 10, 18, 26
IN_KERNEL, IN_USER = 1, 2
KERNEL_MARK, USER_MARK, DEFERRED_MARK = 2**64 - 128, 2**64 - 512, 2**64 - 640
BUILD_IDS, HOST, RELEASE, ARCHITECTURE, N_CPUS, EVENT_NAMES = 2, 3, 4, 6, 7, 12
MS = 10**6
START = 1000 * MS
KERNEL = 0xFFFFFFFF81000000

COMMON_FIELDS = [("unsigned short common_type", 2), ("unsigned char common_flags", 1), ("unsigned char n", 1), ("int common_pid", 4)]
SWITCH_FIELDS = [("pid_t prev_pid", 4), ("pid_t next_pid", 4), ("long prev_state", 8)]
WAKING_FIELDS = [("pid_t pid", 4)]


@dataclass
class Event:
    name: str
    type: int = SOFTWARE
    config: int = 0
    fields: int = USUAL
    period: int = MS
    flags: tuple = ()
    read_format: int = 0
    branch_type: int = 0
    layout: list = field(default_factory=list)  # of a tracepoint
    id: int = 0

    def format_text(self):
        lines, offset = [], 0
        for name, size in COMMON_FIELDS + self.layout:
            lines.append(f"\tfield:{name};\toffset:{offset};\tsize:{size};\tsigned:1;\n")
            offset += size
        return f"name: {self.name.split(':')[1]}\nID: {self.config}\nformat:\n{''.join(lines)}\nprint fmt: \"\"\n".encode()


def padded(text):
    data = text if isinstance(text, bytes) else text.encode()
    return data + bytes(8 - len(data) % 8)


class Recording:
    """Times are ns from START, and a time of None is that of a record which perf makes up."""

    def __init__(self, *events, order="<"):
        self.events, self.order, self.records = events or (Event("cpu-clock"),), order, []
        self.build_ids = {}
        for number, event in enumerate(self.events):
            event.id = 100 + number

    def pack(self, form, *values):
        return struct.pack(self.order + form, *values)

    def record(self, kind, body, misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def note(self, kind, body, time, pid=0, tid=0, misc=IN_USER, cpu=0):
        event = self.events[0]
        parts = {TID: self.pack("ii", pid, tid), TIME: self.pack("Q", 0 if time is None else START + time)}
        parts |= {ID: self.pack("Q", event.id), CPU: self.pack("II", cpu, 0), IDENTIFIER: self.pack("Q", event.id)}
        self.records.append(self.record(kind, body + b"".join(part for bit, part in parts.items() if event.fields & bit), misc))

    def name(self, pid, tid, name, time=None, is_exec=False):
        self.note(3, self.pack("ii", pid, tid) + padded(name), time, pid, tid, misc=is_exec << 13)

    def map(self, pid, address, size, path, time=None, offset=0, is_data=False):
        body = self.pack("iiQQQ", pid, pid, address, size, offset) + padded(str(path))
        self.note(1, body, time, pid, pid, misc=(IN_KERNEL if pid == -1 else IN_USER) | is_data << 13)

    def fork(self, pid, tid, parent_pid, parent_tid, time):
        self.note(7, self.pack("iiiiQ", pid, parent_pid, tid, parent_tid, START + time), time, pid, tid, misc=0)

    def exit(self, pid, tid, time):
        self.note(4, self.pack("iiiiQ", pid, pid, tid, tid, START + time), time, pid, tid, misc=0)

    def switch(self, pid, tid, time, out=False, preempted=False):
        self.note(14, b"", time, pid, tid, misc=out << 13 | preempted << 14)

    def sample(self, pid, tid, time, chain, event=0, period=MS, address=0, raw=b"", counters=(), branches=(), cpu=0):
        """The chain runs leaf first, with its marks."""
        event = self.events[event]
        ip = next(entry for entry in chain if entry < DEFERRED_MARK)
        raw += bytes(-(len(raw) + 4) % 8)
        parts = {
            IDENTIFIER: self.pack("Q", event.id),
            IP: self.pack("Q", ip),
            TID: self.pack("ii", pid, tid),
            TIME: self.pack("Q", START + time),
            ADDR: self.pack("Q", address),
            ID: self.pack("Q", event.id),
            CPU: self.pack("II", cpu, 0),
            PERIOD: self.pack("Q", period),
            READ: self.pack("Q", len(counters)) + b"".join(self.pack("QQ", value, 100 + i) for i, value in enumerate(counters)),
            CALLCHAIN: self.pack(f"{len(chain) + 1}Q", len(chain), *chain),
            RAW: self.pack("I", len(raw)) + raw,
            BRANCH_STACK: self.pack("Q", len(branches)) + b"".join(self.pack("QQQ", *branch, 0) for branch in branches),
            REGS_USER: self.pack("4Q", 2, 0x9010, 0x9000, ip),
            STACK_USER: self.pack("6Q", 32, ip, ip, 0, ip, 32),
        }
        body = b"".join(part for bit, part in parts.items() if event.fields & bit)
        self.records.append(self.record(9, body, IN_KERNEL if chain[0] == KERNEL_MARK else IN_USER))

    def trace(self, pid, tid, time, chain, event, *values, in_interrupt=False):
        form = "".join({4: "i", 8: "q"}[size] for _, size in self.events[event].layout)
        raw = self.pack("HBBi" + form, self.events[event].config, 8 * in_interrupt, 0, tid, *values)
        self.sample(pid, tid, time, chain, event, period=1, raw=raw)

    def compress(self, kind, piece=100):
        """All records become one stream, cut without regard to where they end."""
        stream = subprocess.run(["zstd", "-c"], input=b"".join(self.records), capture_output=True, check=True).stdout
        pieces = [stream[at : at + piece] for at in range(0, len(stream), piece)]
        self.records = [self.record(81, data) if kind == 81 else self.record(83, self.pack("Q", len(data)) + padded(data)) for data in pieces]

    def attribute(self, event, size):
        flags = sum(1 << (bit if self.order == "<" else 63 - bit) for bit in {SAMPLE_ID_ALL, *event.flags})
        start = self.pack("IIQQQQQ", event.type, size, event.config, event.period, event.fields, event.read_format, flags)
        return (start + bytes(24) + self.pack("QQ", event.branch_type, REGISTERS)).ljust(size, b"\0")[:size]

    def string(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def features(self, size):
        names = (self.attribute(event, size) + self.pack("I", 1) + self.string(event.name) + self.pack("Q", event.id) for event in self.events)
        ids = (self.record(0, self.pack("i", -1) + bytes.fromhex(id).ljust(24, b"\0") + padded(str(path)), IN_USER) for path, id in self.build_ids.items())
        return {
            BUILD_IDS: b"".join(ids),
            HOST: self.string("elsewhere"),
            RELEASE: self.string("1.2.3"),
            ARCHITECTURE: self.string("x86_64"),
            N_CPUS: self.pack("II", 1, 1),
            EVENT_NAMES: self.pack("II", len(self.events), size) + b"".join(names),
        }

    def formats(self):
        return padded(b"".join(self.pack("Q", 0) + event.format_text() for event in self.events if event.layout))

    def as_file(self, size=128, killed=False):
        magic, data = self.pack("Q", int.from_bytes(b"PERFILE2", "little")), b"".join(self.records)
        ids = b"".join(self.pack("Q", event.id) for event in self.events)
        attributes = b"".join(self.attribute(event, size) + self.pack("QQ", 104 + 8 * i, 8) for i, event in enumerate(self.events))
        start, features = 104 + len(ids) + len(attributes), {1: self.formats(), **self.features(size)}
        header = self.pack("8Q", 104, size + 16, 104 + len(ids), len(attributes), start, 0 if killed else len(data), 0, 0)
        header += self.pack("4Q", sum(1 << bit for bit in features), 0, 0, 0)
        table, offset = b"", start + len(data) + 16 * len(features)
        for section in features.values():
            table += self.pack("QQ", offset, len(section))
            offset += len(section)
        return magic + header + ids + attributes + data + (b"" if killed else table + b"".join(features.values()))

    def as_pipe(self, size=128):
        parts = [self.pack("QQ", int.from_bytes(b"PERFILE2", "little"), 16)]
        parts += [self.record(64, self.attribute(event, size) + self.pack("Q", event.id)) for event in self.events]
        parts += [self.record(80, self.pack("Q", bit) + section) for bit, section in self.features(size).items()]
        parts += [self.record(66, self.pack("II", len(self.formats()), 0)) + self.formats()]
        return b"".join(parts + self.records)


LIBRARY, PROGRAM = 0x7000000, 0x400000


def two_programs(**options):
    """The shell has 3 ms in libshell.so, and its child 1 ms there; after an exec, that has 5 ms in the program “tool”."""
    run = Recording(**options)
    run.name(10, 10, "shell")
    run.map(10, LIBRARY, 0x1000, "/nowhere/libshell.so")
    for time in (1, 2, 3):
        run.sample(10, 10, time * MS, [USER_MARK, LIBRARY + 16])
    # A CPU's buffer is written after that of another, so the samples come before the changes that they follow.
    run.sample(11, 11, 5 * MS, [USER_MARK, LIBRARY + 16])
    for time in range(8, 13):
        run.sample(11, 11, time * MS, [USER_MARK, LIBRARY + 16])
    run.records.append(run.record(68, b""))
    run.fork(11, 11, 10, 10, 4 * MS)
    run.name(11, 11, "tool", 6 * MS, is_exec=True)
    run.map(11, LIBRARY, 0x1000, "/nowhere/tool", 7 * MS)
    run.exit(11, 11, 13 * MS)
    return run


def handover(**options):
    """Main runs for 10 ms, starts a worker and sleeps. That starts after 2 ms, runs for 30 with a break of 5, and wakes
    main, which gets a CPU 3 ms later and runs for 10 more."""
    run = Recording(
        Event("cpu-clock", flags=(CONTEXT_SWITCH,)),
        Event("sched:sched_switch", TRACEPOINT, 316, USUAL | RAW, 1, layout=SWITCH_FIELDS),
        Event("sched:sched_waking", TRACEPOINT, 317, USUAL | RAW, 1, layout=WAKING_FIELDS),
        **options,
    )
    here = [USER_MARK, PROGRAM + 16]
    run.name(10, 10, "main", 0, is_exec=True)
    run.map(10, PROGRAM, 0x1000, "/nowhere/main", 0)
    run.fork(10, 11, 10, 10, 10 * MS)
    run.name(10, 11, "worker", 10 * MS)
    run.trace(10, 10, 10 * MS, here, 1, 10, 0, 1)
    run.switch(10, 10, 10 * MS, out=True)
    run.switch(10, 11, 12 * MS)
    run.trace(10, 11, 22 * MS, here, 1, 11, 0, 0x100)
    run.switch(10, 11, 22 * MS, out=True, preempted=True)
    run.switch(10, 11, 27 * MS)
    run.trace(10, 11, 47 * MS, here, 2, 10)
    run.exit(10, 11, 47 * MS)
    run.switch(10, 10, 50 * MS)
    run.exit(10, 10, 60 * MS)
    for tid, time in (10, 5), (11, 15), (11, 30), (10, 55):
        run.sample(10, tid, time * MS, here)
    return run


def every_field(**options):
    """A little of all else that a file can hold, for a fuzzer to start from."""
    fields = USUAL | IDENTIFIER | ADDR
    run = Recording(
        Event("cycles", HARDWARE, 0, fields | READ | BRANCH_STACK, read_format=0b1100, branch_type=1 << 11),
        Event("cpu-clock", fields=fields | REGS_USER | STACK_USER, flags=(FREQUENCY, EXCLUDE_KERNEL)),
        Event("offcpu-time", SOFTWARE, 10, fields | RAW),
        **options,
    )
    run.build_ids = {"/nowhere/main": "ab" * 20}
    run.map(-1, KERNEL, 0x1000, "[kernel.kallsyms]_text", offset=KERNEL)
    run.map(-1, KERNEL + 0x1000, 0x1000, "/nowhere/some-driver.ko.xz")
    run.note(10, run.pack("iiQQQ", 10, 10, PROGRAM, 0x1000, 0) + b"\x14".ljust(32, b"\1") + padded("/nowhere/main"), 0, misc=IN_USER | 1 << 14)
    run.note(17, run.pack("QIHH", KERNEL + 0x2000, 16, 1, 0) + padded("bpf_prog"), 0)
    run.map(10, LIBRARY, 0x1000, "//anon", 0)
    run.map(10, 0x9000, 0x1000, "[stack]", 0, is_data=True)
    run.note(15, run.pack("ii", 0, 0), 0, 10, 10)
    run.sample(10, 10, MS, [KERNEL_MARK, KERNEL, KERNEL + 0x1001, KERNEL + 0x2001], counters=(5, 6), branches=[(PROGRAM, LIBRARY)])
    run.sample(10, 10, 2 * MS, [USER_MARK, PROGRAM], 1, address=0x9008)
    run.sample(10, 10, 3 * MS, [USER_MARK, LIBRARY], 2, raw=run.pack("ii4Q", 10, 10, MS, 2, USER_MARK, PROGRAM))
    run.sample(10, 10, 4 * MS, [KERNEL_MARK, KERNEL, DEFERRED_MARK, 7], counters=(8, 9))
    run.note(22, run.pack("3Q", 7, 1, PROGRAM), 5 * MS, 10, 10)
    run.note(2, run.pack("QQ", 100, 1), 6 * MS)
    return run
