#include "record/tracking/name-map.h"

#include "base/units.h"
#include "record/channel/ring.h"
#include "record/store/free-space.h"
#include "record/tracking/mapped-file.h"
#include "record/tracking/proc.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAP_PATH "/tmp/perf-%d.map"
#define LEAST_PAUSE 1000000
/* The times of files and of processes are coarse. */
#define TIME_SLACK 20000000
#define START_TIME_FIELD 22

struct _StrataNameMap
{
  int pid;
  uid_t user;
  gint64 born; /* ns since 1970 */
  gint64 start;
  gint64 search_due;
  gboolean is_closed;

  int original; /* or -1 */
  gboolean is_dump;
  struct stat status; /* of the original, when it was last read */
  gint64 position;    /* in it, of the first byte that is not copied */
  char tail[256];     /* what comes before that */
  gsize tail_size;

  char *copy_path;
  int copy; /* or -1 */
  StrataNameMapState state;
};

static gint64
to_nanoseconds (struct timespec time)
{
  return time.tv_sec * STRATA_SECOND + time.tv_nsec;
}

static gint64
find_age (int pid, gint64 start)
{
  g_autofree char *text = strata_proc_read (pid, "stat", NULL);
  const char *field = text != NULL ? strrchr (text, ')') : NULL;
  struct timespec now;

  for (guint i = 2; field != NULL && i < START_TIME_FIELD; i++)
    field = strchr (field + 1, ' ');
  /* A process that is gone may have run for a while before it was seen. */
  if (field == NULL || clock_gettime (CLOCK_BOOTTIME, &now) != 0)
    return strata_clock_now () - start + STRATA_SECOND;
  return to_nanoseconds (now) - g_ascii_strtoll (field, NULL, 10) * (STRATA_SECOND / sysconf (_SC_CLK_TCK));
}

StrataNameMap *
strata_name_map_new (int pid, const char *copy, gint64 start)
{
  StrataNameMap *self = g_new (StrataNameMap, 1);
  gint64 now = g_get_real_time () * 1000;

  *self = (StrataNameMap){ pid,
                           geteuid (),
                           now - find_age (pid, start),
                           strata_clock_now (),
                           .original = -1,
                           .copy_path = g_strdup (copy),
                           .copy = -1 };
  return self;
}

/* Anyone can put a file or a link into /tmp, and an earlier process with the same id may have left its map there. */
static int
open_own (StrataNameMap *self, const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  struct stat status;

  if (strata_proc_stat (self->pid, ".", &status) == 0)
    self->user = status.st_uid;
  if (fd < 0
      || (fstat (fd, &status) == 0 && S_ISREG (status.st_mode)
          && (status.st_uid == self->user || status.st_uid == geteuid ())
          && to_nanoseconds (status.st_mtim) + (status.st_mtim.tv_nsec == 0 ? STRATA_SECOND : TIME_SLACK)
                 >= self->born))
    return fd;
  close (fd);
  return -1;
}

/* In a container, a process has a root and an id of its own. */
static int
open_original (StrataNameMap *self)
{
  g_autoptr (StrataMaps) maps = strata_maps_read (self->pid);
  g_autofree char *status = strata_proc_read (self->pid, "status", NULL);
  const char *ids = status != NULL ? strstr (status, "\nNSpid:") : NULL;
  const char *last_id = ids != NULL ? memrchr (ids, '\t', strcspn (ids + 1, "\n") + 1) : NULL;
  int id = last_id != NULL ? (int) strtol (last_id, NULL, 10) : self->pid, fd = -1;
  g_autofree char *root = maps->lines->len > 0 ? g_strdup_printf ("/proc/%d/root", self->pid) : g_strdup ("");
  g_autofree char *map = g_strdup_printf ("%s" MAP_PATH, root, id);
  g_autofree char *dump_pattern = g_strdup_printf ("/*jit-%d*.dump", id);

  for (guint i = 0; i < maps->lines->len && fd < 0 && self->state.size == 0; i++)
    {
      const StrataMapsLine *line = &g_array_index (maps->lines, StrataMapsLine, i);

      if (g_pattern_match_simple (dump_pattern, line->path))
        {
          g_autofree char *dump = g_strconcat (root, line->path, NULL);

          fd = open_own (self, dump);
        }
    }
  self->is_dump = fd >= 0;
  return fd >= 0 ? fd : open_own (self, map);
}

static gboolean
append (StrataNameMap *self, const char *bytes, gssize size)
{
  if (!strata_has_room (self->copy, size) || pwrite (self->copy, bytes, size, self->state.size) != size)
    return FALSE;
  self->state.size += size;
  return TRUE;
}

/* A map that is written anew follows the old one in the copy. */
static void
start_over (StrataNameMap *self)
{
  if (self->tail_size > 0 && self->tail[self->tail_size - 1] != '\n')
    append (self, "\n", 1);
  self->position = 0;
  self->tail_size = 0;
}

static void
copy_news (StrataNameMap *self)
{
  struct stat before = self->status;
  char block[65536];
  gssize n = (gssize) self->tail_size;

  if (self->original < 0 || fstat (self->original, &self->status) != 0
      || (self->status.st_size == self->position
          && to_nanoseconds (self->status.st_mtim) == to_nanoseconds (before.st_mtim)))
    return;
  if (!self->is_dump
      && (pread (self->original, block, n, self->position - n) != n || memcmp (block, self->tail, n) != 0))
    start_over (self);

  gint64 size = self->state.size;
  while ((n = pread (self->original, block, sizeof block, self->position)) > 0 && append (self, block, n))
    {
      self->position += n;
      self->tail_size = MIN ((gsize) n, sizeof self->tail);
      memcpy (self->tail, block + n - self->tail_size, self->tail_size);
    }
  self->state.generation += self->state.size > size;
}

/* There may be no map yet, or another file may have taken its place. */
static void
search (StrataNameMap *self)
{
  int fd = self->original < 0 || (self->status.st_nlink == 0 && !self->is_dump) ? open_original (self) : -1;

  if (fd < 0)
    return;
  if (self->original >= 0)
    close (self->original);
  if (self->copy < 0)
    self->copy = open (self->copy_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  self->original = fd;
  start_over (self);
  copy_news (self);
}

StrataNameMapState
strata_name_map_get_state (const StrataNameMap *self)
{
  return self->state;
}

StrataNameMapState
strata_name_map_update (StrataNameMap *self)
{
  gint64 now = strata_clock_now ();

  copy_news (self);
  if (!self->is_closed && now >= self->search_due)
    {
      search (self);
      /* Most code that is in no file never gets a map, so the search for one slows down. */
      self->search_due = now + MAX (LEAST_PAUSE, (now - self->start) / 8);
    }
  return self->state;
}

void
strata_name_map_close (StrataNameMap *self)
{
  self->search_due = 0;
  strata_name_map_update (self);
  if (self->original >= 0)
    close (self->original);
  if (self->copy >= 0)
    close (self->copy);
  self->original = self->copy = -1;
  self->is_closed = TRUE;
}

void
strata_name_map_free (StrataNameMap *self)
{
  strata_name_map_close (self);
  g_free (self->copy_path);
  g_free (self);
}

void
strata_remove_own_name_map (int pid)
{
  g_autofree char *path = g_strdup_printf (MAP_PATH, pid);
  struct stat status;

  if (lstat (path, &status) == 0 && S_ISREG (status.st_mode) && (status.st_mode & 07777) == STRATA_OWN_MAP_MODE)
    unlink (path);
}
