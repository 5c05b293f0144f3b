#include "analysis/views/glance.h"

#include "analysis/views/grouping.h"
#include "analysis/views/overview.h"
#include "analysis/views/sheet.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>

#define MAX_FIGURES 8

static char *
describe_setting (const StrataProfile *profile)
{
  const char *cpus = strata_profile_find_fact (profile, 0, "cpus");
  guint n_cpus = cpus != NULL ? g_ascii_strtoull (cpus, NULL, 10) : 0;
  g_autofree char *size = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u CPU", "%u CPUs", n_cpus), n_cpus);
  const char *started = strata_profile_find_fact (profile, 0, "started");
  g_autoptr (GDateTime) moment = started != NULL ? g_date_time_new_from_iso8601 (started, NULL) : NULL;
  g_autoptr (GDateTime) local = moment != NULL ? g_date_time_to_local (moment) : NULL;
  /* Translators: a date and a time of day, in the notation of g_date_time_format(). */
  g_autofree char *date = local != NULL ? g_date_time_format (local, _ ("%-d %B %Y, %H:%M")) : NULL;
  const char *parts[] = { date, strata_profile_find_fact (profile, 0, "host"), n_cpus > 0 ? size : NULL };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", parts[i]);
  return g_string_free (text, text->len == 0);
}

static gint64
get_total (const StrataTable *table, const char *id)
{
  const StrataColumn *column = strata_table_find_column (table, id);

  return column != NULL ? strata_table_get_value (table, column, STRATA_TOTAL_ROW) : STRATA_NOT_RECORDED;
}

/* Events follow every filter, so they are preferred to the samples wherever they tell all of a thread's time. */
static void
find_states (StrataGlance *self, const StrataTable *events)
{
  g_autoptr (StrataTable) samples =
      strata_overview_new (events->query, 0, strata_table_get_profile (events)->samples->len);
  const StrataTable *source = get_total (events, "sleep") != STRATA_NOT_RECORDED ? events : samples;

  self->is_unfiltered = strata_warnings_get_length (source->warnings) > 0;
  self->thread_time = self->leftover = MAX (get_total (source, "leftover"), 0);
  for (guint state = 0; state < STRATA_N_STATES; state++)
    {
      self->states[state] = get_total (source, strata_states[state].id);
      self->thread_time += MAX (self->states[state], 0);
    }
}

/* The process's own count of its CPU time is exact, where that from clock ticks can be far too low. */
static gint64
get_cpu_time (const StrataGlance *self, const StrataTable *events)
{
  if (self->is_unfiltered || self->states[STRATA_STATE_USER] == STRATA_NOT_RECORDED)
    return get_total (events, "totalcpu");
  return self->states[STRATA_STATE_USER] + MAX (self->states[STRATA_STATE_SYSTEM], 0)
         + MAX (self->states[STRATA_STATE_TRAP], 0);
}

static StrataTable *
list_figures (const StrataGlance *self, const StrataTable *events)
{
  static const char *const headline[] = { "ioreadbytes", "iowritebytes", "iotime", "sync", "heapallocbytes" };
  const StrataProfile *profile = strata_table_get_profile (events);
  StrataRange range = strata_query_get_range (events->query);
  gint64 elapsed = MIN (range.end, strata_profile_get_end (profile)) - MAX (range.start, 0);
  StrataSheet *sheet = strata_sheet_new ();
  guint n_figures = 3;

  strata_sheet_add_value (sheet, strata_query_has_range (events->query) ? _ ("Selected Time") : _ ("Elapsed Time"),
                          STRATA_UNIT_NS, elapsed > 0 ? elapsed : STRATA_NOT_RECORDED);
  strata_sheet_add_value (sheet, _ ("CPU Time"), STRATA_UNIT_NS, get_cpu_time (self, events));
  if (profile->processes->len > 1 && n_figures++)
    strata_sheet_add_value (sheet, _ ("Processes"), STRATA_UNIT_COUNT, profile->processes->len);
  if (profile->threads->len > 0)
    strata_sheet_add_value (sheet, _ ("Threads"), STRATA_UNIT_COUNT, profile->threads->len);
  for (guint i = 0; i < events->columns->len && n_figures < MAX_FIGURES; i++)
    {
      const StrataColumn *column = g_ptr_array_index (events->columns, i);
      gboolean wanted = column->metric->kind >= STRATA_KIND_COUNTER && !column->metric->secondary;

      for (guint j = 0; j < G_N_ELEMENTS (headline); j++)
        wanted |= g_str_equal (column->id, headline[j]);
      if (!wanted || strata_table_column_is_empty (events, column))
        continue;

      g_autofree char *text = strata_table_format_cell (events, column, STRATA_TOTAL_ROW);
      strata_sheet_add_text (sheet, column->title, text);
      n_figures++;
    }
  return strata_sheet_free_to_table (sheet, events->query);
}

static StrataTable *
list_coverage (const StrataGlance *self, StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gboolean is_summed = strata_profile_find_events (profile, STRATA_KIND_VALUE) != NULL;
  StrataSheet *sheet = strata_sheet_new ();
  guint n_states = 0;

  for (guint state = 0; state < STRATA_N_STATES; state++)
    n_states += self->states[state] != STRATA_NOT_RECORDED;

  g_autofree char *states = g_strdup_printf (_ ("%u of %u measured"), n_states, STRATA_N_STATES);
  if (!is_summed)
    strata_sheet_add_text (sheet, _ ("Thread States"), n_states > 0 ? states : _ ("not recorded"));
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (profile, kind);
      guint64 count = events != NULL ? strata_events_count (events) : 0;
      g_autofree char *number = strata_format_value (STRATA_UNIT_COUNT, (gint64) count);
      g_autofree char *counted =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", count), number);

      if (events != NULL)
        strata_sheet_add_text (sheet, _ (strata_kinds[kind].title),
                               count == 0                  ? _ ("no events recorded")
                               : kind >= STRATA_KIND_VALUE ? _ ("recorded")
                                                           : counted);
      else if (is_summed ? kind == STRATA_KIND_TRACE : kind <= STRATA_KIND_WAIT)
        strata_sheet_add_text (sheet, _ (strata_kinds[kind].title), _ ("not recorded"));
    }
  return strata_sheet_free_to_table (sheet, query);
}

StrataGlance *
strata_glance_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (StrataTable) events = strata_sum_all_events (query, cancellable, error);

  if (events == NULL)
    return NULL;

  StrataGlance *self = g_new0 (StrataGlance, 1);
  const StrataProcess *first =
      profile->processes->len > 0 ? strata_profile_get_process (profile, 0) : &(StrataProcess){ 0 };

  self->title = g_strdup (first->name != NULL ? first->name : strata_profile_get_run (profile, 0)->name);
  self->command = g_strdup (first->command);
  self->setting = describe_setting (profile);
  find_states (self, events);
  self->figures = list_figures (self, events);
  self->coverage = list_coverage (self, query);
  return self;
}

void
strata_glance_free (StrataGlance *self)
{
  strata_table_unref (self->figures);
  strata_table_unref (self->coverage);
  g_free (self->title);
  g_free (self->command);
  g_free (self->setting);
  g_free (self);
}
