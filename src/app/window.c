#include "app/dialogs.h"
#include "app/preferences.h"
#include "app/shortcuts.h"
#include "app/welcome.h"
#include "app/widgets.h"
#include "app/window-private.h"
#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 150

G_DEFINE_FINAL_TYPE (StrataWindow, strata_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_message (StrataWindow *self, const char *text)
{
  /* A toast has one line, and would cut off the reason. */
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
  const char *program = profile->processes->len > 0 ? strata_profile_get_process (profile, 0)->name : NULL;
  g_autoptr (GString) subtitle = g_string_new (program);

  /* Repeats have their mean in the comparison bar. */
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
  if (old != NULL)
    strata_workspace_take_over (self->workspace, old);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "view", strata_workspace_get_actions (self->workspace));
  adw_bin_set_child (self->workspace_slot, GTK_WIDGET (self->workspace));
  g_signal_connect_object (state, "message", G_CALLBACK (show_message), self, G_CONNECT_SWAPPED);
  g_clear_handle_id (&self->fit_source, g_source_remove);
  fit_workspace (self);
  update_title (self, state);
  gtk_widget_set_visible (self->view_start, TRUE);
  gtk_widget_set_visible (self->view_end, TRUE);
}

void
strata_window_stop_opening (StrataWindow *self)
{
  strata_job_stop (self->open_job);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  /* A bar that pulses keeps the frame clock running, even out of sight. */
  gtk_progress_bar_set_fraction (self->progress, 0);
  g_clear_pointer (&self->opening, strata_opening_unref);
  g_clear_pointer (&self->opened_path, g_free);
  strata_widget_show_alone (self->workspace != NULL ? self->workspace_slot : self->welcome_slot);
  strata_window_update_actions (self);
}

static void
on_opened (gpointer owner, gpointer opening, const GError *error)
{
  StrataWindow *self = owner;

  if (opening != NULL)
    {
      g_autoptr (StrataViewState) state = strata_opening_create_state (opening);

      show_state (self, state);
      if (self->opened_path != NULL)
        strata_preferences_add_recent (self->opened_path);
    }
  strata_window_stop_opening (self);
  if (opening != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->workspace));
  if (opening == NULL)
    strata_show_alert (GTK_WIDGET (self), _ ("Cannot Open the Recording"), error->message);
  else if (strata_opening_get_complaint (opening) != NULL)
    strata_show_alert (GTK_WIDGET (self), _ ("Opened Without the Filter"), strata_opening_get_complaint (opening));
}

static gboolean
show_progress (gpointer data)
{
  StrataWindow *self = data;
  double fraction = strata_opening_get_fraction (self->opening);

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

void
strata_window_open (StrataWindow *self, const StrataViewSpec *spec, GPtrArray *profiles)
{
  g_autoptr (StrataViewSpec) absolute = strata_view_spec_copy (spec);
  g_autofree char *name = strata_recordings_describe ((const char *const *) spec->paths);
  g_autofree char *markup = g_markup_escape_text (name, -1);

  make_absolute (absolute->paths);
  make_absolute (absolute->baselines);
  strata_window_stop_opening (self);
  self->opening = strata_opening_new (absolute, profiles);
  self->opened_path = self->workspace == NULL && spec->paths[1] == NULL ? g_strdup (absolute->paths[0]) : NULL;
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  adw_status_page_set_description (self->loading, markup);
  if (self->workspace == NULL)
    strata_widget_show_alone (self->loading);
  strata_job_start (self->open_job, strata_opening_ref (self->opening));
}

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
  g_clear_pointer (&self->opening, strata_opening_unref);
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
  strata_window_add_actions (self);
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
