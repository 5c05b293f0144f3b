/* A job that finds the code which a window's selection refers to, and then shows it on a page. Finding it can read
 * symbols. */
#pragma once

#include "model/view-state.h"

/* Free the job before @state. */
StrataJob *strata_open_selection_job_new (StrataViewState *state);
/* @state must have a selection. */
void strata_open_selection_job_start (StrataJob *job, StrataViewState *state, const char *page);
