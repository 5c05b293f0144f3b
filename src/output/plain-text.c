/* Reports as aligned columns of text, for people to read. The name comes last, so that a long one pushes nothing
 * aside. */
#include "base/parallel.h"
#include "base/text.h"
#include "base/units.h"
#include "output/report.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Rows deeper than this print their depth as a number. Otherwise the text would grow with the square of the depth. */
#define MAX_INDENT 60
/* Rows are formatted on all cores, a block at a time. Only one round's lines are in memory at once. */
#define ROWS_PER_BLOCK 128
#define BLOCKS_PER_ROUND 32

typedef struct
{
  const StrataColumn *column;
  gboolean is_share;
  const StrataColumnKey *key; /* finds the column again in the table of each page */
  glong width;
} Field;

typedef struct
{
  guint row;
  guint depth;
} Line;

typedef struct
{
  Line lines[ROWS_PER_BLOCK];
  guint n_lines;
  GString *cells; /* the texts, each ending in a NUL; kept from measuring, since formatting is most of the work */
} Block;

typedef struct
{
  FILE *stream;
  const StrataTable *table;
  GArray *fields;
  gboolean has_begun;
  gboolean is_properties; /* a list of facts has its names first */
  glong name_width;       /* only for a list of facts */
  GArray *blocks;
  GMutex widths_lock;
  guint round_start;
  GString *round[BLOCKS_PER_ROUND];
} Writer;

static glong
width_of (const char *text)
{
  glong width = 0;

  while (text[width] != '\0' && (guchar) text[width] < 0x80)
    width++;
  for (const char *c = text + width; *c != '\0'; c = g_utf8_next_char (c))
    {
      gunichar character = g_utf8_get_char (c);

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
  g_autofree char *name = strata_table_dup_label (self->table, row), *line = strata_text_one_line (name);
  guint indent = strata_table_get_indent (self->table, row);

  return indent > 0 ? g_strdup_printf ("%*s%s", 2 * (int) indent, "", line) : g_steal_pointer (&line);
}

static void
add_line (guint row, guint depth, gpointer data)
{
  GArray *blocks = data;

  if (blocks->len == 0 || g_array_index (blocks, Block, blocks->len - 1).n_lines == ROWS_PER_BLOCK)
    g_array_set_size (blocks, blocks->len + 1);

  Block *block = &g_array_index (blocks, Block, blocks->len - 1);
  block->lines[block->n_lines++] = (Line){ row, depth };
}

static void
measure_block (guint index, guint worker, gpointer data)
{
  Writer *self = data;
  Block *block = &g_array_index (self->blocks, Block, index);
  Field *fields = (Field *) self->fields->data;
  g_autofree glong *widths = g_new0 (glong, self->fields->len + 1);
  glong name_width = 0;

  block->cells = g_string_new (NULL);
  for (const Line *line = block->lines; line < block->lines + block->n_lines; line++)
    {
      g_autofree char *name = self->is_properties ? dup_name (self, line->row) : NULL;

      name_width = MAX (name_width, name != NULL ? width_of (name) : 0);
      for (guint i = 0; i < self->fields->len; i++)
        {
          g_autofree char *text = dup_cell (self, &fields[i], line->row);

          widths[i] = MAX (widths[i], width_of (text));
          g_string_append_len (block->cells, text, (gssize) strlen (text) + 1);
        }
    }
  g_mutex_lock (&self->widths_lock);
  self->name_width = MAX (self->name_width, name_width);
  for (guint i = 0; i < self->fields->len; i++)
    fields[i].width = MAX (fields[i].width, widths[i]);
  g_mutex_unlock (&self->widths_lock);
}

static const char *
take_cell (const char **cells)
{
  const char *text = *cells;

  *cells += strlen (text) + 1;
  return text;
}

static void
append_spaces (GString *out, glong n)
{
  while (n-- > 0)
    g_string_append_c (out, ' ');
}

static void
append_field (GString *out, const Field *field, const char *text)
{
  glong padding = MAX (field->width - width_of (text), 0);
  gboolean is_text = field->column->unit == STRATA_UNIT_TEXT;

  append_spaces (out, is_text ? 0 : padding);
  g_string_append (out, text);
  append_spaces (out, is_text ? padding + 2 : 2);
}

static void
append_fact (GString *out, const Writer *self, const Line *line, const char **cells)
{
  g_autofree char *name = dup_name (self, line->row);
  g_autoptr (GString) text = g_string_new (name);

  append_spaces (text, self->name_width - width_of (name));
  for (guint i = 0; i < self->fields->len; i++)
    g_string_append_printf (text, "  %s", take_cell (cells));
  g_string_append (out, g_strchomp (text->str));
}

static void
append_row (GString *out, const Writer *self, const Line *line, const char **cells)
{
  g_autofree char *name = dup_name (self, line->row);

  for (guint i = 0; i < self->fields->len; i++)
    append_field (out, &g_array_index (self->fields, Field, i), take_cell (cells));
  append_spaces (out, 2 * MIN (line->depth, MAX_INDENT));
  if (line->depth > MAX_INDENT)
    g_string_append_printf (out, "[%u] ", line->depth + 1);
  g_string_append (out, name);
}

static void
format_block (guint index, guint worker, gpointer data)
{
  Writer *self = data;
  Block *block = &g_array_index (self->blocks, Block, self->round_start + index);
  g_autoptr (GString) cells = g_steal_pointer (&block->cells);
  const char *next_cell = cells->str;
  GString *out = self->round[index] = g_string_new (NULL);

  for (guint i = 0; i < block->n_lines; i++)
    {
      (self->is_properties ? append_fact : append_row) (out, self, &block->lines[i], &next_cell);
      g_string_append_c (out, '\n');
    }
}

static void
add_field (GArray *fields, const StrataColumn *column, gboolean is_share)
{
  Field field = { column, is_share, &column->key };
  g_autofree char *title = dup_title (&field);

  field.width = width_of (title);
  g_array_append_val (fields, field);
}

static gboolean
is_shown_within (const GArray *columns, const StrataColumn *companion)
{
  for (guint i = 0; i < columns->len; i++)
    {
      const StrataColumn *column = g_array_index (columns, StrataShownColumn, i).column;

      if (column->spread == companion || column->low == companion || column->high == companion)
        return TRUE;
    }
  return FALSE;
}

/* Columns that are left out because nothing was measured are named in @unmeasured, so that their absence is not read as
 * 0. */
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

      if ((shown.column->key.uncertainty != STRATA_UNCERTAINTY_NONE) && is_shown_within (columns, shown.column))
        continue;
      if (!was_chosen && shown.column != leading && (shown.column->flags & STRATA_COLUMN_HIDDEN))
        continue;
      if (!was_chosen && shown.column != leading && !strata_report_has_more_pages (report)
          && strata_table_column_is_empty (table, shown.column))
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
write_titles (const Writer *self, FILE *stream)
{
  g_autoptr (GString) titles = g_string_new (NULL);

  for (guint i = 0; i < self->fields->len; i++)
    {
      g_autofree char *title = dup_title (&g_array_index (self->fields, Field, i));

      append_field (titles, &g_array_index (self->fields, Field, i), title);
    }
  fputs (titles->str, stream);
  write_line (_ ("Name"), stream);
}

static void
write_blocks (Writer *self)
{
  for (self->round_start = 0; self->round_start < self->blocks->len && !ferror (self->stream);
       self->round_start += BLOCKS_PER_ROUND)
    {
      guint n_blocks = MIN (BLOCKS_PER_ROUND, self->blocks->len - self->round_start);

      strata_parallel_for (n_blocks, format_block, self, NULL, NULL);
      for (guint i = 0; i < n_blocks; i++)
        {
          g_autoptr (GString) lines = self->round[i];

          if (!ferror (self->stream))
            fwrite (lines->str, 1, lines->len, self->stream);
        }
    }
}

static void
block_clear (gpointer data)
{
  Block *block = data;

  if (block->cells != NULL)
    g_string_free (block->cells, TRUE);
}

/* Each page is measured on its own, so a later page can widen a column. */
static void
write_page (const StrataReport *page, gpointer data)
{
  Writer *self = data;
  g_autoptr (GArray) blocks = self->blocks = g_array_new (FALSE, TRUE, sizeof (Block));
  Field *fields = (Field *) self->fields->data;

  g_array_set_clear_func (blocks, block_clear);
  self->table = strata_order_get_table (page->order);
  for (guint i = 0; self->has_begun && i < self->fields->len; i++)
    fields[i].column = strata_table_find_keyed_column (self->table, fields[i].key);
  if (!self->has_begun && page->rows == NULL && !self->is_properties && has_total (self))
    add_line (STRATA_TOTAL_ROW, 0, blocks);
  strata_report_walk (page, add_line, blocks);
  strata_parallel_for (blocks->len, measure_block, self, NULL, NULL);
  if (!self->has_begun && !self->is_properties)
    write_titles (self, self->stream);
  self->has_begun = TRUE;
  write_blocks (self);
}

static void
write_rows (const StrataReport *report, GArray *fields, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);
  Writer self = { stream, table, fields, .is_properties = table->row_kind->subject == STRATA_SUBJECT_PROPERTY };

  g_mutex_init (&self.widths_lock);
  strata_report_for_each_page (report, stream, write_page, &self);
  g_mutex_clear (&self.widths_lock);
}

static void
write_table (const StrataReport *report, FILE *stream)
{
  const StrataTable *table = strata_order_get_table (report->order);
  g_autoptr (GString) unmeasured = g_string_new (NULL);
  g_autoptr (GArray) fields = choose_fields (report, unmeasured);
  const char *gap = table->n_rows > 0 ? "\n" : "";

  if (report->heading != NULL)
    write_line (report->heading, stream);
  if (table->n_rows > 0)
    write_rows (report, fields, stream);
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
