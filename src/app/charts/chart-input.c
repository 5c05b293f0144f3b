/* Turns the pointer and the keys into calls of a chart view's class. */
#include "app/charts/chart-view-private.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define WHEEL_DISTANCE 56

/* Calls a method if the class has it and there is a scene for it to work on. */
#define CALL(self, method, ...)                                                                                        \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->method != NULL)              \
      STRATA_CHART_VIEW_GET_CLASS (self)->method (self, __VA_ARGS__);                                                  \
  }                                                                                                                    \
  G_STMT_END

gboolean
strata_chart_view_get_pointer (StrataChartView *self, double *x, double *y)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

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

void
strata_chart_view_hover (StrataChartView *self)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  const StrataHit *hit = priv->has_pointer ? pick (self, priv->pointer_x, priv->pointer_y) : NULL;

  if (priv->is_dragging || priv->card == NULL)
    return;
  if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->hover != NULL)
    STRATA_CHART_VIEW_GET_CLASS (self)->hover (self, hit, priv->pointer_x);
  else
    {
      g_autofree char *text = hit != NULL ? strata_chart_describe (priv->picture->chart, hit) : NULL;

      strata_chart_view_set_card (self, text);
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (StrataChartView *self, double x, double y)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

  if (priv->has_pointer && x == priv->pointer_x && y == priv->pointer_y)
    return;
  priv->has_pointer = TRUE;
  priv->pointer_x = x;
  priv->pointer_y = y;
  strata_chart_view_hover (self);
}

static void
on_leave (StrataChartView *self)
{
  strata_chart_view_get_private (self)->has_pointer = FALSE;
  strata_chart_view_hover (self);
}

static void
show_menu (StrataChartView *self, double x, double y)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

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

  if (strata_chart_view_get_private (self)->is_dragging || button == GDK_BUTTON_MIDDLE || is_on_scrollbar (self, x, y))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (button == GDK_BUTTON_PRIMARY && n_presses == 2)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "view.open-selection", "s", "source");
      return;
    }
  CALL (self, select, hit, x);
  if (button == GDK_BUTTON_PRIMARY)
    CALL (self, click, hit);
  else if (hit != NULL)
    show_menu (self, x, y);
}

static void
report_drag (StrataChartView *self, GtkGestureDrag *gesture, double offset_x, double offset_y, gboolean is_last)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  StrataDrag drag = { .is_first = !priv->is_dragging, .is_last = is_last };
  double start_y;

  gtk_gesture_drag_get_start_point (gesture, &drag.start_x, &start_y);
  if (drag.is_first)
    {
      if (hypot (offset_x, offset_y) < DRAG_THRESHOLD || STRATA_CHART_VIEW_GET_CLASS (self)->drag == NULL
          || is_on_scrollbar (self, drag.start_x, start_y))
        return;
      priv->drag_y = 0;
      priv->drag_pans =
          gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY
          || (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) & GDK_SHIFT_MASK);
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_grab_focus (GTK_WIDGET (self));
      strata_chart_view_set_card (self, NULL);
    }
  drag.x = drag.start_x + offset_x;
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
  report_drag (self, gesture, offset_x, offset_y, FALSE);
}

static void
on_drag_end (StrataChartView *self, double offset_x, double offset_y, GtkGestureDrag *gesture)
{
  report_drag (self, gesture, offset_x, offset_y, TRUE);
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
  strata_chart_view_get_private (self)->pinch_scale = 1;
}

static void
on_pinch (StrataChartView *self, double scale)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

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
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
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

void
strata_chart_view_add_input (StrataChartView *self)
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
strata_chart_view_add_controls (StrataChartView *self, GtkWidget *page)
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
  gtk_widget_insert_action_group (page, "chart", G_ACTION_GROUP (actions));
  gtk_shortcut_controller_set_scope (shortcuts, GTK_SHORTCUT_SCOPE_GLOBAL);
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
