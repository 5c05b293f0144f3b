#include "cli/gprofng-text/session.h"

#include "base/text.h"
#include "output/stream.h"

#include <glib/gi18n-lib.h>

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
  g_clear_pointer (&self->separate, g_ptr_array_unref);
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

/* Returns a query with @base's filter and range, narrowed by the filter and selections that commands have set. */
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
  return strata_query_new (profile, expression->str, strata_query_get_range (base), self->settings, NULL, &self->error);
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
load_separately (TextSession *self)
{
  g_autoptr (GPtrArray) separate = new_queries ();

  for (guint i = 0; i < self->paths->len; i++)
    {
      const char *const path[] = { self->paths->pdata[i], NULL };
      GPtrArray *one = strata_input_load_queries (self->input, path, STRATA_INPUT_GPROFNG, &self->error);

      if (one == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (separate, one);
    }
  return g_steal_pointer (&separate);
}

GPtrArray *
text_session_get_sides (TextSession *self)
{
  guint n_sides = text_session_count_sides (self);
  gboolean needs_separate = n_sides > self->loaded->len;

  if (self->sides != NULL)
    return self->sides;
  if (needs_separate && self->separate == NULL)
    self->separate = load_separately (self);

  const GPtrArray *bases = needs_separate ? self->separate : self->loaded;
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
text_session_compute (TextSession *self, StrataQuery *query, const StrataView *view, const char *const *selection)
{
  StrataTable *table = query != NULL ? strata_view_compute (view, query, selection, NULL, &self->error) : NULL;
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
  g_assert (kind == STRATA_KIND_IO || kind == STRATA_KIND_HEAP);
  text_print (self, "%s trace information was not requested when recording experiments\n\n",
              kind == STRATA_KIND_IO ? "I/O" : "Heap");
  return FALSE;
}

/* The path as the user gave it if that leads to @run itself, and otherwise its name. */
static char *
name_run (const TextSession *self, const StrataRun *run)
{
  g_autofree char *path = strata_text_from_bytes (run->group < self->paths->len ? self->paths->pdata[run->group] : "");

  for (gsize length = strlen (path); length > 1 && path[length - 1] == '/'; length--)
    path[length - 1] = '\0';
  return g_strdup (g_str_has_suffix (path, run->name) ? path : run->name);
}

char *
text_session_name_experiment (const TextSession *self, const StrataProcess *process)
{
  g_autofree char *founder = name_run (self, strata_profile_get_run (text_session_get_profile (self), process->run));
  gboolean is_descendant = process->parent != STRATA_NONE && process->experiment != NULL;

  return g_strconcat (founder, is_descendant ? "/" : NULL, process->experiment, NULL);
}

char *
text_session_name_file (const TextSession *self, const char *path)
{
  const StrataProfile *profile = text_session_get_profile (self);

  for (guint i = 0; i < profile->runs->len; i++)
    {
      const StrataRun *run = strata_profile_get_run (profile, i);
      g_autofree char *name = name_run (self, run);

      if (g_str_has_prefix (path, run->path) && path[strlen (run->path)] == '/')
        return g_strconcat (name, path + strlen (run->path), NULL);
    }
  return g_strdup (path);
}

static int
compare_processes (gconstpointer a, gconstpointer b)
{
  guint32 first = (*(const StrataProcess *const *) a)->number, second = (*(const StrataProcess *const *) b)->number;

  return (first > second) - (first < second);
}

GPtrArray *
text_session_list_processes (TextSession *self, const char *id)
{
  const StrataProfile *profile = text_session_get_profile (self);
  gboolean all = id == NULL || g_ascii_strcasecmp (id, "all") == 0;
  g_autoptr (GPtrArray) processes = g_ptr_array_new ();

  for (guint i = 0; i < profile->processes->len; i++)
    if (all || strata_profile_get_process (profile, i)->number == g_ascii_strtoull (id, NULL, 10))
      g_ptr_array_add (processes, strata_profile_get_process (profile, i));
  if (!all && processes->len == 0)
    {
      text_fail (self, _ ("There is no experiment %s. “experiment_list” shows their numbers."), id);
      return NULL;
    }
  g_ptr_array_sort (processes, compare_processes);
  return g_steal_pointer (&processes);
}

/* Formats the variable arguments of the function that uses it. */
#define FORMAT_ARGUMENTS(format)                                                                                       \
  ({                                                                                                                   \
    va_list arguments;                                                                                                 \
    va_start (arguments, format);                                                                                      \
    char *formatted = g_strdup_vprintf (format, arguments);                                                            \
    va_end (arguments);                                                                                                \
    formatted;                                                                                                         \
  })

gboolean
text_fail (TextSession *self, const char *format, ...)
{
  g_autofree char *message = FORMAT_ARGUMENTS (format);

  if (self->error == NULL)
    g_set_error_literal (&self->error, STRATA_ERROR, STRATA_ERROR_USAGE, message);
  return FALSE;
}

void
text_warn (TextSession *self, const char *format, ...)
{
  g_autofree char *message = FORMAT_ARGUMENTS (format);

  strata_warnings_add (self->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "text-command", "%s", message);
}

void
text_print (TextSession *self, const char *format, ...)
{
  g_autofree char *text = FORMAT_ARGUMENTS (format);

  fputs (text, self->output.stream);
}

void
text_print_line (TextSession *self, const char *format, ...)
{
  g_autofree char *bytes = FORMAT_ARGUMENTS (format);
  g_autofree char *text = strata_text_from_bytes (bytes);
  g_autofree char *line = strata_text_one_line (text);

  fprintf (self->output.stream, "%s\n", line);
}

void
text_session_report_failure (TextSession *self, gboolean is_fatal)
{
  self->has_ended |= !is_fatal && strata_stream_has_ended (self->output.stream);
  if (self->error == NULL)
    return;
  fflush (self->output.stream);
  self->output.lacks_report |= !self->is_interactive;
  self->status = strata_exit_with_error (self->error);
  self->has_ended |= is_fatal && !self->is_interactive;
  g_clear_error (&self->error);
}

void
text_session_protect_script (TextSession *self, const char *path)
{
  g_ptr_array_add (self->inputs, g_strdup (g_str_equal (path, "-") ? "/proc/self/fd/0" : path));
}
