/* The recorder's end of the memory that it shares with the recorded processes. */
#pragma once

#include "record/protocol.h"

#include <glib.h>

typedef struct
{
  int id; /* of the shared memory */
  StrataChannel *channel;
  guint n_published;
} StrataInbox;

/* The parts of a message, checked to lie within it: a faulty program can scribble on shared memory. */
typedef struct
{
  StrataMessage header;
  union
  {
    StrataLifeMessage life;
    StrataObjectMessage object;
    StrataTickMessage tick;
    StrataIoMessage io;
    StrataWaitMessage wait;
    StrataHeapMessage heap;
  };
  const char *text;
  const guint64 *frames;
  StrataStackMemory stack;
} StrataLetter;

StrataInbox *strata_inbox_new (gboolean trace_io, GError **error);
/* Also tells processes that are still running to stop sending. */
void strata_inbox_free (StrataInbox *self);
/* Returns at @deadline, at a signal, or when a sender wants its messages read. */
void strata_inbox_wait (StrataInbox *self, gint64 deadline);
/* Hands over every message that was sent before this call. */
void strata_inbox_read (StrataInbox *self, void (*func) (const StrataLetter *letter, gpointer data), gpointer data);
void strata_inbox_publish_rule (StrataInbox *self, guint32 space, guint64 pc, StrataFrameRule rule);
