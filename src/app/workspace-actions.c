/* The actions with the prefix "view". */
#include "app/export.h"
#include "app/options/options-menu.h"
#include "app/options/options-window.h"
#include "app/page-list.h"
#include "app/preferences.h"
#include "app/sidebar.h"
#include "app/workspace-private.h"

#include <glib/gi18n.h>

#define STATE(data) (((StrataWorkspace *) (data))->state)

static gboolean
is_named (GSimpleAction *action, const char *name)
{
  return g_str_equal (g_action_get_name (G_ACTION (action)), name);
}

static void
undo_or_redo (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  (is_named (action, "undo") ? strata_view_state_undo : strata_view_state_redo) (STATE (self));
}

static void
go (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_view_state_go (STATE (self), is_named (action, "back") ? -1 : 1);
}

static void
turn_page (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_sidebar_step (STRATA_WORKSPACE (self)->sidebar, is_named (action, "previous-page") ? -1 : 1);
}

static void
filter_selection (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_view_state_filter_selection (STATE (self), is_named (action, "exclude-selection"));
}

static void
open_selection (GSimpleAction *action, GVariant *page, gpointer self)
{
  g_autofree char *location = strata_selection_dup_location (strata_view_state_get_selection (STATE (self)),
                                                             strata_view_state_get_query (STATE (self)));

  if (location != NULL)
    strata_view_state_navigate (STATE (self), g_variant_get_string (page, NULL), (const char *[]){ location, NULL });
  else
    strata_view_state_tell (STATE (self), _ ("The selection leads to no code."));
}

static void
escape (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StrataWorkspace *self = data;

  if (strata_view_state_get_selection (self->state) != NULL)
    strata_view_state_select (self->state, NULL);
  else
    gtk_search_bar_set_search_mode (self->search_bar, FALSE);
}

static void
add_filter (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_filter_bar_add (STRATA_WORKSPACE (self)->filter_bar);
}

static void
clear_filters (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (StrataFilters) none = strata_filters_new ();

  strata_view_state_set_filters (STATE (self), none);
}

static void
cancel_jobs (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_job_group_cancel (strata_view_state_get_jobs (STATE (self)));
}

static void
start_search (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StrataWorkspace *self = data;

  if (!self->info->searchable)
    return;
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

static void
show_search (GSimpleAction *action, GVariant *shown, gpointer self)
{
  gtk_search_bar_set_search_mode (STRATA_WORKSPACE (self)->search_bar, g_variant_get_boolean (shown));
}

static void
show_details (GSimpleAction *action, GVariant *shown, gpointer data)
{
  StrataWorkspace *self = data;

  self->wants_details = g_variant_get_boolean (shown);
  g_simple_action_set_state (action, shown);
  g_settings_set_value (strata_preferences_get (), "show-details", shown);
  strata_workspace_update_details (self);
}

static void
choose_columns (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (STRATA_WORKSPACE (self)->columns_button);
}

static void
show_options (GSimpleAction *action, GVariant *topic, gpointer self)
{
  strata_options_window_present (self, STATE (self), g_variant_get_string (topic, NULL));
}

static void
export_page (GSimpleAction *action, GVariant *target, gpointer self)
{
  strata_export_page (STRATA_WORKSPACE (self)->page, g_variant_get_string (target, NULL));
}

static void
save_view (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_export_view (self, STATE (self));
}

static GSimpleAction *
find_action (StrataWorkspace *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static void
update_actions (StrataWorkspace *self)
{
  StrataViewState *state = self->state;

  if (state == NULL || self->page == NULL)
    return;

  StrataSelection *selection = strata_view_state_get_selection (state);
  gboolean leads_to_code = selection != NULL
                           && (selection->table != NULL ? selection->table->row_kind->dup_location != NULL
                                                              && selection->row != STRATA_TOTAL_ROW
                                                        : selection->stack != STRATA_NONE);
  const struct
  {
    const char *name;
    gboolean enabled;
  } actions[] = {
    { "undo", strata_view_state_can_undo (state) },
    { "redo", strata_view_state_can_redo (state) },
    { "back", strata_view_state_can_go (state, -1) },
    { "forward", strata_view_state_can_go (state, 1) },
    { "only-selection", strata_view_state_can_filter_selection (state, FALSE) },
    { "exclude-selection", strata_view_state_can_filter_selection (state, TRUE) },
    { "open-selection", leads_to_code },
    { "clear-filters", !strata_filters_is_empty (strata_view_state_get_filters (state)) },
    { "search", self->info->searchable },
    { "columns", strata_page_get_table_view (self->page) != NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (find_action (self, actions[i].name), actions[i].enabled);
  g_simple_action_set_state (find_action (self, "search"),
                             g_variant_new_boolean (gtk_search_bar_get_search_mode (self->search_bar)));
}

void
strata_workspace_add_actions (StrataWorkspace *self)
{
  static const GActionEntry entries[] = {
    { "undo", undo_or_redo },
    { "redo", undo_or_redo },
    { "back", go },
    { "forward", go },
    { "previous-page", turn_page },
    { "next-page", turn_page },
    { "only-selection", filter_selection },
    { "exclude-selection", filter_selection },
    { "open-selection", open_selection, "s" },
    { "escape", escape },
    { "add-filter", add_filter },
    { "clear-filters", clear_filters },
    { "cancel", cancel_jobs },
    { "start-search", start_search },
    { "search", NULL, NULL, "false", show_search },
    { "details", NULL, NULL, "true", show_details },
    { "columns", choose_columns },
    { "options", show_options, "s" },
    { "export", export_page, "s" },
    { "save", save_view },
  };
  static const char *const signals[] = { "filters-changed", "selection-changed", "navigated" };
  g_autoptr (GPropertyAction) sidebar = g_property_action_new ("sidebar", self->flap, "reveal-flap");

  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (sidebar));
  g_simple_action_set_state (find_action (self, "details"), g_variant_new_boolean (self->wants_details));
  strata_options_add_actions (G_ACTION_MAP (self->actions), self->state);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_swapped (self->state, signals[i], G_CALLBACK (update_actions), self);
  g_signal_connect_object (self->search_bar, "notify::search-mode-enabled", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
}
