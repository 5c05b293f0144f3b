"""How much of a thread's time the recorder puts in the wrong state. Every round counts, and no errors cancel."""

import statistics
import unittest

from accuracy import state_errors, wrong_percent


class Accuracy(unittest.TestCase):
    ROUNDS = 3

    def test_time_is_in_the_right_state(self):
        """The bounds are the targets of docs/performance.md. A quiet machine gives 0.6 to 0.7, and 1.5 to 2.6."""
        rounds = [wrong_percent(state_errors(3)) for _ in range(self.ROUNDS)]
        by_thread = {role: statistics.mean(each[role] for each in rounds) for role in rounds[0]}
        average, worst = statistics.mean(by_thread.values()), max(by_thread.values())
        print(f"# Time in the wrong state: {average:.2f}% on average, {worst:.2f}% for the worst thread")
        self.assertEqual(len(by_thread), 16)
        self.assertLess(average, 1, by_thread)
        self.assertLess(worst, 4, by_thread)
