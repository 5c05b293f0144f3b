/* Downloads debug files from the servers in DEBUGINFOD_URLS. Any thread may call this. */
#pragma once

#include <gio/gio.h>

/* Returns the path of the debug file for @build_id in debuginfod's cache, or NULL if no server has it or if cancelled.
 * Cancelling ends only the wait. The download goes on, so that the next request does not start from nothing, and
 * because the client library would remember one that was aborted as a file that no server has. */
char *strata_debug_download (const char *build_id, GCancellable *cancellable);
