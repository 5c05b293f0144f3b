#include "symbols/debug-download.h"

#include "base/lazy-value.h"

#include <dlfcn.h>
#include <unistd.h>

typedef struct
{
  char *build_id;
  gboolean has_ended;
  char *path;
} Download;

/* The downloads that are under way, by build id. Like the cache on disk, they serve all profiles. */
static GHashTable *downloads;
static GMutex lock;
static GCond one_ended;

static void
download_clear (gpointer data)
{
  Download *self = data;

  g_free (self->build_id);
  g_free (self->path);
}

/* The client library is loaded on demand, because it brings an HTTP and TLS stack that would slow every start. */
static char *
ask_servers (const char *build_id)
{
  void *library = dlopen ("libdebuginfod.so.1", RTLD_NOW);

  if (library == NULL)
    return NULL;

  void *(*begin) (void) = dlsym (library, "debuginfod_begin");
  int (*find) (void *, const char *, int, char **) = dlsym (library, "debuginfod_find_debuginfo");
  void (*end) (void *) = dlsym (library, "debuginfod_end");
  void *client = begin ();
  char *path = NULL;

  if (client == NULL)
    return NULL;

  int fd = find (client, build_id, 0, &path);
  if (fd >= 0)
    close (fd);
  end (client);
  return path;
}

static gpointer
run_download (gpointer data)
{
  Download *self = data;
  char *path = ask_servers (self->build_id);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  self->path = path;
  self->has_ended = TRUE;
  g_hash_table_remove (downloads, self->build_id);
  g_cond_broadcast (&one_ended);
  g_rc_box_release_full (self, download_clear);
  return NULL;
}

/* The caller holds the lock. */
static Download *
find_or_start (const char *build_id)
{
  if (downloads == NULL)
    downloads = g_hash_table_new (g_str_hash, g_str_equal);

  Download *self = g_hash_table_lookup (downloads, build_id);
  if (self == NULL)
    {
      self = g_rc_box_new0 (Download);
      self->build_id = g_strdup (build_id);
      g_hash_table_insert (downloads, self->build_id, self);
      g_thread_unref (g_thread_new ("strata-download", run_download, self));
    }
  return self;
}

char *
strata_debug_download (const char *build_id, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Download *self = g_rc_box_acquire (find_or_start (build_id));

  while (!self->has_ended && !g_cancellable_is_cancelled (cancellable))
    strata_cond_wait_cancellable (&one_ended, &lock, cancellable);

  char *path = g_strdup (self->path);
  g_rc_box_release_full (self, download_clear);
  return path;
}
