/* The table of the pages that show a chart. */
#pragma once

#include "app/page.h"

/* Ends with a row whose id is NULL. */
extern const StrataPageInfo strata_chart_pages[];
