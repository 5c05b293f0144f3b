"""Where Strata is meant to differ from gprofng. docs/text.md explains each name."""

import re

REWRITES = []
NUMBERS = []
LINES = []

ANY = ".*"
DUMPS = "dprofile|diotrace|dheap|dsync"
FILE_LISTS = "ioactivity|iodetail"
UNREAD_LINES = ("templates", "family", "locks-noshim")
SAMPLES = "statistics|sample_detail"


def rewriter(name, commands=ANY):
    """A function of gprofng's text and Strata's that brings them to one form before they are compared."""
    return lambda function: REWRITES.append((name, commands, function))


def rewrite(name, commands, pattern, replacement):
    rewriter(name, commands)(lambda *texts: [re.sub(pattern, replacement, text, flags=re.M) for text in texts])


def number(name):
    """A test of a cell whose values differ. It bounds the difference as tightly as the cause allows."""
    return lambda test: NUMBERS.append((name, test))


def line(name, commands, side, pattern):
    """A line that only one side has."""
    LINES.append((name, commands, side, re.compile(pattern)))


# Names of code

rewrite("unread-file", ANY, r" --  no functions found", "")
rewrite("wording", ANY, r"<Function: (.*), instructions (?:without line numbers|from source file \S+)>", r"\1")
rewrite("wording", "functions", r"(<static>@\w+)  \[(<.*>)\]$", r"\1 (\2)")
rewrite("wording", ANY, r" \[<Total>\]$| \[ Group .*\]$| <-- .*| <Java native method>|<un(known|walkable) .*>", "")
rewrite("wording", "functions", r" void (.* \[<templates>\])$", r" \1")
rewrite(
    "stripped-code",
    ANY,
    r"<static>@0x(\w+) (\(<[^>]*>\)) \+ 0x(\w+)",
    lambda found: f"<static> {found[2]} + 0x{int(found[1], 16) + int(found[3], 16):08X}",
)
rewrite("stripped-code", ANY, r"<static>@0x\w+ ", "<static> ")
rewrite("stack-numbers", "heap|iocallstack", r"^Stack 0x\w+$", "Stack")
rewrite("aliases", "functions|fsummary", r"(_Z\w+[CD])[12](Ev)$", r"\1\2")
rewrite("aliases", "fsummary", r"Aliases:.*(\n\t +\S.*\)$)*", "Aliases:")


@number("stripped-code")
def merged_functions(case, cell):
    """Two ways of dividing unnamed code agree on exclusive values and on paths, but not on inclusive values."""
    if case.command == "fsummary" and cell.column == "Size":
        return cell.row.startswith("<static>")
    is_inclusive = cell.column.startswith("i.") and case.command != "pcs" and len(cell.all_theirs) != len(cell.all_ours)
    return cell.row.startswith("*<static>") or (is_inclusive and cell.row.startswith("<static>"))


@rewriter("stripped-code", "fsummary")
def keep_common_summaries(*texts):
    """The division also decides which functions come within the limit."""
    unnamed = "<static>|__vdso"
    blocks = [text.strip().split("\n\n") for text in texts]
    names = [[block.partition("\n")[0] for block in side] for side in blocks]
    common = {name for name in names[0] if names[0].count(name) == names[1].count(name) and not re.match(unnamed, name)}
    assert len(common) > len([name for name in names[0] if not re.match(unnamed, name)]) / 2
    return ["\n\n".join(block for block in side if block.partition("\n")[0] in common) for side in blocks]


def is_vague(line):
    return not line or "alternate" in line or line.rstrip().endswith('.h"')


@rewriter("more-lines", f"pcs|heap|leaks|allocs|iocallstack|{DUMPS}")
def drop_lines_of_instructions(theirs, ours):
    """Where gprofng has no line or one in a header, the function and the offset must still agree."""
    place = r"(\S+ \+ 0x[0-9A-F]{8})(, line \d+ in .*)?$"
    vague = {found[1] for found in re.finditer(place, theirs, re.M) if is_vague(found[2])}
    return [re.sub(place, lambda m: m[1] if m[1] in vague else m[0], text, flags=re.M) for text in (theirs, ours)]


@rewriter("more-lines", "lines")
def drop_lines_of_functions(theirs, ours):
    row = r"^([\d. ]+ )(\D.*?)(, line \d+ in .*)?$"
    vague = {found[2] for found in re.finditer(row, theirs, re.M) if is_vague(found[3])}
    return [re.sub(row, lambda m: m[1] + m[2] if m[2] in vague else m[0], text, flags=re.M) for text in (theirs, ours)]


@rewriter("more-lines", "disasm")
def drop_lines_of_disassembly(theirs, ours):
    vague = "templates.cc" in ours or "[?]" in theirs
    return [re.sub(r"\[ *\S+\]( +[0-9a-f]+:)", r"[?]\1", text) if vague else text for text in (theirs, ours)]


# addr2line agrees with Strata; 2.40 alone says 34.
rewrite("more-lines", "dheap", r'(main \+ 0x00000092, line) 34 (in "templates.cc")', r"\1 35 \2")


@number("more-lines")
def lines_that_gprofng_lacks(case, cell):
    is_merged = case.command == "lines" and "__introsort_loop" in cell.row and cell.column.startswith("i.")
    is_more = cell.ours > cell.theirs or cell.column == "hot"
    return is_merged or (case.command == "source" and case.experiment.startswith(UNREAD_LINES) and is_more)


@rewriter("more-lines", "fsummary|source|disasm")
def drop_files_that_gprofng_lacks(theirs, ours):
    """2.40 cannot read DWARF 5, and both versions lose the source of a constructor."""
    if not re.search("locks-noshim|templates", ours):
        return [theirs, ours]
    if "Load Object" not in theirs:
        return ["", ""]
    return [re.sub(r"(Source|Object) [Ff]ile: .*", "", text) for text in (theirs, ours)]


rewrite("wording", "fsummary", r"Source File: (?:.*/)?(\S+?)(_[\w-]{11})?$", r"Source File: \1")
line("listings", "source|disasm", "both", r"^<Function: |^containers\(\)$")
line("listings", "disasm", "both", r"^source \d+:")

# I/O


@number("microseconds")
def truncated_durations(case, cell):
    if not re.fullmatch(r"io\w+time|sync", cell.metric) or case.command.startswith("io"):
        return False
    lost = case.exact("syncn" if cell.metric == "sync" else cell.metric.replace("time", "cnt")) * 1e-6
    if cell.is_second_run and case.option("-compare") == "ratio":
        return True
    return -cell.slack - cell.is_second_run * 0.001 <= cell.ours - cell.theirs <= lost + 0.001 + cell.slack


@number("fputc")
def character_as_size(case, cell):
    """The workload writes one "A", whose code is 65."""
    is_size = cell.metric == "iowritebytes" or (cell.row, cell.column) == ("Write Statistics", "Total bytes")
    if case.command == "datasize" and cell.row != "<Total>":
        moved = {"iowritecnt": (1, -1), "iowritebytes": (1, -65)}.get(cell.metric, ())
        return (cell.row, cell.ours - cell.theirs) in zip(("1 Byte", "64 < n <=   256 Bytes"), moved)
    return case.experiment.startswith("io-") and is_size and cell.theirs - cell.ours == 64


rewrite("descriptor-numbers", "iodetail", r" \(IOVFD=\d+(, FD=\d+)?\)$", "")
rewrite("descriptor-numbers", "diotrace", r" vfd = -?\d+, fstype = \d+,", "")
rewrite("unnamed-descriptors", "diotrace", r"(OpenTrace: .*\n +filename = `)(dup.txt|fdopen.txt)", r"\1NULL")
rewrite("failed-calls", "diotrace", r"nbytes = -1$", "nbytes = 0")
rewrite("fputc", "diotrace", r"nbytes = 65$", "nbytes = 1")
rewrite("failed-calls", "datasize", r"<Unknown>$", "0 Bytes")
rewrite("raw-names", f"{FILE_LISTS}|diotrace", r"new\nline", r"new\\nline")
rewrite("raw-names", f"{FILE_LISTS}|diotrace", r"tab\there", r"tab\\there")
rewrite("unnamed-descriptors", FILE_LISTS, r" <(pipe|socket|fd \d).*>$", " <unnamed>")
REBOOKED = {"<unnamed>", "<stdin>", "inherited.out", "stdio.txt"}


@number("calls-without-file")
def calls_given_a_file(case, cell):
    """gprofng books them to no file or to <Other IO activity>. A row can only gain, up to the true total."""
    section = {"Other I/O Statistics": "ioother", "I/O Error Statistics": "ioerror"}.get(cell.row)
    metric = section + ("time" if "time" in cell.column else "cnt") if section else cell.metric
    by_file = case.command.startswith("io") or "FILEIOVFD" in (case.option("-filters") or "")
    if not by_file or not re.match("ioother|ioerror", metric):
        return False
    total = case.exact(metric) if metric.endswith("cnt") else case.exact(metric + "_ns") / 1e9
    slack = cell.slack + (0.001 if metric.endswith("time") else 0)
    if (section or cell.row == "<Total>") and not case.option("-filters"):
        return abs(cell.ours - total) <= slack
    if cell.row in ("<Other IO activity>", "<unnamed>") and cell.ours < cell.theirs:
        return True
    return cell.theirs - slack <= cell.ours <= total + slack


@number("unnamed-descriptors")
def moved_between_descriptors(case, cell):
    if case.command in ("ioactivity", "iodetail"):
        theirs, ours = (sum(sum(report.cells.get((row, cell.column), [])) for row in REBOOKED) for report in cell.reports)
        return cell.row in REBOOKED and (abs(theirs - ours) < 0.002 or theirs - ours == 64)
    inherited = {"iowritebytes": 50, "iowritecnt": 2}.get(cell.metric, 0)
    by_name = "FILEIOVFD" in (case.option("-filters") or "")
    return by_name and case.experiment.startswith("family") and 0 < cell.ours - cell.theirs <= inherited


@rewriter("compares-io", "ioactivity")
def drop_refusal(theirs, ours):
    return ["", ""] if "Not available when comparing" in theirs else [theirs, ours]


# The heap


@number("realloc")
def repaired_leaks(case, cell):
    """Only blocks that were passed to realloc can change sides."""
    sizes = case.list_reallocated()
    lives = case.command == "duration" or "HLEAKED" in (case.option("-filters") or "")
    is_leak = "leak" in (cell.metric + cell.row).lower() or (lives and cell.metric.startswith("heapalloc"))
    limit = sum(sizes) if "bytes" in cell.metric else len(sizes) + 1
    return is_leak and bool(sizes) and abs(cell.ours - cell.theirs) <= limit + 16 * ("bytes" in cell.metric)


@number("failed-allocations")
def failed_allocations(case, cell):
    """The workload asks for 2^46 bytes and for none."""
    if case.command not in ("heap", "heapstat") or not case.experiment.startswith("heap"):
        return False
    if cell.column == "Heap size bytes":
        repaired = case.exact("heap_peak_bytes") - cell.ours
        return 0 <= repaired <= sum(case.list_reallocated()) + 300000 * bool(case.option("-filters"))
    extremes = {"Largest allocation bytes": 3000000, "Smallest allocation bytes": 10}
    if cell.column in extremes or cell.column == "Time of peak":
        return cell.ours == extremes.get(cell.column, cell.ours)
    return cell.theirs - cell.ours in ((2**46,) if "bytes" in cell.column else (1, 2))


# Processes and samples

rewrite("wording", "processes", r"(?<=  )[^\d ].*(, Process)", r"program\1")
rewrite("wording", "threads", r", JThread .*", "")
line("wording", "overview", "both", r"Notes: |metric_list")
line("wording", "header|objects", "both", r"Can't open file|Collector (Warning|Error)|Archive command|Search path|JAVA_CL")
line("eventless-processes", "objects", "Strata", r"<dash>")
line("wording", "objects", "gprofng", r"<DYNAMIC_FUNCTIONS>")
line("forks-in-header", "header", "gprofng", r": Start(ing|ed) ")
line("unmeasured", SAMPLES, "Strata", r": not recorded$")
line("eventless-processes", "metric_list|functions", "Strata", r"^[789] (all|yes|1) ")
rewrite("eventless-processes", "overview", r"plus \d more", "")


@rewriter("eventless-processes", f"header|{SAMPLES}|{DUMPS}")
def drop_eventless(theirs, ours):
    """Without them the sum across processes differs too."""
    heading = r"(?m)^(?=Experiment: |<Sum across|No .* Packets in )"
    named = [{part.partition("\n")[0]: part for part in re.split(heading, text)} for text in (theirs, ours)]
    if named[0].keys() == named[1].keys():
        return [theirs, ours]
    common = [name for name in named[0] if not name.startswith("<Sum")]
    return ["".join(side.get(name, "").replace("-" * 64 + "\n", "") for name in common) for side in named]


@number("killed")
def end_of_killed_run(case, cell):
    """gprofng stops at the last sample, before it has read the events that came later."""
    return case.experiment.startswith("killed") and re.search("Ended|Duration", cell.column) and cell.ours > cell.theirs


@number("rounding")
def half_way(case, cell):
    return cell.column.endswith("%") and abs(cell.ours - cell.theirs) < 0.0101


# Java


@rewriter("bytecode", "disasm")
def drop_bytecode(theirs, ours):
    return ["", ""] if ".class" in theirs else [theirs, ours]


line("wording", "source", "both", r"^(Object file|Load Object): (Churn.class|JAVA_CLASSES)")
rewrite("wording", f"pcs|{DUMPS}", r"^(.*\w\.[\w<>$]+\(.*\)) \+ 0x0{8}\b", r"\1")


@rewriter("wording", "fsummary")
def drop_places_of_methods(*texts):
    places = r"(?m)^\t *(Size|PC Address|Source File|Object File|Load Object|Mangled Name):.*$"
    return [re.sub(places, "", text) if "<JVM-System>" in text else text for text in texts]


@number("bridge-methods")
def merged_bridges(case, cell):
    is_pair = len(cell.all_theirs) == 2 and cell.all_ours == [max(cell.all_theirs)]
    # Merged, the bridge's call of the method is recursion, so only the inner one has a caller.
    is_recursion = re.match(r"\*\S+\$\d\.run\(\) call", cell.row) and abs(cell.ours - cell.theirs) in (1, 0.01)
    return case.experiment.startswith("java") and ".run()" in cell.row and (is_pair or is_recursion)
