#include "app/options/recordings-page.h"

#include "analysis/query/record-filters.h"
#include "app/list-rows.h"
#include "profile/labels.h"

#include <glib/gi18n.h>

/* The limit loses nothing, because the Processes view lists every process and can exclude them too. */
#define MOST_PROCESSES 200

static void
on_button_clicked (GtkWidget *button, GtkWidget *owner)
{
  g_autoptr (GVariant) target = g_variant_ref (g_object_get_data (G_OBJECT (button), "target"));
  const char *action = g_object_get_data (G_OBJECT (button), "action");

  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (button)));
  gtk_widget_activate_action_variant (owner, action, target);
}

/* The actions belong to another window, so the button cannot just name them. */
static GtkWidget *
connect_button (GtkWidget *button, GtkWidget *owner, const char *action, GVariant *target)
{
  g_object_set_data (G_OBJECT (button), "action", (gpointer) action);
  g_object_set_data_full (G_OBJECT (button), "target", g_variant_ref_sink (target), (GDestroyNotify) g_variant_unref);
  g_signal_connect_object (button, "clicked", G_CALLBACK (on_button_clicked), owner, 0);
  return button;
}

static AdwPreferencesGroup *
create_paths_group (GtkWidget *owner, GStrv paths, gboolean are_baselines)
{
  GtkWidget *add = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Add…"), "valign", GTK_ALIGN_CENTER, NULL);
  AdwPreferencesGroup *group = g_object_new (
      ADW_TYPE_PREFERENCES_GROUP, "title", are_baselines ? _ ("Baselines") : _ ("Experiments"), "description",
      are_baselines ? _ ("Every table is compared with each.") : _ ("These are summed."), "header-suffix", add, NULL);

  connect_button (add, owner, "win.choose-more", g_variant_new_string (are_baselines ? "baseline" : "added"));
  for (GStrv path = paths; *path != NULL; path++)
    {
      AdwActionRow *row = strata_path_row_new (*path);

      if (are_baselines || paths[1] != NULL)
        connect_button (strata_row_add_remove_button (row), owner,
                        are_baselines ? "win.drop-baseline" : "win.drop-path", g_variant_new_bytestring (*path));
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
  return group;
}

/* Disabling a process adds an excluding chip, so that it shows in the filter bar and can be undone. */
static guint
find_exclusion (StrataViewState *state, const char *expression)
{
  StrataFilters *filters = strata_view_state_get_filters (state);

  for (guint i = 0; i < filters->n_chips; i++)
    if (filters->chips[i].exclude && g_str_equal (filters->chips[i].expression, expression))
      return i;
  return G_MAXUINT;
}

static void
on_enabled_changed (GtkWidget *toggle, GParamSpec *pspec, StrataViewState *state)
{
  const char *expression = gtk_widget_get_name (toggle);
  GtkWidget *row = gtk_widget_get_ancestor (toggle, ADW_TYPE_ACTION_ROW);

  if (!gtk_switch_get_active (GTK_SWITCH (toggle)))
    {
      strata_view_state_add_chip (state, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)), expression, TRUE);
      return;
    }

  g_autoptr (StrataFilters) filters =
      strata_filters_with_chip (strata_view_state_get_filters (state), find_exclusion (state, expression), NULL);
  strata_view_state_set_filters (state, filters);
}

static void
add_switch_row (AdwPreferencesGroup *group, StrataViewState *state, const char *title, const char *subtitle,
                const char *expression)
{
  AdwActionRow *row = strata_plain_row_new (ADW_TYPE_ACTION_ROW, title, subtitle);
  GtkWidget *toggle = strata_row_add_switch (row, find_exclusion (state, expression) == G_MAXUINT);

  gtk_widget_set_name (toggle, expression);
  g_signal_connect (toggle, "notify::active", G_CALLBACK (on_enabled_changed), state);
  adw_preferences_group_add (group, GTK_WIDGET (row));
}

static char *
dup_run_filter (const StrataProfile *profile, guint run)
{
  GString *indexes = g_string_new (NULL);

  for (guint i = 0; i < profile->processes->len; i++)
    if (strata_profile_get_process (profile, i)->run == run)
      g_string_append_printf (indexes, "%s%u", indexes->len > 0 ? "," : "PROCESS_INDEX IN (", i);
  return g_string_free (g_string_append (indexes, indexes->len > 0 ? ")" : "0"), FALSE);
}

static AdwPreferencesGroup *
create_enabled_group (StrataViewState *state)
{
  StrataProfile *profile = strata_view_state_get_profile (state);
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Enabled"), NULL);

  for (guint i = 0; profile->runs->len > 1 && i < MIN (profile->runs->len, MOST_PROCESSES); i++)
    {
      g_autofree char *filter = dup_run_filter (profile, i);

      add_switch_row (group, state, strata_profile_get_run (profile, i)->name, _ ("With all its descendants"), filter);
    }
  for (guint i = 0; i < MIN (profile->processes->len, MOST_PROCESSES); i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);
      g_autofree char *filter = strata_process_dup_filter (profile, i);

      add_switch_row (group, state, strata_profile_get_process_label (profile, i), process->command, filter);
    }
  if (profile->processes->len > MOST_PROCESSES)
    adw_preferences_group_set_description (group,
                                           _ ("These are the first processes. The Processes view has them all."));
  return group;
}

AdwPreferencesPage *
strata_recordings_page_new (GtkWidget *owner, StrataViewState *state)
{
  StrataViewSpec *spec = strata_view_state_get_spec (state);
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "name", "recordings", "title", _ ("Experiments"),
                                           "icon-name", "strata-experiments-symbolic", NULL);

  adw_preferences_page_add (page, create_paths_group (owner, spec->paths, FALSE));
  adw_preferences_page_add (page, create_paths_group (owner, spec->baselines, TRUE));
  /* The switches filter by process numbers, which mean something else in a baseline. */
  if (strata_view_state_get_profile (state)->processes->len > 1 && spec->baselines[0] == NULL)
    adw_preferences_page_add (page, create_enabled_group (state));
  return page;
}
