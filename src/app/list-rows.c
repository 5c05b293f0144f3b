#include "app/list-rows.h"

#include "app/widgets.h"
#include "base/text.h"

#include <glib/gi18n.h>

gpointer
strata_plain_row_new (GType type, const char *title, const char *subtitle)
{
  AdwActionRow *row = g_object_new (type, "title-lines", 1, "subtitle-lines", 1, NULL);
  g_autofree char *title_line = strata_text_one_line (title);
  g_autofree char *subtitle_line = strata_text_one_line (subtitle != NULL ? subtitle : "");

  g_assert (ADW_IS_ACTION_ROW (row));
  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title_line);
  adw_action_row_set_subtitle (row, subtitle_line);
  return row;
}

AdwActionRow *
strata_path_row_new (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (folder);

  return strata_plain_row_new (ADW_TYPE_ACTION_ROW, name, shown);
}

GtkWidget *
strata_row_add_switch (AdwActionRow *row, gboolean active)
{
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "active", active, "valign", GTK_ALIGN_CENTER, NULL);

  adw_action_row_add_suffix (row, toggle);
  adw_action_row_set_activatable_widget (row, toggle);
  return toggle;
}

GtkWidget *
strata_row_add_remove_button (AdwActionRow *row)
{
  g_autofree char *name = g_strdup_printf (_ ("Remove %s"), adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)));
  GtkWidget *button = strata_icon_button_new ("list-remove-symbolic", name);

  adw_action_row_add_suffix (row, button);
  return button;
}
