/* Turns the spans of threads into the profile's clock events and samples. The profile must have the lives of the
 * threads and of their processes, and their waits. @spans may reach beyond a thread's life, as they do across an exec.
 */
#pragma once

#include "readers/common/reader.h"
#include "readers/common/span-builder.h"

#define STRATA_SPAN_FIELDS                                                                                             \
  (STRATA_COMMON_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)              \
   | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS)                                  \
   | STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED) | STRATA_FIELD_BIT (STRATA_FIELD_REASON)                                \
   | STRATA_FIELD_BIT (STRATA_FIELD_WAIT))
/* A span's core if that is not known. */
#define STRATA_UNKNOWN_CORE G_MAXUINT16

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

StrataSpanCursor strata_span_cursor_new (const StrataProfile *profile, guint32 thread, const GArray *spans);
/* Returns FALSE after the last. */
gboolean strata_span_cursor_next (StrataSpanCursor *self);

/* The length of a sample: 100 ms, or more if @lives, the sum over all processes, would give too many for an input of
 * @n_records. */
gint64 strata_choose_sample_period (double lives, guint64 n_records);
/* Gives a process its samples, with 0 for each of its sampled_states and nothing else recorded. */
void strata_add_empty_samples (StrataProfile *profile, guint32 process, gint64 period);
/* The one of those samples that is nearest to @time. */
StrataSample *strata_find_periodic_sample (const StrataProfile *profile, guint32 process, gint64 period, gint64 time);
/* Appends the events of one thread to @builder, which has STRATA_SPAN_FIELDS, and adds them to the samples. */
void strata_add_span_events (StrataProfile *profile, guint32 thread, const GArray *spans, gint64 period,
                             StrataChunkBuilder *builder);
