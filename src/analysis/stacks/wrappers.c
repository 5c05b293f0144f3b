#include "analysis/stacks/wrappers.h"

#include "format/wrapper-names.h"
#include "symbols/instructions.h"

#include <dlfcn.h>

/* The libraries that a wrapper passes its call on to, in the order in which they usually come. The C library proper
 * is last. Before glibc 2.34, some of its functions were in others. */
static const char *const providers[] = { "libjemalloc", "libtcmalloc", "libmimalloc", "libtbbmalloc_proxy",
                                         "libpthread",  "libdl.so",    "libdl-",      "librt.so",
                                         "librt-",      "libc.so",     "libc-2." };
#define FIRST_C_LIBRARY (G_N_ELEMENTS (providers) - 2)

typedef struct
{
  StrataProfile *profile;
  guint32 *providers; /* for each run, an object or STRATA_NONE for each of providers */
  GHashTable *wrappers;
} Search;

/* Asks the C library of this process, which has the same functions as the one that was recorded. */
static gboolean
is_c_library_function (const char *name)
{
  void *library = dlopen ("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  gboolean found = library != NULL && dlsym (library, name) != NULL;

  if (library != NULL)
    dlclose (library);
  return found;
}

/* The function that @symbol stands for by one of @rules, or NULL. */
static char *
apply_naming_rules (const StrataWrapperName *rules, const char *symbol)
{
  for (const StrataWrapperName *rule = rules; rule->prefix != NULL; rule++)
    {
      if (!g_str_has_prefix (symbol, rule->prefix))
        continue;

      const char *rest = symbol + strlen (rule->prefix);
      if (rule->function != NULL && *rest == '\0')
        return g_strdup (rule->function);
      if (rule->function == NULL && g_str_has_suffix (rest, rule->suffix))
        return g_strndup (rest, strlen (rest) - strlen (rule->suffix));
    }
  return NULL;
}

/* A symbol without its version, and without the suffix of a part or a clone, such as ".cold". */
static char *
dup_stem (const char *symbol)
{
  return g_strndup (symbol, strcspn (symbol, "@."));
}

const char *
strata_get_wrapped_name (const char *symbol)
{
  g_autofree char *stem = dup_stem (symbol), *by_rule = apply_naming_rules (strata_wrapper_names, stem);
  const char *name = by_rule != NULL ? by_rule : stem;

  return is_c_library_function (name) ? g_intern_string (name) : NULL;
}

gboolean
strata_counts_with_call (const StrataObject *object)
{
  return object->is_collector && object->collector_library->counts_with_call;
}

static guint32 *
list_providers (const StrataProfile *profile)
{
  gsize length = (profile->runs->len + 1) * G_N_ELEMENTS (providers);
  guint32 *objects = memset (g_new (guint32, length), 0xff, length * sizeof *objects);

  for (guint32 index = profile->objects->len; index-- > 0;)
    {
      const StrataObject *object = strata_profile_get_object (profile, index);

      for (guint i = 0; i < G_N_ELEMENTS (providers); i++)
        if (g_str_has_prefix (object->name, providers[i]))
          objects[object->run * G_N_ELEMENTS (providers) + i] = index;
    }
  return objects;
}

/* Sets the wrapper's object and offset. Returns FALSE if no library of the run has such a function. */
static gboolean
find_provider (const Search *search, guint32 run, StrataWrapper *wrapper)
{
  for (guint i = 0; i < G_N_ELEMENTS (providers); i++)
    {
      wrapper->object = search->providers[run * G_N_ELEMENTS (providers) + i];
      if (wrapper->object == STRATA_NONE)
        continue;

      StrataBinary *binary = wrapper->name != NULL ? strata_binary_for_object (search->profile, wrapper->object) : NULL;
      wrapper->has_offset = binary != NULL && strata_binary_find_export (binary, wrapper->name, &wrapper->offset);
      if (wrapper->has_offset
          || (binary == NULL && i >= FIRST_C_LIBRARY
              && (wrapper->name == NULL || is_c_library_function (wrapper->name))))
        return TRUE;
    }
  return FALSE;
}

static const StrataObject *
get_object (const Search *search, guint32 frame)
{
  guint32 object = frame != STRATA_NONE ? strata_profile_get_frame (search->profile, frame)->object : STRATA_NONE;

  return object < search->profile->objects->len ? strata_profile_get_object (search->profile, object) : NULL;
}

static gboolean
add_wrapper (Search *search, guint32 frame, const char *name, const char *symbol)
{
  StrataWrapper wrapper = { .name = name, symbol };

  if (!find_provider (search, get_object (search, frame)->run, &wrapper))
    return FALSE;
  wrapper.name = g_intern_string (name);
  g_hash_table_insert (search->wrappers, GUINT_TO_POINTER (frame), g_memdup2 (&wrapper, sizeof wrapper));
  return TRUE;
}

/* FALSE if the frame has no symbol to go by. */
static gboolean
identify_by_symbol (Search *search, guint32 index)
{
  const StrataFrame *frame = strata_profile_get_frame (search->profile, index);
  StrataBinary *binary = strata_binary_for_object (search->profile, frame->object);
  const char *symbol = binary != NULL ? strata_binary_find_symbol (binary, frame->offset) : NULL;

  if (symbol == NULL)
    return FALSE;

  const StrataWrapperName *rules = get_object (search, index)->collector_library->wrapper_names;
  g_autofree char *stem = dup_stem (symbol), *by_rule = apply_naming_rules (rules, stem);
  if (by_rule != NULL || strata_binary_find_export (binary, stem, &(guint64){ 0 }))
    add_wrapper (search, index, by_rule != NULL ? by_rule : stem, symbol);
  return TRUE;
}

/* Takes the function's name from the call instruction in the frame @caller. */
static gboolean
identify_by_caller (Search *search, guint32 index, guint32 caller)
{
  const StrataFrame *frame = strata_profile_get_frame (search->profile, caller);
  StrataBinary *binary = frame->function == NULL ? strata_binary_for_object (search->profile, frame->object) : NULL;
  const char *callee =
      binary != NULL ? strata_binary_find_callee (binary, strata_binary_find_call_start (binary, frame->offset)) : NULL;

  return callee != NULL && add_wrapper (search, index, callee, NULL);
}

/* Whether a call into the collector's library must be to a wrapper. The loader also calls its constructors. */
static gboolean
can_only_be_wrapper (const StrataObject *collector, const StrataObject *caller)
{
  return !g_str_has_prefix (caller->name, "ld-") && !collector->collector_library->has_other_entries;
}

/* Where the collector's library is missing or stripped, its wrappers are the frames by which stacks enter it. */
static void
identify_entry_frames (Search *search, GHashTable *nameless)
{
  const StrataProfile *profile = search->profile;

  for (guint32 stack = 1; stack < profile->stacks.len && g_hash_table_size (nameless) > 0; stack++)
    {
      guint32 frame = strata_profile_get_stack_frame (profile, stack);

      if (!g_hash_table_contains (nameless, GUINT_TO_POINTER (frame)))
        continue;

      guint32 caller = strata_profile_get_stack_frame (profile, strata_profile_get_stack_caller (profile, stack));
      const StrataObject *from = get_object (search, caller);
      if (from == NULL || from->is_collector)
        continue;
      if (identify_by_caller (search, frame, caller))
        g_hash_table_remove (nameless, GUINT_TO_POINTER (frame));
      else if (can_only_be_wrapper (get_object (search, frame), from))
        add_wrapper (search, frame, NULL, NULL);
    }
}

GHashTable *
strata_find_wrappers (StrataProfile *profile)
{
  g_autofree guint32 *objects = list_providers (profile);
  g_autoptr (GHashTable) nameless = g_hash_table_new (NULL, NULL);
  Search search = { profile, objects, g_hash_table_new_full (NULL, NULL, NULL, g_free) };

  for (guint32 i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);

      g_assert (!object->is_collector == (object->collector_library == NULL));
    }
  for (guint32 frame = 0; frame < profile->frames->len; frame++)
    {
      const StrataObject *object = get_object (&search, frame);

      if (object != NULL && object->is_collector && strata_profile_get_frame (profile, frame)->function == NULL
          && !identify_by_symbol (&search, frame))
        g_hash_table_add (nameless, GUINT_TO_POINTER (frame));
    }
  identify_entry_frames (&search, nameless);
  return search.wrappers;
}
