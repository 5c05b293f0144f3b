#include "base/lazy-table.h"

typedef struct
{
  char *key;
  StrataLazyValue *lazy;
  guint n_users; /* being the latest counts as one */
} Entry;

struct _StrataLazyTable
{
  GMutex lock;
  GHashTable *entries; /* by key */
  Entry *latest;       /* that was acquired, or NULL */
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  strata_lazy_value_free (entry->lazy);
  g_free (entry->key);
  g_free (entry);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Entry, entry_free)

StrataLazyTable *
strata_lazy_table_new (void)
{
  StrataLazyTable *self = g_new0 (StrataLazyTable, 1);

  g_mutex_init (&self->lock);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, entry_free);
  return self;
}

void
strata_lazy_table_free (StrataLazyTable *self)
{
  g_hash_table_unref (self->entries);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static Entry *
ensure_entry (StrataLazyTable *self, const char *key, GDestroyNotify destroy)
{
  Entry *entry = g_hash_table_lookup (self->entries, key);

  if (entry == NULL)
    {
      entry = g_new (Entry, 1);
      *entry = (Entry){ g_strdup (key), strata_lazy_value_new (destroy) };
      g_hash_table_insert (self->entries, entry->key, entry);
    }
  return entry;
}

StrataLazyValue *
strata_lazy_table_get (StrataLazyTable *self, const char *key, GDestroyNotify destroy)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry = ensure_entry (self, key, destroy);

  g_assert (entry->n_users == 0);
  return entry->lazy;
}

/* If that was its last user, returns @entry for the caller to free once it has let go of the lock. */
static Entry *
remove_user (StrataLazyTable *self, Entry *entry)
{
  g_assert (entry != NULL && entry->n_users > 0);

  if (--entry->n_users > 0)
    return NULL;
  g_hash_table_steal (self->entries, entry->key);
  return entry;
}

StrataLazyValue *
strata_lazy_table_acquire (StrataLazyTable *self, const char *key, GDestroyNotify destroy)
{
  g_mutex_lock (&self->lock);

  Entry *entry = ensure_entry (self, key, destroy);
  entry->n_users += 2;

  G_GNUC_UNUSED g_autoptr (Entry) unused = self->latest != NULL ? remove_user (self, self->latest) : NULL;
  self->latest = entry;
  g_mutex_unlock (&self->lock);
  return entry->lazy;
}

void
strata_lazy_table_release (StrataLazyTable *self, const char *key)
{
  g_mutex_lock (&self->lock);

  G_GNUC_UNUSED g_autoptr (Entry) unused = remove_user (self, g_hash_table_lookup (self->entries, key));
  g_mutex_unlock (&self->lock);
}
