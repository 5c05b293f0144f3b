#include "analysis/view.h"

const StrataView *const strata_code_views[] = { NULL };
