"""Each fuzzer's seeds, and the inputs in findings/ that once made it fail."""

import subprocess
import unittest

import seeds
import harness


class Replay(unittest.TestCase):
    def test_seeds_and_findings(self):
        for name, (program, _) in seeds.FUZZERS.items():
            with self.subTest(name):
                path = harness.BUILD / "tests/fuzz" / program
                if name == "saved-view" and not path.exists():
                    self.skipTest("the window is not built")
                inputs = seeds.write_seeds(name, harness.scratch())
                self.assertTrue(inputs)
                done = subprocess.run([path, *inputs], capture_output=True, errors="replace", timeout=300)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn("runtime error", done.stderr)
