/* The view “summary”, whose rows are the findings. It is not in analysis/views, because its rules use those views. */
#pragma once

#include "analysis/table/view.h"

extern const StrataView strata_summary_view;
