/* Prints callers and callees, and the call tree. */
#include "analysis/code/code-table.h"
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/table-printer.h"

#include <glib/gi18n-lib.h>

#define CALLS_TITLE "Callers and callees sorted by metric: "

static gboolean
is_self (const TextRows *rows, guint row)
{
  const StrataTable *table = text_rows_get_table (rows, row, &row);

  return strata_code_table_get_row (table, row)->type == STRATA_CODE_SELF;
}

static void
print_title (TextPrinter *printer, const char *start)
{
  g_autofree char *title = text_printer_dup_title (printer, start);

  text_print (printer->session, "%s\n", title);
}

/* Leaves out the row of the function's own cost. */
static void
print_top_level (TextPrinter *printer, TextRows *rows)
{
  guint n_rows;
  const guint32 *order = text_rows_get_children (rows, STRATA_TOTAL_ROW, &n_rows);

  for (guint i = 0; i < n_rows; i++)
    if (!is_self (rows, order[i]))
      {
        g_autofree char *name = text_rows_dup_name (rows, order[i]);

        text_printer_print_row (printer, rows, order[i], ' ', name);
      }
}

static void
print_self (TextPrinter *printer, TextRows *callees, char mark, const char *name)
{
  guint row = 0;

  while (row < text_rows_get_n_rows (callees) && !is_self (callees, row))
    row++;
  text_printer_print_row (printer, callees, row < text_rows_get_n_rows (callees) ? row : TEXT_ZERO_ROW, mark, name);
}

/* Prints the callers and callees of @fragment. With @name, that is one function in the list of “callers-callees”.
 * Without, it is a report of its own, with a title and captions. */
static gboolean
print_calls (TextSession *session, const char *const *fragment, const char *name)
{
  g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_ATTRIBUTED, STRATA_ALL_KINDS);
  g_autoptr (TextRows) callers =
      text_rows_new (session, text_session_get_sides (session), &strata_callers_view, fragment);
  g_autoptr (TextRows) callees =
      callers != NULL ? text_rows_new (session, session->sides, &strata_callees_view, fragment) : NULL;

  if (callees == NULL)
    return FALSE;
  text_printer_measure (printer, callers);
  text_printer_measure (printer, callees);
  if (name == NULL)
    print_title (printer, CALLS_TITLE);
  text_print (session, "\n");
  text_printer_print_heading (printer, "");

  if (name == NULL)
    text_printer_print_caption (printer, "Callers");
  print_top_level (printer, callers);
  if (name == NULL)
    {
      text_print (session, "\n");
      text_printer_print_caption (printer, "Stack Fragment");
    }
  for (; name == NULL && fragment[1] != NULL; fragment++)
    text_printer_print_row (printer, NULL, 0, ' ', *fragment);
  print_self (printer, callees, name != NULL ? '*' : ' ', name != NULL ? name : *fragment);
  if (name == NULL)
    {
      text_print (session, "\n");
      text_printer_print_caption (printer, "Callees");
    }
  print_top_level (printer, callees);
  return TRUE;
}

static void
print_calls_of_total (TextSession *session)
{
  g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_ATTRIBUTED, STRATA_ALL_KINDS);
  g_autoptr (TextRows) tree = text_rows_new (session, session->sides, &strata_calltree_view, NULL);

  if (tree == NULL)
    return;
  text_printer_measure (printer, tree);
  text_print (session, "\n");
  text_printer_print_heading (printer, "");
  text_printer_print_row (printer, tree, STRATA_TOTAL_ROW, '*', "<Total>");
  print_top_level (printer, tree);
}

void
text_print_callers (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRows) functions =
      text_rows_new (session, text_session_get_sides (session), &strata_functions_view, NULL);
  g_autoptr (TextPrinter) list = text_printer_new (session, TEXT_FLAVORS_CHOSEN, STRATA_ALL_KINDS);
  g_autoptr (TextPrinter) calls = text_printer_new (session, TEXT_FLAVORS_ATTRIBUTED, STRATA_ALL_KINDS);

  if (functions == NULL)
    return;
  text_rows_sort (functions, &list->sort, session->metrics.reversed);
  print_title (list, "Functions sorted by metric: ");
  print_title (calls, CALLS_TITLE);

  g_autoptr (GArray) order = text_rows_list_shown (functions, session);
  for (guint i = 0; i < order->len && session->error == NULL; i++)
    {
      guint row = g_array_index (order, guint32, i), table_row;
      const StrataTable *table = text_rows_get_table (functions, row, &table_row);
      g_autofree char *name = text_rows_dup_name (functions, row);
      g_autofree char *location = row != STRATA_TOTAL_ROW ? strata_table_dup_location (table, table_row) : NULL;

      if (row == STRATA_TOTAL_ROW)
        print_calls_of_total (session);
      else
        print_calls (session, (const char *const[]){ location, NULL }, name);
    }
  text_print (session, "\n\n");
}

void
text_edit_fragment (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) edited = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint edit = command->variant;

  if (edit != TEXT_FRAGMENT_SINGLE)
    g_ptr_array_extend (edited, session->fragment, (GCopyFunc) (GCallback) g_strdup, NULL);
  if (arguments[0] != NULL)
    g_ptr_array_insert (edited, edit == TEXT_FRAGMENT_PREPEND ? 0 : -1,
                        text_choose_function (session, arguments[0], arguments[1]));
  else if (edited->len > 1)
    g_ptr_array_remove_index (edited, edit == TEXT_FRAGMENT_DROP_FIRST ? 0 : edited->len - 1);
  else
    text_fail (session, _ ("The call fragment must keep at least one function. Start one with “csingle”."));

  if (session->error == NULL && print_calls (session, (const char *const *) edited->pdata, NULL))
    {
      text_print (session, "\n");
      g_ptr_array_unref (session->fragment);
      session->fragment = g_steal_pointer (&edited);
    }
}

/* The rows that are still to be printed at one depth. */
typedef struct
{
  const guint32 *order;
  guint n_left;
  gsize indent;
} Level;

static void
descend (GArray *levels, const TextRows *tree, guint parent, const GString *branches)
{
  Level level = { .indent = branches->len };

  level.order = text_rows_get_children (tree, parent, &level.n_left);
  g_array_append_val (levels, level);
}

void
text_print_tree (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRows) tree = text_rows_new (session, text_session_get_sides (session), command->view, NULL);
  g_autoptr (TextPrinter) printer = text_printer_new (session, TEXT_FLAVORS_ATTRIBUTED, STRATA_ALL_KINDS);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  g_autoptr (GString) line = g_string_new ("  ");

  if (tree == NULL)
    return;
  text_printer_measure (printer, tree);
  text_print (session, "%s", command->text);
  print_title (printer, ". Metric: ");
  text_print (session, "\n");
  text_printer_print_heading (printer, "");
  text_printer_print_row (printer, tree, STRATA_TOTAL_ROW, ' ', "+-<Total>");
  descend (levels, tree, STRATA_TOTAL_ROW, line);

  for (guint n_printed = 1; levels->len > 0 && n_printed != session->limit;)
    {
      Level *level = &g_array_index (levels, Level, levels->len - 1);

      if (level->n_left == 0)
        {
          g_array_set_size (levels, levels->len - 1);
          continue;
        }

      guint row = *level->order++;
      g_autofree char *name = text_rows_dup_name (tree, row);
      g_string_append_printf (g_string_truncate (line, level->indent), "+-%s", name);
      text_printer_print_row (printer, tree, row, ' ', line->str);
      g_string_append (g_string_truncate (line, level->indent), --level->n_left > 0 ? "|  " : "  ");
      descend (levels, tree, row, line);
      n_printed++;
    }
  if (levels->len == 0)
    text_print (session, "\n");
}
