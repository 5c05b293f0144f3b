#include "output/json.h"

#include "analysis/table/parts.h"
#include "analysis/table/view.h"
#include "output/cell-numbers.h"
#include "output/report.h"

#include <glib/gi18n-lib.h>

#define REPORT_VERSION 1

typedef struct
{
  FILE *stream;
  gboolean is_tree;
  guint n_open; /* rows whose children are being written */
  gboolean is_first;
} Writer;

void
strata_json_write_string (const char *text, FILE *stream)
{
  g_autofree char *valid = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  putc_unlocked ('"', stream);
  for (const guchar *c = (const guchar *) (valid != NULL ? valid : text); *c != '\0'; c++)
    {
      if (*c == '"' || *c == '\\')
        putc_unlocked ('\\', stream);
      if (*c < ' ' || *c == 0x7f)
        fprintf (stream, "\\u%04x", *c);
      else if (*c == 0xc2 && c[1] < 0xa0)
        fprintf (stream, "\\u%04x", *++c);
      else
        putc_unlocked (*c, stream);
    }
  putc_unlocked ('"', stream);
}

static void
write_key (const char *separator, const char *key, FILE *stream)
{
  fputs_unlocked (separator, stream);
  strata_json_write_string (key, stream);
  fputs_unlocked (": ", stream);
}

static void
write_member (const char *separator, const char *key, const char *text, FILE *stream)
{
  write_key (separator, key, stream);
  if (text != NULL)
    strata_json_write_string (text, stream);
  else
    fputs_unlocked ("null", stream);
}

static void
write_cells (const Writer *self, const StrataReportRow *row, const char *separator)
{
  for (guint i = 0; i < row->columns->len; i++, separator = ", ")
    {
      const StrataColumn *column = g_array_index (row->columns, StrataShownColumn, i).column;
      StrataNumberText buffer;
      const char *number = strata_cell_print_number (row->table, column, row->index, buffer);
      g_autofree char *text = column->dup_text != NULL && row->index != STRATA_TOTAL_ROW
                                  ? column->dup_text (row->table, column, row->index)
                                  : NULL;

      if (number == NULL || column->unit == STRATA_UNIT_ADDRESS)
        write_member (separator, column->id, number != NULL ? number : text, self->stream);
      else
        {
          write_key (separator, column->id, self->stream);
          fputs_unlocked (number, self->stream);
        }
    }
}

static void
close_rows (Writer *self, guint depth)
{
  for (; self->n_open > depth; self->n_open--)
    {
      fputs_unlocked ("]}", self->stream);
      self->is_first = FALSE;
    }
}

static void
write_row (const StrataReportRow *row, gpointer data)
{
  Writer *self = data;
  g_autofree char *name = strata_table_dup_name (row->table, row->index);

  close_rows (self, row->depth);
  write_member (self->is_first ? "\n    {" : ",\n    {", "name", name, self->stream);
  if (strata_table_has_labels (row->table))
    {
      g_autofree char *label = strata_table_dup_label (row->table, row->index);

      write_member (", ", "label", label, self->stream);
    }
  write_cells (self, row, ", ");
  fputs_unlocked (self->is_tree ? ", \"children\": [" : "}", self->stream);
  self->n_open += self->is_tree;
  self->is_first = self->is_tree;
}

static const char *
get_unit_id (const StrataColumn *column)
{
  static const char *const ids[] = {
    [STRATA_UNIT_COUNT] = "count", [STRATA_UNIT_NS] = "ns",           [STRATA_UNIT_BYTES] = "bytes",
    [STRATA_UNIT_TIME] = "ns",     [STRATA_UNIT_NUMBER] = "number",   [STRATA_UNIT_ADDRESS] = "address",
    [STRATA_UNIT_RATIO] = "ratio", [STRATA_UNIT_PERCENT] = "percent", [STRATA_UNIT_OTHER] = "count",
    [STRATA_UNIT_TEXT] = "text",
  };

  return column->unit == STRATA_UNIT_OTHER && column->unit_name != NULL ? column->unit_name : ids[column->unit];
}

static void
write_table (const StrataReport *report, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);
  g_autoptr (GArray) columns = strata_report_list_columns (report);
  Writer self = { stream, strata_report_is_tree (report), 0, TRUE };

  fputs_unlocked (",\n  \"columns\": [", stream);
  for (guint i = 0; i < columns->len; i++)
    {
      const StrataColumn *column = g_array_index (columns, StrataShownColumn, i).column;
      const StrataColumn *whole = strata_table_find_whole (table, column);

      write_member (i == 0 ? "\n    {" : ",\n    {", "id", column->id, stream);
      write_member (", ", "title", column->title, stream);
      write_member (", ", "unit", get_unit_id (column), stream);
      if (whole != NULL)
        write_member (", ", "part_of", whole->id, stream);
      putc_unlocked ('}', stream);
    }
  fputs_unlocked ("],\n  \"total\": {", stream);
  write_cells (&self, &(StrataReportRow){ table, columns, STRATA_TOTAL_ROW }, "");
  fputs_unlocked ("},\n  \"rows\": [", stream);
  strata_report_for_each_row (report, stream, write_row, &self);
  close_rows (&self, 0);
  putc_unlocked (']', stream);
}

static void
write_details (GPtrArray *details, FILE *stream)
{
  fputs_unlocked (",\n  \"details\": [", stream);
  for (guint i = 0; i < details->len; i++)
    {
      const StrataDetail *detail = details->pdata[i];
      StrataReport report = strata_report_for_detail (detail);

      write_member (i == 0 ? "\n  {" : ",\n  {", "id", detail->id, stream);
      write_member (", ", "title", detail->title, stream);
      write_table (&report, stream);
      putc_unlocked ('}', stream);
      strata_order_unref (report.order);
    }
  putc_unlocked (']', stream);
}

static void
write_messages (const char *key, GPtrArray *warnings, gboolean notes, FILE *stream)
{
  const char *separator = "\n    {";

  write_key (",\n  ", key, stream);
  putc_unlocked ('[', stream);
  for (guint i = 0; i < warnings->len; i++)
    {
      const StrataWarning *warning = warnings->pdata[i];

      if ((warning->severity == STRATA_SEVERITY_NOTE) != notes)
        continue;
      write_member (separator, "code", warning->code, stream);
      write_member (", ", "message", warning->message, stream);
      putc_unlocked ('}', stream);
      separator = ",\n    {";
    }
  putc_unlocked (']', stream);
}

static void
write_json (const StrataReport *report, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);

  fprintf (stream, "{\n  \"version\": %d", REPORT_VERSION);
  write_member (",\n  ", "view", table->view != NULL ? table->view->id : "", stream);
  if (report->heading != NULL)
    write_member (",\n  ", "heading", report->heading, stream);
  write_table (report, stream);
  if (report->details != NULL)
    write_details (report->details, stream);

  /* The warnings come last, because naming the rows can add to them. */
  g_autoptr (GPtrArray) warnings = strata_table_list_warnings (table);
  write_messages ("warnings", warnings, FALSE, stream);
  write_messages ("notes", warnings, TRUE, stream);
  fputs_unlocked ("\n}\n", stream);
}

const StrataTableFormat strata_json_format = { "json", N_ ("JSON"), "json", write_json };
