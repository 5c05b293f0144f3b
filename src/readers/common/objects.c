#include "readers/common/objects.h"

#include "symbols/binary.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define MAX_NAMES_IN_MESSAGE 8

/* How far the file that was found for an object can be trusted, best first. */
typedef enum
{
  FILE_TRUSTED,
  FILE_UNVERIFIED,
  FILE_CHANGED,
  FILE_MISSING,
  FILE_DAMAGED,
  N_FILE_STATUSES
} FileStatus;

static const struct
{
  StrataSeverity severity;
  const char *code;
  const char *message;
} status_messages[N_FILE_STATUSES] = {
  [FILE_UNVERIFIED] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "not-archived",
                        N_ ("These binaries are not from the experiment's archive, so their names and lines are "
                            "wrong if they have changed since the run") },
  [FILE_CHANGED] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "changed",
                     N_ ("These binaries are not in the experiment's archive and have changed since the run, so "
                         "their functions have no names") },
  [FILE_MISSING] = { STRATA_SEVERITY_WARNING, STRATA_BINARY_WARNING "missing",
                     N_ ("These binaries are missing, so their functions have no names") },
  [FILE_DAMAGED] = { STRATA_SEVERITY_DAMAGE, STRATA_BINARY_WARNING "damaged",
                     N_ ("The archive's copies of these binaries are damaged, so their functions have no names") },
};

struct _StrataObjects
{
  StrataProfile *profile;
  guint32 run;
  const char *archive;
  GHashTable *indices; /* interned key → the object's index plus one */
  guint32 first_object;
  guint32 first_frame;
  GArray *statuses; /* FileStatus, from first_object on */
};

StrataObjects *
strata_objects_new (StrataProfile *profile, guint32 run, const char *archive)
{
  StrataObjects *self = g_new (StrataObjects, 1);

  g_assert_cmpuint (run, <, profile->runs->len);
  *self = (StrataObjects){ profile,
                           run,
                           archive,
                           g_hash_table_new (NULL, NULL),
                           profile->objects->len,
                           profile->frames->len,
                           g_array_new (FALSE, FALSE, sizeof (FileStatus)) };
  return self;
}

void
strata_objects_free (StrataObjects *self)
{
  g_hash_table_unref (self->indices);
  g_array_unref (self->statuses);
  g_free (self);
}

static gboolean
is_same_file (const char *path, const StrataMappedFile *file)
{
  struct stat status;

  return stat (path, &status) == 0 && status.st_size == file->file_size
         && status.st_mtim.tv_sec == file->modified / 1000000000
         && status.st_mtim.tv_nsec == file->modified % 1000000000;
}

static FileStatus
check_outside_file (const char *path, const StrataMappedFile *file)
{
  g_autoptr (StrataBinary) binary = strata_binary_open (path, NULL);
  struct stat status;

  if (binary == NULL)
    return FILE_MISSING;
  if (!strata_binary_is_whole (binary))
    return FILE_CHANGED;
  if (file->build_id != NULL)
    return g_strcmp0 (file->build_id, strata_binary_get_build_id (binary)) == 0 ? FILE_TRUSTED : FILE_CHANGED;
  if (file->version != 0)
    return is_same_file (path, file) ? FILE_TRUSTED : FILE_CHANGED;
  if (stat (path, &status) != 0 || (file->unchanged_since != 0 && status.st_mtime > file->unchanged_since))
    return FILE_CHANGED;
  if (file->inode != 0 && status.st_ino == file->inode)
    return FILE_TRUSTED;
  return strata_binary_has_segment (binary, file->offset, file->size, file->page_size, TRUE) ? FILE_UNVERIFIED
                                                                                             : FILE_CHANGED;
}

/* Sets the object's path if the copy is the right build. Even a copy that is cut off may have some names. */
static FileStatus
use_archived_copy (StrataProfile *profile, StrataObject *object, const StrataMappedFile *file, const char *archived)
{
  g_autoptr (StrataBinary) binary = strata_binary_open (archived, NULL);
  gboolean is_this_build =
      binary != NULL
      && (file->build_id == NULL || g_strcmp0 (file->build_id, strata_binary_get_build_id (binary)) == 0);

  if (is_this_build)
    object->path = strata_profile_intern_path (profile, archived);
  if (binary == NULL || !strata_binary_is_whole (binary))
    return FILE_DAMAGED;
  return is_this_build ? FILE_TRUSTED : FILE_CHANGED;
}

/* Sets the object's path to the first usable file, if there is one. */
static FileStatus
locate (StrataProfile *profile, StrataObject *object, const StrataMappedFile *file,
        const StrataFileCandidates *candidates)
{
  const char *paths[] = { file->path, candidates->moved, NULL };
  FileStatus best = FILE_MISSING;

  if (candidates->archived != NULL && g_file_test (candidates->archived, G_FILE_TEST_EXISTS))
    return use_archived_copy (profile, object, file, candidates->archived);
  if (profile->archive_only)
    return FILE_MISSING;
  for (guint i = 0; paths[i] != NULL && object->path == NULL; i++)
    {
      FileStatus status = check_outside_file (paths[i], file);

      best = MIN (best, status);
      if (status <= FILE_UNVERIFIED)
        object->path = strata_profile_intern_path (profile, paths[i]);
    }
  return best;
}

static guint32
find_object (const StrataObjects *self, const char *key)
{
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, key));

  return known > 0 ? known - 1 : STRATA_NONE;
}

static guint32
add_object (StrataObjects *self, const char *key, StrataObject *object, FileStatus status)
{
  GArray *objects = self->profile->objects;

  g_assert_cmpuint (objects->len, ==, self->first_object + self->statuses->len);
  g_assert (find_object (self, key) == STRATA_NONE);
  object->run = self->run;
  object->archive = self->archive;
  g_array_append_vals (objects, object, 1);
  g_array_append_val (self->statuses, status);
  g_hash_table_insert (self->indices, (gpointer) key, GUINT_TO_POINTER (objects->len));
  return objects->len - 1;
}

/* A program that was rebuilt during the run has an object for each build. */
static const char *
get_file_key (StrataObjects *self, const StrataMappedFile *file)
{
  g_autofree char *key = file->build_id != NULL ? g_strjoin ("\n", file->path, file->build_id, NULL)
                                                : g_strdup_printf ("%s\n#%u", file->path, file->version);

  return strata_profile_intern_path (self->profile, key);
}

guint32
strata_objects_find_file (StrataObjects *self, const StrataMappedFile *file)
{
  return find_object (self, get_file_key (self, file));
}

guint32
strata_objects_add_file (StrataObjects *self, const StrataMappedFile *file, const StrataFileCandidates *candidates,
                         const StrataCollectorLibrary *collector_library)
{
  StrataProfile *profile = self->profile;
  g_autofree char *base = g_path_get_basename (file->path);
  StrataObject object = { .is_collector = collector_library != NULL, .collector_library = collector_library };

  object.recorded_path = strata_profile_intern_path (profile, file->path);
  object.name = strata_profile_intern (profile, base);
  object.build_id = strata_profile_intern (profile, file->build_id);

  FileStatus status = locate (profile, &object, file, candidates);
  return add_object (self, get_file_key (self, file), &object, status);
}

guint32
strata_objects_add_group (StrataObjects *self, const char *name)
{
  StrataObject object = { strata_profile_intern (self->profile, name) };
  guint32 known = find_object (self, object.name);

  return known != STRATA_NONE ? known : add_object (self, object.name, &object, FILE_TRUSTED);
}

guint32
strata_objects_add_kernel_group (StrataObjects *self, const char *name)
{
  guint32 object = strata_objects_add_group (self, name);

  strata_profile_get_object (self->profile, object)->is_kernel = self->profile->has_kernel_code = TRUE;
  return object;
}

static void
warn_of_status (const StrataObjects *self, const guint8 *in_stacks, FileStatus status, gboolean of_tools)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_names = 0;

  for (guint i = 0; i < self->statuses->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (self->profile, self->first_object + i);
      /* The user has no code in the collector or the loader, so their files matter less. */
      gboolean is_tool = object->is_collector || g_str_has_prefix (object->name, "ld-");

      if (!in_stacks[i] || g_array_index (self->statuses, FileStatus, i) != status || is_tool != of_tools)
        continue;
      if (n_names++ <= MAX_NAMES_IN_MESSAGE)
        g_string_append_printf (names, "%s%s", n_names > 1 ? ", " : "",
                                n_names > MAX_NAMES_IN_MESSAGE ? "…" : object->recorded_path);
    }
  if (n_names > 0)
    strata_warnings_add (self->profile->warnings,
                         of_tools && status != FILE_DAMAGED ? STRATA_SEVERITY_NOTE : status_messages[status].severity,
                         STRATA_ALL_KINDS, status_messages[status].code, "%s: %s: %s.",
                         strata_profile_get_run (self->profile, self->run)->name, _ (status_messages[status].message),
                         names->str);
}

void
strata_objects_warn (StrataObjects *self)
{
  const StrataProfile *profile = self->profile;
  g_autofree guint8 *in_stacks = g_new0 (guint8, self->statuses->len + 1);

  for (guint i = self->first_frame; i < profile->frames->len; i++)
    if (strata_profile_get_frame (profile, i)->object != STRATA_NONE)
      in_stacks[strata_profile_get_frame (profile, i)->object - self->first_object] = TRUE;
  for (FileStatus status = FILE_UNVERIFIED; status < N_FILE_STATUSES; status++)
    {
      warn_of_status (self, in_stacks, status, FALSE);
      warn_of_status (self, in_stacks, status, TRUE);
    }
}
