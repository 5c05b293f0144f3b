#include "output/table-formats.h"

#include "base/choice.h"

#include <glib/gi18n-lib.h>

/* strata_choice_find() expects each row to begin with its id. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (StrataTableFormat, id) == 0);

const StrataTableFormat *const strata_table_formats[] = {
  &strata_text_format,
  &strata_csv_format,
  &strata_json_format,
  NULL,
};

const StrataTableFormat *
strata_table_format_find (const char *id, GError **error)
{
  return strata_choice_find (strata_table_formats, id, _ ("There is no format “%s”. The formats are: %s."), error);
}
