"""What leaves the window: tables, charts and saved views."""

import csv
import json
from xml.etree import ElementTree

from driver import WindowTest
from experiments import WRITE, Experiment
from harness import EXAMPLE, report, scratch
from recordings import LARGE, SMALL, column, recording

PNG = b"\x89PNG\r\n\x1a\n"


def svg_texts(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


class Export(WindowTest):
    def test_a_table_and_its_bar_chart(self):
        window = self.open(recording(), "--view", "files")
        window.row(SMALL)
        with window.export("Save as CSV…", "files.csv").open() as file:
            rows = list(csv.DictReader(file))
        self.assertEqual({row["name"]: row["iowritebytes"] for row in rows}[SMALL], "1000")
        self.assertEqual(json.loads(window.export("Save as JSON…", "f.json").read_text())["total"]["iowritecnt"], 13)
        self.assertLessEqual({SMALL, LARGE}, set(svg_texts(window.export("Save as SVG Drawing…", "bars.svg"))))
        self.assertTrue(window.export("Save as PNG Image…", "the name decides.pdf").read_bytes().startswith(b"%PDF"))
        window.pick_export("Copy Image")
        window.wait(lambda: window.clipboard("image/png").startswith(PNG), "the image")

    def test_the_main_job(self):
        """Find a file, drag a time range, filter to the file, and export the timeline."""
        window = self.open(recording(), "--view", "files")
        window.row(SMALL)
        window.settle()
        window.drag(window.strip(), (0.6, 0.4), (0.995, 0.4))
        window.expect(lambda: len(window.chips()), 1)
        time_range = window.chips()[0]
        self.assertRegex(time_range, r"[\d.]+ s – [\d.]+ s")
        window.key("ctrl+z")
        window.expect(window.chips, [])
        window.settle()
        window.click(window.row(LARGE))
        window.key("ctrl+shift+z", "i")
        window.expect(window.chips, [time_range, LARGE])

        window.go("Timeline")
        self.assertTrue(window.export("Save as PNG Image…", "timeline.png").read_bytes().startswith(PNG))
        figure = svg_texts(window.export("Save as SVG Drawing…", "timeline.svg"))
        self.assertTrue(any(time_range in text and LARGE in text for text in figure), figure)

    def test_a_saved_view_opens_as_it_was(self):
        window = self.open(recording(), "--view", "files")
        window.click(window.row(SMALL))
        window.key("x")
        window.expect(window.names, [LARGE])
        window.go("Descriptors")
        window.key("ctrl+s")
        path = window.folder / "large.strata-view"
        window.choose_path(path)
        window.wait(path.exists)

        again = self.open(path)
        again.expect(again.chips, [f"not {SMALL}"])
        again.expect(again.headers, window.headers())
        self.assertEqual(column(again, "Writes")["Total"], "3")

    def test_exports_have_arguments_only_if_this_user_asks(self):
        run = Experiment(command="app --password=secret")
        run.io(WRITE, 1, 10, 20, size=1)
        path = run.write(scratch() / "run.er")
        window = self.open(path, "--show-arguments")
        window.find("app --password=secret")
        self.assertIn("secret", window.export("HTML Report…", "asked.html").read_text())
        view = window.export("Save View…", "run.strata-view")
        self.assertNotIn("show-arguments", view.read_text())

        view.write_text(view.read_text() + "\n[Settings]\nshow-arguments=on;\n")
        again = self.open(view)
        again.find("app --password=secret")
        self.assertNotIn("secret", again.export("HTML Report…", "unasked.html").read_text())

    def test_an_experiment_for_gprofng_is_a_folder(self):
        window = self.open(EXAMPLE, "--view", "files")
        window.row("/var/tmp/shop/orders.journal")
        path = window.export("Experiment for gprofng…", "exported.er")
        self.assertEqual(report("files", path)["total"], report("files", EXAMPLE)["total"])

    def test_nothing_is_saved_over_unasked_or_into_the_recording(self):
        window = self.open(recording(), "--view", "files")
        window.row(SMALL)
        earlier = window.folder / "earlier.strata-view"
        earlier.write_text("earlier")
        for path, complaint in (earlier.with_suffix(""), "exists already"), (recording() / "new.strata-view", "the input"):
            window.key("ctrl+s")
            window.choose_path(path)
            window.wait(lambda: any(complaint in label for label in window.labels()), complaint)
        self.assertEqual(earlier.read_text(), "earlier")
        self.assertFalse((recording() / "new.strata-view").exists())
