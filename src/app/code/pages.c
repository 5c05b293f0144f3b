#include "app/page.h"

const StrataPageInfo strata_code_pages[] = {
  { NULL },
};
