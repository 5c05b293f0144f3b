/* From functions to the names that users see and type, and back. */
#include "analysis/stacks/paths-private.h"

/* The name of merged functions lists them until it is this long. */
#define LONGEST_LIST 1000

static const char *
get_name_of_object (const StrataPaths *self, guint32 object)
{
  return object != STRATA_NONE ? strata_profile_get_object (self->profile, object)->name : NULL;
}

static const char *
get_object_name (const StrataPaths *self, guint32 function)
{
  return get_name_of_object (self, strata_paths_function (self, function)->object);
}

void
strata_paths_find_source_names (const StrataPaths *self, StrataFunction *function, StrataBinary *binary, guint64 offset)
{
  if (function->raw_name == NULL || self->follows_gprofng)
    return;
  function->is_fortran = binary != NULL ? strata_binary_is_fortran (binary, offset, function->raw_name)
                                        : strata_is_module_symbol (function->raw_name);
  if (binary != NULL && function->kind == STRATA_FUNCTION_SYMBOL && !function->is_stub)
    function->merged = strata_binary_find_merged (binary, function->start);
}

static char *
spell_merged (const StrataFunction *function, StrataNameFormat format)
{
  GString *list = g_string_new (NULL);
  guint n_listed = 0, n_names = g_strv_length ((GStrv) function->merged);

  for (; n_listed < n_names && (n_listed < 2 || list->len < LONGEST_LIST); n_listed++)
    {
      g_autofree char *name = strata_spell_symbol (function->merged[n_listed], function->is_fortran, format);

      g_string_append_printf (list, "%s%s", n_listed > 0 ? " | " : "", name);
    }
  if (n_listed < n_names)
    g_string_append_printf (list, " | +%u", n_names - n_listed);
  return g_string_free (list, FALSE);
}

static char *
spell_offset (const StrataPaths *self, const StrataFunction *function)
{
  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", get_name_of_object (self, function->object), function->start);
}

char *
strata_paths_spell (const StrataPaths *self, const StrataFunction *function, StrataNameFormat format)
{
  if (function->merged != NULL)
    return spell_merged (function, format);
  if (function->raw_name != NULL)
    return strata_spell_symbol (function->raw_name, function->is_fortran, format);
  if (function->kind == STRATA_FUNCTION_OBJECT)
    return g_strdup_printf ("<%s>", get_name_of_object (self, function->object));
  if (!self->follows_gprofng)
    return spell_offset (self, function);
  return g_strdup_printf ("<static>@0x%" G_GINT64_MODIFIER "x (<%s>)", function->start,
                          get_name_of_object (self, function->object));
}

char *
strata_paths_dup_name_as (const StrataPaths *self, guint32 function, StrataNameFormat format)
{
  return strata_paths_spell (self, strata_paths_function (self, function), format);
}

GPtrArray *
strata_paths_list_spellings (const StrataPaths *self, guint32 index, StrataNameFormat format)
{
  const StrataFunction *function = strata_paths_function (self, index);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (names, strata_paths_spell (self, function, format));
  for (guint i = 0; function->merged != NULL && function->merged[i] != NULL; i++)
    g_ptr_array_add (names, strata_spell_symbol (function->merged[i], function->is_fortran, format));
  return names;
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

/* An offset from the function's start would be of no use for code that lies elsewhere. */
char *
strata_paths_dup_instruction_name (StrataPaths *self, guint32 node)
{
  guint32 index = strata_paths_get_function (self, node);
  const StrataFunction *function = strata_paths_function (self, index);
  const char *name = strata_paths_get_function_name (self, index);
  guint64 offset = strata_paths_find_instruction (self, node);

  if (function->kind == STRATA_FUNCTION_INLINED || strata_paths_get_part (self, node) != index)
    return g_strdup_printf ("%s @ 0x%08" G_GINT64_MODIFIER "X", name, offset);
  return g_strdup_printf ("%s + 0x%08" G_GINT64_MODIFIER "X", name,
                          offset - (function->kind == STRATA_FUNCTION_SYMBOL ? function->start : 0));
}

gboolean
strata_paths_function_matches (StrataPaths *self, guint32 index, const GRegex *regex)
{
  const StrataFunction *function = strata_paths_function (self, index);

  if (function->kind == STRATA_FUNCTION_COLD_PART)
    return FALSE;
  if (g_regex_match (regex, strata_paths_get_function_name (self, index), 0, NULL))
    return TRUE;
  if (function->merged == NULL && !function->is_fortran)
    return FALSE;

  g_autoptr (GPtrArray) names = strata_paths_list_spellings (self, index, self->name_format);
  if (function->is_fortran)
    g_ptr_array_extend_and_steal (names, strata_paths_list_spellings (self, index, STRATA_NAMES_MANGLED));
  for (guint i = 0; i < names->len; i++)
    if (g_regex_match (regex, names->pdata[i], 0, NULL))
      return TRUE;
  return FALSE;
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
new_index (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
}

static GHashTable *
index_names (StrataPaths *self)
{
  GHashTable *namesakes = new_index ();

  for (guint32 function = 0; function < self->functions->len; function++)
    {
      gboolean is_part = strata_paths_function (self, function)->kind == STRATA_FUNCTION_COLD_PART;

      for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
        {
          g_autoptr (GPtrArray) names = strata_paths_list_spellings (self, function, format);

          /* In C++, the short name of a part is that of its function. */
          for (guint i = 0; i < names->len && !(is_part && format == STRATA_NAMES_SHORT); i++)
            add_namesake (namesakes, names->pdata[i], function);
        }
    }
  return namesakes;
}

static void
add_alias (GHashTable *aliases, const char *symbol, guint32 function)
{
  for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
    {
      g_autofree char *name = strata_demangle (symbol, format);
      const GArray *known = g_hash_table_lookup (aliases, name);

      if (known == NULL || !strata_functions_contain (known, function))
        add_namesake (aliases, name, function);
    }
}

/* A function also answers to its other symbols, to that of its wrapper, and to its name in a stripped file. */
static GHashTable *
index_aliases (StrataPaths *self)
{
  GHashTable *aliases = new_index ();

  for (guint32 index = 0; index < self->functions->len; index++)
    {
      const StrataFunction *function = strata_paths_function (self, index);
      StrataBinary *binary = function->kind == STRATA_FUNCTION_SYMBOL || function->kind == STRATA_FUNCTION_COLD_PART
                                 ? self->binaries[function->object]
                                 : NULL;

      if (binary == NULL)
        continue;

      g_autoptr (GPtrArray) symbols = strata_binary_list_symbols_at (binary, function->start);
      g_autofree char *place = spell_offset (self, function);
      add_namesake (aliases, place, index);
      for (guint i = 0; i < symbols->len; i++)
        if (g_strcmp0 (symbols->pdata[i], function->raw_name) != 0 || function->merged != NULL)
          add_alias (aliases, symbols->pdata[i], index);
    }
  for (guint32 index = 0; index < self->sites->len; index++)
    {
      const StrataSite *site = strata_paths_site (self, index);

      if (site->wrapper != NULL && site->wrapper->symbol != NULL)
        add_alias (aliases, site->wrapper->symbol, site->function);
    }
  return aliases;
}

static const GArray *
get_namesakes (StrataPaths *self, const char *name)
{
  if (g_once_init_enter (&self->namesakes))
    g_once_init_leave (&self->namesakes, index_names (self));
  return g_hash_table_lookup (self->namesakes, name);
}

static const GArray *
get_aliased (StrataPaths *self, const char *name)
{
  if (g_once_init_enter (&self->aliases))
    g_once_init_leave (&self->aliases, index_aliases (self));
  return g_hash_table_lookup (self->aliases, name);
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

typedef const GArray *(*Lookup) (StrataPaths *self, const char *name);

/* A name stays valid when a setting takes its namesakes away, so the qualifier is parsed rather than compared. */
static void
find_qualified (StrataPaths *self, Lookup look_up, const char *text, GArray *found)
{
  const char *bracket = g_str_has_suffix (text, "]") ? g_strrstr (text, " [") : NULL;

  if (bracket == NULL)
    return;

  g_autofree char *name = g_strndup (text, bracket - text);
  g_autofree char *object = g_strndup (bracket + 2, strlen (bracket) - 3);
  const GArray *namesakes = look_up (self, name);
  char *hash = g_strrstr (object, " #");
  guint64 number = 1;

  if (hash != NULL && g_ascii_string_to_unsigned (hash + 2, 10, 1, G_MAXUINT, &number, NULL))
    *hash = '\0';

  /* As the library suffix writes it, which means all of that name there. */
  gboolean is_suffix = *object == '<' && g_str_has_suffix (object, ">");
  if (is_suffix)
    object[strlen (object) - 1] = '\0';
  for (guint i = 0; namesakes != NULL && i < namesakes->len; i++)
    {
      guint32 function = g_array_index (namesakes, guint32, i);
      const char *own = get_object_name (self, function);

      if (g_str_equal (own != NULL ? own : "", object + is_suffix) && (is_suffix || --number == 0))
        g_array_append_val (found, function);
    }
}

/* Functions and cold parts alike. */
static GArray *
find_named (StrataPaths *self, const char *name)
{
  static const Lookup lookups[] = { get_namesakes, get_aliased };
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < G_N_ELEMENTS (lookups) && found->len == 0; i++)
    {
      const GArray *namesakes = lookups[i](self, name);

      if (namesakes != NULL)
        g_array_append_vals (found, namesakes->data, namesakes->len);
      else
        find_qualified (self, lookups[i], name, found);
    }
  return found;
}

GArray *
strata_paths_find_functions (StrataPaths *self, const char *name)
{
  GArray *found = find_named (self, name);

  for (guint i = found->len; i-- > 0;)
    {
      const StrataFunction *function = strata_paths_function (self, g_array_index (found, guint32, i));

      if (function->kind == STRATA_FUNCTION_COLD_PART && strata_functions_contain (found, function->whole))
        g_array_remove_index (found, i);
      else if (function->kind == STRATA_FUNCTION_COLD_PART)
        g_array_index (found, guint32, i) = function->whole;
    }
  return found;
}

GArray *
strata_paths_find_parts (StrataPaths *self, const char *name)
{
  GArray *found = find_named (self, name);

  for (guint32 part = 0; part < self->functions->len; part++)
    if (strata_paths_function (self, part)->kind == STRATA_FUNCTION_COLD_PART
        && strata_functions_contain (found, strata_paths_function (self, part)->whole))
      g_array_append_val (found, part);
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
