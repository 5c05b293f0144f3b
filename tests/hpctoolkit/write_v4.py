"""Writes a model as meta.db, profile.db, cct.db and trace.db."""

import struct
from pathlib import Path

from model import START, statistics_of

KINDS = ["SUMMARY", "CORE", "THREAD", "RANK", "NODE", "GPUSTREAM"]
# (formula, how it combines), in the order of statistics_of().
SUMMARIES = [("$$", 0), ("1", 0), ("($$^2)", 0), ("$$", 1), ("$$", 2)]
ENTRY_ID = 5


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


class File:
    """Appends blocks to a file, and returns their positions."""

    def __init__(self, path, tag, n_sections):
        self.stream = open(path, "wb")
        self.stream.write(b"HPCTOOLKIT" + tag + bytes([4, 0]) + bytes(16 * n_sections))

    def add(self, block):
        self.stream.write(bytes(-self.stream.tell() % 8))
        position = self.stream.tell()
        self.stream.write(block)
        return position

    def text(self, text):
        return self.add(text.encode() + b"\0")

    def close(self, sections, footer):
        pairs = b"".join(pack("QQ", len(section), self.add(section)) for section in sections)
        self.stream.write(footer)
        self.stream.seek(16)
        self.stream.write(pairs)
        self.stream.close()


def thread_metric_id(metric):
    """Not the summary's id, which a reader must keep apart."""
    return 2 * metric + 1


def metrics_section(meta, database, padding):
    scope = meta.add(pack("QBB6x", meta.text("execution"), 2, 255))
    kinds = SUMMARIES if database.statistics else SUMMARIES[:1]
    records = []
    for index, name in enumerate(database.metrics):
        instance = meta.add(pack("QH6x", scope, thread_metric_id(index)) + padding)
        summaries = [pack("QQBxH4x", scope, meta.text(f), c, 5 * index + i) + padding for i, (f, c) in enumerate(kinds)]
        records.append(pack("QQQHH4x", meta.text(name), instance, meta.add(b"".join(summaries)), 1, len(kinds)) + padding)
    strides = [size + len(padding) for size in (32, 16, 24)]
    return pack("QIBBBxQHB", meta.add(b"".join(records)), len(records), *strides, scope, 1, 16)


def table(meta, keys, record_of, padding):
    """Returns a table's section, and the position of each key's record."""
    keys = list(dict.fromkeys(keys))
    records = [record_of(key) + padding for key in keys]
    start, stride = meta.add(b"".join(records)), len(records[0])
    return pack("QIH", start, len(keys), stride), {key: start + i * stride for i, key in enumerate(keys)}


def write_meta(path, database, ids, padding):
    meta = File(path, b"meta", 8)
    nodes = [node for node, _ in database.walk()]

    def named(text):
        return pack("8xQ", meta.text(text))

    def function_of(node):
        return node.name, node.module, node.file, node.line

    def function(key):
        return pack("QQQQI4x", meta.text(key[0]), modules[key[1]], 0, files[key[2]], key[3])

    modules_section, modules = table(meta, (node.module for node in nodes), named, padding)
    files_section, files = table(meta, (node.file for node in nodes), named, padding)
    functions_section, functions = table(meta, (function_of(node) for node in nodes if node.name), function, padding)

    records = {}
    for node in reversed(nodes):
        children = b"".join(records.pop(child) for child in node.children)
        words = pack("Q", functions[function_of(node)]) if node.name else pack("QI4x", files[node.file], node.line)
        shape = {"call": (1, 1, 0), "inline": (1, 2, 0), "loop": (2, 0, 1), "line": (2, 0, 2)}[node.kind]
        head = pack("QQI4BH6x", len(children), meta.add(children), ids[node], *shape, len(words + padding) // 8, 0)
        records[node] = head + words + padding
    main = records[database.main]
    entry = meta.add(pack("QQIH2xQ", len(main), meta.add(main), ENTRY_ID, 1, meta.text("main thread")))

    general = pack("QQ", meta.text("work"), meta.text(""))
    kinds = pack("QB", meta.add(b"".join([pack("Q", meta.text(kind)) for kind in KINDS])), len(KINDS))
    metrics = metrics_section(meta, database, padding)
    tables = [modules_section, files_section, functions_section]
    meta.close([general, kinds, metrics, pack("QHB", entry, 1, 32), b"", *tables], b"_meta.db")


def sparse(values):
    """{context id: {metric id: value}} as the counts, values and index of one profile."""
    index, cells = [], []
    for context in sorted(values):
        run = [pack("Hd", metric, value) for metric, value in sorted(values[context].items()) if value]
        if run:
            index.append(pack("IQ", context, len(cells)))
            cells += run
    return len(cells), b"".join(cells), len(index), b"".join(index)


def identifiers(rank, number):
    last = ("GPUSTREAM", number - 500) if number >= 500 else ("THREAD", number)
    parts = [("NODE", 0), ("CORE", 1000 - rank % 1000), ("RANK", rank), last]
    return pack("H6x", len(parts)) + b"".join(pack("BxHIQ", KINDS.index(kind), 0, n, n) for kind, n in parts)


def write_profiles(path, database, costs, lanes, padding):
    file = File(path, b"prof", 2)
    metrics = range(len(database.metrics))
    copies = len(lanes) // len(database.threads)

    def summarize(cost):
        n_kinds = len(SUMMARIES) if database.statistics else 1
        kept = [statistics_of(database.by_thread(cost, metric))[:n_kinds] for metric in metrics]
        return {5 * metric + i: copies * value for metric in metrics for i, value in enumerate(kept[metric])}

    def record(block, names, flags):
        n_values, values, n_contexts, index = block
        return pack("QQI4xQQI4x", n_values, file.add(values), n_contexts, file.add(index), names, flags) + padding

    blocks = [
        sparse({id: {thread_metric_id(m): cost[m, thread] for m in metrics} for id, cost in costs.items()})
        for thread in range(len(database.threads))
    ]
    records = [record(sparse({id: summarize(cost) for id, cost in costs.items()}), 0, 1)]
    tuples = [file.add(identifiers(*name)) for _, name in lanes]
    records += [record(blocks[thread], names, 0) for (thread, _), names in zip(lanes, tuples)]
    file.close([pack("QIB", file.add(b"".join(records)), len(records), len(records[0])), b""], b"_prof.db")


def write_cct(path, database, costs, lanes):
    file = File(path, b"ctxt", 1)
    records = []
    for id in range(max(costs) + 1):
        cost, index, cells = costs.get(id, {}), [], []
        for metric in sorted({metric for metric, _ in cost}):
            index.append(pack("HQ", thread_metric_id(metric), len(cells)))
            cells += [pack("Id", i + 1, cost[metric, t]) for i, (t, _) in enumerate(lanes) if (metric, t) in cost]
        values = file.add(b"".join(cells))
        records.append(pack("QQH6xQ", len(cells), values, len(index), file.add(b"".join(index))))
    file.close([pack("QIB", file.add(b"".join(records)), len(records), 32)], b"__ctx.db")


def write_traces(path, database, ids, lanes):
    file = File(path, b"trce", 1)
    traces = {
        thread: b"".join(pack("QI", START + time, ids[node]) for time, node in trace)
        for thread, trace in database.traces.items()
    }
    headers = []
    for index, (thread, _) in enumerate(lanes):
        start = file.add(traces.get(thread, b""))
        headers.append(pack("I4xQQ", index + 1, start, start + len(traces.get(thread, b""))))
    section = pack("QIB3xQQ", file.add(b"".join(headers)), len(headers), 24, *database.time_range())
    file.close([section], b"trace.db")


def write_v4(folder, database, padding=0, copies=1, cct=True):
    """padding lengthens every record, as a later minor version may. copies repeats all threads as further ranks."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    nodes = [node for node, _ in database.walk()]
    # Neither the ids nor the threads are in order, as in real files.
    ids = {node: ENTRY_ID + 2 * (len(nodes) - i) for i, node in enumerate(nodes)} | {None: 0}
    n_ranks = 1 + max(rank for rank, _ in database.threads)
    lanes = [(t, (copy * n_ranks + r, n)) for copy in range(copies) for t, (r, n) in enumerate(database.threads)][::-1]
    costs = {ids[node]: cost for node, cost in database.inclusive().items()}
    # The second is an instruction: it has values, but is not in the tree.
    costs[ENTRY_ID] = costs[ENTRY_ID + 1] = costs[0]

    write_meta(folder / "meta.db", database, ids, bytes(padding))
    write_profiles(folder / "profile.db", database, costs, lanes, bytes(padding))
    if cct:
        write_cct(folder / "cct.db", database, costs, lanes)
    if database.traces:
        write_traces(folder / "trace.db", database, ids, lanes)
    return folder
