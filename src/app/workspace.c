#include "app/workspace.h"

#include "app/charts/state-strip.h"
#include "app/comparison-bar.h"
#include "app/details-pane.h"
#include "app/export-menu.h"
#include "app/export.h"
#include "app/filter/filter-bar.h"
#include "app/options/column-chooser.h"
#include "app/options/options-menu.h"
#include "app/options/options-window.h"
#include "app/page-list.h"
#include "app/preferences.h"
#include "app/sidebar.h"
#include "app/switcher.h"
#include "app/widgets.h"
#include "model/follower.h"
#include "model/open-selection-job.h"
#include "model/path-chip.h"
#include "model/waker-job.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH_FOR_SIDEBAR 860
#define LEAST_WIDTH_FOR_DETAILS 1060
/* Work that ends sooner than this shows no busy indicator. */
#define BUSY_DELAY_MS 400

#define STATE(data) (((StrataWorkspace *) (data))->state)

struct _StrataWorkspace
{
  AdwBin parent_instance;
  StrataViewState *state;
  GSimpleActionGroup *actions;
  const StrataPageInfo *info; /* of the current page */
  StrataPage *page;
  StrataJob *open_selection_job;
  StrataJob *waker_job;
  StrataFollower *follower;
  guint busy_source;
  gboolean is_narrow;
  gboolean wants_details;         /* of a selection */
  gboolean wants_overall_details; /* even where no selection opens them */

  AdwFlap *flap;
  GtkViewport *sidebar_slot;
  GtkListBox *sidebar;
  GtkBox *toolbar;
  StrataFilterBar *filter_bar;
  GtkToggleButton *live;
  GtkWidget *strip;
  GtkBox *view_bar;
  StrataSwitcher *switcher;
  AdwBin *tools_slot;
  GtkMenuButton *options_button;
  GtkBox *top;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  GtkPaned *paned;
  GtkBox *pages;
  GtkWidget *details;
  GtkWidget *busy;
};

G_DEFINE_FINAL_TYPE (StrataWorkspace, strata_workspace, ADW_TYPE_BIN)

/* The pages and the panes. */

static void
on_search_changed (StrataWorkspace *self)
{
  if (self->page != NULL && self->info->searchable)
    strata_page_search (self->page, gtk_editable_get_text (self->search_entry));
}

static StrataPage *
ensure_page (StrataWorkspace *self, const StrataPageInfo *info)
{
  GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (self->pages));

  while (page != NULL && strata_page_get_id (STRATA_PAGE (page)) != info->id)
    page = gtk_widget_get_next_sibling (page);
  if (page == NULL)
    {
      page = GTK_WIDGET (strata_page_new (info, self->state));
      gtk_box_append (self->pages, page);
    }
  return STRATA_PAGE (page);
}

/* The timeline has the states in its own chart, and its own tabs. */
static void
update_view_bar (StrataWorkspace *self)
{
  const StrataProfile *profile = strata_view_state_get_profile (self->state);
  StrataSection section = strata_page_get_section (self->info, profile);
  g_autoptr (GPtrArray) pages = strata_page_list_section (section, profile, self->info);
  gboolean groups = section == STRATA_SECTION_THREADS;
  guint n_tabs = 0;

  while (!groups && n_tabs < pages->len && !strata_page_is_rare (pages->pdata[n_tabs], profile))
    n_tabs++;
  strata_switcher_set_pages (self->switcher, pages, n_tabs, groups ? _ ("Group By") : NULL, self->info);
  adw_bin_set_child (self->tools_slot, strata_page_get_tools (self->page));
  gtk_widget_set_visible (GTK_WIDGET (self->view_bar), pages->len > 1 || strata_page_get_tools (self->page) != NULL);
  gtk_widget_set_visible (self->strip, section != STRATA_SECTION_TIMELINE && strata_profile_get_end (profile) > 0);
}

static void
on_switched (StrataWorkspace *self, const StrataPageInfo *info)
{
  strata_view_state_navigate (self->state, info->id, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_page (StrataWorkspace *self)
{
  const StrataPageInfo *info = strata_page_list_get_current (self->state);

  /* A search that is still waiting for symbols must not take the user away from here later. */
  strata_job_stop (self->open_selection_job);
  if (info == NULL || info == self->info)
    return;

  gboolean had_focus = (gtk_widget_get_state_flags (GTK_WIDGET (self->pages)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  gtk_search_bar_set_search_mode (self->search_bar, FALSE);
  on_search_changed (self);
  self->info = info;
  self->page = ensure_page (self, info);
  strata_widget_show_alone (self->page);
  update_view_bar (self);

  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));

  g_autoptr (GMenuModel) options = strata_options_menu_new (self->state, info);
  gtk_menu_button_set_menu_model (self->options_button, options);
}

static void
on_sidebar_activated (StrataWorkspace *self)
{

  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

/* The button says when a selection or a filter holds the view still. */
static void
update_live (StrataWorkspace *self)
{
  gboolean is_live = strata_follower_is_live (self->follower);

  strata_follower_set_paused (self->follower, !gtk_toggle_button_get_active (self->live));
  gtk_widget_set_visible (GTK_WIDGET (self->live), is_live);
  if (is_live)
    gtk_button_set_label (GTK_BUTTON (self->live),
                          gtk_toggle_button_get_active (self->live) && !strata_view_state_can_grow (self->state)
                              ? _ ("Live (on Hold)")
                              : _ ("Live"));
}

static gboolean
show_busy (gpointer data)
{
  StrataWorkspace *self = data;

  self->busy_source = 0;
  gtk_widget_set_visible (self->busy, TRUE);
  return G_SOURCE_REMOVE;
}

static void
on_jobs_changed (StrataWorkspace *self, StrataJobGroup *jobs)
{
  gboolean is_busy = strata_job_group_is_busy (jobs);

  if (self->state == NULL)
    return;
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->pages), GTK_ACCESSIBLE_STATE_BUSY, is_busy, -1);
  if (is_busy && self->busy_source == 0)
    self->busy_source = g_timeout_add (BUSY_DELAY_MS, show_busy, self);
  if (!is_busy)
    {
      g_clear_handle_id (&self->busy_source, g_source_remove);
      gtk_widget_set_visible (self->busy, FALSE);
    }
}

/* In a narrow window, the details of a range would take the room of the tables that follow it. */
static gboolean
selection_opens_details (StrataWorkspace *self)
{
  const StrataSelection *selection = strata_view_state_get_selection (self->state);

  return selection != NULL && !(self->is_narrow && selection->type == STRATA_SELECTION_RANGE);
}

static void
update_details_visibility (StrataWorkspace *self)
{
  gboolean is_shown = self->wants_details && (selection_opens_details (self) || self->wants_overall_details);

  gtk_widget_set_visible (self->details, is_shown);
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "details")),
                             g_variant_new_boolean (is_shown));
}

void
strata_workspace_fit (StrataWorkspace *self, int width)
{
  gboolean is_narrow = width < LEAST_WIDTH_FOR_DETAILS;

  adw_flap_set_fold_policy (self->flap,
                            width < LEAST_WIDTH_FOR_SIDEBAR ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_NEVER);
  if (is_narrow == self->is_narrow)
    return;
  self->is_narrow = is_narrow;
  g_object_set (self->paned, "orientation", is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL,
                "position-set", FALSE, NULL);
  if (self->state != NULL)
    update_details_visibility (self);
}

/* The actions with the prefix "view". */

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
go_back_or_forward (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_view_state_go (STATE (self), is_named (action, "back") ? -1 : 1);
}

static void
go_to_adjacent_page (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StrataWorkspace *self = data;
  g_autoptr (GPtrArray) pages = g_ptr_array_new ();
  guint index = 0;

  for (StrataSection section = 0; section < STRATA_N_SECTIONS; section++)
    g_ptr_array_extend_and_steal (
        pages, strata_page_list_section (section, strata_view_state_get_profile (self->state), self->info));
  g_ptr_array_find (pages, self->info, &index);
  index += is_named (action, "previous-page") ? -1 : 1;
  if (index < pages->len)
    strata_view_state_navigate (self->state, ((const StrataPageInfo *) pages->pdata[index])->id, NULL);
}

static void
filter_selection (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_view_state_filter_selection (STATE (self), is_named (action, "exclude-selection"));
}

static void
open_selection (GSimpleAction *action, GVariant *page, gpointer data)
{
  StrataWorkspace *self = data;

  strata_open_selection_job_start (self->open_selection_job, self->state, g_variant_get_string (page, NULL));
}

static void
keep_path (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  (is_named (action, "critical-path") ? strata_view_state_toggle_path_chip
                                      : strata_view_state_follow_selection) (STATE (self));
}

static void
go_to_waker (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_waker_job_start (STRATA_WORKSPACE (self)->waker_job, STATE (self));
}

static void
escape (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  StrataWorkspace *self = data;

  if (strata_view_state_get_selection (self->state) != NULL)
    strata_view_state_clear_selection (self->state);
  else
    gtk_search_bar_set_search_mode (self->search_bar, FALSE);
}

static void
add_filter (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_filter_bar_add (STRATA_WORKSPACE (self)->filter_bar, is_named (action, "type-filter"));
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
  gboolean is_shown = g_variant_get_boolean (shown), opens = selection_opens_details (self);

  /* Closing the details of the whole run says nothing about those of the next selection. */
  self->wants_overall_details = is_shown && !opens;
  self->wants_details = is_shown || !opens;
  g_settings_set_boolean (strata_preferences_get (), "show-details", self->wants_details);
  update_details_visibility (self);
}

static void
choose_columns (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_page_choose_columns (STRATA_WORKSPACE (self)->page);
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
    { "open-selection", selection != NULL && strata_selection_may_lead_to_code (selection) },
    { "path-to-selection", strata_view_state_can_follow_selection (state) },
    { "go-to-waker", strata_waker_job_can_start (state) },
    { "clear-filters", !strata_filters_is_empty (strata_view_state_get_filters (state)) },
    { "search", self->info->searchable },

  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (find_action (self, actions[i].name), actions[i].enabled);
  g_simple_action_set_state (find_action (self, "search"),
                             g_variant_new_boolean (gtk_search_bar_get_search_mode (self->search_bar)));
  update_live (self);
}

static void
add_actions (StrataWorkspace *self)
{
  static const GActionEntry entries[] = {
    { "undo", undo_or_redo },
    { "redo", undo_or_redo },
    { "back", go_back_or_forward },
    { "forward", go_back_or_forward },
    { "previous-page", go_to_adjacent_page },
    { "next-page", go_to_adjacent_page },
    { "only-selection", filter_selection },
    { "exclude-selection", filter_selection },
    { "open-selection", open_selection, "s" },
    { "critical-path", keep_path },
    { "path-to-selection", keep_path },
    { "go-to-waker", go_to_waker },
    { "escape", escape },
    { "add-filter", add_filter },
    { "type-filter", add_filter },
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

  strata_options_add_actions (G_ACTION_MAP (self->actions), self->state);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_swapped (self->state, signals[i], G_CALLBACK (update_actions), self);
  g_signal_connect_object (self->search_bar, "notify::search-mode-enabled", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
}

/* The widget. */

static gboolean
strata_workspace_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STRATA_WORKSPACE (widget)->page));
}

static void
strata_workspace_dispose (GObject *object)
{
  StrataWorkspace *self = STRATA_WORKSPACE (object);

  g_clear_pointer (&self->open_selection_job, strata_job_free);
  g_clear_pointer (&self->waker_job, strata_job_free);
  g_clear_object (&self->follower);

  g_autoptr (StrataViewState) state = g_steal_pointer (&self->state);

  if (state != NULL)
    g_signal_handlers_disconnect_by_data (state, self);
  self->page = NULL;
  g_clear_handle_id (&self->busy_source, g_source_remove);
  gtk_widget_dispose_template (GTK_WIDGET (self), STRATA_TYPE_WORKSPACE);
  G_OBJECT_CLASS (strata_workspace_parent_class)->dispose (object);
  g_clear_object (&self->actions);
}

static void
strata_workspace_class_init (StrataWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_workspace_dispose;
  widget_class->grab_focus = strata_workspace_grab_focus;
  widget_class->focus = strata_bin_move_focus;
  /* A toast would take this key before the window saw it. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "view.escape", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, flap);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, sidebar_slot);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, toolbar);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, live);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, view_bar);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, tools_slot);
  gtk_widget_class_bind_template_callback (widget_class, update_live);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, options_button);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, top);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, search_bar);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, search_entry);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, pages);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, busy);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_workspace_init (StrataWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
  self->switcher = strata_switcher_new (_ ("Views"));
  gtk_box_prepend (self->view_bar, GTK_WIDGET (self->switcher));
  g_signal_connect_swapped (self->switcher, "switched", G_CALLBACK (on_switched), self);
  self->actions = g_simple_action_group_new ();
  self->wants_details = g_settings_get_boolean (strata_preferences_get (), "show-details");
}

static const char *
choose_first_page (StrataViewState *state)
{
  static const char *const preferred[] = { "summary", "timeline", "functions" };
  const char *asked = strata_view_state_get_spec (state)->page;
  const StrataPageInfo *info = asked != NULL ? strata_page_list_find (asked, NULL) : NULL;

  if (info != NULL)
    return info->id;
  for (guint i = 0; i < G_N_ELEMENTS (preferred); i++)
    {
      info = strata_page_list_find (preferred[i], NULL);
      if (info != NULL && strata_page_has_data (info, strata_view_state_get_profile (state)))
        return info->id;
    }
  return g_array_index (strata_page_list (), StrataPageInfo, 0).id;
}

StrataWorkspace *
strata_workspace_new (StrataViewState *state)
{
  StrataWorkspace *self = g_object_new (STRATA_TYPE_WORKSPACE, NULL);

  self->state = g_object_ref (state);
  self->open_selection_job = strata_open_selection_job_new (state);
  self->waker_job = strata_waker_job_new (state);
  self->sidebar = strata_sidebar_new (state);
  self->filter_bar = strata_filter_bar_new (state);
  self->details = strata_details_pane_new (state);
  gtk_viewport_set_child (self->sidebar_slot, GTK_WIDGET (self->sidebar));
  gtk_box_prepend (self->toolbar, GTK_WIDGET (self->filter_bar));
  gtk_paned_set_end_child (self->paned, self->details);
  if (strata_view_state_get_profiles (state)->len > 1)
    gtk_box_append (self->top, strata_comparison_bar_new (state));
  self->strip = strata_state_strip_new (state);
  gtk_box_append (self->top, self->strip);
  self->follower = strata_follower_new (state);
  g_signal_connect_object (self->follower, "changed", G_CALLBACK (update_live), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (state, "grown", G_CALLBACK (update_view_bar), self);

  g_signal_connect_object (self->sidebar, "row-activated", G_CALLBACK (on_sidebar_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (state, "navigated", G_CALLBACK (show_page), self);
  g_signal_connect_swapped (state, "selection-changed", G_CALLBACK (update_details_visibility), self);
  g_signal_connect_object (strata_view_state_get_jobs (state), "changed", G_CALLBACK (on_jobs_changed), self,
                           G_CONNECT_SWAPPED);
  add_actions (self);
  update_details_visibility (self);
  strata_view_state_navigate (state, choose_first_page (state), NULL);
  return self;
}

void
strata_workspace_restore_from (StrataWorkspace *self, StrataWorkspace *old)
{
  StrataSelection *selection = strata_view_state_get_selection (old->state);

  if (selection != NULL && selection->type == STRATA_SELECTION_RANGE)
    strata_view_state_select (self->state, strata_selection_ref (selection));
  if (self->info != old->info)
    return;
  if (strata_page_get_table_view (self->page) != NULL && strata_page_get_table_view (old->page) != NULL)
    strata_table_view_restore_from (strata_page_get_table_view (self->page), strata_page_get_table_view (old->page));
  if (!gtk_search_bar_get_search_mode (old->search_bar))
    return;
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_editable_set_text (self->search_entry, gtk_editable_get_text (old->search_entry));
  on_search_changed (self);
}

StrataViewState *
strata_workspace_get_state (StrataWorkspace *self)
{
  return self->state;
}

GActionGroup *
strata_workspace_get_actions (StrataWorkspace *self)
{
  return G_ACTION_GROUP (self->actions);
}

GMenuModel *
strata_workspace_create_export_menu (StrataWorkspace *self)
{
  return strata_export_menu_new (self->page);
}
