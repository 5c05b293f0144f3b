/* The command "Go to Waker": selects, in the timeline, what the waker of the selected wait was doing as it woke it. */
#pragma once

#include "model/view-state.h"

StrataJob *strata_waker_job_new (StrataViewState *state);
gboolean strata_waker_job_can_start (StrataViewState *state);
void strata_waker_job_start (StrataJob *job, StrataViewState *state);
