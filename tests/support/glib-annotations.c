/* Preloaded under ThreadSanitizer, which cannot see into GLib: neither how its locks and reference counts order
 * threads, nor which calls read or change a container. Each function here says so, and calls the real one. */
#include <dlfcn.h>
#include <glib.h>

#undef g_once_init_enter
#undef g_once_init_leave

/* Weak, because the tests' other programs, such as Python, load this library too. They never call it. */
__attribute__ ((weak)) void __tsan_acquire (void *address);
__attribute__ ((weak)) void __tsan_release (void *address);
__attribute__ ((weak)) void __tsan_read1 (void *address);
__attribute__ ((weak)) void __tsan_write1 (void *address);

#define TELL(what, address) (__tsan_##what != NULL && (address) != NULL ? __tsan_##what ((void *) (address)) : (void) 0)

#define REAL(name)                                                                                                     \
  ({                                                                                                                   \
    static __typeof__ (name) *real;                                                                                    \
    if (g_atomic_pointer_get (&real) == NULL)                                                                          \
      g_atomic_pointer_set (&real, dlsym (RTLD_NEXT, #name));                                                          \
    real;                                                                                                              \
  })

/* So that work is spread over threads even on one core. */
guint
g_get_num_processors (void)
{
  return 4;
}

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  TELL (acquire, mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  TELL (release, mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  TELL (release, mutex);
  REAL (g_cond_wait) (cond, mutex);
  TELL (acquire, mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  TELL (release, mutex);

  gboolean was_signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  TELL (acquire, mutex);
  return was_signalled;
}

gboolean
g_once_init_enter (volatile void *location)
{
  gboolean is_first = REAL (g_once_init_enter) (location);

  TELL (acquire, location);
  return is_first;
}

void
g_once_init_leave (volatile void *location, gsize result)
{
  TELL (release, location);
  REAL (g_once_init_leave) (location, result);
}

typedef struct
{
  GOnce *once;
  GThreadFunc func;
  gpointer data;
} FirstCall;

static gpointer
make_first_call (gpointer data)
{
  const FirstCall *call = data;
  gpointer result = call->func (call->data);

  TELL (release, &call->once->status);
  return result;
}

gpointer
g_once_impl (GOnce *once, GThreadFunc func, gpointer data)
{
  gpointer result = REAL (g_once_impl) (once, make_first_call, &(FirstCall){ once, func, data });

  TELL (acquire, &once->status);
  return result;
}

static __thread GDestroyNotify clear_box;

static void
drop_last_reference (gpointer box)
{
  TELL (acquire, box);
  if (clear_box != NULL)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  clear_box = clear;
  TELL (release, box);
  REAL (g_atomic_rc_box_release_full) (box, drop_last_reference);
}

void
g_atomic_rc_box_release (gpointer box)
{
  g_atomic_rc_box_release_full (box, NULL);
}

/* A container's first byte stands for all of it. */
#define ACCESSES(access, type, name, parameters, ...)                                                                  \
  type name parameters                                                                                                 \
  {                                                                                                                    \
    TELL (access, self);                                                                                               \
    return REAL (name) (__VA_ARGS__);                                                                                  \
  }

ACCESSES (read1, gpointer, g_hash_table_lookup, (GHashTable * self, gconstpointer key), self, key)
ACCESSES (read1, gboolean, g_hash_table_contains, (GHashTable * self, gconstpointer key), self, key)
ACCESSES (read1, gboolean, g_hash_table_lookup_extended,
          (GHashTable * self, gconstpointer key, gpointer *found, gpointer *value), self, key, found, value)
ACCESSES (write1, gboolean, g_hash_table_add, (GHashTable * self, gpointer key), self, key)
ACCESSES (write1, gboolean, g_hash_table_insert, (GHashTable * self, gpointer key, gpointer value), self, key, value)
ACCESSES (write1, gboolean, g_hash_table_remove, (GHashTable * self, gconstpointer key), self, key)
ACCESSES (write1, gboolean, g_hash_table_steal, (GHashTable * self, gconstpointer key), self, key)
ACCESSES (write1, GArray *, g_array_append_vals, (GArray * self, gconstpointer items, guint n), self, items, n)
ACCESSES (write1, GArray *, g_array_set_size, (GArray * self, guint length), self, length)
ACCESSES (write1, void, g_ptr_array_add, (GPtrArray * self, gpointer item), self, item)
