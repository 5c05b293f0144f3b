/* From functions to the names that users see and type, and back. */
#include "analysis/code/paths-private.h"

static const char *
get_object_name (const StrataPaths *self, guint32 function)
{
  guint32 object = strata_paths_function (self, function)->object;

  return object != STRATA_NONE ? strata_profile_get_object (self->profile, object)->name : NULL;
}

char *
strata_paths_dup_name_as (const StrataPaths *self, guint32 index, StrataNameFormat format)
{
  const StrataFunction *function = strata_paths_function (self, index);

  if (function->raw_name != NULL)
    return strata_demangle (function->raw_name, format);
  if (function->kind == STRATA_FUNCTION_OBJECT)
    return g_strdup_printf ("<%s>", get_object_name (self, index));
  return g_strdup_printf ("<static>@0x%" G_GINT64_MODIFIER "x (<%s>)", function->start, get_object_name (self, index));
}

const char *
strata_paths_get_function_name (StrataPaths *self, guint32 index)
{
  StrataFunction *function = strata_paths_function (self, index);

  if (g_once_init_enter (&function->name))
    {
      g_autofree char *name = strata_paths_dup_name_as (self, index, self->name_format);
      const char *object = self->library_suffix && function->raw_name != NULL ? get_object_name (self, index) : NULL;

      g_once_init_leave (&function->name,
                         object != NULL ? g_strdup_printf ("%s [<%s>]", name, object) : g_steal_pointer (&name));
    }
  return function->name;
}

static void
add_namesake (GHashTable *namesakes, const char *name, guint32 function)
{
  GArray *functions = g_hash_table_lookup (namesakes, name);

  if (functions == NULL)
    g_hash_table_insert (namesakes, g_strdup (name), functions = g_array_new (FALSE, FALSE, sizeof function));
  if (functions->len == 0 || g_array_index (functions, guint32, functions->len - 1) != function)
    g_array_append_val (functions, function);
}

static GHashTable *
index_names (StrataPaths *self)
{
  GHashTable *namesakes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (guint32 function = 0; function < self->functions->len; function++)
    {
      for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
        {
          g_autofree char *spelling = strata_paths_dup_name_as (self, function, format);

          add_namesake (namesakes, spelling, function);
        }
      if (self->library_suffix)
        add_namesake (namesakes, strata_paths_get_function_name (self, function), function);
    }
  return namesakes;
}

static const GArray *
get_namesakes (StrataPaths *self, const char *name)
{
  if (g_once_init_enter (&self->namesakes))
    g_once_init_leave (&self->namesakes, index_names (self));
  return g_hash_table_lookup (self->namesakes, name);
}

char *
strata_paths_dup_unique_name (StrataPaths *self, guint32 function)
{
  g_autofree char *name = strata_paths_dup_name_as (self, function, STRATA_NAMES_LONG);
  const GArray *namesakes = get_namesakes (self, name);
  const char *object = get_object_name (self, function);
  guint number = 1;

  if (namesakes->len == 1)
    return g_steal_pointer (&name);
  for (const guint32 *other = (const guint32 *) namesakes->data; *other != function; other++)
    number += g_strcmp0 (get_object_name (self, *other), object) == 0;
  if (number > 1)
    return g_strdup_printf ("%s [%s #%u]", name, object != NULL ? object : "", number);
  return g_strdup_printf ("%s [%s]", name, object != NULL ? object : "");
}

/* A name stays valid when a setting takes its namesakes away, so the qualifier is parsed rather than compared. */
static void
find_qualified (StrataPaths *self, const char *text, GArray *found)
{
  const char *bracket = g_str_has_suffix (text, "]") ? g_strrstr (text, " [") : NULL;

  if (bracket == NULL)
    return;

  g_autofree char *name = g_strndup (text, bracket - text);
  g_autofree char *object = g_strndup (bracket + 2, strlen (bracket) - 3);
  const GArray *namesakes = get_namesakes (self, name);
  char *hash = g_strrstr (object, " #");
  guint64 number = 1;

  if (hash != NULL && g_ascii_string_to_unsigned (hash + 2, 10, 1, G_MAXUINT, &number, NULL))
    *hash = '\0';
  for (guint i = 0; namesakes != NULL && i < namesakes->len; i++)
    {
      guint32 function = g_array_index (namesakes, guint32, i);
      const char *own = get_object_name (self, function);

      if (g_str_equal (own != NULL ? own : "", object) && --number == 0)
        g_array_append_val (found, function);
    }
}

GArray *
strata_paths_find_functions (StrataPaths *self, const char *name)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint32));
  const GArray *namesakes = get_namesakes (self, name);

  if (namesakes != NULL)
    g_array_append_vals (found, namesakes->data, namesakes->len);
  else
    find_qualified (self, name, found);
  return found;
}

gboolean
strata_functions_contain (const GArray *functions, guint32 function)
{
  for (guint i = 0; i < functions->len; i++)
    if (g_array_index (functions, guint32, i) == function)
      return TRUE;
  return FALSE;
}

char *
strata_paths_dup_location (StrataPaths *self, guint32 node)
{
  const char *file;
  guint line;

  if (node == STRATA_ROOT_NODE)
    return NULL;

  g_autofree char *name = strata_paths_dup_unique_name (self, strata_paths_get_function (self, node));
  return strata_paths_get_line (self, node, &file, &line) ? g_strdup_printf ("%s:%u", name, line)
                                                          : g_steal_pointer (&name);
}

char *
strata_location_dup_name (const char *location, guint *line)
{
  char *name = g_strstrip (g_strdup (location));
  char *colon = strrchr (name, ':');
  guint64 number = 0;

  if (colon != NULL && g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT, &number, NULL))
    *colon = '\0';
  *line = number;
  return name;
}

GArray *
strata_paths_parse_location (StrataPaths *self, const char *location, guint *line)
{
  g_autoptr (GArray) found = strata_paths_find_functions (self, location);

  *line = 0;
  if (found->len > 0)
    return g_steal_pointer (&found);

  g_autofree char *name = strata_location_dup_name (location, line);
  return strata_paths_find_functions (self, name);
}
