/* Ticks without perf events. At random moments, each thread that has a CPU is stopped with ptrace for a few
 * microseconds, and its stack is read. The program gets no signal and needs no library. */
#pragma once

#include "record/tracking/session.h"

typedef struct _StrataStops StrataStops;

/* There can be only one, since it handles SIGCHLD. That signal also wakes the recorder. */
StrataStops *strata_stops_new (StrataSession *session);
/* Lets all threads go first. */
void strata_stops_free (StrataStops *self);

/* Samples the running threads if it is time. Returns when it next is. */
gint64 strata_stops_run (StrataStops *self);
/* Set while a thread may be waiting for strata_stops_serve(). */
extern volatile int strata_stops_are_due;
/* The same, but only strata_stops_take_child_signal() clears it, and returns what it was. */
extern volatile int strata_has_child_signal;
gboolean strata_stops_take_child_signal (void);
/* Deals with the threads that have stopped. It begins and ends no task, so any source may call it as it goes. */
void strata_stops_serve (StrataStops *self);
/* Waits until no thread is traced any more. */
void strata_stops_release (StrataStops *self);
gboolean strata_stops_is_tracing (const StrataStops *self, int tid);
