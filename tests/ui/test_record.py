"""The Record dialog."""

import os
import select
import signal

from driver import PATIENCE, WindowTest
from harness import report
from installation import install_as_flatpak

TITLE = "Record a Program"


class Record(WindowTest):
    def start(self, window, command, environment=""):
        window.key("ctrl+r")
        window.use_window(TITLE)
        window.key("ctrl+a")
        window.type(command)
        if environment:
            window.key("Tab", "Tab", "Tab")
            window.type(environment)
        window.key("Return")

    def output(self, window):
        return window.find("Output", "text").queryText().getText(0, -1)

    def test_the_result_opens(self):
        window = self.open()
        self.start(window, 'printf "$WORDS" > note', "WORDS='two words'")
        window.use_window(count=1)
        window.go("Files")
        window.wait(lambda: str(window.folder / "note") in window.names(), "the file's row")
        self.assertEqual((window.folder / "note").read_text(), "two words")

    def test_no_preloading_excludes_io_and_the_heap(self):
        window = self.open()
        window.key("ctrl+r")
        window.use_window(TITLE)
        self.assertTrue(window.is_enabled("Heap"))
        window.click(window.find("No Preloading", "label"))
        window.expect(lambda: [window.is_enabled(name) for name in ("I/O", "Heap", "Follow")], [False, False, True])

    def test_output_time_and_stop(self):
        window = self.open()
        self.start(window, "echo '<b>started'; sleep 600 | cat")
        window.expect(lambda: self.output(window), "<b>started\n")
        window.wait(lambda: any(label.startswith("0:") and label != "0:00" for label in window.labels()), "the time")
        window.press("Stop")
        window.use_window(count=1)
        window.go("Threads")
        self.assertGreater(report("threads", window.folder / "sh.1.er")["total"]["sleeptimer"], 0)

    def test_stop_ends_the_whole_job_from_a_flatpak(self):
        program, variables, log = install_as_flatpak()
        window = self.open(program=program, env=variables)
        (window.folder / "job").write_text("sleep 600 & polite=$!; trap '' INT TERM; sleep 600 & echo $polite $! $$; wait")
        self.start(window, "sh job")
        pids = window.wait(lambda: self.output(window).split(), "the job's processes")
        polite, *stubborn = processes = [os.pidfd_open(int(pid)) for pid in pids]

        def has_ended(process, seconds=PATIENCE):
            return bool(select.select([process], [], [], seconds)[0])

        for process in processes:
            self.addCleanup(lambda each: has_ended(each, 0) or signal.pidfd_send_signal(each, signal.SIGKILL), process)
        self.assertIn("--host", log.read_text())
        window.press("Stop")
        self.assertTrue(has_ended(polite))
        self.assertEqual([has_ended(process, 0) for process in stubborn], [False, False])
        window.press("Force Stop")
        self.assertEqual([has_ended(process) for process in stubborn], [True, True])
        window.use_window(count=1)

    def test_failures_are_explained(self):
        window = self.open()
        self.start(window, "no-such-command")
        window.wait(lambda: any("Cannot run “no-such-command”" in label for label in window.labels()), "the reason")
        window.key("ctrl+a")
        window.type("ls no-such-file")
        window.key("Return")
        window.find("The command ended with status 2")
        self.assertIn("no-such-file", self.output(window))
        window.press("Open Recording")
        window.use_window(count=1)
        window.go("Files")
