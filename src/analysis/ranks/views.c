#include "analysis/view.h"

const StrataView *const strata_rank_views[] = { NULL };
