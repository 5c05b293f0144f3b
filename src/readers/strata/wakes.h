/* Gathers all that can end a wait: the wakes that the library reported, transfers, closes, and the ends of threads and
 * processes. */
#pragma once

#include "readers/common/wake-queues.h"
#include "readers/strata/channels.h"

/* The kinds of queue. The comments say what tells one from another. */
typedef enum
{
  /* The first are the StrataPrimitive: an image and an object, or a key for shared memory. For a new thread or process
   * it is the image alone, for a signal the number alone, and for the end of a child its parent's pid. */
  STRATA_QUEUE_DATA = STRATA_N_PRIMITIVES, /* this and the next three: the end of a channel that waits */
  STRATA_QUEUE_ROOM,
  STRATA_QUEUE_CLOSED,
  STRATA_QUEUE_CONNECTED,
  STRATA_QUEUE_UNLOCKED,   /* a file */
  STRATA_QUEUE_ALL_CLOSED, /* exits and execs, which close descriptors that no call may have shown */
  /* These are directories: each thread is in them from its start. */
  STRATA_QUEUE_BY_HANDLE, /* an image and a pthread_t */
  STRATA_QUEUE_BY_TID,
  STRATA_QUEUE_BY_PID, /* the thread that ends the process */
} StrataQueueKind;

typedef struct
{
  StrataWakeQueues queues;
  StrataChannelEnd *ends; /* by descriptor */
  GArray *losses;         /* the times at which wakes may be missing */
  gboolean lacks_transfers;
  guint64 *handles;            /* by thread, from the run's first: its pthread_t; 0 for a main thread */
  StrataInterner futex_wakers; /* (queue, thread) */
} StrataRecordedWakes;

/* @image may be NULL. */
static inline StrataPair
strata_queue_key (guint kind, const StrataRecordedImage *image, guint64 number)
{
  return (StrataPair){ (guint64) kind << 32 | (image != NULL ? image->process + 1 : 0), number };
}

static inline StrataPair
strata_object_queue_key (StrataPrimitive primitive, const StrataRecordedImage *image, gint64 object, gint64 key)
{
  return key != 0 ? strata_queue_key (primitive, NULL, key) : strata_queue_key (primitive, image, object);
}

/* Call it once the threads have their lives. It also finds the thread that ends each process. */
void strata_recorded_wakes_init (StrataRecordedWakes *self, StrataRecordingReader *reader);
void strata_recorded_wakes_clear (StrataRecordedWakes *self);
/* The thread that had @tid at @time, or STRATA_NONE. */
guint32 strata_recorded_wakes_find_thread (const StrataRecordedWakes *self, gint64 tid, gint64 time);
