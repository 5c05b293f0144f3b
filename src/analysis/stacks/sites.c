/* Names each frame once, however many stacks it is in. */
#include "analysis/stacks/paths-private.h"
#include "base/text.h"
#include "symbols/debug-info.h"

typedef struct
{
  guint32 twin; /* the first object that is the same file, as when several runs are summed */
  gboolean hidden;
  gboolean api_only;
  gboolean known;
} ObjectState;

typedef struct
{
  StrataPaths *paths;
  const StrataSettings *settings;
  ObjectState *objects;
  GHashTable *twins;
  GHashTable *name_ids;
  StrataInterner function_ids;
  GArray *positions;
  GHashTable *matched; /* the patterns of the settings that have matched something */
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
meet_object (Resolver *resolver, guint32 index)
{
  static const ObjectState no_object = { STRATA_NONE };
  StrataProfile *profile = resolver->paths->profile;

  if (index >= profile->objects->len)
    return &no_object;
  if (resolver->objects[index].known)
    return &resolver->objects[index];

  const StrataObject *object = strata_profile_get_object (profile, index);
  StrataBinary *binary = strata_settings_get (resolver->settings, STRATA_SETTING_DEBUGINFOD)
                             ? strata_binary_for_object_with_downloads (profile, index)
                             : strata_binary_for_object (profile, index);
  const char *build_id = binary != NULL ? strata_binary_get_build_id (binary) : NULL;
  const char *file = binary != NULL ? object->path : object->recorded_path;
  g_autofree char *identity = g_strjoin ("\n", object->name, build_id != NULL ? build_id : file, NULL);
  gpointer twin = NULL;

  if (!g_hash_table_lookup_extended (resolver->twins, identity, NULL, &twin))
    {
      twin = GUINT_TO_POINTER (index);
      g_hash_table_insert (resolver->twins, g_steal_pointer (&identity), twin);
    }
  resolver->paths->binaries[index] = binary;
  resolver->objects[index] =
      (ObjectState){ GPOINTER_TO_UINT (twin), lists_object (resolver, STRATA_SETTING_HIDE_LIBRARY, object),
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
      g_autoptr (GPtrArray) names = strata_paths_list_spellings (resolver->paths, function, format);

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

/* Finds or adds a function. If it is machine code, that is at @offset of @binary. */
static guint32
add_function (Resolver *resolver, StrataFunction function, StrataBinary *binary, guint64 offset)
{
  StrataPaths *paths = resolver->paths;
  guint64 name =
      function.kind != STRATA_FUNCTION_SYMBOL ? strata_number_name (resolver->name_ids, function.raw_name) : 0;
  guint32 index = strata_interner_add (&resolver->function_ids, (name << 3 | function.kind) << 32 | function.object,
                                       function.start);

  if (index == paths->functions->len)
    {
      function.first_site = paths->sites->len;
      strata_paths_find_source_names (paths, &function, binary, offset);
      g_array_append_val (paths->functions, function);
      strata_paths_function (paths, index)->is_folded = is_folded (resolver, index);
    }
  return index;
}

static void
add_call (Resolver *resolver, StrataSite site, StrataFunction function)
{
  site.function = add_function (resolver, function, NULL, 0);
  g_array_append_val (resolver->paths->sites, site);
}

/* Sets the function of a site from the symbol around @offset. */
static void
find_host (Resolver *resolver, StrataSite *site, guint32 object, StrataBinary *binary, guint64 offset)
{
  gboolean has_own_names = binary != NULL && !resolver->paths->follows_gprofng;
  StrataSymbol part = binary != NULL ? strata_binary_find_function (binary, offset) : (StrataSymbol){ 0 },
               symbol = part;
  gboolean is_cold = has_own_names && strata_binary_find_whole (binary, &part, &symbol);

  if (has_own_names && symbol.is_stub)
    symbol = strata_binary_find_stub (binary, is_cold ? symbol.start : offset);

  StrataFunction host = { STRATA_FUNCTION_SYMBOL, object, symbol.name, symbol.start, symbol.end };
  host.is_stub = symbol.is_stub;
  site->function = add_function (resolver, host, binary, symbol.start);
  if (is_cold)
    site->cold_part = add_function (
        resolver,
        (StrataFunction){ STRATA_FUNCTION_COLD_PART, object, part.name, part.start, part.end, .whole = site->function },
        binary, part.start);
}

static void
add_machine_sites (Resolver *resolver, guint32 index, const StrataFrame *frame, const ObjectState *object)
{
  StrataBinary *binary = resolver->paths->binaries[frame->object];
  StrataSite host = { index, .has_position = binary == NULL };

  find_host (resolver, &host, object->twin, binary, frame->offset);
  if (binary == NULL || object->api_only || !strata_settings_get (resolver->settings, STRATA_SETTING_INLINE))
    {
      g_array_append_val (resolver->paths->sites, host);
      return;
    }

  strata_binary_find_positions (binary, frame->offset, resolver->positions);
  for (guint level = 0; level < resolver->positions->len; level++)
    {
      const StrataPosition *position = &g_array_index (resolver->positions, StrataPosition, level);
      StrataFunction inlined = { STRATA_FUNCTION_INLINED, object->twin, position->inlined };
      StrataSite site = { index, host.function, STRATA_SCOPE_FUNCTION, TRUE, position->file, position->line };

      if (level > 0)
        {
          site.function = add_function (resolver, inlined, binary, frame->offset);
          site.scope = STRATA_SCOPE_INLINED;
        }
      else
        site.cold_part = host.cold_part;
      g_array_append_val (resolver->paths->sites, site);
    }
}

static void
add_wrapper_site (Resolver *resolver, guint32 index, const StrataWrapper *wrapper, const ObjectState *object)
{
  StrataBinary *binary = resolver->paths->binaries[wrapper->object];
  StrataSite site = { index, .has_position = TRUE, .wrapper = wrapper };
  StrataFunction named = { STRATA_FUNCTION_NAMED, object->twin, wrapper->name ? wrapper->name : "<Traced-call>" };

  if (wrapper->has_offset && binary != NULL)
    find_host (resolver, &site, object->twin, binary, wrapper->offset);
  else
    site.function = add_function (resolver, named, NULL, 0);
  strata_paths_function (resolver->paths, site.function)->is_wrapped = TRUE;
  g_array_append_val (resolver->paths->sites, site);
}

/* Under gprofng's rules, code without a name is known by its address, so each process has its own. */
static StrataFunction
describe_named (const Resolver *resolver, const StrataFrame *frame, const ObjectState *object)
{
  StrataFunction function = { STRATA_FUNCTION_NAMED, object->twin, frame->function, frame->function_start };

  if (frame->gprofng_name != NULL && resolver->paths->follows_gprofng)
    function.raw_name = frame->gprofng_name;
  else if (frame->gprofng_name != NULL)
    function.start = 0;
  return function;
}

static void
add_artificial_site (Resolver *resolver, guint32 frame, const char *name)
{
  add_call (resolver, (StrataSite){ frame, .has_position = TRUE },
            (StrataFunction){ STRATA_FUNCTION_ARTIFICIAL, STRATA_NONE, name });
}

static void
add_sites (Resolver *resolver, guint32 index, const StrataFrame *frame, const StrataWrapper *wrapper,
           const ObjectState *object)
{
  StrataSite site = { index, STRATA_NONE, frame->scope, TRUE, frame->file, frame->line };

  if (frame->scope != STRATA_SCOPE_FUNCTION && frame->scope != STRATA_SCOPE_INLINED)
    g_array_append_val (resolver->paths->sites, site);
  else if (object->hidden)
    add_call (resolver, (StrataSite){ index, .has_position = TRUE, .wrapper = wrapper },
              (StrataFunction){ STRATA_FUNCTION_OBJECT, object->twin });
  else if (wrapper != NULL)
    add_wrapper_site (resolver, index, wrapper, object);
  else if (frame->function != NULL)
    add_call (resolver, site, describe_named (resolver, frame, object));
  else if (object->twin == STRATA_NONE)
    add_artificial_site (resolver, index, "<Unknown>");
  else
    add_machine_sites (resolver, index, frame, object);
}

static void
note_idle_patterns (const Resolver *resolver)
{
  static const StrataSetting lists[] = { STRATA_SETTING_HIDE_LIBRARY, STRATA_SETTING_API_LIBRARY, STRATA_SETTING_FOLD };

  resolver->paths->idle_patterns = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const char *const *value = strata_settings_get_values (resolver->settings, lists[i]); *value != NULL; value++)
      if (!g_hash_table_contains (resolver->matched, *value))
        g_ptr_array_add (resolver->paths->idle_patterns, strata_text_from_bytes (*value));
}

StrataExpansion *
strata_paths_resolve_frames (StrataPaths *self, const StrataSettings *settings)
{
  guint n_frames = self->profile->frames->len, n_objects = self->profile->objects->len;
  StrataExpansion *expansions = g_new (StrataExpansion, n_frames + 1);
  g_autofree ObjectState *objects = g_new0 (ObjectState, n_objects + 1);
  g_autoptr (GHashTable) twins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) name_ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  g_autoptr (GHashTable) matched = g_hash_table_new (NULL, NULL);
  Resolver resolver = { self, settings, objects, twins, name_ids, .positions = positions, matched };

  self->wrappers = !self->follows_gprofng ? strata_find_wrappers (self->profile) : g_hash_table_new (NULL, NULL);
  self->binaries = g_new0 (StrataBinary *, n_objects + 1);
  for (guint32 index = 0; index < n_frames; index++)
    {
      const StrataFrame *frame = strata_profile_get_frame (self->profile, index);
      const StrataWrapper *wrapper = g_hash_table_lookup (self->wrappers, GUINT_TO_POINTER (index));
      const ObjectState *object = meet_object (&resolver, wrapper != NULL ? wrapper->object : frame->object);
      guint32 first = self->sites->len;

      add_sites (&resolver, index, frame, wrapper, object);
      expansions[index] = (StrataExpansion){ first, self->sites->len - first, object->api_only && !object->hidden };
    }
  expansions[n_frames] = (StrataExpansion){ self->sites->len, 1 };
  add_artificial_site (&resolver, STRATA_NONE, "<No stack>");
  note_idle_patterns (&resolver);
  strata_interner_clear (&resolver.function_ids);
  return expansions;
}
