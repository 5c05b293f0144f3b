#include "analysis/details/run-summary.h"

#include "analysis/details/programs.h"
#include "analysis/grouping/grouping.h"
#include "analysis/query/measured.h"
#include "analysis/query/repeats.h"
#include "analysis/query/sample-states.h"
#include "analysis/table/property-table.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

#define MAX_FIGURES 8

static char *
describe_when_and_where (const StrataProfile *profile)
{
  const char *cpus = strata_profile_find_fact (profile, 0, "cpus");
  guint n_cpus = cpus != NULL ? g_ascii_strtoull (cpus, NULL, 10) : 0;
  g_autofree char *size = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u CPU", "%u CPUs", n_cpus), n_cpus);
  const char *started = strata_profile_find_fact (profile, 0, "started");
  g_autoptr (GDateTime) moment = started != NULL ? g_date_time_new_from_iso8601 (started, NULL) : NULL;
  g_autoptr (GDateTime) local = moment != NULL ? g_date_time_to_local (moment) : NULL;
  /* Translators: a date and a time of day, in the notation of g_date_time_format(). */
  g_autofree char *date = local != NULL ? g_date_time_format (local, _ ("%-d %B %Y, %H:%M")) : NULL;
  g_autofree char *repeat = strata_profile_describe_repeat (profile);
  const char *host = strata_profile_find_fact (profile, 0, "host"),
             *hosts = strata_profile_find_fact (profile, 0, "hosts");
  gboolean has_one_host = hosts == NULL || g_strcmp0 (hosts, host) == 0;
  const char *parts[] = { repeat, date, has_one_host ? host : hosts, n_cpus > 0 && has_one_host ? size : NULL };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", parts[i]);
  return g_string_free (text, text->len == 0);
}

static void
sum_states (StrataRunSummary *self, const StrataSampleStates *states)
{
  self->is_unfiltered = states->is_unfiltered;
  for (guint state = 0; state < STRATA_N_STATES; state++)
    self->states[state] = STRATA_NOT_RECORDED;
  for (const StrataSampleState *sample = states->samples; sample < states->samples + states->n_samples; sample++)
    {
      for (guint state = 0; sample->is_kept && state < STRATA_N_STATES; state++)
        if (sample->states[state] != STRATA_NOT_RECORDED)
          {
            self->states[state] = MAX (self->states[state], 0) + sample->states[state];
            self->thread_time += sample->states[state];
          }
      self->leftover += sample->is_kept ? sample->leftover : 0;
    }
  self->thread_time += self->leftover;
}

/* A process's own count of its CPU time is exact, whereas the sum of its clock ticks can be far too low. The tables
 * call that sum CPU Time, so the exact count gets a different name. */
static void
add_cpu_time (StrataPropertyTable *properties, const StrataRunSummary *self, const StrataTable *events)
{
  const StrataProfile *profile = strata_table_get_profile (events);
  const StrataColumn *cpu = strata_table_find_column (events, "totalcpu");
  gboolean is_exact = TRUE;

  for (guint i = 0; i < profile->processes->len; i++)
    is_exact &=
        strata_profile_get_process (profile, i)->has_spans || !strata_query_get_measured (events->query)->in_scope[i];
  if (!is_exact && !self->is_unfiltered && self->states[STRATA_STATE_USER] != STRATA_NOT_RECORDED)
    strata_property_table_add_value (properties, _ ("User + System CPU"), STRATA_UNIT_NS,
                                     self->states[STRATA_STATE_USER] + MAX (self->states[STRATA_STATE_SYSTEM], 0));
  else if (cpu != NULL)
    strata_property_table_add_total (properties, events, cpu);
}

static StrataTable *
list_figures (const StrataRunSummary *self, const StrataTable *events)
{
  const StrataProfile *profile = strata_table_get_profile (events);
  StrataRange range = strata_query_get_range (events->query);
  gint64 elapsed = MIN (range.end, strata_profile_get_end (profile)) - MAX (range.start, 0);
  StrataPropertyTable *properties = strata_property_table_new ();
  guint n_figures = 3;

  strata_property_table_add_value (properties,
                                   strata_query_has_range (events->query) ? _ ("Selected Time") : _ ("Elapsed Time"),
                                   STRATA_UNIT_NS, elapsed > 0 ? elapsed : STRATA_NOT_RECORDED);
  add_cpu_time (properties, self, events);
  if (profile->runs->len == 1 && strata_profile_get_run (profile, 0)->n_ranks > 0 && n_figures++)
    strata_property_table_add_value (properties, _ ("Ranks"), STRATA_UNIT_COUNT,
                                     strata_profile_get_run (profile, 0)->n_ranks);
  else if (strata_profile_count_processes (profile) > 1 && n_figures++)
    strata_property_table_add_value (properties, _ ("Processes"), STRATA_UNIT_COUNT,
                                     strata_profile_count_processes (profile));
  if (profile->threads->len > 0)
    strata_property_table_add_value (properties, _ ("Threads"), STRATA_UNIT_COUNT,
                                     strata_profile_count_threads (profile));
  for (guint i = 0; i < events->columns->len && n_figures < MAX_FIGURES; i++)
    {
      const StrataColumn *column = g_ptr_array_index (events->columns, i);
      gboolean wanted = column->metric->is_headline
                        || (strata_kinds[column->metric->kind].has_own_metrics && !column->metric->secondary);

      if (!wanted || strata_table_column_is_empty (events, column))
        continue;
      strata_property_table_add_total (properties, events, column);
      n_figures++;
    }
  return strata_property_table_free_to_table (properties, events->query);
}

static StrataTable *
list_coverage (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gboolean is_summed = strata_profile_find_events (profile, STRATA_KIND_VALUE) != NULL;
  StrataPropertyTable *properties = strata_property_table_new ();
  guint fewest = STRATA_N_STATES, n_states = 0;

  for (guint i = 0; i < profile->processes->len; i++)
    {
      guint own = __builtin_popcount (strata_profile_get_process (profile, i)->sampled_states);

      fewest = MIN (fewest, own);
      n_states = MAX (n_states, own);
    }

  g_autofree char *states = fewest < n_states
                                ? g_strdup_printf (_ ("%u to %u of %u measured"), fewest, n_states, STRATA_N_STATES)
                                : g_strdup_printf (_ ("%u of %u measured"), n_states, STRATA_N_STATES);
  if (!is_summed)
    strata_property_table_add_text (properties, _ ("Thread States"), n_states > 0 ? states : _ ("not recorded"));
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (profile, kind);
      guint64 count = events != NULL ? strata_events_count (events) : 0;
      g_autofree char *number = strata_format_value (STRATA_UNIT_COUNT, (gint64) count);
      g_autofree char *counted =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", count), number);

      if (events != NULL)
        strata_property_table_add_text (properties, _ (strata_kinds[kind].title),
                                        count == 0                                       ? _ ("no events recorded")
                                        : !(STRATA_TIMED_KINDS & STRATA_KIND_BIT (kind)) ? _ ("recorded")
                                                                                         : counted);
      else if (is_summed ? kind == STRATA_KIND_TRACE : !strata_kinds[kind].has_own_metrics)
        strata_property_table_add_text (properties, _ (strata_kinds[kind].title), _ ("not recorded"));
    }
  if (strata_query_lacks_frees (query))
    strata_property_table_add_text (properties, _ ("Leaks"),
                                    strata_query_measures (query, strata_profile_find_metric (profile, "heapleakbytes"))
                                        ? _ ("not recorded in some processes")
                                        : _ ("not recorded"));
  if (strata_query_lacks_collections (query))
    strata_property_table_add_text (properties, _ ("Garbage Collection"), _ ("not recorded"));
  return strata_property_table_free_to_table (properties, query);
}

StrataRunSummary *
strata_run_summary_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (StrataTable) events = strata_sum_all_events (query, cancellable, error);
  g_autoptr (StrataSampleStates) states =
      events != NULL ? strata_sample_states_compute (query, 0, profile->samples->len, cancellable, error) : NULL;
  StrataTable *programs = states != NULL ? strata_list_busiest_programs (query, cancellable, error) : NULL;

  if (programs == NULL)
    return NULL;

  StrataRunSummary *self = g_new0 (StrataRunSummary, 1);
  const StrataProcess *first =
      profile->processes->len > 0 ? strata_profile_get_process (profile, 0) : &(StrataProcess){ 0 };

  const char *title = strata_profile_find_fact (profile, 0, "title");

  self->title = g_strdup (title != NULL         ? title
                          : first->name != NULL ? first->name
                                                : strata_profile_get_run (profile, 0)->name);
  self->command = g_strdup (first->command);
  self->setting = describe_when_and_where (profile);
  sum_states (self, states);
  self->figures = list_figures (self, events);
  self->coverage = list_coverage (query);
  self->programs = programs;
  return self;
}

void
strata_run_summary_free (StrataRunSummary *self)
{
  strata_table_unref (self->figures);
  strata_table_unref (self->coverage);
  strata_table_unref (self->programs);
  g_free (self->title);
  g_free (self->command);
  g_free (self->setting);
  g_free (self);
}
