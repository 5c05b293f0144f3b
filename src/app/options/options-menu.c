#include "app/options/options-menu.h"

#include <glib/gi18n.h>

static StrataSetting
get_setting (gpointer action)
{
  return GPOINTER_TO_UINT (g_object_get_data (action, "setting"));
}

static GVariant *
describe_value (StrataViewState *state, StrataSetting setting)
{
  const StrataSettingInfo *info = &strata_setting_infos[setting];
  guint value = strata_settings_get (strata_view_state_get_settings (state), setting);

  return info->type == STRATA_SETTING_TYPE_SWITCH ? g_variant_new_boolean (value != 0)
                                                  : g_variant_new_string (strata_setting_get_choice (info, value).id);
}

static void
follow_setting (GSimpleAction *action, StrataViewState *state)
{
  g_simple_action_set_state (action, describe_value (state, get_setting (action)));
}

static void
on_change_state (GSimpleAction *action, GVariant *value, StrataViewState *state)
{
  const char *text = !g_variant_is_of_type (value, G_VARIANT_TYPE_BOOLEAN) ? g_variant_get_string (value, NULL)
                     : g_variant_get_boolean (value)                       ? "on"
                                                                           : "off";

  strata_view_state_set_setting (state, get_setting (action), (const char *[]){ text, NULL });
  follow_setting (action, state);
}

void
strata_options_add_actions (GActionMap *map, StrataViewState *state)
{
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    {
      const StrataSettingInfo *info = &strata_setting_infos[i];
      gboolean is_choice = info->type == STRATA_SETTING_TYPE_CHOICE;

      if (!is_choice && info->type != STRATA_SETTING_TYPE_SWITCH)
        continue;

      g_autofree char *name = g_strconcat ("set-", info->id, NULL);
      g_autoptr (GSimpleAction) action =
          g_simple_action_new_stateful (name, is_choice ? G_VARIANT_TYPE_STRING : NULL, describe_value (state, i));
      g_object_set_data (G_OBJECT (action), "setting", GUINT_TO_POINTER (i));
      g_signal_connect_object (action, "change-state", G_CALLBACK (on_change_state), state, 0);
      g_signal_connect_object (state, "changed", G_CALLBACK (follow_setting), action, G_CONNECT_SWAPPED);
      g_action_map_add_action (map, G_ACTION (action));
    }
}

GMenuModel *
strata_options_choice_menu_new (StrataSetting setting)
{
  const StrataSettingInfo *info = &strata_setting_infos[setting];
  GMenu *choices = g_menu_new ();

  for (guint i = 0; strata_setting_get_choice (info, i).id != NULL; i++)
    {
      g_autofree char *action = g_strdup_printf ("view.set-%s::%s", info->id, strata_setting_get_choice (info, i).id);

      g_menu_append (choices, _ (strata_setting_get_choice (info, i).title), action);
    }
  return G_MENU_MODEL (choices);
}

GMenuModel *
strata_options_menu_new (StrataViewState *state, const StrataPageInfo *page)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) quick = g_menu_new ();
  g_autoptr (GMenu) typed = g_menu_new ();

  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    {
      const StrataSettingInfo *info = &strata_setting_infos[i];
      gboolean is_switch = info->type == STRATA_SETTING_TYPE_SWITCH;
      g_autofree char *action = g_strconcat (is_switch ? "view.set-" : "view.options::", info->id, NULL);
      g_autofree char *label = g_strconcat (_ (info->title), is_switch ? "" : "…", NULL);

      if (!strata_page_has_setting (page, i) || !strata_view_state_setting_applies (state, i))
        continue;
      if (info->type == STRATA_SETTING_TYPE_CHOICE)
        {
          g_autoptr (GMenuModel) choices = strata_options_choice_menu_new (i);

          g_menu_append_submenu (quick, _ (info->title), choices);
        }
      else
        g_menu_append (is_switch ? quick : typed, label, action);
    }
  g_menu_append (typed, _ ("_All Options…"), "view.options::options");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (quick));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (typed));
  return G_MENU_MODEL (menu);
}
