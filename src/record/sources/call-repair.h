/* To the kernel a ptrace stop is like a signal: a system call in progress may fail with EINTR or come back short. This
 * undoes both, so that the program sees the result that it would have had. */
#pragma once

#include "record/arch/thread-registers.h"

/* What is left of a transfer that a stop has cut short. */
typedef struct _StrataCallRest StrataCallRest;

/* Arranges for a failed call to be made again. Returns NULL unless a transfer has to be completed. */
StrataCallRest *strata_call_repair (const StrataStoppedThread *thread);
/* Sets the thread up to transfer the next part. */
void strata_call_rest_prepare (StrataCallRest *self);
/* For when the thread leaves that call. Returns whether there is more to do. */
gboolean strata_call_rest_advance (StrataCallRest *self);
/* Gives the thread its own registers back, with the sum of all parts as the result, and frees @self. */
void strata_call_rest_finish (StrataCallRest *self);
void strata_call_rest_free (StrataCallRest *self);
