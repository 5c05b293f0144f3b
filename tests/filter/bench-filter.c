/* Times a new filter over 10 million events in memory: compiling it, and one scan with it. */
#include "analysis/query/scan.h"
#include "support/profiles.h"

#include <stdio.h>

#define N_EVENTS 10000000
#define N_ROUNDS 3
#define N_DISTINCT (25 * STRATA_CHUNK_SIZE)

static const char *const expressions[] = {
  "TRUE",
  "IONBYTE > 2048 && THRID == 2",
  "FILE ~ 'a*' && LATENCY > 10us",
  "FNAME(\"f[12]\") SOME IN STACK",
  "LEAF IN FNAME(\"f3\")",
  "HAS_CALLS('f1', 'f2') || OP == 'sync'",
  "TSTAMP >= 0.2s && TSTAMP < 0.7s",
};

static void
count (StrataBatch *batch, gpointer total)
{
  g_atomic_int_add ((gint *) total, batch->n_events);
}

/* The events are in no order, so no chunk can be skipped. */
static void
repeat_chunks (StrataEvents *events)
{
  gint64 values[STRATA_CHUNK_SIZE];

  for (guint i = 0; events->chunks->len * STRATA_CHUNK_SIZE < N_EVENTS; i++)
    {
      StrataChunk *copy = strata_chunk_new (0, STRATA_CHUNK_SIZE);

      for (guint field = 0; field < STRATA_N_FIELDS; field++)
        {
          strata_chunk_read (events->chunks->pdata[i], field, values);
          strata_chunk_set (copy, field, values);
        }
      g_ptr_array_add (events->chunks, copy);
    }
}

int
main (void)
{
  g_autoptr (StrataProfile) profile = test_profile_new_random (1, N_DISTINCT);
  StrataEvents *events = strata_profile_find_events (profile, STRATA_KIND_IO);

  repeat_chunks (events);
  for (guint i = 0; i < G_N_ELEMENTS (expressions); i++)
    {
      gint64 best = G_MAXINT64;
      clock_t cpu = clock ();
      gint n_kept = 0;

      for (guint round = 0; round < N_ROUNDS; round++)
        {
          gint64 start = g_get_monotonic_time ();
          g_autoptr (StrataQuery) query = test_query_new (profile, expressions[i]);

          n_kept = 0;
          strata_scan (query, events, NULL, count, &n_kept, NULL, NULL);
          best = MIN (best, g_get_monotonic_time () - start);
        }
      printf ("%-42s %6.1f ms (%.0f ms of CPU) %9d events kept\n", expressions[i], (double) best / 1000,
              1000.0 * (double) (clock () - cpu) / CLOCKS_PER_SEC / N_ROUNDS, n_kept);
    }
  return 0;
}
