#include "record/sources/epoll-sets.h"

typedef struct
{
  guint32 image;
  StrataWatchMessage watch;
} Member;

struct _StrataEpollSets
{
  GHashTable *by_fd; /* owns the members */
  GHashTable *by_data;
};

static guint
hash_in_set (const Member *member, guint64 value)
{
  return strata_hash_add ((guint64) member->image << 32 | (guint32) member->watch.epoll_fd, value * 0x10001) >> 32;
}

static gboolean
are_in_one_set (const Member *a, const Member *b)
{
  return a->image == b->image && a->watch.epoll_fd == b->watch.epoll_fd;
}

static guint
hash_fd (const Member *member)
{
  return hash_in_set (member, member->watch.fd);
}

static gboolean
have_one_fd (const Member *a, const Member *b)
{
  return are_in_one_set (a, b) && a->watch.fd == b->watch.fd;
}

static guint
hash_data (const Member *member)
{
  return hash_in_set (member, member->watch.data);
}

static gboolean
have_one_data (const Member *a, const Member *b)
{
  return are_in_one_set (a, b) && a->watch.data == b->watch.data;
}

StrataEpollSets *
strata_epoll_sets_new (void)
{
  StrataEpollSets *self = g_new (StrataEpollSets, 1);

  *self = (StrataEpollSets){ g_hash_table_new_full ((GHashFunc) hash_fd, (GEqualFunc) have_one_fd, g_free, NULL),
                             g_hash_table_new ((GHashFunc) hash_data, (GEqualFunc) have_one_data) };
  return self;
}

void
strata_epoll_sets_free (StrataEpollSets *self)
{
  g_hash_table_unref (self->by_data);
  g_hash_table_unref (self->by_fd);
  g_free (self);
}

void
strata_epoll_sets_change (StrataEpollSets *self, const StrataImage *image, const StrataWatchMessage *change)
{
  Member changed = { image->id, *change }, *old = g_hash_table_lookup (self->by_fd, &changed);

  if (old != NULL && g_hash_table_lookup (self->by_data, old) == old)
    g_hash_table_remove (self->by_data, old);
  g_hash_table_remove (self->by_fd, &changed);
  if (change->descriptor == 0)
    return;

  Member *added = g_memdup2 (&changed, sizeof changed);
  g_hash_table_add (self->by_fd, added);
  g_hash_table_add (self->by_data, added);
}

/* A fork shares its parent's sets. */
guint32
strata_epoll_sets_find (const StrataEpollSets *self, const StrataImage *image, int epoll_fd, guint64 data)
{
  for (; image != NULL; image = image->origin == STRATA_ORIGIN_FORK ? image->parent : NULL)
    {
      const Member *found = g_hash_table_lookup (self->by_data, &(Member){ image->id, { epoll_fd, .data = data } });

      if (found != NULL)
        return found->watch.descriptor;
    }
  return 0;
}
