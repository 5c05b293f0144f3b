/* Where an image's code is. */
#pragma once

#include "record/tracking/session.h"

/* Replaces whatever was in that range. */
void strata_image_map_code (StrataImage *self, const StrataCodeRange *range, gint64 time);
/* Adds the code in /proc/PID/maps that is not known yet. */
void strata_image_read_maps (StrataImage *self);
/* Looks in /proc for an address that is not known, unless it has done so just now. Returns NULL if it is no code. The
 * result lasts until the next call. */
const StrataCodeRange *strata_image_find_code (StrataImage *self, guint64 address);
