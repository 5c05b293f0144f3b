#include "readers/gprofng/objects.h"

#include "symbols/archive-name.h"
#include "symbols/binary.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMES_IN_MESSAGE 8

typedef enum
{
  SOURCE_TRUSTED,
  SOURCE_UNVERIFIED,
  SOURCE_CHANGED,
  SOURCE_MISSING,
  SOURCE_DAMAGED,
  N_SOURCES
} Source;

static const struct
{
  StrataSeverity severity;
  const char *code;
  const char *message;
} source_messages[N_SOURCES] = {
  [SOURCE_UNVERIFIED] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "not-archived",
                          N_ ("These binaries are not from the experiment's archive, so their names and lines are "
                              "wrong if they have changed since the run") },
  [SOURCE_CHANGED] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "changed",
                       N_ ("These binaries are not in the experiment's archive and have changed since the run, so "
                           "their functions have no names") },
  [SOURCE_MISSING] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "missing",
                       N_ ("These binaries are missing, so their functions have no names") },
  [SOURCE_DAMAGED] = { STRATA_SEVERITY_DAMAGE, STRATA_BINARY_WARNING "damaged",
                       N_ ("The archive's copies of these binaries are damaged, so their functions have no names") },
};

struct _StrataObjects
{
  StrataRecording *recording;
  GHashTable *indices; /* by interned path or name, plus one */
  guint32 first_object;
  guint32 first_frame;
  GArray *sources; /* Source, from first_object on */
};

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 page_size;
  const char *build_id;
} Mapping;

StrataObjects *
strata_objects_new (StrataRecording *recording)
{
  StrataObjects *self = g_new (StrataObjects, 1);

  *self = (StrataObjects){ recording, g_hash_table_new (NULL, NULL), recording->profile->objects->len,
                           recording->profile->frames->len, g_array_new (FALSE, FALSE, sizeof (Source)) };
  return self;
}

void
strata_objects_free (StrataObjects *self)
{
  g_hash_table_unref (self->indices);
  g_array_unref (self->sources);
  g_free (self);
}

static Source
check_outside_file (const char *path, const Mapping *mapping)
{
  g_autoptr (StrataBinary) binary = strata_binary_open (path, NULL);

  if (binary == NULL)
    return SOURCE_MISSING;
  if (!strata_binary_is_whole (binary))
    return SOURCE_CHANGED;
  if (mapping->build_id != NULL)
    return g_strcmp0 (mapping->build_id, strata_binary_get_build_id (binary)) == 0 ? SOURCE_TRUSTED : SOURCE_CHANGED;
  return strata_binary_has_segment (binary, mapping->offset, mapping->size, mapping->page_size, TRUE)
             ? SOURCE_UNVERIFIED
             : SOURCE_CHANGED;
}

static Source
locate (const StrataRecording *recording, StrataObject *object, const Mapping *mapping)
{
  g_autofree char *archive_name = strata_archive_name (object->recorded_path);
  g_autofree char *first = g_build_filename (recording->archive, archive_name, NULL);
  /* Where a program was rebuilt while strata record ran. */
  g_autofree char *other_build = g_strconcat (first, ".", mapping->build_id, NULL);
  const char *archived =
      mapping->build_id != NULL && g_file_test (other_build, G_FILE_TEST_EXISTS) ? other_build : first;

  if (g_file_test (archived, G_FILE_TEST_EXISTS))
    {
      g_autoptr (StrataBinary) binary = strata_binary_open (archived, NULL);
      gboolean is_this_build =
          binary != NULL
          && (mapping->build_id == NULL || g_strcmp0 (mapping->build_id, strata_binary_get_build_id (binary)) == 0);

      if (is_this_build)
        object->path = strata_profile_intern_path (recording->profile, archived);
      if (binary == NULL || !strata_binary_is_whole (binary))
        return SOURCE_DAMAGED;
      return is_this_build ? SOURCE_TRUSTED : SOURCE_CHANGED;
    }
  if (recording->profile->archive_only)
    return SOURCE_MISSING;

  /* A program is often moved together with its experiment. */
  g_autofree char *base = g_path_get_basename (object->recorded_path);
  g_autofree char *beside = g_build_filename (recording->archive, "..", "..", base, NULL);
  g_autofree char *nearby = g_canonicalize_filename (beside, NULL);
  const char *places[] = { object->recorded_path, nearby };
  Source best = SOURCE_MISSING;
  for (guint i = 0; i < G_N_ELEMENTS (places) && object->path == NULL; i++)
    {
      Source source = check_outside_file (places[i], mapping);

      best = MIN (best, source);
      if (source <= SOURCE_UNVERIFIED)
        object->path = strata_profile_intern_path (recording->profile, places[i]);
    }
  return best;
}

static guint32
add_object (StrataObjects *self, const char *key, StrataObject *object, Source source)
{
  GArray *objects = self->recording->profile->objects;

  object->run = self->recording->run;
  object->archive = self->recording->archive;
  g_array_append_vals (objects, object, 1);
  g_array_append_val (self->sources, source);
  g_hash_table_insert (self->indices, (gpointer) key, GUINT_TO_POINTER (objects->len));
  return objects->len - 1;
}

guint32
strata_objects_add_file (StrataObjects *self, const char *path, guint64 offset, guint64 size, guint64 page_size,
                         const char *build_id)
{
  StrataProfile *profile = self->recording->profile;
  StrataObject object = { .recorded_path = strata_profile_intern_path (profile, path) };
  g_autofree char *build = g_strjoin ("\n", path, build_id, NULL);
  const char *key = strata_profile_intern_path (profile, build);
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, key));

  if (known > 0)
    return known - 1;

  g_autofree char *base = g_path_get_basename (path);
  object.name = strata_profile_intern (profile, base);
  object.build_id = strata_profile_intern (profile, build_id);
  object.is_collector = g_str_has_prefix (base, "libgp-") || g_str_has_prefix (base, "libstrata-");

  Source source = locate (self->recording, &object, &(Mapping){ offset, size, page_size, build_id });
  return add_object (self, key, &object, source);
}

guint32
strata_objects_add_group (StrataObjects *self, const char *name)
{
  StrataObject object = { strata_profile_intern (self->recording->profile, name) };
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, object.name));

  return known > 0 ? known - 1 : add_object (self, object.name, &object, SOURCE_TRUSTED);
}

static void
warn_of_source (const StrataObjects *self, const guint8 *in_stacks, Source source, gboolean of_tools)
{
  const StrataRecording *recording = self->recording;
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_names = 0;

  for (guint i = 0; i < self->sources->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (recording->profile, self->first_object + i);
      /* Users have no code in the collector or the loader. */
      gboolean is_tool = object->is_collector || g_str_has_prefix (object->name, "ld-");

      if (!in_stacks[i] || g_array_index (self->sources, Source, i) != source || is_tool != of_tools)
        continue;
      if (n_names++ <= MAX_NAMES_IN_MESSAGE)
        g_string_append_printf (names, "%s%s", n_names > 1 ? ", " : "",
                                n_names > MAX_NAMES_IN_MESSAGE ? "…" : object->recorded_path);
    }
  if (n_names > 0)
    strata_warnings_add (recording->profile->warnings,
                         of_tools && source != SOURCE_DAMAGED ? STRATA_SEVERITY_NOTE : source_messages[source].severity,
                         STRATA_ALL_KINDS, source_messages[source].code, "%s: %s: %s.", recording->name,
                         _ (source_messages[source].message), names->str);
}

void
strata_objects_warn (StrataObjects *self)
{
  const StrataProfile *profile = self->recording->profile;
  g_autofree guint8 *in_stacks = g_new0 (guint8, self->sources->len + 1);

  for (guint i = self->first_frame; i < profile->frames->len; i++)
    if (strata_profile_get_frame (profile, i)->object != STRATA_NONE)
      in_stacks[strata_profile_get_frame (profile, i)->object - self->first_object] = TRUE;
  for (Source source = SOURCE_UNVERIFIED; source < N_SOURCES; source++)
    {
      warn_of_source (self, in_stacks, source, FALSE);
      warn_of_source (self, in_stacks, source, TRUE);
    }
}
