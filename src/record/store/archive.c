#include "record/store/archive.h"

#include "base/input.h"
#include "record/store/linked-files.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define LARGEST_SMALL_FILE (8 << 20)
/* System files hold theirs to the end, so they get only half of these. */
#define MOST_DESCRIPTORS 128

/* What is next to do for a binary. */
typedef enum
{
  STAGE_BINARY,
  STAGE_DEBUG_FILES,
  STAGE_UNITS,
  STAGE_DONE,
} Stage;

typedef struct
{
  Stage stage;
  StrataArchivedFile file;
  int fd; /* -1 if the binary is to be opened by its path, or has been copied */
  struct stat seen;
  gboolean is_system;
  gboolean with_sources;
} Job;

struct _StrataArchive
{
  StrataArchiving what;
  StrataArchiveFolder *folder;
  GThread *thread;       /* NULL until there is an urgent job */
  GAsyncQueue *urgent;   /* Job; the archive itself ends the thread */
  GAsyncQueue *deferred; /* Job, for the end of the run */
  int n_descriptors;     /* atomic */
};

StrataArchive *
strata_archive_new (const char *recording_folder, StrataArchiving what)
{
  StrataArchive *self = g_new0 (StrataArchive, 1);

  self->what = what;
  self->folder = strata_archive_folder_new (recording_folder);
  self->urgent = g_async_queue_new ();
  self->deferred = g_async_queue_new ();
  return self;
}

static void
job_free (Job *job)
{
  g_free (job->file.path);
  g_free (job->file.name);
  g_free (job);
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void
copy_binary (StrataArchive *self, Job *job, int fd)
{
  struct stat status;
  gboolean is_copied = fd >= 0 && fstat (fd, &status) == 0 && is_same_file (&status, &job->seen)
                       && strata_archive_folder_copy (self->folder, fd, &job->seen, job->file.path, job->file.name);

  job->stage = is_copied ? STAGE_DEBUG_FILES : STAGE_DONE;
}

static void
copy_waiting_binary (StrataArchive *self, Job *job)
{
  guint64 size;
  int fd = job->fd >= 0 ? job->fd : strata_input_open (job->file.path, &size, NULL);

  copy_binary (self, job, fd);
  if (fd >= 0)
    close (fd);
  if (job->fd >= 0)
    g_atomic_int_add (&self->n_descriptors, -1);
  job->fd = -1;
}

static gboolean
has_large_copy (const StrataArchive *self, const Job *job)
{
  g_autofree char *path = strata_archive_folder_dup_path (self->folder, job->file.name);
  struct stat status;

  return stat (path, &status) == 0 && status.st_size > LARGEST_SMALL_FILE;
}

/* Takes over @job. */
static void
run_job (StrataArchive *self, Job *job, gboolean is_recording)
{
  if (job->stage == STAGE_BINARY)
    copy_waiting_binary (self, job);
  if (job->stage == STAGE_DEBUG_FILES)
    {
      strata_linked_files_copy_debug_files (self->folder, &job->file, job->is_system);
      job->stage = STAGE_UNITS;
    }
  /* Reading much DWARF would take time and memory from the program. */
  if (job->stage == STAGE_UNITS && is_recording && has_large_copy (self, job))
    {
      g_async_queue_push (self->deferred, job);
      return;
    }
  if (job->stage == STAGE_UNITS)
    strata_linked_files_copy_units (self->folder, &job->file, job->with_sources);
  job_free (job);
}

static gpointer
run_urgent_jobs (gpointer data)
{
  StrataArchive *self = data;

  for (gpointer job; (job = g_async_queue_pop (self->urgent)) != self;)
    run_job (self, job, TRUE);
  return NULL;
}

/* The recorder's signals are for its own thread. If no thread can be had, the jobs wait for the end. */
static void
start_thread (StrataArchive *self)
{
  sigset_t all, before;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  self->thread = g_thread_try_new ("archive", run_urgent_jobs, self, NULL);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

static gboolean
is_system_path (const char *path)
{
  static const char *const folders[] = { "/usr/", "/lib/", "/lib32/", "/lib64/", "/libx32/" };

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (path, folders[i]))
      return TRUE;
  return FALSE;
}

/* Returns whether the binary can be read later: by a descriptor or, for a system file, by its path. */
static gboolean
hold_binary (StrataArchive *self, Job *job, int fd)
{
  struct stat status;

  if (g_atomic_int_get (&self->n_descriptors) < (job->is_system ? MOST_DESCRIPTORS / 2 : MOST_DESCRIPTORS))
    job->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (job->fd < 0)
    return job->is_system && stat (job->file.path, &status) == 0 && is_same_file (&status, &job->seen);
  g_atomic_int_inc (&self->n_descriptors);
  return TRUE;
}

void
strata_archive_add (StrataArchive *self, int fd, const char *path, const char *name, gboolean with_sources)
{
  struct stat status;

  if (self->what == STRATA_ARCHIVE_NONE || fstat (fd, &status) != 0 || !S_ISREG (status.st_mode))
    return;

  Job *job = g_new (Job, 1);
  *job = (Job){ .stage = STAGE_BINARY,
                .file = { g_strdup (path), g_strdup (name) },
                .fd = -1,
                .seen = status,
                .is_system = is_system_path (path),
                .with_sources = with_sources && self->what == STRATA_ARCHIVE_SOURCES };
  if ((!job->is_system && status.st_size <= LARGEST_SMALL_FILE) || !hold_binary (self, job, fd))
    copy_binary (self, job, fd);

  if (!job->is_system && self->thread == NULL)
    start_thread (self);
  if (job->is_system || self->thread == NULL)
    g_async_queue_push (self->deferred, job);
  else if (job->stage == STAGE_BINARY)
    g_async_queue_push_front (self->urgent, job);
  else
    g_async_queue_push (self->urgent, job);
}

gboolean
strata_archive_finish (StrataArchive *self, GError **error)
{
  if (self->thread != NULL)
    {
      g_async_queue_push (self->urgent, self);
      g_thread_join (self->thread);
    }
  for (Job *job; (job = g_async_queue_try_pop (self->deferred)) != NULL;)
    run_job (self, job, FALSE);

  gboolean succeeded = strata_archive_folder_finish (self->folder, error);
  g_async_queue_unref (self->urgent);
  g_async_queue_unref (self->deferred);
  g_free (self);
  return succeeded;
}
