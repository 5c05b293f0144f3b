/* Prints “iostat” and “heapstat”, which count I/O calls and heap blocks by their size. */
#include "analysis/query/heap-curve.h"
#include "analysis/query/scan.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/numbers.h"

#define LABEL "%-34s"

/* The upper bounds of gprofng's ranges of sizes. */
static const gint64 buckets[] = { STRATA_KIB,       8 * STRATA_KIB,   32 * STRATA_KIB, 128 * STRATA_KIB,
                                  256 * STRATA_KIB, 512 * STRATA_KIB, STRATA_MIB,      10 * STRATA_MIB,
                                  100 * STRATA_MIB, STRATA_GIB,       10 * STRATA_GIB, 100 * STRATA_GIB,
                                  STRATA_TIB,       10 * STRATA_TIB,  G_MAXINT64 };

typedef struct
{
  gint64 count;
  guint64 bytes;
  guint64 time;
  gint64 smallest; /* the smallest size above 0, or 0 if there is none */
  gint64 largest;
  gint64 longest;
  gint64 counts[G_N_ELEMENTS (buckets)];
} Statistics;

/* The sections of “iostat”, and then those of “heapstat”. */
enum
{
  READS,
  WRITES,
  OTHERS,
  ERRORS,
  N_SECTIONS,
  ALLOCATIONS = 0,
  LEAKS,
};

G_STATIC_ASSERT ((int) STRATA_OPERATION_READ == READS && (int) STRATA_OPERATION_WRITE == WRITES);

typedef struct
{
  Statistics by_worker[STRATA_MAX_WORKERS][N_SECTIONS];
} WorkerSums;

static void
update_extremes (Statistics *self, gint64 smallest, gint64 largest, gint64 longest)
{
  if (smallest > 0 && (self->smallest == 0 || smallest < self->smallest))
    self->smallest = smallest;
  self->largest = MAX (self->largest, largest);
  self->longest = MAX (self->longest, longest);
}

static void
count_size (Statistics *self, gint64 size, gint64 duration)
{
  guint bucket = 0;

  while (size > buckets[bucket])
    bucket++;
  self->counts[bucket]++;
  self->count++;
  self->bytes += size;
  update_extremes (self, size, size, duration);
}

static void
add_batch (StrataBatch *batch, gpointer data)
{
  Statistics *sums = ((WorkerSums *) data)->by_worker[batch->worker];
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *sizes = strata_batch_get_field (batch, STRATA_FIELD_AMOUNT);
  const gint64 *leaked = strata_batch_get_field (batch, STRATA_FIELD_LEAKED);
  const gint64 *durations = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  const gint64 *ends_in_range = strata_batch_get_measure (batch, STRATA_MEASURE_COUNT);

  for (guint i = 0; i < batch->n_events; i++)
    if (batch->events->kind == STRATA_KIND_IO)
      {
        Statistics *statistics = &sums[categories[i] == STRATA_OPERATION_ERROR ? ERRORS : MIN (categories[i], OTHERS)];

        statistics->time += durations[i];
        if (ends_in_range[i])
          count_size (statistics, sizes[i], durations[i]);
      }
    else if (categories[i] <= STRATA_HEAP_LEAKED_BLOCK)
      {
        count_size (&sums[ALLOCATIONS], sizes[i], 0);
        if (categories[i] == STRATA_HEAP_LEAKED_BLOCK)
          count_size (&sums[LEAKS], leaked[i], 0);
      }
}

static gboolean
measure (TextSession *session, StrataQuery *query, StrataKind kind, Statistics *sums)
{
  g_autofree WorkerSums *all = g_new0 (WorkerSums, 1);
  /* This table is computed only for its warnings about the data. */
  g_autoptr (StrataTable) sizes = text_session_compute (
      session, query, kind == STRATA_KIND_IO ? &strata_files_view : &strata_heap_sizes_view, NULL);

  if (sizes == NULL
      || !strata_scan (query, strata_query_get_events (query, kind, 0), NULL, add_batch, all, NULL, &session->error))
    return FALSE;
  for (guint i = 0; i < STRATA_MAX_WORKERS * N_SECTIONS; i++)
    {
      const Statistics *part = &all->by_worker[i / N_SECTIONS][i % N_SECTIONS];
      Statistics *sum = &sums[i % N_SECTIONS];

      sum->count += part->count;
      sum->bytes += part->bytes;
      sum->time += part->time;
      update_extremes (sum, part->smallest, part->largest, part->longest);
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

static char *
format_bound (gint64 bytes)
{
  if (bytes == G_MAXINT64)
    return g_strdup ("more");
  /* This is how gprofng labels a mebibyte. */
  return bytes == STRATA_MIB ? g_strdup ("1000KB") : strata_format_compact (STRATA_UNIT_BYTES, bytes);
}

/* The labels of one section of a report. A section without a range lists no sizes. */
typedef struct
{
  const char *title;
  gsize rule_length;
  const char *range;
  const char *counted;
  const char *longest;
  const char *smallest;
  const char *largest;
  const char *total;
} Section;

static void
print_section (TextSession *session, const Statistics *statistics, const Section *section, gboolean is_timed)
{
  if (statistics->count == 0)
    return;
  text_print (session, "\n%s\n", section->title);
  if (section->range != NULL)
    text_print (session, LABEL "%s\n", section->range, section->counted);
  print_rule (session, section->rule_length);
  for (guint i = 0; section->range != NULL && i < G_N_ELEMENTS (buckets); i++)
    if (statistics->counts[i] > 0)
      {
        g_autofree char *low = i > 0 ? format_bound (buckets[i - 1]) : g_strdup ("0KB");
        g_autofree char *high = format_bound (buckets[i]);
        g_autofree char *range = g_strdup_printf ("  %s - %s", low, high);

        print_number (session, range, statistics->counts[i]);
      }

  if (section->range != NULL)
    {
      text_print (session, "\n");
      if (is_timed)
        print_time (session, section->longest, statistics->longest, 6);
      print_number (session, section->smallest, statistics->smallest);
      print_number (session, section->largest, statistics->largest);
    }
  if (is_timed)
    print_time (session, "Total time", (gint64) statistics->time, 6);
  print_number (session, is_timed ? "Total calls" : section->total, statistics->count);
  if (section->range != NULL)
    print_number (session, "Total bytes", statistics->bytes);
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
  Statistics sums[N_SECTIONS] = { 0 };

  if (!text_session_has_kind (session, STRATA_KIND_IO) || !measure (session, query, STRATA_KIND_IO, sums))
    return;
  for (guint i = 0; i < N_SECTIONS; i++)
    print_section (session, &sums[order[i]], &sections[order[i]], TRUE);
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
  Statistics sums[N_SECTIONS] = { 0 };

  if (!text_session_has_kind (session, STRATA_KIND_HEAP) || !measure (session, query, STRATA_KIND_HEAP, sums))
    return;
  print_peak (session, query);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    print_section (session, &sums[i], &sections[i], FALSE);
  text_print (session, "\n");
}
