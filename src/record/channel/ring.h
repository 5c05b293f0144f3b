/* The recorder's end of the channel. The recorded programs can write anything into it, so nothing there is trusted. */
#pragma once

#include "record/channel/channel.h"

#include <glib.h>
#include <time.h>

/* A message whose sizes have been checked. */
typedef struct
{
  StrataMessage header;
  union
  {
    StrataLifeMessage life;
    StrataObjectMessage object;
    StrataReapedMessage reaped;
    StrataDescriptorMessage descriptor;
    StrataSocketMessage socket;
    StrataIoMessage io;
    StrataWaitMessage wait;
    StrataHeapMessage heap;
    StrataWakeMessage wake;
    StrataWatchMessage watch;
    StrataOpenMPMessage openmp;
  };
  const char *text; /* "" if it has none */
  StrataWalk walk;  /* these are set if its stack follows */
  const guint64 *frames;
  StrataStackMemory stack;
} StrataReceivedMessage;

typedef void (*StrataMessageFunc) (const StrataReceivedMessage *message, gpointer data);

typedef struct
{
  StrataChannel *channel;
  int id; /* of the shared memory */

  /* Private. */
  guint64 cursor;
  GArray *gaps;
  guint n_published;
  GString *text;
} StrataRing;

StrataRing *strata_ring_new (GError **error);
void strata_ring_free (StrataRing *self);

/* Calls @func for each message that has been sent by now. */
void strata_ring_read (StrataRing *self, StrataMessageFunc func, gpointer data);
/* Sleeps until @deadline, a signal, or a sender's call. It returns at once if *@is_woken is set, also by a handler
 * that then calls strata_ring_interrupt(). */
void strata_ring_wait (StrataRing *self, gint64 deadline, const volatile int *is_woken);
/* Safe in a signal handler. */
void strata_ring_interrupt (StrataRing *self);

void strata_ring_publish (StrataRing *self, StrataSharedCache *cache, guint64 key, guint64 value);
/* Wakes the senders that wait for something to be published. */
void strata_ring_answer (StrataRing *self);

static inline gint64
strata_clock_read (clockid_t clock)
{
  struct timespec now = { 0 };

  clock_gettime (clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The clock of recordings. */
static inline gint64
strata_clock_now (void)
{
  return strata_clock_read (CLOCK_MONOTONIC_RAW);
}
