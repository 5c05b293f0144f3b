#include "readers/gprofng/binaries.h"

#include "readers/gprofng/collectors.h"
#include "symbols/archive-name.h"

static char *
dup_archived_path (const StrataRecording *recording, const StrataMappedFile *file)
{
  g_autofree char *name = strata_archive_name (file->path);
  g_autofree char *first_build = g_build_filename (recording->archive, name, NULL);
  /* If a program is rebuilt while strata record runs, the copy of each later build has its build id as a suffix. */
  g_autofree char *later_build = g_strconcat (first_build, ".", file->build_id, NULL);

  if (file->build_id != NULL && g_file_test (later_build, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&later_build);
  return g_steal_pointer (&first_build);
}

guint32
strata_binaries_add (const StrataRecording *recording, const StrataMappedFile *file)
{
  guint32 known = strata_objects_find_file (recording->objects, file);

  if (known != STRATA_NONE)
    return known;

  g_autofree char *base = g_path_get_basename (file->path);
  g_autofree char *archived = dup_archived_path (recording, file);
  /* A program is often moved together with its experiment. */
  g_autofree char *beside = g_build_filename (recording->archive, "..", "..", base, NULL);
  g_autofree char *moved = g_canonicalize_filename (beside, NULL);
  return strata_objects_add_file (recording->objects, file, &(StrataFileCandidates){ archived, moved },
                                  strata_collector_find_library (base));
}
