"""The views of events against gprofng's own reports on the corpus."""

import collections
import functools
import re
import unittest

from harness import corpus_experiment, corpus_names, expected, needs_corpus, report

# gprofng's figures for these are wrong: the size of an fputc, and blocks that a realloc moved.
CORRECTED = {"io": {"iowritebytes"}, "heap": {"heapleakbytes", "heapleakcnt"}}
TIMES = {"totalcpu", "sync", "ioreadtime", "iowritetime", "ioothertime", "ioerrortime"}
INDEX_VIEWS = ["threads", "processes", "cpus", "seconds", "samples", "datasize", "duration", "gcevents"]


@functools.cache
def view(name, view_id):
    return report(view_id, corpus_experiment(name))


def corrected(name):
    return CORRECTED.get(name.split("-")[0], set())


def names_with(file):
    names = [name for name in corpus_names() if expected(name, file)]
    assert names, file
    return names


def gprofng_rows(name, file):
    """The rows of one of gprofng's tables, without the total: a name, and values with times in seconds."""
    text = expected(name, file)
    metrics = re.findall(r"e[.+%]+(\w+)", text.splitlines()[0])
    rows = []
    for line in text.splitlines():
        cells = line.split(None, len(metrics))
        if len(cells) > len(metrics) and all(re.fullmatch(r"[\d.]+", cell) for cell in cells[:-1]):
            rows.append((cells[-1].strip(), dict(zip(metrics, map(float, cells)))))
    return rows[1:]


def without_number(label):
    return re.sub(r" \(IOVFD=\d+\)", "", re.sub(r"IOVFD=\d+, FD=", "fd ", label))


def size_edge(label):
    """gprofng does not know the size of a failed call, which moved nothing."""
    number, unit = re.search(r"(\d+) ?(Byte|KB|MB|GB)s?$", label.replace("<Unknown>", "0 Bytes")).groups()
    return int(number) * 1024 ** ["Byte", "KB", "MB", "GB"].index(unit)


def duration_edge(label):
    number, unit = re.search(r"(\d+)(us|ms|s)$", label).groups()
    return int(number) * 1000 ** (1 + ["us", "ms", "s"].index(unit))


def last_number(label):
    numbers = re.findall(r"\d+", label)
    return int(numbers[-1]) if numbers else None


def first_number(row):
    number = re.search(r"\d+", row["name"])
    return int(number[0]) if number else None


# How to tell a row of each index view, from gprofng's label and from Strata's row.
KEYS = {
    "threads": (last_number, first_number),
    "processes": (lambda label: int(re.search(r"Process +(\d+)", label)[1]), lambda row: row["expid"]),
    "cpus": (last_number, first_number),
    "seconds": (last_number, first_number),
    "samples": (last_number, first_number),
    "gcevents": (last_number, first_number),
    "datasize": (size_edge, lambda row: row["max"]),
    "duration": (duration_edge, lambda row: row["max"]),
}


def summed(pairs):
    """For each key the sum of its rows' values, and under "rows" how many there were."""
    sums = collections.defaultdict(collections.Counter)
    for key, row in pairs:
        sums[key].update({metric: value for metric, value in row.items() if isinstance(value, (int, float))}, rows=1)
    return sums


@needs_corpus
class CorpusTest(unittest.TestCase):
    def assert_row(self, ours, theirs, skipped=()):
        for metric in set(theirs) - set(skipped) - {"rows"}:
            if metric not in TIMES:
                self.assertEqual(ours[metric], theirs[metric], metric)
                continue
            # gprofng cuts each call to whole microseconds, and prints milliseconds.
            calls = ours.get("syncn" if metric == "sync" else metric.replace("time", "cnt"), 0) * (metric != "totalcpu")
            slack = 0.00051 * theirs.get("rows", 1) + calls * 1e-6
            self.assertAlmostEqual(ours[metric] / 1e9, theirs[metric], delta=slack, msg=metric)

    def test_every_view_has_the_exact_totals(self):
        views = ["files", "descriptors", "io-stacks", "io-sizes", "io-latencies", "heap", "leaks", "heap-sizes"]
        views += ["locks", "wait-stacks", "experiments", *INDEX_VIEWS]
        checked = 0
        for name in ["io-2.40", "family-2.44", "heap-2.44", "locks-2.44", "killed-2.44"]:
            exact = collections.Counter()
            for line in expected(name, "exact.tsv").splitlines()[1:]:
                _, quantity, value = line.split("\t")
                exact[quantity.removesuffix("_ns")] += int(value)
            for view_id in views:
                total = view(name, view_id)["total"]
                for metric in set(total) & set(exact) - corrected(name):
                    self.assertEqual(total[metric], exact[metric], (name, view_id, metric))
                    checked += 1
        self.assertGreater(checked, 300)

    def test_index_views(self):
        for view_id in INDEX_VIEWS:
            their_key, our_key = KEYS[view_id]
            checked = 0
            for name in names_with(view_id + ".txt"):
                # Java's threads go by their names, and a moved block's life is longer for gprofng.
                if (view_id, name[:4]) in {("threads", "java"), ("duration", "heap")}:
                    continue
                with self.subTest(view=view_id, experiment=name):
                    theirs = summed((their_key(label), row) for label, row in gprofng_rows(name, view_id + ".txt"))
                    ours = summed((our_key(row), row) for row in view(name, view_id)["rows"])
                    # The one fputc that gprofng takes for 60 bytes moves to another bucket.
                    skipped = corrected(name) | ({"iowritecnt"} if view_id == "datasize" and corrected(name) else set())
                    # gprofng books a whole call to the period in which it ends, where Strata cuts it at the edges.
                    skipped |= TIMES - {"totalcpu"} if view_id in ("seconds", "samples", "gcevents") else set()
                    for key in theirs:
                        self.assert_row(ours[key], theirs[key], skipped)
                    checked += len(theirs)
            self.assertGreater(checked, 0, view_id)

    def test_files_and_descriptors(self):
        # Strata follows the descriptors that gprofng loses, and charges fsync and lseek to their file.
        differing = ("<", "stdio.txt", "inherited.out")
        other_calls = {"ioothertime", "ioothercnt", "ioerrortime", "ioerrorcnt"}
        checked = 0
        for name in ["io-2.40", "io-2.44", "phases-2.44", "before-2.44", "killed-2.40"]:
            for view_id, file in [("files", "ioactivity.txt"), ("descriptors", "iodetail.txt")]:
                rows = view(name, view_id)["rows"]
                ours = summed((re.sub(r", #\d+| \(no fd.*", "", row["name"]), row) for row in rows)
                theirs = summed((without_number(label), row) for label, row in gprofng_rows(name, file))
                for label in theirs:
                    if not label.startswith(differing):
                        with self.subTest(experiment=name, row=label):
                            self.assert_row(ours[label], theirs[label], other_calls)
                        checked += 1
        self.assertGreater(checked, 200)

    def test_stacks_of_reads_and_writes(self):
        for name in ["io-2.40", "io-2.44", "phases-2.44"]:
            stacks = expected(name, "iocallstack.txt").split("\nStack ")[1:]
            for word, metric in [("Read", "ioreadcnt"), ("Write", "iowritecnt")]:
                theirs = [int(count) for stack in stacks for count in re.findall(word + r" Count=(\d+)", stack)]
                ours = [row[metric] for row in view(name, "io-stacks")["rows"] if row[metric]]
                self.assertEqual(sorted(ours), sorted(theirs))
        names = [row["name"] for row in view("io-2.44", "io-stacks")["rows"]]
        self.assertEqual(names[0], "write ← sizes (io.c:37) ← main (io.c:103)")
        self.assertEqual(len(names), len(set(names)))

    def test_request_sizes_fall_in_gprofngs_buckets(self):
        checked = 0
        for name in names_with("iostat.txt"):
            for section, metric in [("Write", "iowritecnt"), ("Read", "ioreadcnt")]:
                text = expected(name, "iostat.txt").partition(section + " Statistics")[2].partition("Longest")[0]
                below = 0
                for label, count in re.findall(r"- (\w+) +(\d+)", text):
                    below += int(count)
                    edge = size_edge(label.replace("1000KB", "1MB"))
                    if edge & (edge - 1) == 0:
                        rows = view(name, "io-sizes")["rows"]
                        self.assertEqual(sum(row[metric] for row in rows if row["max"] <= edge), below, (name, label))
                        checked += 1
        self.assertGreater(checked, 0)

    def test_allocations_by_stack(self):
        for name in names_with("allocs.txt"):
            theirs = re.findall(r"#\d+, Instances = (\d+), Bytes Allocated = (\d+)", expected(name, "allocs.txt"))
            ours = [(str(row["heapalloccnt"]), str(row["heapallocbytes"])) for row in view(name, "heap")["rows"]]
            self.assertEqual(sorted(ours), sorted(theirs), name)

    def test_the_peak_leaves_out_a_failed_allocation(self):
        # gprofng reports 70 TB. The workload holds 20 blocks of 1,000,000 bytes, beside its leaks.
        peak = view("heap-2.44", "heap-peak")
        self.assertEqual(peak["rows"][0]["name"], "malloc ← peak (heap.c:26) ← main (heap.c:35)")
        self.assertEqual(peak["rows"][0]["heappeakbytes"], 20_000_000)
        self.assertLess(peak["total"]["heappeakbytes"], 23_200_000)

    def test_overview(self):
        quantities = {"user_ns": "user", "system_ns": "system", "wall_ns": "duration", "minor_faults": "minorfaults"}
        for name in ["cpu-2.40", "phases-2.44", "locks-2.44", "killed-2.40"]:
            exact = dict(line.split("\t")[1:] for line in expected(name, "exact.tsv").splitlines())
            total = view(name, "overview")["total"]
            for quantity, column in quantities.items():
                self.assertEqual(total[column], int(exact["overview_" + quantity]), (name, column))
            self.assertIsNone(total["sleep"])

    def test_each_column_of_a_comparison_is_its_run_alone(self):
        for view_id, metric in [("files", "iowritebytes"), ("functions", "i.totalcpu")]:
            both = report(view_id, corpus_experiment("after-2.44"), "--baseline", corpus_experiment("before-2.44"))
            for name, column in [("before-2.44", "baseline." + metric), ("after-2.44", metric)]:
                alone = {(row["name"], row[metric]) for row in view(name, view_id)["rows"] if row[metric]}
                self.assertEqual({(row["name"], row[column]) for row in both["rows"] if row[column]}, alone)
                self.assertTrue(alone)

    def test_the_contended_lock_is_found_and_the_condition_is_not(self):
        for name in ["locks-2.40", "locks-2.44"]:
            found = [row for row in view(name, "summary")["rows"] if row["rule"] == "contended-lock"]
            self.assertEqual(len(found), 1)
            self.assertIn("critical (locks.c:9)", found[0]["name"])
