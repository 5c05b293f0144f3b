#include "output/cells.h"

#include "output/stream.h"

#include <math.h>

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

const char *
strata_column_get_unit_id (const StrataColumn *column)
{
  static const char *const ids[] = {
    [STRATA_UNIT_COUNT] = "count", [STRATA_UNIT_NS] = "ns",           [STRATA_UNIT_BYTES] = "bytes",
    [STRATA_UNIT_TIME] = "ns",     [STRATA_UNIT_NUMBER] = "number",   [STRATA_UNIT_ADDRESS] = "address",
    [STRATA_UNIT_RATIO] = "ratio", [STRATA_UNIT_PERCENT] = "percent", [STRATA_UNIT_OTHER] = "count",
    [STRATA_UNIT_TEXT] = "text",
  };

  return column->unit == STRATA_UNIT_OTHER && column->unit_name != NULL ? column->unit_name : ids[column->unit];
}

const char *
strata_cell_print_number (const StrataTable *table, const StrataColumn *column, guint row, StrataNumberText buffer)
{
  gint64 value = strata_table_get_value (table, column, row);
  double real = strata_table_get_real (table, column, row);

  if (!isfinite (real))
    return NULL;
  if (real == 0 && column->unit != STRATA_UNIT_ADDRESS)
    return "0";
  if (column->unit == STRATA_UNIT_ADDRESS)
    g_snprintf (buffer, sizeof (StrataNumberText), "0x%" G_GINT64_MODIFIER "x", value);
  else if (column->values != NULL || (column->unit == STRATA_UNIT_NS && value != STRATA_NOT_RECORDED))
    g_snprintf (buffer, sizeof (StrataNumberText), "%" G_GINT64_FORMAT, value);
  else
    g_ascii_formatd (buffer, sizeof (StrataNumberText), "%.15g", real);
  return buffer;
}

const char *
strata_cell_print_percent (const StrataTable *table, const StrataColumn *column, guint row, StrataNumberText buffer)
{
  double share = strata_table_get_share (table, column, row);

  return isfinite (share) ? g_ascii_formatd (buffer, sizeof (StrataNumberText), "%.6g", 100 * share) : NULL;
}
