/* Callers and callees, and the call tree. */
#include "analysis/code/code-table.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/grid.h"
#include "cli/gprofng-text/places.h"

#include <glib/gi18n-lib.h>

#define CALLS_TITLE "Callers and callees sorted by metric: "

static gboolean
is_self (const TextRanking *ranking, guint row)
{
  const StrataTable *table = text_ranking_get_table (ranking, row, &row);

  return strata_code_table_get_row (table, row)->type == STRATA_CODE_SELF;
}

static void
print_title (TextGrid *grid, const char *start)
{
  g_autofree char *title = text_grid_dup_title (grid, start);

  text_print (grid->session, "%s\n", title);
}

/* Prints the top level, but for the function's own cost. */
static void
print_neighbours (TextGrid *grid, TextRanking *ranking)
{
  guint n_rows;
  const guint32 *rows = text_ranking_get_children (ranking, STRATA_TOTAL_ROW, &n_rows);

  for (guint i = 0; i < n_rows; i++)
    if (!is_self (ranking, rows[i]))
      {
        g_autofree char *name = text_ranking_dup_name (ranking, rows[i]);

        text_grid_print_row (grid, ranking, rows[i], ' ', name);
      }
}

static void
print_self (TextGrid *grid, TextRanking *callees, char mark, const char *name)
{
  guint row = 0;

  while (row < text_ranking_get_n_rows (callees) && !is_self (callees, row))
    row++;
  text_grid_print_row (grid, callees, row < text_ranking_get_n_rows (callees) ? row : TEXT_ZERO_ROW, mark, name);
}

/* Prints all around one function if @name is given, and else around a fragment under captions. */
static gboolean
print_calls (TextSession *session, const char *const *fragment, const char *name)
{
  g_autoptr (TextGrid) grid = text_grid_new (session, 'a', STRATA_ALL_KINDS);
  g_autoptr (TextRanking) callers = text_ranking_new (session, text_session_get_sides (session), "callers", fragment);
  g_autoptr (TextRanking) callees =
      callers != NULL ? text_ranking_new (session, session->sides, "callees", fragment) : NULL;

  if (callees == NULL)
    return FALSE;
  text_grid_measure (grid, callers);
  text_grid_measure (grid, callees);
  if (name == NULL)
    print_title (grid, CALLS_TITLE);
  text_print (session, "\n");
  text_grid_print_heading (grid, "");

  if (name == NULL)
    text_grid_print_caption (grid, "Callers");
  print_neighbours (grid, callers);
  if (name == NULL)
    {
      text_print (session, "\n");
      text_grid_print_caption (grid, "Stack Fragment");
    }
  for (; name == NULL && fragment[1] != NULL; fragment++)
    text_grid_print_row (grid, NULL, 0, ' ', *fragment);
  print_self (grid, callees, name != NULL ? '*' : ' ', name != NULL ? name : *fragment);
  if (name == NULL)
    {
      text_print (session, "\n");
      text_grid_print_caption (grid, "Callees");
    }
  print_neighbours (grid, callees);
  return TRUE;
}

static void
print_calls_of_total (TextSession *session)
{
  g_autoptr (TextGrid) grid = text_grid_new (session, 'a', STRATA_ALL_KINDS);
  g_autoptr (TextRanking) tree = text_ranking_new (session, session->sides, "calltree", NULL);

  if (tree == NULL)
    return;
  text_grid_measure (grid, tree);
  text_print (session, "\n");
  text_grid_print_heading (grid, "");
  text_grid_print_row (grid, tree, STRATA_TOTAL_ROW, '*', "<Total>");
  print_neighbours (grid, tree);
}

void
text_print_callers (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextRanking) functions = text_ranking_new (session, text_session_get_sides (session), "functions", NULL);
  g_autoptr (TextGrid) list = text_grid_new (session, 0, STRATA_ALL_KINDS);
  g_autoptr (TextGrid) calls = text_grid_new (session, 'a', STRATA_ALL_KINDS);

  if (functions == NULL)
    return;
  text_ranking_sort (functions, &list->sort, session->metrics.reversed);
  print_title (list, "Functions sorted by metric: ");
  print_title (calls, CALLS_TITLE);

  g_autoptr (GArray) rows = text_list_rows (session, functions);
  for (guint i = 0; i < rows->len && session->error == NULL; i++)
    {
      guint row = g_array_index (rows, guint32, i), table_row;
      const StrataTable *table = text_ranking_get_table (functions, row, &table_row);
      g_autofree char *name = text_ranking_dup_name (functions, row);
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
  const guint32 *rows;
  guint n_left;
  gsize indent;
} Level;

static void
descend (GArray *levels, const TextRanking *tree, guint parent, const GString *branches)
{
  Level level = { .indent = branches->len };

  level.rows = text_ranking_get_children (tree, parent, &level.n_left);
  g_array_append_val (levels, level);
}

void
text_print_tree (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const char *view = command->variant ? "opcodes" : "calltree";
  g_autoptr (TextRanking) tree = text_ranking_new (session, text_session_get_sides (session), view, NULL);
  g_autoptr (TextGrid) grid = text_grid_new (session, 'a', STRATA_ALL_KINDS);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  g_autoptr (GString) line = g_string_new ("  ");

  if (tree == NULL)
    return;
  text_grid_measure (grid, tree);
  text_print (session, "%s", command->text);
  print_title (grid, ". Metric: ");
  text_print (session, "\n");
  text_grid_print_heading (grid, "");
  text_grid_print_row (grid, tree, STRATA_TOTAL_ROW, ' ', "+-<Total>");
  descend (levels, tree, STRATA_TOTAL_ROW, line);

  for (guint n_printed = 1; levels->len > 0 && n_printed != session->limit;)
    {
      Level *level = &g_array_index (levels, Level, levels->len - 1);

      if (level->n_left == 0)
        {
          g_array_set_size (levels, levels->len - 1);
          continue;
        }

      guint row = *level->rows++;
      g_autofree char *name = text_ranking_dup_name (tree, row);
      g_string_append_printf (g_string_truncate (line, level->indent), "+-%s", name);
      text_grid_print_row (grid, tree, row, ' ', line->str);
      g_string_append (g_string_truncate (line, level->indent), --level->n_left > 0 ? "|  " : "  ");
      descend (levels, tree, row, line);
      n_printed++;
    }
  if (levels->len == 0)
    text_print (session, "\n");
}
