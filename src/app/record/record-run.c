#include "app/record/record-run.h"

#include "base/error.h"

#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#define KEPT_OUTPUT 16384
#define PATH_FD 3

struct _StrataRecordRun
{
  GObject parent_instance;
  GSubprocess *process;
  int group;
  int path_fd;
  guint output_source;
  GString *output;
  gboolean output_changed;
  char *folder;
  char *path;
  gint64 start;
  gboolean was_stopped;
};

G_DEFINE_FINAL_TYPE (StrataRecordRun, strata_record_run, G_TYPE_OBJECT)

static guint finished_signal;

static void
strata_record_run_finalize (GObject *object)
{
  StrataRecordRun *self = STRATA_RECORD_RUN (object);

  g_clear_handle_id (&self->output_source, g_source_remove);
  g_clear_object (&self->process);
  close (self->path_fd);
  g_string_free (self->output, TRUE);
  g_free (self->folder);
  g_free (self->path);
  G_OBJECT_CLASS (strata_record_run_parent_class)->finalize (object);
}

static void
strata_record_run_class_init (StrataRecordRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_record_run_finalize;
  finished_signal =
      g_signal_new ("finished", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_record_run_init (StrataRecordRun *self)
{
  self->output = g_string_new (NULL);
  self->path_fd = memfd_create ("recording-path", MFD_CLOEXEC);
  self->start = g_get_monotonic_time ();
}

static int
get_output_fd (StrataRecordRun *self)
{
  return g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (g_subprocess_get_stdout_pipe (self->process)));
}

static gssize
read_output (StrataRecordRun *self)
{
  char bytes[65536];
  gssize length = read (get_output_fd (self), bytes, sizeof bytes);

  if (length <= 0)
    return length;
  g_string_append_len (self->output, bytes, length);
  if (self->output->len > KEPT_OUTPUT)
    g_string_erase (self->output, 0, (gssize) self->output->len - KEPT_OUTPUT);
  self->output_changed = TRUE;
  return length;
}

static gboolean
on_output (int fd, GIOCondition condition, gpointer data)
{
  StrataRecordRun *self = data;

  if (read_output (self) != 0)
    return G_SOURCE_CONTINUE;
  self->output_source = 0;
  return G_SOURCE_REMOVE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  g_autoptr (StrataRecordRun) self = data;

  g_subprocess_wait_finish (self->process, result, NULL);
  self->group = 0;
  read_output (self);

  g_signal_emit (self, finished_signal, 0);
}

static gboolean
add_variables (GStrvBuilder *builder, const char *text, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  g_auto (GStrv) words = NULL;

  if (*trimmed != '\0' && !g_shell_parse_argv (trimmed, NULL, &words, NULL))
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                           _ ("The environment is incomplete. Check its quotes."));
      return FALSE;
    }
  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    g_strv_builder_add_many (builder, "--env", words[i], NULL);
  return TRUE;
}

/* The strata program is beside strata-gui when installed, and in a folder of its own in the build tree. */
static char *
find_strata (void)
{
  g_autofree char *window = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (window != NULL ? window : ".");
  g_autofree char *beside = g_build_filename (folder, "strata", NULL);

  if (g_file_test (beside, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&beside);
  return g_canonicalize_filename ("../cli/strata", folder);
}

static GStrv
build_arguments (const StrataRecordRequest *request, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *strata = find_strata ();
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (request->command, NULL, &words, NULL))
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The command is incomplete. Check its quotes."));
      return NULL;
    }
  g_strv_builder_add_many (builder, strata, "record", "--path-fd=" G_STRINGIFY (PATH_FD), NULL);
  g_strv_builder_addv (builder, (const char **) request->options);
  if (!add_variables (builder, request->environment, error))
    return NULL;
  g_strv_builder_add (builder, "--");
  if (strpbrk (request->command, "|&;<>()$`*?[~") != NULL || strchr (words[0], '=') != NULL)
    g_strv_builder_add_many (builder, "/bin/sh", "-c", request->command, NULL);
  else
    g_strv_builder_addv (builder, (const char **) words);
  return g_strv_builder_end (builder);
}

static char *
resolve_folder (const char *text, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  g_autoptr (GFile) file = g_file_parse_name (*trimmed != '\0' ? trimmed : "~");
  const char *path = g_file_peek_path (file);

  if (path != NULL && g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_strdup (path);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no folder “%s”."), trimmed);
  return NULL;
}

/* A process group of its own lets Stop reach every descendant. The child is also ended when the window's process
 * ends. */
static void
set_up_child (gpointer unused)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

StrataRecordRun *
strata_record_run_start (const StrataRecordRequest *request, GError **error)
{
  g_autoptr (StrataRecordRun) self = g_object_new (STRATA_TYPE_RECORD_RUN, NULL);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_auto (GStrv) arguments = build_arguments (request, error);
  const char *pid;

  if (arguments == NULL || (self->folder = resolve_folder (request->folder, error)) == NULL)
    return NULL;
  g_subprocess_launcher_set_cwd (launcher, self->folder);
  g_subprocess_launcher_setenv (launcher, "PWD", self->folder, TRUE);
  /* In a Flatpak, `strata` is a script, which then has host-job.c do to the job what is done to the script's group. */
  if (g_getenv ("FLATPAK_ID") != NULL)
    g_subprocess_launcher_setenv (launcher, "STRATA_FLATPAK_JOB", "1", TRUE);
  g_subprocess_launcher_take_fd (launcher, fcntl (self->path_fd, F_DUPFD_CLOEXEC, PATH_FD), PATH_FD);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  self->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments, error);
  if (self->process == NULL)
    return NULL;

  pid = g_subprocess_get_identifier (self->process);
  self->group = pid != NULL ? (int) g_ascii_strtoll (pid, NULL, 10) : 0;
  g_unix_set_fd_nonblocking (get_output_fd (self), TRUE, NULL);
  /* At a low priority, so that a flood of output cannot keep the window from drawing. */
  self->output_source =
      g_unix_fd_add_full (G_PRIORITY_LOW, get_output_fd (self), G_IO_IN | G_IO_HUP, on_output, self, NULL);
  g_subprocess_wait_async (self->process, NULL, on_exited, g_object_ref (self));
  return g_steal_pointer (&self);
}

void
strata_record_run_stop (StrataRecordRun *self)
{
  if (self->group > 0)
    kill (-self->group, self->was_stopped ? SIGKILL : SIGTERM);
  self->was_stopped = TRUE;
}

gboolean
strata_record_run_was_stopped (StrataRecordRun *self)
{
  return self->was_stopped;
}

gint64
strata_record_run_get_elapsed (StrataRecordRun *self)
{
  return g_get_monotonic_time () - self->start;
}

char *
strata_record_run_take_output (StrataRecordRun *self)
{
  gboolean changed = self->output_changed;

  self->output_changed = FALSE;
  return changed ? g_utf8_make_valid (self->output->str, (gssize) self->output->len) : NULL;
}

const char *
strata_record_run_get_path (StrataRecordRun *self)
{
  char name[PATH_MAX] = "";

  if (self->path == NULL && pread (self->path_fd, name, sizeof name - 1, 0) > 0)
    self->path = g_canonicalize_filename (name, self->folder);
  return self->path;
}

int
strata_record_run_get_status (StrataRecordRun *self)
{
  return g_subprocess_get_status (self->process);
}
