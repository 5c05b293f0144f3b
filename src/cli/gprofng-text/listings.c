/* Prints annotated source and disassembly. */
#include "analysis/code/listing.h"
#include "base/text.h"
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/table-printer.h"
#include "symbols/debug-info.h"

#include <math.h>

#define INDENT "        "

static void
print_path (TextSession *session, const char *label, const char *path, const char *found)
{
  g_autofree char *name = g_path_get_basename (path != NULL ? path : "(unknown)");
  g_autofree char *found_name = found != NULL ? text_session_name_file (session, found) : NULL;

  if (found == NULL || g_strcmp0 (found, path) == 0)
    text_print_line (session, "%s: %s", label, path != NULL ? path : name);
  else
    text_print_line (session, "%s: %s (found as %s)", label, name, found_name);
}

static void
print_paths (TextSession *session, const StrataListing *listing)
{
  const StrataProfile *profile = text_session_get_profile (session);
  const char *found = NULL;

  for (guint i = 0; i < profile->objects->len; i++)
    if (g_strcmp0 (strata_profile_get_object (profile, i)->name, listing->object) == 0)
      found = strata_profile_get_object (profile, i)->path;
  print_path (session, "Source file", listing->file, listing->found);
  print_path (session, "Object file", listing->object, found);
  print_path (session, "Load Object", listing->object, found);
  text_print (session, "\n");
}

/* A row is hot if it has more than the threshold's share of the largest value in any column. */
static guint8 *
find_hot_rows (const TextPrinter *printer, TextRows *rows, guint threshold)
{
  guint n_rows = text_rows_get_n_rows (rows);
  guint8 *hot = g_new0 (guint8, n_rows + 1);

  for (guint i = 0; i < printer->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (printer->columns, TextColumn, i);
      double largest = 0;

      for (guint row = 0; row < n_rows && column->item.metric != NULL; row++)
        largest = fmax (largest, text_rows_get_value (rows, &column->item, 0, row));
      for (guint row = 0; row < n_rows && largest > 0; row++)
        {
          double value = text_rows_get_value (rows, &column->item, 0, row);

          hot[row] |= value == largest || 100 * value > threshold * largest;
        }
    }
  return hot;
}

/* Tabs stay, since they are the source's own indentation. */
static char *
describe_row (const StrataListingRow *row, int digits)
{
  g_auto (GStrv) parts = g_strsplit (row->text, "\t", -1);

  for (char **part = parts; *part != NULL; part++)
    {
      g_autofree char *raw = *part;

      *part = strata_text_one_line (raw);
    }

  g_autofree char *text = g_strjoinv ("\t", parts);
  g_autofree char *line = row->line > 0 ? g_strdup_printf ("%u", row->line) : g_strdup ("?");
  switch (row->kind)
    {
    case STRATA_LISTING_SOURCE:
      return g_strdup_printf ("%6s. %s", line, text);
    case STRATA_LISTING_INSTRUCTION:
      return g_strdup_printf (INDENT "[%*s] %8" G_GINT64_MODIFIER "x:  %s", digits, line, row->address, text);
    case STRATA_LISTING_HEADING:
      return g_strdup_printf (INDENT "<Function: %s>", text);
    default:
      return g_strdup_printf (INDENT "%s", text);
    }
}

/* Maps line numbers of @file to the names of the recorded functions that start there. */
static GHashTable *
find_function_starts (TextSession *session, StrataQuery *query, const char *file)
{
  GHashTable *starts = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (StrataTable) functions = text_session_compute (session, query, &strata_functions_view, NULL);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));

  for (guint row = 0; functions != NULL && row < functions->n_rows; row++)
    {
      TextCodeInfo info = text_row_get_code_info (functions, row);

      if (info.binary == NULL || info.symbol == NULL || g_strcmp0 (info.file, file) != 0)
        continue;
      strata_binary_find_positions (info.binary, info.address, positions);
      g_hash_table_insert (starts, GUINT_TO_POINTER (g_array_index (positions, StrataPosition, 0).line),
                           strata_table_dup_name (functions, row));
    }
  return starts;
}

static void
print_row (TextPrinter *printer, TextRows *rows, guint row, const StrataListingRow *listed, int digits, gboolean is_hot)
{
  g_autofree char *text = describe_row (listed, digits);

  text_print (printer->session, "%s", is_hot ? "## " : "   ");
  text_printer_print_row (printer, rows, row, ' ', text);
}

static void
print_rows (TextSession *session, TextRows *rows, const StrataTable *table, gboolean is_source)
{
  const StrataListing *listing = strata_listing_get (table);
  guint threshold = session->thresholds[is_source ? TEXT_NUMBER_LINE_THRESHOLD : TEXT_NUMBER_INSTRUCTION_THRESHOLD];
  g_autoptr (TextPrinter) printer = text_printer_new_for_listing (session);
  g_autofree guint8 *hot = find_hot_rows (printer, rows, threshold);
  g_autoptr (GHashTable) starts = is_source ? find_function_starts (session, table->query, listing->file) : NULL;
  guint last_line = 0;

  for (guint row = 0; row < listing->rows->len; row++)
    last_line = MAX (last_line, strata_listing_get_row (listing, row)->line);

  int digits = g_snprintf (NULL, 0, "%u", last_line);
  text_printer_measure (printer, rows);
  text_printer_print_heading (printer, "   ");
  for (guint row = 0; row < listing->rows->len; row++)
    {
      const StrataListingRow *listed = strata_listing_get_row (listing, row);
      gboolean is_line = is_source && listed->kind == STRATA_LISTING_SOURCE;
      StrataListingRow heading = { STRATA_LISTING_HEADING, !is_source && row == 0 ? listing->title : NULL };
      gboolean has_values = is_line ? listed->function != STRATA_NONE : listed->kind == STRATA_LISTING_INSTRUCTION;

      if (is_line)
        heading.text = g_hash_table_lookup (starts, GUINT_TO_POINTER (listed->line));
      if (heading.text != NULL)
        print_row (printer, NULL, row, &heading, digits, FALSE);
      print_row (printer, has_values ? rows : NULL, row, listed, digits, has_values && hot[row]);
    }
  text_print (session, "\n");
}

/* Returns the function to list. If the argument names a source file, that is any function in the file. */
static char *
choose_subject (TextSession *session, const char *const *arguments)
{
  g_autofree char *name = text_choose_function (session, arguments[0], arguments[1]);
  g_autofree char *ending = g_strconcat ("/", arguments[0], NULL);
  g_autoptr (StrataPathsHandle) handle =
      strata_paths_handle_new (text_session_get_profile (session), session->settings);
  StrataPaths *paths = strata_paths_handle_load (handle, NULL, NULL);
  g_autoptr (GArray) functions = name != NULL ? strata_paths_find_functions (paths, name) : NULL;
  const char *file;
  guint line;

  for (guint32 node = 1; functions != NULL && functions->len == 0 && node < strata_paths_get_n_nodes (paths); node++)
    if (strata_paths_get_line (paths, node, &file, &line)
        && (g_str_equal (file, arguments[0]) || g_str_has_suffix (file, ending)))
      return strata_paths_dup_unique_name (paths, strata_paths_get_function (paths, node));
  return g_steal_pointer (&name);
}

void
text_print_listing (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  gboolean is_source = command->view == &strata_source_view;
  g_autofree char *name = choose_subject (session, arguments);

  if (name == NULL || !text_session_set (session, STRATA_SETTING_SCOPE, TEXT_ONE (is_source ? "file" : "function"))
      || !text_session_set (session, STRATA_SETTING_INTERLEAVE, TEXT_ONE ("on")))
    return;

  g_autoptr (TextRows) rows = text_rows_new_uncompared (session, command->view, TEXT_ONE (name));
  if (rows == NULL)
    return;

  const StrataTable *table = text_rows_get_table (rows, STRATA_TOTAL_ROW, &(guint){ 0 });
  print_paths (session, strata_listing_get (table));
  print_rows (session, rows, table, is_source);
}
