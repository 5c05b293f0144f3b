"""Writes jitdump files, as tools/perf/Documentation/jitdump-specification.txt in Linux describes them."""

import struct

V8_MARK = 0xDEADBEEF


class Dump:
    def __init__(self, order="<", padding=0):
        self.order = order
        self.data = self.pack("6I2Q", 0x4A695444, 1, 40, 62, padding, 1, 0, 0)

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def add(self, kind, time, body):
        self.data += self.pack("2IQ", kind, 16 + len(body), time) + body
        return self

    def load(self, start, size, name, number=0, time=0):
        return self.add(0, time, self.pack("2I4Q", 1, 1, start, start, size, number) + name + b"\0" + bytes(size))

    def move(self, old, new, size, number=0, time=0):
        return self.add(1, time, self.pack("2I5Q", 1, 1, new, old, new, size, number))

    def lines(self, start, *entries):
        """Each entry is an address, a file and a line."""
        packed = b"".join(self.pack("Q2I", address, line, 0) + file + b"\0" for address, file, line in entries)
        return self.add(2, 0, self.pack("2Q", start, len(entries)) + packed)


def seeds():
    """For the fuzzer, which looks at addresses from 0x1000 on."""
    dumps = [Dump(), Dump(">", V8_MARK)]
    for dump in dumps:
        dump.lines(0x1000, (0x1000, b"a.js", 3), (0x1050, b"\xff", 4)).load(0x1000, 96, b"first", 1, time=10)
        dump.move(0x1000, 0x1200, 96, 1, time=20).load(0x1010, 32, b"second", 2, time=30).add(3, 40, b"")
    return [b"1000 40 first one\n0x1020 0x100 second\r\n\n1300 8 caf\xe9", *(dump.data for dump in dumps)]
