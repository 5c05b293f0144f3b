#include "app/table/cell.h"

#include "app/charts/box-drawing.h"
#include "app/widgets.h"
#include "base/text.h"
#include "chart/layout/series.h"
#include "model/row-list.h"

#include <math.h>

#define PADDING 8
#define INDENT 14
/* Deeper rows would be pushed out of sight, so they show their depth as a number. */
#define MOST_INDENTS 14
#define ARROW_SIZE 16
#define ARROW_ROOM 20
#define BAR_WIDTH 40
#define STATES_WIDTH 120
#define WIDEST_PERCENT "<0.1%"
#define N_ROWS_TO_MEASURE 24
#define FIRST_STRONG_ISOLATE "\u2068"

struct _StrataTableCell
{
  GtkWidget parent_instance;
  const StrataCellFormat *format;
  StrataRow *item;
  char *text;
  char *percent; /* NULL unless it stands beside the text */
  gboolean is_shortened;
};

G_DEFINE_FINAL_TYPE (StrataTableCell, strata_table_cell, GTK_TYPE_WIDGET)

guint
strata_table_cell_get_position (StrataTableCell *self)
{
  return self->item != NULL ? strata_row_get_position (self->item) : G_MAXUINT;
}

/* The columns and the rows get a new table one after the other. In between, this returns NULL. */
static StrataTable *
find_row (StrataTableCell *self, guint *row)
{
  StrataRowList *list = self->item != NULL ? strata_row_get_list (self->item) : NULL;

  if (list == NULL || self->format->table == NULL || self->format->table != strata_row_list_get_sorted_table (list))
    return NULL;
  *row = strata_row_list_get_row (list, strata_row_get_position (self->item));
  return strata_row_list_get_table (list);
}

static guint
get_depth (StrataTableCell *self)
{
  return strata_row_list_get_depth (strata_row_get_list (self->item), strata_row_get_position (self->item));
}

/* The texts. */

static double
sum_states (const StrataSortedTable *sorted, guint row)
{
  double sum = 0;

  for (guint i = 0; i < sorted->n_states; i++)
    sum += strata_part_get_value (&sorted->states[i], strata_order_get_table (sorted->order), row);
  return sum;
}

static char *
describe_states (const StrataSortedTable *sorted, guint row)
{
  GString *text = g_string_new (NULL);
  double sum = sum_states (sorted, row);

  for (const StrataPart *part = sorted->states; part < sorted->states + sorted->n_states; part++)
    {
      double value = strata_part_get_value (part, strata_order_get_table (sorted->order), row);
      g_autofree char *title = value > 0 ? strata_part_dup_title (part) : NULL;
      g_autofree char *share = value > 0 ? strata_format_share (value / sum) : NULL;

      if (value > 0)
        g_string_append_printf (text, "%s%s %s", text->len > 0 ? ", " : "", title, share);
    }
  return g_string_free (text, FALSE);
}

static char *
format_text (const StrataCellFormat *format, guint row, guint depth)
{
  const StrataTable *table = strata_order_get_table (format->table->order);

  if (format->parts == STRATA_CELL_STATES)
    return describe_states (format->table, row);
  if (format->parts == STRATA_CELL_NAME)
    {
      g_autofree char *name = strata_table_dup_headline (table, row);
      g_autofree char *line = strata_text_one_line (name);

      return depth > MOST_INDENTS ? g_strdup_printf ("[%u] %s", depth + 1, line) : g_steal_pointer (&line);
    }

  double share = format->parts & STRATA_CELL_VALUE ? NAN : strata_table_get_share (table, format->column, row);

  return isnan (share) ? strata_table_format_cell (table, format->column, row) : strata_format_share (share);
}

static gboolean
has_both_numbers (const StrataCellFormat *format)
{
  return (format->parts & STRATA_CELL_VALUE) && (format->parts & STRATA_CELL_PERCENT);
}

static void
set_class (StrataTableCell *self, const char *name, gboolean present)
{
  if (present != gtk_widget_has_css_class (GTK_WIDGET (self), name))
    (present ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self), name);
}

/* GTK 4.8 names the cell and the row around this widget after their C types, unless they are given names. */
static void
update_accessible (StrataTableCell *self, guint row)
{
  GtkWidget *cell = gtk_widget_get_parent (GTK_WIDGET (self)),
            *line = cell != NULL ? gtk_widget_get_parent (cell) : NULL;
  StrataRowList *list = strata_row_get_list (self->item);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, self->text,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, self->percent != NULL ? self->percent : "", -1);
  if (cell != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_PROPERTY_LABEL, self->text, -1);
  if (line == NULL || self->format->parts != STRATA_CELL_NAME)
    return;
  gtk_accessible_update_property (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_PROPERTY_LABEL, self->text, -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_STATE_EXPANDED,
                               strata_row_list_has_children (list, row) ? strata_row_list_is_expanded (list, row)
                                                                        : GTK_ACCESSIBLE_VALUE_UNDEFINED,
                               -1);
}

static void
fill (StrataTableCell *self)
{
  guint row;
  const StrataTable *table = find_row (self, &row);

  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (table == NULL)
    return;

  const StrataColumn *column = self->format->column;
  gboolean is_change =
      column != NULL && (column->flags & STRATA_COLUMN_SIGNED) && !strata_table_is_dimmed (table, column, row);
  double real = column != NULL ? strata_table_get_real (table, column, row) : NAN;
  double share = has_both_numbers (self->format) && real != 0 ? strata_table_get_share (table, column, row) : NAN;

  g_free (self->text);
  g_free (self->percent);
  self->text = format_text (self->format, row, get_depth (self));
  self->percent = isnan (share) ? NULL : strata_format_share (share);
  set_class (self, "total", row == STRATA_TOTAL_ROW);
  set_class (self, "error", is_change && real > 0);
  set_class (self, "success", is_change && real < 0);
  update_accessible (self, row);
}

/* Measuring and drawing. */

static int
measure_text (GtkWidget *widget, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* The rows that a column is sized for: the Total row, the first rows, and the costliest path down a tree. For numbers
 * there are also some from all over the table, so that the column stays still as the user scrolls. */
static GArray *
list_rows_to_measure (const StrataCellFormat *format, gboolean is_text)
{
  StrataOrder *order = format->table->order;
  const StrataTable *table = strata_order_get_table (order);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n;
  const guint32 *children = strata_order_get_children (order, STRATA_TOTAL_ROW, &n);

  g_array_append_vals (rows, &(guint32){ STRATA_TOTAL_ROW }, 1);
  g_array_append_vals (rows, children, MIN (n, N_ROWS_TO_MEASURE));
  for (guint i = 0; i < N_ROWS_TO_MEASURE && n > 0; i++)
    if (!is_text)
      g_array_append_vals (rows, &(guint32){ (guint64) table->n_rows * i / N_ROWS_TO_MEASURE }, 1);
    else if (table->parents != NULL)
      {
        children = strata_order_get_children (order, children[0], &n);
        g_array_append_vals (rows, children, MIN (n, 1));
      }
  return rows;
}

int
strata_cell_format_measure (const StrataCellFormat *format, GtkWidget *widget)
{
  if (format->parts == STRATA_CELL_STATES)
    return STATES_WIDTH + 2 * PADDING;

  const StrataTable *table = strata_order_get_table (format->table->order);
  gboolean is_text = format->column == NULL || format->column->dup_text != NULL;
  g_autoptr (GArray) rows = list_rows_to_measure (format, is_text);
  g_autofree char *longest = g_strdup (is_text || (format->column->flags & STRATA_COLUMN_ATTRIBUTE) ? "0" : "00.0 MiB");
  int width = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      g_autofree char *text = format_text (format, g_array_index (rows, guint32, i), 0);
      glong excess = g_utf8_strlen (text, -1) - g_utf8_strlen (longest, -1);

      /* A word with fewer letters can be the wider one. */
      if (is_text && excess > -3 && !g_str_equal (text, longest))
        {
          int own = measure_text (widget, text);

          width = MAX (width, own);
        }
      if (excess > 0)
        {
          g_free (longest);
          longest = g_steal_pointer (&text);
        }
    }

  /* A number of the same length may have wider digits. */
  int longest_width = measure_text (widget, is_text ? longest : g_strdelimit (longest, "123456789", '0'));

  /* A tenth more allows for the bold Total row. */
  return MAX (width, longest_width) * 11 / 10 + 2 * PADDING
         + (has_both_numbers (format) ? measure_text (widget, WIDEST_PERCENT) + PADDING : 0)
         + (format->parts & STRATA_CELL_BAR ? BAR_WIDTH + PADDING : 0)
         + (format->parts == STRATA_CELL_NAME && table->parents != NULL ? MOST_INDENTS * INDENT : 0);
}

/* Boxes are laid out from left to right, and mirrored here for a language that is written the other way. */
static graphene_rect_t
place (GtkWidget *widget, StrataBox box)
{
  if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
    box.x = gtk_widget_get_width (widget) - box.x - box.width;
  return strata_box_to_rect (box);
}

static StrataBox
center (StrataBox box, double height)
{
  return strata_box_inset (box, 0, (box.height - height) / 2);
}

/* Returns whether the text had to be shortened. */
static gboolean
draw_text (GtkWidget *widget, GtkSnapshot *snapshot, StrataBox box, const char *text, PangoEllipsizeMode ellipsize,
           gboolean at_end, GdkRGBA color)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  PangoRectangle extents;

  /* Else "<0.1%", which has no letters, would be mirrored in a language that is written from right to left. */
  if (pango_context_get_base_dir (pango_layout_get_context (layout)) == PANGO_DIRECTION_RTL)
    {
      g_autofree char *isolated = g_strconcat (FIRST_STRONG_ISOLATE, text, NULL);

      pango_layout_set_text (layout, isolated, -1);
    }
  pango_layout_set_width (layout, (int) fmax (box.width, 0) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, ellipsize);
  pango_layout_get_pixel_extents (layout, NULL, &extents);

  graphene_rect_t area = place (
      widget, center ((at_end ? strata_box_cut_right : strata_box_cut_left) (&box, extents.width), extents.height));

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (area.origin.x - (float) extents.x, area.origin.y));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
  return pango_layout_is_ellipsized (layout);
}

static void
draw_box (GtkWidget *widget, GtkSnapshot *snapshot, StrataBox box, StrataColor color)
{
  graphene_rect_t area = place (widget, box);

  if (area.size.width > 0)
    strata_draw_box (snapshot, (StrataBox){ area.origin.x, area.origin.y, area.size.width, area.size.height }, color);
}

static void
draw_states (StrataTableCell *self, GtkSnapshot *snapshot, StrataBox box, guint row)
{
  const StrataSortedTable *sorted = self->format->table;
  double sum = sum_states (sorted, row), left = box.x, done = 0;

  for (const StrataPart *part = sorted->states; sum > 0 && part < sorted->states + sorted->n_states; part++)
    {
      done += strata_part_get_value (part, strata_order_get_table (sorted->order), row);

      double right = round (box.x + box.width * done / sum);

      if (right > left)
        draw_box (GTK_WIDGET (self), snapshot, center ((StrataBox){ left, box.y, right - left, box.height }, 12),
                  strata_part_get_color (part, strata_get_window_palette ()));
      left = right;
    }
}

static void
draw_share (GtkWidget *widget, GtkSnapshot *snapshot, StrataBox box, double share)
{
  if (isnan (share))
    return;
  box = center (box, 6);
  draw_box (widget, snapshot, box, strata_get_window_palette ()->grid);
  box.width = ceil (box.width * CLAMP (share, 0, 1));
  if (box.width > 0)
    draw_box (widget, snapshot, box, strata_get_window_palette ()->accent);
}

static StrataBox
get_arrow_box (StrataTableCell *self)
{
  return (StrataBox){ PADDING + INDENT * MIN (get_depth (self), MOST_INDENTS), 0, ARROW_ROOM,
                      gtk_widget_get_height (GTK_WIDGET (self)) };
}

gboolean
strata_table_cell_has_arrow_at (StrataTableCell *self, double x)
{
  guint row;

  if (self->format->parts != STRATA_CELL_NAME || find_row (self, &row) == NULL)
    return FALSE;

  graphene_rect_t area = place (GTK_WIDGET (self), get_arrow_box (self));

  return strata_row_list_has_children (strata_row_get_list (self->item), row) && x >= area.origin.x
         && x < area.origin.x + area.size.width;
}

static void
draw_arrow (StrataTableCell *self, GtkSnapshot *snapshot, guint row, GdkRGBA color)
{
  GtkWidget *widget = GTK_WIDGET (self);
  StrataRowList *list = strata_row_get_list (self->item);

  if (!strata_row_list_has_children (list, row))
    return;

  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)),
      strata_row_list_is_expanded (list, row) ? "pan-down-symbolic" : "pan-end-symbolic", NULL, ARROW_SIZE,
      gtk_widget_get_scale_factor (widget), gtk_widget_get_direction (widget), 0);
  graphene_rect_t area =
      place (widget, center (strata_box_inset (get_arrow_box (self), (ARROW_ROOM - ARROW_SIZE) / 2.0, 0), ARROW_SIZE));

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &area.origin);
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ARROW_SIZE, ARROW_SIZE,
                                            (GdkRGBA[]){ color, color, color, color }, 4);
  gtk_snapshot_restore (snapshot);
}

static gboolean
is_faint (const StrataTable *table, const StrataColumn *column, guint row)
{
  double real = strata_table_get_real (table, column, row);

  return strata_table_is_dimmed (table, column, row)
         || (!(column->flags & STRATA_COLUMN_ATTRIBUTE) && column->dup_text == NULL && (real == 0 || isnan (real)));
}

static void
strata_table_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  StrataTableCell *self = STRATA_TABLE_CELL (widget);
  StrataBox box = { PADDING, 0, gtk_widget_get_width (widget) - 2 * PADDING, gtk_widget_get_height (widget) };
  guint row;
  const StrataTable *table = find_row (self, &row);
  GdkRGBA color, faint;

  if (table == NULL || self->text == NULL)
    return;

  StrataCellParts parts = self->format->parts;
  const StrataColumn *column = self->format->column;
  gboolean is_number = !(parts & (STRATA_CELL_NAME | STRATA_CELL_TEXT));
  /* Paths differ at their ends, and functions at their starts. */
  PangoEllipsizeMode ellipsize = is_number || (column == NULL && table->row_kind->subject == STRATA_SUBJECT_STACK)
                                     ? PANGO_ELLIPSIZE_END
                                     : PANGO_ELLIPSIZE_MIDDLE;

  if (parts == STRATA_CELL_STATES)
    {
      draw_states (self, snapshot, box, row);
      return;
    }
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  faint = (GdkRGBA){ color.red, color.green, color.blue,
                     color.alpha * (strata_get_window_palette ()->high_contrast ? 0.85F : 0.55F) };
  if (parts == STRATA_CELL_NAME && table->parents != NULL && row != STRATA_TOTAL_ROW)
    {
      draw_arrow (self, snapshot, row, color);
      strata_box_cut_left (&box, get_arrow_box (self).x + ARROW_ROOM - PADDING);
    }
  if (parts & STRATA_CELL_BAR)
    draw_share (widget, snapshot, strata_box_cut_left (&box, BAR_WIDTH),
                row != STRATA_TOTAL_ROW ? strata_table_get_share (table, column, row) : NAN);
  if (has_both_numbers (self->format))
    draw_text (widget, snapshot, strata_box_cut_right (&box, measure_text (widget, WIDEST_PERCENT) + PADDING),
               self->percent != NULL ? self->percent : "", ellipsize, TRUE, faint);
  self->is_shortened = draw_text (widget, snapshot, box, self->text, ellipsize, is_number,
                                  column != NULL && is_faint (table, column, row) ? faint : color);
}

/* The widget. */

static gboolean
strata_table_cell_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  StrataTableCell *self = STRATA_TABLE_CELL (widget);

  gtk_tooltip_set_text (tooltip, self->text);
  return self->text != NULL && *self->text != '\0' && (self->is_shortened || self->format->parts == STRATA_CELL_STATES);
}

static void
strata_table_cell_finalize (GObject *object)
{
  StrataTableCell *self = STRATA_TABLE_CELL (object);

  g_clear_object (&self->item);
  g_free (self->text);
  g_free (self->percent);
  G_OBJECT_CLASS (strata_table_cell_parent_class)->finalize (object);
}

static void
strata_table_cell_class_init (StrataTableCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = strata_table_cell_finalize;
  widget_class->snapshot = strata_table_cell_snapshot;
  widget_class->query_tooltip = strata_table_cell_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "tablecell");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
strata_table_cell_init (StrataTableCell *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *list_item, const StrataCellFormat *format)
{
  StrataTableCell *self = g_object_new (STRATA_TYPE_TABLE_CELL, NULL);

  self->format = format;
  gtk_list_item_set_child (list_item, GTK_WIDGET (self));
  /* In GTK 4.8 both the cell and its row would act on a click, so that a click with Control would toggle twice. */
  gtk_list_item_set_selectable (list_item, FALSE);
  gtk_list_item_set_activatable (list_item, FALSE);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  StrataTableCell *self = STRATA_TABLE_CELL (gtk_list_item_get_child (list_item));

  self->item = g_object_ref (gtk_list_item_get_item (list_item));
  g_signal_connect_object (self->item, "changed", G_CALLBACK (fill), self, G_CONNECT_SWAPPED);
  fill (self);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  StrataTableCell *self = STRATA_TABLE_CELL (gtk_list_item_get_child (list_item));

  g_signal_handlers_disconnect_by_data (self->item, self);
  g_clear_object (&self->item);
}

GtkListItemFactory *
strata_cell_factory_new (const StrataCellFormat *format)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), (gpointer) format);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
  return factory;
}
