#include "app/charts/lane-toolbar.h"

#include "app/charts/toolbar.h"
#include "app/options/options-menu.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (StrataLaneToolbar, strata_lane_toolbar, STRATA, LANE_TOOLBAR, AdwBin)

struct _StrataLaneToolbar
{
  AdwBin parent_instance;
  StrataViewState *state; /* outlives it */
  GSimpleActionGroup *actions;
  GtkBox *tools;
  GtkEditable *search;
  GtkMenuButton *grouping;
  GtkAdjustment *depth;
  GtkMenuButton *arrange;
};

G_DEFINE_FINAL_TYPE (StrataLaneToolbar, strata_lane_toolbar, ADW_TYPE_BIN)

static StrataLaneChoices *
get_choices (StrataLaneToolbar *self)
{
  return strata_view_state_get_spec (self->state)->lanes;
}

static void
set_state (StrataLaneToolbar *self, const char *action, GVariant *value)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)),
                             value);
}

static void
update (StrataLaneToolbar *self)
{
  StrataSettings *settings = strata_view_state_get_settings (self->state);
  StrataTerm grouping = strata_setting_get_choice (&strata_setting_infos[STRATA_SETTING_LANES],
                                                   strata_settings_get (settings, STRATA_SETTING_LANES));
  g_autofree char *label = g_strdup_printf (_ ("Lanes: %s"), _ (grouping.title));

  gtk_menu_button_set_label (self->grouping, label);
  gtk_adjustment_set_value (self->depth, strata_settings_get (settings, STRATA_SETTING_CALL_DEPTH));
  set_state (self, "sort", g_variant_new_string (get_choices (self)->sort != NULL ? get_choices (self)->sort : ""));
  set_state (self, "fit", g_variant_new_boolean (get_choices (self)->fits_all));
}

static void
on_search_changed (StrataLaneToolbar *self)
{
  const char *text = gtk_editable_get_text (self->search);

  if (g_strcmp0 (get_choices (self)->search, *text != '\0' ? text : NULL) == 0)
    return;
  g_free (get_choices (self)->search);
  get_choices (self)->search = *text != '\0' ? g_strdup (text) : NULL;
  strata_view_state_announce_lanes (self->state);
}

static void
on_search_stopped (StrataLaneToolbar *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_activate_action (GTK_WIDGET (self), "view.escape", NULL);
}

static void
on_depth_changed (StrataLaneToolbar *self)
{
  g_autofree char *depth = g_strdup_printf ("%.0f", gtk_adjustment_get_value (self->depth));

  strata_view_state_set_setting (self->state, STRATA_SETTING_CALL_DEPTH, (const char *[]){ depth, NULL });
}

static void
sort (GSimpleAction *action, GVariant *metric, gpointer self)
{
  /* The lanes that were moved by hand would stand out of order. */
  g_ptr_array_set_size (get_choices (self)->lists[STRATA_LANES_MOVES], 0);
  g_free (get_choices (self)->sort);
  get_choices (self)->sort = *g_variant_get_string (metric, NULL) != '\0' ? g_variant_dup_string (metric, NULL) : NULL;
  strata_view_state_announce_lanes (STRATA_LANE_TOOLBAR (self)->state);
}

static void
fit (GSimpleAction *action, GVariant *fits, gpointer self)
{
  get_choices (self)->fits_all = g_variant_get_boolean (fits);
  strata_view_state_announce_lanes (STRATA_LANE_TOOLBAR (self)->state);
}

static void
reset (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_lane_choices_reset (get_choices (self));
  strata_view_state_announce_lanes (STRATA_LANE_TOOLBAR (self)->state);
}

static void
add_order (GMenu *menu, const char *title, const char *metric)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (title, NULL);

  g_menu_item_set_action_and_target (item, "arrange.sort", "s", metric);
  g_menu_append_item (menu, item);
}

static void
create_arrange_menu (GtkMenuButton *button, gpointer data)
{
  const guint most_metrics = 16;
  const StrataProfile *profile = strata_view_state_get_profile (STRATA_LANE_TOOLBAR (data)->state);
  g_autoptr (GMenu) menu = g_menu_new (), orders = g_menu_new ();

  add_order (orders, _ ("Start"), "");
  for (guint i = 0, n = 0; i < profile->metrics->len && n < most_metrics; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);

      if (metric->recorded && !metric->secondary)
        {
          add_order (orders, metric->title, metric->id);
          n++;
        }
    }
  g_menu_append (menu, _ ("Reset Lanes"), "arrange.reset");
  g_menu_append_section (menu, _ ("Sort By"), G_MENU_MODEL (orders));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
strata_lane_toolbar_dispose (GObject *object)
{
  G_OBJECT_CLASS (strata_lane_toolbar_parent_class)->dispose (object);
  g_clear_object (&STRATA_LANE_TOOLBAR (object)->actions);
}

static void
strata_lane_toolbar_class_init (StrataLaneToolbarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_lane_toolbar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/lane-toolbar.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataLaneToolbar, tools);
  gtk_widget_class_bind_template_child (widget_class, StrataLaneToolbar, search);
  gtk_widget_class_bind_template_child (widget_class, StrataLaneToolbar, grouping);
  gtk_widget_class_bind_template_child (widget_class, StrataLaneToolbar, depth);
  gtk_widget_class_bind_template_child (widget_class, StrataLaneToolbar, arrange);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_lane_toolbar_init (StrataLaneToolbar *self)
{
  static const GActionEntry entries[] = {
    { "sort", NULL, "s", "''", sort },
    { "fit", NULL, NULL, "false", fit },
    { "reset", reset },
  };
  g_autoptr (GMenuModel) groupings = strata_options_choice_menu_new (STRATA_SETTING_LANES);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "arrange", G_ACTION_GROUP (self->actions));
  gtk_menu_button_set_menu_model (self->grouping, groupings);
  gtk_menu_button_set_create_popup_func (self->arrange, create_arrange_menu, self, NULL);
  gtk_adjustment_set_upper (self->depth, strata_setting_infos[STRATA_SETTING_CALL_DEPTH].max);
}

GtkWidget *
strata_lane_toolbar_new (StrataChartView *view)
{
  StrataLaneToolbar *self = g_object_new (strata_lane_toolbar_get_type (), NULL);

  self->state = strata_chart_view_get_state (view);
  gtk_editable_set_text (self->search, get_choices (self)->search != NULL ? get_choices (self)->search : "");
  update (self);
  strata_chart_add_zoom_buttons (self->tools, view, TRUE);
  g_signal_connect_swapped (self->search, "search-changed", G_CALLBACK (on_search_changed), self);
  g_signal_connect_swapped (self->search, "stop-search", G_CALLBACK (on_search_stopped), self);
  g_signal_connect_object (self->depth, "value-changed", G_CALLBACK (on_depth_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->state, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->state, "lanes-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
