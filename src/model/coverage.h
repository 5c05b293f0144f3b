#pragma once

#include "model/job.h"

/* Takes a StrataQuery, and gives words for how much it keeps: "31% of the run", "4% of the events" or "". */
extern const StrataWork strata_coverage_work;
