"""Runs every command of the corpus through `strata text`, and sets the result beside gprofng's.

Run it by itself to list the faults, of all reports or of those whose names match a regular expression.
"""

import collections
import concurrent.futures
import dataclasses
import functools
import os
import re
import shlex
import shutil
import sys

import differences
import reports
import harness

EXPECTED = harness.CORPUS / "gprofng/expected"


@functools.cache
def workspace():
    """All experiments side by side, as they were when the reports were made."""
    folder = harness.scratch()
    for name in harness.corpus_names():
        shutil.move(harness.corpus_experiment.__wrapped__(name), folder)
    shutil.copy(harness.CORPUS / "gprofng/pair.erg", folder)
    return folder


@functools.cache
def exact_totals(experiment):
    """From a reader that is neither gprofng nor Strata."""
    totals = collections.Counter()
    for row in harness.expected(experiment, "exact.tsv").splitlines()[1:]:
        _, quantity, value = row.split("\t")
        totals[quantity] += int(value)
    return totals


@functools.cache
def list_reallocated(experiment):
    events = harness.expected(experiment, "events-heap.txt") or ""
    return [int(size) for size in re.findall(r"\(realloc\), size = (\d+)", events)]


@dataclasses.dataclass
class Case:
    experiment: str
    file: str
    arguments: list

    def __str__(self):
        return f"{self.experiment}/{self.file}"

    @property
    def command(self):
        return [word[1:] for word in self.arguments if re.fullmatch(r"-[a-z_-]+", word)][-1]

    @property
    def experiments(self):
        named = [word.removesuffix(".er") for word in self.arguments if word.endswith(".er")]
        return named or ["before-2.44", "after-2.44"]

    def option(self, name):
        return self.arguments[self.arguments.index(name) + 1] if name in self.arguments else None

    def exact(self, quantity):
        return sum(exact_totals(experiment)[quantity] for experiment in self.experiments)

    def list_reallocated(self):
        return [size for experiment in self.experiments for size in list_reallocated(experiment)]

    def columns(self):
        defaults = re.search("Current metrics: (.*)", harness.expected(self.experiment, "lists.txt"))[1]
        return reports.list_columns(self.option("-metrics") or defaults, self.command, 2 if self.option("-compare") else 1)


@dataclasses.dataclass
class Cell:
    row: str
    column: str
    all_theirs: list
    all_ours: list
    reports: tuple

    def __post_init__(self):
        self.theirs, self.ours = sum(self.all_theirs), sum(self.all_ours)
        self.metric = re.sub(r"^[eia]\.|#2$", "", self.column)
        self.is_second_run = self.column.endswith("#2")
        # Rows of one name are added up, and each was rounded.
        n_rows = len(self.all_theirs) + len(self.all_ours)
        is_rounded = any(value % 1 for value in self.all_theirs + self.all_ours)
        self.slack = 1e-9 + (n_rows > 2 and is_rounded) * n_rows * (0.005 if self.column.endswith("%") else 0.0005)


@dataclasses.dataclass
class Outcome:
    case: Case
    reasons: set = dataclasses.field(default_factory=set)
    faults: list = dataclasses.field(default_factory=list)


def list_cases():
    for readme in sorted(EXPECTED.glob("*/README.md")):
        for file, command in re.findall(r"^(\S+?)(?:\.zst)?: gprofng display text (.*)$", readme.read_text(), re.M):
            # Those need one particular system's libraries at the recorded paths.
            if "-installed" not in file:
                yield Case(readme.parent.name, file, shlex.split(command))


def count_unmatched(theirs, ours):
    theirs, ours = (collections.Counter(map(str.rstrip, text.split("\n"))) for text in (theirs, ours))
    del theirs[""], ours[""]
    return (theirs - ours).total() + (ours - theirs).total()


def rewrite_both(outcome, texts):
    unmatched = count_unmatched(*texts)
    for name, commands, function in differences.REWRITES:
        if re.fullmatch(commands, outcome.case.command) and (rewritten := function(*texts)) != texts:
            texts, before, unmatched = rewritten, unmatched, count_unmatched(*rewritten)
            if unmatched < before:
                outcome.reasons.add(name)
    return texts


def compare_cells(outcome, theirs, ours):
    for key in theirs.cells.keys() | ours.cells.keys():
        cell = Cell(*key, theirs.cells.get(key, []), ours.cells.get(key, []), (theirs, ours))
        if abs(cell.theirs - cell.ours) <= cell.slack:
            continue
        reason = next((name for name, test in differences.NUMBERS if test(outcome.case, cell)), None)
        if reason:
            outcome.reasons.add(reason)
        else:
            outcome.faults.append(f"{cell.row[-150:]} [{cell.column}]: gprofng {cell.all_theirs}, Strata {cell.all_ours}")


def compare_lines(outcome, side, lines):
    for text in lines:
        for name, commands, allowed_side, pattern in differences.LINES:
            if allowed_side in (side, "both") and re.fullmatch(commands, outcome.case.command) and pattern.search(text):
                outcome.reasons.add(name)
                break
        else:
            outcome.faults.append(f"only {side}: {text[:400]}")


def judge(case, theirs, ours):
    outcome = Outcome(case)
    if count_unmatched(theirs, ours) > 0:
        theirs, ours = (reports.read(text, case.command, case.columns()) for text in rewrite_both(outcome, [theirs, ours]))
        compare_cells(outcome, theirs, ours)
        compare_lines(outcome, "gprofng", theirs.lines - ours.lines)
        compare_lines(outcome, "Strata", ours.lines - theirs.lines)
        if not outcome.reasons and not outcome.faults:
            outcome.reasons.add("spacing")
    return outcome


def run(case, folder):
    environment = {**os.environ, "TZ": "UTC", "HOME": str(folder)}
    done = harness.strata("text", "--archive-only", *case.arguments, status=None, cwd=folder, env=environment)
    outcome = judge(case, harness.expected(case.experiment, case.file), done.stdout)
    if done.returncode != 0:
        outcome.faults.append(f"exit status {done.returncode}: {done.stderr.splitlines()[:1]}")
    return outcome


def run_all(pattern=""):
    cases = [case for case in list_cases() if re.search(pattern, str(case))]
    with concurrent.futures.ProcessPoolExecutor() as pool:
        return list(pool.map(functools.partial(run, folder=workspace()), cases, chunksize=8))


def summarize(outcomes):
    faulty = sum(bool(outcome.faults) for outcome in outcomes)
    same = sum(not outcome.faults and not outcome.reasons for outcome in outcomes)
    reasons = collections.Counter(reason for outcome in outcomes for reason in outcome.reasons)
    return [
        f"{len(outcomes)} reports: {same} have the same lines as gprofng's, "
        f"{len(outcomes) - same - faulty} differ only as listed, {faulty} have faults",
        *(f"  {count:4} {reason}" for reason, count in reasons.most_common()),
    ]


if __name__ == "__main__":
    results = run_all(*sys.argv[1:])
    for result in results:
        for fault in sorted(result.faults):
            print(f"{result.case}: {fault}")
    print("\n".join(summarize(results)))
