/* The table of the pages about code that need more than a table. */
#pragma once

#include "app/page.h"

/* Ends with a row whose id is NULL. */
extern const StrataPageInfo strata_code_pages[];
