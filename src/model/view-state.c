#include "model/view-state-private.h"

G_DEFINE_FINAL_TYPE (StrataViewState, strata_view_state, G_TYPE_OBJECT)

enum
{
  CHANGED,
  FILTERS_CHANGED,
  SELECTION_CHANGED,
  VISIBLE_TIME_CHANGED,
  NAVIGATED,
  MESSAGE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
strata_view_state_finalize (GObject *object)
{
  StrataViewState *self = STRATA_VIEW_STATE (object);

  strata_view_state_clear_queries (self);
  g_object_unref (self->jobs);
  g_clear_pointer (&self->selection, strata_selection_unref);
  strata_history_free (self->places);
  g_ptr_array_unref (self->profiles);
  strata_view_spec_free (self->spec);
  G_OBJECT_CLASS (strata_view_state_parent_class)->finalize (object);
}

static void
strata_view_state_class_init (StrataViewStateClass *klass)
{
  static const char *const names[N_SIGNALS] = { "changed",           "filters-changed",
                                                "selection-changed", "visible-time-changed",
                                                "navigated",         "message" };

  G_OBJECT_CLASS (klass)->finalize = strata_view_state_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                               i == MESSAGE ? 1 : 0, G_TYPE_STRING);
}

static void
strata_view_state_init (StrataViewState *self)
{
  self->jobs = strata_job_group_new ();
  self->places = strata_history_new ((GDestroyNotify) g_strfreev);
}

StrataViewState *
strata_view_state_new (const StrataViewSpec *spec, GPtrArray *profiles, GPtrArray *queries)
{
  StrataViewState *self = g_object_new (STRATA_TYPE_VIEW_STATE, NULL);

  self->spec = strata_view_spec_copy (spec);
  self->profiles = g_ptr_array_ref (profiles);
  strata_view_state_init_queries (self, queries);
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

void
strata_view_state_select (StrataViewState *self, StrataSelection *selection)
{
  g_autoptr (StrataSelection) old = self->selection;
  g_autofree char *location = NULL;

  self->selection = selection;
  if (selection != NULL && selection->table != NULL)
    location = strata_table_dup_location (selection->table, selection->row);
  if (location != NULL)
    set_subject (self, (const char *[]){ location, NULL });
  if (old != selection)
    g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

StrataRange
strata_view_state_get_visible_time (StrataViewState *self)
{
  if (self->spec->visible_time.end < STRATA_ALL_TIME.end)
    return self->spec->visible_time;
  return (StrataRange){ 0, MAX (strata_profile_get_end (strata_view_state_get_profile (self)), 1) };
}

void
strata_view_state_set_visible_time (StrataViewState *self, StrataRange range)
{
  /* A timeline that shows everything still does so after a running experiment has grown. */
  if (range.start <= 0 && range.end >= strata_profile_get_end (strata_view_state_get_profile (self)))
    range = STRATA_ALL_TIME;
  if (memcmp (&range, &self->spec->visible_time, sizeof range) == 0)
    return;
  self->spec->visible_time = range;
  g_signal_emit (self, signals[VISIBLE_TIME_CHANGED], 0);
}

const char *const *
strata_view_state_get_subject (StrataViewState *self)
{
  return (const char *const *) self->spec->subject;
}

void
strata_view_state_navigate (StrataViewState *self, const char *page, const char *const *subject)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const char *const *current = strata_history_get (self->places);

  g_strv_builder_add (builder, page != NULL ? page : self->spec->page);
  g_strv_builder_addv (builder, (const char **) (subject != NULL ? subject : strata_view_state_get_subject (self)));

  g_auto (GStrv) place = g_strv_builder_end (builder);
  if (current == NULL || !g_strv_equal (current, (const char *const *) place))
    strata_history_push (self->places, g_steal_pointer (&place));
  strata_view_state_go (self, 0);
}

gboolean
strata_view_state_can_go (StrataViewState *self, int step)
{
  return strata_history_can_move (self->places, step);
}

void
strata_view_state_go (StrataViewState *self, int step)
{
  if (!strata_history_move (self->places, step))
    return;

  const char *const *place = strata_history_get (self->places);
  g_free (self->spec->page);
  self->spec->page = g_strdup (place[0]);
  set_subject (self, place + 1);
  g_signal_emit (self, signals[NAVIGATED], 0);
}

void
strata_view_state_tell (StrataViewState *self, const char *text)
{
  g_signal_emit (self, signals[MESSAGE], 0, text);
}
