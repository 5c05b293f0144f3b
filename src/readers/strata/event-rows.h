/* Goes through the rows of one kind of event in order, and finds the times at which some are missing. */
#pragma once

#include "readers/strata/recording.h"

/* @row may be changed. */
typedef void (*StrataEventRowFunc) (StrataRecordingReader *self, const StrataThreadEntry *entry, gint64 time,
                                    gpointer row, gpointer data);

/* For a kind whose blocks follow each other in time. Appends the StrataRange of each loss to @losses, unless that is
 * NULL. */
void strata_recording_for_each_row (StrataRecordingReader *self, StrataBlockKind kind, StrataEventRowFunc func,
                                    gpointer data, GArray *losses);
/* Adds the losses that notes of @code tell of, and makes all ready for strata_losses_touch(). */
void strata_recording_complete_losses (const StrataRecordingReader *self, StrataNoteCode code, GArray *losses);
gboolean strata_losses_touch (const GArray *losses, gint64 start, gint64 end);
