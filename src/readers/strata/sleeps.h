/* Cuts the calls that may have blocked into the times that their threads slept, and finds the wake that ended each. */
#pragma once

#include "readers/strata/wakes.h"

typedef struct
{
  StrataWait wait;     /* without its waker's final time, its holder and its releases */
  gint64 resumed;      /* when the thread ran again, at the latest */
  StrataWake *wake;    /* or NULL */
  guint32 call;        /* its index among the blocking calls, or STRATA_NONE */
  guint8 is_first : 1; /* of its call */
  guint8 is_last : 1;
  guint8 is_certain : 1;  /* its call named the waker, so no delay makes that doubtful */
  guint8 follows_end : 1; /* of its waker */
} StrataSleep;

/* The reason of a call, as far as it does not depend on what woke it. */
StrataWaitReason strata_blocking_call_get_reason (const StrataBlockingCall *call);
/* Returns StrataSleep, in no order. The blocking calls must be sorted by thread and time. */
GArray *strata_recording_list_sleeps (const StrataRecordingReader *reader, const StrataRecordedWakes *wakes);
