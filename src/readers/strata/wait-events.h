/* Ties a thread's spans to its waits, and makes an event of each of its waits for a lock. Call these once the profile
 * has its waits. */
#pragma once

#include "readers/strata/recording.h"

#define STRATA_WAIT_FIELDS                                                                                             \
  (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS)               \
   | STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED) | STRATA_FIELD_BIT (STRATA_FIELD_REASON)                                \
   | STRATA_FIELD_BIT (STRATA_FIELD_WAIT))

/* Goes through one thread's spans, which it cuts where a wait begins or ends. */
typedef struct
{
  StrataStateSpan span; /* these four describe the current one */
  gint64 start;
  StrataWaitReason reason;
  guint32 wait; /* as in STRATA_FIELD_WAIT */

  /* Private. */
  const GArray *spans;
  const GArray *waits;
  guint next_span;
  guint next_wait;
  guint32 thread;
  gint64 end;
} StrataSpanCursor;

StrataSpanCursor strata_span_cursor_new (const StrataRecordingReader *reader, const StrataThreadEntry *entry);
/* Returns FALSE after the last. */
gboolean strata_span_cursor_next (StrataSpanCursor *self);

/* Wrapped calls give exact events. Any other wait on a futex gives one for each of its spans. */
void strata_recording_add_wait_events (const StrataRecordingReader *reader, const StrataThreadEntry *entry,
                                       StrataChunkBuilder *builder);
