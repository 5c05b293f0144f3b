#include "app/page.h"

const StrataPageInfo strata_chart_pages[] = {
  { NULL },
};
