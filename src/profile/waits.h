/* What threads waited for, and who ended their waits. A wait's time is counted in the clock events that refer to it. */
#pragma once

#include "profile/records.h"

typedef enum
{
  STRATA_AWAITS_UNKNOWN,
  STRATA_AWAITS_MUTEX,
  STRATA_AWAITS_RWLOCK,
  STRATA_AWAITS_CONDITION,
  STRATA_AWAITS_SEMAPHORE,
  STRATA_AWAITS_BARRIER,
  STRATA_AWAITS_FUTEX,
  STRATA_AWAITS_OPENMP,
  STRATA_AWAITS_THREAD,
  STRATA_AWAITS_CHILD,
  STRATA_AWAITS_PIPE,
  STRATA_AWAITS_SOCKET,
  STRATA_AWAITS_CONNECTION,
  STRATA_AWAITS_EVENTFD,
  STRATA_AWAITS_DESCRIPTORS, /* which of them is not known */
  STRATA_AWAITS_DEVICE,
  STRATA_AWAITS_FILE_LOCK,
  STRATA_AWAITS_SIGNAL,
  STRATA_AWAITS_TIMER,
  STRATA_AWAITS_DISK,
  STRATA_AWAITS_PAGE,
  STRATA_AWAITS_RESUMING,
  /* These two take no time. They lead from a thread's start to the thread that it came from. */
  STRATA_AWAITS_START,
  STRATA_AWAITS_EXEC,
  STRATA_N_WAIT_REASONS
} StrataWaitReason;

typedef enum
{
  STRATA_ENDING_UNKNOWN,
  STRATA_ENDING_WOKEN,
  STRATA_ENDING_TIMER,
  STRATA_ENDING_DISK,
  STRATA_ENDING_OUTSIDE, /* by something that is not part of the recording */
  STRATA_ENDING_NEVER,
  STRATA_N_ENDINGS
} StrataWaitEnding;

extern const StrataTerm strata_wait_reasons[STRATA_N_WAIT_REASONS];
extern const StrataTerm strata_wait_endings[STRATA_N_ENDINGS];

/* One sleep of a thread; a call can have several. The profile has them by thread and then by time, and those of one
 * thread do not overlap. Threads, stacks and files are indices, or STRATA_NONE. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 woken; /* if it has a waker: a moment in that one's life, and not after the end */
  gint64 address;
  guint32 thread;
  guint32 stack;
  guint32 waker;       /* for a start or an exec, it has a lower index than the thread */
  guint32 waker_stack; /* STRATA_EMPTY_STACK if it is not known */
  guint32 file;
  guint32 holder;        /* of a lock that it never got */
  guint32 first_release; /* the profile's releases of its lock */
  guint32 n_releases;
  guint8 reason;
  guint8 ending;
} StrataWait;

/* A thread let go of a lock that others were waiting for. Those of one lock lie together, in time order. */
typedef struct
{
  gint64 time;
  guint32 thread;
  guint32 stack;
} StrataRelease;

/* A long time between two polls of an event loop. */
typedef struct
{
  StrataRange time;
  gint64 usual; /* the median of the loop's gaps */
  guint32 thread;
  guint32 stack; /* of the poll */
} StrataLoopGap;

/* Whether a thread in this activity is off its CPU, and would not run if it were given one. */
static inline gboolean
strata_activity_is_blocked (StrataActivity activity)
{
  return !strata_activity_is_on_cpu (activity) && activity != STRATA_ACTIVITY_WAIT_CPU;
}

/* Whether only one thread at a time gets what is waited for, so that waiting for it is contention. */
static inline gboolean
strata_wait_reason_is_lock (StrataWaitReason reason)
{
  return reason == STRATA_AWAITS_MUTEX || reason == STRATA_AWAITS_RWLOCK || reason == STRATA_AWAITS_FILE_LOCK;
}

/* What the activity alone tells. */
StrataWaitReason strata_activity_get_wait_reason (StrataActivity activity);
/* The reason of a blocked span, whose field is 0 in a recording that has only activities. */
StrataWaitReason strata_span_get_wait_reason (StrataActivity activity, gint64 field);
StrataWaitEnding strata_wait_reason_get_ending (StrataWaitReason reason);
/* The number of @waits that belong to an earlier thread, or to this one and began by @time. */
guint strata_waits_count_begun (const GArray *waits, guint32 thread, gint64 time);
/* The waits of one thread, and their number. */
const StrataWait *strata_waits_list_of_thread (const GArray *waits, guint32 thread, guint *n);
/* The last wait of @thread that began within @time, or NULL. */
const StrataWait *strata_waits_find_last_within (const GArray *waits, guint32 thread, StrataRange time);

/* The wait that a value of STRATA_FIELD_WAIT refers to, or NULL. */
static inline const StrataWait *
strata_waits_get_by_field (const GArray *waits, gint64 field)
{
  return (guint64) field - 1 < waits->len ? &g_array_index (waits, StrataWait, field - 1) : NULL;
}
