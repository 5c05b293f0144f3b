#include "readers/perf/code.h"

#include "symbols/binary.h"
#include "symbols/generated-code.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#define USUAL_PAGE_SIZE 4096

void
perf_code_clear (PerfCode *self)
{
  g_clear_pointer (&self->generated, g_hash_table_unref);
}

static gboolean
is_build (const char *path, const char *build_id)
{
  g_autoptr (StrataBinary) binary = strata_binary_open (path, NULL);

  return binary != NULL && g_strcmp0 (strata_binary_get_build_id (binary), build_id) == 0;
}

static char *
dup_path_beside (const PerfRecording *recording, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (recording->path);
  g_autofree char *base = g_path_get_basename (path);

  return g_build_filename (folder, base, NULL);
}

static guint32
ensure_object (PerfCode *self, const PerfMapping *mapping)
{
  const PerfRecording *recording = self->recording;
  const char *build_id =
      mapping->build_id != NULL ? mapping->build_id : g_hash_table_lookup (recording->header.build_ids, mapping->path);
  StrataMappedFile file = { mapping->path,
                            build_id,
                            mapping->offset,
                            mapping->size,
                            USUAL_PAGE_SIZE,
                            .inode = mapping->inode,
                            .unchanged_since = recording->modified };
  guint32 object = strata_objects_find_file (recording->objects, &file);

  if (object != STRATA_NONE)
    return object;

  /* The original comes first, since its debug file and its sources are found from there. */
  gboolean is_file = *mapping->path == '/';
  gboolean is_in_place =
      is_file && build_id != NULL && !recording->profile->archive_only && is_build (mapping->path, build_id);
  g_autofree char *copy =
      !is_in_place ? perf_build_cache_find (self->cache, mapping->path, build_id, is_file ? "elf" : "vdso") : NULL;
  g_autofree char *debug = copy != NULL ? perf_build_cache_find (self->cache, mapping->path, build_id, "debug") : NULL;
  g_autofree char *beside = dup_path_beside (recording, mapping->path);

  if (!is_file && copy == NULL)
    return strata_objects_add_group (recording->objects, mapping->path);
  object = strata_objects_add_file (recording->objects, &file, &(StrataFileCandidates){ copy, beside }, NULL);
  strata_profile_get_object (recording->profile, object)->debug_path =
      strata_profile_intern_path (recording->profile, debug);
  return object;
}

/* Process ids come round again, so a file in /tmp must be from the machine that recorded, and no younger than the
 * recording. */
static gboolean
is_from_run (const PerfRecording *recording, const char *path)
{
  struct statx status;

  return !recording->profile->archive_only
         && (recording->header.host == NULL || g_str_equal (recording->header.host, g_get_host_name ()))
         && statx (AT_FDCWD, path, 0, STATX_BTIME, &status) == 0
         && !((status.stx_mask & STATX_BTIME) && status.stx_btime.tv_sec > recording->modified);
}

static StrataGeneratedCode *
read_names (const PerfRecording *recording, const char *path)
{
  g_autofree char *beside = dup_path_beside (recording, path);
  StrataGeneratedCode *names = strata_generated_code_read (beside, STRATA_MOMENT_IS_TIME, recording->profile->warnings);

  return names == NULL && is_from_run (recording, path)
             ? strata_generated_code_read (path, STRATA_MOMENT_IS_TIME, recording->profile->warnings)
             : names;
}

static const StrataGeneratedCode *
get_generated (PerfCode *self, const PerfImage *image)
{
  gpointer names = NULL;

  if (self->generated == NULL)
    self->generated = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) strata_generated_code_free);
  if (g_hash_table_lookup_extended (self->generated, image, NULL, &names))
    return names;

  g_autofree char *map = g_strdup_printf ("/tmp/perf-%d.map", image->pid);
  if (image->jitdump != NULL)
    names = read_names (self->recording, image->jitdump);
  if (names == NULL)
    names = read_names (self->recording, map);
  g_hash_table_insert (self->generated, (gpointer) image, names);
  return names;
}

/* A jitdump has times on the monotonic clock. Under another clock, the last code at an address stands for all. */
static StrataFrame
get_generated_frame (PerfCode *self, const PerfImage *image, guint64 address, gint64 moment, gboolean *varies)
{
  const PerfEvents *events = &self->recording->header.events;
  const PerfEvent *first = perf_events_get (events, 0);
  const StrataGeneratedCode *names = get_generated (self, image);
  gboolean has_same_clock =
      !events->lacks_times && (first->flags & PERF_FLAG_USE_CLOCK) && first->clock == CLOCK_MONOTONIC;

  *varies |= has_same_clock && names != NULL && strata_generated_code_varies (names);
  return strata_generated_code_get_frame (names, self->recording->profile,
                                          strata_objects_add_group (self->recording->objects, STRATA_GENERATED_CODE),
                                          address, has_same_clock ? moment : G_MAXINT64);
}

StrataFrame
perf_code_get_frame (PerfCode *self, const PerfImage *image, StrataRangeVersion version, guint64 address, gint64 moment,
                     gboolean *varies)
{
  const PerfTasks *tasks = &self->recording->tasks;
  PerfMapping *mapping =
      perf_tasks_get_mapping (tasks, strata_range_history_find (&tasks->ranges, version, address, NULL));

  if (mapping == NULL)
    return (StrataFrame){ STRATA_NONE };
  if (mapping->kind == PERF_MAPS_ANONYMOUS)
    return get_generated_frame (self, image, address, moment, varies);
  if (mapping->object == STRATA_NONE)
    mapping->object = ensure_object (self, mapping);

  StrataObject *object = strata_profile_get_object (self->recording->profile, mapping->object);
  object->is_program |= mapping->is_program;
  if (object->recorded_path == NULL)
    return (StrataFrame){ mapping->object, .function = object->name };
  return (StrataFrame){ mapping->object, .offset = address - mapping->address + mapping->offset };
}
