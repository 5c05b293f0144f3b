"""Writes gprofng experiments from a description, for what no collector here can record or no workload can time."""

import struct
from pathlib import Path

BLOCK = 65536
SECOND = 10**9
ORIGIN = 500 * SECOND
READ, WRITE, OPEN, CLOSE, OTHER = range(5)
FAILED = 5
MALLOC, FREE, REALLOC, MMAP, MUNMAP = range(5)

COMMON = [("LWPID", "q"), ("THRID", "q"), ("CPUID", "i"), ("TSTAMP", "q"), ("FRINFO", "q")]
IO_FIELDS = [("IOTYPE", "i"), ("IOFD", "i"), ("IONBYTE", "q"), ("IORQST", "q"), ("IOOFD", "i"), ("IOFSTYPE", "i")]
LAYOUTS = {
    "profile": (8, [("MSTATE", "i"), ("NTICK", "i")]),
    "iotrace": (19, IO_FIELDS),
    "heaptrace": (5, [("HTYPE", "i"), ("HSIZE", "Q"), ("HVADDR", "Q"), ("HOVADDR", "Q")]),
    "synctrace": (2, [("SRQST", "q"), ("SOBJ", "q")]),
    "hwcounters": (3, [("HWCTAG", "i"), ("HWCINT", "Q")]),
}
TYPE_NAMES = {"i": "INT32", "q": "INT64", "Q": "UINT64"}
CODE = 0x10000


def stamp(time):
    return f"{time // SECOND}.{time % SECOND:09d}"


class Experiment:
    """One process. Times are ns from the start of the run. A stack is "main;walk", outermost first."""

    def __init__(self, length=SECOND, pid=100, ppid=1, start=0, order="<", bits=64, command="app", clock=(10000, 1)):
        self.length, self.pid, self.ppid, self.start = length, pid, ppid, start
        self.order, self.bits, self.command, self.clock = order, bits, command, clock
        self.packets = {}
        self.stacks = {}
        self.functions = {}
        self.counters = []
        self.samples = [(start, [0] * 10)]
        self.log_extra = ""
        self.ending = "exit"

    def stack_id(self, stack):
        return self.stacks.setdefault(stack, len(self.stacks) + 1) if stack else 0

    def add(self, file, time, values, stack="main", tid=None, cpu=0, text=b""):
        kind, fields = LAYOUTS[file]
        tid = self.pid if tid is None else tid
        codes = self.order + "".join(code for _, code in COMMON + fields)
        body = struct.pack(codes, tid, tid, cpu, ORIGIN + time, self.stack_id(stack), *values) + text + b"\0"
        self.packets.setdefault(file, []).append(self.packet(kind, b"\0" * 4 + body))

    def packet(self, kind, body):
        size = (4 + len(body) + 7) // 8 * 8
        return struct.pack(self.order + "HH", size, kind) + body.ljust(size - 4, b"\0")

    def tick(self, time, state=10, count=1, **options):
        self.add("profile", time, [state, count], **options)

    def io(self, kind, fd, start, end, size=0, name="", source=0, **options):
        self.add("iotrace", end, [kind, fd, size, ORIGIN + start, source, 0], text=name.encode(), **options)

    def heap(self, kind, time, size, address, old=0, **options):
        self.add("heaptrace", time, [kind, size, address, old], **options)

    def wait(self, start, end, address, **options):
        self.add("synctrace", end, [ORIGIN + start, address], **options)

    def count(self, time, counter, value, **options):
        if counter not in self.counters:
            self.counters.append(counter)
        self.add("hwcounters", time, [self.counters.index(counter), value], **options)

    def sample(self, time, *states):
        """The ns spent in each state since the last sample."""
        added = list(states) + [0] * (10 - len(states))
        self.samples.append((time, [before + more for before, more in zip(self.samples[-1][1], added)]))

    def blocks(self, packets):
        blocks = [bytearray()]
        for packet in packets:
            if len(blocks[-1]) + len(packet) > BLOCK:
                blocks.append(bytearray())
            blocks[-1] += packet
        return b"".join(block.ljust(BLOCK, b"\0") for block in blocks if block)

    def stack_packets(self, stack, number):
        """Long stacks are split into linked lists, as one packet holds only so many words."""
        word = "Q" if self.bits == 64 else "I"
        names = stack.split(";")[::-1]
        words = [CODE + 16 * self.functions.setdefault(name, len(self.functions)) for name in names]
        for part, first in enumerate(range(0, len(words), 2000)):
            ident = number + (part << 40)
            linked = first + 2000 < len(words)
            body = struct.pack(f"{self.order}{len(words[first:first + 2000])}{word}", *words[first : first + 2000])
            body += struct.pack("<Q", ident + (1 << 40)) if linked else b""
            section = struct.pack(self.order + "IIQ", 16 + len(body), 1 | linked << 31, ident) + body
            if part == 0:
                yield self.packet(11, struct.pack(self.order + "IQ", 16, number) + section)
            else:
                yield self.packet(17, section[4:])

    def declaration(self, file):
        kind, fields = LAYOUTS[file]
        lines, offset = [], 8
        for name, code in COMMON + fields:
            lines.append(f'<field name="{name}" offset="{offset}" type="{TYPE_NAMES[code]}"/>')
            offset += struct.calcsize(code)
        if file == "iotrace":
            lines.append(f'<field name="IOFNAME" offset="{offset}" type="STRING"/>')
        layout = f'<profdata fname="{file}"/>\n<profpckt kind="{kind}">\n' + "\n".join(lines) + "\n</profpckt>\n"
        if file == "hwcounters":
            form = '<profile name="hwcounter" cpuver="0" hwcname="{0}" int_name="{0}" interval="1000" tag="{1}" memop="0"/>\n'
            return "".join(form.format(name, tag) for tag, name in enumerate(self.counters)) + layout
        settings = f' ptimer="{self.clock[0]}" numstates="{self.clock[1]}"' if file == "profile" else ""
        return f'<profile name="{file}"{settings}>\n{layout}</profile>\n'

    def log(self):
        arch = "x86_64" if self.order == "<" else "sparcv9"
        facts = {"pid": self.pid, "ppid": self.ppid, "wsize": self.bits}
        return (
            '<experiment version="12.4">\n<collector>2.44</collector>\n</experiment>\n'
            f'<system hostname="demo" arch="{arch}" os="Linux 6.1" pagesz="4096" npages="1000">\n'
            '<cpu id="0" clk="1000"/>\n<cpu id="1" clk="1000"/>\n</system>\n'
            + "".join(f'<process {key}="{value}"></process>\n' for key, value in facts.items())
            + f"<process>{self.command}</process>\n"
            + "".join(self.declaration(file) for file in self.packets)
            + '<dataptr name="frameinfo" format="binary"/>\n'
            + f'<event kind="run" tstamp="{stamp(ORIGIN + self.start)}" time="1700000000" tm_zone="0"/>\n'
            + self.log_extra
            + "".join(
                f'<event kind="sample" tstamp="{stamp(time - self.start)}" id="{i}" label="periodic"/>\n'
                for i, (time, _) in enumerate(self.samples)
            )
            + (f'<event kind="{self.ending}" tstamp="{stamp(self.length)}"/>\n' if self.ending else "")
        )

    def overview(self):
        word = "q" if self.bits == 64 else "i"
        records = []
        for time, states in self.samples:
            times = [ORIGIN + time, ORIGIN + self.start, 0, time - self.start, *states] + [0] * 6
            words = [part for value in times for part in divmod(value, SECOND)] + [0] * 22
            records.append(struct.pack(f"{self.order}Ii62{word}", self.pid, 1, *words))
        return b"".join(records)

    def write(self, folder):
        folder = Path(folder)
        folder.mkdir(parents=True)
        if self.samples[-1][0] < self.start + self.length:
            self.sample(self.start + self.length)
        stacks = [packet for stack, number in self.stacks.items() for packet in self.stack_packets(stack, number)]
        form = '<event kind="map" object="function" tstamp="0.000000000" vaddr="{:#x}" size="16" name="{}"/>\n'
        mappings = "".join(form.format(CODE + 16 * i, name) for name, i in self.functions.items())
        files = {file: self.blocks(packets) for file, packets in self.packets.items()}
        files["data.frameinfo"] = self.blocks(stacks)
        files["overview"] = self.overview()
        for name, text in ("log.xml", self.log()), ("map.xml", mappings):
            data = text.encode()
            files[name] = data.ljust((len(data) // BLOCK + 1) * BLOCK - 1, b"\0") + b"\n"
        for name, data in files.items():
            (folder / name).write_bytes(data)
        return folder
