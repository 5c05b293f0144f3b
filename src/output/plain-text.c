/* Aligned columns for people. The name comes last, so that a long one pushes nothing aside. */
#include "output/cells.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Deeper rows state their depth instead, or the text would grow with its square. */
#define MAX_INDENT 60

typedef struct
{
  const StrataColumn *column;
  gboolean is_share;
  glong width;
} Field;

typedef struct
{
  FILE *stream;
  const StrataTable *table;
  GArray *fields;
  glong name_width; /* for a list of facts, which has its names first; else 0 */
  GString *cells;   /* each ends in a 0. They are kept from measuring, since formatting is most of the work. */
  const char *next_cell;
} Writer;

static glong
width_of (const char *text)
{
  glong width = 0;

  for (const char *c = text; *c != '\0'; c = g_utf8_next_char (c))
    {
      gunichar character = (guchar) *c < 0x80 ? (guchar) *c : g_utf8_get_char (c);

      width += character < 0x300 ? 1 : g_unichar_iszerowidth (character) ? 0 : g_unichar_iswide (character) ? 2 : 1;
    }
  return width;
}

static char *
dup_title (const Field *field)
{
  return strata_text_one_line (field->is_share ? "%" : field->column->title);
}

static char *
dup_cell (const Writer *self, const Field *field, guint row)
{
  if (field->is_share)
    {
      double share = strata_table_get_share (self->table, field->column, row);

      return isnan (share) ? g_strdup ("") : strata_format_share (share);
    }

  g_autofree char *text = strata_table_format_cell (self->table, field->column, row);
  return strata_table_is_dimmed (self->table, field->column, row) ? g_strconcat ("~", text, NULL)
                                                                  : g_steal_pointer (&text);
}

static char *
dup_name (const Writer *self, guint row)
{
  g_autofree char *name = strata_table_dup_name (self->table, row);

  return strata_text_one_line (name);
}

static const char *
take_cell (Writer *self)
{
  const char *text = self->next_cell;

  self->next_cell += strlen (text) + 1;
  return text;
}

static void
measure_row (guint row, guint depth, gpointer data)
{
  Writer *self = data;

  if (self->name_width > 0)
    {
      g_autofree char *name = dup_name (self, row);

      self->name_width = MAX (self->name_width, width_of (name));
    }
  for (guint i = 0; i < self->fields->len; i++)
    {
      Field *field = &g_array_index (self->fields, Field, i);
      g_autofree char *text = dup_cell (self, field, row);

      field->width = MAX (field->width, width_of (text));
      g_string_append_len (self->cells, text, (gssize) strlen (text) + 1);
    }
}

static void
write_spaces (glong n, FILE *stream)
{
  while (n-- > 0)
    putc_unlocked (' ', stream);
}

static void
write_field (const Writer *self, const Field *field, const char *text)
{
  glong padding = MAX (field->width - width_of (text), 0);
  gboolean is_text = field->column->unit == STRATA_UNIT_TEXT;

  write_spaces (is_text ? 0 : padding, self->stream);
  fputs_unlocked (text, self->stream);
  write_spaces (is_text ? padding + 2 : 2, self->stream);
}

static void
write_fact (guint row, guint depth, gpointer data)
{
  Writer *self = data;
  g_autofree char *name = dup_name (self, row);
  g_autoptr (GString) line = g_string_new (NULL);

  g_string_printf (line, "%s%*s", name, (int) (self->name_width - width_of (name)), "");
  for (guint i = 0; i < self->fields->len; i++)
    g_string_append_printf (line, "  %s", take_cell (self));
  fprintf (self->stream, "%s\n", g_strchomp (line->str));
}

static void
write_row (guint row, guint depth, gpointer data)
{
  Writer *self = data;
  g_autofree char *name = dup_name (self, row);

  for (guint i = 0; i < self->fields->len; i++)
    write_field (self, &g_array_index (self->fields, Field, i), take_cell (self));
  write_spaces (2 * MIN (depth, MAX_INDENT), self->stream);
  if (depth > MAX_INDENT)
    fprintf (self->stream, "[%u] ", depth + 1);
  fputs_unlocked (name, self->stream);
  putc_unlocked ('\n', self->stream);
}

static void
add_field (GArray *fields, const StrataColumn *column, gboolean is_share)
{
  Field field = { column, is_share };
  g_autofree char *title = dup_title (&field);

  field.width = width_of (title);
  g_array_append_val (fields, field);
}

/* Names in @unmeasured the columns that are left out for want of data, so that their absence is not read as 0. */
static GArray *
choose_fields (const StrataReport *report, GString *unmeasured)
{
  const StrataTable *table = strata_order_get_table (report->order);
  const StrataColumn *leading = table->sort != NULL ? table->sort : strata_table_find_leading_column (table);
  g_autoptr (GArray) columns = strata_report_list_columns (report);
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (Field));

  for (guint i = 0; i < columns->len; i++)
    {
      StrataShownColumn shown = g_array_index (columns, StrataShownColumn, i);
      gboolean is_attribute = (shown.column->flags & STRATA_COLUMN_ATTRIBUTE) != 0;
      gboolean was_chosen = report->columns != NULL && !is_attribute;
      gboolean has_total = !isnan (strata_table_get_real (table, shown.column, STRATA_TOTAL_ROW));

      if (!was_chosen && shown.column != leading && (shown.column->flags & STRATA_COLUMN_HIDDEN))
        continue;
      if (!was_chosen && shown.column != leading && strata_table_column_is_empty (table, shown.column))
        {
          if (!has_total && !is_attribute && !(shown.column->flags & STRATA_COLUMN_NO_SHARE))
            g_string_append_printf (unmeasured, "%s%s", unmeasured->len > 0 ? ", " : "", shown.column->title);
          continue;
        }
      if (report->columns == NULL && shown.column == leading
          && !isnan (strata_table_get_share (table, leading, STRATA_TOTAL_ROW)))
        shown.show |= STRATA_SHOW_PERCENT;
      if (shown.show & STRATA_SHOW_VALUE)
        add_field (fields, shown.column, FALSE);
      if (shown.show & STRATA_SHOW_PERCENT)
        add_field (fields, shown.column, TRUE);
    }
  return fields;
}

static gboolean
has_total (const Writer *self)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (!isnan (strata_table_get_real (self->table, g_array_index (self->fields, Field, i).column, STRATA_TOTAL_ROW)))
      return TRUE;
  return FALSE;
}

static void
write_line (const char *text, FILE *stream)
{
  g_autofree char *line = strata_text_one_line (text);

  fprintf (stream, "%s\n", line);
}

static void
write_rows (const StrataReport *report, Writer *self)
{
  gboolean with_total = report->rows == NULL && self->name_width == 0 && has_total (self);
  g_autoptr (GString) cells = self->cells = g_string_new (NULL);

  if (with_total)
    measure_row (STRATA_TOTAL_ROW, 0, self);
  strata_report_walk (report, measure_row, self);
  self->next_cell = cells->str;
  if (self->name_width > 0)
    {
      strata_report_walk (report, write_fact, self);
      return;
    }
  for (guint i = 0; i < self->fields->len; i++)
    {
      g_autofree char *title = dup_title (&g_array_index (self->fields, Field, i));

      write_field (self, &g_array_index (self->fields, Field, i), title);
    }
  write_line (_ ("Name"), self->stream);
  if (with_total)
    write_row (STRATA_TOTAL_ROW, 0, self);
  strata_report_walk (report, write_row, self);
}

static void
write_table (const StrataReport *report, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);
  g_autoptr (GString) unmeasured = g_string_new (NULL);
  g_autoptr (GArray) fields = choose_fields (report, unmeasured);
  Writer self = { stream, table, fields, g_str_equal (table->row_kind->id, "fact") };
  const char *gap = table->n_rows > 0 ? "\n" : "";

  if (report->heading != NULL)
    write_line (report->heading, stream);
  if (table->n_rows > 0)
    write_rows (report, &self);
  else if (strata_warnings_get_length (table->warnings) == 0)
    write_line (_ ("No rows."), stream);
  if (unmeasured->len > 0 && report->rows == NULL && table->n_rows > 0)
    {
      g_autofree char *line = g_strdup_printf (_ ("Not recorded: %s"), unmeasured->str);

      fputs (gap, stream);
      write_line (line, stream);
      gap = "";
    }
  for (guint i = 0; i < strata_warnings_get_length (table->warnings); i++)
    if (strata_warnings_get (table->warnings, i)->severity == STRATA_SEVERITY_NOTE)
      {
        fputs (gap, stream);
        write_line (strata_warnings_get (table->warnings, i)->message, stream);
        gap = "";
      }
}

static void
write_text (const StrataReport *report, FILE *stream)
{
  write_table (report, stream);
  for (guint i = 0; report->details != NULL && i < report->details->len; i++)
    {
      StrataReport detail = strata_report_for_detail (report->details->pdata[i]);

      fputc ('\n', stream);
      write_table (&detail, stream);
      strata_order_unref (detail.order);
    }
}

const StrataTableFormat strata_text_format = { "text", N_ ("Plain Text"), "txt", write_text };
