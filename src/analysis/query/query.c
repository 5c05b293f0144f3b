#include "analysis/query/query.h"

struct _StrataQuery
{
  StrataProfile *profile;
  StrataSettings *settings;
  char *expression;
  StrataFilter *filter;
  StrataPathsHandle *paths;
  StrataRange range;
  StrataProgress progress;
  StrataMeasured *measured; /* made on first use */
};

static StrataQuery *
query_new_unfiltered (StrataProfile *profile, const char *expression, StrataRange range, StrataSettings *settings)
{
  StrataQuery *self = g_atomic_rc_box_new0 (StrataQuery);

  self->profile = strata_profile_ref (profile);
  self->settings = settings != NULL ? strata_settings_ref (settings) : strata_settings_new ();
  self->paths = strata_paths_handle_new (profile, self->settings);
  self->expression = g_strchomp (g_strdup (expression != NULL ? expression : ""));
  self->range = (StrataRange){ range.start, MAX (range.start, range.end) };
  return self;
}

StrataQuery *
strata_query_new (StrataProfile *profile, const char *expression, StrataRange range, StrataSettings *settings,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (StrataQuery) self = query_new_unfiltered (profile, expression, range, settings);

  if (*self->expression != '\0')
    {
      self->filter = strata_filter_new (profile, self->expression, self->settings, cancellable, error);
      if (self->filter == NULL)
        return NULL;
    }
  return g_steal_pointer (&self);
}

StrataQuery *
strata_query_narrow (StrataQuery *self, const char *expression, GCancellable *cancellable, GError **error)
{
  if (expression == NULL || *expression == '\0')
    return strata_query_ref (self);

  g_autofree char *both = g_strdup_printf ("(%s) && (%s)", self->expression, expression);
  return strata_query_new (self->profile, self->filter != NULL ? both : expression, self->range, self->settings,
                           cancellable, error);
}

const StrataCriticalPath *
strata_query_get_tested_path (const StrataQuery *self)
{
  return self->filter != NULL ? strata_filter_get_critical_path (self->filter) : NULL;
}

StrataQuery *
strata_query_narrow_to_path (StrataQuery *self, GCancellable *cancellable, GError **error)
{
  return strata_query_narrow (self, strata_query_get_tested_path (self) == NULL ? STRATA_CRITICAL_PATH_FILTER : NULL,
                              cancellable, error);
}

const StrataCriticalPath *
strata_query_get_critical_path (const StrataQuery *self)
{
  return strata_query_get_tested_path (self) != NULL ? strata_query_get_tested_path (self)
                                                     : strata_critical_path_get (self->profile);
}

StrataQuery *
strata_query_clip (StrataQuery *self, StrataRange range)
{
  StrataRange common = { MAX (range.start, self->range.start), MIN (range.end, self->range.end) };
  StrataQuery *clipped = query_new_unfiltered (self->profile, self->expression, common, self->settings);

  clipped->filter = self->filter != NULL ? strata_filter_ref (self->filter) : NULL;
  return clipped;
}

StrataQuery *
strata_query_without_range (StrataQuery *query, GError **error)
{
  if (!strata_query_has_range (query))
    return strata_query_ref (query);
  return strata_query_new (strata_query_get_profile (query), strata_query_get_expression (query), STRATA_ALL_TIME,
                           strata_query_get_settings (query), NULL, error);
}

StrataQuery *
strata_query_ref (StrataQuery *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
query_clear (gpointer data)
{
  StrataQuery *self = data;

  g_clear_pointer (&self->filter, strata_filter_unref);
  g_clear_pointer (&self->measured, strata_measured_free);
  strata_paths_handle_free (self->paths);
  g_free (self->expression);
  strata_settings_unref (self->settings);
  strata_profile_unref (self->profile);
}

void
strata_query_unref (StrataQuery *self)
{
  g_atomic_rc_box_release_full (self, query_clear);
}

StrataProfile *
strata_query_get_profile (const StrataQuery *self)
{
  return self->profile;
}

StrataSettings *
strata_query_get_settings (const StrataQuery *self)
{
  return self->settings;
}

const char *
strata_query_get_expression (const StrataQuery *self)
{
  return self->expression;
}

StrataFilter *
strata_query_get_filter (const StrataQuery *self)
{
  return self->filter;
}

StrataRange
strata_query_get_range (const StrataQuery *self)
{
  return self->range;
}

gboolean
strata_query_has_range (const StrataQuery *self)
{
  return self->range.start > STRATA_ALL_TIME.start || self->range.end < STRATA_ALL_TIME.end;
}

const StrataMeasured *
strata_query_get_measured (StrataQuery *self)
{
  if (g_atomic_pointer_get (&self->measured) == NULL)
    {
      StrataMeasured *made = strata_measured_new (self->profile, self->filter, self->range);

      if (!g_atomic_pointer_compare_and_exchange (&self->measured, NULL, made))
        strata_measured_free (made);
    }
  return g_atomic_pointer_get (&self->measured);
}

StrataPaths *
strata_query_load_paths (const StrataQuery *self, GCancellable *cancellable, GError **error)
{
  return strata_paths_handle_load (self->paths, cancellable, error);
}

StrataPaths *
strata_query_get_paths (const StrataQuery *self)
{
  return strata_query_load_paths (self, NULL, NULL);
}

StrataProgress *
strata_query_get_progress (StrataQuery *self)
{
  return &self->progress;
}

const StrataEvents *
strata_query_get_events (const StrataQuery *self, StrataKind kind, StrataFields needed)
{
  if (strata_query_has_range (self))
    needed |= STRATA_FIELD_BIT (STRATA_FIELD_TIME);
  if (self->filter != NULL)
    needed |= strata_filter_get_fields (self->filter) & STRATA_FIELD_BIT (STRATA_FIELD_THREAD);

  for (guint i = 0; i < self->profile->events->len; i++)
    {
      const StrataEvents *events = g_ptr_array_index (self->profile->events, i);
      /* A trace can be gigabytes: it is read only for a question about time. */
      gboolean unasked = events->load != NULL && (events->fields & ~needed & STRATA_FIELD_BIT (STRATA_FIELD_TIME));

      if (events->kind == kind && (needed & ~events->fields) == 0 && !unasked)
        return events;
    }
  return NULL;
}
