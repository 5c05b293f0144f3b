/* Names each frame once, however many stacks it is in. */
#include "analysis/code/paths-private.h"
#include "profile/text.h"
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
      g_autofree char *name = strata_paths_dup_name_as (resolver->paths, function, format);

      if (matches_any (resolver, STRATA_SETTING_FOLD, name))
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

static void
add_call (Resolver *resolver, StrataSite site, StrataFunction function)
{
  StrataPaths *paths = resolver->paths;
  guint64 name =
      function.kind != STRATA_FUNCTION_SYMBOL ? strata_number_name (resolver->name_ids, function.raw_name) : 0;

  site.function = strata_interner_add (&resolver->function_ids, (name << 3 | function.kind) << 32 | function.object,
                                       function.start);
  if (site.function == paths->functions->len)
    {
      function.first_site = paths->sites->len;
      g_array_append_val (paths->functions, function);
      strata_paths_function (paths, site.function)->is_folded = is_folded (resolver, site.function);
    }
  g_array_append_val (paths->sites, site);
}

static void
add_machine_sites (Resolver *resolver, guint32 index, const StrataFrame *frame, const ObjectState *object)
{
  StrataBinary *binary = resolver->paths->binaries[frame->object];
  StrataSymbol symbol = binary != NULL ? strata_binary_find_function (binary, frame->offset) : (StrataSymbol){ 0 };
  StrataFunction host = { STRATA_FUNCTION_SYMBOL, object->twin, symbol.name, symbol.start, symbol.end };

  host.is_stub = symbol.is_stub;
  if (binary == NULL || object->api_only || !strata_settings_get (resolver->settings, STRATA_SETTING_INLINE))
    {
      add_call (resolver, (StrataSite){ index, .has_position = binary == NULL }, host);
      return;
    }

  strata_binary_find_positions (binary, frame->offset, resolver->positions);
  for (guint level = 0; level < resolver->positions->len; level++)
    {
      const StrataPosition *position = &g_array_index (resolver->positions, StrataPosition, level);
      StrataScope scope = level > 0 ? STRATA_SCOPE_INLINED : STRATA_SCOPE_FUNCTION;

      add_call (resolver, (StrataSite){ index, 0, scope, TRUE, position->file, position->line },
                level > 0 ? (StrataFunction){ STRATA_FUNCTION_INLINED, object->twin, position->inlined } : host);
    }
}

static void
add_artificial_site (Resolver *resolver, guint32 frame, const char *name)
{
  add_call (resolver, (StrataSite){ frame, .has_position = TRUE },
            (StrataFunction){ STRATA_FUNCTION_ARTIFICIAL, STRATA_NONE, name });
}

static void
add_sites (Resolver *resolver, guint32 index, const StrataFrame *frame, const ObjectState *object)
{
  StrataSite site = { index, STRATA_NONE, frame->scope, TRUE, frame->file, frame->line };

  if (frame->scope != STRATA_SCOPE_FUNCTION && frame->scope != STRATA_SCOPE_INLINED)
    g_array_append_val (resolver->paths->sites, site);
  else if (object->hidden)
    add_call (resolver, (StrataSite){ index, .has_position = TRUE },
              (StrataFunction){ STRATA_FUNCTION_OBJECT, object->twin });
  else if (frame->function != NULL)
    add_call (resolver, site,
              (StrataFunction){ STRATA_FUNCTION_NAMED, object->twin, frame->function, frame->function_start });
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

  self->binaries = g_new0 (StrataBinary *, n_objects + 1);
  for (guint32 index = 0; index < n_frames; index++)
    {
      const StrataFrame *frame = strata_profile_get_frame (self->profile, index);
      const ObjectState *object = meet_object (&resolver, frame->object);
      guint32 first = self->sites->len;

      add_sites (&resolver, index, frame, object);
      expansions[index] = (StrataExpansion){ first, self->sites->len - first, object->api_only && !object->hidden };
    }
  expansions[n_frames] = (StrataExpansion){ self->sites->len, 1 };
  add_artificial_site (&resolver, STRATA_NONE, "<No stack>");
  note_idle_patterns (&resolver);
  strata_interner_clear (&resolver.function_ids);
  return expansions;
}
