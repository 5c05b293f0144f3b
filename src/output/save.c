#include "output/save.h"

#include "base/text.h"
#include "output/pending-file.h"
#include "output/stream.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

struct _StrataDestination
{
  char *path;
  char *target; /* where the path's links lead */
  gboolean append;
  StrataInputs *inputs;
  StrataPendingFile *pending; /* NULL for a stream */
  FILE *stream;
};

static gboolean
fail (const StrataDestination *self, const char *cause, GError **error)
{
  g_autofree char *shown = strata_text_from_bytes (self->path);

  g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("Cannot write “%s”: %s."), shown, cause);
  return FALSE;
}

static gboolean
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static gboolean
is_recording (const char *folder)
{
  return (has_file (folder, "observations") && has_file (folder, "definitions")) || has_file (folder, "data.frameinfo")
         || has_file (folder, "experiment.xml") || has_file (folder, "meta.db");
}

static gboolean
check_outside_recordings (const StrataDestination *self, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (self->target);
  g_autofree char *folder = realpath (parent, NULL);

  if (folder != NULL && g_str_has_suffix (folder, "/archives"))
    *strrchr (folder, '/') = '\0';
  return folder == NULL || !is_recording (folder)
         || fail (self, _ ("it is part of a recording. Choose another place"), error);
}

static gboolean
check_inputs (const StrataDestination *self, GError **error)
{
  const char *input = strata_inputs_find (self->inputs, self->target);

  if (input == NULL)
    return TRUE;

  g_autofree char *shown = strata_text_from_bytes (input);
  g_autofree char *cause = g_strdup_printf (_ ("that would change the input “%s”. Choose another place"), shown);
  return fail (self, cause, error);
}

static gboolean
check_path (const StrataDestination *self, GError **error)
{
  struct stat status;

  /* This uses the path rather than the target, so that the kernel decides which links may be followed. */
  if (stat (self->path, &status) != 0)
    return errno == ENOENT && *self->path != '\0' ? check_inputs (self, error) : fail (self, g_strerror (errno), error);
  if (!check_inputs (self, error))
    return FALSE;
  if (S_ISDIR (status.st_mode) || S_ISBLK (status.st_mode))
    return fail (self, _ ("it is a folder or a disk. Name a file"), error);
  return check_outside_recordings (self, error);
}

StrataDestination *
strata_destination_open (const char *path, gboolean append, StrataInputs *inputs, GError **error)
{
  g_autoptr (StrataDestination) self = g_new (StrataDestination, 1);

  *self = (StrataDestination){ g_strdup (path), strata_follow_links (path), append, g_ptr_array_ref (inputs) };
  if (!check_path (self, error))
    return NULL;
  if (strata_is_stream (self->target))
    self->stream = strata_stream_open (self->target);
  else if ((self->pending = strata_pending_file_new (self->target)) != NULL)
    self->stream = strata_pending_file_get_stream (self->pending);
  if (self->stream != NULL)
    return g_steal_pointer (&self);
  fail (self, g_strerror (errno), error);
  return NULL;
}

FILE *
strata_destination_get_stream (const StrataDestination *self)
{
  return self->stream;
}

gboolean
strata_destination_replaces (const StrataDestination *self)
{
  return self->pending != NULL && !self->append && g_file_test (self->target, G_FILE_TEST_EXISTS);
}

gboolean
strata_destination_finish (StrataDestination *self, GError **error)
{
  int code = strata_stream_flush (self->stream);

  if (code == 0 && self->pending != NULL)
    {
      if (!check_inputs (self, error))
        return FALSE;
      code = self->append ? strata_pending_file_append (self->pending) : strata_pending_file_replace (self->pending);
    }
  return code == 0 || fail (self, g_strerror (code), error);
}

void
strata_destination_free (StrataDestination *self)
{
  if (self->pending != NULL)
    strata_pending_file_free (self->pending);
  else if (self->stream != NULL)
    fclose (self->stream);
  g_ptr_array_unref (self->inputs);
  g_free (self->target);
  g_free (self->path);
  g_free (self);
}

gboolean
strata_save (const char *path, StrataInputs *inputs, StrataSaveFunc func, gpointer data, GError **error)
{
  g_autoptr (StrataDestination) destination = strata_destination_open (path, FALSE, inputs, error);

  return destination != NULL && func (destination->stream, data, error)
         && strata_destination_finish (destination, error);
}

static gboolean
write_bytes (FILE *stream, gpointer bytes, GError **error)
{
  fwrite (g_bytes_get_data (bytes, NULL), 1, g_bytes_get_size (bytes), stream);
  return TRUE;
}

gboolean
strata_save_bytes (const char *path, StrataInputs *inputs, GBytes *bytes, GError **error)
{
  return strata_save (path, inputs, write_bytes, bytes, error);
}

gboolean
strata_save_folder (const char *path, StrataInputs *inputs, StrataSaveFolderFunc func, gpointer data, GError **error)
{
  g_autofree char *target = g_strdup (path);
  StrataDestination self = { target, target, .inputs = inputs };
  struct stat status;

  for (gsize length = strlen (target); length > 1 && target[length - 1] == '/'; length--)
    target[length - 1] = '\0';
  if (lstat (target, &status) == 0)
    return fail (&self, _ ("it exists already. Choose a new name"), error);
  if (!check_inputs (&self, error) || !check_outside_recordings (&self, error))
    return FALSE;

  g_autoptr (StrataPendingFolder) folder = strata_pending_folder_new (target);
  if (!func (folder, data, error))
    return FALSE;

  int code = strata_pending_folder_finish (folder);
  return code == 0 || fail (&self, g_strerror (code), error);
}
