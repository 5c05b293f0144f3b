/* A view state's filters and settings, and the queries that follow them. */
#include "analysis/compare/compare.h"
#include "model/document.h"
#include "model/view-state-private.h"

typedef struct
{
  GPtrArray *profiles;
  StrataFilters *filters;
  StrataSettings *settings;
} QueryInput;

static gpointer
make_queries (gpointer data, GCancellable *cancellable, GError **error)
{
  QueryInput *input = data;

  return strata_document_query (input->profiles, input->filters, input->settings, error);
}

static void
query_input_free (gpointer data)
{
  QueryInput *input = data;

  g_ptr_array_unref (input->profiles);
  strata_filters_unref (input->filters);
  strata_settings_unref (input->settings);
  g_free (input);
}

static const StrataWork query_work = { make_queries, query_input_free, (GDestroyNotify) g_ptr_array_unref };

static void
adopt_queries (StrataViewState *self, GPtrArray *unclipped)
{
  g_ptr_array_ref (unclipped);
  g_clear_pointer (&self->unclipped, g_ptr_array_unref);
  g_clear_pointer (&self->queries, g_ptr_array_unref);
  g_clear_pointer (&self->applied, strata_filters_unref);
  self->unclipped = unclipped;
  self->applied = strata_filters_ref (self->spec->filters);
  self->queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
  for (guint i = 0; i < unclipped->len; i++)
    g_ptr_array_add (self->queries, strata_query_clip (unclipped->pdata[i], self->applied->range));
  g_signal_emit_by_name (self, "changed");
}

static void
follow_filter_history (StrataViewState *self)
{
  strata_filters_unref (self->spec->filters);
  self->spec->filters = strata_filters_ref (strata_history_get (self->filter_history));
  g_signal_emit_by_name (self, "filters-changed");
}

static void
on_queries_made (gpointer owner, gpointer queries, const GError *error)
{
  StrataViewState *self = owner;

  if (queries != NULL)
    {
      adopt_queries (self, queries);
      return;
    }
  strata_settings_unref (self->spec->settings);
  self->spec->settings = strata_settings_ref (strata_query_get_settings (strata_view_state_get_query (self)));
  strata_history_return_to (self->filter_history, self->applied);
  follow_filter_history (self);
  strata_view_state_tell (self, error->message);
}

static void
update_queries (StrataViewState *self)
{
  g_autofree char *wanted = strata_filters_dup_expression (self->spec->filters);
  g_autofree char *applied = strata_filters_dup_expression (self->applied);

  if (g_str_equal (wanted, applied)
      && self->spec->settings == strata_query_get_settings (strata_view_state_get_query (self)))
    {
      strata_job_stop (self->query_job);
      adopt_queries (self, self->unclipped);
      return;
    }

  QueryInput input = { g_ptr_array_ref (self->profiles), strata_filters_ref (self->spec->filters),
                       strata_settings_ref (self->spec->settings) };
  strata_job_start (self->query_job, g_memdup2 (&input, sizeof input));
}

void
strata_view_state_init_queries (StrataViewState *self, GPtrArray *queries)
{
  self->query_job = strata_job_new (self->jobs, &query_work, on_queries_made, self);
  self->filter_history = strata_history_new ((GDestroyNotify) strata_filters_unref);
  strata_history_push (self->filter_history, strata_filters_ref (self->spec->filters));
  adopt_queries (self, queries);
}

void
strata_view_state_clear_queries (StrataViewState *self)
{
  strata_job_free (self->query_job);
  strata_history_free (self->filter_history);
  strata_filters_unref (self->applied);
  g_ptr_array_unref (self->queries);
  g_ptr_array_unref (self->unclipped);
}

StrataQuery *
strata_view_state_get_query (StrataViewState *self)
{
  return self->queries->pdata[self->queries->len - 1];
}

StrataQuery *
strata_view_state_get_unclipped_query (StrataViewState *self)
{
  return self->unclipped->pdata[self->unclipped->len - 1];
}

GPtrArray *
strata_view_state_get_queries (StrataViewState *self)
{
  return self->queries;
}

StrataFilters *
strata_view_state_get_filters (StrataViewState *self)
{
  return self->spec->filters;
}

static void
step_filters (StrataViewState *self, int step)
{
  if (!strata_history_move (self->filter_history, step))
    return;
  follow_filter_history (self);
  update_queries (self);
}

void
strata_view_state_set_filters (StrataViewState *self, StrataFilters *filters)
{
  g_autofree char *old = strata_filters_dup_expression (self->spec->filters),
                  *new = strata_filters_dup_expression (filters);
  const StrataProfile *profile = strata_view_state_get_profile (self);
  g_autoptr (GError) error = NULL;

  /* Filters from before the comparison began must stay free to be changed and removed. */
  if (self->profiles->len > 1 && strata_compare_check_filter (profile, old, NULL)
      && !strata_compare_check_filter (profile, new, &error))
    {
      strata_view_state_tell (self, error->message);
      return;
    }
  strata_history_push (self->filter_history, strata_filters_ref (filters));
  step_filters (self, 0);
}

void
strata_view_state_add_chip (StrataViewState *self, const char *label, const char *expression, gboolean exclude)
{
  const StrataFilters *old = self->spec->filters;
  StrataChip chip = { (char *) label, (char *) expression, exclude };
  guint index = 0;

  /* Including and excluding the same thing would leave nothing, so the newer chip replaces the older. */
  while (index < old->n_chips && !g_str_equal (old->chips[index].expression, expression))
    index++;
  if (index < old->n_chips && old->chips[index].exclude == exclude)
    return;

  g_autoptr (StrataFilters) filters = strata_filters_with_chip (old, index, &chip);
  strata_view_state_set_filters (self, filters);
}

void
strata_view_state_set_range (StrataViewState *self, StrataRange range)
{
  if (memcmp (&range, &self->spec->filters->range, sizeof range) == 0)
    return;

  g_autoptr (StrataFilters) filters = strata_filters_with_range (self->spec->filters, range);
  strata_view_state_set_filters (self, filters);
}

gboolean
strata_view_state_can_filter_selection (StrataViewState *self, gboolean exclude)
{
  return self->selection != NULL
         && (self->selection->filter != NULL || (!exclude && strata_selection_has_range (self->selection)));
}

void
strata_view_state_filter_selection (StrataViewState *self, gboolean exclude)
{
  if (!strata_view_state_can_filter_selection (self, exclude))
    return;

  g_autoptr (StrataSelection) selection = strata_selection_ref (self->selection);
  if (exclude || selection->type == STRATA_SELECTION_RANGE)
    strata_view_state_select (self, NULL);
  if (selection->filter != NULL)
    strata_view_state_add_chip (self, selection->title, selection->filter, exclude);
  else
    strata_view_state_set_range (self, selection->range);
}

gboolean
strata_view_state_can_undo (StrataViewState *self)
{
  return strata_history_can_move (self->filter_history, -1);
}

gboolean
strata_view_state_can_redo (StrataViewState *self)
{
  return strata_history_can_move (self->filter_history, 1);
}

void
strata_view_state_undo (StrataViewState *self)
{
  step_filters (self, -1);
}

void
strata_view_state_redo (StrataViewState *self)
{
  step_filters (self, 1);
}

StrataSettings *
strata_view_state_get_settings (StrataViewState *self)
{
  return self->spec->settings;
}

void
strata_view_state_set_setting (StrataViewState *self, StrataSetting setting, const char *const *values)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (StrataSettings) settings = strata_settings_with (self->spec->settings, setting, values, &error);

  if (settings == NULL)
    strata_view_state_tell (self, error->message);
  else if (!g_strv_equal (strata_settings_get_values (settings, setting),
                          strata_settings_get_values (self->spec->settings, setting)))
    {
      strata_settings_unref (self->spec->settings);
      self->spec->settings = g_steal_pointer (&settings);
      update_queries (self);
    }
}
