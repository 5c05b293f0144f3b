#include "app/table/cells.h"

#include "app/share-bar.h"
#include "profile/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define INDENT 14
/* Deeper rows would be pushed out of sight, so they show their depth as a number. */
#define MOST_INDENTS 14
#define LEAST_NAME_WIDTH 140
#define MOST_NAME_WIDTH 340
#define CELL_PADDING 16
#define ARROW_WIDTH 20
#define BAR_WIDTH 44

#define ITEM_KEY "strata-list-item"

typedef struct
{
  StrataRowList *rows;
  char *id;
  StrataCellParts parts;
  gboolean is_text;
} ValueColumn;

static GtkWidget *
set_cell (GtkListItem *item, GtkWidget *cell)
{
  g_object_set_data (G_OBJECT (cell), ITEM_KEY, item);
  gtk_list_item_set_child (item, cell);
  return cell;
}

guint
strata_cell_get_position (GtkWidget *widget)
{
  for (; widget != NULL; widget = gtk_widget_get_parent (widget))
    {
      /* Both the line and its cell's frame can have the pointer or the focus. */
      for (GtkWidget *inner = widget; inner != NULL && !GTK_IS_LIST_VIEW (inner);
           inner = gtk_widget_get_first_child (inner))
        {
          GtkListItem *item = g_object_get_data (G_OBJECT (inner), ITEM_KEY);

          if (item != NULL)
            return gtk_list_item_get_position (item);
        }
      if (GTK_IS_LIST_VIEW (widget) || GTK_IS_COLUMN_VIEW (widget))
        break;
    }
  return G_MAXUINT;
}

static void
set_class (GtkWidget *widget, const char *name, gboolean present)
{
  (present ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

static gboolean
on_query_tooltip (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

static GtkWidget *
text_label_new (void)
{
  /* Paths differ at their ends, and functions at their starts. */
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                   "has-tooltip", TRUE, NULL);

  g_signal_connect (label, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  return label;
}

static void
update_arrow (GtkListItem *item, StrataRowList *rows)
{
  StrataLine *line = gtk_list_item_get_item (item);

  if (line == NULL || gtk_list_item_get_child (item) == NULL)
    return;

  GtkImage *arrow = GTK_IMAGE (gtk_widget_get_first_child (gtk_list_item_get_child (item)));
  if (!strata_row_list_has_children (rows, line->row))
    gtk_image_clear (arrow);
  else
    gtk_image_set_from_icon_name (arrow, strata_row_list_is_expanded (rows, line->row) ? "pan-down-symbolic"
                                                                                       : "pan-end-symbolic");
}

static void
on_arrow_pressed (GtkGesture *gesture, int n_presses, double x, double y, StrataRowList *rows)
{
  guint position = strata_cell_get_position (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture)));
  guint row = strata_row_list_get_row (rows, position);

  if (!strata_row_list_has_children (rows, row))
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  strata_row_list_set_expanded (rows, position, !strata_row_list_is_expanded (rows, row));
}

static void
set_up_name (StrataRowList *rows, GtkListItem *item)
{
  GtkBox *cell = GTK_BOX (set_cell (item, gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4)));
  GtkWidget *arrow = gtk_image_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_object (click, "pressed", G_CALLBACK (on_arrow_pressed), rows, 0);
  g_signal_connect_object (rows, "toggled", G_CALLBACK (update_arrow), item, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (arrow, GTK_EVENT_CONTROLLER (click));
  gtk_box_append (cell, arrow);
  gtk_box_append (cell, text_label_new ());
}

static void
bind_name (StrataRowList *rows, GtkListItem *item)
{
  StrataLine *line = gtk_list_item_get_item (item);
  StrataTable *table = strata_row_list_get_table (rows);
  GtkWidget *cell = gtk_list_item_get_child (item);
  GtkWidget *arrow = gtk_widget_get_first_child (cell);
  g_autofree char *name = strata_table_dup_name (table, line->row);
  g_autofree char *text = strata_text_one_line (name);
  g_autofree char *numbered = line->depth > MOST_INDENTS ? g_strdup_printf ("[%u] %s", line->depth + 1, text) : NULL;

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (cell)), numbered != NULL ? numbered : text);
  gtk_widget_set_visible (arrow, table->parents != NULL && line->row != STRATA_TOTAL_ROW);
  gtk_widget_set_margin_start (arrow, INDENT * (int) MIN (line->depth, MOST_INDENTS));
  set_class (cell, "total", line->row == STRATA_TOTAL_ROW);
  update_arrow (item, rows);
}

GtkColumnViewColumn *
strata_name_column_new (StrataRowList *rows)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkColumnViewColumn *column = gtk_column_view_column_new (_ ("Name"), factory);

  g_signal_connect_object (factory, "setup", G_CALLBACK (set_up_name), rows, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_name), rows, G_CONNECT_SWAPPED);
  g_object_set (column, "expand", TRUE, "resizable", TRUE, NULL);
  return column;
}

static void
set_up_value (ValueColumn *column, GtkListItem *item)
{
  /* A table has thousands of cells at once, so most are a bare label. */
  if (column->parts == STRATA_CELL_VALUE || column->parts == STRATA_CELL_PERCENT)
    {
      set_cell (item, column->is_text ? text_label_new () : g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, NULL));
      return;
    }

  GtkBox *cell = GTK_BOX (set_cell (item, gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4)));
  if (column->parts & STRATA_CELL_BAR)
    gtk_box_append (cell, strata_share_bar_new ());
  gtk_box_append (cell, g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", TRUE, NULL));
  if ((column->parts & STRATA_CELL_VALUE) && (column->parts & STRATA_CELL_PERCENT))
    gtk_box_append (
        cell, g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes", (const char *[]){ "share", NULL }, NULL));
}

static void
bind_value (ValueColumn *self, GtkListItem *item)
{
  guint row = STRATA_LINE (gtk_list_item_get_item (item))->row;
  StrataTable *table = strata_row_list_get_table (self->rows);
  const StrataColumn *column = strata_table_find_column (table, self->id);
  GtkWidget *cell = gtk_list_item_get_child (item);
  GtkWidget *part = GTK_IS_LABEL (cell) ? cell : gtk_widget_get_first_child (cell);
  double real = strata_table_get_real (table, column, row);
  double share = strata_table_get_share (table, column, row);
  gboolean is_change = (column->flags & STRATA_COLUMN_SIGNED) && !strata_table_is_dimmed (table, column, row);
  g_autofree char *value = strata_table_format_cell (table, column, row);
  g_autofree char *percent = isnan (share) ? NULL : strata_format_share (share);

  if (STRATA_IS_SHARE_BAR (part))
    {
      strata_share_bar_set_share (STRATA_SHARE_BAR (part), row == STRATA_TOTAL_ROW ? NAN : share);
      part = gtk_widget_get_next_sibling (part);
    }
  gtk_label_set_text (GTK_LABEL (part), (self->parts & STRATA_CELL_VALUE) || percent == NULL ? value : percent);
  if (gtk_widget_get_next_sibling (part) != NULL)
    gtk_label_set_text (GTK_LABEL (gtk_widget_get_next_sibling (part)), percent != NULL && real != 0 ? percent : "");

  set_class (cell, "total", row == STRATA_TOTAL_ROW);
  set_class (part, "faint",
             strata_table_is_dimmed (table, column, row)
                 || (!(column->flags & STRATA_COLUMN_ATTRIBUTE) && !self->is_text && (real == 0 || isnan (real))));
  set_class (part, "error", is_change && real > 0);
  set_class (part, "success", is_change && real < 0);
}

static void
value_column_free (gpointer data)
{
  ValueColumn *self = data;

  g_object_unref (self->rows);
  g_free (self->id);
  g_free (self);
}

static int
measure_text (GtkWidget *widget, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* It wraps onto two lines, in a smaller font, beside the sort arrow. */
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

/* From a sample of rows, so that the columns do not move as the user scrolls. */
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

GtkColumnViewColumn *
strata_value_column_new (StrataRowList *rows, const StrataTable *table, const StrataColumn *column,
                         StrataCellParts parts, GtkWidget *widget)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkColumnViewColumn *shown = gtk_column_view_column_new (column->title, factory);
  ValueColumn *self = g_new (ValueColumn, 1);

  *self = (ValueColumn){ g_object_ref (rows), g_strdup (column->id), parts, column->dup_text != NULL };
  g_object_set_data_full (G_OBJECT (factory), "column", self, value_column_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (set_up_value), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_value), self);
  g_object_set (shown, "resizable", TRUE, "fixed-width", choose_width (table, column, parts, widget), NULL);
  return shown;
}

int
strata_name_column_choose_width (const StrataArrangement *arrangement, GtkWidget *widget)
{
  const guint n_samples = 30;
  guint n_rows;
  const guint32 *rows = strata_order_get_children (arrangement->order, STRATA_TOTAL_ROW, &n_rows);
  int width = arrangement->expanded != NULL ? MOST_NAME_WIDTH : LEAST_NAME_WIDTH;

  for (guint i = 0; i < MIN (n_rows, n_samples); i++)
    {
      g_autofree char *name = strata_table_dup_name (strata_order_get_table (arrangement->order), rows[i]);
      g_autofree char *text = strata_text_one_line (name);
      int needed = measure_text (widget, text) * 21 / 20 + CELL_PADDING;

      width = CLAMP (needed, width, MOST_NAME_WIDTH);
    }
  return width;
}
