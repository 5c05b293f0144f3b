/* I/O by file, and I/O and the heap by call stack. */
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/grid.h"
#include "cli/gprofng-text/places.h"

static char *
name_descriptor (const StrataTable *table, guint row, gconstpointer data)
{
  const StrataProfile *profile = strata_query_get_profile (table->query);
  const StrataDescriptor *descriptor = strata_profile_get_descriptor (profile, table->keys[row]);
  const char *name = strata_profile_get_file (profile, descriptor->file)->name;

  if (descriptor->fd < 0)
    return g_strdup_printf ("%s (IOVFD=%u)", name, descriptor->number);
  return g_strdup_printf ("%s (IOVFD=%u, FD=%d)", name, descriptor->number, descriptor->fd);
}

void
text_print_io_list (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  if (!text_session_has_kind (session, STRATA_KIND_IO))
    return;

  g_autoptr (TextRanking) ranking = text_ranking_new (session, text_session_get_sides (session), command->text, NULL);
  g_autoptr (TextGrid) grid = text_grid_new (session, 'e', STRATA_KIND_BIT (STRATA_KIND_IO));
  if (ranking == NULL)
    return;
  text_ranking_set_names (ranking, command->variant ? name_descriptor : NULL, NULL);
  text_grid_print_list (grid, ranking, NULL);
}

static char *
name_stack (const StrataTable *table, guint row, gconstpointer data)
{
  return g_strdup_printf ("Stack 0x%08x", strata_table_get_stack (table, row));
}

static TextRanking *
rank_stacks (TextSession *session, const char *view, const TextItem *by)
{
  TextRanking *ranking = text_ranking_new_uncompared (session, view, NULL);

  if (ranking == NULL)
    return NULL;
  text_ranking_set_names (ranking, name_stack, NULL);
  text_ranking_sort (ranking, by, session->metrics.reversed);
  return ranking;
}

static void
print_frames (TextSession *session, const TextRanking *ranking, guint row)
{
  const StrataTable *table = text_ranking_get_table (ranking, row, &row);

  if (row != STRATA_TOTAL_ROW)
    text_print_stack (session, table->query, strata_table_get_stack (table, row), 2, FALSE);
}

static void
print_io_sums (TextSession *session, const TextRanking *ranking, guint row)
{
  static const struct
  {
    const char *label;
    const char *time;
    const char *count;
    const char *bytes;
  } lines[] = { { "Write", "iowritetime", "iowritecnt", "iowritebytes" },
                { "Read", "ioreadtime", "ioreadcnt", "ioreadbytes" },
                { "Other I/O", "ioothertime", "ioothercnt" },
                { "I/O Error", "ioerrortime", "ioerrorcnt" } };

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      gint64 count = text_ranking_get_sum (ranking, lines[i].count, row);
      g_autofree char *time = text_format_seconds (text_ranking_get_sum (ranking, lines[i].time, row), 6);

      if (count == 0)
        continue;
      text_print (session, "%s Time=%s (secs.)  ", lines[i].label, time);
      if (lines[i].bytes != NULL)
        text_print (session, "%s Bytes=%" G_GINT64_FORMAT "  ", lines[i].label,
                    text_ranking_get_sum (ranking, lines[i].bytes, row));
      text_print (session, "%s Count=%" G_GINT64_FORMAT "\n", lines[i].label, count);
    }
}

/* For allocations, then for leaks. */
static const struct
{
  const char *noun;
  const char *label;
  const char *count;
  const char *bytes;
} blocks[] = { { "Allocation", "Bytes Allocated", "heapalloccnt", "heapallocbytes" },
               { "Leak", "Bytes Leaked", "heapleakcnt", "heapleakbytes" } };

static void
print_heap_sums (TextSession *session, const TextRanking *ranking, guint row)
{
  for (guint i = 0; i < G_N_ELEMENTS (blocks); i++)
    if (text_ranking_get_sum (ranking, blocks[i].count, row) > 0)
      text_print (session, "Instances = %" G_GINT64_FORMAT "  %s = %" G_GINT64_FORMAT "\n",
                  text_ranking_get_sum (ranking, blocks[i].count, row), blocks[i].label,
                  text_ranking_get_sum (ranking, blocks[i].bytes, row));
}

void
text_print_stacks (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextGrid) grid = text_grid_new (session, 'e', STRATA_KIND_BIT (command->variant));
  g_autoptr (TextRanking) ranking =
      text_session_has_kind (session, command->variant) ? rank_stacks (session, command->text, &grid->sort) : NULL;
  g_autoptr (GArray) rows = ranking != NULL ? text_list_rows (session, ranking) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      guint row = g_array_index (rows, guint32, i);
      g_autofree char *name = text_ranking_dup_name (ranking, row);

      text_print (session, "%s%s\n", i > 0 ? "\n" : "", name);
      (command->variant == STRATA_KIND_IO ? print_io_sums : print_heap_sums) (session, ranking, row);
      print_frames (session, ranking, row);
    }
}

void
text_print_blocks (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const char *noun = blocks[command->variant].noun, *label = blocks[command->variant].label;
  const char *count = blocks[command->variant].count, *bytes = blocks[command->variant].bytes;
  TextItem by = { .id = bytes, .metric = strata_profile_find_metric (text_session_get_profile (session), bytes) };
  g_autoptr (TextRanking) ranking =
      text_session_has_kind (session, STRATA_KIND_HEAP) ? rank_stacks (session, command->text, &by) : NULL;
  guint n_rows;

  if (ranking == NULL)
    return;

  const guint32 *rows = text_ranking_get_children (ranking, STRATA_TOTAL_ROW, &n_rows);
  text_print (session,
              "Summary Results: Distinct %ss = %u, Total Instances = %" G_GINT64_FORMAT ", Total %s = %" G_GINT64_FORMAT
              "\n\n",
              noun, n_rows, text_ranking_get_sum (ranking, count, STRATA_TOTAL_ROW), label,
              text_ranking_get_sum (ranking, bytes, STRATA_TOTAL_ROW));
  for (guint i = 0; i < n_rows && (session->limit == 0 || i < session->limit); i++)
    {
      text_print (session, "%s #%u, Instances = %" G_GINT64_FORMAT ", %s = %" G_GINT64_FORMAT "\n", noun, i + 1,
                  text_ranking_get_sum (ranking, count, rows[i]), label,
                  text_ranking_get_sum (ranking, bytes, rows[i]));
      print_frames (session, ranking, rows[i]);
      text_print (session, "\n");
    }
}
