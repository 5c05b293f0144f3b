/* A value that is computed when it is first needed, by the first thread that needs it. No lock is held while it is
 * computed, so only those who need this very value wait, and each of them can give up. Any thread may call these. */
#pragma once

#include <gio/gio.h>

typedef struct _StrataLazyValue StrataLazyValue;

/* Returns the value, or NULL if it was cancelled. It may use other lazy values, as long as none of them needs this one.
 */
typedef gpointer (*StrataLazyFunc) (gpointer data, GCancellable *cancellable);

/* @destroy frees the value, if there is one by then. */
StrataLazyValue *strata_lazy_value_new (GDestroyNotify destroy);
void strata_lazy_value_free (StrataLazyValue *self);

/* Returns the value, which @self owns. If no thread has made it or is making it, @compute does. Returns NULL, with
 * @error set, only if cancelled; a thread that was waiting then takes over the work. A value that is ready is returned
 * even if @cancellable is cancelled. */
gpointer strata_lazy_value_get (StrataLazyValue *self, StrataLazyFunc compute, gpointer data, GCancellable *cancellable,
                                GError **error);
/* The value if it is ready, or else NULL. Never waits. */
gpointer strata_lazy_value_peek (StrataLazyValue *self);

/* Like g_cond_wait(), but it also returns soon after @cancellable is cancelled. Call it in a loop. */
void strata_cond_wait_cancellable (GCond *cond, GMutex *mutex, GCancellable *cancellable);
