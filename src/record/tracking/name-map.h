/* Copies the file in which a process names its generated code into the recording, as that file grows. It is a perf map
 * in /tmp, or a jitdump that the process has mapped. */
#pragma once

#include <glib.h>

typedef struct _StrataNameMap StrataNameMap;

typedef struct
{
  gint64 size;      /* of the copy */
  guint generation; /* how often that has risen */
} StrataNameMapState;

/* @copy is the path to write to, which is made only if the process has a map. @start is when it was first seen. */
StrataNameMap *strata_name_map_new (int pid, const char *copy, gint64 start);
void strata_name_map_free (StrataNameMap *self);

StrataNameMapState strata_name_map_get_state (const StrataNameMap *self);
/* Catches up, and returns the new state. */
StrataNameMapState strata_name_map_update (StrataNameMap *self);
/* Catches up for the last time. */
void strata_name_map_close (StrataNameMap *self);

/* Removes the map of @pid from /tmp, if it is there only because Strata's library asked for it. */
void strata_remove_own_name_map (int pid);
