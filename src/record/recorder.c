#include "record/recorder.h"

#include "record/launch.h"
#include "record/output-name.h"
#include "record/proc-text.h"
#include "record/session.h"

#include <errno.h>
#include <gio/gunixmounts.h>
#include <glib/gi18n-lib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_PERIOD 10000000
#define FLUSH_PERIOD 200000000
/* With very many threads, polls are spaced out to take no more than one part in this of a CPU. */
#define POLL_SHARE 5

static void
session_clear (StrataSession *self)
{
  g_clear_pointer (&self->orphanage, strata_probe_free);
  g_clear_pointer (&self->fault_rings, g_array_unref);
  g_clear_pointer (&self->inbox, strata_inbox_free);
  g_ptr_array_unref (self->images);
  g_hash_table_unref (self->live_images);
  g_hash_table_unref (self->spaces);
  g_hash_table_unref (self->tasks);
  g_hash_table_unref (self->code_files);
  g_list_free_full (self->mounts, (GDestroyNotify) g_unix_mount_free);
  g_clear_error (&self->write_error);
  g_free (self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataSession, session_clear)

static void G_GNUC_PRINTF (2, 3) tell (const StrataSession *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->options->tell (message);
}

static gboolean
start_command (StrataSession *self, GError **error)
{
  g_autofree char *command = g_strjoinv (" ", self->options->command);
  g_autofree char *library = NULL;
  StrataImageFacts facts = { .parent = getpid (), .command = command };

  self->preloads = STRATA_HAS_PRELOAD;
  if (self->preloads && (library = strata_launch_find_library (self->options->heap, error)) == NULL)
    return FALSE;
  /* Under Yama, only an ancestor may look at a process's stack. */
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  self->orphanage = strata_probe_new (getpid (), getpid ());
  if (self->options->faults && !strata_session_open_faults (self))
    tell (self, _ ("Page faults will not be recorded, because the kernel does not allow perf events (see "
                   "kernel.perf_event_paranoid)."));
  facts.start = self->start = strata_clock_now ();
  facts.pid = strata_launch (self->options->command, self->options->variables, library, self->inbox->id, error);
  if (facts.pid == 0)
    return FALSE;
  strata_task_new (strata_image_new (self, NULL, &facts, FALSE), facts.pid, NULL, facts.start, NULL);
  return TRUE;
}

static gboolean
start_attached (StrataSession *self, GError **error)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", self->options->pid);
  g_autofree char *status = NULL;

  self->start = strata_clock_now ();
  strata_launch_catch_signals (0);
  if (g_file_get_contents (path, &status, NULL, NULL)
      && strata_session_attach (self, (int) strata_proc_value (status, "\nTgid:")))
    return TRUE;
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, _ ("There is no running process %d."), self->options->pid);
  return FALSE;
}

/* Reaps orphans on the way. The command itself is left a zombie, whose counters can still be read. */
static gboolean
command_has_ended (StrataSession *self, int pid)
{
  for (;;)
    {
      siginfo_t info = { 0 };
      StrataImage *image;

      if (waitid (P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return FALSE;
      strata_session_read_letters (self);
      image = g_hash_table_lookup (self->live_images, GINT_TO_POINTER (info.si_pid));
      if (image != NULL)
        strata_image_learn_outcome (image);
      if (info.si_pid == pid)
        return TRUE;
      waitpid (info.si_pid, NULL, 0);
    }
}

static gboolean
is_over (StrataSession *self, int pid)
{
  const StrataRecordOptions *options = self->options;

  if (self->write_error != NULL || (options->duration > 0 && strata_clock_now () - self->start >= options->duration))
    return TRUE;
  if (options->command != NULL)
    return command_has_ended (self, pid);
  return strata_launch_was_signalled () || !g_hash_table_contains (self->live_images, GINT_TO_POINTER (pid));
}

static void
flush_image (gpointer pid, gpointer image, gpointer unused)
{
  strata_image_flush (image);
}

/* The recorder stops only after it has seen the command stop, so that the pause reads Stopped. */
static void
suspend (StrataSession *self)
{
  g_usleep (3 * POLL_PERIOD / 1000);
  strata_session_poll (self);
  if (strata_launch_is_suspending ())
    raise (SIGSTOP);
}

static void
watch (StrataSession *self, int pid)
{
  gint64 next_poll = 0, next_flush = 0;

  while (!is_over (self, pid))
    {
      gint64 now = strata_clock_now ();

      strata_session_read_letters (self);
      if (now >= next_poll)
        {
          gint64 used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID);

          strata_session_poll (self);
          used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID) - used;
          /* The jitter keeps polls from falling into step with the program. */
          next_poll = now + MAX (POLL_PERIOD, used * POLL_SHARE) + g_random_int_range (-1000000, 1000000);
        }
      if (now >= next_flush)
        {
          g_hash_table_foreach (self->live_images, flush_image, NULL);
          next_flush = now + FLUSH_PERIOD;
        }
      strata_inbox_wait (self->inbox, next_poll);
      if (strata_launch_is_suspending ())
        suspend (self);
    }
  strata_session_poll (self);
}

static void
tell_of_untraced (const StrataSession *self)
{
  for (guint i = 0; self->preloads && i < self->images->len; i++)
    {
      const StrataImage *image = self->images->pdata[i];
      g_autofree char *command = image->is_traced ? NULL : g_utf8_make_valid (image->command, -1);

      if (command == NULL)
        continue;
      tell (self,
            _ ("“%s” is statically linked or was started without Strata's library. Its thread states were recorded, "
               "but not its I/O, its heap or its stacks while running."),
            command);
      return;
    }
}

/* What concerns the whole run goes after the end of the first image's extra file. */
static void
note_gaps (StrataSession *self)
{
  guint64 n_lost = self->inbox->channel->lost;
  StrataOutFile file;

  strata_out_file_init (&file, self->path, STRATA_RECORDING_FILE, FALSE, &self->write_error);
  strata_out_file_resume (&file);
  if (self->options->command == NULL)
    g_string_append (file.buffer, "attached\n");
  if (self->options->faults && self->fault_rings == NULL)
    g_string_append (file.buffer, "faults-denied\n");
  if (self->n_lost_faults > 0)
    g_string_append_printf (file.buffer, "faults-lost\t%" G_GUINT64_FORMAT "\n", self->n_lost_faults);
  if (self->was_refused)
    {
      g_string_append (file.buffer, "refused\n");
      tell (self,
            _ ("The kernel would not show why some threads waited, so their waits read Sleep and have no stack."));
    }
  if (n_lost > 0)
    {
      g_string_append_printf (file.buffer, "lost\t%" G_GUINT64_FORMAT "\n", n_lost);
      tell (self, ngettext ("%lu event was lost.", "%lu events were lost.", n_lost), (gulong) n_lost);
    }
  strata_out_file_flush (&file);
  strata_out_file_clear (&file);
}

static void
finish (StrataSession *self, int pid)
{
  g_autoptr (GList) left = g_hash_table_get_values (self->live_images);
  guint n_left = g_hash_table_size (self->live_images);

  self->inbox->channel->closed = TRUE;
  if (self->options->command != NULL && n_left > 0 && !g_hash_table_contains (self->live_images, GINT_TO_POINTER (pid)))
    tell (self,
          ngettext ("%u process outlives the command, and is recorded only up to here.",
                    "%u processes outlive the command, and are recorded only up to here.", n_left),
          n_left);
  for (GList *link = left; link != NULL; link = link->next)
    strata_image_end (link->data);
  tell_of_untraced (self);
  note_gaps (self);
  strata_session_archive (self);
}

static void
allow_many_descriptors (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

gboolean
strata_record (const StrataRecordOptions *options, StrataRecordResult *result, GError **error)
{
  g_autofree char *attached_name = g_strdup_printf ("pid-%d", options->pid);
  g_auto (StrataSession) self = {
    .options = options,
    .code_files = strata_code_files_new (),
    .images = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_image_free),
    .live_images = g_hash_table_new (NULL, NULL),
    .spaces = g_hash_table_new (NULL, NULL),
    .tasks = g_hash_table_new (NULL, NULL),
    .mounts = g_unix_mounts_get (NULL),
  };
  int pid;

  *result = (StrataRecordResult){ NULL };
  self.inbox = strata_inbox_new (options->io, error);
  if (self.inbox != NULL)
    self.path = strata_make_experiment_folder (options->output,
                                               options->command != NULL ? options->command[0] : attached_name, error);
  if (self.path == NULL)
    return FALSE;
  if (!(options->command != NULL ? start_command : start_attached) (&self, error))
    {
      rmdir (self.path);
      return FALSE;
    }
  /* Only now, or the command would inherit these. The user's umask could take rights from the owner too. */
  allow_many_descriptors ();
  umask (0077);
  result->path = g_strdup (self.path);
  pid = ((StrataImage *) self.images->pdata[0])->pid;
  strata_image_flush (self.images->pdata[0]);
  if (options->started != NULL)
    options->started (self.path);

  watch (&self, pid);
  finish (&self, pid);
  signal (SIGTSTP, SIG_DFL);
  if (options->command != NULL)
    (void) TEMP_FAILURE_RETRY (waitpid (pid, &result->wait_status, 0));
  if (self.write_error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self.write_error));
  return FALSE;
}
