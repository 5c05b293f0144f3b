/* Ties the recording's clock to the time of day, which is all that the hosts of a job have in common. */
#pragma once

#include <glib.h>

/* CLOCK_REALTIME less the recording's clock, in ns. */
gint64 strata_measure_wall_offset (void);
/* The most by which the kernel takes CLOCK_REALTIME to be off, in ns; 0 if nothing synchronizes it. */
gint64 strata_get_wall_error (void);
