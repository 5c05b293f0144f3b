/* From what the kernel or the preloaded library says about a blocked thread to its state and reason. The
 * results have no stack. */
#pragma once

#include "record/writer.h"

typedef struct
{
  int pid;
  int tid;
  char letter;
  long call; /* -1 outside a system call */
  guint64 arguments[6];
  guint64 pc;
} StrataBlockage;

StrataDoing strata_doing_from_letter (char letter);
/* @previous is the thread's last wait, which a restarted call continues. */
StrataDoing strata_doing_from_blockage (const StrataBlockage *blockage, const StrataDoing *previous);
/* Returns FALSE if the wait is of no known kind. */
gboolean strata_doing_from_wait (const StrataWaitMessage *wait, StrataDoing *doing);
