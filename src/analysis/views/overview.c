/* Lists the samples: what each process used in one stretch of time after another. */
#include "analysis/views/overview.h"

#include "analysis/query/measured.h"
#include "analysis/query/record-filters.h"
#include "analysis/query/sample-states.h"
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
dup_start_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_sample (table, row)->start_label);
}

static char *
dup_end_label (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_sample (table, row)->end_label);
}

static const StrataSampleState *
get_state (const StrataTable *table, const StrataSampleStates *states, guint row)
{
  return &states->samples[table->keys[row] - states->first];
}

/* Sets a cell, and adds it to the total. */
static void
set_cell (StrataTable *table, StrataColumn *column, guint row, gint64 value)
{
  gint64 *total = &column->values[table->n_rows];

  column->values[row] = value;
  if (value != STRATA_NOT_RECORDED)
    *total = (gint64) ((*total != STRATA_NOT_RECORDED ? (guint64) *total : 0) + value);
}

static StrataColumn *
add_times (StrataTable *table, const StrataSampleStates *states)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE;
  StrataColumn *start = strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, flags);
  StrataColumn *end = strata_table_add_column (table, "end", _ ("End"), STRATA_UNIT_TIME, flags);
  StrataColumn *duration = strata_table_add_column (table, "duration", _ ("Duration"), STRATA_UNIT_NS, flags);
  guint total = table->n_rows;

  duration->values[total] = 0;
  for (guint row = 0; row < table->n_rows; row++)
    {
      start->values[row] = get_state (table, states, row)->time.start;
      end->values[row] = get_state (table, states, row)->time.end;
      set_cell (table, duration, row, end->values[row] - start->values[row]);
      start->values[total] = row > 0 ? MIN (start->values[total], start->values[row]) : start->values[row];
      end->values[total] = MAX (end->values[total], end->values[row]);
    }
  return duration;
}

static StrataColumn *
add_metric (StrataTable *table, const char *id)
{
  const StrataMetric *metric = strata_profile_find_metric (strata_table_get_profile (table), id);
  StrataColumn *column = strata_table_add_column (table, id, metric->title, STRATA_UNIT_NS, 0);

  column->metric = metric;
  if (table->n_rows == 0 && strata_query_measures (table->query, metric))
    column->values[0] = 0;
  return column;
}

static void
add_states (StrataTable *table, const StrataSampleStates *states, const StrataColumn *duration)
{
  StrataColumn *nlwp =
      strata_table_add_column (table, "nlwp", _ ("Average Threads"), STRATA_UNIT_RATIO, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *total = add_metric (table, "total");

  total->values[table->n_rows] = 0;
  for (guint state = 0; state <= STRATA_N_STATES; state++)
    {
      StrataColumn *column = state < STRATA_N_STATES
                                 ? add_metric (table, strata_states[state].id)
                                 : strata_table_add_column (table, "leftover", _ ("Leftover"), STRATA_UNIT_NS, 0);

      for (guint row = 0; row < table->n_rows; row++)
        {
          const StrataSampleState *sample = get_state (table, states, row);

          set_cell (table, column, row, state < STRATA_N_STATES ? sample->states[state] : sample->leftover);
          total->values[row] += MAX (column->values[row], 0);
          total->values[table->n_rows] += MAX (column->values[row], 0);
        }
    }
  for (guint row = 0; row <= table->n_rows; row++)
    nlwp->reals[row] = duration->values[row] > 0 ? (double) total->values[row] / (double) duration->values[row] : NAN;
}

static void
add_statistics (StrataTable *table, const StrataSampleStates *states)
{
  const StrataColumnFlags hidden = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  StrataRange range = strata_query_get_range (table->query);

  for (guint usage = 0; usage < STRATA_N_USAGES; usage++)
    {
      StrataColumn *column = strata_table_add_column (table, strata_usages[usage].id, _ (strata_usages[usage].title),
                                                      STRATA_UNIT_COUNT, STRATA_COLUMN_HIDDEN);

      for (guint row = 0; row < table->n_rows; row++)
        set_cell (table, column, row,
                  get_state (table, states, row)->has_usage
                      ? strata_sample_clip (get_sample (table, row), get_sample (table, row)->usage[usage], range)
                      : STRATA_NOT_RECORDED);
    }

  StrataColumn *number = strata_table_add_column (table, "number", _ ("Number"), STRATA_UNIT_NUMBER, hidden);
  for (guint row = 0; row < table->n_rows; row++)
    number->values[row] = get_sample (table, row)->number;
  strata_table_add_text (table, "start_label", _ ("Start Label"), 0, dup_start_label);
  strata_table_add_text (table, "end_label", _ ("End Label"), 0, dup_end_label);
}

StrataTable *
strata_overview_new (StrataQuery *query, guint32 first, guint32 n_samples, GCancellable *cancellable, GError **error)
{
  static const StrataRowKind sample_rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter, dup_identity };
  g_autoptr (StrataSampleStates) states = strata_sample_states_compute (query, first, n_samples, cancellable, error);
  guint n_rows = 0;

  if (states == NULL)
    return NULL;
  for (guint32 i = 0; i < n_samples; i++)
    n_rows += states->samples[i].is_kept;

  StrataTable *table = strata_table_new (query, &sample_rows, n_rows);
  for (guint32 i = 0, row = 0; i < n_samples; i++)
    if (states->samples[i].is_kept)
      table->keys[row++] = first + i;
  add_states (table, states, add_times (table, states));
  add_statistics (table, states);
  if (states->is_unfiltered)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_WARNING, STRATA_CLOCK_KINDS, "filter-not-applied", "%s",
                         strata_sample_states_get_caveat ());
  return table;
}

static StrataTable *
compute_overview (const StrataViewRequest *request, GError **error)
{
  return strata_overview_new (request->query, 0, strata_query_get_profile (request->query)->samples->len,
                              request->cancellable, error);
}

static gboolean
has_samples (const StrataProfile *profile)
{
  return profile->samples->len > 0;
}

const StrataView strata_overview_view = { "overview",         N_ ("Overview"),  STRATA_SECTION_TIMELINE,
                                          STRATA_CLOCK_KINDS, compute_overview, has_samples };
