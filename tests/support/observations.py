"""Reads and writes recording format 2 as docs/recording-format.md describes it, with none of Strata's code."""

import ctypes
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path

HEADER = struct.Struct("<4sHHIIIII")
HEADER_SIZE = HEADER.size + 4
MAGIC = b"\x89STR"
MAX_ROWS = 4096
FIRST_EVENT = 32
MASK = (1 << 64) - 1

CALL = "thread time length stack core n_clock_readings cpu_at_end cpu_used tracing_before tracing_after"
COUNTERS = "cpu queued user system minor_faults major_faults voluntary involuntary read written input_blocks output_blocks"
KINDS = {
    "run": (1, "time date flags perf_error perf_paranoid tick_rate fault_period n_cpus page_size n_pages host system machine recorder "
               "boot wall_offset wall_error clock_offset"),
    "string": (2, "id length"),
    "image": (3, "id time pid parent_pid parent origin command folder"),
    "thread": (4, "id time image tid previous is_older"),
    "binary": (5, "id path build_id copy size modified traits"),
    "mapping": (6, "image time address size offset binary file"),
    "stack": (7, "id caller binary offset map_size"),
    "descriptor": (8, "id image fd name file_system type event_id"),
    "note": (9, "code time subject number other_number text"),
    "end": (10, "time wall_offset"),
    "reading": (32, f"thread time seen unchanged_for core {COUNTERS} n_stops own_bytes wait_kind object stack call_length primitive holder"),
    "tick": (33, "thread time stack core flags"),
    "switch": (34, "thread time direction core"),
    "io": (35, f"{CALL} name kind descriptor source_fd bytes offset error"),
    "wait": (36, f"{CALL} kind object primitive outcome key detail ready0 ready1 ready2"),
    "heap": (37, "thread time stack core call size address is_in_place"),
    "fault": (38, "thread time stack core address"),
    "wake": (39, "thread time stack primitive object key n_woken"),
    "openmp_wait": (40, "thread time length waker since_wake"),
}
NAMES = {number: name for name, (number, _) in KINDS.items()}
NO_FILE = 1 << 9

ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_compress.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_size_t


def run_zstd(function, data, room, *level):
    result = ctypes.create_string_buffer(room)
    size = function(result, ctypes.c_size_t(room), data, ctypes.c_size_t(len(data)), *level)
    assert size <= room, "zstd failed"
    return result.raw[:size]


@dataclass
class Block:
    """A row is a dictionary, which may leave out the columns that are 0."""

    kind: str
    rows: list
    text: bytes = b""
    place: range = field(default=range(0), compare=False)  # in the file that it was read from

    def plain(self, more_columns=()):
        columns = [[row.get(name, 0) for row in self.rows] for name in KINDS[self.kind][1].split()] + list(more_columns)
        parts = [bytes([len(columns)])]
        for values in columns:
            least = min(values)
            width = ((max(values) - least).bit_length() + 7) // 8
            parts.append(struct.pack("<BBq", 0, width, least))
            parts += [bytes((value - least) >> 8 * byte & 255 for value in values) for byte in range(width)]
        return b"".join(parts) + self.text


def frame(kind, number, n_rows, plain, version=2):
    packed = run_zstd(ZSTD.ZSTD_compress, plain, 2 * len(plain) + 100, 3)
    header = HEADER.pack(MAGIC, version, kind, number, n_rows, len(plain), len(packed), zlib.crc32(packed))
    return header + struct.pack("<I", zlib.crc32(header)) + packed


def decode(kind, n_rows, plain):
    at, columns = 1, []
    for _ in range(plain[0]):
        coding, width, base = struct.unpack_from("<BBq", plain, at)
        planes = plain[at + 10 : at + 10 + width * n_rows]
        at += 10 + len(planes)
        values = []
        for row in range(n_rows):
            code = int.from_bytes(planes[row::n_rows], "little")
            value = base + (code if coding == 0 else code >> 1 ^ -(code & 1))
            values.append(((value + (1 << 63)) & MASK) - (1 << 63))
            base = value if coding == 1 else base
        columns.append(values)
    return Block(kind, [dict(zip(KINDS[kind][1].split(), row)) for row in zip(*columns)], plain[at:])


def read(folder, name="observations"):
    data, at, blocks = (Path(folder) / name).read_bytes(), 0, []
    while at < len(data):
        magic, version, kind, _, n_rows, plain_size, packed_size, checksum = HEADER.unpack_from(data, at)
        packed = data[at + HEADER_SIZE : at + HEADER_SIZE + packed_size]
        assert (magic, version, checksum) == (MAGIC, 2, zlib.crc32(packed))
        blocks.append(decode(NAMES[kind], n_rows, run_zstd(ZSTD.ZSTD_decompress, packed, plain_size)))
        blocks[-1].place = range(at, at := at + HEADER_SIZE + packed_size)
    return blocks


def write(folder, blocks, encode=lambda block, number: frame(KINDS[block.kind][0], number, len(block.rows), block.plain())):
    folder.mkdir(exist_ok=True)
    frames = [(KINDS[block.kind][0], encode(block, number)) for number, block in enumerate(blocks)]
    (folder / "observations").write_bytes(b"".join(data for _, data in frames))
    (folder / "definitions").write_bytes(b"".join(data for kind, data in frames if kind < FIRST_EVENT))
    return folder


def rows_of(blocks, kind):
    return [row for block in blocks if block.kind == kind for row in block.rows]


def strings_of(blocks):
    strings = {0: b""}
    for block in blocks:
        at = 0
        for row in block.rows if block.kind == "string" else ():
            strings[row["id"]] = block.text[at : (at := at + row["length"])]
    return strings


def with_strings(blocks, strings):
    """The same blocks, with other texts for their strings."""
    for block in blocks:
        if block.kind == "string":
            rows = [{"id": row["id"], "length": len(strings[row["id"]])} for row in block.rows]
            block = Block("string", rows, b"".join(strings[row["id"]] for row in rows))
        yield block
