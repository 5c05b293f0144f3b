#include "app/code/pages.h"

#include "app/code/callers-page.h"
#include "app/code/listing-page.h"
#include "app/code/opcodes-page.h"

const StrataPageInfo strata_code_pages[] = {
  { "callers", strata_callers_page_get_type, .searchable = TRUE },
  { "callees", NULL },
  { "source", strata_listing_page_get_type, .searchable = TRUE },
  { "disassembly", strata_listing_page_get_type, .searchable = TRUE },
  { "opcodes", strata_opcodes_page_get_type, .searchable = TRUE },
  { NULL },
};
