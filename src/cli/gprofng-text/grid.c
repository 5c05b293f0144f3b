#include "cli/gprofng-text/grid.h"

#include "base/text.h"

#define PERCENT_WIDTH 6
#define GAP "  "
#define RATIO_SIGN "x "

static void
column_clear (gpointer data)
{
  TextColumn *column = data;

  for (guint i = 0; i < G_N_ELEMENTS (column->lines); i++)
    g_clear_pointer (&column->lines[i], g_free);
}

TextGrid *
text_grid_new (TextSession *session, char flavor, StrataKinds kinds)
{
  g_autoptr (GArray) items = text_metrics_project (&session->metrics, flavor, kinds);
  TextGrid *self = g_new (TextGrid, 1);

  *self = (TextGrid){ session, g_array_new (FALSE, FALSE, sizeof (TextColumn)), text_session_count_sides (session),
                      flavor != 0 ? text_metrics_find_sort (&session->metrics, items) : session->metrics.sort };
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

TextGrid *
text_grid_new_for_listing (TextSession *session)
{
  TextGrid *self = text_grid_new (session, 0, STRATA_ALL_KINDS);

  for (guint i = self->columns->len; i-- > 0;)
    if (g_array_index (self->columns, TextColumn, i).side > 0
        || g_array_index (self->columns, TextColumn, i).item.metric == NULL)
      g_array_remove_index (self->columns, i);
  g_array_append_vals (self->columns, &(TextColumn){ { TEXT_FIELD_NAME, "name", "", "", .shows_value = TRUE } }, 1);
  self->n_sides = 1;
  return self;
}

void
text_grid_free (TextGrid *self)
{
  g_array_unref (self->columns);
  g_free (self);
}

static int
get_width (const char *text)
{
  return (int) g_utf8_strlen (text, -1);
}

static void
measure_cell (TextColumn *column, TextRanking *ranking, guint row)
{
  g_autofree char *text = text_grid_format_value (column, ranking, row);
  int before = column->form == TEXT_COMPARE_RATIO ? get_width (RATIO_SIGN) : column->item.field == TEXT_FIELD_NAME;

  column->value_width = MAX (column->value_width, before + get_width (text));
}

void
text_grid_measure (TextGrid *self, TextRanking *ranking)
{
  text_ranking_sort (ranking, &self->sort, self->session->metrics.reversed);
  for (guint i = 0; i < self->columns->len; i++)
    {
      TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      /* No part is wider than its total, and the last name needs no width. */
      gboolean total_suffices = column->item.metric != NULL
                                    ? column->form < TEXT_COMPARE_DELTA
                                    : column->item.field == TEXT_FIELD_NAME && i == self->columns->len - 1;

      measure_cell (column, ranking, STRATA_TOTAL_ROW);
      for (guint row = 0; !total_suffices && row < text_ranking_get_n_rows (ranking); row++)
        measure_cell (column, ranking, row);
    }
}

char *
text_grid_dup_title (const TextGrid *self, const char *start)
{
  g_autofree char *metric = text_item_dup_title (&self->sort);

  return g_strconcat (start, self->session->metrics.reversed ? "-" : "", metric, NULL);
}

/* The last line of a heading: the unit over the value, and the sign over the percentage. */
static char *
dup_unit_line (TextColumn *column)
{
  const char *unit = column->form == TEXT_COMPARE_DELTA   ? "delta"
                     : column->form == TEXT_COMPARE_RATIO ? "ratio"
                     : text_item_is_time (&column->item)  ? "sec."
                                                          : "";
  GString *line = g_string_new (NULL);

  column->value_width = MAX (column->value_width, get_width (unit));
  if (column->item.shows_value)
    g_string_append_printf (line, "%*s", column->value_width, unit);
  if (column->item.shows_percent)
    g_string_append_printf (line, "%*s", PERCENT_WIDTH + column->item.shows_value, "%");
  return g_string_free (line, FALSE);
}

/* Breaks @words into three lines of the column's width. The unit may share the last, unless there is a percentage. */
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

static void
lay_out (TextGrid *self, TextColumn *column, gboolean is_first)
{
  const char *flavor = text_item_get_flavor_name (&column->item);
  g_autofree char *title = strata_text_one_line (column->item.heading);
  g_autofree char *heading = g_strdup_printf ("%.4s%s%s", flavor, *flavor != '\0' ? ". " : "", title);
  g_auto (GStrv) words = g_strsplit (heading, " ", -1);
  g_autofree char *unit_line = dup_unit_line (column);
  const char *run = "";

  if (self->n_sides > 1 && column->item.metric != NULL)
    run = strata_profile_get_run (strata_query_get_profile (self->session->sides->pdata[column->side]), 0)->name;
  column_clear (column);
  column->lines[0] = strata_text_one_line (run);
  column->width = MAX (get_width (unit_line), get_width (column->lines[0]));
  while (!wrap_heading (column, words, unit_line))
    column->width++;
  if (column->item.field == TEXT_FIELD_NAME && !is_first)
    {
      g_free (column->lines[1]);
      column->lines[1] = g_strconcat (" ", heading, NULL);
    }
}

/* Starts the next column. */
static void
pad (GString *line, gsize start, int width)
{
  g_string_append_printf (line, "%*s" GAP, MAX (0, width - get_width (line->str + start)), "");
}

static void
print_trimmed (TextGrid *self, GString *line)
{
  text_print (self->session, "%s\n", g_strchomp (line->str));
}

void
text_grid_print_heading (TextGrid *self, const char *margin)
{
  for (guint i = 0; i < self->columns->len; i++)
    lay_out (self, &g_array_index (self->columns, TextColumn, i), i == 0);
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
append_cell (GString *line, const TextColumn *column, TextRanking *ranking, guint row)
{
  const char *sign = column->form == TEXT_COMPARE_RATIO ? RATIO_SIGN : "";

  if (column->item.shows_value)
    {
      g_autofree char *value = text_grid_format_value (column, ranking, row);

      g_string_append_printf (line, "%s%*s", sign, column->value_width - get_width (sign), value);
    }
  if (column->item.shows_percent)
    {
      g_autofree char *percent = text_grid_format_percent (column, ranking, row);

      g_string_append_printf (line, "%*s", PERCENT_WIDTH + column->item.shows_value, percent);
    }
}

void
text_grid_print_row (TextGrid *self, TextRanking *ranking, guint row, char mark, const char *name)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      gsize start = line->len;

      if (column->item.field == TEXT_FIELD_NAME)
        g_string_append (g_string_append_c (line, mark), name);
      else if (ranking != NULL)
        append_cell (line, column, ranking, row);
      if (i < self->columns->len - 1)
        pad (line, start, column->width);
    }
  text_print (self->session, "%s\n", line->str);
}

void
text_grid_print_caption (TextGrid *self, const char *caption)
{
  gsize width = 0;

  for (guint i = 0; i + 1 < self->columns->len; i++)
    width += g_array_index (self->columns, TextColumn, i).width + strlen (GAP);

  g_autofree char *rule = g_strnfill (width, '=');
  text_print (self->session, "%s %s\n", rule, caption);
}

GArray *
text_list_rows (const TextSession *session, const TextRanking *ranking)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_rows;
  const guint32 *sorted = text_ranking_get_children (ranking, STRATA_TOTAL_ROW, &n_rows);

  g_array_append_vals (rows, sorted, n_rows);
  g_array_insert_vals (rows, session->metrics.reversed ? n_rows : 0, &(guint32){ STRATA_TOTAL_ROW }, 1);
  return session->limit > 0 ? g_array_set_size (rows, MIN (rows->len, session->limit)) : rows;
}

void
text_grid_print_list (TextGrid *self, TextRanking *ranking, const char *title)
{
  text_grid_measure (self, ranking);

  g_autoptr (GArray) rows = text_list_rows (self->session, ranking);
  if (self->session->print_mode == TEXT_PRINT_HTML)
    text_grid_print_html (self, ranking, rows, title != NULL ? title : "");
  else if (self->session->print_mode != TEXT_PRINT_PLAIN)
    text_grid_print_separated (self, ranking, rows, self->session->print_mode);
  else
    {
      if (title != NULL)
        text_print (self->session, "%s\n\n", title);
      text_grid_print_heading (self, "");
      for (guint i = 0; i < rows->len; i++)
        {
          g_autofree char *name = text_ranking_dup_name (ranking, g_array_index (rows, guint32, i));

          text_grid_print_row (self, ranking, g_array_index (rows, guint32, i), ' ', name);
        }
      text_print (self->session, "\n");
    }
}
