#include "record/tracking/name-map.h"

#include "record/channel/ring.h"
#include "record/store/free-space.h"
#include "record/tracking/mapped-file.h"
#include "record/tracking/proc.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAP_PATH "/tmp/perf-%d.map"
#define LEAST_PAUSE 1000000

struct _StrataNameMap
{
  int pid;
  char *copy_path;
  gint64 not_before;
  int original; /* these two are -1 until they are open */
  int copy;
  gint64 size;
  guint generation;
  gint64 start;
  gint64 due;
};

StrataNameMap *
strata_name_map_new (int pid, const char *copy, gint64 not_before)
{
  return g_memdup2 (&(StrataNameMap){ pid, g_strdup (copy), not_before, -1, -1, .start = strata_clock_now () },
                    sizeof (StrataNameMap));
}

static void
close_files (StrataNameMap *self)
{
  if (self->original >= 0)
    close (self->original);
  if (self->copy >= 0)
    close (self->copy);
  self->original = self->copy = -1;
  self->due = G_MAXINT64;
}

void
strata_name_map_free (StrataNameMap *self)
{
  close_files (self);
  g_free (self->copy_path);
  g_free (self);
}

/* Anyone can put a file or a link into /tmp, so it must be the process's own. */
static int
open_own (const StrataNameMap *self, const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  struct stat status, process = { .st_uid = geteuid () };

  strata_proc_stat (self->pid, ".", &process);
  if (fd < 0
      || (fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_uid == process.st_uid
          && status.st_mtime >= self->not_before))
    return fd;
  close (fd);
  return -1;
}

/* In a container, a process has a root and an id of its own. */
static int
open_original (const StrataNameMap *self)
{
  g_autoptr (StrataMaps) maps = strata_maps_read (self->pid);
  g_autofree char *status = strata_proc_read (self->pid, "status", NULL);
  const char *ids = status != NULL ? strstr (status, "\nNSpid:") : NULL;
  const char *last_id = ids != NULL ? memrchr (ids, '\t', strcspn (ids + 1, "\n") + 1) : NULL;
  g_autofree char *inside = g_strdup_printf ("/proc/%d/root" MAP_PATH, self->pid,
                                             last_id != NULL ? (int) strtol (last_id, NULL, 10) : self->pid);
  g_autofree char *outside = g_strdup_printf (MAP_PATH, self->pid);

  for (guint i = 0; i < maps->lines->len; i++)
    if (g_pattern_match_simple ("/*jit-*.dump", g_array_index (maps->lines, StrataMapsLine, i).path))
      return open_own (self, g_array_index (maps->lines, StrataMapsLine, i).path);
  return open_own (self, maps->lines->len > 0 ? inside : outside);
}

static void
catch_up (StrataNameMap *self)
{
  char block[65536];
  gint64 before = self->size;

  if (self->original < 0)
    self->original = open_original (self);
  for (gssize n; self->original >= 0 && (n = pread (self->original, block, sizeof block, self->size)) > 0;
       self->size += n)
    {
      if (self->copy < 0)
        self->copy = open (self->copy_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      if (!strata_has_room (self->copy, n) || pwrite (self->copy, block, n, self->size) != n)
        break;
    }
  self->generation += self->size > before;
}

gint64
strata_name_map_update (StrataNameMap *self, guint *generation)
{
  gint64 now = strata_clock_now ();

  if (now >= self->due)
    {
      catch_up (self);
      /* Most code that is in no file never gets a map, so the search for one slows down. */
      self->due = now + MAX (LEAST_PAUSE, self->original < 0 ? (now - self->start) / 8 : 0);
    }
  *generation = self->generation;
  return self->size;
}

void
strata_name_map_close (StrataNameMap *self)
{
  if (self->due != G_MAXINT64)
    catch_up (self);
  close_files (self);
}

void
strata_remove_own_name_map (int pid)
{
  g_autofree char *path = g_strdup_printf (MAP_PATH, pid);
  struct stat status;

  if (lstat (path, &status) == 0 && S_ISREG (status.st_mode) && (status.st_mode & 07777) == STRATA_OWN_MAP_MODE)
    unlink (path);
}
