/* Records a program and its descendants as a gprofng experiment. It takes over this process's signal handlers and
 * children, so a window runs it through `strata record`. */
#pragma once

#include "record/record-options.h"

typedef struct
{
  char *path;      /* NULL if nothing was recorded */
  int wait_status; /* of the command, as from waitpid(); 0 when attached */
} StrataRecordResult;

/* Returns when the command has ended, or when an attached process has or a signal says to stop. An error from
 * G_SPAWN_ERROR means that the command could not be run. After an error in writing, the command still ran to its
 * end, and @result names what was written. */
gboolean strata_record (const StrataRecordOptions *options, StrataRecordResult *result, GError **error);
