#include "app/table/grid.h"

#include "app/table/cells.h"

#include <math.h>

#define USUAL_LINE_HEIGHT 28
/* Extra lines, for the two that are partly visible at the top and the bottom. */
#define SPARE_LINES 2

struct _StrataGrid
{
  GtkWidget parent_instance;
  StrataRowList *rows;
  StrataGridColumns columns;
  GtkWidget *header;
  GtkWidget *body;               /* its children show the lines that start at "first" */
  GtkAdjustment *adjustments[2]; /* by orientation */
  guint first;
  guint n_shown;
  gboolean is_stale; /* the list has changed since the lines were filled */
  int line_height;
  int body_height; /* the height that the number of lines was chosen for */

  GtkBitset *selected;
  guint cursor; /* G_MAXUINT until a line has been chosen */
  guint anchor; /* where a selection with Shift starts */
  gboolean scrolls_to_cursor;
  guint update_source;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (StrataGrid, strata_grid, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

typedef enum
{
  BY_LINE,
  BY_PAGE,
  TO_END,
} MoveSize;

static void update_lines (StrataGrid *self);

/* Filling the lines and laying them out. */

/* Lines that stay in sight keep their widgets; those that leave at one end come back at the other. */
static void
show_lines (StrataGrid *self, guint first, guint n_lines)
{
  GtkBox *body = GTK_BOX (self->body);
  guint kept_start = MAX (first, self->first), kept_end = MIN (first + n_lines, self->first + self->n_shown);

  if (self->is_stale || kept_start >= kept_end)
    kept_start = kept_end = self->first = first;
  for (; self->n_shown < n_lines; self->n_shown++)
    {
      GtkWidget *line = strata_grid_columns_row_new (&self->columns, "row");

      gtk_widget_set_focusable (line, TRUE);
      gtk_box_append (body, line);
    }
  for (; self->first < first; self->first++)
    gtk_widget_insert_before (gtk_widget_get_first_child (self->body), self->body, NULL);
  for (; self->first > first; self->first--)
    gtk_widget_insert_after (gtk_widget_get_last_child (self->body), self->body, NULL);
  for (; self->n_shown > n_lines; self->n_shown--)
    {
      if (gtk_widget_is_focus (gtk_widget_get_last_child (self->body)))
        gtk_root_set_focus (gtk_widget_get_root (self->body), GTK_WIDGET (self));
      gtk_box_remove (body, gtk_widget_get_last_child (self->body));
    }

  guint position = first;
  for (GtkWidget *line = gtk_widget_get_first_child (self->body); line != NULL;
       line = gtk_widget_get_next_sibling (line), position++)
    if (position < kept_start || position >= kept_end)
      strata_cells_fill (line, &self->columns, self->rows, position);
  self->is_stale = FALSE;
}

/* Marks the selected lines, and moves the focus to the cursor's line if the grid has it. */
static void
update_line_states (StrataGrid *self)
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

/* Sets up one scrollbar's adjustment. Returns @value, clamped to the content and rounded. */
static double
configure_adjustment (StrataGrid *self, GtkOrientation orientation, double value, double content, int page)
{
  GtkAdjustment *adjustment = self->adjustments[orientation];

  value = CLAMP (value, 0, MAX (content - page, 0));
  g_signal_handlers_block_by_func (adjustment, update_lines, self);
  gtk_adjustment_configure (adjustment, value, 0, MAX (content, page), self->line_height, 0.9 * page, page);
  g_signal_handlers_unblock_by_func (adjustment, update_lines, self);
  return round (value);
}

static int
measure_height (GtkWidget *row)
{
  int height;

  gtk_widget_measure (row, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  return height;
}

static void
place_columns (StrataGrid *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  double left = gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]);

  for (gboolean has_changed = TRUE; has_changed;)
    {
      int content = strata_grid_columns_place (&self->columns, width);

      self->columns.left = (int) configure_adjustment (self, GTK_ORIENTATION_HORIZONTAL, left, content, width);
      self->columns.right = self->columns.left + width;
      has_changed = strata_grid_columns_widen_for (&self->columns, self->header);
      for (GtkWidget *line = gtk_widget_get_first_child (self->body); line != NULL;
           line = gtk_widget_get_next_sibling (line))
        has_changed |= strata_grid_columns_widen_for (&self->columns, line);
    }
  /* The children of a row move with the columns, even if the row does not. */
  gtk_widget_queue_allocate (self->header);
  gtk_widget_queue_allocate (self->body);
  for (GtkWidget *line = gtk_widget_get_first_child (self->body); line != NULL;
       line = gtk_widget_get_next_sibling (line))
    gtk_widget_queue_allocate (line);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static gboolean
is_cursor_in_sight (const StrataGrid *self, double top)
{
  double y = (double) self->cursor * self->line_height - round (top);

  return y >= 0 && y + self->line_height <= self->body_height;
}

/* Makes the lines agree with the list, the scroll position and the selection. Do not call it during a layout. */
static void
update_lines (StrataGrid *self)
{
  guint n_lines = strata_row_list_get_length (self->rows);
  double top = gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);
  gboolean keeps_cursor = self->scrolls_to_cursor || is_cursor_in_sight (self, top); /* even if the heights change */

  if (self->columns.items == NULL || self->body == NULL)
    return;
  if (self->is_stale)
    show_lines (self, MIN (self->first, n_lines), MIN (MAX (self->n_shown, 1), n_lines - MIN (self->first, n_lines)));
  if (self->n_shown > 0)
    self->line_height = MAX (measure_height (gtk_widget_get_first_child (self->body)), 1);

  double step = self->line_height;
  int height = self->body_height = MAX (gtk_widget_get_height (GTK_WIDGET (self)) - measure_height (self->header), 0);
  if (keeps_cursor && self->cursor < n_lines && height > 0)
    top = MIN (MAX (top, (self->cursor + 1) * step - height), self->cursor * step);
  self->scrolls_to_cursor &= height == 0;
  top = configure_adjustment (self, GTK_ORIENTATION_VERTICAL, top, n_lines * step, height);

  guint first = MIN ((guint) (top / step), n_lines);
  show_lines (self, first, MIN (height / self->line_height + SPARE_LINES, n_lines - first));
  update_line_states (self);
  place_columns (self);
}

static gboolean
update_after_layout (gpointer data)
{
  STRATA_GRID (data)->update_source = 0;
  update_lines (data);
  return G_SOURCE_REMOVE;
}

static void
allocate_row (GtkWidget *row, int y, int width, int height)
{
  gtk_widget_size_allocate (row, &(GtkAllocation){ 0, y, width, MAX (height, measure_height (row)) }, -1);
}

static void
measure_body (GtkWidget *body, GtkOrientation orientation, int for_size, int *minimum, int *natural,
              int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = 0;
}

static void
allocate_body (GtkWidget *body, int width, int height, int baseline)
{
  StrataGrid *self = STRATA_GRID (gtk_widget_get_parent (body));
  double top = round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]));
  int y = (int) ((double) self->first * self->line_height - top);

  for (GtkWidget *line = gtk_widget_get_first_child (body); line != NULL;
       line = gtk_widget_get_next_sibling (line), y += self->line_height)
    allocate_row (line, y, width, self->line_height);
}

static void
strata_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StrataGrid *self = STRATA_GRID (widget);
  int header_height = self->columns.items != NULL ? measure_height (self->header) : 0;
  int body_height = MAX (height - header_height, 0);

  if (self->columns.items != NULL)
    allocate_row (self->header, 0, width, header_height);
  allocate_row (self->body, header_height, width, body_height);
  /* Widgets cannot be added or changed in the middle of a layout. */
  if (self->update_source == 0 && self->columns.items != NULL
      && (body_height != self->body_height || width != self->columns.right - self->columns.left
          || (self->n_shown > 0 && measure_height (gtk_widget_get_first_child (self->body)) != self->line_height)))
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_after_layout, self, NULL);
}

/* Returns where @position is after a change of the list. A removed position becomes that of the line above the
 * change. */
static guint
adjust_position (guint position, guint start, guint n_removed, guint n_added)
{
  if (position == G_MAXUINT || position < start)
    return position;
  return position < start + n_removed ? start - 1 : position - n_removed + n_added;
}

static void
on_lines_changed (StrataGrid *self, guint start, guint n_removed, guint n_added)
{
  gtk_bitset_splice (self->selected, start, n_removed, n_added);
  self->cursor = adjust_position (self->cursor, start, n_removed, n_added);
  self->anchor = adjust_position (self->anchor, start, n_removed, n_added);
  self->is_stale = TRUE;
  update_lines (self);
}

/* The selection and the cursor, and the clicks and keys that move them. */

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
  update_lines (self);
  if (!gtk_bitset_equals (old, selected))
    g_signal_emit_by_name (self, "selection-changed");
}

void
strata_grid_unselect_all (StrataGrid *self)
{
  set_selection (self, gtk_bitset_new_empty ());
}

/* Moves the cursor, and selects as a click with these modifier @keys would. With Control alone, the selection changes
 * only if @toggles is set. */
static void
move_cursor_to (StrataGrid *self, guint position, GdkModifierType keys, gboolean toggles)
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
  self->scrolls_to_cursor = TRUE;
  set_selection (self, selected);
}

void
strata_grid_go_to (StrataGrid *self, guint position)
{
  move_cursor_to (self, position, 0, FALSE);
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
    move_cursor_to (self, position, keys, TRUE);
}

static gboolean
move_cursor (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  StrataGrid *self = STRATA_GRID (widget);
  gint64 n_lines = strata_row_list_get_length (self->rows);
  gint64 distances[] = {
    [BY_LINE] = 1, [BY_PAGE] = MAX (gtk_widget_get_height (self->body) / self->line_height - 1, 1), [TO_END] = n_lines
  };
  int size, direction, keys;

  g_variant_get (arguments, "(iii)", &size, &direction, &keys);

  gint64 position = (self->cursor != G_MAXUINT ? self->cursor : 0) + direction * distances[size];
  move_cursor_to (self, MAX (MIN (position, n_lines - 1), 0), keys, FALSE);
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

  move_cursor_to (self, self->cursor != G_MAXUINT ? self->cursor : 0, g_variant_get_int32 (keys), TRUE);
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
strata_grid_grab_focus (GtkWidget *widget)
{
  if (gtk_widget_get_root (widget) == NULL)
    return FALSE;
  if (gtk_widget_get_focus_child (widget) == NULL)
    GTK_WIDGET_CLASS (g_type_class_peek (GTK_TYPE_WIDGET))->grab_focus (widget);
  update_line_states (STRATA_GRID (widget));
  return TRUE;
}

/* The whole grid is one stop for Tab. */
static gboolean
strata_grid_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return !gtk_widget_is_focus (widget) && gtk_widget_get_focus_child (widget) == NULL
         && strata_grid_grab_focus (widget);
}

static void
install_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint keys[2];
    MoveSize size;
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

  widget_class->focus = strata_grid_focus;
  widget_class->grab_focus = strata_grid_grab_focus;
  for (guint i = 0; i < G_N_ELEMENTS (held); i++)
    {
      for (guint j = 0; j < 2 * G_N_ELEMENTS (moves); j++)
        gtk_widget_class_add_binding (widget_class, moves[j / 2].keys[j % 2], held[i], move_cursor, "(iii)",
                                      moves[j / 2].size, moves[j / 2].direction, held[i]);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_space, held[i], select_cursor, "i", held[i]);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, held[i], scroll_sideways, "i", -1);
      gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, held[i], scroll_sideways, "i", 1);
    }
  gtk_widget_class_add_binding (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, select_all, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, activate_cursor, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, 0, activate_cursor, NULL);
}

static void
set_up_input (StrataGrid *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
}

/* The widget. */

static void
strata_grid_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, STRATA_GRID (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
strata_grid_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id > PROP_VADJUSTMENT)
    return;

  GtkAdjustment **adjustment = &STRATA_GRID (object)->adjustments[id - PROP_HADJUSTMENT];
  GtkAdjustment *given = g_value_get_object (value);
  g_autoptr (GtkAdjustment) old = *adjustment;
  if (old != NULL)
    g_signal_handlers_disconnect_by_data (old, object);
  *adjustment = g_object_ref_sink (given != NULL ? given : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (*adjustment, "value-changed", G_CALLBACK (update_lines), object, G_CONNECT_SWAPPED);
}

static void
strata_grid_dispose (GObject *object)
{
  g_clear_handle_id (&STRATA_GRID (object)->update_source, g_source_remove);
  g_clear_pointer (&STRATA_GRID (object)->header, gtk_widget_unparent);
  g_clear_pointer (&STRATA_GRID (object)->body, gtk_widget_unparent);
  G_OBJECT_CLASS (strata_grid_parent_class)->dispose (object);
}

static void
strata_grid_finalize (GObject *object)
{
  StrataGrid *self = STRATA_GRID (object);

  g_object_unref (self->rows);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  gtk_bitset_unref (self->selected);
  strata_grid_columns_clear (&self->columns);
  G_OBJECT_CLASS (strata_grid_parent_class)->finalize (object);
}

static void
strata_grid_class_init (StrataGridClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = strata_grid_get_property;
  object_class->set_property = strata_grid_set_property;
  object_class->dispose = strata_grid_dispose;
  object_class->finalize = strata_grid_finalize;
  widget_class->size_allocate = strata_grid_size_allocate;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("selection-changed", STRATA_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("activate", STRATA_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name (widget_class, "stratagrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
  install_keys (widget_class);
}

static void
strata_grid_init (StrataGrid *self)
{
  self->selected = gtk_bitset_new_empty ();
  self->cursor = self->anchor = G_MAXUINT;
  self->line_height = USUAL_LINE_HEIGHT;
  self->body = g_object_new (GTK_TYPE_BOX, "overflow", GTK_OVERFLOW_HIDDEN, "accessible-role",
                             GTK_ACCESSIBLE_ROLE_ROW_GROUP, NULL);
  gtk_widget_set_layout_manager (self->body, gtk_custom_layout_new (NULL, measure_body, allocate_body));
  gtk_widget_set_parent (self->body, GTK_WIDGET (self));
  g_object_set (self, "overflow", GTK_OVERFLOW_HIDDEN, "focusable", TRUE, "css-classes",
                (const char *[]){ "view", "numeric", NULL }, NULL);
  set_up_input (self);
}

StrataGrid *
strata_grid_new (StrataRowList *rows, StrataSortFunc sort, gpointer owner)
{
  StrataGrid *self = g_object_new (STRATA_TYPE_GRID, NULL);

  self->rows = g_object_ref (rows);
  self->header = strata_header_new (&self->columns, sort, owner, (void (*) (GtkWidget *)) update_lines);
  gtk_widget_set_visible (self->header, FALSE);
  gtk_widget_insert_after (self->header, GTK_WIDGET (self), NULL);
  g_signal_connect_object (rows, "changed", G_CALLBACK (on_lines_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
strata_grid_show (StrataGrid *self, StrataSortedTable *sorted_table, const StrataTableLayout *layout)
{
  strata_grid_columns_choose (&self->columns, sorted_table, layout, GTK_WIDGET (self));
  strata_header_update (self->header, layout);
  gtk_widget_set_visible (self->header, TRUE);
  self->first = 0;
  configure_adjustment (self, GTK_ORIENTATION_VERTICAL, 0,
                        gtk_adjustment_get_upper (self->adjustments[GTK_ORIENTATION_VERTICAL]), self->body_height);
  strata_row_list_set (self->rows, sorted_table);
}
