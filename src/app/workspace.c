#include "app/charts/state-strip.h"
#include "app/comparison-bar.h"
#include "app/details-pane.h"
#include "app/export-menu.h"
#include "app/options/column-chooser.h"
#include "app/options/options-menu.h"
#include "app/page-list.h"
#include "app/preferences.h"
#include "app/sidebar.h"
#include "app/widgets.h"
#include "app/workspace-private.h"

#define LEAST_WIDTH_FOR_SIDEBAR 860
#define LEAST_WIDTH_FOR_DETAILS 1060
/* Quicker work needs no sign that it is going on. */
#define BUSY_DELAY_MS 400

G_DEFINE_FINAL_TYPE (StrataWorkspace, strata_workspace, ADW_TYPE_BIN)

static void
on_search_changed (StrataWorkspace *self)
{
  if (self->page != NULL && self->info->searchable)
    STRATA_PAGE_GET_CLASS (self->page)->search (self->page, gtk_editable_get_text (self->search_entry));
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

static void
show_page (StrataWorkspace *self)
{
  const char *id = strata_view_state_get_spec (self->state)->page;
  const StrataPageInfo *info = strata_page_list_find (id, NULL);

  if (info == NULL || info == self->info)
    return;

  gboolean had_focus = (gtk_widget_get_state_flags (GTK_WIDGET (self->pages)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  gtk_search_bar_set_search_mode (self->search_bar, FALSE);
  on_search_changed (self);
  self->info = info;
  self->page = ensure_page (self, info);
  strata_widget_show_alone (self->page);
  gtk_widget_set_visible (GTK_WIDGET (self->columns_button), strata_page_get_table_view (self->page) != NULL);

  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));

  g_autoptr (GMenuModel) options = strata_options_menu_new (self->state, info->settings);
  gtk_menu_button_set_menu_model (self->options_button, options);
}

static void
on_sidebar_activated (StrataWorkspace *self, GtkListBoxRow *row)
{
  if (!gtk_list_box_row_get_selectable (row))
    return;
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
create_column_chooser (GtkMenuButton *button, gpointer data)
{
  StrataWorkspace *self = data;

  gtk_menu_button_set_popover (button, strata_column_chooser_new (strata_page_get_table_view (self->page)));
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

void
strata_workspace_update_details (StrataWorkspace *self)
{
  gboolean has_selection = strata_view_state_get_selection (self->state) != NULL;

  gtk_widget_set_visible (self->details, self->wants_details && (has_selection || !self->is_narrow));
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
  strata_workspace_update_details (self);
}

static gboolean
strata_workspace_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STRATA_WORKSPACE (widget)->page));
}

static void
strata_workspace_dispose (GObject *object)
{
  StrataWorkspace *self = STRATA_WORKSPACE (object);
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
  /* A toast would take this key before the window saw it. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "view.escape", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, flap);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, sidebar_slot);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, toolbar);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, columns_button);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, options_button);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, top);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, search_bar);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, search_entry);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, pages);
  gtk_widget_class_bind_template_child (widget_class, StrataWorkspace, busy);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
}

static void
strata_workspace_init (StrataWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->search_bar, self->search_entry);
  gtk_menu_button_set_create_popup_func (self->columns_button, create_column_chooser, self, NULL);
  self->actions = g_simple_action_group_new ();
  self->wants_details = g_settings_get_boolean (strata_preferences_get (), "show-details");
}

static const char *
choose_first_page (StrataViewState *state)
{
  static const char *const favorites[] = { "summary", "timeline", "functions" };
  const char *asked = strata_view_state_get_spec (state)->page;
  const StrataPageInfo *info = asked != NULL ? strata_page_list_find (asked, NULL) : NULL;

  if (info != NULL)
    return info->id;
  for (guint i = 0; i < G_N_ELEMENTS (favorites); i++)
    {
      info = strata_page_list_find (favorites[i], NULL);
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
  self->sidebar = strata_sidebar_new (state);
  self->filter_bar = strata_filter_bar_new (state);
  self->details = strata_details_pane_new (state);
  gtk_viewport_set_child (self->sidebar_slot, GTK_WIDGET (self->sidebar));
  gtk_box_prepend (self->toolbar, GTK_WIDGET (self->filter_bar));
  gtk_paned_set_end_child (self->paned, self->details);
  if (strata_view_state_get_profiles (state)->len > 1)
    gtk_box_append (self->top, strata_comparison_bar_new (state));
  gtk_box_append (self->top, strata_state_strip_new (state));

  g_signal_connect_object (self->sidebar, "row-activated", G_CALLBACK (on_sidebar_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (state, "navigated", G_CALLBACK (show_page), self);
  g_signal_connect_swapped (state, "selection-changed", G_CALLBACK (strata_workspace_update_details), self);
  g_signal_connect_object (strata_view_state_get_jobs (state), "changed", G_CALLBACK (on_jobs_changed), self,
                           G_CONNECT_SWAPPED);
  strata_workspace_add_actions (self);
  strata_workspace_update_details (self);
  strata_view_state_navigate (state, choose_first_page (state), NULL);
  return self;
}

void
strata_workspace_take_over (StrataWorkspace *self, StrataWorkspace *old)
{
  StrataSelection *selection = strata_view_state_get_selection (old->state);

  if (selection != NULL && selection->type == STRATA_SELECTION_RANGE)
    strata_view_state_select (self->state, strata_selection_ref (selection));
  if (self->info != old->info)
    return;
  if (strata_page_get_table_view (self->page) != NULL)
    strata_table_view_take_over (strata_page_get_table_view (self->page), strata_page_get_table_view (old->page));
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
