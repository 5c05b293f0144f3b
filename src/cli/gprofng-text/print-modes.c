/* A list as separated values or as HTML. Both have a cell for each value and for each percentage. */
#include "cli/gprofng-text/grid.h"

typedef enum
{
  LINE_RUN,
  LINE_FLAVOR,
  LINE_TITLE,
  LINE_UNIT,
  LINE_VALUES,
} Line;

static char *
dup_cell (const TextGrid *grid, const TextColumn *column, gboolean percent, Line line, TextRanking *ranking, guint row)
{
  const TextItem *item = &column->item;
  const char *unit = percent                              ? "%%"
                     : column->form == TEXT_COMPARE_DELTA ? "delta"
                     : column->form == TEXT_COMPARE_RATIO ? "ratio"
                     : text_item_is_time (item)           ? "(sec.)"
                                                          : "";

  switch (line)
    {
    case LINE_RUN:
      if (grid->n_sides == 1 || item->metric == NULL)
        return g_strdup ("");
      return g_strdup (
          strata_profile_get_run (strata_query_get_profile (grid->session->sides->pdata[column->side]), 0)->name);
    case LINE_FLAVOR:
      return g_strdup (item->metric != NULL ? text_item_get_flavor_name (item) : item->title);
    case LINE_TITLE:
      return g_strdup (item->metric != NULL ? item->title : "");
    case LINE_UNIT:
      return g_strdup_printf ("%c  %s", column->is_sort ? 'V' : ' ', unit);
    default:
      return g_strchomp ((percent ? text_grid_format_percent : text_grid_format_value) (column, ranking, row));
    }
}

static GPtrArray *
list_cells (const TextGrid *grid, Line line, TextRanking *ranking, guint row)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < grid->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (grid->columns, TextColumn, i);

      if (column->item.shows_value)
        g_ptr_array_add (cells, dup_cell (grid, column, FALSE, line, ranking, row));
      if (column->item.shows_percent)
        g_ptr_array_add (cells, dup_cell (grid, column, TRUE, line, ranking, row));
    }
  return cells;
}

static GPtrArray *
list_line (const TextGrid *grid, TextRanking *ranking, const GArray *rows, guint number)
{
  return list_cells (grid, MIN (number, LINE_VALUES), ranking,
                     number >= LINE_VALUES ? g_array_index (rows, guint32, number - LINE_VALUES) : STRATA_TOTAL_ROW);
}

void
text_grid_print_separated (TextGrid *self, TextRanking *ranking, const GArray *rows, char separator)
{
  for (guint number = 0; number < LINE_VALUES + rows->len; number++)
    {
      g_autoptr (GPtrArray) cells = list_line (self, ranking, rows, number);

      for (guint i = 0; i < cells->len; i++)
        {
          g_autoptr (GString) cell = g_string_new (cells->pdata[i]);

          g_string_replace (cell, "\"", "\"\"", 0);
          text_print (self->session, "\"%s\"%c", cell->str, i + 1 < cells->len ? separator : '\n');
        }
    }
}

void
text_grid_print_html (TextGrid *self, TextRanking *ranking, const GArray *rows, const char *title)
{
  g_autofree char *escaped_title = g_markup_escape_text (title, -1);

  text_print (self->session,
              "<html><meta charset=\"utf-8\"><title>%s</title>\n<center><h3>%s</h3></center>\n"
              "<style>td { text-align: right; font-family: monospace } td:last-child { text-align: left }</style>\n"
              "<center><table border=1 cellspacing=2>\n",
              escaped_title, escaped_title);
  for (guint number = self->n_sides > 1 ? LINE_RUN : LINE_FLAVOR; number < LINE_VALUES + rows->len; number++)
    {
      g_autoptr (GPtrArray) cells = list_line (self, ranking, rows, number);
      const char *tag = number < LINE_VALUES ? "th" : "td";

      text_print (self->session, "<tr>");
      for (guint i = 0; i < cells->len; i++)
        {
          g_autoptr (GString) cell = g_string_new (cells->pdata[i]);

          if (number == LINE_UNIT)
            g_string_replace (cell, "%%", "(%)", 0);
          if (number == LINE_UNIT && *cell->str == 'V')
            g_string_replace (cell, "V", "∇", 1);

          g_autofree char *escaped = g_markup_escape_text (cell->str, -1);
          text_print (self->session, "<%s>%s</%s>", tag, g_strstrip (escaped), tag);
        }
      text_print (self->session, "</tr>\n");
    }
  text_print (self->session, "</table></center></html>\n");
}
