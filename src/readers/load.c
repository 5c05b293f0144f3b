#include "readers/load.h"

#include "base/input.h"
#include "base/text.h"
#include "readers/common/reader.h"
#include "readers/common/unpack.h"
#include "readers/foreign-formats.h"
#include "readers/group.h"
#include "readers/repeats.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many folders a recording may lie above a file inside it, or below the top of an archive. */
#define MAX_FOLDER_DEPTH 12
#define MAX_STACK_DEPTH 100000

extern const StrataReader strata_folded_reader;
extern const StrataReader strata_gprofng_reader;
extern const StrataReader strata_hpctoolkit_reader;
extern const StrataReader strata_perf_reader;
extern const StrataReader strata_recording_reader;

/* The input formats. The first that recognizes a path reads it. */
static const StrataReader *const readers[] = {
  &strata_recording_reader, &strata_gprofng_reader, &strata_hpctoolkit_reader,
  &strata_perf_reader,      &strata_folded_reader,  NULL,
};

static const StrataReader *
find_reader (const char *path)
{
  struct stat status;

  /* Looking into a named pipe or a device could hang. */
  if (stat (path, &status) != 0 || !(S_ISDIR (status.st_mode) || S_ISREG (status.st_mode)))
    return NULL;
  for (const StrataReader *const *reader = readers; *reader != NULL; reader++)
    if ((*reader)->recognize (path))
      return *reader;
  return NULL;
}

static char *
find_enclosing_recording (const char *path)
{
  g_autofree char *folder = g_canonicalize_filename (path, NULL);

  for (guint depth = 0; depth < MAX_FOLDER_DEPTH && !g_str_equal (folder, "/"); depth++)
    {
      g_autofree char *child = g_steal_pointer (&folder);

      folder = g_path_get_dirname (child);
      if (find_reader (folder) != NULL)
        return g_steal_pointer (&folder);
    }
  return NULL;
}

/* The recordings at the least depth that has any. perf keeps the one before the latest with the suffix “.old”. */
static GPtrArray *
find_level (const char *top, guint max_depth, const StrataReader *unwanted)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) level = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (level, g_strdup (top));
  for (guint depth = 0; depth <= max_depth && found->len == 0; depth++)
    {
      g_autoptr (GPtrArray) paths = g_steal_pointer (&level);

      level = g_ptr_array_new_with_free_func (g_free);
      for (guint i = 0; i < paths->len; i++)
        {
          const char *path = paths->pdata[i];
          g_autoptr (GPtrArray) names = depth < max_depth ? strata_input_list (path) : g_ptr_array_new ();
          const StrataReader *reader = find_reader (path);

          if (reader != NULL && reader != unwanted && !(g_str_has_suffix (path, ".data.old") && found->len > 0))
            g_ptr_array_add (found, g_strdup (path));
          for (guint j = 0; j < names->len; j++)
            if (!g_str_equal (names->pdata[j], "__MACOSX"))
              g_ptr_array_add (level, g_build_filename (path, names->pdata[j], NULL));
        }
    }
  return found;
}

/* Folded stacks beside a recording are likely an export of it, which must not count a second time. */
static GPtrArray *
find_recordings_below (const char *top, guint max_depth)
{
  g_autoptr (GPtrArray) found = find_level (top, max_depth, &strata_folded_reader);

  return found->len > 0 ? g_steal_pointer (&found) : find_level (top, max_depth, NULL);
}

static char *
name_of (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *base = g_path_get_basename (absolute);

  return strata_text_from_bytes (base);
}

static void
note_input (StrataLoad *load, const char *path)
{
  g_ptr_array_add (load->profile->inputs, g_strdup (path));
}

/* With a NULL @name, the recording is called after its path. */
static gboolean
read_recording (StrataLoad *load, const char *path, const char *name, GError **error)
{
  const StrataReader *reader = find_reader (path);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *own_name = name_of (path);
  guint n_runs = load->profile->runs->len;

  if (reader == NULL)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("“%s” changed while it was being opened."), own_name);
      return FALSE;
    }
  if (!reader->read (load, absolute, name != NULL ? name : own_name, error))
    return FALSE;
  g_assert_cmpuint (load->profile->runs->len, ==, n_runs + 1);
  return TRUE;
}

/* A shell pattern can name many files of one recording, which must count only once. */
static gboolean
read_recording_once (StrataLoad *load, const char *directory, GError **error)
{
  for (guint i = 0; i < load->profile->runs->len; i++)
    if (g_strcmp0 (strata_profile_get_run (load->profile, i)->path, directory) == 0)
      return TRUE;
  note_input (load, directory);
  return read_recording (load, directory, NULL, error);
}

/* @unpacked is the folder with what came out of the file, or NULL if that is no archive. */
static gboolean
refuse_file (const char *path, const char *shown, const char *unpacked, const char *cause, GError **error)
{
  g_autoptr (GPtrArray) names = unpacked != NULL ? strata_input_list (unpacked) : g_ptr_array_new ();
  g_autofree char *only = names->len == 1 ? g_build_filename (unpacked, names->pdata[0], NULL) : NULL;
  const char *description = strata_describe_foreign_file (only != NULL ? only : path);

  if (unpacked != NULL && (g_str_has_suffix (path, ".data.tar.bz2") || g_str_has_suffix (path, "perf.symbols.tar.bz2")))
    description = _ ("It is from “perf archive”, and holds only binaries. Put it beside its perf.data, and open that.");
  if (description != NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Strata cannot open “%s”. %s"), shown, description);
  else if (unpacked != NULL)
    g_set_error (
        error, STRATA_ERROR, STRATA_ERROR_FORMAT,
        _ ("The archive “%s” holds no recording, gprofng experiment or HPCToolkit database, or is cut off before it."),
        shown);
  else
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                 _ ("“%s” is not a recording by Strata or perf, a gprofng experiment or group, an HPCToolkit database "
                    "or a list of folded stacks, and cannot be read as a tar or zip archive (%s)."),
                 shown, cause);
  return FALSE;
}

static gboolean
read_archive (StrataLoad *load, const char *path, const char *shown, GError **error)
{
  g_autoptr (GError) cause = NULL;
  const char *folder = strata_unpack (load, path, shown, &cause);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
    return refuse_file (path, shown, NULL, cause->message, error);
  if (folder == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  g_autoptr (GPtrArray) found = find_recordings_below (folder, MAX_FOLDER_DEPTH);
  g_autofree char *name = name_of (path);
  for (guint i = 0; i < found->len; i++)
    if (!read_recording (load, found->pdata[i], g_str_equal (found->pdata[i], folder) ? name : NULL, error))
      {
        if (error == NULL || !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
          g_prefix_error (error, _ ("In the archive “%s”: "), shown);
        return FALSE;
      }
  return found->len > 0 || refuse_file (path, shown, folder, NULL, error);
}

static gboolean
refuse_folder (const char *path, const char *shown, GError **error)
{
  g_autoptr (GPtrArray) found = find_recordings_below (path, 1);
  g_autofree char *first = found->len > 0 ? name_of (found->pdata[0]) : NULL;

  if (first != NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                 _ ("The folder “%s” is not a recording itself. Open one of those in it, such as “%s”."), shown, first);
  else
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                 _ ("The folder “%s” is not a recording of Strata's (it has no file “observations”), not a gprofng "
                    "experiment (no log.xml) and not an HPCToolkit database (no meta.db or experiment.xml)."),
                 shown);
  return FALSE;
}

/* Reads any path that is not a group. */
static gboolean
read_path (StrataLoad *load, const char *path, GError **error)
{
  g_autofree char *shown = strata_text_from_bytes (path);
  struct stat status;

  if (stat (path, &status) != 0 || access (path, S_ISDIR (status.st_mode) ? X_OK : F_OK) != 0)
    {
      int code = errno;

      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), _ ("Cannot open “%s”: %s."), shown,
                   g_strerror (code));
      return FALSE;
    }
  note_input (load, path);
  if (S_ISDIR (status.st_mode) && find_reader (path) != NULL)
    return read_recording (load, path, NULL, error);

  /* A file inside a recording stands for that recording, even if it resembles a format of its own. */
  g_autofree char *enclosing = find_enclosing_recording (path);
  if (enclosing != NULL)
    return read_recording_once (load, enclosing, error);
  if (S_ISDIR (status.st_mode))
    return refuse_folder (path, shown, error);
  if (S_ISREG (status.st_mode) && status.st_size == 0)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                   _ ("“%s” is empty. The program that wrote it may have failed, or may still be running."), shown);
      return FALSE;
    }
  return find_reader (path) != NULL ? read_recording (load, path, NULL, error)
                                    : read_archive (load, path, shown, error);
}

/* A member that cannot be read is left out with a warning, and the others are still read. */
static gboolean
read_group (StrataLoad *load, const char *path, GPtrArray *members, GError **error)
{
  g_autofree char *shown = strata_text_from_bytes (path);
  g_autoptr (GError) last_error = NULL;
  guint n_read = 0;

  note_input (load, path);
  for (guint i = 0; i < members->len; i++)
    {
      g_clear_error (&last_error);
      if (read_path (load, members->pdata[i], &last_error))
        n_read++;
      else if (g_cancellable_set_error_if_cancelled (load->cancellable, error))
        return FALSE;
      else
        strata_warnings_add (load->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "group-member",
                             _ ("A member of the group “%s” is left out. %s"), shown, last_error->message);
    }
  if (n_read == 0)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("The group “%s” has no experiment that can be read. %s"),
                 shown, last_error != NULL ? last_error->message : _ ("It lists none."));
  return n_read > 0;
}

/* Pasted paths often bring spaces or a line end with them. */
static char *
tidy_path (const char *typed)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (typed));

  for (gsize n = strlen (trimmed); n > 1 && trimmed[n - 1] == '/'; n--)
    trimmed[n - 1] = '\0';
  return g_file_test (typed, G_FILE_TEST_EXISTS) ? g_strdup (typed) : g_steal_pointer (&trimmed);
}

/* Some exports write every stack in full, so a small file of very deep stacks could make them endless. */
static gboolean
check_stack_depth (const StrataProfile *profile, GArray *known_depths, const char *path, GError **error)
{
  guint32 first = MAX (known_depths->len, STRATA_EMPTY_STACK + 1);
  guint32 *depths = (guint32 *) g_array_set_size (known_depths, profile->stacks.len)->data;

  for (guint32 stack = first; stack < profile->stacks.len; stack++)
    if ((depths[stack] = depths[strata_profile_get_stack_caller (profile, stack)] + 1) > MAX_STACK_DEPTH)
      {
        g_autofree char *shown = strata_text_from_bytes (path);

        g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT,
                     _ ("“%s” has a call stack deeper than the limit of %u frames."), shown, MAX_STACK_DEPTH);
        return FALSE;
      }
  return TRUE;
}

static StrataLoad
begin_load (const StrataLoadOptions *options, GCancellable *cancellable)
{
  StrataLoad load = { strata_profile_new (), 0, options->progress, cancellable, options->as_written };

  load.profile->archive_only = options->archive_only;
  return load;
}

static StrataProfile *
load_paths (const char *const *paths, const StrataLoadOptions *options, gboolean runs_only, GCancellable *cancellable,
            GError **error)
{
  StrataLoad load = begin_load (options, cancellable);
  g_autoptr (StrataProfile) profile = load.profile;
  g_autoptr (GArray) depths = g_array_new (FALSE, TRUE, sizeof (guint32));

  load.runs_only = runs_only;
  for (; paths[load.group] != NULL; load.group++)
    {
      g_autofree char *path = tidy_path (paths[load.group]);
      g_autoptr (GPtrArray) members = strata_group_read (path);

      if (!(members != NULL ? read_group (&load, path, members, error) : read_path (&load, path, error))
          || !check_stack_depth (profile, depths, path, error))
        return NULL;
    }
  return g_steal_pointer (&profile);
}

static StrataProfile *
load_repeat (const GArray *runs, const guint *numbers, guint number, const StrataLoadOptions *options,
             GCancellable *cancellable, GError **error)
{
  StrataLoad load = begin_load (options, cancellable);
  g_autoptr (StrataProfile) profile = load.profile;
  g_autoptr (GArray) depths = g_array_new (FALSE, TRUE, sizeof (guint32));

  for (guint i = 0; i < runs->len; i++)
    {
      const StrataRun *run = &g_array_index (runs, StrataRun, i);

      load.group = run->group;
      if (numbers[i] == number
          && !(read_recording (&load, run->path, run->name, error)
               && check_stack_depth (profile, depths, run->name, error)))
        return NULL;
    }
  return g_steal_pointer (&profile);
}

/* Returns the first repeat. It holds the others, has the warnings and inputs of all, and keeps the unpacked archives
 * alive. @found has just the runs. */
static StrataProfile *
load_repeats (StrataProfile *found, const StrataLoadOptions *options, GCancellable *cancellable, GError **error)
{
  g_autofree guint *numbers = strata_repeats_number ((const StrataRun *) found->runs->data, found->runs->len);
  g_autoptr (StrataProfile) first = load_repeat (found->runs, numbers, 0, options, cancellable, error);

  if (first == NULL)
    return NULL;
  strata_profile_keep (first, strata_profile_ref (found), (GDestroyNotify) strata_profile_unref);
  strata_warnings_add_all (first->warnings, found->warnings);
  for (guint i = 0; i < found->inputs->len; i++)
    g_ptr_array_add (first->inputs, g_strdup (found->inputs->pdata[i]));
  for (guint i = 0; i < found->runs->len; i++)
    if (numbers[i] > first->repeats->len)
      {
        StrataProfile *repeat = load_repeat (found->runs, numbers, numbers[i], options, cancellable, error);

        if (repeat == NULL)
          return NULL;
        g_ptr_array_add (first->repeats, repeat);
        strata_warnings_add_all (first->warnings, repeat->warnings);
      }
  return g_steal_pointer (&first);
}

StrataProfile *
strata_profile_load (const char *const *paths, const StrataLoadOptions *options, GCancellable *cancellable,
                     GError **error)
{
  static const StrataLoadOptions defaults;

  options = options != NULL ? options : &defaults;

  g_autoptr (StrataProfile) profile = load_paths (paths, options, options->splits_repeats, cancellable, error);
  if (profile == NULL || !options->splits_repeats)
    return g_steal_pointer (&profile);
  return load_repeats (profile, options, cancellable, error);
}
