#pragma once

#include "analysis/view.h"

extern const StrataView strata_ranks_view;
extern const StrataView strata_imbalance_view;
extern const StrataView strata_statistics_view;
