/* Looks at every thread through /proc, and finds new ones. A poll first looks, then reads the messages, and only then
 * acts on what it saw. So whatever was sent before a look, such as news of an exec or a thread's last call, is known by
 * then. */
#pragma once

#include "record/sources/messages.h"

typedef struct
{
  StrataSession *session;
  StrataMessages *messages;
  StrataStops *stops;
  StrataThreadFiles *own_files; /* of the recorder, if it inherits descendants whose parent has ended; else NULL */
  gboolean ticks_in_kernel;     /* perf events do */
  gint64 messages_due;          /* within a poll */
} StrataPoll;

void strata_poll_run (StrataPoll *self);
/* Starts on a process that is already running, and on its descendants. Returns FALSE if there is none. */
gboolean strata_poll_attach (StrataSession *session, int pid);
