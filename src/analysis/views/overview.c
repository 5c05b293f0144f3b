/* The samples: what each whole process used, one stretch of time after another. */
#include "analysis/views/overview.h"

#include "analysis/details.h"
#include "analysis/filter/filter.h"
#include "analysis/views/grouping.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>
#include <math.h>

const StrataTerm strata_usages[] = {
  { "minorfaults", N_ ("Minor Page Faults") },
  { "majorfaults", N_ ("Major Page Faults") },
  { "swaps", N_ ("Swaps") },
  { "inblocks", N_ ("Input Blocks") },
  { "outblocks", N_ ("Output Blocks") },
  { "msgsent", N_ ("Messages Sent") },
  { "msgreceived", N_ ("Messages Received") },
  { "signals", N_ ("Signals") },
  { "volswitches", N_ ("Voluntary Context Switches") },
  { "involswitches", N_ ("Involuntary Context Switches") },
  { "syscalls", N_ ("System Calls") },
  { "iochars", N_ ("Characters of I/O") },
};

char *
strata_sample_describe (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);

  if (profile->processes->len == 1)
    return g_strdup_printf (_ ("Sample %u"), record->number);
  return g_strdup_printf (_ ("Sample %u of %s"), record->number,
                          strata_profile_get_process (profile, record->process)->label);
}

char *
strata_sample_dup_filter (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);

  if (profile->processes->len == 1)
    return g_strdup_printf ("SAMPLE_MAP == %u", record->number);
  return g_strdup_printf ("PROCESS_INDEX == %u && SAMPLE_MAP == %u", record->process, record->number);
}

static const StrataSample *
get_sample (const StrataTable *table, guint row)
{
  return strata_profile_get_sample (strata_table_get_profile (table), table->keys[row]);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return strata_sample_describe (strata_table_get_profile (table), key);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  return strata_sample_dup_filter (strata_table_get_profile (table), key);
}

static char *
dup_identity (const StrataTable *table, gint64 key)
{
  return g_strdup_printf ("%u", strata_profile_get_sample (strata_table_get_profile (table), key)->number);
}

static char *
dup_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (column->data == 0 ? get_sample (table, row)->start_label : get_sample (table, row)->end_label);
}

static gboolean
is_kept (const StrataQuery *query, guint32 index)
{
  const StrataSample *sample = strata_profile_get_sample (strata_query_get_profile (query), index);
  const StrataFilter *filter = strata_query_get_filter (query);
  StrataRange range = strata_query_get_range (query);
  gboolean overlaps = sample->end > sample->start ? MIN (sample->end, range.end) > MAX (sample->start, range.start)
                                                  : sample->end >= range.start && sample->end < range.end;

  return overlaps && (filter == NULL || strata_filter_keeps_sample (filter, index));
}

/* How much of @value had accrued by @time. Parts are differences of this, so adjacent ranges add up exactly. */
static gint64
accrued_by (const StrataSample *sample, gint64 value, gint64 time)
{
  if (time >= sample->end)
    return value;
  if (time <= sample->start)
    return 0;
  return (gint64) ((long double) value * (time - sample->start) / (sample->end - sample->start));
}

/* Sets a cell to the part of @value that lies in the range, adds that to the total, and returns it. */
static gint64
set_clipped (StrataTable *table, StrataColumn *column, guint row, gint64 value)
{
  const StrataSample *sample = get_sample (table, row);
  StrataRange range = strata_query_get_range (table->query);
  gint64 *total = &column->values[table->n_rows];

  column->values[row] = value;
  if (value == STRATA_NOT_RECORDED)
    return 0;
  if (sample->end > sample->start)
    column->values[row] = accrued_by (sample, value, range.end) - accrued_by (sample, value, range.start);
  *total = (gint64) ((*total != STRATA_NOT_RECORDED ? (guint64) *total : 0) + column->values[row]);
  return column->values[row];
}

static StrataColumn *
add_times (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE;
  StrataRange range = strata_query_get_range (table->query);
  StrataColumn *start = strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, flags);
  StrataColumn *end = strata_table_add_column (table, "end", _ ("End"), STRATA_UNIT_TIME, flags);
  StrataColumn *duration = strata_table_add_column (table, "duration", _ ("Duration"), STRATA_UNIT_NS, flags);
  guint total = table->n_rows;

  duration->values[total] = 0;
  for (guint row = 0; row < table->n_rows; row++)
    {
      start->values[row] = MAX (get_sample (table, row)->start, range.start);
      end->values[row] = MIN (get_sample (table, row)->end, range.end);
      duration->values[row] = end->values[row] - start->values[row];
      duration->values[total] += duration->values[row];
      start->values[total] = row > 0 ? MIN (start->values[total], start->values[row]) : start->values[row];
      end->values[total] = MAX (end->values[total], end->values[row]);
    }
  return duration;
}

static gint64
get_leftover (const StrataSample *sample)
{
  gint64 leftover = MAX (0, sample->end - sample->start);

  for (guint state = 0; state < STRATA_N_STATES; state++)
    leftover -= CLAMP (sample->states[state], 0, leftover);
  return leftover;
}

static void
add_states (StrataTable *table, const StrataColumn *duration)
{
  StrataColumn *nlwp =
      strata_table_add_column (table, "nlwp", _ ("Average Threads"), STRATA_UNIT_RATIO, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *total = strata_table_add_column (table, "total", _ ("Thread Time"), STRATA_UNIT_NS, 0);

  total->values[table->n_rows] = 0;
  for (guint state = 0; state <= STRATA_N_STATES; state++)
    {
      static const StrataTerm leftover = { "leftover", N_ ("Leftover") };
      const StrataTerm *term = state < STRATA_N_STATES ? &strata_states[state] : &leftover;
      StrataColumn *column = strata_table_add_column (table, term->id, _ (term->title), STRATA_UNIT_NS, 0);

      for (guint row = 0; row < table->n_rows; row++)
        {
          const StrataSample *sample = get_sample (table, row);
          gint64 part =
              set_clipped (table, column, row, term != &leftover ? sample->states[state] : get_leftover (sample));

          total->values[row] += part;
          total->values[table->n_rows] += part;
        }
    }
  for (guint row = 0; row <= table->n_rows; row++)
    nlwp->reals[row] = duration->values[row] > 0 ? (double) total->values[row] / (double) duration->values[row] : NAN;
}

static void
add_statistics (StrataTable *table)
{
  const StrataColumnFlags hidden = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;

  for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
    {
      StrataColumn *column = strata_table_add_column (table, strata_usages[usage].id, _ (strata_usages[usage].title),
                                                      STRATA_UNIT_COUNT, STRATA_COLUMN_HIDDEN);

      for (guint row = 0; row < table->n_rows; row++)
        set_clipped (table, column, row, get_sample (table, row)->usage[usage]);
    }

  StrataColumn *number = strata_table_add_column (table, "number", _ ("Number"), STRATA_UNIT_NUMBER, hidden);
  for (guint row = 0; row < table->n_rows; row++)
    number->values[row] = get_sample (table, row)->number;
  strata_table_add_text (table, "start_label", _ ("Start Label"), 0, dup_label);
  strata_table_add_text (table, "end_label", _ ("End Label"), 0, dup_label)->data = 1;
}

StrataTable *
strata_overview_new (StrataQuery *query, guint32 first, guint32 n_samples)
{
  static const StrataRowKind sample_rows = { "sample", dup_name, dup_filter, dup_identity };
  const StrataFilter *filter = strata_query_get_filter (query);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 sample = first; sample < first + n_samples; sample++)
    if (is_kept (query, sample))
      g_array_append_val (kept, sample);

  StrataTable *table = strata_table_new (query, &sample_rows, kept->len);
  for (guint row = 0; row < kept->len; row++)
    table->keys[row] = g_array_index (kept, guint32, row);
  add_states (table, add_times (table));
  add_statistics (table);

  if (filter != NULL && strata_filter_is_finer_than_samples (filter))
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_CLOCK_KINDS, "filter-not-applied",
                         _ ("A sample covers a whole process, so only filters on time, sample and process narrow "
                            "these numbers."));
  return table;
}

static StrataTable *
compute_overview (const StrataViewRequest *request, GError **error)
{
  return strata_overview_new (request->query, 0, strata_query_get_profile (request->query)->samples->len);
}

static gboolean
has_samples (const StrataProfile *profile)
{
  return profile->samples->len > 0;
}

const StrataView strata_overview_view = { "overview",         N_ ("Overview"),  STRATA_SECTION_RUN,
                                          STRATA_CLOCK_KINDS, compute_overview, has_samples };
