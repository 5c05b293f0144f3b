/* A stop takes hold some microseconds after its thread was seen running outside any wrapped call. By then the thread
 * may be in one, which has its own time, so the stack would stand for the wrong time. This corrects such ticks. */
#pragma once

#include "record/tracking/session.h"

typedef struct
{
  gint64 seen_at;
  guint32 n_brief_calls; /* that the thread had made by then */
  gint64 interrupted_at;
} StrataSkid;

/* For a thread that is stopped. May replace @tick, and returns FALSE if it must be dropped. */
gboolean strata_skid_correct_tick (const StrataSkid *self, StrataTask *task, StrataTickRow *tick, gint64 now);
/* For a thread that has entered a call in which it must not be stopped. Returns whether it has set @tick. */
gboolean strata_skid_replace_tick (const StrataSkid *self, const StrataTask *task, StrataTickRow *tick, gint64 now);
