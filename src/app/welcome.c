#include "app/welcome.h"

#include "app/list-rows.h"
#include "app/preferences.h"

static void
fill_recent (GtkListBox *list)
{
  g_autoptr (GVariant) recent = g_settings_get_value (strata_preferences_get (), "recent");
  g_autofree const char **paths = g_variant_get_bytestring_array (recent, NULL);

  while (gtk_list_box_get_row_at_index (list, 0) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0)));
  for (const char **path = paths; *path != NULL; path++)
    {
      AdwActionRow *row = strata_path_row_new (*path);

      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "^ay", *path);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-path");
      adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
      gtk_list_box_append (list, GTK_WIDGET (row));
    }
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (list)), paths[0] != NULL);
}

GtkWidget *
strata_welcome_new (void)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/strata/welcome.ui");
  GObject *page = gtk_builder_get_object (builder, "page");
  GtkListBox *recent = GTK_LIST_BOX (gtk_builder_get_object (builder, "recent"));

  g_signal_connect_object (strata_preferences_get (), "changed::recent", G_CALLBACK (fill_recent), recent,
                           G_CONNECT_SWAPPED);
  fill_recent (recent);
  return g_object_new (ADW_TYPE_BIN, "child", page, NULL);
}
