"""A debuginfod server that takes its time holds up only what needs its answer, and that can be cancelled."""

import ctypes.util
import http.server
import os
import re
import subprocess
import threading
import unittest

from harness import BUILD, scratch
from programs import Program, line_of, record, run

# Only a deadlock takes this long.
PATIENCE = 120


class SlowServer(http.server.ThreadingHTTPServer):
    """Serves one debug file on loopback, but not before it is released."""

    def __init__(self, build_id, content):
        super().__init__(("127.0.0.1", 0), Handler)
        self.wanted, self.content = f"/buildid/{build_id}/debuginfo", content
        self.asked, self.released = threading.Event(), threading.Event()
        self.n_requests = 0


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != self.server.wanted:
            return self.send_error(404)
        self.server.n_requests += 1
        self.server.asked.set()
        self.server.released.wait()
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *args):
        pass


@unittest.skipUnless(ctypes.util.find_library("debuginfod"), "libdebuginfod is not installed")
class Download(unittest.TestCase):
    def setUp(self):
        program = Program("calls.c", "-O2", "-g")
        call = program.at("twice", "call.*<host>")
        self.path = record([program], {(program.at("main"), call, program.at("host")): 3}, with_calls=True)
        debug = program.folder / "app.debug"
        run("objcopy", "--only-keep-debug", program.path, debug)
        run("strip", program.path)
        self.server = SlowServer(re.search(r"Build ID: (\w+)", run("readelf", "-n", program.path))[1], debug.read_bytes())
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.addCleanup(self.server.released.set)

    def test_nothing_else_waits_for_it(self):
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment["DEBUGINFOD_URLS"] = f"http://127.0.0.1:{self.server.server_port}"
        environment["DEBUGINFOD_CACHE_PATH"] = str(scratch() / "cache")
        command = [BUILD / "tests/threads/ask-while-downloading", self.path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as asker:
            watchdog = threading.Timer(PATIENCE, asker.kill)
            watchdog.start()
            self.addCleanup(watchdog.cancel)

            self.assertTrue(self.server.asked.wait(PATIENCE))
            print(file=asker.stdin, flush=True)
            self.assertEqual(asker.stdout.readline(), "answered without symbols\n")
            self.assertGreater(int(re.fullmatch(r"cancelled (\d+)\n", asker.stdout.readline())[1]), 25)
            self.server.released.set()
            self.assertIn(f'twice, line {line_of("calls.c", "first site")} in "calls.c"\n', asker.stdout.readlines())
        self.assertEqual(asker.returncode, 0)
        self.assertEqual(self.server.n_requests, 1)
