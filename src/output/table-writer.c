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
  g_autofree char *wanted = g_strstrip (g_strdup (id));
  g_autoptr (GString) ids = g_string_new (NULL);

  for (const StrataTableFormat *const *format = strata_table_formats; *format != NULL; format++)
    {
      if (g_ascii_strcasecmp ((*format)->id, wanted) == 0)
        return *format;
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", (*format)->id);
    }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no format “%s”. The formats are: %s."), id,
               ids->str);
  return NULL;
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
strata_report_save (const StrataReport *report, const StrataTableFormat *format, const char *path, GError **error)
{
  return strata_save (path, write_report, &(Saving){ report, format }, error);
}
