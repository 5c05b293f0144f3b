#include "app/options/libraries-page.h"

#include "app/list-rows.h"

#include <glib/gi18n.h>

/* In the order of a row's choices. */
enum
{
  SHOW,
  API_ONLY,
  HIDE,
};

static void
on_chosen (AdwComboRow *row, GParamSpec *pspec, StrataViewState *state)
{
  const char *name = gtk_widget_get_name (GTK_WIDGET (row));

  strata_view_state_set_list_item (state, STRATA_SETTING_API_LIBRARY, name,
                                   adw_combo_row_get_selected (row) == API_ONLY);
  strata_view_state_set_list_item (state, STRATA_SETTING_HIDE_LIBRARY, name, adw_combo_row_get_selected (row) == HIDE);
}

static GtkWidget *
create_row (StrataViewState *state, const StrataObject *object, GtkStringList *choices)
{
  StrataSettings *settings = strata_view_state_get_settings (state);
  g_autofree char *path = object->recorded_path != NULL ? g_filename_display_name (object->recorded_path) : NULL;
  GtkWidget *row = strata_plain_row_new (ADW_TYPE_COMBO_ROW, object->name, path);
  guint choice = strata_settings_has (settings, STRATA_SETTING_HIDE_LIBRARY, object->name)  ? HIDE
                 : strata_settings_has (settings, STRATA_SETTING_API_LIBRARY, object->name) ? API_ONLY
                                                                                            : SHOW;

  g_object_set (row, "name", object->name, "model", choices, "selected", choice, NULL);
  g_signal_connect (row, "notify::selected", G_CALLBACK (on_chosen), state);
  return row;
}

AdwPreferencesPage *
strata_libraries_page_new (StrataViewState *state)
{
  StrataProfile *profile = strata_view_state_get_profile (state);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GtkStringList) choices =
      gtk_string_list_new ((const char *[]){ _ ("Show"), _ ("API Only"), _ ("Hide"), NULL });
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "name", "libraries", "title", _ ("Libraries"),
                                           "icon-name", "strata-objects-symbolic", NULL);
  AdwPreferencesGroup *group = g_object_new (
      ADW_TYPE_PREFERENCES_GROUP, "description",
      _ ("A hidden library counts as one function. With API Only, just the functions that others call are shown."),
      NULL);

  for (guint i = 0; i < profile->objects->len; i++)
    if (g_hash_table_add (seen, (gpointer) strata_profile_get_object (profile, i)->name))
      adw_preferences_group_add (group, create_row (state, strata_profile_get_object (profile, i), choices));
  adw_preferences_page_add (page, group);
  return page;
}
