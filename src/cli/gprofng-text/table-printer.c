#include "cli/gprofng-text/table-printer.h"

#include "base/text.h"
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/numbers.h"

#include <math.h>

#define PERCENT_WIDTH 6
#define GAP "  "
#define RATIO_SIGN "x "
#define LARGEST_RATIO 99.999

static void
column_clear (gpointer data)
{
  TextColumn *column = data;

  for (guint i = 0; i < G_N_ELEMENTS (column->lines); i++)
    g_clear_pointer (&column->lines[i], g_free);
}

TextPrinter *
text_printer_new (TextSession *session, TextFlavors flavors, StrataKinds kinds)
{
  g_autoptr (GArray) items = text_metrics_list_shown (&session->metrics, flavors, kinds);
  TextPrinter *self = g_new (TextPrinter, 1);

  *self = (TextPrinter){ session, g_array_new (FALSE, FALSE, sizeof (TextColumn)), text_session_count_sides (session),
                         flavors != TEXT_FLAVORS_CHOSEN ? text_metrics_find_sort (&session->metrics, items)
                                                        : session->metrics.sort };
  g_array_set_clear_func (self->columns, column_clear);
  for (guint i = 0; i < items->len; i++)
    {
      const TextItem *item = &g_array_index (items, TextItem, i);
      gboolean is_sort = item->flavor == self->sort.flavor && g_str_equal (item->id, self->sort.id);

      for (guint side = 0; side < (item->metric != NULL ? self->n_sides : 1); side++)
        g_array_append_vals (
            self->columns,
            &(TextColumn){ *item, side, side > 0 ? session->compare : TEXT_COMPARE_OFF, is_sort && side == 0 }, 1);
    }
  return self;
}

TextPrinter *
text_printer_new_for_listing (TextSession *session)
{
  TextPrinter *self = text_printer_new (session, TEXT_FLAVORS_CHOSEN, STRATA_ALL_KINDS);

  for (guint i = self->columns->len; i-- > 0;)
    if (g_array_index (self->columns, TextColumn, i).side > 0
        || g_array_index (self->columns, TextColumn, i).item.metric == NULL)
      g_array_remove_index (self->columns, i);
  g_array_append_vals (self->columns, &(TextColumn){ { TEXT_FIELD_NAME, "name", "", "", .shows_value = TRUE } }, 1);
  self->n_sides = 1;
  return self;
}

void
text_printer_free (TextPrinter *self)
{
  g_array_unref (self->columns);
  g_free (self);
}

static char *
format_amount (const TextItem *item, double value)
{
  if (text_item_is_time (item))
    return text_format_decimal (value / STRATA_SECOND, 3);
  if (item->metric != NULL && item->metric->unit == STRATA_UNIT_OTHER)
    return text_format_decimal (value, 3);
  return g_strdup_printf ("%.0f", value);
}

static char *
format_ratio (double value, double base)
{
  double ratio = value == base ? 1 : value / base;

  return fabs (ratio) > LARGEST_RATIO ? g_strdup (">" G_STRINGIFY (LARGEST_RATIO)) : text_format_decimal (ratio, 3);
}

char *
text_column_format_value (const TextColumn *column, TextRows *rows, guint row)
{
  if (column->item.field == TEXT_FIELD_NAME)
    return text_rows_dup_name (rows, row);
  if (column->item.field == TEXT_FIELD_ADDRESS)
    {
      const StrataTable *table = text_rows_get_table (rows, row, &row);
      TextCodeInfo info = text_row_get_code_info (table, row);

      return g_strdup_printf ("%u:0x%08" G_GINT64_MODIFIER "x", info.index, info.address);
    }

  double value = text_rows_get_value (rows, &column->item, column->side, row);
  double base = column->compare >= TEXT_COMPARE_DELTA ? text_rows_get_value (rows, &column->item, 0, row) : 0;
  if (isnan (value - base))
    return g_strdup ("N/A");
  if (column->compare == TEXT_COMPARE_RATIO)
    return format_ratio (value, base);

  g_autofree char *amount = format_amount (&column->item, value - base);
  return column->compare == TEXT_COMPARE_DELTA && value >= base ? g_strconcat ("+", amount, NULL)
                                                                : g_steal_pointer (&amount);
}

static char *
format_percent (const TextColumn *column, TextRows *rows, guint row)
{
  double value = text_rows_get_value (rows, &column->item, column->side, row);
  double total = text_rows_get_value (rows, &column->item, column->side, STRATA_TOTAL_ROW);

  return isnan (value) ? g_strdup ("N/A") : text_format_decimal (total != 0 ? 100 * value / total : 0, 2);
}

static int
get_width (const char *text)
{
  return (int) g_utf8_strlen (text, -1);
}

static void
measure_cell (TextColumn *column, TextRows *rows, guint row)
{
  g_autofree char *text = text_column_format_value (column, rows, row);
  int before = column->compare == TEXT_COMPARE_RATIO ? get_width (RATIO_SIGN) : column->item.field == TEXT_FIELD_NAME;

  column->value_width = MAX (column->value_width, before + get_width (text));
}

void
text_printer_measure (TextPrinter *self, TextRows *rows)
{
  text_rows_sort (rows, &self->sort, self->session->metrics.reversed);
  for (guint i = 0; i < self->columns->len; i++)
    {
      TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      /* No value is wider than its total, and a name in the last column needs no width. */
      gboolean total_suffices = column->item.metric != NULL
                                    ? column->compare < TEXT_COMPARE_DELTA
                                    : column->item.field == TEXT_FIELD_NAME && i == self->columns->len - 1;

      measure_cell (column, rows, STRATA_TOTAL_ROW);
      for (guint row = 0; !total_suffices && row < text_rows_get_n_rows (rows); row++)
        measure_cell (column, rows, row);
    }
}

char *
text_printer_dup_title (const TextPrinter *self, const char *start)
{
  g_autofree char *metric = text_item_dup_title (&self->sort);

  return g_strconcat (start, self->session->metrics.reversed ? "-" : "", metric, NULL);
}

/* The last line of a heading: the unit over the value, and the sign over the percentage. */
static char *
dup_unit_line (TextColumn *column)
{
  const char *unit = column->compare == TEXT_COMPARE_DELTA   ? "delta"
                     : column->compare == TEXT_COMPARE_RATIO ? "ratio"
                     : text_item_is_time (&column->item)     ? "sec."
                                                             : "";
  GString *line = g_string_new (NULL);

  column->value_width = MAX (column->value_width, get_width (unit));
  if (column->item.shows_value)
    g_string_append_printf (line, "%*s", column->value_width, unit);
  if (column->item.shows_percent)
    g_string_append_printf (line, "%*s", PERCENT_WIDTH + column->item.shows_value, "%");
  return g_string_free (line, FALSE);
}

/* Breaks @words into three lines of the column's width, and returns whether they fit. The unit may share the last line
 * with words, unless the column has a percentage. */
static gboolean
wrap_heading (TextColumn *column, char **words, const char *unit_line)
{
  const char *unit = unit_line + strspn (unit_line, " ");

  for (guint i = 1; i < G_N_ELEMENTS (column->lines); i++)
    {
      GString *line = g_string_new (NULL);
      gboolean is_last = i == G_N_ELEMENTS (column->lines) - 1;

      for (; *words != NULL && get_width (line->str) + (line->len > 0) + get_width (*words) <= column->width; words++)
        g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", *words);

      gboolean is_shared = is_last && line->len > 0 && *unit != '\0';
      if (is_last)
        g_string_append_printf (line, "%s%s", is_shared ? " " : "", line->len > 0 ? unit : unit_line);
      g_free (column->lines[i]);
      column->lines[i] = g_string_free (line, FALSE);
      if (is_shared && (column->item.shows_percent || get_width (column->lines[i]) > column->width))
        return FALSE;
    }
  return *words == NULL;
}

/* The name of the run that a column of a comparison is about, or else "". */
static const char *
get_run_name (const TextPrinter *self, const TextColumn *column)
{
  if (self->n_sides == 1 || column->item.metric == NULL)
    return "";
  return strata_profile_get_run (strata_query_get_profile (self->session->sides->pdata[column->side]), 0)->name;
}

static void
lay_out_heading (TextPrinter *self, TextColumn *column, gboolean is_first)
{
  const char *flavor = text_item_get_flavor_name (&column->item);
  g_autofree char *title = strata_text_one_line (column->item.heading);
  g_autofree char *heading = g_strdup_printf ("%.4s%s%s", flavor, *flavor != '\0' ? ". " : "", title);
  g_auto (GStrv) words = g_strsplit (heading, " ", -1);
  g_autofree char *unit_line = dup_unit_line (column);

  column_clear (column);
  column->lines[0] = strata_text_one_line (get_run_name (self, column));
  column->width = MAX (get_width (unit_line), get_width (column->lines[0]));
  while (!wrap_heading (column, words, unit_line))
    column->width++;
  if (column->item.field == TEXT_FIELD_NAME && !is_first)
    {
      g_free (column->lines[1]);
      column->lines[1] = g_strconcat (" ", heading, NULL);
    }
}

/* Pads the cell that begins at @start to @width, and adds the gap before the next column. */
static void
pad (GString *line, gsize start, int width)
{
  g_string_append_printf (line, "%*s" GAP, MAX (0, width - get_width (line->str + start)), "");
}

static void
print_trimmed (TextPrinter *self, GString *line)
{
  text_print (self->session, "%s\n", g_strchomp (line->str));
}

void
text_printer_print_heading (TextPrinter *self, const char *margin)
{
  for (guint i = 0; i < self->columns->len; i++)
    lay_out_heading (self, &g_array_index (self->columns, TextColumn, i), i == 0);
  for (guint n = self->n_sides > 1 ? 0 : 1; n < G_N_ELEMENTS (((TextColumn *) NULL)->lines); n++)
    {
      g_autoptr (GString) line = g_string_new (margin);

      for (guint i = 0; i < self->columns->len; i++)
        {
          const TextColumn *column = &g_array_index (self->columns, TextColumn, i);
          gsize start = line->len;

          pad (g_string_append (line, column->lines[n]), start, column->width);
        }
      print_trimmed (self, line);
    }
}

static void
append_cell (GString *line, const TextColumn *column, TextRows *rows, guint row)
{
  const char *sign = column->compare == TEXT_COMPARE_RATIO ? RATIO_SIGN : "";

  if (column->item.shows_value)
    {
      g_autofree char *value = text_column_format_value (column, rows, row);

      g_string_append_printf (line, "%s%*s", sign, column->value_width - get_width (sign), value);
    }
  if (column->item.shows_percent)
    {
      g_autofree char *percent = format_percent (column, rows, row);

      g_string_append_printf (line, "%*s", PERCENT_WIDTH + column->item.shows_value, percent);
    }
}

void
text_printer_print_row (TextPrinter *self, TextRows *rows, guint row, char mark, const char *name)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      gsize start = line->len;

      if (column->item.field == TEXT_FIELD_NAME)
        g_string_append (g_string_append_c (line, mark), name);
      else if (rows != NULL)
        append_cell (line, column, rows, row);
      if (i < self->columns->len - 1)
        pad (line, start, column->width);
    }
  text_print (self->session, "%s\n", line->str);
}

void
text_printer_print_caption (TextPrinter *self, const char *caption)
{
  gsize width = 0;

  for (guint i = 0; i + 1 < self->columns->len; i++)
    width += g_array_index (self->columns, TextColumn, i).width + strlen (GAP);

  g_autofree char *rule = g_strnfill (width, '=');
  text_print (self->session, "%s %s\n", rule, caption);
}

/* The lines of a list in the separated and HTML print modes. There, each value and each percentage is a cell. */
typedef enum
{
  LINE_RUN,
  LINE_FLAVOR,
  LINE_TITLE,
  LINE_UNIT,
  LINE_VALUES,
} Line;

static char *
dup_cell (const TextPrinter *printer, const TextColumn *column, gboolean percent, Line line, TextRows *rows, guint row)
{
  const TextItem *item = &column->item;
  const char *unit = percent                                 ? "%%"
                     : column->compare == TEXT_COMPARE_DELTA ? "delta"
                     : column->compare == TEXT_COMPARE_RATIO ? "ratio"
                     : text_item_is_time (item)              ? "(sec.)"
                                                             : "";

  switch (line)
    {
    case LINE_RUN:
      return g_strdup (get_run_name (printer, column));
    case LINE_FLAVOR:
      return g_strdup (item->metric != NULL ? text_item_get_flavor_name (item) : item->title);
    case LINE_TITLE:
      return g_strdup (item->metric != NULL ? item->title : "");
    case LINE_UNIT:
      return g_strdup_printf ("%c  %s", column->is_sort ? 'V' : ' ', unit);
    default:
      return g_strchomp ((percent ? format_percent : text_column_format_value) (column, rows, row));
    }
}

static GPtrArray *
list_cells (const TextPrinter *printer, Line line, TextRows *rows, guint row)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < printer->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (printer->columns, TextColumn, i);

      if (column->item.shows_value)
        g_ptr_array_add (cells, dup_cell (printer, column, FALSE, line, rows, row));
      if (column->item.shows_percent)
        g_ptr_array_add (cells, dup_cell (printer, column, TRUE, line, rows, row));
    }
  return cells;
}

static GPtrArray *
list_line (const TextPrinter *printer, TextRows *rows, const GArray *order, guint number)
{
  return list_cells (printer, MIN (number, LINE_VALUES), rows,
                     number >= LINE_VALUES ? g_array_index (order, guint32, number - LINE_VALUES) : STRATA_TOTAL_ROW);
}

static void
print_separated (TextPrinter *self, TextRows *rows, const GArray *order, char separator)
{
  for (guint number = 0; number < LINE_VALUES + order->len; number++)
    {
      g_autoptr (GPtrArray) cells = list_line (self, rows, order, number);

      for (guint i = 0; i < cells->len; i++)
        {
          g_autoptr (GString) cell = g_string_new (cells->pdata[i]);

          g_string_replace (cell, "\"", "\"\"", 0);
          text_print (self->session, "\"%s\"%c", cell->str, i + 1 < cells->len ? separator : '\n');
        }
    }
}

static void
print_html (TextPrinter *self, TextRows *rows, const GArray *order, const char *title)
{
  g_autofree char *escaped_title = g_markup_escape_text (title, -1);

  text_print (self->session,
              "<html><meta charset=\"utf-8\"><title>%s</title>\n<center><h3>%s</h3></center>\n"
              "<style>td { text-align: right; font-family: monospace } td:last-child { text-align: left }</style>\n"
              "<center><table border=1 cellspacing=2>\n",
              escaped_title, escaped_title);
  for (guint number = self->n_sides > 1 ? LINE_RUN : LINE_FLAVOR; number < LINE_VALUES + order->len; number++)
    {
      g_autoptr (GPtrArray) cells = list_line (self, rows, order, number);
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

void
text_printer_print_list (TextPrinter *self, TextRows *rows, const char *title)
{
  text_printer_measure (self, rows);

  g_autoptr (GArray) order = text_rows_list_shown (rows, self->session);
  if (self->session->print_mode == TEXT_PRINT_HTML)
    print_html (self, rows, order, title != NULL ? title : "");
  else if (self->session->print_mode != TEXT_PRINT_PLAIN)
    print_separated (self, rows, order, self->session->print_mode);
  else
    {
      if (title != NULL)
        text_print (self->session, "%s\n\n", title);
      text_printer_print_heading (self, "");
      for (guint i = 0; i < order->len; i++)
        {
          g_autofree char *name = text_rows_dup_name (rows, g_array_index (order, guint32, i));

          text_printer_print_row (self, rows, g_array_index (order, guint32, i), ' ', name);
        }
      text_print (self->session, "\n");
    }
}
