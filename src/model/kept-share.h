/* Describes how much of a run a filter keeps. */
#pragma once

#include "model/job.h"

/* The input of this work is a StrataQuery. Its result is a text: "31% of the run", "4% of the events" or "". */
extern const StrataWork strata_kept_share_work;
