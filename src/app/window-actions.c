/* The actions with the prefix "win", and dropped files: the ways to open and combine recordings. */
#include "analysis/compare/compare.h"
#include "app/dialogs.h"
#include "app/preferences.h"
#include "app/record/record-dialog.h"
#include "app/shortcuts.h"
#include "app/window-private.h"

#include <glib/gi18n.h>

static StrataViewState *
get_state (gpointer self)
{
  return strata_workspace_get_state (STRATA_WINDOW (self)->workspace);
}

static StrataWindow *
present_new_window (StrataWindow *self)
{
  StrataWindow *window = strata_window_new (gtk_window_get_application (GTK_WINDOW (self)));

  gtk_window_present (GTK_WINDOW (window));
  return window;
}

/* A window that is in use keeps what it shows. */
static void
open_paths (StrataWindow *self, const char *const *paths)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new (paths);

  strata_preferences_apply (spec);
  strata_window_open (self->workspace != NULL ? present_new_window (self) : self, spec, NULL);
}

static void
on_path_chosen (GtkWidget *self, const char *path, gpointer action)
{
  gtk_widget_activate_action (self, action, "^ay", path);
}

static const struct
{
  const char *id;
  const char *title;
  GtkFileChooserAction mode;
  const char *action;
} choosers[] = {
  { "folder", N_ ("Open Experiment"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "win.open-path" },
  { "file", N_ ("Open Archive, Group or Saved View"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.open-path" },
  { "added-folder", N_ ("Add Experiment"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "win.add-path" },
  { "added-file", N_ ("Add Archive or Group"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.add-path" },
  { "baseline-folder", N_ ("Compare with Experiment"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "win.add-baseline" },
  { "baseline-file", N_ ("Compare with Archive or Group"), GTK_FILE_CHOOSER_ACTION_OPEN, "win.add-baseline" },
};

static void
choose (GSimpleAction *action, GVariant *id, gpointer self)
{
  for (guint i = 0; i < G_N_ELEMENTS (choosers); i++)
    if (g_str_equal (choosers[i].id, g_variant_get_string (id, NULL)))
      strata_choose_path (self, choosers[i].mode, _ (choosers[i].title), NULL, on_path_chosen,
                          (gpointer) choosers[i].action);
}

static void
open_path (GSimpleAction *action, GVariant *path, gpointer self)
{
  open_paths (self, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
open_example (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *path = strata_find_example ();

  open_paths (self, (const char *[]){ path, NULL });
}

/* Without one of the experiments, the stacks and processes of the others get new numbers. */
static void
drop_numbered_chips (StrataViewSpec *spec, const StrataProfile *profile)
{
  for (guint i = spec->filters->n_chips; i-- > 0;)
    if (!strata_compare_check_filter (profile, spec->filters->chips[i].expression, NULL))
      {
        g_autoptr (StrataFilters) old = spec->filters;

        spec->filters = strata_filters_with_chip (old, i, NULL);
      }
}

static void
change_recordings (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *name = g_action_get_name (G_ACTION (action));
  const char *path = g_variant_get_bytestring (parameter);
  g_autoptr (StrataViewSpec) spec = strata_view_spec_copy (strata_view_state_get_spec (get_state (self)));
  GStrv *list = g_str_has_suffix (name, "baseline") ? &spec->baselines : &spec->paths;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (GStrv old = *list; *old != NULL; old++)
    if (!g_str_equal (*old, path))
      g_strv_builder_add (builder, *old);
  if (g_str_has_prefix (name, "add"))
    g_strv_builder_add (builder, path);
  g_strfreev (*list);
  *list = g_strv_builder_end (builder);
  if (g_str_equal (name, "drop-path"))
    drop_numbered_chips (spec, strata_view_state_get_profile (get_state (self)));
  if (spec->paths[0] != NULL)
    strata_window_open (self, spec, NULL);
}

static void
stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_copy (strata_view_state_get_spec (get_state (self)));
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);

  g_strfreev (spec->baselines);
  spec->baselines = g_new0 (char *, 1);
  g_ptr_array_add (profiles, strata_profile_ref (strata_view_state_get_profile (get_state (self))));
  /* Outside a comparison, repeats are summed. */
  strata_window_open (self, spec,
                      strata_view_state_get_profile (get_state (self))->repeats->len == 0 ? profiles : NULL);
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_window_open (self, strata_view_state_get_spec (get_state (self)), NULL);
}

static void
duplicate (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_window_open (present_new_window (self), strata_view_state_get_spec (get_state (self)),
                      strata_view_state_get_profiles (get_state (self)));
}

static void
cancel_opening (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_window_stop_opening (self);
}

static void
show_export_menu (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (STRATA_WINDOW (self)->export_button);
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_shortcuts_present (self);
}

static gboolean
on_drop (StrataWindow *self, const GValue *value)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));

  for (GSList *file = files; file != NULL; file = file->next)
    if (g_file_peek_path (file->data) != NULL)
      g_strv_builder_add (builder, g_file_peek_path (file->data));

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  if (paths[0] != NULL)
    open_paths (self, (const char *const *) paths);
  return paths[0] != NULL;
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  strata_record_dialog_present (window);
}

static const GActionEntry general_actions[] = {
  { "choose", choose, "s" },
  { "open-path", open_path, "ay" },
  { "open-example", open_example },
  { "cancel-opening", cancel_opening },
  { "record", record },
  { "shortcuts", show_shortcuts },
};

static const GActionEntry recording_actions[] = {
  { "choose-more", choose, "s" },
  { "add-path", change_recordings, "ay" },
  { "drop-path", change_recordings, "ay" },
  { "add-baseline", change_recordings, "ay" },
  { "drop-baseline", change_recordings, "ay" },
  { "stop-comparing", stop_comparing },
  { "reload", reload },
  { "duplicate", duplicate },
  { "export", show_export_menu },
};

void
strata_window_update_actions (StrataWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (recording_actions); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), recording_actions[i].name)),
        self->workspace != NULL);
}

void
strata_window_add_actions (StrataWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), general_actions, G_N_ELEMENTS (general_actions), self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), recording_actions, G_N_ELEMENTS (recording_actions), self);
  strata_window_update_actions (self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}
