/* The grid's selection and cursor, and the clicks and keys that move them. */
#include "app/table/cells.h"
#include "app/table/grid-private.h"

#include <math.h>

typedef enum
{
  BY_LINE,
  BY_PAGE,
  TO_END,
} Stride;

void
strata_grid_mark_lines (StrataGrid *self)
{
  GtkWidget *focus = GTK_WIDGET (self);
  guint position = self->first;

  for (GtkWidget *line = gtk_widget_get_first_child (self->body); line != NULL;
       line = gtk_widget_get_next_sibling (line), position++)
    {
      gboolean is_selected = gtk_bitset_contains (self->selected, position);

      if (is_selected)
        gtk_widget_set_state_flags (line, GTK_STATE_FLAG_SELECTED, FALSE);
      else
        gtk_widget_unset_state_flags (line, GTK_STATE_FLAG_SELECTED);
      gtk_accessible_update_state (GTK_ACCESSIBLE (line), GTK_ACCESSIBLE_STATE_SELECTED, is_selected, -1);
      if (position == self->cursor || (position == 0 && self->cursor == G_MAXUINT))
        focus = line;
    }
  if (gtk_widget_is_focus (GTK_WIDGET (self)) || gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_root_set_focus (gtk_widget_get_root (focus), focus);
}

const GtkBitset *
strata_grid_get_selection (StrataGrid *self)
{
  return self->selected;
}

/* Takes @selected. */
static void
set_selection (StrataGrid *self, GtkBitset *selected)
{
  g_autoptr (GtkBitset) old = self->selected;

  self->selected = selected;
  strata_grid_update (self);
  if (!gtk_bitset_equals (old, selected))
    g_signal_emit_by_name (self, "selection-changed");
}

void
strata_grid_unselect_all (StrataGrid *self)
{
  set_selection (self, gtk_bitset_new_empty ());
}

/* Moves the cursor, and selects as a click with these keys would. Unless it @toggles, Control selects nothing. */
static void
choose (StrataGrid *self, guint position, GdkModifierType keys, gboolean toggles)
{
  if (position >= strata_row_list_get_length (self->rows))
    return;

  GtkBitset *selected = keys & GDK_CONTROL_MASK ? gtk_bitset_copy (self->selected) : gtk_bitset_new_empty ();
  if (!(keys & GDK_SHIFT_MASK) || self->anchor == G_MAXUINT)
    self->anchor = position;
  if (keys != GDK_CONTROL_MASK)
    gtk_bitset_add_range_closed (selected, MIN (self->anchor, position), MAX (self->anchor, position));
  else if (toggles && !gtk_bitset_add (selected, position))
    gtk_bitset_remove (selected, position);
  self->cursor = position;
  self->seeks_cursor = TRUE;
  set_selection (self, selected);
}

void
strata_grid_go_to (StrataGrid *self, guint position)
{
  choose (self, position, 0, FALSE);
}

guint
strata_grid_get_position_at (StrataGrid *self, double x, double y)
{
  graphene_rect_t body;

  if (!gtk_widget_compute_bounds (self->body, GTK_WIDGET (self), &body)
      || !graphene_rect_contains_point (&body, &GRAPHENE_POINT_INIT ((float) x, (float) y)))
    return G_MAXUINT;

  double top = round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]));
  guint position = (guint) ((top + y - body.origin.y) / self->line_height);
  return position < strata_row_list_get_length (self->rows) ? position : G_MAXUINT;
}

static void
on_pressed (StrataGrid *self, int n_presses, double x, double y, GtkEventController *click)
{
  guint position = strata_grid_get_position_at (self, x, y);
  GdkModifierType keys = gtk_event_controller_get_current_event_state (click) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);

  if (position == G_MAXUINT)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (strata_cells_is_arrow (gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT)))
    strata_row_list_set_expanded (
        self->rows, position,
        !strata_row_list_is_expanded (self->rows, strata_row_list_get_row (self->rows, position)));
  /* The first press may have scrolled a line that was cut off into sight. */
  else if (n_presses == 2 && keys == 0 && self->cursor != G_MAXUINT)
    g_signal_emit_by_name (self, "activate", self->cursor);
  else
    choose (self, position, keys, TRUE);
}

static gboolean
move_cursor (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  StrataGrid *self = STRATA_GRID (widget);
  gint64 n_lines = strata_row_list_get_length (self->rows);
  gint64 strides[] = {
    [BY_LINE] = 1, [BY_PAGE] = MAX (gtk_widget_get_height (self->body) / self->line_height - 1, 1), [TO_END] = n_lines
  };
  int stride, direction, keys;

  g_variant_get (arguments, "(iii)", &stride, &direction, &keys);

  gint64 position = (self->cursor != G_MAXUINT ? self->cursor : 0) + direction * strides[stride];
  choose (self, MAX (MIN (position, n_lines - 1), 0), keys, FALSE);
  return TRUE;
}

static gboolean
scroll_sideways (GtkWidget *widget, GVariant *direction, gpointer data)
{
  GtkAdjustment *adjustment = STRATA_GRID (widget)->adjustments[GTK_ORIENTATION_HORIZONTAL];

  gtk_adjustment_set_value (adjustment,
                            gtk_adjustment_get_value (adjustment)
                                + g_variant_get_int32 (direction) * gtk_adjustment_get_page_size (adjustment) / 4);
  return TRUE;
}

static gboolean
select_cursor (GtkWidget *widget, GVariant *keys, gpointer data)
{
  StrataGrid *self = STRATA_GRID (widget);

  choose (self, self->cursor != G_MAXUINT ? self->cursor : 0, g_variant_get_int32 (keys), TRUE);
  return TRUE;
}

static gboolean
select_all (GtkWidget *widget, GVariant *unused, gpointer data)
{
  set_selection (STRATA_GRID (widget),
                 gtk_bitset_new_range (0, strata_row_list_get_length (STRATA_GRID (widget)->rows)));
  return TRUE;
}

static gboolean
activate_cursor (GtkWidget *widget, GVariant *unused, gpointer data)
{
  if (STRATA_GRID (widget)->cursor != G_MAXUINT)
    g_signal_emit_by_name (widget, "activate", STRATA_GRID (widget)->cursor);
  return TRUE;
}

static gboolean
grab_focus (GtkWidget *widget)
{
  if (gtk_widget_get_root (widget) == NULL)
    return FALSE;
  if (gtk_widget_get_focus_child (widget) == NULL)
    GTK_WIDGET_CLASS (g_type_class_peek (GTK_TYPE_WIDGET))->grab_focus (widget);
  strata_grid_mark_lines (STRATA_GRID (widget));
  return TRUE;
}

/* The whole grid is one stop for Tab. */
static gboolean
take_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return !gtk_widget_is_focus (widget) && gtk_widget_get_focus_child (widget) == NULL && grab_focus (widget);
}

void
strata_grid_install_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint keys[2];
    Stride stride;
    int direction;
  } moves[] = {
    { { GDK_KEY_Up, GDK_KEY_KP_Up }, BY_LINE, -1 },
    { { GDK_KEY_Down, GDK_KEY_KP_Down }, BY_LINE, 1 },
    { { GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up }, BY_PAGE, -1 },
    { { GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down }, BY_PAGE, 1 },
    { { GDK_KEY_Home, GDK_KEY_KP_Home }, TO_END, -1 },
    { { GDK_KEY_End, GDK_KEY_KP_End }, TO_END, 1 },
  };
  static const GdkModifierType held[] = { 0, GDK_SHIFT_MASK, GDK_CONTROL_MASK, GDK_SHIFT_MASK | GDK_CONTROL_MASK };

  widget_class->focus = take_focus;
  widget_class->grab_focus = grab_focus;
  for (guint i = 0; i < G_N_ELEMENTS (held); i++)
    {
      for (guint j = 0; j < 2 * G_N_ELEMENTS (moves); j++)
        gtk_widget_class_add_binding (widget_class, moves[j / 2].keys[j % 2], held[i], move_cursor, "(iii)",
                                      moves[j / 2].stride, moves[j / 2].direction, held[i]);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_space, held[i], select_cursor, "i", held[i]);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, held[i], scroll_sideways, "i", -1);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, held[i], scroll_sideways, "i", 1);
    }
  gtk_widget_class_add_binding (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, select_all, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, activate_cursor, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, 0, activate_cursor, NULL);
}

void
strata_grid_set_up_input (StrataGrid *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
}
