"""Writes a model as a database of version 2 or 3: experiment.xml and the binary files beside it."""

import struct
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import quoteattr

from model import START, statistics_of

# In the order of statistics_of().
SUFFIXES = ["Sum", "Mean:num-src", "StdDev:accum2", "Min", "Max"]
IDLE_TRACE_ID = 1


def pack(layout, *values):
    return struct.pack(">" + layout, *values)


class Experiment:
    """Numbers the nodes in document order. costs holds each one's inclusive Counter, from node 1."""

    def __init__(self, database, version):
        self.database, self.version = database, version
        self.suffixes = SUFFIXES if database.statistics else SUFFIXES[:1]
        self.tables = {"LoadModule": {}, "File": {}, "Procedure": {}}
        self.trace_ids = {None: IDLE_TRACE_ID}
        self.inclusive = database.inclusive()
        self.costs = [self.inclusive[None]]
        self.body = [self.values(self.costs[0])]
        self.open("PF", Counter(), self.place("<no activity>", "/lib/libhpcrun.so", "<unknown file>"))
        self.open("S", Counter(), f'l="0" it="{IDLE_TRACE_ID}"')
        self.body.append("</S></PF>")
        pending = [database.main]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                self.body.append(item)
            else:
                pending += [self.start(item), *reversed(item.children)]

    def summary(self, costs):
        """(metric id, value) for the inclusive columns."""
        for metric in range(len(self.database.metrics)):
            kept = statistics_of(self.database.by_thread(costs, metric))[: len(self.suffixes)]
            yield from ((2 + 10 * metric + 2 * i, value) for i, value in enumerate(kept) if value)

    def values(self, costs):
        return "".join(f'<M n="{id}" v="{value:g}"/>' for id, value in self.summary(costs) if self.version == 2)

    def place(self, name, module, file):
        tables = zip(self.tables.values(), (module, "./" + file if file.startswith("src/") else file, name))
        return 'lm="{}" f="{}" n="{}"'.format(*(table.setdefault(key, 3 + 2 * len(table)) for table, key in tables))

    def open(self, tag, costs, attributes):
        self.costs.append(costs)
        self.body.append(f'<{tag} i="{len(self.costs)}" s="0" {attributes}>{self.values(costs)}')

    def start(self, node):
        """Returns what closes the node after its children."""
        if node.kind == "line":
            self.trace_ids[node] = 7 + 3 * len(self.trace_ids)
            self.open("S", Counter(node.costs), f'l="{node.line}" it="{self.trace_ids[node]}"')
            self.body.append("</S>")
            if not node.children:
                return ""
            self.open("C", self.inclusive[node] - Counter(node.costs), f'l="{node.line}"')
            return "</C>"
        tag = {"call": "PF", "inline": "Pr", "loop": "L"}[node.kind]
        where = self.place(node.name, node.module, node.file) if node.name else ""
        self.open(tag, self.inclusive[node], f'l="{node.line}" {where}')
        return f"</{tag}>"

    def header(self):
        metrics, columns = [], []
        for m, name in enumerate(self.database.metrics):
            for twin, (letter, flavor) in enumerate([("I", "inclusive"), ("E", "exclusive")]):
                columns.append(f'<MetricDB i="{2 * m + twin}" db-id="{2 * m + twin}" n="{name} ({letter})"/>')
                metrics += [
                    f'<Metric i="{2 + 10 * m + 2 * i + twin}" n="{name}:{suffix} ({letter})" v="derived-incr" t="{flavor}"/>'
                    for i, suffix in enumerate(self.suffixes)
                ]
        first, last = self.database.time_range()
        yield from ["<MetricTable>", *metrics, "</MetricTable><MetricDBTable>", *columns, "</MetricDBTable>"]
        yield f'<TraceDBTable><TraceDB db-min-time="{first // 1000}" db-max-time="{last // 1000}"/></TraceDBTable>'
        for tag, table in self.tables.items():
            rows = "".join(f'<{tag} i="{id}" n={quoteattr(name)}/>' for name, id in table.items())
            yield f"<{tag}Table>{rows}</{tag}Table>"

    def write(self, folder, files=""):
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lines = [
            '<?xml version="1.0"?>\n<!DOCTYPE HPCToolkitExperiment [<!ELEMENT M EMPTY>]>',
            f'<HPCToolkitExperiment version="{self.version}.0"><Header n="work"/><SecCallPathProfile i="0" n="work">',
            f"<SecHeader>{files}",
            *self.header(),
            "</SecHeader><SecCallPathProfileData>",
            *self.body,
            "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>",
        ]
        (folder / "experiment.xml").write_text("\n".join(lines))
        return folder

    def records(self, thread):
        trace = self.database.traces[thread]
        return b"".join(pack("QI", (START + time) // 1000, self.trace_ids[node]) for time, node in trace)


def write_parts(folder, parts, loose_name, merged_name):
    """parts maps (rank, number) to a file's bytes."""
    if merged_name is None:
        for (rank, number), data in parts.items():
            (folder / loose_name.format(f"my-work-1-{rank:06}-{number:03}-a8c00270-4711-0")).write_bytes(data)
        return
    position, index = 8 + 16 * len(parts), b""
    for name, data in parts.items():
        index += pack("IIQ", *name, position)
        position += len(data)
    whole = pack("II", 1, len(parts)) + index + b"".join(parts.values()) + pack("Q", 0xFFFFFFFFDEADF00D)
    (folder / merged_name).write_bytes(whole)


def write_v2(folder, database, merged=False):
    experiment = Experiment(database, 2)
    folder = experiment.write(folder)
    metrics = range(len(database.metrics))
    header = b"HPCPROF-metricdb__00.10b" + pack("II", len(experiment.costs), 2 * len(metrics))
    values = {
        name: header + b"".join(pack("dd", costs[m, thread], 0) for costs in experiment.costs for m in metrics)
        for thread, name in enumerate(database.threads)
    }
    trace_header = b"HPCRUN-trace______" + (b"01.01b" + bytes(8) if merged else b"01.00b")
    traces = {database.threads[thread]: trace_header + experiment.records(thread) for thread in database.traces}
    write_parts(folder, values, "1.{}.metric-db", "experiment-1.mdb" if merged else None)
    write_parts(folder, traces, "{}.hpctrace", "experiment.mt" if merged else None)
    return folder


def write_v3_file(path, kind, counts, index, data, rest, hole=0):
    """The index lies at 512 and the data right after it, behind a hole that counts as data too."""
    start = 512 + len(index)
    common = bytes(32) + pack("7Q", 0x06870630, 3, kind, kind, *counts)
    own = pack("4Q", 512, len(index), start, hole + len(data)) + rest
    with open(path, "wb") as stream:
        stream.write(common.ljust(256, b"\0") + own.ljust(256, b"\0") + index)
        stream.seek(start + hole)
        stream.write(data)


def write_plot(path, experiment, counts):
    database = experiment.database
    rows = [
        (node, 2 * metric, [pack("If", t, v) for t, v in enumerate(database.by_thread(costs, metric)) if v])
        for node, costs in enumerate(experiment.costs, 1)
        for metric in sorted({metric for metric, _ in costs})
    ]
    index, data = b"", b""
    for node, column, entries in rows:
        index += pack("IIQQ", node, column, 512 + 24 * len(rows) + len(data), len(entries))
        data += b"".join(entries)
    write_v3_file(path, 3, counts, index, data, pack("6I", 4, 4, 8, 8, 4, 4))


def write_v3_traces(path, experiment):
    database = experiment.database
    index, data = b"", b""
    for thread in database.traces:
        records = experiment.records(thread)
        index += pack("QQQ", 512 + 24 * (len(database.traces) + 1) + len(data), len(records), thread)
        data += records
    rest = pack("QQ5I", *(time // 1000 for time in database.time_range()), 8, 8, 8, 8, 4)
    write_v3_file(path, 2, (0, 0, len(database.traces)), index + bytes(24), data, rest)


def write_v3(folder, database, hole=0):
    """hole gives the unused node 0 that many bytes, which moves every other node's offset up by as much."""
    experiment = Experiment(database, 3)
    names = {"SummaryDB": "summary", "TraceDB": "trace", "PlotDB": "plot", "ThreadID": "threads"}
    folder = experiment.write(folder, "".join(f'<{tag}File name="{name}.db"/>' for tag, name in names.items()))
    n_nodes, n_ids, n_threads = len(experiment.costs) + 1, 2 + 10 * len(database.metrics), len(database.threads)

    offsets, entries = [0, hole], bytearray()
    for costs in experiment.costs:
        entries += b"".join(pack("If", *entry) for entry in experiment.summary(costs))
        offsets.append(hole + len(entries))
    table = pack(f"{n_nodes + 2}Q", *offsets, 0)
    write_v3_file(folder / "summary.db", 1, (n_nodes, n_ids, 0), table, entries, pack("3I", 8, 4, 4), hole)

    fields = b"Process".ljust(32, b"\0") + b"Thread".ljust(32, b"\0")
    rows = b"".join(pack("II", *name) for name in database.threads)
    write_v3_file(folder / "threads.db", 4, (0, 0, n_threads), fields, rows, pack("3I", 2, 32, 4))
    write_plot(folder / "plot.db", experiment, (n_nodes, n_ids, n_threads))
    write_v3_traces(folder / "trace.db", experiment)
    return folder
