/* iostat and heapstat: how the sizes of calls and blocks are spread. */
#include "analysis/query/heap-curve.h"
#include "analysis/query/scan.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/grid.h"

#define KB G_GINT64_CONSTANT (1024)
#define MB (KB * KB)
#define GB (MB * KB)
#define TB (GB * KB)
#define LABEL "%-34s"

static const struct
{
  gint64 edge;
  const char *label;
} buckets[] = { { KB, "1KB" },         { 8 * KB, "8KB" },     { 32 * KB, "32KB" },   { 128 * KB, "128KB" },
                { 256 * KB, "256KB" }, { 512 * KB, "512KB" }, { MB, "1000KB" },      { 10 * MB, "10MB" },
                { 100 * MB, "100MB" }, { GB, "1GB" },         { 10 * GB, "10GB" },   { 100 * GB, "100GB" },
                { TB, "1TB" },         { 10 * TB, "10TB" },   { G_MAXINT64, "more" } };

typedef struct
{
  gint64 count;
  guint64 bytes;
  guint64 time;
  gint64 smallest; /* above 0, if there is one */
  gint64 largest;
  gint64 longest;
  gint64 counts[G_N_ELEMENTS (buckets)];
} Spread;

enum
{
  READS,
  WRITES,
  OTHERS,
  ERRORS,
  N_SPREADS,
  ALLOCATIONS = 0,
  LEAKS,
};

typedef struct
{
  Spread by_worker[STRATA_MAX_WORKERS][N_SPREADS];
} Spreads;

static void
widen (Spread *self, gint64 smallest, gint64 largest, gint64 longest)
{
  if (smallest > 0 && (self->smallest == 0 || smallest < self->smallest))
    self->smallest = smallest;
  self->largest = MAX (self->largest, largest);
  self->longest = MAX (self->longest, longest);
}

static void
count_size (Spread *self, gint64 size, gint64 duration)
{
  guint bucket = 0;

  while (size > buckets[bucket].edge)
    bucket++;
  self->counts[bucket]++;
  self->count++;
  self->bytes += size;
  widen (self, size, size, duration);
}

static void
add_batch (StrataBatch *batch, gpointer data)
{
  Spread *spreads = ((Spreads *) data)->by_worker[batch->worker];
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *sizes = strata_batch_get_field (batch, STRATA_FIELD_AMOUNT);
  const gint64 *leaked = strata_batch_get_field (batch, STRATA_FIELD_LEAKED);
  const gint64 *durations = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  const gint64 *ends_in_range = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);

  for (guint i = 0; i < batch->n_events; i++)
    if (batch->events->kind == STRATA_KIND_IO)
      {
        Spread *spread = &spreads[categories[i] == STRATA_OPERATION_ERROR ? ERRORS : MIN (categories[i], OTHERS)];

        spread->time += durations[i];
        if (ends_in_range[i])
          count_size (spread, sizes[i], durations[i]);
      }
    else if (categories[i] <= STRATA_HEAP_LEAKED_BLOCK)
      {
        count_size (&spreads[ALLOCATIONS], sizes[i], 0);
        if (categories[i] == STRATA_HEAP_LEAKED_BLOCK)
          count_size (&spreads[LEAKS], leaked[i], 0);
      }
}

static gboolean
measure (TextSession *session, StrataQuery *query, StrataKind kind, Spread *sums)
{
  g_autofree Spreads *all = g_new0 (Spreads, 1);
  /* For the warnings about this data. */
  g_autoptr (StrataTable) sizes =
      text_session_compute (session, query, kind == STRATA_KIND_IO ? "files" : "heap-sizes", NULL);

  if (sizes == NULL
      || !strata_scan (query, strata_query_get_events (query, kind, 0), NULL, add_batch, all, NULL, &session->error))
    return FALSE;
  for (guint i = 0; i < STRATA_MAX_WORKERS * N_SPREADS; i++)
    {
      const Spread *part = &all->by_worker[i / N_SPREADS][i % N_SPREADS];
      Spread *sum = &sums[i % N_SPREADS];

      sum->count += part->count;
      sum->bytes += part->bytes;
      sum->time += part->time;
      widen (sum, part->smallest, part->largest, part->longest);
      for (guint bucket = 0; bucket < G_N_ELEMENTS (buckets); bucket++)
        sum->counts[bucket] += part->counts[bucket];
    }
  return TRUE;
}

static void
print_rule (TextSession *session, gsize length)
{
  g_autofree char *rule = g_strnfill (length, '-');

  text_print (session, "%s\n", rule);
}

static void
print_number (TextSession *session, const char *label, guint64 value)
{
  text_print (session, LABEL "%" G_GUINT64_FORMAT "\n", label, value);
}

static void
print_time (TextSession *session, const char *label, gint64 ns, int decimals)
{
  g_autofree char *seconds = text_format_seconds (ns, decimals);

  text_print (session, LABEL "%s (secs.)\n", label, seconds);
}

typedef struct
{
  const char *title;
  gsize rule;
  const char *range;
  const char *counted;
  const char *longest;
  const char *smallest;
  const char *largest;
  const char *total;
} Section;

static void
print_spread (TextSession *session, const Spread *spread, const Section *section, gboolean is_timed)
{
  if (spread->count == 0)
    return;
  text_print (session, "\n%s\n", section->title);
  if (section->range != NULL)
    text_print (session, LABEL "%s\n", section->range, section->counted);
  print_rule (session, section->rule);
  for (guint i = 0; section->range != NULL && i < G_N_ELEMENTS (buckets); i++)
    if (spread->counts[i] > 0)
      {
        g_autofree char *range = g_strdup_printf ("  %s - %s", i > 0 ? buckets[i - 1].label : "0KB", buckets[i].label);

        print_number (session, range, spread->counts[i]);
      }

  if (section->range != NULL)
    {
      text_print (session, "\n");
      if (is_timed)
        print_time (session, section->longest, spread->longest, 6);
      print_number (session, section->smallest, spread->smallest);
      print_number (session, section->largest, spread->largest);
    }
  if (is_timed)
    print_time (session, "Total time", (gint64) spread->time, 6);
  print_number (session, is_timed ? "Total calls" : section->total, spread->count);
  if (section->range != NULL)
    print_number (session, "Total bytes", spread->bytes);
}

void
text_print_io_statistics (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  static const Section sections[] = {
    [WRITES] = { "Write Statistics", 55, "I/O Size Range", "Write Calls", "Longest write", "Smallest write bytes",
                 "Largest write bytes" },
    [READS] = { "Read Statistics", 54, "I/O Size Range", "Read Calls", "Longest time", "Smallest read bytes",
                "Largest read bytes" },
    [OTHERS] = { "Other I/O Statistics", 53 },
    [ERRORS] = { "I/O Error Statistics", 53 },
  };
  static const guint order[] = { WRITES, READS, OTHERS, ERRORS };
  g_autoptr (StrataQuery) query = text_session_new_query (session);
  Spread spreads[N_SPREADS] = { 0 };

  if (!text_session_has_kind (session, STRATA_KIND_IO) || !measure (session, query, STRATA_KIND_IO, spreads))
    return;
  for (guint i = 0; i < N_SPREADS; i++)
    print_spread (session, &spreads[order[i]], &sections[order[i]], TRUE);
  text_print (session, "\n");
}

static void
print_peak (TextSession *session, StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  const StrataProcess *highest = NULL;
  StrataHeapPoint peak = { 0 };

  for (guint i = 0; i < profile->processes->len; i++)
    {
      g_autoptr (StrataHeapCurve) curve = strata_heap_curve_compute (query, i, NULL, &session->error);

      if (curve == NULL)
        return;
      if (curve->peak.bytes > peak.bytes)
        {
          peak = curve->peak;
          highest = strata_profile_get_process (profile, i);
        }
    }
  if (highest == NULL)
    return;
  text_print (session, "\nProcess With Highest Peak Memory Usage\n");
  print_rule (session, 55);
  print_number (session, "Heap size bytes", peak.bytes);
  print_number (session, "Experiment Id", highest->number);
  print_number (session, "Process Id", highest->pid);
  print_time (session, "Time of peak", peak.time, 3);
}

void
text_print_heap_statistics (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  static const Section sections[] = {
    [ALLOCATIONS] = { "Memory Allocations Statistics", 55, "Allocation Size Range", "Allocations", NULL,
                      "Smallest allocation bytes", "Largest allocation bytes", "Total allocations" },
    [LEAKS] = { "Memory Leaks Statistics", 55, "Leak Size Range", "Leaks", NULL, "Smallest leaked bytes",
                "Largest leaked bytes", "Total leaked" },
  };
  g_autoptr (StrataQuery) query = text_session_new_query (session);
  Spread spreads[N_SPREADS] = { 0 };

  if (!text_session_has_kind (session, STRATA_KIND_HEAP) || !measure (session, query, STRATA_KIND_HEAP, spreads))
    return;
  print_peak (session, query);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    print_spread (session, &spreads[i], &sections[i], FALSE);
  text_print (session, "\n");
}
