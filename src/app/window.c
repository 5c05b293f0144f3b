#include "app/window.h"

#include "analysis/compare/compare.h"
#include "app/data-files.h"
#include "app/dialogs.h"
#include "app/go-to.h"
#include "app/preferences.h"
#include "app/record/record-dialog.h"
#include "app/shortcuts.h"
#include "app/welcome.h"
#include "app/widgets.h"
#include "app/workspace.h"
#include "base/text.h"
#include "base/units.h"
#include "model/open-job.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 150

struct _StrataWindow
{
  AdwApplicationWindow parent_instance;
  StrataWorkspace *workspace; /* NULL until something is open */
  StrataJob *open_job;
  StrataOpenRequest *open_request;
  char *opened_path; /* for the recent files, if the load succeeds */
  guint progress_source;
  guint fit_source;
  AdwToast *toast; /* weak */

  AdwWindowTitle *title;
  GtkWidget *view_start;
  GtkWidget *view_end;
  GtkMenuButton *export_button;
  GtkMenuButton *go_to_button;
  AdwToastOverlay *toasts;
  AdwBin *welcome_slot;
  AdwBin *workspace_slot;
  AdwStatusPage *loading;
  GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE (StrataWindow, strata_window, ADW_TYPE_APPLICATION_WINDOW)

static void open_spec (StrataWindow *self, const StrataViewSpec *spec, GPtrArray *profiles, gboolean orders_by_age);

/* Choosing what to open. */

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

/* Opens a new window if this one already shows a recording. */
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

static void
choose (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_choose_recording (self, _ ("Open a Recording or a Saved View"), on_path_chosen, (gpointer) "win.open-path");
}

static void
choose_more (GSimpleAction *action, GVariant *id, gpointer self)
{
  static const struct
  {
    const char *id;
    const char *title;
    const char *action;
  } choosers[] = {
    { "added", N_ ("Add a Recording"), "win.add-path" },
    { "baseline", N_ ("Add a Baseline"), "win.add-baseline" },
    { "compared", N_ ("Compare With"), "win.add-compared" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (choosers); i++)
    if (g_str_equal (choosers[i].id, g_variant_get_string (id, NULL)))
      strata_choose_recording (self, _ (choosers[i].title), on_path_chosen, (gpointer) choosers[i].action);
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

/* The actions with the prefix "win" that need an open recording. */

/* Removing an experiment renumbers the stacks and processes of the others, so chips that use such numbers are
 * dropped. */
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
  GStrv *list = g_str_has_suffix (name, "path") ? &spec->paths : &spec->baselines;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (GStrv old = *list; *old != NULL; old++)
    if (!g_str_equal (*old, path))
      g_strv_builder_add (builder, *old);
  if (g_str_has_prefix (name, "add"))
    g_strv_builder_add (builder, path);
  g_strfreev (*list);
  *list = g_strv_builder_end (builder);
  /* A comparison can put the other run in this one's place. */
  if (g_str_equal (name, "drop-path") || g_str_equal (name, "add-compared"))
    drop_numbered_chips (spec, strata_view_state_get_profile (get_state (self)));
  if (spec->paths[0] != NULL)
    open_spec (self, spec, NULL, g_str_equal (name, "add-compared"));
}

static void
swap (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_copy (strata_view_state_get_spec (get_state (self)));
  const GPtrArray *old = strata_view_state_get_profiles (get_state (self));
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);

  if (!strata_view_spec_can_swap (spec))
    return;
  strata_view_spec_swap (spec);
  drop_numbered_chips (spec, strata_view_state_get_profile (get_state (self)));
  g_ptr_array_add (profiles, strata_profile_ref (old->pdata[1]));
  g_ptr_array_add (profiles, strata_profile_ref (old->pdata[0]));
  strata_window_open (self, spec, profiles);
}

static void
stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (StrataViewSpec) spec = strata_view_spec_copy (strata_view_state_get_spec (get_state (self)));
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);

  g_strfreev (spec->baselines);
  spec->baselines = g_new0 (char *, 1);
  g_ptr_array_add (profiles, strata_profile_ref (strata_view_state_get_profile (get_state (self))));
  /* Outside a comparison repeats are summed, so a profile that has them must be loaded again. */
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
show_export_menu (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (STRATA_WINDOW (self)->export_button);
}

static void
show_go_to (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup (STRATA_WINDOW (self)->go_to_button);
}

static const GActionEntry recording_actions[] = {
  { "choose-more", choose_more, "s" },
  { "add-compared", change_recordings, "ay" },
  { "swap", swap },
  { "go-to", show_go_to },
  { "add-path", change_recordings, "ay" },
  { "drop-path", change_recordings, "ay" },
  { "add-baseline", change_recordings, "ay" },
  { "drop-baseline", change_recordings, "ay" },
  { "stop-comparing", stop_comparing },
  { "reload", reload },
  { "duplicate", duplicate },
  { "export", show_export_menu },
};

static void
update_actions (StrataWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (recording_actions); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), recording_actions[i].name)),
        self->workspace != NULL);
}

/* Opening a recording and showing it. */

static void
show_message (StrataWindow *self, const char *text)
{
  /* A toast's own title has one line, and would cut off a long message. */
  const glong longest_toast = 70;
  g_autofree char *valid = strata_text_from_bytes (text);
  g_autofree char *line = strata_text_one_line (valid);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", line, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "max-width-chars", (int) longest_toast, "margin-top", 6, "margin-bottom", 6, NULL);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, g_object_new (ADW_TYPE_TOAST, "custom-title", label, "timeout",
                                                  g_utf8_strlen (line, -1) > longest_toast ? 12 : 4, NULL));
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

static void
update_title (StrataWindow *self, StrataViewState *state)
{
  const StrataProfile *profile = strata_view_state_get_profile (state);
  const StrataViewSpec *spec = strata_view_state_get_spec (state);
  gboolean has_one_run = profile->runs->len == 1 && profile->repeats->len == 0;
  g_autofree char *name = strata_recordings_describe (
      has_one_run ? (const char *[]){ strata_profile_get_run (profile, 0)->name, NULL } : (const char **) spec->paths);
  const char *program = profile->processes->len > 0 && strata_profile_find_fact (profile, 0, "title") == NULL
                            ? strata_profile_get_process (profile, 0)->name
                            : NULL;
  g_autoptr (GString) subtitle = g_string_new (g_strcmp0 (program, name) != 0 ? program : NULL);

  /* For repeated runs, the comparison bar shows the mean elapsed time instead. */
  if (strata_profile_get_end (profile) > 0 && profile->repeats->len == 0)
    {
      g_autofree char *elapsed = strata_format_value (STRATA_UNIT_NS, strata_profile_get_end (profile));

      g_string_append_printf (subtitle, "%s%s", subtitle->len > 0 ? " · " : "", elapsed);
    }

  g_autofree char *line = strata_text_one_line (subtitle->str);
  g_object_set (self->title, "title", name, "subtitle", line, NULL);
  gtk_window_set_title (GTK_WINDOW (self), name);
}

static gboolean
fit_workspace (gpointer data)
{
  StrataWindow *self = data;
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  self->fit_source = 0;
  if (width == 0)
    g_object_get (self, "default-width", &width, NULL);
  if (self->workspace != NULL)
    strata_workspace_fit (self->workspace, width);
  return G_SOURCE_REMOVE;
}

static void
show_state (StrataWindow *self, StrataViewState *state)
{
  StrataWorkspace *old = self->workspace;

  gtk_window_set_focus (GTK_WINDOW (self), NULL);

  self->workspace = strata_workspace_new (state);
  gtk_menu_button_set_popover (self->go_to_button, strata_go_to_new (state, GTK_WIDGET (self->workspace)));
  if (old != NULL)
    strata_workspace_restore_from (self->workspace, old);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "view", strata_workspace_get_actions (self->workspace));
  adw_bin_set_child (self->workspace_slot, GTK_WIDGET (self->workspace));
  g_signal_connect_object (state, "grown", G_CALLBACK (update_title), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "message", G_CALLBACK (show_message), self, G_CONNECT_SWAPPED);
  g_clear_handle_id (&self->fit_source, g_source_remove);
  fit_workspace (self);
  update_title (self, state);
  gtk_widget_set_visible (self->view_start, TRUE);
  gtk_widget_set_visible (self->view_end, TRUE);
}

static void
stop_opening (StrataWindow *self)
{
  strata_job_stop (self->open_job);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  /* A bar that pulses keeps the frame clock running, even out of sight. */
  gtk_progress_bar_set_fraction (self->progress, 0);
  g_clear_pointer (&self->open_request, strata_open_request_unref);
  g_clear_pointer (&self->opened_path, g_free);
  strata_widget_show_alone (self->workspace != NULL ? self->workspace_slot : self->welcome_slot);
  update_actions (self);
}

static void
on_opened (gpointer owner, gpointer open_request, const GError *error)
{
  StrataWindow *self = owner;

  if (open_request != NULL)
    {
      g_autoptr (StrataViewState) state = strata_open_request_create_state (open_request);

      show_state (self, state);
      if (self->opened_path != NULL)
        strata_preferences_add_recent (self->opened_path);
    }
  stop_opening (self);
  if (open_request != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->workspace));
  if (open_request == NULL)
    strata_show_alert (GTK_WIDGET (self), _ ("Cannot Open the Recording"), error->message);
  else if (strata_open_request_get_filter_error (open_request) != NULL)
    strata_show_alert (GTK_WIDGET (self), _ ("Opened Without the Filter"),
                       strata_open_request_get_filter_error (open_request));
}

static gboolean
show_progress (gpointer data)
{
  StrataWindow *self = data;
  double fraction = strata_open_request_get_fraction (self->open_request);

  if (fraction > 0 && fraction < 1)
    gtk_progress_bar_set_fraction (self->progress, fraction);
  else
    gtk_progress_bar_pulse (self->progress);
  strata_widget_show_alone (self->loading);
  return G_SOURCE_CONTINUE;
}

static void
make_absolute (GStrv paths)
{
  for (GStrv path = paths; *path != NULL; path++)
    {
      g_autofree char *given = *path;
      g_autofree char *folder = g_get_current_dir ();

      /* Dropping a “..” would lead elsewhere after a symbolic link. */
      *path = strstr (given, "..") == NULL ? g_canonicalize_filename (given, folder)
              : g_path_is_absolute (given) ? g_strdup (given)
                                           : g_build_filename (folder, given, NULL);
    }
}

static void
open_spec (StrataWindow *self, const StrataViewSpec *spec, GPtrArray *profiles, gboolean orders_by_age)
{
  g_autoptr (StrataViewSpec) absolute = strata_view_spec_copy (spec);
  g_autofree char *name = strata_recordings_describe ((const char *const *) spec->paths);
  g_autofree char *markup = g_markup_escape_text (name, -1);

  make_absolute (absolute->paths);
  make_absolute (absolute->baselines);
  stop_opening (self);
  self->open_request = strata_open_request_new (absolute, profiles);
  self->opened_path = self->workspace == NULL && spec->paths[1] == NULL ? g_strdup (absolute->paths[0]) : NULL;
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  adw_status_page_set_description (self->loading, markup);
  if (self->workspace == NULL)
    strata_widget_show_alone (self->loading);
  if (orders_by_age)
    strata_open_request_order_by_age (self->open_request);
  strata_job_start (self->open_job, strata_open_request_ref (self->open_request));
}

void
strata_window_open (StrataWindow *self, const StrataViewSpec *spec, GPtrArray *profiles)
{
  open_spec (self, spec, profiles, FALSE);
}

/* The actions with the prefix "win" that are always enabled. */

static void
cancel_opening (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  stop_opening (self);
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  strata_shortcuts_present (self);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  strata_record_dialog_present (window);
}

static const GActionEntry general_actions[] = {
  { "choose", choose },
  { "open-path", open_path, "ay" },
  { "open-example", open_example },
  { "cancel-opening", cancel_opening },
  { "record", record },
  { "shortcuts", show_shortcuts },
};

static void
add_actions (StrataWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), general_actions, G_N_ELEMENTS (general_actions), self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), recording_actions, G_N_ELEMENTS (recording_actions), self);
  update_actions (self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}

/* The widget. */

static void
create_export_menu (GtkMenuButton *button, gpointer data)
{
  g_autoptr (GMenuModel) menu = strata_workspace_create_export_menu (STRATA_WINDOW (data)->workspace);

  gtk_menu_button_set_menu_model (button, menu);
}

static void
strata_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StrataWindow *self = STRATA_WINDOW (widget);

  GTK_WIDGET_CLASS (strata_window_parent_class)->size_allocate (widget, width, height, baseline);
  /* Panes cannot be rearranged in the middle of a layout. */
  if (self->fit_source == 0)
    self->fit_source = g_idle_add (fit_workspace, self);
}

static void
strata_window_unrealize (GtkWidget *widget)
{
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  g_settings_set (strata_preferences_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (strata_preferences_get (), "window-maximized", gtk_window_is_maximized (GTK_WINDOW (widget)));
  GTK_WIDGET_CLASS (strata_window_parent_class)->unrealize (widget);
}

static void
strata_window_dispose (GObject *object)
{
  StrataWindow *self = STRATA_WINDOW (object);

  g_clear_pointer (&self->open_job, strata_job_free);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_handle_id (&self->fit_source, g_source_remove);
  g_clear_pointer (&self->open_request, strata_open_request_unref);
  g_clear_pointer (&self->opened_path, g_free);
  g_clear_weak_pointer (&self->toast);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "view", NULL);
  G_OBJECT_CLASS (strata_window_parent_class)->dispose (object);
}

static void
strata_window_class_init (StrataWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_window_dispose;
  widget_class->size_allocate = strata_window_size_allocate;
  widget_class->unrealize = strata_window_unrealize;
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/window.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, title);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, view_start);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, view_end);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, go_to_button);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, welcome_slot);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, workspace_slot);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, loading);
  gtk_widget_class_bind_template_child (widget_class, StrataWindow, progress);
}

static void
strata_window_init (StrataWindow *self)
{
  int width, height;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->open_job = strata_job_new (NULL, &strata_open_work, on_opened, self);
  adw_bin_set_child (self->welcome_slot, strata_welcome_new ());
  gtk_menu_button_set_create_popup_func (self->export_button, create_export_menu, self, NULL);
  strata_widget_show_alone (self->welcome_slot);
  add_actions (self);
  strata_shortcuts_install (GTK_WIDGET (self));

  g_settings_get (strata_preferences_get (), "window-size", "(ii)", &width, &height);
  g_object_set (self, "default-width", MAX (width, 1), "default-height", MAX (height, 1), "maximized",
                g_settings_get_boolean (strata_preferences_get (), "window-maximized"), NULL);
}

StrataWindow *
strata_window_new (GtkApplication *app)
{
  return g_object_new (STRATA_TYPE_WINDOW, "application", app, NULL);
}
