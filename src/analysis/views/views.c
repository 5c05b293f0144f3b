#include "analysis/view.h"

const StrataView *const strata_event_views[] = { NULL };
