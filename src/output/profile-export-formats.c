#include "output/profile-export-formats.h"

#include "base/choice.h"

#include <glib/gi18n-lib.h>

/* strata_choice_find() expects each row to begin with its id. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (StrataExportFormat, id) == 0);

const StrataExportFormat *const strata_export_formats[] = { &strata_html_format,        &strata_folded_format,
                                                            &strata_trace_event_format, &strata_events_csv_format,
                                                            &strata_gprofng_format,     NULL };

const StrataExportFormat *
strata_export_format_find (const char *id, GError **error)
{
  return strata_choice_find (strata_export_formats, id, _ ("There is no format “%s”. The formats are: %s."), error);
}
