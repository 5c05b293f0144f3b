/* Where the kernel allows them, perf events report each context switch, fork, exec and mapping, and a tick with the
 * stack for each millisecond of CPU time. They need nothing inside the program. */
#pragma once

#include "record/tracking/session.h"

#define STRATA_TICK_RATE 997
#define STRATA_FAULT_PERIOD 13

typedef struct _StrataPerfEvents StrataPerfEvents;

/* For the programs that this thread's children exec from now on, or with @pid for that thread and its later children.
 * Returns NULL with errno set if the kernel refuses. */
StrataPerfEvents *strata_perf_events_open (StrataSession *session, int tid);
void strata_perf_events_free (StrataPerfEvents *self);

/* Adds another running thread. Returns FALSE if the kernel refuses. */
gboolean strata_perf_events_add_thread (StrataPerfEvents *self, int tid);
/* Whether ticks also fall in the kernel, which takes privileges. */
gboolean strata_perf_events_tick_in_kernel (const StrataPerfEvents *self);
/* Acts on the records up to @time, in their order. */
void strata_perf_events_read (StrataPerfEvents *self, gint64 time);
/* Whether records came so fast, since this was last asked, that they should be read again soon. */
gboolean strata_perf_events_are_hurried (StrataPerfEvents *self);
