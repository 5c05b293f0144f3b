#include "output/tab-separated.h"

#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

static void
write_text (const char *before, const char *text, FILE *stream)
{
  g_autofree char *line = strata_text_one_line (text);

  fputs (before, stream);
  /* A spreadsheet would take the first signs for a formula, and a quote for the start of a longer cell. */
  fputs (*line != '\0' && strchr ("=+-@\"", *line) != NULL ? "'" : "", stream);
  fputs (line, stream);
}

static void
write_row (const StrataReportRow *row, gpointer stream)
{
  g_autofree char *name = strata_table_dup_headline (row->table, row->index);

  write_text ("", name, stream);
  for (guint i = 0; i < row->columns->len; i++)
    {
      const StrataShownColumn *shown = &g_array_index (row->columns, StrataShownColumn, i);
      double share = strata_table_get_share (row->table, shown->column, row->index);
      g_autofree char *value = strata_table_format_cell (row->table, shown->column, row->index);
      g_autofree char *percent = isnan (share) ? g_strdup ("") : strata_format_share (share);

      if (shown->column->dup_text != NULL)
        write_text ("\t", value, stream);
      else if (shown->show & STRATA_SHOW_VALUE)
        fprintf (stream, "\t%s", value);
      if (shown->show & STRATA_SHOW_PERCENT)
        fprintf (stream, "\t%s", percent);
    }
  putc ('\n', stream);
}

static void
write_report (const StrataReport *report, FILE *stream)
{
  g_autoptr (GArray) columns = strata_report_list_columns (report);

  fputs (_ ("Name"), stream);
  for (guint i = 0; i < columns->len; i++)
    {
      const StrataShownColumn *shown = &g_array_index (columns, StrataShownColumn, i);
      g_autofree char *share_title = g_strdup_printf ("%s (%%)", shown->column->title);

      if (shown->show & STRATA_SHOW_VALUE)
        write_text ("\t", shown->column->title, stream);
      if (shown->show & STRATA_SHOW_PERCENT)
        write_text ("\t", share_title, stream);
    }
  putc ('\n', stream);
  strata_report_for_each_row (report, stream, write_row, stream);
}

const StrataTableFormat strata_tab_separated_format = { "tsv", NULL, "tsv", write_report };
