#include "app/click-target.h"

#include <gtk/gtk.h>

static gboolean
is_at_same_place (GdkEvent *a, GdkEvent *b)
{
  double ax, ay, bx, by;

  if (gdk_event_get_surface (a) != gdk_event_get_surface (b))
    return FALSE;
  /* A turn of the wheel has no position. */
  return !gdk_event_get_position (a, &ax, &ay) || (gdk_event_get_position (b, &bx, &by) && ax == bx && ay == by);
}

/* A hook runs before GTK's own handler. Repeating the last motion makes GTK look for the widget again. */
static gboolean
on_event (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  static GdkEvent *last_motion;
  GdkEvent *event = g_value_peek_pointer (&values[1]);
  GdkEventType type = gdk_event_get_event_type (event);
  gboolean handled;

  /* GTK makes up motions over a popover even after it has closed. They are what loses the click. */
  if ((type == GDK_MOTION_NOTIFY || type == GDK_ENTER_NOTIFY) && event != last_motion
      && gdk_surface_get_mapped (gdk_event_get_surface (event)))
    {
      g_clear_pointer (&last_motion, gdk_event_unref);
      last_motion = gdk_event_ref (event);
    }
  else if ((type == GDK_BUTTON_PRESS || type == GDK_SCROLL) && last_motion != NULL
           && is_at_same_place (event, last_motion))
    g_signal_emit (gdk_event_get_surface (event), hint->signal_id, 0, last_motion, &handled);
  return TRUE;
}

void
strata_click_target_install (void)
{
  g_signal_add_emission_hook (g_signal_lookup ("event", G_TYPE_FROM_CLASS (g_type_class_ref (GDK_TYPE_SURFACE))), 0,
                              on_event, NULL, NULL);
}
