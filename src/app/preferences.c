#include "app/preferences.h"

#include "app/data-files.h"
#include "config.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MOST_RECENT 6

static GSettings *preferences;

gboolean
strata_preferences_load (GError **error)
{
  g_autofree char *compiled = strata_find_data_file ("gschemas.compiled");
  g_autofree char *folder = g_path_get_dirname (compiled);
  g_autoptr (GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory (folder, NULL, FALSE, error);

  if (source == NULL)
    return FALSE;

  g_autoptr (GSettingsSchema) schema = g_settings_schema_source_lookup (source, STRATA_APP_ID, FALSE);
  preferences = g_settings_new_full (schema, NULL, NULL);
  return TRUE;
}

GSettings *
strata_preferences_get (void)
{
  g_assert (preferences != NULL);

  return preferences;
}

static void
apply_style (void)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (preferences, "style")]);
}

void
strata_preferences_follow_style (void)
{
  g_signal_connect (preferences, "changed::style", apply_style, NULL);
  apply_style ();
}

void
strata_preferences_apply (StrataViewSpec *spec)
{
  spec->archive_only |= g_settings_get_boolean (preferences, "archive-only");
  if (g_settings_get_boolean (preferences, "debuginfod"))
    strata_view_spec_change_setting (spec, STRATA_SETTING_DEBUGINFOD, (const char *[]){ "on", NULL }, NULL);
}

void
strata_preferences_add_recent (const char *path)
{
  g_autoptr (GVariant) old = g_settings_get_value (preferences, "recent");
  g_autofree const char **paths = g_variant_get_bytestring_array (old, NULL);
  const char *recent[MOST_RECENT] = { path };
  guint count = 1;

  if (!g_settings_get_boolean (preferences, "remember-recent"))
    return;
  for (guint i = 0; paths[i] != NULL && count < MOST_RECENT; i++)
    if (!g_str_equal (paths[i], path))
      recent[count++] = paths[i];
  g_settings_set_value (preferences, "recent", g_variant_new_bytestring_array (recent, count));
}

static void
on_style_chosen (AdwComboRow *row)
{
  g_settings_set_enum (preferences, "style", (int) adw_combo_row_get_selected (row));
}

static void
on_remember_toggled (GtkSwitch *toggle)
{
  if (!gtk_switch_get_active (toggle))
    g_settings_reset (preferences, "recent");
}

void
strata_preferences_present (GtkWindow *parent)
{
  static const char *const switches[] = { "remember-recent", "archive-only", "debuginfod" };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/preferences.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  AdwComboRow *style = ADW_COMBO_ROW (gtk_builder_get_object (builder, "style"));

  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_settings_bind (preferences, switches[i], gtk_builder_get_object (builder, switches[i]), "active",
                     G_SETTINGS_BIND_DEFAULT);
  adw_combo_row_set_selected (style, g_settings_get_enum (preferences, "style"));
  g_signal_connect (style, "notify::selected", G_CALLBACK (on_style_chosen), NULL);
  g_signal_connect (gtk_builder_get_object (builder, "remember-recent"), "notify::active",
                    G_CALLBACK (on_remember_toggled), NULL);
  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}
