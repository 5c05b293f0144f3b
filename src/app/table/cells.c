#include "app/table/cells.h"

#include "app/share-bar.h"
#include "app/widgets.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>

#define INDENT 14
/* Deeper rows would be pushed out of sight, so they show their depth as a number. */
#define MOST_INDENTS 14

#define PARTS_KEY "strata-parts"

static void
set_class (GtkWidget *widget, const char *name, gboolean present)
{
  (present ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

static GtkWidget *
text_label_new (void)
{
  /* Paths differ at their ends, and functions at their starts. */
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);

  strata_label_add_full_text_tooltip (GTK_LABEL (label));
  return label;
}

static GtkWidget *
cell_new (StrataCellParts parts)
{
  if (parts & STRATA_CELL_TEXT)
    return text_label_new ();
  if (parts == STRATA_CELL_VALUE || parts == STRATA_CELL_PERCENT)
    return g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, NULL);

  GtkWidget *cell = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  if (parts == STRATA_CELL_NAME)
    {
      gtk_box_append (GTK_BOX (cell), gtk_image_new ());
      gtk_box_append (GTK_BOX (cell), text_label_new ());
      return cell;
    }
  if (parts & STRATA_CELL_BAR)
    gtk_box_append (GTK_BOX (cell), strata_share_bar_new ());
  gtk_box_append (GTK_BOX (cell), g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "hexpand", TRUE, NULL));
  if ((parts & STRATA_CELL_VALUE) && (parts & STRATA_CELL_PERCENT))
    gtk_box_append (GTK_BOX (cell), g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "css-classes",
                                                  (const char *[]){ "share", NULL }, NULL));
  return cell;
}

gboolean
strata_cells_is_arrow (GtkWidget *widget)
{
  return GTK_IS_IMAGE (widget) && gtk_image_get_icon_name (GTK_IMAGE (widget)) != NULL;
}

/* GTK 4.8 lays a label out again even if its text is the same. */
static void
set_text (GtkWidget *label, const char *text)
{
  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    gtk_label_set_text (GTK_LABEL (label), text);
}

static void
fill_name (GtkWidget *cell, StrataRowList *rows, guint position)
{
  StrataTable *table = strata_row_list_get_table (rows);
  guint row = strata_row_list_get_row (rows, position), depth = strata_row_list_get_depth (rows, position);
  GtkWidget *arrow = gtk_widget_get_first_child (cell);
  g_autofree char *name = strata_table_dup_label (table, row);
  g_autofree char *text = strata_text_one_line (name);
  g_autofree char *numbered = depth > MOST_INDENTS ? g_strdup_printf ("[%u] %s", depth + 1, text) : NULL;

  set_text (gtk_widget_get_last_child (cell), numbered != NULL ? numbered : text);
  gtk_widget_set_visible (arrow, table->parents != NULL && row != STRATA_TOTAL_ROW);
  gtk_widget_set_margin_start (arrow, INDENT * (int) MIN (depth, MOST_INDENTS));
  if (!strata_row_list_has_children (rows, row))
    gtk_image_clear (GTK_IMAGE (arrow));
  else
    gtk_image_set_from_icon_name (GTK_IMAGE (arrow),
                                  strata_row_list_is_expanded (rows, row) ? "pan-down-symbolic" : "pan-end-symbolic");
}

static void
fill_value (GtkWidget *cell, const StrataGridColumn *item, const StrataTable *table, guint row)
{
  const StrataColumn *column = item->column;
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
  set_text (part, (item->parts & STRATA_CELL_VALUE) || percent == NULL ? value : percent);
  if (part != cell && gtk_widget_get_next_sibling (part) != NULL)
    set_text (gtk_widget_get_next_sibling (part), percent != NULL && real != 0 ? percent : "");

  set_class (
      part, "faint",
      strata_table_is_dimmed (table, column, row)
          || (!(column->flags & STRATA_COLUMN_ATTRIBUTE) && column->dup_text == NULL && (real == 0 || isnan (real))));
  set_class (part, "error", is_change && real > 0);
  set_class (part, "success", is_change && real < 0);
}

/* Returns the cell after @previous. It is created, or replaced, unless it already has these @parts. */
static GtkWidget *
ensure_cell (GtkWidget *line, GtkWidget *previous, StrataCellParts parts)
{
  GtkWidget *cell = previous != NULL ? gtk_widget_get_next_sibling (previous) : gtk_widget_get_first_child (line);

  if (cell != NULL && g_object_get_data (G_OBJECT (cell), PARTS_KEY) == GUINT_TO_POINTER (parts))
    return cell;
  if (cell != NULL)
    gtk_box_remove (GTK_BOX (line), cell);
  cell = cell_new (parts);
  g_object_set_data (G_OBJECT (cell), PARTS_KEY, GUINT_TO_POINTER (parts));
  gtk_widget_set_child_visible (cell, FALSE);
  gtk_box_insert_child_after (GTK_BOX (line), cell, previous);
  return cell;
}

void
strata_cells_fill (GtkWidget *line, const StrataGridColumns *columns, StrataRowList *rows, guint position)
{
  guint row = strata_row_list_get_row (rows, position);
  GtkWidget *cell = ensure_cell (line, NULL, STRATA_CELL_NAME);

  fill_name (cell, rows, position);
  for (guint i = 1; i < columns->items->len; i++)
    {
      cell = ensure_cell (line, cell, strata_grid_columns_get (columns, i)->parts);
      fill_value (cell, strata_grid_columns_get (columns, i), strata_row_list_get_table (rows), row);
    }
  while (gtk_widget_get_last_child (line) != cell)
    gtk_box_remove (GTK_BOX (line), gtk_widget_get_last_child (line));

  set_class (line, "total", row == STRATA_TOTAL_ROW);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_RELATION_ROW_INDEX, position + 1, -1);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_PROPERTY_LABEL,
      gtk_label_get_text (GTK_LABEL (gtk_widget_get_last_child (gtk_widget_get_first_child (line)))), -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_STATE_EXPANDED,
                               strata_row_list_has_children (rows, row) ? strata_row_list_is_expanded (rows, row)
                                                                        : GTK_ACCESSIBLE_VALUE_UNDEFINED,
                               -1);
}
