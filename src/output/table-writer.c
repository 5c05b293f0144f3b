#include "base/choice.h"
#include "output/cells.h"
#include "output/save.h"

#include <glib/gi18n-lib.h>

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

GArray *
strata_shown_columns_move (const GArray *columns, const StrataTable *table)
{
  GArray *moved = columns != NULL ? g_array_copy ((GArray *) columns) : NULL;

  for (guint i = 0; moved != NULL && i < moved->len; i++)
    {
      StrataShownColumn *shown = &g_array_index (moved, StrataShownColumn, i);

      shown->column = strata_table_find_column (table, shown->column->id);
      g_assert (shown->column != NULL);
    }
  return moved;
}

char *
strata_report_to_string (const StrataReport *report, const StrataTableFormat *format)
{
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream (&text, &size);

  format->write (report, stream);
  fclose (stream);
  return text;
}

typedef struct
{
  const StrataReport *report;
  const StrataTableFormat *format;
} Saving;

static gboolean
write_report (FILE *stream, gpointer data, GError **error)
{
  const Saving *saving = data;

  saving->format->write (saving->report, stream);
  return TRUE;
}

gboolean
strata_report_save (const StrataReport *report, const StrataTableFormat *format, const char *path, StrataInputs *inputs,
                    GError **error)
{
  return strata_save (path, inputs, write_report, &(Saving){ report, format }, error);
}
