#include "analysis/stacks/paths-private.h"

#include "base/text.h"
#include "symbols/cold-parts.h"
#include "symbols/debug-info.h"
#include "symbols/instructions.h"
#include "symbols/merged-functions.h"
#include "symbols/stubs.h"

/* Nodes and functions */

guint32
strata_paths_get_n_nodes (const StrataPaths *self)
{
  return self->nodes->len;
}

guint32
strata_paths_get_node (const StrataPaths *self, guint32 stack)
{
  return stack < self->profile->stacks.len ? self->stack_nodes[stack] : STRATA_ROOT_NODE;
}

guint32
strata_paths_get_parent (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->parent;
}

guint32
strata_paths_get_depth (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->depth;
}

guint32
strata_paths_get_function (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->function;
}

static const StrataSubframe *
get_subframe (const StrataPaths *self, guint32 node)
{
  static const StrataSubframe root = { STRATA_NONE, STRATA_NONE, STRATA_SCOPE_FUNCTION };

  return node != STRATA_ROOT_NODE ? strata_paths_subframe (self, strata_paths_node (self, node)->subframe) : &root;
}

guint32
strata_paths_get_frame (const StrataPaths *self, guint32 node)
{
  return get_subframe (self, node)->frame;
}

guint32
strata_paths_get_part (const StrataPaths *self, guint32 node)
{
  guint32 part = get_subframe (self, node)->cold_part;

  return part != 0 ? part : strata_paths_get_function (self, node);
}

gboolean
strata_paths_is_wrapper (const StrataPaths *self, guint32 node)
{
  return get_subframe (self, node)->wrapper != NULL;
}

const char *
strata_paths_get_traced_call (const StrataPaths *self, guint32 node)
{
  return strata_paths_is_wrapper (self, node) ? get_subframe (self, node)->wrapper->name : NULL;
}

StrataScope
strata_paths_get_scope (const StrataPaths *self, guint32 node)
{
  return get_subframe (self, node)->scope;
}

gboolean
strata_paths_is_call (const StrataPaths *self, guint32 node)
{
  return get_subframe (self, node)->function != STRATA_NONE;
}

gboolean
strata_paths_get_line (StrataPaths *self, guint32 node, const char **file, guint *line)
{
  if (node == STRATA_ROOT_NODE)
    return FALSE;

  const StrataSubframe *subframe = strata_paths_locate_subframe (self, strata_paths_node (self, node)->subframe);
  *file = subframe->file;
  *line = subframe->line;
  return subframe->file != NULL && subframe->line > 0;
}

guint32
strata_paths_get_n_functions (const StrataPaths *self)
{
  return self->functions->len;
}

guint32
strata_paths_get_function_object (const StrataPaths *self, guint32 function)
{
  return strata_paths_function (self, function)->object;
}

gboolean
strata_paths_function_has_symbol (const StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);

  return function->kind != STRATA_FUNCTION_SYMBOL || function->raw_name != NULL;
}

/* Lines and instructions, which are read from binaries only when a view asks for them */

/* A subframe whose position is known needs no lock, so the main thread never waits for a task that is reading
 * others. */
const StrataSubframe *
strata_paths_locate_subframe (StrataPaths *self, guint32 index)
{
  StrataSubframe *subframe = strata_paths_subframe (self, index);

  if (g_atomic_int_get (&subframe->has_position))
    return subframe;

  const StrataFrame *frame = strata_profile_get_frame (self->profile, subframe->frame);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  g_assert (self->binaries[frame->object] != NULL);
  strata_binary_find_positions (self->binaries[frame->object], frame->offset, positions);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!subframe->has_position)
    {
      subframe->file = g_array_index (positions, StrataPosition, 0).file;
      subframe->line = g_array_index (positions, StrataPosition, 0).line;
      g_atomic_int_set (&subframe->has_position, TRUE);
    }
  return subframe;
}

const char *
strata_paths_get_function_file (StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);
  StrataBinary *binary = function->kind == STRATA_FUNCTION_SYMBOL ? self->binaries[function->object] : NULL;
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));

  if (binary != NULL)
    strata_binary_find_positions (binary, function->start, positions);
  if (positions->len > 0 && g_array_index (positions, StrataPosition, 0).file != NULL)
    return g_array_index (positions, StrataPosition, 0).file;
  return strata_paths_locate_subframe (self, function->first_subframe)->file;
}

StrataBinary *
strata_paths_get_binary (const StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);
  gboolean has_code = function->kind == STRATA_FUNCTION_SYMBOL || function->kind == STRATA_FUNCTION_INLINED;

  return has_code ? self->binaries[function->object] : NULL;
}

StrataBinary *
strata_paths_get_node_binary (const StrataPaths *self, guint32 node)
{
  return !strata_paths_is_wrapper (self, node) ? strata_paths_get_binary (self, strata_paths_get_function (self, node))
                                               : NULL;
}

guint64
strata_paths_find_instruction (StrataPaths *self, guint32 node)
{
  StrataBinary *binary = strata_paths_get_node_binary (self, node);
  guint64 offset = strata_paths_get_offset (self, node);

  return binary != NULL ? strata_binary_find_call_start (binary, offset) : offset;
}

/* The names that users see */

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

/* The function's name, and that of each function that shares its code. */
static GPtrArray *
list_spellings (const StrataPaths *self, guint32 index, StrataNameFormat format)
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

/* Inlined code and cold parts lie apart from the function's start, so they get their offset in the file. */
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

  g_autoptr (GPtrArray) names = list_spellings (self, index, self->name_format);
  if (function->is_fortran)
    g_ptr_array_extend_and_steal (names, list_spellings (self, index, STRATA_NAMES_MANGLED));
  for (guint i = 0; i < names->len; i++)
    if (g_regex_match (regex, names->pdata[i], 0, NULL))
      return TRUE;
  return FALSE;
}

/* Finding functions by the names that users type */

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
          g_autoptr (GPtrArray) names = list_spellings (self, function, format);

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

/* A function can also be found by its other symbols, by the symbol of its wrapper, and by the name that it would have
 * in a stripped file. */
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
      g_autofree char *by_offset = spell_offset (self, function);
      add_namesake (aliases, by_offset, index);
      for (guint i = 0; i < symbols->len; i++)
        if (g_strcmp0 (symbols->pdata[i], function->raw_name) != 0 || function->merged != NULL)
          add_alias (aliases, symbols->pdata[i], index);
    }
  for (guint32 index = 0; index < self->subframes->len; index++)
    {
      const StrataSubframe *subframe = strata_paths_subframe (self, index);

      if (subframe->wrapper != NULL && subframe->wrapper->symbol != NULL)
        add_alias (aliases, subframe->wrapper->symbol, subframe->function);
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

  g_assert (namesakes != NULL);
  if (namesakes->len == 1)
    return g_steal_pointer (&name);
  for (const guint32 *other = (const guint32 *) namesakes->data; *other != function; other++)
    number += g_strcmp0 (get_object_name (self, *other), object) == 0;
  if (number > 1)
    return g_strdup_printf ("%s [%s #%u]", name, object != NULL ? object : "", number);
  return g_strdup_printf ("%s [%s]", name, object != NULL ? object : "");
}

typedef const GArray *(*Lookup) (StrataPaths *self, const char *name);

/* Finds "name [object]" or "name [object #2]". The qualifier is parsed, rather than compared with unique names, so that
 * it still works when a setting removes the other functions of that name. */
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

  /* "name [<object>]" is how the library suffix is shown. It means every function of that name in the object. */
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

/* Finds both functions and cold parts. */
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

      if (function->kind == STRATA_FUNCTION_COLD_PART && strata_functions_contain (found, function->owner))
        g_array_remove_index (found, i);
      else if (function->kind == STRATA_FUNCTION_COLD_PART)
        g_array_index (found, guint32, i) = function->owner;
    }
  return found;
}

GArray *
strata_paths_find_parts (StrataPaths *self, const char *name)
{
  GArray *found = find_named (self, name);

  for (guint32 part = 0; part < self->functions->len; part++)
    if (strata_paths_function (self, part)->kind == STRATA_FUNCTION_COLD_PART
        && strata_functions_contain (found, strata_paths_function (self, part)->owner))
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

/* Turning frames into subframes: each frame is named once, however many stacks it is in */

/* What a frame becomes under the settings. */
typedef struct
{
  guint32 first_subframe;
  guint32 n_subframes;
  gboolean api_only;
} Expansion;

typedef struct
{
  guint32 canonical; /* the first object that is the same file, as when several runs are summed */
  gboolean hidden;
  gboolean api_only;
  gboolean known;
} ObjectState;

typedef struct
{
  StrataPaths *paths;
  const StrataSettings *settings;
  ObjectState *objects;
  GHashTable *canonical_objects;
  GHashTable *name_ids;
  StrataInterner function_ids;
  GArray *positions;
  GHashTable *matched; /* the patterns of the settings that have matched something */
  GCancellable *cancellable;
} Resolver;

static gboolean
matches_any (const Resolver *resolver, StrataSetting patterns, const char *text)
{
  gboolean matches = FALSE;

  for (const char *const *value = strata_settings_get_values (resolver->settings, patterns); *value != NULL; value++)
    {
      g_autofree char *pattern = g_strstrip (g_strdup (*value));

      if (text != NULL && g_pattern_match_simple (pattern, text))
        {
          g_hash_table_add (resolver->matched, (gpointer) *value);
          matches = TRUE;
        }
    }
  return matches;
}

static gboolean
lists_object (const Resolver *resolver, StrataSetting setting, const StrataObject *object)
{
  g_autofree char *bracketed = g_strdup_printf ("<%s>", object->name);

  return matches_any (resolver, setting, object->name) || matches_any (resolver, setting, bracketed)
         || matches_any (resolver, setting, object->recorded_path);
}

static const ObjectState *
get_object_state (Resolver *resolver, guint32 index)
{
  static const ObjectState no_object = { STRATA_NONE };
  StrataProfile *profile = resolver->paths->profile;

  if (index >= profile->objects->len)
    return &no_object;
  if (resolver->objects[index].known)
    return &resolver->objects[index];

  const StrataObject *object = strata_profile_get_object (profile, index);
  gboolean is_hidden = lists_object (resolver, STRATA_SETTING_HIDE_LIBRARY, object);
  StrataBinary *binary = strata_settings_get (resolver->settings, STRATA_SETTING_DEBUGINFOD) && !is_hidden
                             ? strata_binary_for_object_with_downloads (profile, index, resolver->cancellable)
                             : strata_binary_for_object (profile, index);
  const char *build_id = binary != NULL ? strata_binary_get_build_id (binary) : NULL;
  const char *file = binary != NULL ? object->path : object->recorded_path;
  g_autofree char *identity = g_strjoin ("\n", object->name, build_id != NULL ? build_id : file, NULL);
  gpointer canonical = NULL;

  if (!g_hash_table_lookup_extended (resolver->canonical_objects, identity, NULL, &canonical))
    {
      canonical = GUINT_TO_POINTER (index);
      g_hash_table_insert (resolver->canonical_objects, g_steal_pointer (&identity), canonical);
    }
  resolver->paths->binaries[index] = binary;
  resolver->objects[index] = (ObjectState){ GPOINTER_TO_UINT (canonical), is_hidden,
                                            lists_object (resolver, STRATA_SETTING_API_LIBRARY, object), TRUE };
  return &resolver->objects[index];
}

static gboolean
is_folded (const Resolver *resolver, guint32 function)
{
  if (*strata_settings_get_values (resolver->settings, STRATA_SETTING_FOLD) == NULL)
    return FALSE;
  for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
    {
      g_autoptr (GPtrArray) names = list_spellings (resolver->paths, function, format);

      for (guint i = 0; i < names->len; i++)
        if (matches_any (resolver, STRATA_SETTING_FOLD, names->pdata[i]))
          return TRUE;
    }
  return FALSE;
}

guint32
strata_number_name (GHashTable *numbers, const char *name)
{
  if (name == NULL)
    return 0;
  if (!g_hash_table_contains (numbers, name))
    g_hash_table_insert (numbers, (gpointer) name, GUINT_TO_POINTER (g_hash_table_size (numbers) + 1));
  return GPOINTER_TO_UINT (g_hash_table_lookup (numbers, name));
}

/* Finds or adds a function. If it is machine code, that code is at @offset of @binary. */
static guint32
add_function (Resolver *resolver, StrataFunction function, StrataBinary *binary, guint64 offset)
{
  StrataPaths *paths = resolver->paths;
  /* The key has three bits for the kind. */
  G_STATIC_ASSERT (STRATA_FUNCTION_COLD_PART < 8);
  guint64 name =
      function.kind != STRATA_FUNCTION_SYMBOL ? strata_number_name (resolver->name_ids, function.raw_name) : 0;
  guint32 index = strata_interner_add (&resolver->function_ids, (name << 3 | function.kind) << 32 | function.object,
                                       function.start);

  if (index == paths->functions->len)
    {
      function.first_subframe = paths->subframes->len;
      strata_paths_find_source_names (paths, &function, binary, offset);
      g_array_append_val (paths->functions, function);
      strata_paths_function (paths, index)->is_folded = is_folded (resolver, index);
    }
  return index;
}

static void
add_call (Resolver *resolver, StrataSubframe subframe, StrataFunction function)
{
  subframe.function = add_function (resolver, function, NULL, 0);
  g_array_append_val (resolver->paths->subframes, subframe);
}

/* Sets the function of a subframe from the symbol around @offset. */
static void
set_symbol_function (Resolver *resolver, StrataSubframe *subframe, guint32 object, StrataBinary *binary, guint64 offset)
{
  gboolean has_own_names = binary != NULL && !resolver->paths->follows_gprofng;
  StrataSymbol part = binary != NULL ? strata_binary_find_function (binary, offset) : (StrataSymbol){ 0 },
               symbol = part;
  gboolean is_cold = has_own_names && strata_binary_find_cold_part_owner (binary, &part, &symbol);

  if (has_own_names && symbol.is_stub)
    symbol = strata_binary_find_stub (binary, is_cold ? symbol.start : offset);

  StrataFunction outer = { STRATA_FUNCTION_SYMBOL, object, symbol.name, symbol.start, symbol.end };
  outer.is_stub = symbol.is_stub;
  subframe->function = add_function (resolver, outer, binary, symbol.start);
  if (is_cold)
    subframe->cold_part = add_function (resolver,
                                        (StrataFunction){ STRATA_FUNCTION_COLD_PART, object, part.name, part.start,
                                                          part.end, .owner = subframe->function },
                                        binary, part.start);
  g_assert (!is_cold || subframe->cold_part != 0);
}

static void
add_machine_subframes (Resolver *resolver, guint32 index, const StrataFrame *frame, const ObjectState *object)
{
  StrataBinary *binary = resolver->paths->binaries[frame->object];
  StrataSubframe outer = { index, .has_position = binary == NULL };

  set_symbol_function (resolver, &outer, object->canonical, binary, frame->offset);
  if (binary == NULL || object->api_only || !strata_settings_get (resolver->settings, STRATA_SETTING_INLINE))
    {
      g_array_append_val (resolver->paths->subframes, outer);
      return;
    }

  strata_binary_find_positions (binary, frame->offset, resolver->positions);
  for (guint level = 0; level < resolver->positions->len; level++)
    {
      const StrataPosition *position = &g_array_index (resolver->positions, StrataPosition, level);
      StrataFunction inlined = { STRATA_FUNCTION_INLINED, object->canonical, position->inlined };
      StrataSubframe subframe = { index, outer.function, STRATA_SCOPE_FUNCTION, TRUE, position->file, position->line };

      if (level > 0)
        {
          subframe.function = add_function (resolver, inlined, binary, frame->offset);
          subframe.scope = STRATA_SCOPE_INLINED;
        }
      else
        subframe.cold_part = outer.cold_part;
      g_array_append_val (resolver->paths->subframes, subframe);
    }
}

static void
add_wrapper_subframe (Resolver *resolver, guint32 index, const StrataWrapper *wrapper, const ObjectState *object)
{
  StrataBinary *binary = resolver->paths->binaries[wrapper->object];
  StrataSubframe subframe = { index, .has_position = TRUE, .wrapper = wrapper };
  StrataFunction named = { STRATA_FUNCTION_NAMED, object->canonical, wrapper->name ? wrapper->name : "<Traced-call>" };

  if (wrapper->has_offset && binary != NULL)
    set_symbol_function (resolver, &subframe, object->canonical, binary, wrapper->offset);
  else
    subframe.function = add_function (resolver, named, NULL, 0);
  strata_paths_function (resolver->paths, subframe.function)->is_wrapped = TRUE;
  g_array_append_val (resolver->paths->subframes, subframe);
}

/* Under gprofng's rules, code without a name is known by its address, so each process has its own. */
static StrataFunction
describe_named (const Resolver *resolver, const StrataFrame *frame, const ObjectState *object)
{
  StrataFunction function = { STRATA_FUNCTION_NAMED, object->canonical, frame->function, frame->function_start };

  if (frame->gprofng_name != NULL && resolver->paths->follows_gprofng)
    function.raw_name = frame->gprofng_name;
  else if (frame->gprofng_name != NULL)
    function.start = 0;
  return function;
}

static void
add_artificial_subframe (Resolver *resolver, guint32 frame, const char *name)
{
  add_call (resolver, (StrataSubframe){ frame, .has_position = TRUE },
            (StrataFunction){ STRATA_FUNCTION_ARTIFICIAL, STRATA_NONE, name });
}

static void
add_subframes (Resolver *resolver, guint32 index, const StrataFrame *frame, const StrataWrapper *wrapper,
               const ObjectState *object)
{
  StrataSubframe subframe = { index, STRATA_NONE, frame->scope, TRUE, frame->file, frame->line };

  if (frame->scope != STRATA_SCOPE_FUNCTION && frame->scope != STRATA_SCOPE_INLINED)
    g_array_append_val (resolver->paths->subframes, subframe);
  else if (object->hidden)
    add_call (resolver, (StrataSubframe){ index, .has_position = TRUE, .wrapper = wrapper },
              (StrataFunction){ STRATA_FUNCTION_OBJECT, object->canonical });
  else if (wrapper != NULL)
    add_wrapper_subframe (resolver, index, wrapper, object);
  else if (frame->function != NULL)
    add_call (resolver, subframe, describe_named (resolver, frame, object));
  else if (object->canonical == STRATA_NONE)
    add_artificial_subframe (resolver, index, "<Unknown>");
  else
    add_machine_subframes (resolver, index, frame, object);
}

static void
list_unused_patterns (const Resolver *resolver)
{
  static const StrataSetting lists[] = { STRATA_SETTING_HIDE_LIBRARY, STRATA_SETTING_API_LIBRARY, STRATA_SETTING_FOLD };

  resolver->paths->unused_patterns = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const char *const *value = strata_settings_get_values (resolver->settings, lists[i]); *value != NULL; value++)
      if (!g_hash_table_contains (resolver->matched, *value))
        g_ptr_array_add (resolver->paths->unused_patterns, strata_text_from_bytes (*value));
}

/* Fills in the functions, subframes and binaries. Returns an expansion for each frame, and then one for the empty
 * stack. If cancelled, it leaves them incomplete. */
static Expansion *
resolve_frames (StrataPaths *self, const StrataSettings *settings, GCancellable *cancellable)
{
  guint n_frames = self->profile->frames->len, n_objects = self->profile->objects->len;
  Expansion *expansions = g_new (Expansion, n_frames + 1);
  g_autofree ObjectState *objects = g_new0 (ObjectState, n_objects + 1);
  g_autoptr (GHashTable) canonical_objects = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) name_ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  g_autoptr (GHashTable) matched = g_hash_table_new (NULL, NULL);
  Resolver resolver = { self,    settings,   objects, canonical_objects, name_ids, .positions = positions,
                        matched, cancellable };

  self->wrappers = !self->follows_gprofng ? strata_find_wrappers (self->profile) : g_hash_table_new (NULL, NULL);
  self->binaries = g_new0 (StrataBinary *, n_objects + 1);
  for (guint32 index = 0; index < n_frames && !g_cancellable_is_cancelled (cancellable); index++)
    {
      const StrataFrame *frame = strata_profile_get_frame (self->profile, index);
      const StrataWrapper *wrapper = g_hash_table_lookup (self->wrappers, GUINT_TO_POINTER (index));
      const ObjectState *object = get_object_state (&resolver, wrapper != NULL ? wrapper->object : frame->object);
      guint32 first = self->subframes->len;

      add_subframes (&resolver, index, frame, wrapper, object);
      expansions[index] = (Expansion){ first, self->subframes->len - first, object->api_only && !object->hidden };
    }
  expansions[n_frames] = (Expansion){ self->subframes->len, 1 };
  add_artificial_subframe (&resolver, STRATA_NONE, "<No stack>");
  list_unused_patterns (&resolver);
  strata_interner_clear (&resolver.function_ids);
  return expansions;
}

/* Building the tree of nodes */

/* What the outer frames of a stack mean for the frames below them. */
typedef enum
{
  BELOW_SHOWN,
  BELOW_CALLS_ONLY, /* the function above is folded or hidden, and so are its loops and statements */
  BELOW_FROM_ROOT,  /* it is folded but has no caller: it keeps its own cost, and its callees move to the root */
  BELOW_NOTHING,    /* the stack has entered an API-only library */
} Below;

typedef struct
{
  StrataPaths *paths;
  gboolean merge; /* once frames are left out, different stacks can look the same */
  StrataInterner node_ids;
} Builder;

static guint32
add_node (Builder *builder, guint32 parent, guint32 subframe)
{
  StrataPaths *self = builder->paths;
  guint32 index = builder->merge ? strata_interner_add (&builder->node_ids, parent, subframe) + 1 : self->nodes->len;

  if (index == self->nodes->len)
    {
      g_assert_cmpuint (parent, <, index);

      const StrataNode *above = strata_paths_node (self, parent);
      guint32 function = strata_paths_subframe (self, subframe)->function;
      StrataNode node = { parent, subframe, function != STRATA_NONE ? function : above->function, above->depth + 1 };

      g_array_append_val (self->nodes, node);
    }
  return index;
}

static gboolean
is_in_recorder (const StrataPaths *self, guint32 node)
{
  guint32 object = strata_paths_function (self, strata_paths_node (self, node)->function)->object;

  return strata_profile_is_collector (self->profile, object);
}

/* Returns the real caller. A function that is reached through its own wrapper, or that calls its own cold part, must
 * not appear to call itself. */
static guint32
find_caller (const StrataPaths *self, guint32 parent, const StrataSubframe *subframe)
{
  const guint most_helpers = 16;
  guint32 node = parent;

  if (subframe->cold_part != 0 && strata_paths_node (self, parent)->function == subframe->function
      && strata_paths_get_part (self, parent) == subframe->function
      && strata_cold_part_may_be_called (strata_paths_function (self, subframe->cold_part)->raw_name))
    return strata_paths_node (self, parent)->parent;
  if (!strata_paths_function (self, subframe->function)->is_wrapped)
    return parent;

  for (guint i = 0; i < most_helpers && node != STRATA_ROOT_NODE && is_in_recorder (self, node); i++)
    node = strata_paths_node (self, node)->parent;
  return strata_paths_is_wrapper (self, node) && strata_paths_node (self, node)->function == subframe->function
             ? strata_paths_node (self, node)->parent
             : parent;
}

/* Whether a stub that @node calls counts as part of @node. It does, unless @node is only a marker such as
 * <Stack-unwind-failed>. */
static gboolean
absorbs_stubs (const StrataPaths *self, guint32 node)
{
  return node != STRATA_ROOT_NODE
         && (self->follows_gprofng
             || strata_paths_get_function_object (self, strata_paths_node (self, node)->function) != STRATA_NONE);
}

static gboolean
is_part_of_wrapper (const StrataPaths *self, guint32 parent, const StrataFunction *function)
{
  return strata_paths_is_wrapper (self, parent) && function->object != STRATA_NONE
         && strata_counts_with_call (strata_profile_get_object (self->profile, function->object));
}

static guint32
descend (Builder *builder, guint32 node, guint32 subframe, Below *below)
{
  StrataPaths *self = builder->paths;
  guint32 index = strata_paths_subframe (self, subframe)->function;

  if (index == STRATA_NONE)
    return *below == BELOW_SHOWN && node != STRATA_ROOT_NODE ? add_node (builder, node, subframe) : node;

  const StrataFunction *function = strata_paths_function (self, index);
  guint32 parent =
      *below == BELOW_FROM_ROOT ? STRATA_ROOT_NODE : find_caller (self, node, strata_paths_subframe (self, subframe));
  guint32 part = strata_paths_subframe (self, subframe)->cold_part;
  gboolean is_object = function->kind == STRATA_FUNCTION_OBJECT;
  gboolean is_folded = function->is_folded || (part != 0 && strata_paths_function (self, part)->is_folded);
  gboolean vanishes = is_folded || (function->is_stub && absorbs_stubs (self, parent))
                      || is_part_of_wrapper (self, parent, function)
                      || (is_object && strata_paths_node (self, parent)->function == index);

  if (vanishes && parent != STRATA_ROOT_NODE)
    {
      *below = BELOW_CALLS_ONLY;
      return parent;
    }
  *below = is_folded ? BELOW_FROM_ROOT : is_object ? BELOW_CALLS_ONLY : BELOW_SHOWN;
  return add_node (builder, parent, subframe);
}

static void
add_stacks (Builder *builder, const Expansion *expansions)
{
  StrataPaths *self = builder->paths;
  guint32 n_stacks = self->profile->stacks.len;
  g_autofree guint8 *below_by_stack = g_new0 (guint8, n_stacks + 1);
  /* Marks the stacks that have not yet left the libraries that start a thread. Cutting a stack at such an API-only
   * library would leave nothing of it. */
  g_autofree guint8 *is_thread_start = g_new0 (guint8, n_stacks + 1);

  is_thread_start[STRATA_EMPTY_STACK] = TRUE;
  self->stack_nodes = g_new0 (guint32, n_stacks + 1);
  for (guint32 stack = 1; stack < n_stacks; stack++)
    {
      guint32 caller = strata_profile_get_stack_caller (self->profile, stack), node = self->stack_nodes[caller];
      guint32 frame = strata_profile_get_stack_frame (self->profile, stack);
      guint32 object = strata_profile_get_frame (self->profile, frame)->object;
      const Expansion *expansion = &expansions[frame];
      Below below = below_by_stack[caller];

      is_thread_start[stack] = is_thread_start[caller]
                               && (expansion->api_only || object >= self->profile->objects->len
                                   || strata_profile_get_object (self->profile, object)->is_collector);
      for (guint i = 0; i < expansion->n_subframes && below != BELOW_NOTHING; i++)
        node = descend (builder, node, expansion->first_subframe + i, &below);
      self->stack_nodes[stack] = node;
      below_by_stack[stack] = expansion->api_only && !is_thread_start[stack] ? BELOW_NOTHING : below;
    }
}

struct _StrataPathsHandle
{
  StrataProfile *profile;
  StrataSettings *settings;
  char *key;
  StrataLazyValue *lazy;
};

static void
paths_free (gpointer data)
{
  StrataPaths *self = data;

  g_clear_pointer (&self->namesakes, g_hash_table_unref);
  g_clear_pointer (&self->aliases, g_hash_table_unref);
  for (guint i = 0; i < self->functions->len; i++)
    g_free (strata_paths_function (self, i)->name);
  g_hash_table_unref (self->wrappers);
  g_array_unref (self->functions);
  g_array_unref (self->subframes);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->unused_patterns);
  g_free (self->stack_nodes);
  g_free (self->binaries);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static gpointer
paths_new (gpointer handle, GCancellable *cancellable)
{
  StrataProfile *profile = ((const StrataPathsHandle *) handle)->profile;
  const StrataSettings *settings = ((const StrataPathsHandle *) handle)->settings;
  StrataPaths *self = g_new0 (StrataPaths, 1);
  Builder builder = { self };

  g_mutex_init (&self->lock);
  self->profile = profile;
  self->name_format = strata_settings_get (settings, STRATA_SETTING_NAMES);
  self->library_suffix = (gboolean) strata_settings_get (settings, STRATA_SETTING_LIBRARY_SUFFIX);
  self->follows_gprofng = strata_settings_follow_gprofng (settings);
  self->functions = g_array_new (FALSE, FALSE, sizeof (StrataFunction));
  self->subframes = g_array_new (FALSE, FALSE, sizeof (StrataSubframe));
  self->nodes = g_array_sized_new (FALSE, FALSE, sizeof (StrataNode), profile->stacks.len + 2);
  g_array_append_vals (self->nodes, &(StrataNode){ STRATA_NONE, STRATA_NONE, STRATA_NONE, 0 }, 1);

  g_autofree Expansion *expansions = resolve_frames (self, settings, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    {
      paths_free (self);
      return NULL;
    }
  builder.merge = *strata_settings_get_values (settings, STRATA_SETTING_FOLD) != NULL
                  || *strata_settings_get_values (settings, STRATA_SETTING_HIDE_LIBRARY) != NULL;
  add_stacks (&builder, expansions);
  self->stackless_node = add_node (&builder, STRATA_ROOT_NODE, expansions[profile->frames->len].first_subframe);
  strata_interner_clear (&builder.node_ids);
  return self;
}

/* The same for all settings that give the same paths. */
static char *
dup_key (const StrataSettings *settings)
{
  static const StrataSetting relevant[] = { STRATA_SETTING_INLINE,         STRATA_SETTING_NAMES,
                                            STRATA_SETTING_LIBRARY_SUFFIX, STRATA_SETTING_HIDE_LIBRARY,
                                            STRATA_SETTING_API_LIBRARY,    STRATA_SETTING_FOLD,
                                            STRATA_SETTING_DEBUGINFOD };
  GString *key = g_string_new (strata_settings_follow_gprofng (settings) ? "gprofng paths" : "paths");

  for (guint i = 0; i < G_N_ELEMENTS (relevant); i++)
    for (const char *const *value = strata_settings_get_values (settings, relevant[i]); *value != NULL; value++)
      g_string_append_printf (key, " %u %zu %s", i, strlen (*value), *value);
  return g_string_free (key, FALSE);
}

StrataPathsHandle *
strata_paths_handle_new (StrataProfile *profile, StrataSettings *settings)
{
  StrataPathsHandle *self = g_new (StrataPathsHandle, 1);

  *self = (StrataPathsHandle){ profile, strata_settings_ref (settings), dup_key (settings) };
  self->lazy = strata_lazy_table_acquire (profile->derived, self->key, paths_free);
  return self;
}

void
strata_paths_handle_free (StrataPathsHandle *self)
{
  strata_lazy_table_release (self->profile->derived, self->key);
  strata_settings_unref (self->settings);
  g_free (self->key);
  g_free (self);
}

StrataPaths *
strata_paths_handle_load (StrataPathsHandle *self, GCancellable *cancellable, GError **error)
{
  return strata_lazy_value_get (self->lazy, paths_new, self, cancellable, error);
}
