/* Starting the recorded command, and standing between it and signals. */
#pragma once

#include <glib.h>

/* The library to preload, found from this program's own place. Returns NULL with @error set if it is missing. */
char *strata_launch_find_library (gboolean with_heap, GError **error);

/* Runs @command with this process's streams and signal settings, with @variables added to its environment, and with
 * @library (or NULL) preloaded and told of
 * @channel_id. Returns its pid, or 0 with a G_SPAWN_ERROR. */
int strata_launch (char **command, char **variables, const char *library, int channel_id, GError **error);

/* From now on, passes the signals that would end this process on to @pid. If that is 0, only notes them. */
void strata_launch_catch_signals (int pid);
gboolean strata_launch_was_signalled (void);
/* From a Ctrl+Z until the process is continued. Stopping is left to the caller. */
gboolean strata_launch_is_suspending (void);
