/* Works out which descriptors are the two ends of one pipe, connection or eventfd. */
#pragma once

#include "readers/strata/recording.h"

/* What a descriptor leads to. Ends are numbers that are the same for all copies of a descriptor, or STRATA_NONE. */
typedef struct
{
  guint32 own;
  guint32 peer;     /* the end that gets what is written to this one; for a pipe, its own */
  guint32 listener; /* the socket that it connected to */
  guint8 reason;    /* the StrataWaitReason of a wait for it */
  guint8 is_inside; /* its other end is known to belong to the recording */
} StrataChannelEnd;

/* Returns one for each of the run's descriptors. Call it after reading the calls. */
StrataChannelEnd *strata_recording_list_channel_ends (const StrataRecordingReader *self);
