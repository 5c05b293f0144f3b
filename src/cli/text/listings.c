/* Annotated source and disassembly. */
#include "analysis/code/listing.h"
#include "cli/text/commands.h"
#include "cli/text/grid.h"
#include "cli/text/places.h"
#include "profile/text.h"

#include <math.h>

#define ONE(value) ((const char *const[]){ value, NULL })

static void
print_origin (TextSession *session, const char *label, const char *path, const char *found)
{
  g_autofree char *name = g_path_get_basename (path != NULL ? path : "(unknown)");

  if (found == NULL || g_strcmp0 (found, path) == 0)
    text_print_line (session, "%s: %s", label, path != NULL ? path : name);
  else
    text_print_line (session, "%s: %s (found as %s)", label, name, found);
}

static void
print_origins (TextSession *session, const StrataListing *listing)
{
  const StrataProfile *profile = text_session_get_profile (session);
  const char *found = NULL;

  for (guint i = 0; i < profile->objects->len; i++)
    if (g_strcmp0 (strata_profile_get_object (profile, i)->name, listing->object) == 0)
      found = strata_profile_get_object (profile, i)->path;
  print_origin (session, "Source file", listing->file, listing->found);
  print_origin (session, "Object file", listing->object, found);
  print_origin (session, "Load Object", listing->object, found);
  text_print (session, "\n");
}

/* A row is hot if it has the threshold's share of the largest value in any column. */
static guint8 *
find_hot_rows (const TextGrid *grid, TextRanking *ranking, guint threshold)
{
  guint n_rows = text_ranking_get_n_rows (ranking);
  guint8 *hot = g_new0 (guint8, n_rows + 1);

  for (guint i = 0; i < grid->columns->len; i++)
    {
      const TextColumn *column = &g_array_index (grid->columns, TextColumn, i);
      double largest = 0;

      for (guint row = 0; row < n_rows && column->item.metric != NULL; row++)
        largest = fmax (largest, text_ranking_get_value (ranking, &column->item, 0, row));
      for (guint row = 0; row < n_rows && largest > 0; row++)
        hot[row] |= 100 * text_ranking_get_value (ranking, &column->item, 0, row) >= threshold * largest;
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
      return g_strdup_printf ("%*s. %s", digits, line, text);
    case STRATA_LISTING_INSTRUCTION:
      return g_strdup_printf ("%*s[%*s] %8" G_GINT64_MODIFIER "x:  %s", digits + 2, "", digits, line, row->offset,
                              text);
    case STRATA_LISTING_HEADING:
      return g_strdup_printf ("%*s<Function: %s>", digits + 2, "", text);
    default:
      return g_strdup_printf ("%*s%s", digits + 2, "", text);
    }
}

static gboolean
has_values (const TextGrid *grid, TextRanking *ranking, guint row)
{
  for (guint i = 0; i < grid->columns->len; i++)
    if (g_array_index (grid->columns, TextColumn, i).item.metric != NULL)
      return !isnan (text_ranking_get_value (ranking, &g_array_index (grid->columns, TextColumn, i).item, 0, row));
  return FALSE;
}

static void
print_rows (TextSession *session, TextRanking *ranking, const StrataListing *listing, guint threshold)
{
  g_autoptr (TextGrid) grid = text_grid_new_for_listing (session);
  g_autofree guint8 *hot = find_hot_rows (grid, ranking, threshold);
  guint last_line = 0;
  int digits = 1;

  for (guint row = 0; row < listing->rows->len; row++)
    last_line = MAX (last_line, strata_listing_get_row (listing, row)->line);
  for (; last_line >= 10; last_line /= 10)
    digits++;
  text_grid_measure (grid, ranking);
  text_grid_print_heading (grid, "   ");
  for (guint row = 0; row < listing->rows->len; row++)
    {
      g_autofree char *text = describe_row (strata_listing_get_row (listing, row), digits + 4);

      text_print (session, "%s", hot[row] ? "## " : "   ");
      text_grid_print_row (grid, has_values (grid, ranking, row) ? ranking : NULL, row, ' ', text);
    }
  text_print (session, "\n");
}

void
text_print_listing (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  gboolean is_source = command->variant == TEXT_NUMBER_LINE_THRESHOLD;
  g_autofree char *name = text_choose_function (session, arguments[0], arguments[1]);

  if (name == NULL || !text_session_set (session, STRATA_SETTING_SCOPE, ONE (is_source ? "file" : "function"))
      || !text_session_set (session, STRATA_SETTING_INTERLEAVE, ONE ("on")))
    return;

  g_autoptr (TextRanking) ranking = text_ranking_new_uncompared (session, command->text, ONE (name));
  guint total;
  const StrataListing *listing =
      ranking != NULL ? strata_listing_get (text_ranking_get_table (ranking, STRATA_TOTAL_ROW, &total)) : NULL;
  if (listing == NULL)
    return;
  print_origins (session, listing);
  print_rows (session, ranking, listing, session->thresholds[command->variant]);
}
