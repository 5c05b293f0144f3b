#include "app/charts/chart-view.h"

#include "app/charts/chart-jobs.h"
#include "app/charts/hover-card.h"
#include "app/widgets.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define WHEEL_DISTANCE 56
/* A view that is less high than this has no room for the hover card, and uses a tooltip. */
#define MIN_HEIGHT_FOR_CARD 180

/* Calls a method if the class has it and there is a scene for it to work on. */
#define CALL(self, method, ...)                                                                                        \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->method != NULL)              \
      STRATA_CHART_VIEW_GET_CLASS (self)->method (self, __VA_ARGS__);                                                  \
  }                                                                                                                    \
  G_STMT_END

typedef struct
{
  StrataViewState *state;
  StrataJob *chart_job;
  StrataJob *picture_job;
  StrataChart *chart; /* the newest, which the picture may not show yet */
  StrataPicture *picture;
  gboolean is_stale; /* something changed while the picture was being painted */
  int width, height;

  GtkAdjustment *scroll;
  GtkWidget *scrollbar;
  GtkWidget *card;
  char *tooltip; /* shown in place of the card if the view is too low */
  GtkWidget *menu;

  gboolean has_pointer;
  double pointer_x, pointer_y;
  gboolean is_dragging;
  gboolean drag_pans;
  double drag_y;
  double pinch_scale;
} StrataChartViewPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (StrataChartView, strata_chart_view, GTK_TYPE_WIDGET)

static guint loaded_signal;

static StrataChartViewPrivate *
get_private (StrataChartView *self)
{
  return strata_chart_view_get_instance_private (self);
}

/* Describing what is under the pointer. */

gboolean
strata_chart_view_get_pointer (StrataChartView *self, double *x, double *y)
{
  StrataChartViewPrivate *priv = get_private (self);

  *x = priv->pointer_x;
  *y = priv->pointer_y;
  return priv->has_pointer;
}

static const StrataHit *
pick (StrataChartView *self, double x, double y)
{
  const StrataScene *scene = strata_chart_view_get_scene (self);

  return scene != NULL ? strata_scene_pick (scene, x, y) : NULL;
}

/* A tooltip that is set as a property would replace the accessible description. */
static gboolean
strata_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *text = get_private (STRATA_CHART_VIEW (widget))->tooltip;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
strata_chart_view_set_hover_text (StrataChartView *self, const char *text)
{
  StrataChartViewPrivate *priv = get_private (self);
  gboolean has_room = priv->height >= MIN_HEIGHT_FOR_CARD;

  if (!priv->has_pointer)
    text = NULL;
  g_free (priv->tooltip);
  priv->tooltip = has_room ? NULL : g_strdup (text);
  gtk_widget_set_visible (priv->card, has_room && text != NULL);
  if (text == NULL || !has_room)
    return;

  strata_hover_card_set_text (priv->card, text);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
update_hover (StrataChartView *self)
{
  StrataChartViewPrivate *priv = get_private (self);
  const StrataHit *hit = priv->has_pointer ? pick (self, priv->pointer_x, priv->pointer_y) : NULL;

  if (priv->is_dragging || priv->card == NULL)
    return;
  if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->hover != NULL)
    STRATA_CHART_VIEW_GET_CLASS (self)->hover (self, hit, priv->pointer_x);
  else
    {
      g_autofree char *text = hit != NULL ? strata_chart_describe (priv->picture->chart, hit) : NULL;

      strata_chart_view_set_hover_text (self, text);
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Loading the chart and painting it. */

static void
fill_viewport (StrataChartView *self, StrataViewport *viewport)
{
  if (STRATA_CHART_VIEW_GET_CLASS (self)->fill_viewport != NULL)
    STRATA_CHART_VIEW_GET_CLASS (self)->fill_viewport (self, get_private (self)->chart, viewport);
}

/* From GTK 4.12 on, a surface can have a scale such as 1.25. Before, the compositor shrinks one of a whole scale. */
static double
get_scale (GtkWidget *widget)
{
  GdkSurface *surface = gtk_native_get_surface (gtk_widget_get_native (widget));
  double scale = gtk_widget_get_scale_factor (widget);

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (surface), "scale") != NULL)
    g_object_get (surface, "scale", &scale, NULL);
  return scale;
}

/* A picture that is being painted is left to finish, so that a stream of changes still shows some of its steps. */
void
strata_chart_view_update (StrataChartView *self)
{
  StrataChartViewPrivate *priv = get_private (self);

  priv->is_stale = TRUE;
  if (priv->chart == NULL || priv->picture_job == NULL || priv->width <= 0 || priv->height <= 0
      || !gtk_widget_get_mapped (GTK_WIDGET (self)) || strata_job_is_running (priv->picture_job))
    return;

  StrataViewport viewport = { priv->width, priv->height, strata_get_window_palette ()->dark,
                              .high_contrast = strata_get_window_palette ()->high_contrast,
                              .scroll = gtk_adjustment_get_value (priv->scroll) };
  fill_viewport (self, &viewport);
  priv->is_stale = FALSE;
  strata_picture_job_start (priv->picture_job, priv->chart, &viewport, get_scale (GTK_WIDGET (self)));
}

static void
show_picture (StrataChartView *self, StrataPicture *picture)
{
  StrataChartViewPrivate *priv = get_private (self);
  const StrataScene *scene = picture->scene;
  double visible_height = scene->scrolled.height;

  g_clear_pointer (&priv->picture, strata_picture_unref);
  priv->picture = strata_picture_ref (picture);
  gtk_adjustment_configure (priv->scroll, gtk_adjustment_get_value (priv->scroll), 0,
                            fmax (scene->content_height, visible_height), 40, visible_height * 0.9, visible_height);
  gtk_widget_set_visible (priv->scrollbar, scene->content_height > visible_height + 1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  picture->chart->empty != NULL ? picture->chart->empty
                                  : scene->summary != NULL      ? scene->summary
                                                                : scene->title,
                                  -1);
  update_hover (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_painted (gpointer owner, gpointer picture, const GError *error)
{
  if (picture != NULL)
    show_picture (owner, picture);
  else
    g_signal_emit (owner, loaded_signal, 0, NULL, error);
  if (get_private (owner)->is_stale)
    strata_chart_view_update (owner);
}

static void
on_loaded (gpointer owner, gpointer chart, const GError *error)
{
  StrataChartViewPrivate *priv = get_private (owner);

  strata_job_stop (priv->picture_job);
  g_clear_pointer (&priv->chart, strata_chart_unref);
  priv->chart = chart != NULL ? strata_chart_ref (chart) : NULL;
  g_signal_emit (owner, loaded_signal, 0, chart, error);
  strata_chart_view_update (owner);
}

/* Turning the pointer and the keys into calls of the class's methods. */

static void
on_motion (StrataChartView *self, double x, double y)
{
  StrataChartViewPrivate *priv = get_private (self);

  if (priv->has_pointer && x == priv->pointer_x && y == priv->pointer_y)
    return;
  priv->has_pointer = TRUE;
  priv->pointer_x = x;
  priv->pointer_y = y;
  update_hover (self);
}

static void
on_leave (StrataChartView *self)
{
  get_private (self)->has_pointer = FALSE;
  update_hover (self);
}

static void
show_menu (StrataChartView *self, double x, double y)
{
  StrataChartViewPrivate *priv = get_private (self);

  if (priv->menu == NULL)
    {
      g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/row-menu.ui");

      priv->menu = g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", gtk_builder_get_object (builder, "menu"),
                                 "has-arrow", FALSE, "halign", GTK_ALIGN_START, "autohide", TRUE, NULL);
      gtk_widget_set_parent (priv->menu, GTK_WIDGET (self));
    }
  on_leave (self);
  gtk_popover_set_pointing_to (GTK_POPOVER (priv->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (priv->menu));
}

static gboolean
is_on_scrollbar (StrataChartView *self, double x, double y)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

  return widget != NULL && widget != GTK_WIDGET (self);
}

static void
on_released (StrataChartView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  const StrataHit *hit = pick (self, x, y);
  guint button = gtk_gesture_single_get_current_button (gesture);

  if (get_private (self)->is_dragging || button == GDK_BUTTON_MIDDLE || is_on_scrollbar (self, x, y))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (button == GDK_BUTTON_PRIMARY && n_presses == 2
      && !(hit != NULL && (hit->type == STRATA_HIT_LEGEND || hit->type == STRATA_HIT_FOLD)))
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "view.open-selection", "s", "source");
      return;
    }
  if (button != GDK_BUTTON_PRIMARY && STRATA_CHART_VIEW_GET_CLASS (self)->select_for_menu != NULL)
    CALL (self, select_for_menu, hit, x);
  else
    CALL (self, select, hit, x);
  if (button == GDK_BUTTON_PRIMARY)
    CALL (self, click, hit);
  else if (hit != NULL ? hit->type != STRATA_HIT_LEGEND
                       : strata_view_state_get_selection (get_private (self)->state) != NULL)
    show_menu (self, x, y);
}

static void
forward_drag (StrataChartView *self, GtkGestureDrag *gesture, double offset_x, double offset_y, gboolean is_last)
{
  StrataChartViewPrivate *priv = get_private (self);
  StrataDrag drag = { .is_first = !priv->is_dragging, .is_last = is_last };

  gtk_gesture_drag_get_start_point (gesture, &drag.start_x, &drag.start_y);
  if (drag.is_first)
    {
      if (hypot (offset_x, offset_y) < DRAG_THRESHOLD || STRATA_CHART_VIEW_GET_CLASS (self)->drag == NULL
          || is_on_scrollbar (self, drag.start_x, drag.start_y))
        return;
      priv->drag_y = 0;
      priv->drag_pans =
          gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY
          || (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) & GDK_SHIFT_MASK);
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_grab_focus (GTK_WIDGET (self));
      strata_chart_view_set_hover_text (self, NULL);
    }
  drag.x = drag.start_x + offset_x;
  drag.y = drag.start_y + offset_y;
  drag.offset_y = offset_y - priv->drag_y;
  drag.pans = priv->drag_pans;
  priv->drag_y = offset_y;
  priv->is_dragging = !is_last;
  CALL (self, drag, &drag);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_update (StrataChartView *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  forward_drag (self, gesture, offset_x, offset_y, FALSE);
}

static void
on_drag_end (StrataChartView *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  forward_drag (self, gesture, offset_x, offset_y, TRUE);
}

static gboolean
on_scroll (StrataChartView *self, double dx, double dy, GtkEventController *controller)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (controller);
  gboolean is_wheel =
      gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller)) == GDK_SCROLL_UNIT_WHEEL;
  double steps = is_wheel ? 1 : 2.0 / WHEEL_DISTANCE;

  if (STRATA_CHART_VIEW_GET_CLASS (self)->zoom == NULL)
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_CONTROL_MASK)
    CALL (self, zoom, -dy * steps);
  else if ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    CALL (self, pan, (dx + dy) * steps / 2);
  else
    strata_chart_view_scroll_by (self, dy * steps * WHEEL_DISTANCE);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (StrataChartView *self)
{
  get_private (self)->pinch_scale = 1;
}

static void
on_pinch (StrataChartView *self, double scale)
{
  StrataChartViewPrivate *priv = get_private (self);

  CALL (self, zoom, 2 * log2 (scale / priv->pinch_scale));
  priv->pinch_scale = scale;
}

static gboolean
on_key (StrataChartView *self, guint key, guint code, GdkModifierType modifiers)
{
  static const guint arrows[] = {
    [GTK_DIR_UP] = GDK_KEY_Up,
    [GTK_DIR_DOWN] = GDK_KEY_Down,
    [GTK_DIR_LEFT] = GDK_KEY_Left,
    [GTK_DIR_RIGHT] = GDK_KEY_Right,
  };
  StrataChartViewPrivate *priv = get_private (self);
  double page = gtk_adjustment_get_page_increment (priv->scroll);

  if ((modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) || !gtk_widget_is_focus (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;
  for (GtkDirectionType direction = GTK_DIR_UP; direction <= GTK_DIR_RIGHT; direction++)
    if (key == arrows[direction])
      {
        CALL (self, move, direction);
        return GDK_EVENT_STOP;
      }
  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    strata_chart_view_scroll_by (self, key == GDK_KEY_Page_Up ? -page : page);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    gtk_widget_activate_action (GTK_WIDGET (self), "view.open-selection", "s", "source");
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    show_menu (self, priv->width / 2.0, priv->height / 2.0);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gpointer
add_controller (StrataChartView *self, gpointer controller, const char *signal, GCallback callback)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  g_signal_connect_swapped (controller, signal, callback, self);
  return controller;
}

static void
add_input_controllers (StrataChartView *self)
{
  gpointer motion = add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  gpointer click = add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));
  gpointer drag = add_controller (self, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (on_drag_update));
  gpointer pinch = add_controller (self, gtk_gesture_zoom_new (), "scale-changed", G_CALLBACK (on_pinch));

  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
                  G_CALLBACK (on_scroll));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  gtk_gesture_single_set_button (click, 0);
  gtk_gesture_single_set_button (drag, 0);
}

static void
on_zoom (GSimpleAction *action, GVariant *steps, gpointer self)
{
  CALL (self, zoom, g_variant_get_double (steps));
}

static void
on_pan (GSimpleAction *action, GVariant *steps, gpointer self)
{
  CALL (self, pan, g_variant_get_double (steps));
}

static void
on_fit (GSimpleAction *action, GVariant *selection, gpointer self)
{
  CALL (self, fit, g_variant_get_boolean (selection));
}

static void
on_step (GSimpleAction *action, GVariant *forward, gpointer self)
{
  CALL (self, move, g_variant_get_boolean (forward) ? GTK_DIR_RIGHT : GTK_DIR_LEFT);
}

void
strata_chart_view_add_controls (StrataChartView *self, GtkWidget *tools, gboolean is_main)
{
  static const GActionEntry entries[] = {
    { "zoom", on_zoom, "d" }, { "pan", on_pan, "d" }, { "fit", on_fit, "b" }, { "step", on_step, "b" }
  };
  static const char *const keys[][3] = {
    { "w|<Control>plus|<Control>equal|<Control>KP_Add", "chart.zoom", "1.0" },
    { "s|<Control>minus|<Control>KP_Subtract", "chart.zoom", "-1.0" },
    { "a", "chart.pan", "-1.0" },
    { "d", "chart.pan", "1.0" },
    { "f", "chart.fit", "true" },
    { "0|<Control>0", "chart.fit", "false" },
    { "comma", "chart.step", "false" },
    { "period", "chart.step", "true" },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  GtkShortcutController *shortcuts = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (tools, "chart", G_ACTION_GROUP (actions));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "chart", G_ACTION_GROUP (actions));
  gtk_shortcut_controller_set_scope (shortcuts, is_main ? GTK_SHORTCUT_SCOPE_GLOBAL : GTK_SHORTCUT_SCOPE_LOCAL);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      GtkShortcut *shortcut =
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[i][0]), gtk_named_action_new (keys[i][1]));
      g_autoptr (GVariant) target = g_variant_parse (NULL, keys[i][2], NULL, NULL, NULL);

      gtk_shortcut_set_arguments (shortcut, target);
      gtk_shortcut_controller_add_shortcut (shortcuts, shortcut);
    }
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (shortcuts));
}

/* The widget. */

static void
strata_chart_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StrataChartViewPrivate *priv = get_private (STRATA_CHART_VIEW (widget));

  if (width != priv->width || height != priv->height)
    {
      priv->width = width;
      priv->height = height;
      strata_chart_view_update (STRATA_CHART_VIEW (widget));
    }
  if (gtk_widget_get_visible (priv->scrollbar))
    {
      StrataBox box = priv->picture->scene->scrolled;
      GtkRequisition least;

      gtk_widget_get_preferred_size (priv->scrollbar, &least, NULL);
      gtk_widget_size_allocate (
          priv->scrollbar,
          &(GtkAllocation){ width - least.width, (int) box.y, least.width, MAX ((int) box.height, least.height) }, -1);
    }
  if (gtk_widget_get_visible (priv->card))
    strata_hover_card_allocate (priv->card, priv->pointer_x, priv->pointer_y, priv->width, priv->height);
  if (priv->menu != NULL)
    gtk_popover_present (GTK_POPOVER (priv->menu));
}

/* Puts each pixel of the texture on a pixel of the screen. At a fractional scale, the widget starts between two. */
static graphene_rect_t
place_texture (GtkWidget *widget, const StrataPicture *picture)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t corner;
  double x, y, scale = picture->scale;

  gtk_native_get_surface_transform (native, &x, &y);
  if (gtk_widget_compute_point (widget, GTK_WIDGET (native), &GRAPHENE_POINT_INIT (0, 0), &corner))
    {
      x += corner.x;
      y += corner.y;
    }
  return GRAPHENE_RECT_INIT ((float) (round (x * scale) / scale - x), (float) (round (y * scale) / scale - y),
                             (float) (gdk_texture_get_width (picture->texture) / scale),
                             (float) (gdk_texture_get_height (picture->texture) / scale));
}

static void
strata_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  StrataChartView *self = STRATA_CHART_VIEW (widget);
  const StrataPicture *picture = get_private (self)->picture;

  if (picture != NULL)
    {
      graphene_rect_t bounds = place_texture (widget, picture);

      gtk_snapshot_append_texture (snapshot, picture->texture, &bounds);
      if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->draw_overlay != NULL)
        STRATA_CHART_VIEW_GET_CLASS (self)->draw_overlay (self, snapshot, picture->scene);
    }
  GTK_WIDGET_CLASS (strata_chart_view_parent_class)->snapshot (widget, snapshot);
}

static void
strata_chart_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (strata_chart_view_parent_class)->map (widget);
  if (get_private (STRATA_CHART_VIEW (widget))->is_stale)
    strata_chart_view_update (STRATA_CHART_VIEW (widget));
}

static void
strata_chart_view_dispose (GObject *object)
{
  StrataChartViewPrivate *priv = get_private (STRATA_CHART_VIEW (object));

  g_clear_pointer (&priv->chart_job, strata_job_free);
  g_clear_pointer (&priv->picture_job, strata_job_free);
  g_clear_pointer (&priv->picture, strata_picture_unref);
  g_clear_pointer (&priv->chart, strata_chart_unref);
  g_clear_pointer (&priv->scrollbar, gtk_widget_unparent);
  g_clear_pointer (&priv->card, gtk_widget_unparent);
  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (strata_chart_view_parent_class)->dispose (object);
  g_clear_pointer (&priv->tooltip, g_free);
  g_clear_object (&priv->state);
}

static void
strata_chart_view_class_init (StrataChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_chart_view_dispose;
  widget_class->size_allocate = strata_chart_view_size_allocate;
  widget_class->snapshot = strata_chart_view_snapshot;
  widget_class->query_tooltip = strata_chart_view_query_tooltip;
  widget_class->map = strata_chart_view_map;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  loaded_signal = g_signal_new ("loaded", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void
follow_scale (GtkWidget *self)
{
  g_signal_connect_object (gtk_native_get_surface (gtk_widget_get_native (self)), "notify::scale",
                           G_CALLBACK (strata_chart_view_update), self, G_CONNECT_SWAPPED);
}

static void
strata_chart_view_init (StrataChartView *self)
{
  StrataChartViewPrivate *priv = get_private (self);
  GCallback update = G_CALLBACK (strata_chart_view_update);

  priv->scroll = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  priv->scrollbar = g_object_new (GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL, "adjustment",
                                  priv->scroll, "visible", FALSE, NULL);
  priv->card = strata_hover_card_new ();
  gtk_widget_set_parent (priv->scrollbar, GTK_WIDGET (self));
  gtk_widget_set_parent (priv->card, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_object (priv->scroll, "value-changed", update, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", update, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::high-contrast", update, self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", update, NULL);
  g_signal_connect_after (self, "realize", G_CALLBACK (follow_scale), NULL);
  add_input_controllers (self);
}

gpointer
strata_chart_view_new (GType type, StrataViewState *state, const char *label)
{
  StrataChartView *self = g_object_new (type, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  StrataChartViewPrivate *priv = get_private (self);

  g_assert (STRATA_IS_CHART_VIEW (self) && STRATA_IS_VIEW_STATE (state));
  priv->state = g_object_ref (state);
  priv->chart_job = strata_chart_job_new (strata_view_state_get_jobs (state), on_loaded, self);
  priv->picture_job = strata_picture_job_new (strata_view_state_get_jobs (state), on_painted, self);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return self;
}

StrataViewState *
strata_chart_view_get_state (StrataChartView *self)
{
  return get_private (self)->state;
}

void
strata_chart_view_load (StrataChartView *self, const StrataChartKind *kind, const StrataChartSource *source)
{
  strata_chart_job_start (get_private (self)->chart_job, kind, source);
}

static void
show_result_on_page (StrataPage *page, const StrataChart *chart, const GError *error)
{
  g_autoptr (GPtrArray) warnings = chart != NULL ? strata_chart_list_warnings (chart) : NULL;

  if (chart != NULL)
    strata_page_show_warnings (page, warnings);
  else
    strata_page_show_error (page, error);
}

void
strata_chart_view_show_warnings_on (StrataChartView *self, StrataPage *page)
{
  g_signal_connect_object (self, "loaded", G_CALLBACK (show_result_on_page), page, G_CONNECT_SWAPPED);
}

StrataChart *
strata_chart_view_dup_chart (StrataChartView *self, StrataViewport *viewport)
{
  StrataChartViewPrivate *priv = get_private (self);

  if (priv->chart == NULL)
    return NULL;
  fill_viewport (self, viewport);
  viewport->marked = NULL;
  return strata_chart_ref (priv->chart);
}

StrataChart *
strata_chart_view_get_chart (StrataChartView *self)
{
  const StrataPicture *picture = get_private (self)->picture;

  return picture != NULL && picture->chart->empty == NULL ? picture->chart : NULL;
}

const StrataScene *
strata_chart_view_get_scene (StrataChartView *self)
{
  return strata_chart_view_get_chart (self) != NULL ? get_private (self)->picture->scene : NULL;
}

void
strata_chart_view_reveal (StrataChartView *self, double top, double height)
{
  gtk_adjustment_clamp_page (get_private (self)->scroll, top, top + height);
}

void
strata_chart_view_scroll_by (StrataChartView *self, double distance)
{
  GtkAdjustment *scroll = get_private (self)->scroll;

  gtk_adjustment_set_value (scroll, gtk_adjustment_get_value (scroll) + distance);
}
