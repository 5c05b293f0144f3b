/* Prints the lists of functions, lines and PCs, and their summaries. */
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/numbers.h"
#include "cli/gprofng-text/table-printer.h"

#include <glib/gi18n-lib.h>

static char *
name_line (const StrataTable *table, guint row, gconstpointer data)
{
  g_autofree char *name = strata_table_dup_name (table, row);
  TextCodeInfo info = text_row_get_code_info (table, row);

  if (info.file == NULL && info.symbol != NULL)
    return g_strdup_printf ("<Function: %s, instructions without line numbers>", name);
  return g_steal_pointer (&name);
}

static TextRows *
compute_code_list (TextSession *session, const StrataView *view)
{
  TextRows *rows = text_rows_new (session, text_session_get_sides (session), view, NULL);

  if (rows != NULL && view == &strata_lines_view)
    text_rows_set_names (rows, name_line, NULL);
  return rows;
}

void
text_print_code_list (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRows) rows = compute_code_list (session, command->view);
  g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_CHOSEN, STRATA_ALL_KINDS);
  g_autofree char *start = g_strconcat (command->text, " sorted by metric: ", NULL);
  g_autofree char *title = text_printer_dup_title (printer, start);

  if (rows != NULL)
    text_printer_print_list (printer, rows, title);
}

/* A summary has a line for both flavors of every metric, whichever were chosen. */
typedef struct
{
  TextSession *session;
  TextRows *rows;
  GArray *columns; /* TextColumn */
  int label_width;
  int value_width;
} Summary;

static void
summary_init (Summary *self, TextSession *session, TextRows *rows)
{
  static const StrataFlavor flavors[] = { STRATA_FLAVOR_EXCLUSIVE, STRATA_FLAVOR_INCLUSIVE };

  *self = (Summary){ session, rows, g_array_new (FALSE, FALSE, sizeof (TextColumn)), strlen ("Mangled Name") };
  for (guint i = 0; i < session->metrics.available->len; i++)
    {
      TextColumn column = { g_array_index (session->metrics.available, TextItem, i) };

      for (guint j = 0; j < G_N_ELEMENTS (flavors) && column.item.metric != NULL; j++)
        {
          column.item.flavor = flavors[j];
          g_array_append_val (self->columns, column);

          g_autofree char *title = text_item_dup_title (&column.item);
          g_autofree char *total = text_column_format_value (&column, rows, STRATA_TOTAL_ROW);
          self->label_width = MAX (self->label_width, (int) strlen (title));
          self->value_width = MAX (self->value_width, (int) strlen (total));
        }
    }
}

static void
print_field (const Summary *self, const char *label, const char *value, int width)
{
  text_print (self->session, "\t");
  text_print_line (self->session, "%*s:%s%*s", self->label_width, label, *value != '\0' ? " " : "", width, value);
}

static void
print_summary (const Summary *self, guint row)
{
  g_autofree char *name = text_rows_dup_name (self->rows, row);
  guint table_row;
  const StrataTable *table = text_rows_get_table (self->rows, row, &table_row);
  TextCodeInfo info = text_row_get_code_info (table, table_row);

  text_print (self->session, "%s\n", name);
  for (guint i = 0; i < self->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (self->columns, TextColumn, i);
      double total = text_rows_get_value (self->rows, &column->item, 0, STRATA_TOTAL_ROW);
      double part = text_rows_get_value (self->rows, &column->item, 0, row);
      g_autofree char *title = text_item_dup_title (&column->item);
      g_autofree char *value = text_column_format_value (column, self->rows, row);
      g_autofree char *percent = text_format_decimal (total > 0 ? 100 * part / total : 0, 1);
      g_autofree char *both = g_strdup_printf ("%*s (%5s%%)", self->value_width, value, percent);

      print_field (self, title, both, 0);
    }

  g_autofree char *size = g_strdup_printf ("%" G_GUINT64_FORMAT, info.size);
  g_autofree char *address = text_column_format_value (&(TextColumn){ { TEXT_FIELD_ADDRESS } }, self->rows, row);
  g_autofree char *file = text_session_name_file (
      self->session, info.object != NULL && info.object->path != NULL ? info.object->path : "(unknown)");
  const char *object = info.object == NULL                  ? NULL
                       : info.object->recorded_path != NULL ? info.object->recorded_path
                                                            : info.object->name;
  print_field (self, "Size", size, self->value_width);
  print_field (self, "PC Address", address, 0);
  print_field (self, "Source File", info.file != NULL ? info.file : "(unknown)", 0);
  print_field (self, "Object File", file, 0);
  print_field (self, "Load Object", object != NULL ? object : row == STRATA_TOTAL_ROW ? "<Total>" : "<Unknown>", 0);
  print_field (self, "Mangled Name", info.symbol != NULL && g_str_has_prefix (info.symbol, "_Z") ? info.symbol : "", 0);
  print_field (self, "Aliases", "", 0);
}

/* Finds the first row, in sorted order, of a function that @arguments name. */
static gboolean
find_single (TextSession *session, TextRows *rows, const char *const *arguments, guint *found)
{
  g_autofree char *name = text_choose_function (session, arguments[0], arguments[1]);
  guint n_rows;
  const guint32 *order = text_rows_get_children (rows, STRATA_TOTAL_ROW, &n_rows);

  *found = STRATA_TOTAL_ROW;
  if (name == NULL || g_str_equal (name, "<Total>"))
    return name != NULL;
  for (guint i = 0; i < n_rows; i++)
    {
      guint row;
      const StrataTable *table = text_rows_get_table (rows, *found = order[i], &row);

      if (text_row_is_function (table, row, name))
        return TRUE;
    }
  return text_fail (session, _ ("No event has the function “%s” on its stack."), name);
}

void
text_print_summaries (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRows) rows = compute_code_list (session, command->view);
  g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_CHOSEN, STRATA_ALL_KINDS);
  Summary summary;
  guint single;

  if (rows == NULL)
    return;
  text_rows_sort (rows, &printer->sort, session->metrics.reversed);
  summary_init (&summary, session, rows);
  if (arguments[0] == NULL)
    {
      g_autoptr (GArray) order = text_rows_list_shown (rows, session);
      g_autofree char *title = text_printer_dup_title (printer, "");

      text_print (session, "%s sorted by metric: %s\n", command->text, title);
      for (guint i = 0; i < order->len; i++)
        {
          text_print (session, "\n");
          print_summary (&summary, g_array_index (order, guint32, i));
        }
    }
  else if (find_single (session, rows, arguments, &single))
    print_summary (&summary, single);
  g_array_unref (summary.columns);
}
