/* The formats in which a whole profile can be exported. Each is one row of the table. */
#pragma once

#include "output/profile-export.h"

extern const StrataExportFormat strata_html_format, strata_folded_format, strata_trace_event_format,
    strata_events_csv_format, strata_gprofng_format;
/* NULL-terminated. */
extern const StrataExportFormat *const strata_export_formats[];

/* Ignores letter case. The error lists the formats there are. */
const StrataExportFormat *strata_export_format_find (const char *id, GError **error);
