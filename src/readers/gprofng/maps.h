/* What a process had at each address over time, from map.xml. */
#pragma once

#include "readers/gprofng/java.h"

typedef struct _StrataMaps StrataMaps;

/* Also finds the experiment's program. @java may be NULL. */
StrataMaps *strata_maps_read (StrataExperiment *experiment, StrataJava *java);
/* Reports addresses that were in no mapping. */
void strata_maps_finish (StrataMaps *self);

/* Nothing is mapped or unmapped within one epoch. */
guint32 strata_maps_get_epoch (const StrataMaps *self, gint64 time);
/* The profile's frame for @address at @time. Sets *@varies if it can be another at another time. */
guint32 strata_maps_get_frame (StrataMaps *self, guint64 address, gint64 time, gboolean *varies);
