/* The lists of functions, lines and PCs, and their summaries. */

#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/grid.h"
#include "cli/gprofng-text/places.h"

#include <glib/gi18n-lib.h>

static char *
name_line (const StrataTable *table, guint row, gconstpointer data)
{
  g_autofree char *name = strata_table_dup_name (table, row);
  TextPlace place = text_place_of_row (table, row);

  if (place.file == NULL && place.symbol != NULL)
    return g_strdup_printf ("<Function: %s, instructions without line numbers>", name);
  return g_steal_pointer (&name);
}

static TextRanking *
rank (TextSession *session, const char *view)
{
  TextRanking *ranking = text_ranking_new (session, text_session_get_sides (session), view, NULL);

  if (ranking != NULL && g_str_equal (view, "lines"))
    text_ranking_set_names (ranking, name_line, NULL);
  return ranking;
}

void
text_print_code_list (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRanking) ranking = rank (session, command->name);
  g_autoptr (TextGrid) grid = text_grid_new (session, 0, STRATA_ALL_KINDS);
  g_autofree char *start = g_strconcat (command->text, " sorted by metric: ", NULL);
  g_autofree char *title = text_grid_dup_title (grid, start);

  if (ranking != NULL)
    text_grid_print_list (grid, ranking, title);
}

/* A summary has a line for both flavors of every metric, whichever were chosen. */
typedef struct
{
  TextSession *session;
  TextRanking *ranking;
  GArray *columns; /* TextColumn */
  int label_width;
  int value_width;
} Summary;

static void
summary_init (Summary *self, TextSession *session, TextRanking *ranking)
{
  *self = (Summary){ session, ranking, g_array_new (FALSE, FALSE, sizeof (TextColumn)), strlen ("Mangled Name") };
  for (guint i = 0; i < session->metrics.available->len; i++)
    {
      TextColumn column = { g_array_index (session->metrics.available, TextItem, i) };

      for (const char *flavor = "ei"; *flavor != '\0' && column.item.metric != NULL; flavor++)
        {
          column.item.flavor = *flavor;
          g_array_append_val (self->columns, column);

          g_autofree char *title = text_item_dup_title (&column.item);
          g_autofree char *total = text_grid_format_value (&column, ranking, STRATA_TOTAL_ROW);
          self->label_width = MAX (self->label_width, (int) strlen (title));
          self->value_width = MAX (self->value_width, (int) strlen (total));
        }
    }
}

static void
print_fact (const Summary *self, const char *label, const char *value, int width)
{
  text_print (self->session, "\t");
  text_print_line (self->session, "%*s:%s%*s", self->label_width, label, *value != '\0' ? " " : "", width, value);
}

static void
print_summary (const Summary *self, guint row)
{
  g_autofree char *name = text_ranking_dup_name (self->ranking, row);
  guint table_row;
  const StrataTable *table = text_ranking_get_table (self->ranking, row, &table_row);
  TextPlace place = text_place_of_row (table, table_row);

  text_print (self->session, "%s\n", name);
  for (guint i = 0; i < self->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      double total = text_ranking_get_value (self->ranking, &column->item, 0, STRATA_TOTAL_ROW);
      double part = text_ranking_get_value (self->ranking, &column->item, 0, row);
      g_autofree char *title = text_item_dup_title (&column->item);
      g_autofree char *value = text_grid_format_value (column, self->ranking, row);
      g_autofree char *percent = text_format_decimal (total > 0 ? 100 * part / total : 0, 1);
      g_autofree char *both = g_strdup_printf ("%*s (%5s%%)", self->value_width, value, percent);

      print_fact (self, title, both, 0);
    }

  g_autofree char *size = g_strdup_printf ("%" G_GUINT64_FORMAT, place.size);
  g_autofree char *address = text_grid_format_value (&(TextColumn){ { TEXT_FIELD_ADDRESS } }, self->ranking, row);
  g_autofree char *file = text_session_name_file (
      self->session, place.object != NULL && place.object->path != NULL ? place.object->path : "(unknown)");
  const char *object = place.object == NULL                  ? NULL
                       : place.object->recorded_path != NULL ? place.object->recorded_path
                                                             : place.object->name;
  print_fact (self, "Size", size, self->value_width);
  print_fact (self, "PC Address", address, 0);
  print_fact (self, "Source File", place.file != NULL ? place.file : "(unknown)", 0);
  print_fact (self, "Object File", file, 0);
  print_fact (self, "Load Object", object != NULL ? object : row == STRATA_TOTAL_ROW ? "<Total>" : "<Unknown>", 0);
  print_fact (self, "Mangled Name", place.symbol != NULL && g_str_has_prefix (place.symbol, "_Z") ? place.symbol : "",
              0);
  print_fact (self, "Aliases", "", 0);
}

/* The costliest of the functions that @arguments name. */
static gboolean
find_single (TextSession *session, TextRanking *ranking, const char *const *arguments, guint *found)
{
  g_autofree char *name = text_choose_function (session, arguments[0], arguments[1]);
  guint n_rows;
  const guint32 *rows = text_ranking_get_children (ranking, STRATA_TOTAL_ROW, &n_rows);

  *found = STRATA_TOTAL_ROW;
  if (name == NULL || g_str_equal (name, "<Total>"))
    return name != NULL;
  for (guint i = 0; i < n_rows; i++)
    {
      guint row;
      const StrataTable *table = text_ranking_get_table (ranking, *found = rows[i], &row);

      if (text_row_is_function (table, row, name))
        return TRUE;
    }
  return text_fail (session, _ ("No event has the function “%s” on its stack."), name);
}

void
text_print_summaries (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRanking) ranking = rank (session, command->text);
  g_autoptr (TextGrid) grid = text_grid_new (session, 0, STRATA_ALL_KINDS);
  Summary summary;
  guint single;

  if (ranking == NULL)
    return;
  text_ranking_sort (ranking, &grid->sort, session->metrics.reversed);
  summary_init (&summary, session, ranking);
  if (arguments[0] == NULL)
    {
      g_autoptr (GArray) rows = text_list_rows (session, ranking);
      g_autofree char *title = text_grid_dup_title (grid, "");

      text_print (session, "%s sorted by metric: %s\n",
                  g_str_equal (command->text, "functions") ? "Functions" : "Objects", title);
      for (guint i = 0; i < rows->len; i++)
        {
          text_print (session, "\n");
          print_summary (&summary, g_array_index (rows, guint32, i));
        }
    }
  else if (find_single (session, ranking, arguments, &single))
    print_summary (&summary, single);
  g_array_unref (summary.columns);
}
