#include "model/follower.h"

#include "model/document.h"

#include <glib/gstdio.h>

#define LEAST_PAUSE_MS 700
#define PAUSE_PER_LOAD_TIME 4
#define MOST_FOLDER_DEPTH 12

struct _StrataFollower
{
  GObject parent_instance;
  StrataViewState *state;
  StrataJob *job;
  guint timer;
  guint64 stamp;        /* of the files, as they were before the last load */
  gboolean has_settled; /* they were loaded once more after they stopped changing */
  gboolean has_grown;
  gboolean is_paused;
  gint64 started;
};

G_DEFINE_FINAL_TYPE (StrataFollower, strata_follower, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct
{
  StrataViewSpec *spec;
  guint64 old_stamp;
  gboolean loads_anyway;

  /* The result. Both arrays are NULL if nothing was loaded. */
  guint64 stamp;
  GPtrArray *profiles;
  GPtrArray *queries;
} Look;

static void
look_free (gpointer data)
{
  Look *look = data;

  strata_view_spec_free (look->spec);
  g_clear_pointer (&look->queries, g_ptr_array_unref);
  g_clear_pointer (&look->profiles, g_ptr_array_unref);
  g_free (look);
}

/* A number that changes when a file under @path does. */
static guint64
stamp_files (const char *path, guint depth)
{
  GStatBuf status;

  if ((depth == 0 ? g_stat (path, &status) : g_lstat (path, &status)) != 0)
    return 0;

  g_autoptr (GDir) folder = S_ISDIR (status.st_mode) && depth < MOST_FOLDER_DEPTH ? g_dir_open (path, 0, NULL) : NULL;
  guint64 stamp =
      (guint64) status.st_size + (guint64) status.st_mtim.tv_sec * 1000000000 + (guint64) status.st_mtim.tv_nsec;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      stamp += stamp_files (child, depth + 1);
    }
  return stamp;
}

static gpointer
look_again (gpointer data, GCancellable *cancellable, GError **error)
{
  Look *look = data;

  for (GStrv path = look->spec->paths; *path != NULL; path++)
    look->stamp += stamp_files (*path, 0);
  if (look->stamp == look->old_stamp && !look->loads_anyway)
    return look;
  /* A load that fails leaves the last good one on screen. */
  look->profiles = strata_document_load (look->spec, NULL, cancellable, NULL);
  if (look->profiles != NULL)
    look->queries =
        strata_document_query (look->profiles, look->spec->filters, look->spec->settings, cancellable, NULL);
  return look;
}

static gboolean
may_grow (StrataFollower *self)
{
  const StrataProfile *profile = strata_view_state_get_profile (self->state);

  for (guint i = 0; strata_view_state_get_profiles (self->state)->len == 1 && i < profile->runs->len; i++)
    if (strata_profile_get_run (profile, i)->may_grow)
      return TRUE;
  return FALSE;
}

static gboolean
start_look (gpointer data)
{
  StrataFollower *self = data;

  if (self->is_paused || !strata_view_state_can_grow (self->state)
      || strata_job_group_is_busy (strata_view_state_get_jobs (self->state)))
    return G_SOURCE_CONTINUE;

  Look look = { strata_view_spec_copy (strata_view_state_get_spec (self->state)), self->stamp, !self->has_settled };

  self->timer = 0;
  self->started = g_get_monotonic_time ();
  strata_job_start (self->job, g_memdup2 (&look, sizeof look));
  return G_SOURCE_REMOVE;
}

static void
schedule (StrataFollower *self, gint64 pause_ms)
{
  if (may_grow (self))
    self->timer = g_timeout_add (MAX (pause_ms, LEAST_PAUSE_MS), start_look, self);
}

static void
on_looked (gpointer owner, gpointer result, const GError *error)
{
  StrataFollower *self = owner;
  const Look *look = result;
  gint64 old_end = strata_profile_get_end (strata_view_state_get_profile (self->state));

  /* A recorder ends a moment after its last write, and only a load after that finds the recording finished. */
  if (look->queries == NULL
      || (!self->is_paused && strata_view_state_grow (self->state, look->profiles, look->queries)))
    {
      self->has_settled = look->stamp == self->stamp;
      self->stamp = look->stamp;
    }
  self->has_grown |= strata_profile_get_end (strata_view_state_get_profile (self->state)) > old_end;
  schedule (self, (g_get_monotonic_time () - self->started) / 1000 * PAUSE_PER_LOAD_TIME);
  g_signal_emit (self, changed_signal, 0);
}

static void
strata_follower_finalize (GObject *object)
{
  StrataFollower *self = STRATA_FOLLOWER (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  strata_job_free (self->job);
  g_object_unref (self->state);
  G_OBJECT_CLASS (strata_follower_parent_class)->finalize (object);
}

static void
strata_follower_class_init (StrataFollowerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_follower_finalize;
  changed_signal =
      g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_follower_init (StrataFollower *self)
{
  static const StrataWork work = { look_again, look_free };

  self->job = strata_job_new (NULL, &work, on_looked, self);
}

StrataFollower *
strata_follower_new (StrataViewState *state)
{
  StrataFollower *self = g_object_new (STRATA_TYPE_FOLLOWER, NULL);

  self->state = g_object_ref (state);
  schedule (self, 0);
  return self;
}

gboolean
strata_follower_is_live (StrataFollower *self)
{
  return self->has_grown && may_grow (self);
}

void
strata_follower_set_paused (StrataFollower *self, gboolean paused)
{
  self->is_paused = paused;
}
