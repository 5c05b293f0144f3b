#include "output/csv.h"

#include "analysis/findings/summary.h"
#include "output/cell-numbers.h"
#include "output/report.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  FILE *stream;
  gboolean is_tree;
  const char *method; /* CSV has no notes, so a summary says in a column how the run was recorded; or NULL */
} Writer;

void
strata_csv_write_text (const char *text, FILE *stream)
{
  gboolean is_formula = *text != '\0' && strchr ("=+-@\t\r", *text) != NULL;
  gboolean quoted = is_formula || strpbrk (text, ",;\"\r\n") != NULL || *text == ' ' || g_str_has_suffix (text, " ");

  fputs_unlocked (is_formula ? "\"'" : quoted ? "\"" : "", stream);
  for (const guchar *c = (const guchar *) text; *c != '\0'; c++)
    {
      if (*c == '"')
        putc_unlocked ('"', stream);
      /* CSV often goes to a terminal, which would obey escape codes. */
      if ((*c < ' ' && strchr ("\t\r\n", *c) == NULL) || *c == 0x7f)
        fprintf (stream, "\\x%02x", *c);
      else if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
        fprintf (stream, "\\u%04x", *++c);
      else
        putc_unlocked (*c, stream);
    }
  fputs_unlocked (quoted ? "\"" : "", stream);
}

static void
write_number (const char *number, FILE *stream)
{
  putc_unlocked (',', stream);
  fputs_unlocked (number != NULL ? number : "", stream);
}

static void
write_row (const StrataReportRow *row, gpointer data)
{
  const Writer *self = data;
  gboolean is_total = row->index == STRATA_TOTAL_ROW;
  g_autofree char *name = is_total ? g_strdup ("<Total>") : strata_table_dup_name (row->table, row->index);

  strata_csv_write_text (name, self->stream);
  if (self->is_tree)
    fprintf (self->stream, ",%u", is_total ? 0 : row->depth + 1);
  for (guint i = 0; i < row->columns->len; i++)
    {
      const StrataShownColumn *shown = &g_array_index (row->columns, StrataShownColumn, i);
      const StrataColumn *column = shown->column;
      g_autofree char *text =
          column->dup_text != NULL && !is_total ? column->dup_text (row->table, column, row->index) : NULL;
      StrataNumberText buffer;

      if (shown->show & STRATA_SHOW_VALUE)
        write_number (strata_cell_print_number (row->table, column, row->index, buffer), self->stream);
      if (text != NULL && (shown->show & STRATA_SHOW_VALUE))
        strata_csv_write_text (text, self->stream);
      if (shown->show & STRATA_SHOW_PERCENT)
        write_number (strata_cell_print_percent (row->table, column, row->index, buffer), self->stream);
    }
  if (strata_table_has_labels (row->table))
    {
      g_autofree char *label = is_total ? g_strdup (name) : strata_table_dup_label (row->table, row->index);

      putc_unlocked (',', self->stream);
      strata_csv_write_text (label, self->stream);
    }
  if (self->method != NULL)
    {
      putc_unlocked (',', self->stream);
      strata_csv_write_text (is_total ? self->method : "", self->stream);
    }
  putc_unlocked ('\n', self->stream);
}

static void
write_csv (const StrataReport *report, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);
  g_autoptr (GArray) columns = strata_report_list_columns (report);
  g_autofree char *method = strata_summary_dup_method (table);
  Writer self = { stream, strata_report_is_tree (report), method };

  fputs_unlocked (self.is_tree ? "name,depth" : "name", stream);
  for (guint i = 0; i < columns->len; i++)
    for (StrataShow show = STRATA_SHOW_VALUE; show <= STRATA_SHOW_PERCENT; show <<= 1)
      {
        const StrataShownColumn *shown = &g_array_index (columns, StrataShownColumn, i);
        g_autofree char *id = g_strconcat (shown->column->id, show == STRATA_SHOW_PERCENT ? "%" : "", NULL);

        if (!(shown->show & show))
          continue;
        putc_unlocked (',', stream);
        strata_csv_write_text (id, stream);
      }
  if (strata_table_has_labels (table))
    fputs_unlocked (",label", stream);
  if (method != NULL)
    fputs_unlocked (",method", stream);
  putc_unlocked ('\n', stream);
  if (report->rows == NULL)
    write_row (&(StrataReportRow){ table, columns, STRATA_TOTAL_ROW }, &self);
  strata_report_for_each_row (report, stream, write_row, &self);
}

const StrataTableFormat strata_csv_format = { "csv", N_ ("CSV"), "csv", write_csv };
