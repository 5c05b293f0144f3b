#include "readers/perf/code.h"

#include "readers/common/unpack.h"
#include "readers/perf/kernel.h"
#include "symbols/binary.h"
#include "symbols/generated-code.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define VDSO "[vdso]"
#define USUAL_PAGE_SIZE 4096
/* By how many seconds the start of a run may be misjudged. */
#define START_SLACK 10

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

/* perf keeps no copy of the vDSO for a stream or a compressed file, yet many stacks begin in it. */
static char *
copy_running_vdso (const PerfRecording *recording, const char *build_id)
{
  gsize size;
  const char *image = strata_running_kernel_get_vdso (&size);

  if (image == NULL || recording->profile->archive_only
      || (build_id == NULL && !perf_is_running_kernel (&recording->header, NULL)))
    return NULL;

  const char *folder = strata_make_temporary_folder (recording->load, NULL);
  g_autofree char *path = folder != NULL ? g_build_filename (folder, "vdso", NULL) : NULL;

  return path != NULL && g_file_set_contents_full (path, image, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL)
                 && (build_id == NULL || is_build (path, build_id))
             ? g_steal_pointer (&path)
             : NULL;
}

static guint32
ensure_object (PerfCode *self, const PerfMapping *mapping)
{
  const PerfRecording *recording = self->recording;
  const char *build_id =
      mapping->build_id != NULL ? mapping->build_id : g_hash_table_lookup (recording->header.build_ids, mapping->path);
  /* A 32-bit process has another vDSO under the same name. */
  gboolean is_wide_vdso = g_str_equal (mapping->path, VDSO) && mapping->address > G_MAXUINT32;
  StrataMappedFile file = { mapping->path,           build_id,
                            mapping->offset,         mapping->size,
                            USUAL_PAGE_SIZE,         .version = is_wide_vdso,
                            .inode = mapping->inode, .unchanged_since = recording->modified };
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

  if (is_wide_vdso && copy == NULL && !self->has_sought_vdso)
    copy = copy_running_vdso (recording, build_id);
  self->has_sought_vdso |= is_wide_vdso;
  if (!is_file && copy == NULL)
    return strata_objects_add_group (recording->objects, mapping->path);
  object = strata_objects_add_file (recording->objects, &file, &(StrataFileCandidates){ copy, beside }, NULL);
  strata_profile_get_object (recording->profile, object)->debug_path =
      strata_profile_intern_path (recording->profile, debug);
  return object;
}

/* In seconds since 1970. The file's time is too late if it was copied, and the clock's if the machine has restarted. */
static gint64
estimate_start (const PerfRecording *recording)
{
  gint64 first = recording->times.start / STRATA_SECOND, last = recording->times.end / STRATA_SECOND;

  return MIN (recording->modified - (last - first),
              (g_get_real_time () - g_get_monotonic_time ()) / G_USEC_PER_SEC + first);
}

/* Anyone can put a file into /tmp, and process ids come round again. */
static gboolean
is_from_run (const PerfRecording *recording, const PerfImage *image, const char *path)
{
  struct statx status;
  struct stat own;

  return (recording->header.host == NULL || g_str_equal (recording->header.host, g_get_host_name ()))
         && statx (AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) == 0
         && S_ISREG (status.stx_mode)
         && (status.stx_uid == geteuid () || (stat (recording->path, &own) == 0 && status.stx_uid == own.st_uid))
         && !((status.stx_mask & STATX_BTIME) && status.stx_btime.tv_sec > recording->modified)
         && !((image->parent != NULL || image->is_launched)
              && status.stx_mtime.tv_sec < estimate_start (recording) - START_SLACK);
}

/* A copy beside the recording is the user's choice, unless that is the shared folder itself. */
static StrataGeneratedCode *
read_names (const PerfRecording *recording, const PerfImage *image, const char *path)
{
  g_autofree char *beside = dup_path_beside (recording, path);
  g_autofree char *folder = g_path_get_dirname (beside);
  struct stat here, shared;
  gboolean is_shared = stat (folder, &here) == 0 && stat ("/tmp", &shared) == 0 && here.st_dev == shared.st_dev
                       && here.st_ino == shared.st_ino;

  if (g_file_test (beside, G_FILE_TEST_EXISTS) && (!is_shared || is_from_run (recording, image, beside)))
    path = beside;
  else if (recording->profile->archive_only || !is_from_run (recording, image, path))
    return NULL;
  return strata_generated_code_read (path, STRATA_MOMENT_IS_TIME, recording->profile->warnings);
}

/* A jitdump has times on the monotonic clock. Under another clock, the last code at an address stands for all. */
static gboolean
has_clock_of_dumps (const PerfRecording *recording)
{
  const PerfEvents *events = &recording->header.events;
  const PerfEvent *first = perf_events_get (events, 0);

  return !events->lacks_times && (first->flags & PERF_FLAG_USE_CLOCK) && first->clock == CLOCK_MONOTONIC;
}

static const PerfImage *
get_forker (const PerfImage *image)
{
  return image->is_exec ? NULL : image->parent;
}

/* Those of its parent must have been read. */
static StrataGeneratedCode *
read_generated (PerfCode *self, const PerfImage *image)
{
  const PerfRecording *recording = self->recording;
  const StrataGeneratedCode *inherited = g_hash_table_lookup (self->generated, get_forker (image));
  g_autofree char *map = g_strdup_printf ("/tmp/perf-%d.map", image->pid);
  StrataGeneratedCode *names = image->jitdump != NULL ? read_names (recording, image, image->jitdump) : NULL;

  if (names != NULL && strata_generated_code_varies (names) && !has_clock_of_dumps (recording))
    perf_recording_warn (
        recording, WARNING, STRATA_ALL_KINDS, "code-map-clock",
        _ ("Generated code may have the name of later code at its address. Record with “perf record -k mono”."));
  if (names == NULL)
    names = read_names (recording, image, map);
  if (inherited != NULL)
    {
      names = names != NULL ? names : strata_generated_code_new ();
      strata_generated_code_inherit (names, inherited,
                                     has_clock_of_dumps (recording) && image->eras->len > 0
                                         ? ((const PerfEra *) image->eras->pdata[0])->moment
                                         : G_MAXINT64);
    }
  return names;
}

static const StrataGeneratedCode *
get_generated (PerfCode *self, const PerfImage *image)
{
  gpointer names = NULL;

  if (self->generated == NULL)
    self->generated = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) strata_generated_code_free);
  if (g_hash_table_lookup_extended (self->generated, image, NULL, &names))
    return names;

  g_autoptr (GPtrArray) unread = g_ptr_array_new ();
  for (const PerfImage *at = image; at != NULL && !g_hash_table_contains (self->generated, at); at = get_forker (at))
    g_ptr_array_add (unread, (gpointer) at);
  for (guint i = unread->len; i-- > 0;)
    {
      names = read_generated (self, unread->pdata[i]);
      g_hash_table_insert (self->generated, unread->pdata[i], names);
    }
  if (names == NULL)
    perf_recording_warn (
        self->recording, WARNING, STRATA_ALL_KINDS, "code-map-missing",
        _ ("Some generated code has no names. Have its runtime write a perf map or a jitdump, as "
           "“node --perf-basic-prof” does. A copy of that counts if it is beside the recording, outside /tmp."));
  return names;
}

static StrataFrame
get_generated_frame (PerfCode *self, const PerfImage *image, guint64 address, gint64 moment, gboolean *varies)
{
  const StrataGeneratedCode *names = get_generated (self, image);
  gboolean has_same_clock = has_clock_of_dumps (self->recording);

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
