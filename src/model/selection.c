#include "model/selection.h"

#include "analysis/details/details.h"
#include "analysis/details/users-code.h"
#include "analysis/events/event-text.h"
#include "analysis/query/call-sites.h"
#include "analysis/query/record-filters.h"
#include "analysis/stacks/paths.h"
#include "model/filters.h"

/* Takes @title and @filter. */
static StrataSelection *
selection_new (StrataSelectionType type, char *title, char *filter)
{
  StrataSelection *self = g_atomic_rc_box_new0 (StrataSelection);

  *self = (StrataSelection){ type, title, filter, STRATA_ALL_TIME, STRATA_NONE, .sample = STRATA_NONE };
  return self;
}

StrataSelection *
strata_selection_new_row (StrataTable *table, guint row)
{
  StrataSelection *self = selection_new (STRATA_SELECTION_ROW, strata_table_dup_headline (table, row),
                                         strata_table_dup_filter (table, row));

  self->table = strata_table_ref (table);
  self->row = row;
  self->query = strata_query_ref (table->query);
  self->stack = strata_table_get_stack (table, row);
  return self;
}

StrataSelection *
strata_selection_new_event (const StrataProfile *profile, const StrataEvents *events, StrataEventId event)
{
  StrataSelection *self = selection_new (STRATA_SELECTION_EVENT, strata_event_describe (profile, events, event), NULL);
  gint64 end = strata_events_get (events, event, STRATA_FIELD_TIME);
  StrataEvent read = strata_event_read (profile, events, event);

  self->profile = profile;
  self->events = events;
  self->event = event;
  self->wait = strata_event_get_wait (&read);
  if (events->fields & STRATA_FIELD_BIT (STRATA_FIELD_TIME))
    self->range = (StrataRange){ end - strata_events_get (events, event, STRATA_FIELD_DURATION), end + 1 };
  if (events->fields & STRATA_FIELD_BIT (STRATA_FIELD_STACK))
    self->stack = strata_events_get (events, event, STRATA_FIELD_STACK);
  return self;
}

StrataSelection *
strata_selection_new_sample (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);
  StrataSelection *self = selection_new (STRATA_SELECTION_SAMPLE, strata_sample_describe (profile, sample),
                                         strata_sample_dup_filter (profile, sample));

  self->profile = profile;
  self->sample = sample;
  self->range = (StrataRange){ record->start, record->end };
  return self;
}

StrataSelection *
strata_selection_new_range (StrataRange range)
{
  StrataSelection *self = selection_new (STRATA_SELECTION_RANGE, strata_range_describe (range), NULL);

  self->range = range;
  return self;
}

StrataSelection *
strata_selection_new_filter (const char *title, const char *filter)
{
  return selection_new (STRATA_SELECTION_FILTER, g_strdup (title), g_strdup (filter));
}

StrataSelection *
strata_selection_ref (StrataSelection *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
selection_clear (gpointer data)
{
  StrataSelection *self = data;

  g_free (self->title);
  g_free (self->filter);
  g_clear_pointer (&self->table, strata_table_unref);
  g_clear_pointer (&self->query, strata_query_unref);
}

void
strata_selection_unref (StrataSelection *self)
{
  g_atomic_rc_box_release_full (self, selection_clear);
}

gboolean
strata_selection_has_range (const StrataSelection *self)
{
  return self->range.end < STRATA_ALL_TIME.end;
}

gboolean
strata_selection_may_lead_to_code (const StrataSelection *self)
{
  return self->filter != NULL || self->stack != STRATA_NONE || strata_selection_has_range (self)
         || (self->table != NULL && self->table->row_kind->dup_location != NULL && self->row != STRATA_TOTAL_ROW);
}

char *
strata_selection_dup_location (const StrataSelection *self, StrataQuery *query, GCancellable *cancellable,
                               GError **error)
{
  char *location = self->table != NULL ? strata_table_dup_location (self->table, self->row) : NULL;

  if (location != NULL || self->stack == STRATA_EMPTY_STACK || !strata_selection_may_lead_to_code (self)
      || strata_query_load_paths (query, cancellable, error) == NULL)
    return location;

  StrataSites sites = strata_sites_for (query, STRATA_ALL_KINDS);
  g_autoptr (StrataQuery) clipped = strata_query_clip (query, self->range);

  return self->stack != STRATA_NONE ? strata_sites_dup_location (&sites, self->stack)
                                    : strata_find_users_location (clipped, self->filter, cancellable, error);
}

static gboolean
is_same_query (const StrataQuery *a, const StrataQuery *b)
{
  StrataRange first = strata_query_get_range (a), second = strata_query_get_range (b);

  return strata_query_get_profile (a) == strata_query_get_profile (b)
         && strata_query_get_settings (a) == strata_query_get_settings (b) && first.start == second.start
         && first.end == second.end && g_str_equal (strata_query_get_expression (a), strata_query_get_expression (b));
}

/* The pane has room for Self and Total side by side. */
static GPtrArray *
compute_row_details (const StrataSelection *self, GCancellable *cancellable, GError **error)
{
  GPtrArray *details = strata_details_for_row (self->table, self->row, cancellable, error);

  for (guint i = 0; details != NULL && i < details->len; i++)
    {
      StrataDetail *detail = details->pdata[i];

      if (!g_str_equal (detail->id, "metrics"))
        continue;

      g_autoptr (StrataTable) unpaired = detail->table;
      StrataPropertyTable *properties = strata_property_table_new ();

      strata_property_table_add_paired_cells (properties, self->table, self->row);
      detail->table = strata_property_table_free_to_table (properties, unpaired->query);
    }
  return details;
}

GPtrArray *
strata_selection_compute_details (const StrataSelection *self, StrataQuery *query, GCancellable *cancellable,
                                  GError **error)
{
  if (self->type == STRATA_SELECTION_EVENT)
    return strata_details_for_event (query, self->events, self->event, cancellable, error);
  if (self->type == STRATA_SELECTION_SAMPLE)
    return strata_details_for_sample (query, self->sample, cancellable, error);
  /* A row's own values hold only under the query that they came from. */
  if (self->type == STRATA_SELECTION_ROW && (is_same_query (self->query, query) || self->filter == NULL))
    return compute_row_details (self, cancellable, error);

  g_autoptr (StrataQuery) clipped = strata_query_clip (query, self->range);
  g_autoptr (StrataQuery) narrowed = strata_query_narrow (clipped, self->filter, cancellable, error);
  return narrowed != NULL ? strata_details_compute (narrowed, cancellable, error) : NULL;
}
