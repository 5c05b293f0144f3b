"""A perf.data in the window."""

from driver import WindowTest
from harness import scratch
from perf_file import handover, two_programs


class Window(WindowTest):
    def open_recording(self, run, view):
        path = scratch() / "perf.data"
        path.write_bytes(run.as_file())
        return self.open(path, "--view", view)

    def test_samples_show_as_threads_functions_and_charts(self):
        window = self.open_recording(two_programs(), "threads")
        window.expect(lambda: [(row["Name"], row["CPU Time"]) for row in window.rows(2)], [("Total", "9.00 ms"), ("tool (11)", "5.00 ms")])
        window.go("Timeline")
        window.expect(lambda: [row["Self"] for row in window.rows(3)], ["9.00 ms", "5.00 ms", "4.00 ms"])

    def test_tracepoints_show_as_wakers(self):
        window = self.open_recording(handover(), "wakers")
        window.expect(lambda: [row["Blocked"] for row in window.rows(2)], ["37.0 ms", "37.0 ms"])

    def test_a_total_of_narrow_digits_leaves_room_for_wide_ones(self):
        widths = []
        for rest in 111111111111, 8:
            path = scratch() / "counts.folded"
            path.write_text(f"wide {10**12}\nrest {rest}\n")
            window = self.open(path, "--view", "functions")
            window.expect(window.names, ["wide", "rest"])
            cell = window.find(str(10**12), within=window.lines()[1])
            widths.append(window.wait(lambda: window.box(cell)[2]))
        self.assertEqual(*widths)
