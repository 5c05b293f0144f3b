#include "app/application.h"

#include "app/click-target.h"
#include "app/code/listing-view.h"
#include "app/dialogs.h"
#include "app/preferences.h"
#include "app/window.h"
#include "config.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer app)
{
  strata_show_about (gtk_application_get_active_window (app));
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer app)
{
  strata_preferences_present (gtk_application_get_active_window (app));
}

static void
open_window (GSimpleAction *action, GVariant *parameter, gpointer app)
{
  gtk_window_present (GTK_WINDOW (strata_window_new (app)));
}

/* Closing the windows one by one saves their state and removes unpacked archives. */
static gboolean
close_windows (gpointer app)
{
  while (gtk_application_get_windows (app) != NULL)
    gtk_window_destroy (gtk_application_get_windows (app)->data);
  return G_SOURCE_CONTINUE;
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer app)
{
  close_windows (app);
}

/* Starts loading the icons on other threads while the window is built. Otherwise the first frame with a sidebar would
 * wait for them all. They are looked up exactly as a GtkImage does, so that it finds them in the theme's cache, and a
 * reference keeps them there. */
static void
preload_icons (GApplication *app)
{
  const int size = 16;
  GdkDisplay *display = gdk_display_get_default ();
  g_autoptr (GdkMonitor) monitor = g_list_model_get_item (gdk_display_get_monitors (display), 0);
  g_auto (GStrv) files = g_resources_enumerate_children ("/strata/icons/scalable/actions", 0, NULL);

  for (GStrv file = files; monitor != NULL && *file != NULL; file++)
    {
      g_autofree char *name = g_strndup (*file, strcspn (*file, "."));
      g_autoptr (GIcon) icon = g_themed_icon_new (name);
      GtkIconPaintable *paintable = gtk_icon_theme_lookup_by_gicon (
          gtk_icon_theme_get_for_display (display), icon, size, gdk_monitor_get_scale_factor (monitor),
          gtk_widget_get_default_direction (), GTK_ICON_LOOKUP_PRELOAD);

      g_object_set_data_full (G_OBJECT (app), name, paintable, g_object_unref);
    }
}

static void
on_startup (GApplication *app)
{
  static const GActionEntry actions[] = {
    { "about", show_about },
    { "preferences", show_preferences },
    { "new-window", open_window },
    { "quit", quit },
  };

  /* This changes the icon theme. GTK notifies its images when it is next idle, so let that happen before any exist, or
   * they would load their icons again. */
  gtk_source_init ();
  while (g_main_context_pending (NULL))
    g_main_context_iteration (NULL, FALSE);
  preload_icons (app);
  strata_click_target_install ();

  g_action_map_add_action_entries (G_ACTION_MAP (app), actions, G_N_ELEMENTS (actions), app);
  gtk_window_set_default_icon_name (STRATA_APP_ID);
  strata_preferences_follow_style ();
  strata_listing_view_preload ();
}

static void
on_activate (GtkApplication *app, StrataViewSpec *spec)
{
  StrataWindow *window = strata_window_new (app);

  if (spec->paths[0] != NULL)
    {
      strata_preferences_apply (spec);
      strata_window_open (window, spec, NULL);
    }
  gtk_window_present (GTK_WINDOW (window));
}

int
strata_application_run (StrataViewSpec *spec)
{
  g_autoptr (GError) error = NULL;

  g_set_application_name ("Strata");
  if (!gtk_init_check ())
    {
      g_printerr ("strata: %s\n", _ ("Cannot open a display. “strata report” and “strata chart” work without one."));
      return EXIT_FAILURE;
    }
  if (!strata_preferences_load (&error))
    {
      g_printerr ("strata: %s\n", error->message);
      return EXIT_FAILURE;
    }

  /* Each command is its own process, so that one large recording cannot take the others down with it. */
  g_autoptr (AdwApplication) app = adw_application_new (STRATA_APP_ID, G_APPLICATION_NON_UNIQUE);
  g_application_set_resource_base_path (G_APPLICATION (app), "/strata");
  g_signal_connect (app, "startup", G_CALLBACK (on_startup), NULL);
  g_signal_connect (app, "activate", G_CALLBACK (on_activate), spec);

  guint interrupt = g_unix_signal_add (SIGINT, close_windows, app);
  guint terminate = g_unix_signal_add (SIGTERM, close_windows, app);
  int status = g_application_run (G_APPLICATION (app), 0, NULL);
  g_source_remove (interrupt);
  g_source_remove (terminate);
  g_settings_sync ();
  return status;
}
