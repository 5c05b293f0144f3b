"""Takes a report in gprofng's layout apart into numbers, each with its row and column, and other lines."""

import collections
import csv
import re

NUMBER = r"(?:x +)?[>+-]?\d+\.?\d*"
HEADING = r" *(?:(?:Excl\.|Incl\.|Attr\.|[A-Z][a-zA-Z/]+|sec\.|%|delta|ratio|\S+\.er) +)+"
INDEX_COMMANDS = {"threads", "cpus", "samples", "seconds", "processes", "gcevents", "datasize", "duration"}
IO_COMMANDS = {"ioactivity", "iodetail"}
TITLES = {
    "Sync Wait Time": "sync",
    "Total CPU Time": "totalcpu",
    "Bytes Allocated": "heapallocbytes",
    "Allocations": "heapalloccnt",
    "Bytes Leaked": "heapleakbytes",
    "Leaks": "heapleakcnt",
}


class Report:
    def __init__(self):
        self.cells = collections.defaultdict(list)  # (row, column) → the numbers of all rows of that name
        self.lines = collections.Counter()

    def add_cell(self, row, column, text):
        self.cells[row, column].append(float(text.lstrip("x >")))

    def add_line(self, line):
        if line.strip():
            self.lines[" ".join(line.split())] += 1


def metric_of(title):
    """gprofng's id for a title such as "Exclusive Read Bytes"."""
    title = re.sub(r"^(Ex|In)clusive ", "", title)
    io = re.fullmatch(r"(Read|Write|Other I/O|I/O Error) (Time|Bytes|Count)", title)
    if io:
        return "io" + io[1].replace("I/O", "").strip().lower() + io[2].lower().replace("count", "cnt")
    return TITLES.get(title, title)


def list_columns(spec, command, n_sides):
    """Columns such as "e.sync", "e.sync%" or "e.sync#2" for the second run."""
    flavor = "e" if command in INDEX_COMMANDS | IO_COMMANDS else "a" if "call" in command else None
    items = {}
    for own_flavor, signs, metric in re.findall(r"\b([ei])([.+%]+)(\w+)", spec):
        if command not in IO_COMMANDS or metric.startswith("io"):
            items[f"{flavor or own_flavor}.{metric}"] = signs
    return [
        name + percent + (f"#{side + 1}" if side else "")
        for name, signs in items.items()
        for side in range(n_sides)
        for percent in ["", "%"][: 1 + ("%" in signs)]
    ]


def split_rows(report, text, columns):
    """Yields the numbers and the name of each row, and () for a blank line."""
    row = re.compile(rf"(?:## )? *((?:{NUMBER} +){{{len(columns) - 1}}}{NUMBER}) (.*)")
    for line in text.split("\n"):
        found = row.fullmatch(line)
        if found:
            yield re.findall(NUMBER, found[1]), found[2]
        elif not line.strip():
            yield ()
        elif re.match(r"Current |current filter|.* by metric: |.* file: |Load Object: ", line):
            report.add_line(line)
        elif re.fullmatch(HEADING, line + " "):
            # Where a heading breaks depends on the width of its numbers.
            report.lines.update(set(line.split()) - set(report.lines))
        else:
            report.add_line(line)


def add_row(report, name, columns, numbers):
    for column, number in zip(columns, numbers, strict=True):
        report.add_cell(name, column, number)


def read_list(report, text, columns):
    for numbers, name in filter(None, split_rows(report, text, columns)):
        add_row(report, name.strip(), columns, numbers)


def read_tree(report, text, columns):
    indents = (line.index("+-") for line in text.split("\n") if "+-" in line)
    path = []
    for (numbers, name), indent in zip(filter(None, split_rows(report, text, columns)), indents, strict=True):
        while path and path[-1][0] >= indent:
            path.pop()
        path.append((indent, name.partition("+-")[2]))
        add_row(report, " > ".join(step for _, step in path), columns, numbers)


def read_calls(report, text, columns):
    block = []
    for row in split_rows(report, text + "\n", columns):
        if row:
            block.append((row[0], row[1].strip()))
            continue
        names = [name for _, name in block]
        focus = next((i for i, name in enumerate(names) if name.startswith("*")), None)
        for i, (numbers, name) in enumerate(block):
            add_row(report, f"{names[focus]} {'called by' if i < focus else 'calls'} {name}", columns, numbers)
        block = []


def read_listing(report, text, columns):
    """Source lines by their number, and instructions by their address."""
    for line in text.split("\n"):
        found = re.fullmatch(r"(## |   )(.*?) (?:([1-9]\d*)\. (.*)|\[ *(\S+)\] +([0-9a-f]+): .*)", line + " " * line.endswith("."))
        numbers = re.findall(NUMBER, found[2]) if found else []
        if found and len(numbers) in (0, len(columns)):
            name = f"line {found[3]}" if found[3] else f"instruction {found[6]} of line {found[5]}"
            if found[3]:
                report.add_line(f"source {found[3]}: {found[4]}")
            if numbers:
                add_row(report, name, columns, numbers)
                report.add_cell(name, "hot", str(int(found[1] == "## ")))
        else:
            list(split_rows(report, line, columns))


def read_stacks(report, text):
    for block in text.strip().split("\n\n"):
        lines = block.split("\n")
        name = " < ".join(line.strip() for line in lines if line.startswith("  ")) or "<Total>"
        for line in lines:
            for instances, title, size in re.findall(r"Instances = (\d+),? +(?:Total )?(Bytes \w+) = (\d+)", line):
                report.add_cell(name, metric_of(title), size)
                report.add_cell(name, metric_of(title).replace("bytes", "cnt"), instances)
            for title, number in re.findall(r"((?:Read|Write|Other I/O|I/O Error) \w+)=([\d.]+)", line):
                report.add_cell(name, metric_of(title), number)
            for title, number in re.findall(r"Distinct (\w+) = (\d+)", line):
                report.add_cell("<Distinct>", metric_of(title), number)


def read_labelled(report, text, section_pattern):
    """Lines of a label and a number, under the sections that the pattern's groups name."""
    sections = {}
    for line in text.split("\n"):
        heading = re.fullmatch(section_pattern, line)
        found = re.fullmatch(r"\s*(\S.*?)(?:: +|   +|: \[\*?)(\d+\.?\d*)(?:\]| \(secs\.\)| *\( *([\d.]+) *%\))? *", line)
        row = " ".join(sections.values())
        if heading:
            sections = {key: name for key, name in sections.items() if key < heading.lastindex}
            sections[heading.lastindex] = heading[heading.lastindex]
        elif found:
            label = found[1]
            metric = re.search(r" - ([a-z]+)", label)
            flavor = label[0].lower() + "." if "clusive " in label else ""
            report.add_cell(row, flavor + (metric[1] if metric else metric_of(label)), found[2])
        elif line.strip():
            report.add_line(f"{row}: {line}")


def read_events(report, text):
    """gprofng numbers threads as it meets them, and a dump meets only one kind of event. So these count anew."""
    threads = {}
    for block in sorted(re.split(r"\n(?=#|Total |No )", re.sub(r"(?m)^# *\d+:", "#", text))):
        report.add_line(re.sub(r" t = (\d+)", lambda found: f" t = {threads.setdefault(found[1], len(threads))}", block))


def read(text, command, columns):
    report = Report()
    if command in ("heap", "leaks", "allocs", "iocallstack"):
        read_stacks(report, text)
    elif command in ("iostat", "heapstat"):
        read_labelled(report, text, r"(.* Statistics|Process With .*)")
    elif command in ("statistics", "sample_detail", "header", "overview"):
        read_labelled(report, text, r"(Experiment: .*|<Sum .*)| *(Sample Number: \d+)")
    elif command == "fsummary":
        read_labelled(report, text, r"(?!Functions sorted)(\S.*)")
    elif command in ("dprofile", "diotrace", "dheap", "dsync", "dumpgc"):
        read_events(report, text)
    elif command in ("objects", "metric_list"):
        for line in text.split("\n"):
            report.add_line(line)
    else:
        readers = {"calltree": read_tree, "callers-callees": read_calls, "source": read_listing, "disasm": read_listing}
        if '"V  ' in text:
            text = "\n".join("  ".join(cells) for cells in csv.reader(text.split("\n")))
        readers.get(command, read_list)(report, text, columns)
    return report
