#include "analysis/findings/rule-context.h"

#include "analysis/waits/blocked-time.h"
#include "base/units.h"

#define MIN_SIGNIFICANT_NS 5000000

StrataRuleContext *
strata_rule_context_new (StrataQuery *query, GCancellable *cancellable)
{
  StrataRuleContext *self = g_new0 (StrataRuleContext, 1);
  StrataRange range = strata_query_get_range (query);

  self->query = strata_query_ref (query);
  self->profile = strata_query_get_profile (query);
  self->range.start = MAX (range.start, 0);
  self->range.end = MAX (self->range.start, MIN (range.end, strata_profile_get_end (self->profile)));
  self->cancellable = cancellable;
  self->strings = g_string_chunk_new (1024);
  self->findings = g_array_new (FALSE, FALSE, sizeof (StrataFinding));
  return self;
}

void
strata_rule_context_free (StrataRuleContext *self)
{
  g_clear_error (&self->error);
  g_clear_pointer (&self->path, strata_path_sums_free);
  g_clear_pointer (&self->blocked_time, g_array_unref);
  g_array_unref (self->findings);
  g_string_chunk_free (self->strings);
  strata_query_unref (self->query);
  g_free (self);
}

void
strata_rule_context_add (StrataRuleContext *self, StrataFinding finding)
{
  g_assert (finding.rule != NULL && finding.view != NULL);
  g_assert (finding.filter == NULL || finding.label != NULL);
  g_array_append_val (self->findings, finding);
}

gboolean
strata_rule_context_has_found (const StrataRuleContext *self, const char *rule)
{
  for (guint i = 0; i < self->findings->len; i++)
    if (g_str_equal (g_array_index (self->findings, StrataFinding, i).rule, rule))
      return TRUE;
  return FALSE;
}

gboolean
strata_rule_context_is_significant (const StrataRuleContext *self, gint64 time, guint percent)
{
  return time >= MIN_SIGNIFICANT_NS && time >= strata_rule_context_get_elapsed (self) / 100 * percent;
}

StrataTable *
strata_rule_context_compute_view (StrataRuleContext *self, const StrataView *view, const char *filter)
{
  if (self->error != NULL || !strata_view_has_data (view, self->profile))
    return NULL;

  g_autoptr (StrataQuery) query = strata_query_narrow (self->query, filter, self->cancellable, &self->error);
  return query != NULL ? strata_view_compute (view, query, NULL, self->cancellable, &self->error) : NULL;
}

StrataTotals *
strata_rule_context_compute_totals (StrataRuleContext *self, const StrataGrouping *grouping)
{
  if (self->error != NULL || !strata_profile_has_field (self->profile, grouping->kinds, grouping->field))
    return NULL;
  return strata_totals_compute (self->query, grouping, self->cancellable, &self->error);
}

gboolean
strata_rule_context_scan (StrataRuleContext *self, StrataKind kind, StrataBatchFunc func, gpointer data)
{
  const StrataEvents *events = strata_query_get_events (self->query, kind, 0);

  return self->error == NULL && events != NULL
         && strata_scan (self->query, events, NULL, func, data, self->cancellable, &self->error);
}

const GArray *
strata_rule_context_get_blocked_time (StrataRuleContext *self)
{
  if (self->error != NULL || !strata_profile_has_blocked_time (self->profile))
    return NULL;
  if (self->blocked_time == NULL)
    self->blocked_time = strata_sum_blocked_time (self->query, NULL, NULL, self->cancellable, &self->error);
  return self->blocked_time;
}

gboolean
strata_rule_context_load_paths (StrataRuleContext *self)
{
  return self->error == NULL && strata_query_load_paths (self->query, self->cancellable, &self->error) != NULL;
}

const char *
strata_rule_context_take (StrataRuleContext *self, char *text)
{
  g_autofree char *owned = text;

  return owned != NULL ? g_string_chunk_insert (self->strings, owned) : NULL;
}

const char *
strata_rule_context_printf (StrataRuleContext *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return strata_rule_context_take (self, text);
}

const char *
strata_rule_context_format (StrataRuleContext *self, StrataUnit unit, gint64 value)
{
  return strata_rule_context_take (self, strata_format_value (unit, value));
}

const char *
strata_rule_context_format_share (StrataRuleContext *self, gint64 part, gint64 whole)
{
  return strata_rule_context_take (self, strata_format_share ((double) part / (double) MAX (whole, 1)));
}
