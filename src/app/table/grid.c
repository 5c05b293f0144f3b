#include "app/table/cells.h"
#include "app/table/grid-private.h"

#include <math.h>

#define USUAL_LINE_HEIGHT 28
/* For those that are cut off at the top and the bottom. */
#define SPARE_LINES 2

G_DEFINE_FINAL_TYPE_WITH_CODE (StrataGrid, strata_grid, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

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

/* Returns the value, kept within the content. */
static double
configure (StrataGrid *self, GtkOrientation orientation, double value, double content, int page)
{
  GtkAdjustment *adjustment = self->adjustments[orientation];

  value = CLAMP (value, 0, MAX (content - page, 0));
  g_signal_handlers_block_by_func (adjustment, strata_grid_update, self);
  gtk_adjustment_configure (adjustment, value, 0, MAX (content, page), self->line_height, 0.9 * page, page);
  g_signal_handlers_unblock_by_func (adjustment, strata_grid_update, self);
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

      self->columns.left = (int) configure (self, GTK_ORIENTATION_HORIZONTAL, left, content, width);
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

void
strata_grid_update (StrataGrid *self)
{
  guint n_lines = strata_row_list_get_length (self->rows);
  double top = gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);
  gboolean keeps_cursor = self->seeks_cursor || is_cursor_in_sight (self, top); /* even if the heights change */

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
  self->seeks_cursor &= height == 0;
  top = configure (self, GTK_ORIENTATION_VERTICAL, top, n_lines * step, height);

  guint first = MIN ((guint) (top / step), n_lines);
  show_lines (self, first, MIN (height / self->line_height + SPARE_LINES, n_lines - first));
  strata_grid_mark_lines (self);
  place_columns (self);
}

static gboolean
update_after_layout (gpointer data)
{
  STRATA_GRID (data)->update_source = 0;
  strata_grid_update (data);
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
  g_signal_connect_object (*adjustment, "value-changed", G_CALLBACK (strata_grid_update), object, G_CONNECT_SWAPPED);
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
  strata_grid_install_keys (widget_class);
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
  strata_grid_set_up_input (self);
}

/* A position among those removed goes to the line above them. */
static guint
follow_change (guint position, guint start, guint n_removed, guint n_added)
{
  if (position == G_MAXUINT || position < start)
    return position;
  return position < start + n_removed ? start - 1 : position - n_removed + n_added;
}

static void
on_lines_changed (StrataGrid *self, guint start, guint n_removed, guint n_added)
{
  gtk_bitset_splice (self->selected, start, n_removed, n_added);
  self->cursor = follow_change (self->cursor, start, n_removed, n_added);
  self->anchor = follow_change (self->anchor, start, n_removed, n_added);
  self->is_stale = TRUE;
  strata_grid_update (self);
}

StrataGrid *
strata_grid_new (StrataRowList *rows, StrataSortFunc sort, gpointer owner)
{
  StrataGrid *self = g_object_new (STRATA_TYPE_GRID, NULL);

  self->rows = g_object_ref (rows);
  self->header = strata_header_new (&self->columns, sort, owner, (void (*) (GtkWidget *)) strata_grid_update);
  gtk_widget_set_visible (self->header, FALSE);
  gtk_widget_insert_after (self->header, GTK_WIDGET (self), NULL);
  g_signal_connect_object (rows, "changed", G_CALLBACK (on_lines_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
strata_grid_show (StrataGrid *self, StrataArrangement *arrangement, const StrataLayout *layout)
{
  strata_grid_columns_choose (&self->columns, arrangement, layout, GTK_WIDGET (self));
  strata_header_update (self->header, layout);
  gtk_widget_set_visible (self->header, TRUE);
  self->first = 0;
  configure (self, GTK_ORIENTATION_VERTICAL, 0, gtk_adjustment_get_upper (self->adjustments[GTK_ORIENTATION_VERTICAL]),
             self->body_height);
  strata_row_list_set (self->rows, arrangement);
}
