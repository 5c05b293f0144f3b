/* The process that the user started stands in for the command: it takes signals for it, stops when it does, and ends as
 * it did. The recorder is its child, and the command's parent.
 *
 * A signal to the whole process group reaches the command by itself, and must not be passed on as well. The kernel does
 * not say which kind a signal is, but the recorder is in the same group: it has got the signal too, or it has not. */
#pragma once

#include <glib.h>

typedef struct _StrataStandIn StrataStandIn;

/* Forks. Call it with all signals blocked. In the recorder it returns at once. In the stand-in it returns NULL when all
 * is over, with the status to end with; @error is then set if the recorder failed to start, or died. @unwanted_fd is
 * closed in the stand-in, unless it is -1. */
StrataStandIn *strata_stand_in_split (int unwanted_fd, int *wait_status, GError **error);
void strata_stand_in_free (StrataStandIn *self);

/* The rest is for the recorder. SIGCHLD tells it when there are signals to pass on. */

/* A @pid of 0 says that the command has ended and been collected. */
void strata_stand_in_set_command (StrataStandIn *self, int pid);
/* Passes signals on, and stops or continues the stand-in as the command does. Returns whether a signal has asked for
 * the end, since the command ended. */
gboolean strata_stand_in_serve (StrataStandIn *self);
/* Whether it has been killed. */
gboolean strata_stand_in_is_gone (const StrataStandIn *self);
