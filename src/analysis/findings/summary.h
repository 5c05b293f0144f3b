/* The view “summary”, whose rows are the findings. It stands apart from the other views because its rules use them. */
#pragma once

#include "analysis/table/view.h"

extern const StrataView strata_summary_view;
