/* Identifies the I/O calls that gprofng traces. An event does not say which call it is, but its stack shows it. */
#pragma once

#include "readers/gprofng/experiment.h"

typedef enum
{
  STRATA_CALL_STDIO = 1 << 0,
  STRATA_CALL_SYNC = 1 << 1,
  STRATA_CALL_DUPLICATE = 1 << 2,
  STRATA_CALL_PIPE = 1 << 3,
  STRATA_CALL_SOCKET = 1 << 4,
  STRATA_CALL_NO_DESCRIPTOR = 1 << 5, /* its IOFD of 0 is not standard input */
  STRATA_CALL_ONE_BYTE = 1 << 6,      /* the collector records the character in place of the size */
  STRATA_CALL_NO_SIZE = 1 << 7,       /* the collector records 1 whatever the size */
} StrataCallFlags;

typedef struct
{
  const char *name;
  StrataCallFlags flags;
} StrataTracedCall;

#define STRATA_N_CALLS 45

/* The first stands for a call that is not known. */
extern const StrataTracedCall strata_calls[STRATA_N_CALLS];

/* Sets the call of each of the experiment's stacks. */
void strata_calls_identify (StrataExperiment *experiment);
/* Whether any of the experiment's stacks is in a call with @flag. */
gboolean strata_calls_include (const StrataExperiment *experiment, StrataCallFlags flag);
