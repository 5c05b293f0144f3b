/* The formats in which a report can be written. */
#pragma once

#include "output/report.h"

extern const StrataTableFormat strata_text_format, strata_csv_format, strata_json_format;
/* NULL-terminated. */
extern const StrataTableFormat *const strata_table_formats[];

/* Ignores letter case. The error lists the formats there are. */
const StrataTableFormat *strata_table_format_find (const char *id, GError **error);
