#include "cli/gprofng-text/session.h"

#include "analysis/catalog.h"

#define DEFAULT_THRESHOLD 75

TextSession *
text_session_new (StrataInput *input, const char *const *paths)
{
  TextSession *self = g_new (TextSession, 1);

  *self = (TextSession){ input,
                         g_ptr_array_new_null_terminated (1, g_free, TRUE),
                         .thresholds = { DEFAULT_THRESHOLD, DEFAULT_THRESHOLD },
                         .fragment = g_ptr_array_new_null_terminated (1, g_free, TRUE),
                         .indexes = g_ptr_array_new_with_free_func (g_free),
                         .inputs = strata_inputs_new (NULL, 0),
                         .output = { stdout },
                         .warnings = strata_warnings_new () };
  for (; *paths != NULL; paths++)
    g_ptr_array_add (self->paths, g_strdup (*paths));
  return self;
}

static void
unload (TextSession *self)
{
  text_session_invalidate (self);
  text_metrics_clear (&self->metrics);
  g_clear_pointer (&self->apart, g_ptr_array_unref);
  g_clear_pointer (&self->loaded, g_ptr_array_unref);
}

void
text_session_free (TextSession *self)
{
  unload (self);
  for (guint i = 0; i < TEXT_N_SELECTORS; i++)
    {
      g_free (self->selections[i]);
      g_free (self->selection_lists[i]);
    }
  g_clear_pointer (&self->settings, strata_settings_unref);
  g_clear_pointer (&self->descendants, g_regex_unref);
  g_clear_error (&self->error);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->fragment);
  g_ptr_array_unref (self->indexes);
  g_ptr_array_unref (self->inputs);
  strata_warnings_free (self->warnings);
  strata_input_free (self->input);
  g_free (self->filter);
  g_free (self);
}

static StrataQuery *
get_last (const GPtrArray *queries)
{
  return g_ptr_array_index (queries, queries->len - 1);
}

gboolean
text_session_load (TextSession *self)
{
  GPtrArray *loaded = strata_input_load_queries (self->input, (const char *const *) self->paths->pdata,
                                                 STRATA_INPUT_GPROFNG, &self->error);

  if (loaded == NULL)
    return FALSE;
  unload (self);
  self->loaded = loaded;
  g_ptr_array_extend_and_steal (self->inputs, strata_inputs_new ((StrataQuery **) loaded->pdata, loaded->len));
  if (self->settings == NULL)
    self->settings = strata_settings_ref (strata_query_get_settings (get_last (loaded)));
  if (loaded->len > 1 && self->compare == TEXT_COMPARE_OFF)
    self->compare = TEXT_COMPARE_ON;
  text_metrics_init (&self->metrics, text_session_get_profile (self));
  return TRUE;
}

void
text_session_invalidate (TextSession *self)
{
  g_clear_pointer (&self->sides, g_ptr_array_unref);
}

gboolean
text_session_set (TextSession *self, StrataSetting setting, const char *const *values)
{
  StrataSettings *changed = strata_settings_with (self->settings, setting, values, &self->error);

  if (changed == NULL)
    return FALSE;
  strata_settings_unref (self->settings);
  self->settings = changed;
  text_session_invalidate (self);
  return TRUE;
}

StrataProfile *
text_session_get_profile (const TextSession *self)
{
  return strata_query_get_profile (get_last (self->loaded));
}

static void
add_condition (GString *expression, const char *condition)
{
  if (condition != NULL && *condition != '\0')
    g_string_append_printf (expression, "%s(%s)", expression->len > 0 ? " && " : "", condition);
}

gboolean
text_session_keeps_process (const TextSession *self, const StrataProcess *process)
{
  return self->descendants == NULL || process->parent == STRATA_NONE
         || (process->name != NULL && g_regex_match (self->descendants, process->name, 0, NULL))
         || (process->experiment != NULL && g_regex_match (self->descendants, process->experiment, 0, NULL));
}

static char *
select_descendants (const TextSession *self, const StrataProfile *profile)
{
  GString *expression = g_string_new ("PROCESS_INDEX IN -1");

  for (guint i = 0; i < profile->processes->len; i++)
    if (text_session_keeps_process (self, strata_profile_get_process (profile, i)))
      g_string_append_printf (expression, ", %u", i);
  return g_string_free (expression, FALSE);
}

static StrataQuery *
apply_commands (TextSession *self, const StrataQuery *base)
{
  StrataProfile *profile = strata_query_get_profile (base);
  g_autoptr (GString) expression = g_string_new (NULL);
  g_autofree char *descendants = self->descendants != NULL ? select_descendants (self, profile) : NULL;

  add_condition (expression, strata_query_get_expression (base));
  add_condition (expression, self->filter);
  add_condition (expression, descendants);
  for (guint i = 0; i < TEXT_N_SELECTORS; i++)
    add_condition (expression, self->selections[i]);
  return strata_query_new (profile, expression->str, strata_query_get_range (base), self->settings, &self->error);
}

StrataQuery *
text_session_new_query (TextSession *self)
{
  if (text_session_count_sides (self) > 1)
    return apply_commands (self, get_last (self->loaded));
  return text_session_get_sides (self) != NULL ? strata_query_ref (get_last (self->sides)) : NULL;
}

guint
text_session_count_sides (const TextSession *self)
{
  return self->compare == TEXT_COMPARE_OFF ? 1 : self->loaded->len > 1 ? self->loaded->len : self->paths->len;
}

static GPtrArray *
new_queries (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
}

static GPtrArray *
load_apart (TextSession *self)
{
  g_autoptr (GPtrArray) apart = new_queries ();

  for (guint i = 0; i < self->paths->len; i++)
    {
      const char *const path[] = { self->paths->pdata[i], NULL };
      GPtrArray *one = strata_input_load_queries (self->input, path, STRATA_INPUT_GPROFNG, &self->error);

      if (one == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (apart, one);
    }
  return g_steal_pointer (&apart);
}

GPtrArray *
text_session_get_sides (TextSession *self)
{
  guint n_sides = text_session_count_sides (self);
  gboolean needs_apart = n_sides > self->loaded->len;

  if (self->sides != NULL)
    return self->sides;
  if (needs_apart && self->apart == NULL)
    self->apart = load_apart (self);

  const GPtrArray *bases = needs_apart ? self->apart : self->loaded;
  g_autoptr (GPtrArray) sides = new_queries ();
  for (guint i = 0; i < n_sides; i++)
    {
      StrataQuery *query = bases != NULL ? apply_commands (self, bases->pdata[bases->len - n_sides + i]) : NULL;

      if (query == NULL)
        return NULL;
      g_ptr_array_add (sides, query);
    }
  return self->sides = g_steal_pointer (&sides);
}

StrataTable *
text_session_compute (TextSession *self, StrataQuery *query, const char *view, const char *const *selection)
{
  const StrataView *found = query != NULL ? strata_view_find (view, &self->error) : NULL;
  StrataTable *table = found != NULL ? strata_view_compute (found, query, selection, NULL, &self->error) : NULL;
  g_autoptr (GPtrArray) warnings = table != NULL ? strata_table_list_warnings (table) : NULL;

  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    strata_warnings_add_copy (self->warnings, warnings->pdata[i]);
  return table;
}

gboolean
text_session_has_kind (TextSession *self, StrataKind kind)
{
  if (strata_profile_find_events (text_session_get_profile (self), kind) != NULL)
    return TRUE;
  text_print (self, "%s trace information was not requested when recording experiments\n\n",
              kind == STRATA_KIND_IO ? "I/O" : "Heap");
  return FALSE;
}
