#include "readers/repeats.h"

#include <string.h>

/* Dates are whole seconds, so two readings of when one machine's clock started differ by less than this. */
#define SAME_CLOCK_SECONDS 2

static gboolean
overlap (const StrataRun *a, const StrataRun *b)
{
  /* Recordings that began in the same nanosecond are copies of one, and so count as repeats. */
  if (a->started == 0 || b->started == 0 || (a->origin == b->origin && a->started == b->started))
    return FALSE;

  gint64 seconds_apart = b->started - a->started, by_clock = b->origin - a->origin;
  gint64 apart =
      ABS (by_clock / STRATA_SECOND - seconds_apart) <= SAME_CLOCK_SECONDS ? by_clock : seconds_apart * STRATA_SECOND;
  return apart < a->end && -apart < b->end;
}

guint *
strata_repeats_number (const StrataRun *runs, guint n_runs)
{
  guint *numbers = g_new (guint, n_runs + 1), n_repeats = 0;
  g_autofree guint *found = g_new (guint, n_runs + 1);

  memset (numbers, 0xff, n_runs * sizeof *numbers);
  for (guint first = 0; first < n_runs; first++)
    {
      guint n_found = 0;

      if (numbers[first] != G_MAXUINT)
        continue;
      numbers[found[n_found++] = first] = n_repeats;
      for (guint next = 0; next < n_found; next++)
        for (guint other = first + 1; other < n_runs; other++)
          if (numbers[other] == G_MAXUINT && overlap (&runs[found[next]], &runs[other]))
            numbers[found[n_found++] = other] = n_repeats;
      n_repeats++;
    }
  return numbers;
}
