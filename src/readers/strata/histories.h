/* Gathers each thread's readings, switches and ticks into its history. */
#pragma once

#include "readers/strata/recording.h"

void strata_recording_read_histories (StrataRecordingReader *self);
/* Sorts an array whose elements start with a time, and that is nearly in order already. */
void strata_sort_by_time (GArray *array);
/* The activity of a thread that is blocked in a wait of @kind. */
StrataActivity strata_wait_kind_get_activity (gint64 kind);
