/* Records a program and its descendants. It takes over this process's signals and children, so a window runs it through
 * `strata record`. */
#pragma once

#include "record/tracking/options.h"

typedef struct
{
  char *path;      /* NULL if nothing was recorded, and in all ranks of a job but one */
  int wait_status; /* of the command, as from waitpid(); 0 when attached */
} StrataRecordResult;

/* Returns when the command has ended, or when an attached process has or a signal says to stop. An error from
 * G_SPAWN_ERROR means that the command could not be run. After an error in writing, the command still ran to its end,
 * and @result names what was written. All signals are left blocked.
 *
 * With a command this returns twice: in the recorder, and then in the process that called it, with no path and with the
 * status that the recorder ended with. */
gboolean strata_record (const StrataRecordOptions *options, StrataRecordResult *result, GError **error);
