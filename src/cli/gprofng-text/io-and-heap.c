/* Prints I/O by file, and I/O and the heap by call stack. */
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"
#include "cli/gprofng-text/numbers.h"
#include "cli/gprofng-text/table-printer.h"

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

  g_autoptr (TextRows) rows = text_rows_new (session, text_session_get_sides (session), command->view, NULL);
  g_autoptr (TextPrinter) printer =
      text_printer_new (session, TEXT_FLAVORS_EXCLUSIVE, STRATA_KIND_BIT (STRATA_KIND_IO));
  if (rows == NULL)
    return;
  text_rows_set_names (rows, command->view == &strata_descriptors_view ? name_descriptor : NULL, NULL);
  text_printer_print_list (printer, rows, NULL);
}

static char *
name_stack (const StrataTable *table, guint row, gconstpointer data)
{
  return g_strdup_printf ("Stack 0x%08x", strata_table_get_stack (table, row));
}

static TextRows *
compute_sorted_stacks (TextSession *session, const StrataView *view, const TextItem *by)
{
  TextRows *rows = text_rows_new_uncompared (session, view, NULL);

  if (rows == NULL)
    return NULL;
  text_rows_set_names (rows, name_stack, NULL);
  text_rows_sort (rows, by, session->metrics.reversed);
  return rows;
}

static void
print_frames (TextSession *session, const TextRows *rows, guint row)
{
  const StrataTable *table = text_rows_get_table (rows, row, &row);

  if (row != STRATA_TOTAL_ROW)
    text_print_stack (session, table->query, strata_table_get_stack (table, row), 2, FALSE);
}

static void
print_io_sums (TextSession *session, const TextRows *rows, guint row)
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
      gint64 count = text_rows_get_sum (rows, lines[i].count, row);
      g_autofree char *time = text_format_seconds (text_rows_get_sum (rows, lines[i].time, row), 6);

      if (count == 0)
        continue;
      text_print (session, "%s Time=%s (secs.)  ", lines[i].label, time);
      if (lines[i].bytes != NULL)
        text_print (session, "%s Bytes=%" G_GINT64_FORMAT "  ", lines[i].label,
                    text_rows_get_sum (rows, lines[i].bytes, row));
      text_print (session, "%s Count=%" G_GINT64_FORMAT "\n", lines[i].label, count);
    }
}

/* The words and metrics for allocations, and then for leaks. */
static const struct
{
  const char *noun;
  const char *label;
  const char *count;
  const char *bytes;
} blocks[] = { { "Allocation", "Bytes Allocated", "heapalloccnt", "heapallocbytes" },
               { "Leak", "Bytes Leaked", "heapleakcnt", "heapleakbytes" } };

static void
print_heap_sums (TextSession *session, const TextRows *rows, guint row)
{
  for (guint i = 0; i < G_N_ELEMENTS (blocks); i++)
    if (text_rows_get_sum (rows, blocks[i].count, row) > 0)
      text_print (session, "Instances = %" G_GINT64_FORMAT "  %s = %" G_GINT64_FORMAT "\n",
                  text_rows_get_sum (rows, blocks[i].count, row), blocks[i].label,
                  text_rows_get_sum (rows, blocks[i].bytes, row));
}

void
text_print_stacks (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (TextPrinter) printer =
      text_printer_new (session, TEXT_FLAVORS_EXCLUSIVE, STRATA_KIND_BIT (command->variant));
  g_autoptr (TextRows) rows = text_session_has_kind (session, command->variant)
                                  ? compute_sorted_stacks (session, command->view, &printer->sort)
                                  : NULL;
  g_autoptr (GArray) order = rows != NULL ? text_rows_list_shown (rows, session) : NULL;

  for (guint i = 0; order != NULL && i < order->len; i++)
    {
      guint row = g_array_index (order, guint32, i);
      g_autofree char *name = text_rows_dup_name (rows, row);

      text_print (session, "%s%s\n", i > 0 ? "\n" : "", name);
      (command->variant == STRATA_KIND_IO ? print_io_sums : print_heap_sums) (session, rows, row);
      print_frames (session, rows, row);
    }
}

void
text_print_blocks (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  gboolean is_leaks = command->view == &strata_leaks_view;
  const char *noun = blocks[is_leaks].noun, *label = blocks[is_leaks].label;
  const char *count = blocks[is_leaks].count, *bytes = blocks[is_leaks].bytes;
  TextItem by = { .id = bytes, .metric = strata_profile_find_metric (text_session_get_profile (session), bytes) };
  g_autoptr (TextRows) rows =
      text_session_has_kind (session, STRATA_KIND_HEAP) ? compute_sorted_stacks (session, command->view, &by) : NULL;
  guint n_rows;

  if (rows == NULL)
    return;

  const guint32 *order = text_rows_get_children (rows, STRATA_TOTAL_ROW, &n_rows);
  text_print (session,
              "Summary Results: Distinct %ss = %u, Total Instances = %" G_GINT64_FORMAT ", Total %s = %" G_GINT64_FORMAT
              "\n\n",
              noun, n_rows, text_rows_get_sum (rows, count, STRATA_TOTAL_ROW), label,
              text_rows_get_sum (rows, bytes, STRATA_TOTAL_ROW));
  for (guint i = 0; i < n_rows && (session->limit == 0 || i < session->limit); i++)
    {
      text_print (session, "%s #%u, Instances = %" G_GINT64_FORMAT ", %s = %" G_GINT64_FORMAT "\n", noun, i + 1,
                  text_rows_get_sum (rows, count, order[i]), label, text_rows_get_sum (rows, bytes, order[i]));
      print_frames (session, rows, order[i]);
      text_print (session, "\n");
    }
}
