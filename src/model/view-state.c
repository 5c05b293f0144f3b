#include "model/view-state.h"

#include "analysis/compare/compare.h"
#include "model/document.h"
#include "model/history.h"

struct _StrataViewState
{
  GObject parent_instance;
  StrataViewSpec *spec; /* what the user asked for; the queries can lag behind it */
  GPtrArray *profiles;
  gboolean has_grown;
  GPtrArray *unclipped_queries;
  GPtrArray *queries;
  StrataFilters *applied_filters; /* the filters that the queries were made with */
  StrataHistory *filter_history;
  StrataHistory *page_history; /* GStrv: a page, then its subject */
  StrataSelection *selection;
  StrataRange picked_time;
  StrataJobGroup *jobs;
  StrataJob *query_job;
};

G_DEFINE_FINAL_TYPE (StrataViewState, strata_view_state, G_TYPE_OBJECT)

enum
{
  CHANGED,
  FILTERS_CHANGED,
  SELECTION_CHANGED,
  VISIBLE_TIME_CHANGED,
  PICKED_TIME_CHANGED,
  LANES_CHANGED,
  GROWN,
  NAVIGATED,
  MESSAGE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

typedef struct
{
  GPtrArray *profiles;
  StrataFilters *filters;
  StrataSettings *settings;
} QueryInput;

/* The queries, which follow the filters and the settings. */

static gpointer
make_queries (gpointer data, GCancellable *cancellable, GError **error)
{
  QueryInput *input = data;

  return strata_document_query (input->profiles, input->filters, input->settings, cancellable, error);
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
set_queries (StrataViewState *self, GPtrArray *unclipped)
{
  g_assert (strata_is_main_thread ());
  g_assert_cmpuint (unclipped->len, ==, self->profiles->len);

  g_ptr_array_ref (unclipped);
  g_clear_pointer (&self->unclipped_queries, g_ptr_array_unref);
  g_clear_pointer (&self->queries, g_ptr_array_unref);
  g_clear_pointer (&self->applied_filters, strata_filters_unref);
  self->unclipped_queries = unclipped;
  self->applied_filters = strata_filters_ref (self->spec->filters);
  self->queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
  for (guint i = 0; i < unclipped->len; i++)
    g_ptr_array_add (self->queries, strata_query_clip (unclipped->pdata[i], self->applied_filters->range));
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
follow_filter_history (StrataViewState *self)
{
  strata_filters_unref (self->spec->filters);
  self->spec->filters = strata_filters_ref (strata_history_get (self->filter_history));
  g_signal_emit (self, signals[FILTERS_CHANGED], 0);
}

static void
on_queries_made (gpointer owner, gpointer queries, const GError *error)
{
  StrataViewState *self = owner;

  if (queries != NULL)
    {
      set_queries (self, queries);
      return;
    }
  strata_settings_unref (self->spec->settings);
  self->spec->settings = strata_settings_ref (strata_query_get_settings (strata_view_state_get_query (self)));
  strata_history_return_to (self->filter_history, self->applied_filters);
  follow_filter_history (self);
  strata_view_state_show_message (self, error->message);
}

static void
update_queries (StrataViewState *self)
{
  g_autofree char *wanted = strata_filters_dup_expression (self->spec->filters);
  g_autofree char *applied = strata_filters_dup_expression (self->applied_filters);

  if (g_str_equal (wanted, applied)
      && self->spec->settings == strata_query_get_settings (strata_view_state_get_query (self)))
    {
      strata_job_stop (self->query_job);
      set_queries (self, self->unclipped_queries);
      return;
    }

  QueryInput input = { g_ptr_array_ref (self->profiles), strata_filters_ref (self->spec->filters),
                       strata_settings_ref (self->spec->settings) };
  strata_job_start (self->query_job, g_memdup2 (&input, sizeof input));
}

StrataQuery *
strata_view_state_get_query (StrataViewState *self)
{
  return self->queries->pdata[self->queries->len - 1];
}

StrataQuery *
strata_view_state_get_unclipped_query (StrataViewState *self)
{
  return self->unclipped_queries->pdata[self->unclipped_queries->len - 1];
}

GPtrArray *
strata_view_state_get_queries (StrataViewState *self)
{
  return self->queries;
}

/* The object. */

static void
strata_view_state_finalize (GObject *object)
{
  StrataViewState *self = STRATA_VIEW_STATE (object);

  strata_job_free (self->query_job);
  strata_history_free (self->filter_history);
  strata_filters_unref (self->applied_filters);
  g_ptr_array_unref (self->queries);
  g_ptr_array_unref (self->unclipped_queries);
  g_object_unref (self->jobs);
  g_clear_pointer (&self->selection, strata_selection_unref);
  strata_history_free (self->page_history);
  g_ptr_array_unref (self->profiles);
  strata_view_spec_free (self->spec);
  G_OBJECT_CLASS (strata_view_state_parent_class)->finalize (object);
}

static void
strata_view_state_class_init (StrataViewStateClass *klass)
{
  static const char *const names[N_SIGNALS] = { "changed",
                                                "filters-changed",
                                                "selection-changed",
                                                "visible-time-changed",
                                                "picked-time-changed",
                                                "lanes-changed",
                                                "grown",
                                                "navigated",
                                                "message" };

  G_OBJECT_CLASS (klass)->finalize = strata_view_state_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                               i == MESSAGE ? 1 : 0, G_TYPE_STRING);
}

static void
strata_view_state_init (StrataViewState *self)
{
  self->jobs = strata_job_group_new ();
  self->picked_time = STRATA_ALL_TIME;
  self->page_history = strata_history_new ((GDestroyNotify) g_strfreev);
}

StrataViewState *
strata_view_state_new (const StrataViewSpec *spec, GPtrArray *profiles, GPtrArray *queries)
{
  StrataViewState *self = g_object_new (STRATA_TYPE_VIEW_STATE, NULL);

  g_assert (strata_is_main_thread ());
  g_assert_cmpuint (profiles->len, >, 0);
  self->spec = strata_view_spec_copy (spec);
  self->profiles = g_ptr_array_ref (profiles);
  self->query_job = strata_job_new (self->jobs, &query_work, on_queries_made, self);
  self->filter_history = strata_history_new ((GDestroyNotify) strata_filters_unref);
  strata_history_push (self->filter_history, strata_filters_ref (self->spec->filters));
  set_queries (self, queries);
  return self;
}

StrataViewSpec *
strata_view_state_get_spec (StrataViewState *self)
{
  return self->spec;
}

StrataJobGroup *
strata_view_state_get_jobs (StrataViewState *self)
{
  return self->jobs;
}

GPtrArray *
strata_view_state_get_profiles (StrataViewState *self)
{
  return self->profiles;
}

StrataProfile *
strata_view_state_get_profile (StrataViewState *self)
{
  return self->profiles->pdata[self->profiles->len - 1];
}

void
strata_view_state_show_message (StrataViewState *self, const char *text)
{
  g_assert (strata_is_main_thread ());

  g_signal_emit (self, signals[MESSAGE], 0, text);
}

/* Filters and settings. */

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

  g_assert (strata_is_main_thread ());
  /* A filter that cannot be compared may date from before the comparison. The user must still be able to change or
   * remove it. */
  if (self->profiles->len > 1 && strata_compare_check_filter (profile, old, NULL)
      && !strata_compare_check_filter (profile, new, &error))
    {
      strata_view_state_show_message (self, error->message);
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

  g_assert (strata_is_main_thread ());
  if (settings == NULL)
    strata_view_state_show_message (self, error->message);
  else if (!g_strv_equal (strata_settings_get_values (settings, setting),
                          strata_settings_get_values (self->spec->settings, setting)))
    {
      strata_settings_unref (self->spec->settings);
      self->spec->settings = g_steal_pointer (&settings);
      update_queries (self);
    }
}

void
strata_view_state_set_list_item (StrataViewState *self, StrataSetting setting, const char *value, gboolean included)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const char *const *old = strata_settings_get_values (strata_view_state_get_settings (self), setting);
       *old != NULL; old++)
    if (!g_str_equal (*old, value))
      g_strv_builder_add (builder, *old);
  if (included)
    g_strv_builder_add (builder, value);

  g_auto (GStrv) values = g_strv_builder_end (builder);
  strata_view_state_set_setting (self, setting, (const char *const *) values);
}

gboolean
strata_view_state_setting_applies (StrataViewState *self, StrataSetting setting)
{
  StrataProfile *profile = strata_view_state_get_profile (self);

  if (setting == STRATA_SETTING_COMPARE)
    return strata_view_state_get_profiles (self)->len > 1;
  for (guint i = 0; setting == STRATA_SETTING_MODE && i < profile->processes->len; i++)
    if (strata_profile_get_process (profile, i)->has_java)
      return TRUE;
  return setting != STRATA_SETTING_MODE;
}

/* The selection, the visible time and navigation. */

StrataSelection *
strata_view_state_get_selection (StrataViewState *self)
{
  return self->selection;
}

static void
set_subject (StrataViewState *self, const char *const *subject)
{
  g_auto (GStrv) old = self->spec->subject;

  self->spec->subject = g_strdupv ((GStrv) subject);
}

static gboolean
is_of_picked_time (StrataViewState *self, const StrataSelection *selection)
{
  if (selection->query == NULL || !strata_view_state_has_picked_time (self))
    return FALSE;

  StrataRange own = strata_query_get_range (selection->query),
              whole = strata_query_get_range (strata_view_state_get_query (self));

  return own.start != whole.start || own.end != whole.end;
}

static gboolean
uses_numbers (StrataViewState *self, const StrataSelection *selection)
{
  return selection->profile != NULL || selection->stack != STRATA_NONE
         || (selection->filter != NULL
             && !strata_compare_check_filter (strata_view_state_get_profile (self), selection->filter, NULL));
}

/* For a moment after a recording has grown, the screen still shows the profile before. */
static gboolean
is_outdated (StrataViewState *self, const StrataSelection *selection)
{
  const StrataProfile *profile =
      selection->query != NULL ? strata_query_get_profile (selection->query) : selection->profile;

  return self->has_grown && profile != NULL && profile != strata_view_state_get_profile (self)
         && uses_numbers (self, selection);
}

void
strata_view_state_select (StrataViewState *self, StrataSelection *selection)
{
  g_autoptr (StrataSelection) old = NULL;
  g_autofree char *location = NULL;

  g_assert (strata_is_main_thread ());
  if (selection != NULL && is_outdated (self, selection))
    {
      strata_selection_unref (selection);
      return;
    }
  old = self->selection;
  if (selection == NULL ? old != NULL && old->type == STRATA_SELECTION_RANGE
                        : selection->query != NULL && !is_of_picked_time (self, selection))
    strata_view_state_pick_time (self, STRATA_ALL_TIME);
  else if (selection != NULL && selection->type == STRATA_SELECTION_RANGE)
    strata_view_state_pick_time (self, selection->range);
  else if (selection == NULL && strata_view_state_has_picked_time (self))
    selection = strata_selection_new_range (self->picked_time);

  self->selection = selection;
  if (selection != NULL && selection->table != NULL)
    location = strata_table_dup_location (selection->table, selection->row);
  if (location != NULL)
    set_subject (self, (const char *[]){ location, NULL });
  if (old != selection)
    g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
strata_view_state_clear_selection (StrataViewState *self)
{
  strata_view_state_pick_time (self, STRATA_ALL_TIME);
  strata_view_state_select (self, NULL);
}

StrataQuery *
strata_view_state_dup_selection_query (StrataViewState *self)
{
  StrataQuery *query = strata_view_state_get_query (self);

  return self->selection != NULL && is_of_picked_time (self, self->selection)
             ? strata_query_clip (query, strata_query_get_range (self->selection->query))
             : strata_query_ref (query);
}

StrataRange
strata_view_state_get_picked_time (StrataViewState *self)
{
  return self->picked_time;
}

gboolean
strata_view_state_has_picked_time (StrataViewState *self)
{
  return self->picked_time.end < STRATA_ALL_TIME.end;
}

void
strata_view_state_pick_time (StrataViewState *self, StrataRange range)
{
  if (memcmp (&range, &self->picked_time, sizeof range) == 0)
    return;
  self->picked_time = range;
  g_signal_emit (self, signals[PICKED_TIME_CHANGED], 0);
}

void
strata_view_state_announce_lanes (StrataViewState *self)
{
  g_signal_emit (self, signals[LANES_CHANGED], 0);
}

/* In a comparison, that of the longest run. */
static gint64
get_end (StrataViewState *self)
{
  return MAX (strata_profile_get_end (strata_view_state_get_profile (self)),
              strata_profile_get_end (self->profiles->pdata[0]));
}

StrataRange
strata_view_state_get_visible_time (StrataViewState *self)
{
  if (self->spec->visible_time.end < STRATA_ALL_TIME.end)
    return self->spec->visible_time;
  return (StrataRange){ 0, MAX (get_end (self), 1) };
}

void
strata_view_state_set_visible_time (StrataViewState *self, StrataRange range)
{
  g_assert (strata_is_main_thread ());

  /* A timeline that shows everything still does so after a running experiment has grown. */
  if (range.start <= 0 && range.end >= get_end (self))
    range = STRATA_ALL_TIME;
  if (memcmp (&range, &self->spec->visible_time, sizeof range) == 0)
    return;
  self->spec->visible_time = range;
  g_signal_emit (self, signals[VISIBLE_TIME_CHANGED], 0);
}

const char *const *
strata_view_state_get_subject (StrataViewState *self)
{
  g_assert (self->spec->subject != NULL);

  return (const char *const *) self->spec->subject;
}

void
strata_view_state_navigate (StrataViewState *self, const char *page, const char *const *subject)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const char *const *current = strata_history_get (self->page_history);

  g_strv_builder_add (builder, page != NULL ? page : self->spec->page);
  g_strv_builder_addv (builder, (const char **) (subject != NULL ? subject : strata_view_state_get_subject (self)));

  g_auto (GStrv) entry = g_strv_builder_end (builder);
  if (current == NULL || !g_strv_equal (current, (const char *const *) entry))
    strata_history_push (self->page_history, g_steal_pointer (&entry));
  strata_view_state_go (self, 0);
}

gboolean
strata_view_state_can_go (StrataViewState *self, int step)
{
  return strata_history_can_move (self->page_history, step);
}

void
strata_view_state_go (StrataViewState *self, int step)
{
  g_assert (strata_is_main_thread ());

  if (!strata_history_move (self->page_history, step))
    return;

  const char *const *entry = strata_history_get (self->page_history);
  g_free (self->spec->page);
  self->spec->page = g_strdup (entry[0]);
  set_subject (self, entry + 1);
  g_signal_emit (self, signals[NAVIGATED], 0);
}

/* A recording that grows. */

gboolean
strata_view_state_can_grow (StrataViewState *self)
{
  g_autofree char *expression = strata_filters_dup_expression (self->spec->filters);

  return (self->selection == NULL || !uses_numbers (self, self->selection))
         && strata_compare_check_filter (strata_view_state_get_profile (self), expression, NULL);
}

gboolean
strata_view_state_grow (StrataViewState *self, GPtrArray *profiles, GPtrArray *queries)
{
  const StrataQuery *query = queries->pdata[queries->len - 1];
  g_autofree char *expression = strata_filters_dup_expression (self->spec->filters);
  StrataRange *visible = &self->spec->visible_time;
  gint64 old_end = get_end (self);

  if (!strata_view_state_can_grow (self) || strata_job_is_running (self->query_job)
      || strata_query_get_settings (query) != self->spec->settings
      || !g_str_equal (strata_query_get_expression (query), expression))
    return FALSE;
  g_ptr_array_unref (self->profiles);
  self->profiles = g_ptr_array_ref (profiles);
  self->has_grown = TRUE;
  /* A timeline that is zoomed in on the end stays at the end. */
  if (visible->end < STRATA_ALL_TIME.end && visible->end >= old_end && get_end (self) > old_end)
    *visible = (StrataRange){ visible->start + get_end (self) - old_end, visible->end + get_end (self) - old_end };
  set_queries (self, queries);
  g_signal_emit (self, signals[GROWN], 0);
  return TRUE;
}
