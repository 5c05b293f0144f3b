#include "output/report.h"

#include "output/save.h"
#include "output/stream.h"

GArray *
strata_report_list_columns (const StrataReport *report)
{
  const StrataTable *table = strata_order_get_table (report->order);

  if (report->columns != NULL)
    return g_array_ref (report->columns);

  GArray *columns = g_array_new (FALSE, FALSE, sizeof (StrataShownColumn));
  for (guint i = 0; i < table->columns->len; i++)
    {
      StrataShownColumn shown = { table->columns->pdata[i], STRATA_SHOW_VALUE };

      g_array_append_val (columns, shown);
    }
  return columns;
}

void
strata_report_walk (const StrataReport *report, StrataRowFunc func, gpointer data)
{
  if (report->rows == NULL)
    strata_order_walk (report->order, func, data);
  for (guint i = 0; report->rows != NULL && i < report->rows->len; i++)
    func (g_array_index (report->rows, guint, i), 0, data);
}

gboolean
strata_report_has_more_pages (const StrataReport *report)
{
  return report->pages != NULL && strata_event_pages_has_more (report->pages);
}

void
strata_report_for_each_page (const StrataReport *report, FILE *stream, StrataPageFunc func, gpointer data)
{
  func (report, data);
  while (strata_report_has_more_pages (report) && !strata_stream_has_ended (stream))
    {
      g_autoptr (StrataOrder) order = strata_event_pages_next (report->pages);
      g_autoptr (GArray) columns = strata_shown_columns_move (report->columns, strata_order_get_table (order));

      func (&(StrataReport){ order, columns }, data);
    }
}

typedef struct
{
  FILE *stream;
  StrataReportRowFunc func;
  gpointer data;
  const StrataTable *table;
  const GArray *columns;
} RowWalk;

static void
visit_row (guint row, guint depth, gpointer data)
{
  const RowWalk *walk = data;

  if (!ferror_unlocked (walk->stream))
    walk->func (&(StrataReportRow){ walk->table, walk->columns, row, depth }, walk->data);
}

static void
visit_page (const StrataReport *page, gpointer data)
{
  RowWalk walk = *(const RowWalk *) data;
  g_autoptr (GArray) columns = strata_report_list_columns (page);

  walk.table = strata_order_get_table (page->order);
  walk.columns = columns;
  strata_report_walk (page, visit_row, &walk);
}

void
strata_report_for_each_row (const StrataReport *report, FILE *stream, StrataReportRowFunc func, gpointer data)
{
  strata_report_for_each_page (report, stream, visit_page, &(RowWalk){ stream, func, data });
}

gboolean
strata_report_is_tree (const StrataReport *report)
{
  return report->rows == NULL && strata_order_get_table (report->order)->parents != NULL;
}

StrataReport
strata_report_for_detail (const StrataDetail *detail)
{
  StrataOrderSpec spec = detail->is_histogram ? (StrataOrderSpec){ 0 } : strata_order_spec_for (detail->table);

  spec.limit = detail->limit;
  return (StrataReport){ .order = strata_order_compute (detail->table, &spec, NULL, NULL), .heading = detail->title };
}

GArray *
strata_shown_columns_move (const GArray *columns, const StrataTable *table)
{
  GArray *moved = columns != NULL ? g_array_copy ((GArray *) columns) : NULL;

  for (guint i = 0; moved != NULL && i < moved->len; i++)
    {
      StrataShownColumn *shown = &g_array_index (moved, StrataShownColumn, i);

      shown->column = strata_table_find_keyed_column (table, &shown->column->key);
      g_assert (shown->column != NULL);
    }
  return moved;
}

char *
strata_report_to_string (const StrataReport *report, const StrataTableFormat *format)
{
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream (&text, &size);

  format->write (report, stream);
  fclose (stream);
  return text;
}

typedef struct
{
  const StrataReport *report;
  const StrataTableFormat *format;
} Saving;

static gboolean
write_report (FILE *stream, gpointer data, GError **error)
{
  const Saving *saving = data;

  saving->format->write (saving->report, stream);
  return TRUE;
}

gboolean
strata_report_save (const StrataReport *report, const StrataTableFormat *format, const char *path, StrataInputs *inputs,
                    GError **error)
{
  return strata_save (path, inputs, write_report, &(Saving){ report, format }, error);
}
