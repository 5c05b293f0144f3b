/* Copies the file in which a process names its generated code into the recording, as that file grows. It is a perf map
 * in /tmp, or a jitdump that the process has mapped. */
#pragma once

#include <glib.h>

typedef struct _StrataNameMap StrataNameMap;

/* @copy is the path to write to, which is made only if there is something to copy. A map that was last written before
 * @not_before, in seconds since 1970, is that of an earlier process with the same id. */
StrataNameMap *strata_name_map_new (int pid, const char *copy, gint64 not_before);
void strata_name_map_free (StrataNameMap *self);

/* Catches up, unless it has just done so. Returns the size of the copy. *@generation counts how often that has risen.
 */
gint64 strata_name_map_update (StrataNameMap *self, guint *generation);
/* Catches up for the last time. */
void strata_name_map_close (StrataNameMap *self);

/* Removes the map of @pid from /tmp, if it is there only because Strata's library asked for it. */
void strata_remove_own_name_map (int pid);
