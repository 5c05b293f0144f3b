#include "app/table/columns.h"

#include "base/text.h"

#define LEAST_NAME_WIDTH 140
#define MOST_NAME_WIDTH 340
#define CELL_PADDING 16
#define ARROW_WIDTH 20
#define BAR_WIDTH 44

#define COLUMNS_KEY "strata-columns"

static int
measure_text (GtkWidget *widget, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* A title wraps onto two lines, in a smaller font, beside the sort arrow. */
static int
measure_title (GtkWidget *widget, const char *title)
{
  int least = measure_text (widget, title);

  for (const char *space = strchr (title, ' '); space != NULL; space = strchr (space + 1, ' '))
    {
      g_autofree char *first = g_strndup (title, space - title);
      int widths[] = { measure_text (widget, first), measure_text (widget, space + 1) };

      least = MIN (least, MAX (widths[0], widths[1]));
    }
  return least * 9 / 10 + ARROW_WIDTH;
}

/* The width comes from a sample of rows, so that the columns do not move as the user scrolls. */
static int
choose_width (const StrataTable *table, const StrataColumn *column, StrataCellParts parts, GtkWidget *widget)
{
  const guint n_samples = 24;
  gboolean is_text = column->dup_text != NULL;
  int width = measure_text (widget, is_text || (column->flags & STRATA_COLUMN_ATTRIBUTE) ? "0" : "00.0 MiB");

  for (guint i = 0; i <= n_samples; i++)
    {
      g_autofree char *text = strata_table_format_cell (table, column, (guint64) table->n_rows * i / n_samples);
      int needed = measure_text (widget, text) * 11 / 10;

      width = MAX (width, MIN (needed, is_text ? 320 : 400));
    }
  if ((parts & STRATA_CELL_VALUE) && (parts & STRATA_CELL_PERCENT))
    width += measure_text (widget, "<0.1%") + 12;
  if (parts & STRATA_CELL_BAR)
    width += BAR_WIDTH;

  return MAX (width, measure_title (widget, column->title)) + CELL_PADDING;
}

/* Returns a width that fits the first names, up to a limit. */
static int
choose_name_width (const StrataSortedTable *sorted_table, GtkWidget *widget)
{
  const guint n_samples = 30;
  guint n_rows;
  const guint32 *rows = strata_order_get_children (sorted_table->order, STRATA_TOTAL_ROW, &n_rows);
  int width = sorted_table->expanded != NULL ? MOST_NAME_WIDTH : LEAST_NAME_WIDTH;

  for (guint i = 0; i < MIN (n_rows, n_samples); i++)
    {
      g_autofree char *name = strata_table_dup_label (strata_order_get_table (sorted_table->order), rows[i]);
      g_autofree char *text = strata_text_one_line (name);
      int needed = measure_text (widget, text) * 21 / 20 + CELL_PADDING;

      width = CLAMP (needed, width, MOST_NAME_WIDTH);
    }
  return width;
}

static StrataCellParts
choose_parts (const StrataSortedTable *sorted_table, const StrataTableLayout *layout, const StrataColumn *column)
{
  static const StrataCellParts parts[] = { [STRATA_NUMBERS_VALUES] = STRATA_CELL_VALUE,
                                           [STRATA_NUMBERS_PERCENTAGES] = STRATA_CELL_PERCENT,
                                           [STRATA_NUMBERS_BOTH] = STRATA_CELL_VALUE | STRATA_CELL_PERCENT };

  if (column->dup_text != NULL)
    return STRATA_CELL_VALUE | STRATA_CELL_TEXT;
  if (column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_NO_SHARE))
    return STRATA_CELL_VALUE;
  return parts[strata_sorted_table_get_numbers (sorted_table, layout, column)]
         | (column == sorted_table->sort ? STRATA_CELL_BAR : 0);
}

static const StrataGridColumn *
find_same_column (const StrataGridColumns *self, const StrataGridColumn *wanted)
{
  for (guint i = 1; self->items != NULL && i < self->items->len; i++)
    {
      const StrataGridColumn *item = strata_grid_columns_get (self, i);

      if (item->parts == wanted->parts && g_str_equal (item->column->id, wanted->column->id)
          && g_str_equal (item->column->title, wanted->column->title))
        return item;
    }
  return NULL;
}

void
strata_grid_columns_choose (StrataGridColumns *self, StrataSortedTable *sorted_table, const StrataTableLayout *layout,
                            GtkWidget *widget)
{
  StrataTable *table = strata_order_get_table (sorted_table->order);
  GArray *items = g_array_new (FALSE, FALSE, sizeof (StrataGridColumn));
  StrataGridColumn name = self->items != NULL
                              ? *strata_grid_columns_get (self, 0)
                              : (StrataGridColumn){ NULL, STRATA_CELL_NAME, choose_name_width (sorted_table, widget) };

  g_array_append_val (items, name);
  for (guint i = 0; i < table->columns->len; i++)
    if (strata_sorted_table_shows_column (sorted_table, layout, sorted_table->column_order[i]))
      {
        const StrataColumn *column = table->columns->pdata[sorted_table->column_order[i]];
        StrataGridColumn item = { column, choose_parts (sorted_table, layout, column) };
        const StrataGridColumn *old = find_same_column (self, &item);

        item.width = old != NULL ? old->width : choose_width (table, column, item.parts, widget);
        g_array_append_val (items, item);
      }
  strata_sorted_table_ref (sorted_table);
  strata_grid_columns_clear (self);
  self->sorted_table = sorted_table;
  self->items = items;
  strata_grid_columns_place (self, self->right - self->left);
}

int
strata_grid_columns_place (StrataGridColumns *self, int room)
{
  int end = 0;

  g_assert (strata_grid_columns_get (self, 0)->column == NULL);
  for (guint i = 0; i < self->items->len; i++)
    room -= strata_grid_columns_get (self, i)->width;
  for (guint i = 0; i < self->items->len; i++)
    {
      StrataGridColumn *item = strata_grid_columns_get (self, i);

      item->start = end;
      item->end = end += item->width + (i == 0 && !item->was_resized ? MAX (room, 0) : 0);
    }
  return end;
}

void
strata_grid_columns_clear (StrataGridColumns *self)
{
  g_clear_pointer (&self->items, g_array_unref);
  g_clear_pointer (&self->sorted_table, strata_sorted_table_unref);
}

static gboolean
is_in_sight (const StrataGridColumns *self, const StrataGridColumn *item)
{
  return item->end > self->left && item->start < self->right;
}

static int
measure_least (GtkWidget *widget, GtkOrientation orientation, int for_size)
{
  int least;

  gtk_widget_measure (widget, orientation, for_size, &least, NULL, NULL, NULL);
  return least;
}

static int
get_cell_width (GtkWidget *cell, const StrataGridColumn *item)
{
  return MAX (item->end - item->start, measure_least (cell, GTK_ORIENTATION_HORIZONTAL, -1));
}

gboolean
strata_grid_columns_widen_for (StrataGridColumns *self, GtkWidget *row)
{
  StrataGridColumn *item = strata_grid_columns_get (self, 0);
  gboolean widened = FALSE;

  for (GtkWidget *cell = gtk_widget_get_first_child (row); cell != NULL;
       cell = gtk_widget_get_next_sibling (cell), item++)
    if (is_in_sight (self, item) && get_cell_width (cell, item) > item->end - item->start)
      {
        item->width = get_cell_width (cell, item);
        widened = TRUE;
      }
  return widened;
}

/* A line is as high as its name. The header is as high as its highest title, wherever that is. */
static void
measure_row (GtkWidget *row, GtkOrientation orientation, int for_size, int *minimum, int *natural,
             int *minimum_baseline, int *natural_baseline)
{
  const StrataGridColumns *self = g_object_get_data (G_OBJECT (row), COLUMNS_KEY);
  gboolean is_header = g_str_equal (gtk_widget_get_css_name (row), "header");
  const StrataGridColumn *item =
      orientation == GTK_ORIENTATION_VERTICAL && self->items != NULL ? strata_grid_columns_get (self, 0) : NULL;

  *minimum = 0;
  for (GtkWidget *cell = gtk_widget_get_first_child (row); cell != NULL && item != NULL;
       cell = is_header ? gtk_widget_get_next_sibling (cell) : NULL, item++)
    {
      int height = measure_least (cell, orientation, get_cell_width (cell, item));

      *minimum = MAX (*minimum, height);
    }
  *natural = *minimum;
}

static void
allocate_row (GtkWidget *row, int width, int height, int baseline)
{
  const StrataGridColumns *self = g_object_get_data (G_OBJECT (row), COLUMNS_KEY);
  const StrataGridColumn *item = strata_grid_columns_get (self, 0);

  for (GtkWidget *cell = gtk_widget_get_first_child (row); cell != NULL;
       cell = gtk_widget_get_next_sibling (cell), item++)
    {
      gtk_widget_set_child_visible (cell, is_in_sight (self, item));
      if (!is_in_sight (self, item))
        continue;

      GtkAllocation area = { item->start - self->left, 0, get_cell_width (cell, item) };
      area.height = MAX (height, measure_least (cell, GTK_ORIENTATION_VERTICAL, area.width));
      gtk_widget_size_allocate (cell, &area, -1);
    }
}

GtkWidget *
strata_grid_columns_row_new (StrataGridColumns *self, const char *css_name)
{
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "css-name", css_name, "accessible-role", GTK_ACCESSIBLE_ROLE_ROW, NULL);

  g_object_set_data (G_OBJECT (row), COLUMNS_KEY, self);
  gtk_widget_set_layout_manager (row, gtk_custom_layout_new (NULL, measure_row, allocate_row));
  return row;
}
