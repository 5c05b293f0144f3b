#include "output/html-table.h"

#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LONGEST_UNBROKEN_TEXT 32

void
strata_html_write_element (const char *tag, const char *css_class, const char *text, FILE *stream)
{
  g_autofree char *valid = strata_text_from_bytes (text);
  g_autofree char *line = strata_text_one_line (valid);
  g_autofree char *escaped = g_markup_escape_text (line, -1);

  if (css_class != NULL)
    fprintf (stream, "<%s class=\"%s\">%s</%s>", tag, css_class, escaped, tag);
  else
    fprintf (stream, "<%s>%s</%s>", tag, escaped, tag);
}

static void
write_row (const StrataTable *table, const GPtrArray *columns, const StrataColumn *leading, guint row, FILE *stream)
{
  g_autofree char *name = strata_table_dup_label (table, row);

  fputs (row == STRATA_TOTAL_ROW ? "<tr class=\"total\">" : "<tr>", stream);
  strata_html_write_element ("td", "name", name, stream);
  for (guint i = 0; i < columns->len; i++)
    {
      const StrataColumn *column = columns->pdata[i];
      g_autofree char *cell = strata_table_format_cell (table, column, row);
      double share = strata_table_get_share (table, column, row);
      const char *css_class = strata_table_is_dimmed (table, column, row) ? "dim" : NULL;

      if (column->dup_text != NULL)
        css_class = strlen (cell) > LONGEST_UNBROKEN_TEXT ? "text prose" : "text";
      strata_html_write_element ("td", css_class, cell, stream);
      if (column != leading)
        continue;

      g_autofree char *percent = isfinite (share) ? strata_format_share (share) : g_strdup ("");
      fprintf (stream, "<td class=\"share\" style=\"--share:%d%%\">",
               isfinite (share) ? (int) round (100 * CLAMP (share, 0, 1)) : 0);
      strata_html_write_element ("span", NULL, percent, stream);
      fputs ("</td>", stream);
    }
  fputs ("</tr>\n", stream);
}

/* A page is narrow, so only the metric that the table is sorted by shows both its exclusive and its inclusive
 * column. */
static gboolean
is_shown (const StrataTable *table, const StrataColumn *column)
{
  gboolean is_inclusive = column->key.flavor == STRATA_FLAVOR_INCLUSIVE;

  if (column == table->sort)
    return TRUE;
  if (is_inclusive && table->sort != NULL && column->metric != table->sort->metric)
    return FALSE;
  return !(column->flags & STRATA_COLUMN_HIDDEN) && !strata_table_column_is_empty (table, column);
}

void
strata_html_write_table (const StrataOrder *order, guint limit, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (order);
  const StrataColumn *leading =
      table->sort != NULL && !(table->sort->flags & STRATA_COLUMN_NO_SHARE) ? table->sort : NULL;
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  guint n_rows = 0;
  const guint32 *rows = strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows);

  fputs ("<div class=\"card\"><table>\n<thead><tr>", stream);
  strata_html_write_element ("th", "name", _ ("Name"), stream);
  for (guint i = 0; i < table->columns->len; i++)
    {
      StrataColumn *column = table->columns->pdata[i];

      if (!is_shown (table, column))
        continue;
      g_ptr_array_add (columns, column);
      strata_html_write_element ("th", column->dup_text != NULL ? "text" : NULL, column->title, stream);
      if (column == leading)
        strata_html_write_element ("th", NULL, _ ("Share"), stream);
    }
  fputs ("</tr></thead>\n<tbody>\n", stream);
  if (strata_table_find_leading_column (table) != NULL)
    write_row (table, columns, leading, STRATA_TOTAL_ROW, stream);
  for (guint i = 0; i < MIN (n_rows, limit); i++)
    write_row (table, columns, leading, rows[i], stream);
  fputs ("</tbody></table></div>\n", stream);

  if (n_rows > limit)
    {
      g_autofree char *more = g_strdup_printf (
          ngettext ("%'u more row is not shown.", "%'u more rows are not shown.", n_rows - limit), n_rows - limit);

      strata_html_write_element ("p", "dim", more, stream);
    }
}
