#include "app/options/setting-row.h"

#include "analysis/filter/filter.h"
#include "analysis/table/derived-metrics.h"
#include "app/dialogs.h"
#include "app/list-rows.h"

#include <glib/gi18n.h>

/* Kept with the setting's row. */
typedef struct
{
  StrataViewState *state;
  StrataSetting setting;
  const StrataSettingInfo *info;
  GtkWidget *row;
} Control;

static const char *const *
get_values (Control *control)
{
  return strata_settings_get_values (strata_view_state_get_settings (control->state), control->setting);
}

static void
set_value (Control *control, const char *value)
{
  strata_view_state_set_setting (control->state, control->setting, (const char *[]){ value, NULL });
}

static void
on_switched (GtkSwitch *toggle, GParamSpec *pspec, Control *control)
{
  set_value (control, gtk_switch_get_active (toggle) ? "on" : "off");
}

static void
on_chosen (AdwComboRow *row, GParamSpec *pspec, Control *control)
{
  set_value (control, strata_setting_get_choice (control->info, adw_combo_row_get_selected (row)).id);
}

static void
on_number_changed (GtkSpinButton *spin, Control *control)
{
  g_autofree char *text = g_strdup_printf ("%d", gtk_spin_button_get_value_as_int (spin));

  set_value (control, text);
}

/* Refuses a value that would make every view fail until the user removed it. */
static gboolean
check_text (Control *control, const char *text)
{
  g_autoptr (GError) error = NULL;

  if (control->setting == STRATA_SETTING_DERIVE)
    strata_derived_check (strata_view_state_get_profile (control->state), get_values (control), text, &error);
  else if (control->setting == STRATA_SETTING_INDEX)
    strata_filter_check (text, NULL, NULL, NULL, &error);
  else if (control->setting == STRATA_SETTING_PATH_MAP && strchr (text, '=') == NULL)
    g_set_error_literal (&error, STRATA_ERROR, STRATA_ERROR_USAGE,
                         _ ("Give the recorded folder, “=” and the new one."));
  if (error != NULL)
    strata_show_alert (control->row, _ ("Cannot Use This Value"), error->message);
  return error == NULL;
}

static void
on_text_applied (GtkEditable *entry, Control *control)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*text == '\0' || check_text (control, text))
    set_value (control, *text != '\0' ? text : NULL);
}

static void
on_item_removed (GtkWidget *button, Control *control)
{
  GtkWidget *item = gtk_widget_get_ancestor (button, ADW_TYPE_ACTION_ROW);

  strata_view_state_set_list_item (control->state, control->setting, gtk_widget_get_name (button), FALSE);
  gtk_widget_grab_focus (control->row);
  adw_expander_row_remove (ADW_EXPANDER_ROW (control->row), item);
}

static void
add_item (Control *control, const char *value)
{
  AdwActionRow *item = strata_plain_row_new (ADW_TYPE_ACTION_ROW, value, NULL);
  GtkWidget *button = strata_row_add_remove_button (item);

  gtk_widget_set_name (button, value);
  g_signal_connect (button, "clicked", G_CALLBACK (on_item_removed), control);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (control->row), GTK_WIDGET (item));
}

static void
on_item_applied (GtkEditable *entry, Control *control)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*text == '\0' || g_strv_contains (get_values (control), text) || !check_text (control, text))
    return;
  strata_view_state_set_list_item (control->state, control->setting, text, TRUE);
  add_item (control, text);
  gtk_editable_set_text (entry, "");
}

static void
on_kind_switched (GtkSwitch *toggle, GParamSpec *pspec, Control *control)
{
  strata_view_state_set_list_item (control->state, control->setting, gtk_widget_get_name (GTK_WIDGET (toggle)),
                                   gtk_switch_get_active (toggle));
}

static void
fill_kinds (Control *control)
{
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (strata_profile_find_events (strata_view_state_get_profile (control->state), kind) != NULL)
      {
        AdwActionRow *item = strata_plain_row_new (ADW_TYPE_ACTION_ROW, _ (strata_kinds[kind].title), NULL);
        GtkWidget *toggle = strata_row_add_switch (item, g_strv_contains (get_values (control), strata_kinds[kind].id));

        gtk_widget_set_name (toggle, strata_kinds[kind].id);
        g_signal_connect (toggle, "notify::active", G_CALLBACK (on_kind_switched), control);
        adw_expander_row_add_row (ADW_EXPANDER_ROW (control->row), GTK_WIDGET (item));
      }
}

static void
create_list (Control *control, guint unused)
{
  control->row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ (control->info->title), "expanded",
                               get_values (control)[0] != NULL, NULL);
  if (control->setting == STRATA_SETTING_HIDE_DATA)
    {
      fill_kinds (control);
      return;
    }

  g_autofree char *title = control->setting == STRATA_SETTING_DERIVE
                               ? g_strdup (_ ("Add NAME=FORMULA, such as size=iowritebytes/iowritecnt"))
                               : g_strdup_printf (_ ("Add %s"), control->info->placeholder);
  GtkWidget *entry = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "show-apply-button", TRUE, NULL);
  g_signal_connect (entry, "apply", G_CALLBACK (on_item_applied), control);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (control->row), entry);
  g_object_set_data (G_OBJECT (control->row), "entry", entry);
  for (const char *const *value = get_values (control); *value != NULL; value++)
    add_item (control, *value);
}

static void
create_switch (Control *control, guint value)
{
  control->row = strata_plain_row_new (ADW_TYPE_ACTION_ROW, _ (control->info->title), NULL);
  g_signal_connect (strata_row_add_switch (ADW_ACTION_ROW (control->row), value != 0), "notify::active",
                    G_CALLBACK (on_switched), control);
}

static void
create_choice (Control *control, guint value)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (guint i = 0; strata_setting_get_choice (control->info, i).id != NULL; i++)
    gtk_string_list_append (titles, _ (strata_setting_get_choice (control->info, i).title));
  control->row = strata_plain_row_new (ADW_TYPE_COMBO_ROW, _ (control->info->title), NULL);
  g_object_set (control->row, "model", titles, "selected", value, NULL);
  g_signal_connect (control->row, "notify::selected", G_CALLBACK (on_chosen), control);
}

static void
create_number (Control *control, guint value)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (0, control->info->max, 1);

  g_object_set (spin, "value", (double) value, "valign", GTK_ALIGN_CENTER, "width-chars", 6, NULL);
  g_signal_connect (spin, "value-changed", G_CALLBACK (on_number_changed), control);
  control->row = strata_plain_row_new (ADW_TYPE_ACTION_ROW, _ (control->info->title), NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (control->row), spin);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (control->row), spin);
  g_object_set_data (G_OBJECT (control->row), "entry", spin);
}

static void
create_text (Control *control, guint unused)
{
  control->row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ (control->info->title), "text",
                               get_values (control)[0] != NULL ? get_values (control)[0] : "", NULL);
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (control->row), TRUE);
  g_signal_connect (control->row, "apply", G_CALLBACK (on_text_applied), control);
}

GtkWidget *
strata_setting_row_new (StrataViewState *state, StrataSetting setting)
{
  static void (*const creators[]) (Control * control, guint value) = {
    [STRATA_SETTING_TYPE_SWITCH] = create_switch, [STRATA_SETTING_TYPE_CHOICE] = create_choice,
    [STRATA_SETTING_TYPE_NUMBER] = create_number, [STRATA_SETTING_TYPE_TEXT] = create_text,
    [STRATA_SETTING_TYPE_LIST] = create_list,
  };
  Control *control = g_new (Control, 1);

  *control = (Control){ state, setting, &strata_setting_infos[setting] };
  creators[control->info->type](control, strata_settings_get (strata_view_state_get_settings (state), setting));
  g_object_set_data_full (G_OBJECT (control->row), "control", control, g_free);
  return control->row;
}

void
strata_setting_row_reveal (GtkWidget *row)
{
  GtkWidget *entry = g_object_get_data (G_OBJECT (row), "entry");

  if (ADW_IS_EXPANDER_ROW (row))
    adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
  gtk_widget_grab_focus (entry != NULL ? entry : row);
}
