#include "analysis/ranks/list.h"

const StrataView *const strata_rank_views[] = { &strata_ranks_view, &strata_imbalance_view, &strata_statistics_view,
                                                NULL };
