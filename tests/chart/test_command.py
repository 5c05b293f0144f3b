"""strata chart: the files that it writes, and what it refuses."""

import os
import re
import struct
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree

from harness import CORPUS, EXAMPLE, corpus_experiment, needs_corpus, report, scratch, strata

SVG = "{http://www.w3.org/2000/svg}"
KINDS = "timeline threads states flame bars sizes heap spread".split()
NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}


def chart(kind, *args, name="chart.svg", status=0, env=NO_DISPLAY):
    path = scratch() / name
    strata("chart", kind, *args, "-o", path, status=status, env=env)
    return path


def texts(path):
    return [node.text for node in ElementTree.parse(path).iter(SVG + "text")]


def png_size(path):
    data = path.read_bytes()
    return struct.unpack(">II", data[16:24]) if data.startswith(b"\x89PNG") else None


class Figures(unittest.TestCase):
    def test_every_kind_is_a_finished_figure(self):
        for kind in KINDS:
            with self.subTest(kind):
                shown = texts(chart(kind, EXAMPLE, "--filter", "TID > 0", "--title", "My Figure"))
                self.assertEqual(shown[0], "My Figure")
                self.assertIn("example.er", shown[1])
                self.assertEqual(shown[2], "Filters: TID > 0")
                self.assertTrue(any(re.fullmatch(r"[\d.]+ (s|ms|[KM]iB)", text) for text in shown), shown)

    def test_timeline_names_threads_states_and_range(self):
        shown = texts(chart("timeline", EXAMPLE))
        for name in [row["name"] for row in report("threads", EXAMPLE)["rows"]] + ["User CPU", "Write", "Heap"]:
            self.assertIn(name, shown)
        shown = texts(chart("timeline", EXAMPLE, "--from", "100ms", "--to", "0.3s", "--hide-data", "heap"))
        self.assertIn("Filters: 0.100 s to 0.300 s (200 ms)", shown)
        self.assertIn("200 ms", shown)
        self.assertNotIn("Heap", shown)

    def test_wide_spans_carry_their_text(self):
        shown = texts(chart("threads", EXAMPLE, "--from", "2.37s", "--to", "2.38s"))
        self.assertLessEqual({"store.lock", "fsync orders.journal"}, set(shown))

    def test_bars_follow_the_report(self):
        rows = report("files", EXAMPLE, "--sort", "iowritebytes")["rows"]
        names = [row["label"] for row in rows if row["iowritebytes"]]
        shown = texts(chart("bars", EXAMPLE, "--metric", " IOWriteBytes "))
        self.assertEqual([text for text in shown if text in {row["label"] for row in rows}], names)

    def test_size_is_exact_in_each_format(self):
        for width, height in (1200, 700), (333, 77), (3001, 1999), (1, 1):
            self.assertEqual(png_size(chart("sizes", EXAMPLE, "--size", f"{width}x{height}", name="a.PNG")), (width, height))
        root = ElementTree.parse(chart("flame", EXAMPLE, "--size", " 400 X 250")).getroot()
        self.assertEqual((root.get("width"), root.get("height")), ("400", "250"))
        self.assertTrue(chart("timeline", EXAMPLE, name="a.pdf").read_bytes().startswith(b"%PDF-"))

    def test_dark_has_its_own_background(self):
        light, dark = (ElementTree.parse(chart("heap", EXAMPLE, *args)).find(SVG + "path") for args in ([], ["--dark"]))
        self.assertEqual((light.get("fill"), dark.get("fill")), ("#ffffff", "#1e1e1e"))

    def test_the_same_input_gives_the_same_bytes(self):
        first, second = (chart("timeline", EXAMPLE, "--stack-depth", "2").read_bytes() for _ in range(2))
        self.assertEqual(first, second)

    def test_markup_stays_text(self):
        title = os.fsdecode(b"</text><script>&amp; ]]> \"\n\x1b \xff \xef\xbf\xbe")
        path = chart("flame", EXAMPLE, "--title", title, "--search", "<b>")
        self.assertEqual(texts(path)[0], '</text><script>&amp; ]]> "\\n\\x1b \\xff \ufffd')
        self.assertIn("0% matches “<b>”", texts(path))

    def test_numbers_ignore_the_locale(self):
        folder = scratch()
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
        path = chart("bars", EXAMPLE, env={**NO_DISPLAY, "LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "en"})
        self.assertEqual(path.read_text(), chart("bars", EXAMPLE).read_text())

    def test_nothing_to_draw_says_so(self):
        path = scratch() / "empty.svg"
        done = strata("chart", "bars", EXAMPLE, "--filter", "TID == 0", "-o", path)
        self.assertIn("The filters and the time range leave no event of this view.", texts(path))
        self.assertIn("The filters and the time range leave no event of this view.", done.stderr)


class Refusals(unittest.TestCase):
    def refuse(self, status, words, *args, name="chart.png"):
        path = scratch() / name
        self.assertIn(words, strata("chart", *args, "-o", path, status=status).stderr)
        self.assertFalse(path.exists())

    def test_bad_usage(self):
        self.refuse(2, "timeline", "pie", EXAMPLE)
        self.refuse(2, ".svg", "flame", EXAMPLE, name="chart.gif")
        self.refuse(2, "totalcpu", "flame", EXAMPLE, "--metric", "speed")
        self.refuse(2, "speed", "timeline", EXAMPLE, "--metric", "speed")
        self.refuse(2, "nowhere", "bars", EXAMPLE, "--view", "nowhere")
        strata("chart", "flame", EXAMPLE, status=2)

    def test_bad_sizes_are_refused_before_loading(self):
        for size in "0x5", "-5x5", "800", "800x600x2", "axb", "":
            self.refuse(2, "1200x700", "flame", "missing.er", f"--size={size}")
        for size in "16385x100", "10000x10000", "99999999999x99999999999":
            self.refuse(2, "too large", "flame", "missing.er", "--size", size)

    def test_unwritable_file(self):
        self.refuse(1, "missing", "heap", EXAMPLE, name="missing/chart.png")


@needs_corpus
class Corpus(unittest.TestCase):
    def test_odd_names_give_well_formed_files(self):
        for name in "names-2.44", "names-utf8-2.44", "names-xml-2.44":
            for kind in "bars", "timeline", "flame":
                with self.subTest(name=name, kind=kind):
                    self.assertIn(name, texts(chart(kind, corpus_experiment(name)))[1])

    def test_pauses_and_collections_have_rows(self):
        self.assertIn("Recording Paused", texts(chart("timeline", corpus_experiment("phases-2.44"))))
        self.assertIn("Garbage Collection", texts(chart("timeline", corpus_experiment("java-2.44"))))

    def test_unrecorded_data_is_not_drawn_as_zero(self):
        run = corpus_experiment("cpu-2.44")
        self.assertIn("The heap was not recorded.", texts(chart("heap", run)))
        self.assertIn("Sleep was not recorded.", texts(chart("flame", run, "--metric", "sleep")))

    def test_undersampling_is_on_the_figure(self):
        shown = texts(chart("flame", corpus_experiment("cpu-noshim-2.40")))
        self.assertTrue(any(text.startswith("Warning:") and "CPU" in text for text in shown), shown)

    def test_gpu_operations_show_in_traces(self):
        self.assertIn("<gpu copyin>", texts(chart("timeline", CORPUS / "hpctoolkit/v4-mpi-gpu.tar.zst")))
