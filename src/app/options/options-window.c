#include "app/options/options-window.h"

#include "app/options/libraries-page.h"
#include "app/options/recordings-page.h"
#include "app/options/setting-row.h"

#include <glib/gi18n.h>

/* Each group holds the settings from its first up to the next group's first. */
static const struct
{
  StrataSetting first;
  const char *title;
} groups[] = {
  { STRATA_SETTING_MODE, N_ ("Stacks") },
  { STRATA_SETTING_DEBUGINFOD, N_ ("Source and Disassembly") },
  { STRATA_SETTING_DERIVE, N_ ("Tables") },
  { STRATA_SETTING_LANES, N_ ("Charts") },
  { STRATA_SETTING_SHOW_ARGUMENTS, N_ ("Exports") },
};

G_STATIC_ASSERT (STRATA_SETTING_MODE < STRATA_SETTING_DEBUGINFOD && STRATA_SETTING_DEBUGINFOD < STRATA_SETTING_DERIVE
                 && STRATA_SETTING_DERIVE < STRATA_SETTING_LANES
                 && STRATA_SETTING_LANES < STRATA_SETTING_SHOW_ARGUMENTS);

static gboolean
is_about_libraries (StrataSetting setting)
{
  return setting == STRATA_SETTING_HIDE_LIBRARY || setting == STRATA_SETTING_API_LIBRARY;
}

static AdwPreferencesPage *
create_options_page (StrataViewState *state)
{
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "name", "options", "title", _ ("Options"),
                                           "icon-name", "strata-options-symbolic", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (groups[i].title), NULL);
      guint end = i + 1 < G_N_ELEMENTS (groups) ? groups[i + 1].first : STRATA_N_SETTINGS;

      for (guint setting = groups[i].first; setting < end; setting++)
        if (strata_view_state_setting_applies (state, setting) && !is_about_libraries (setting))
          adw_preferences_group_add (group, strata_setting_row_new (state, setting));
      adw_preferences_page_add (page, group);
    }
  return page;
}

static void
present_one (AdwPreferencesWindow *window, StrataViewState *state, StrataSetting setting)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = ADW_PREFERENCES_GROUP (adw_preferences_group_new ());
  GtkWidget *row = strata_setting_row_new (state, setting);

  adw_preferences_group_add (group, row);
  adw_preferences_page_add (page, group);
  adw_preferences_window_add (window, page);
  gtk_window_set_default_size (GTK_WINDOW (window), 560, 340);
  gtk_window_present (GTK_WINDOW (window));
  strata_setting_row_reveal (row);
}

void
strata_options_window_present (GtkWidget *owner, StrataViewState *state, const char *topic)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("View Options"), "search-enabled", FALSE, "modal", TRUE,
                    "transient-for", gtk_widget_get_root (owner), "destroy-with-parent", TRUE, NULL);

  g_object_set_data_full (G_OBJECT (window), "state", g_object_ref (state), g_object_unref);
  for (guint setting = 0; setting < STRATA_N_SETTINGS; setting++)
    {
      if (!g_str_equal (topic, strata_setting_infos[setting].id))
        continue;
      if (!is_about_libraries (setting))
        {
          present_one (window, state, setting);
          return;
        }
      topic = "libraries";
    }
  adw_preferences_window_add (window, create_options_page (state));
  adw_preferences_window_add (window, strata_libraries_page_new (state));
  adw_preferences_window_add (window, strata_recordings_page_new (GTK_WIDGET (gtk_widget_get_root (owner)), state));
  adw_preferences_window_set_visible_page_name (window, topic);
  gtk_window_present (GTK_WINDOW (window));
}
