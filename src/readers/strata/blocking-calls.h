/* The calls that may have blocked, and the I/O calls that may have woken another thread, as they are gathered from
 * their rows. Threads and stacks are the profile's, and descriptors count from the run's first. */
#pragma once

#include "format/observations.h"

#include <glib.h>

typedef enum
{
  STRATA_BLOCKING_WAIT,       /* a wrapped call that only waits */
  STRATA_BLOCKING_IO,         /* its descriptor is the first that is ready, and its detail the bytes */
  STRATA_BLOCKING_UNFINISHED, /* polls saw it, but it never returned */
  STRATA_BLOCKING_POLLED,     /* no wrapper saw it, so its edges are rough */
} StrataBlockingSource;

/* The fields are as in a StrataWaitRow. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 object;
  gint64 key;
  gint64 detail;
  guint32 thread;
  guint32 stack;
  guint32 ready[STRATA_MAX_READY];
  guint16 core;
  guint16 io_kind;
  guint8 source;
  guint8 primitive;
  guint8 outcome;
  guint8 activity;
  guint8 never_ended;
} StrataBlockingCall;

typedef struct
{
  gint64 start;
  gint64 end;
  guint32 thread;
  guint32 stack;
  guint32 descriptor;
  guint32 n_bytes : 20; /* at most; more than any pipe holds */
  guint32 io_kind : 12;
} StrataWakingCall;

#define STRATA_MOST_WAKING_BYTES ((1 << 20) - 1)
