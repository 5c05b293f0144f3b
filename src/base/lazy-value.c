#include "base/lazy-value.h"

/* How soon a waiting thread notices that it was cancelled. */
#define POLL_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

struct _StrataLazyValue
{
  gpointer value; /* set once, atomically */
  GDestroyNotify destroy;

  GMutex lock;
  GCond changed;
  GThread *worker; /* that is computing the value, or NULL */
};

StrataLazyValue *
strata_lazy_value_new (GDestroyNotify destroy)
{
  StrataLazyValue *self = g_new0 (StrataLazyValue, 1);

  self->destroy = destroy;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

void
strata_lazy_value_free (StrataLazyValue *self)
{
  g_assert (self->worker == NULL);

  if (self->value != NULL)
    self->destroy (self->value);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
strata_cond_wait_cancellable (GCond *cond, GMutex *mutex, GCancellable *cancellable)
{
  if (cancellable != NULL)
    g_cond_wait_until (cond, mutex, g_get_monotonic_time () + POLL_INTERVAL);
  else
    g_cond_wait (cond, mutex);
}

gpointer
strata_lazy_value_peek (StrataLazyValue *self)
{
  return g_atomic_pointer_get (&self->value);
}

/* Waits for the thread that is at work, if any. Returns TRUE if the work then falls to this one. */
static gboolean
claim_work (StrataLazyValue *self, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_assert (self->worker != g_thread_self ());
  while (self->worker != NULL && !g_cancellable_is_cancelled (cancellable))
    strata_cond_wait_cancellable (&self->changed, &self->lock, cancellable);
  if (self->worker != NULL || strata_lazy_value_peek (self) != NULL || g_cancellable_is_cancelled (cancellable))
    return FALSE;
  self->worker = g_thread_self ();
  return TRUE;
}

static void
finish_work (StrataLazyValue *self, gpointer value)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_atomic_pointer_set (&self->value, value);
  self->worker = NULL;
  g_cond_broadcast (&self->changed);
}

gpointer
strata_lazy_value_get (StrataLazyValue *self, StrataLazyFunc compute, gpointer data, GCancellable *cancellable,
                       GError **error)
{
  if (strata_lazy_value_peek (self) == NULL && claim_work (self, cancellable))
    finish_work (self, compute (data, cancellable));

  gpointer value = strata_lazy_value_peek (self);
  if (value == NULL)
    {
      gboolean was_cancelled = g_cancellable_set_error_if_cancelled (cancellable, error);

      g_assert (was_cancelled);
    }
  return value;
}
