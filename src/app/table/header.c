#include "app/table/header.h"

#include <glib/gi18n.h>
#include <math.h>

#define EDGE_MARGIN 5
#define LEAST_WIDTH 48

#define HEADER_KEY "strata-header"

typedef struct
{
  GtkWidget *widget;
  StrataGridColumns *columns;
  StrataSortFunc sort;
  gpointer owner;
  void (*on_resized) (GtkWidget *parent);
  guint resized; /* the column being dragged, or G_MAXUINT */
} Header;

/* Pango would break “I/O” after its slash. */
static void
keep_words_whole (GtkLabel *label)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  const char *text = gtk_label_get_text (label);

  for (const char *slash = strchr (text, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    {
      PangoAttribute *unbroken = pango_attr_allow_breaks_new (FALSE);

      unbroken->start_index = slash - text;
      unbroken->end_index = unbroken->start_index + 1 + strcspn (slash + 1, " ");
      pango_attr_list_insert (attributes, unbroken);
    }
  gtk_label_set_attributes (label, attributes);
}

static GtkWidget *
title_new (void)
{
  GtkWidget *title =
      g_object_new (GTK_TYPE_BOX, "css-name", "title", "accessible-role", GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, NULL);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_box_append (GTK_BOX (content), gtk_image_new ());
  gtk_box_append (GTK_BOX (content),
                  g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, NULL));
  gtk_widget_set_hexpand (content, TRUE);
  gtk_box_append (GTK_BOX (title), content);
  return title;
}

static void
fill_title (GtkWidget *title, const StrataGridColumn *item, GtkAccessibleSort sort)
{
  GtkWidget *content = gtk_widget_get_first_child (title);
  GtkWidget *first = gtk_widget_get_first_child (content), *last = gtk_widget_get_last_child (content);
  GtkWidget *label = GTK_IS_LABEL (first) ? first : last, *arrow = GTK_IS_LABEL (first) ? last : first;
  gboolean is_number = !(item->parts & (STRATA_CELL_NAME | STRATA_CELL_TEXT));
  const char *text = item->column != NULL ? item->column->title : _ ("Name");

  if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), text))
    {
      g_object_set (label, "label", text, "xalign", is_number ? 1.0 : 0.0, "justify",
                    is_number ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT, NULL);
      keep_words_whole (GTK_LABEL (label));
    }
  /* The arrow goes on the side away from the values, so that the title lines up with them. */
  gtk_box_reorder_child_after (GTK_BOX (content), arrow, is_number ? NULL : label);
  gtk_widget_set_halign (content, is_number ? GTK_ALIGN_END : GTK_ALIGN_START);
  g_object_set (arrow, "visible", sort != GTK_ACCESSIBLE_SORT_NONE, "icon-name",
                sort == GTK_ACCESSIBLE_SORT_ASCENDING ? "pan-up-symbolic" : "pan-down-symbolic", NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (title), GTK_ACCESSIBLE_PROPERTY_SORT, sort, -1);
}

void
strata_header_update (GtkWidget *header, const StrataTableLayout *layout)
{
  const StrataGridColumns *columns = ((const Header *) g_object_get_data (G_OBJECT (header), HEADER_KEY))->columns;
  const char *sort = columns->sorted_table->sort != NULL ? columns->sorted_table->sort->id : layout->sort;
  GtkAccessibleSort direction = layout->ascending && g_strcmp0 (sort, layout->sort) == 0
                                    ? GTK_ACCESSIBLE_SORT_ASCENDING
                                    : GTK_ACCESSIBLE_SORT_DESCENDING;
  GtkWidget *title = NULL;

  for (guint i = 0; i < columns->items->len; i++)
    {
      const StrataGridColumn *item = strata_grid_columns_get (columns, i);

      if (title == gtk_widget_get_last_child (header))
        gtk_box_append (GTK_BOX (header), title_new ());
      title = title != NULL ? gtk_widget_get_next_sibling (title) : gtk_widget_get_first_child (header);
      fill_title (title, item,
                  g_strcmp0 (sort, item->column != NULL ? item->column->id : "") == 0 ? direction
                                                                                      : GTK_ACCESSIBLE_SORT_NONE);
    }
  while (gtk_widget_get_last_child (header) != title)
    gtk_box_remove (GTK_BOX (header), gtk_widget_get_last_child (header));
  gtk_widget_queue_resize (header);
}

/* The column under @x, or if @edge is set the one whose right edge is there. G_MAXUINT if there is none. */
static guint
find_column (const Header *self, double x, gboolean edge)
{
  x += self->columns->left;
  for (guint i = 0; self->columns->items != NULL && i < self->columns->items->len; i++)
    if (edge ? fabs (x - strata_grid_columns_get (self->columns, i)->end) <= EDGE_MARGIN
             : x < strata_grid_columns_get (self->columns, i)->end)
      return i;
  return G_MAXUINT;
}

static void
on_motion (Header *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (
      self->widget, self->resized != G_MAXUINT || find_column (self, x, TRUE) != G_MAXUINT ? "col-resize" : NULL);
}

static void
on_drag_begin (Header *self, double x, double y)
{
  self->resized = find_column (self, x, TRUE);
}

static void
on_drag_update (Header *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x;

  if (self->resized == G_MAXUINT || self->resized >= self->columns->items->len
      || !gtk_gesture_drag_get_start_point (drag, &x, NULL))
    return;

  StrataGridColumn *item = strata_grid_columns_get (self->columns, self->resized);
  StrataGridColumn *name = strata_grid_columns_get (self->columns, 0);
  /* Fix the name's width. Otherwise it would absorb the change, and the dragged edge would not move. */
  name->width = name->end;
  name->was_resized = TRUE;
  item->width = MAX ((int) (x + dx) + self->columns->left - item->start, LEAST_WIDTH);
  self->on_resized (gtk_widget_get_parent (self->widget));
  gtk_widget_queue_resize (self->widget);
}

static void
on_drag_end (Header *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x = -1;
  guint index = gtk_gesture_drag_get_start_point (drag, &x, NULL) ? find_column (self, x, FALSE) : G_MAXUINT;

  if (self->resized == G_MAXUINT && index != G_MAXUINT
      && !gtk_drag_check_threshold (self->widget, 0, 0, (int) dx, (int) dy))
    self->sort (self->owner, strata_grid_columns_get (self->columns, index)->column);
  self->resized = G_MAXUINT;
}

GtkWidget *
strata_header_new (StrataGridColumns *columns, StrataSortFunc sort, gpointer owner, void (*resized) (GtkWidget *parent))
{
  Header *self = g_new (Header, 1);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  *self = (Header){ strata_grid_columns_row_new (columns, "header"), columns, sort, owner, resized, G_MAXUINT };
  g_object_set_data_full (G_OBJECT (self->widget), HEADER_KEY, self, g_free);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_widget_add_controller (self->widget, motion);
  gtk_widget_add_controller (self->widget, GTK_EVENT_CONTROLLER (drag));
  return self->widget;
}
