/* Looks up what one thread was doing at some time, whatever the filter. Immutable. */
#pragma once

#include "profile/profile.h"

typedef struct _StrataThreadSpans StrataThreadSpans;

/* Gets @time ns that the thread spent under @stack. */
typedef void (*StrataDoingFunc) (guint32 stack, StrataActivity activity, gint64 time, gpointer data);

/* Kept with the profile. The first call goes through all clock events: make it from a task. */
const StrataThreadSpans *strata_thread_spans_get (StrataProfile *profile, GCancellable *cancellable, GError **error);
/* Leaves out the spans in which the thread itself waited for the object at @address, unless that is 0. A long time is
 * only probed at even steps, so that many waiters for one busy thread cost no more than a few. */
void strata_thread_spans_visit (const StrataThreadSpans *self, guint32 thread, StrataRange time, gint64 address,
                                StrataDoingFunc func, gpointer data);
