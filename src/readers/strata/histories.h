/* Gathers each thread's readings, switches and ticks into its history. */
#pragma once

#include "readers/strata/recording.h"

void strata_recording_read_histories (StrataRecordingReader *self);
/* The activity of a thread that is blocked in a wait of @kind. */
StrataActivity strata_wait_kind_get_activity (gint64 kind);
