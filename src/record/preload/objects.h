/* Tells the recorder where code is loaded. It cannot rely on /proc for that, as the process may be gone, or have
 * replaced a library, by the time its messages are read. */
#pragma once

#include <stdbool.h>

/* Announces the objects that have been loaded since the last call. */
void announce_objects (void);
/* This library, as LD_PRELOAD names it. */
const char *find_own_path (void);
