/* The moments at which threads may have woken others, in a queue for each thing that can be waited for, and the ways to
 * pick the one that ended a sleep. Add all wakes, close the queues, and then pick for the sleeps in the order of their
 * ends. */
#pragma once

#include "profile/profile.h"
#include "profile/records.h"

/* A thread that has been woken and is not counted as waiting for a CPU runs within this long. */
#define STRATA_LONGEST_WAKING 20000000

typedef struct
{
  gint64 time;  /* before the call that wakes */
  gint64 until; /* the call may go on waking up to here */
  guint32 thread;
  guint32 stack;
  guint32 n_bytes;
  guint32 taken_by; /* the last sleep that it was picked for, or STRATA_NONE */
  guint32 queue;
  guint16 n_woken; /* the threads that it can still wake */
  guint8 wakes_all : 1;
  guint8 is_end : 1; /* it happens when the thread ends, which takes a while from its time */
} StrataWake;

typedef enum
{
  STRATA_PICK_ONE,   /* each wake serves only so many sleeps, as for a mutex or a condition */
  STRATA_PICK_FIRST, /* any wake ends the sleep, as data does for a reader */
  STRATA_PICK_LAST,  /* only the last of several does, as for a writer among readers */
  STRATA_PICK_BYTES, /* the one by which enough bytes have moved */
} StrataPick;

typedef struct
{
  guint32 thread;
  StrataRange time; /* the wake lies after its start, and not after its end */
  gint64 n_bytes;   /* for STRATA_PICK_BYTES */
} StrataSleeper;

/* Zero-initialise it. */
typedef struct
{
  StrataInterner keys; /* the id of a key is that of its queue */
  GArray *wakes;       /* StrataWake; once closed, by queue and then by time */
  guint32 *starts;
} StrataWakeQueues;

void strata_wake_queues_add (StrataWakeQueues *self, StrataPair key, StrataWake wake);
void strata_wake_queues_close (StrataWakeQueues *self);
void strata_wake_queues_clear (StrataWakeQueues *self);

/* The wakes of a key up to @time, and their number. */
StrataWake *strata_wake_queues_list (const StrataWakeQueues *self, StrataPair key, gint64 time, guint *n);
/* The last of those, or NULL. */
StrataWake *strata_wake_queues_find_latest (const StrataWakeQueues *self, StrataPair key, gint64 time);
/* Returns NULL if no wake fits. The result may have begun before the sleep, if it went on into it. */
StrataWake *strata_wake_queues_pick (const StrataWakeQueues *self, StrataPair key, StrataPick pick,
                                     const StrataSleeper *sleeper);
/* A wait whose waker is not known yet. */
static inline StrataWait
strata_wait_new (guint32 thread, guint32 stack, StrataRange time, StrataWaitReason reason)
{
  return (StrataWait){ time.start,       time.end,
                       .thread = thread, stack,
                       STRATA_NONE,      STRATA_EMPTY_STACK,
                       STRATA_NONE,      STRATA_NONE,
                       .reason = reason, strata_wait_reason_get_ending (reason) };
}

/* Marks a wake that was picked as used. */
void strata_wake_take (StrataWake *self, guint32 sleep);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataWakeQueues, strata_wake_queues_clear)
