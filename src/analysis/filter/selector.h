/* Turns the list selectors, such as "1,3-5", into filter expressions. */
#pragma once

#include "base/error.h"

/* The expression for a list such as "1,3-5", "all" or "2:1,3+1:all" of values of @property (SAMPLE_MAP, THRID or
 * CPUID). */
char *strata_filter_from_selector (const char *property, const char *list, GError **error);
