#include "app/record/record-dialog.h"

#include "app/dialogs.h"
#include "app/record/preview.h"
#include "app/record/record-run.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>
#include <sys/wait.h>

#define REFRESH_MS 200
#define FORM_KEY "strata-record-form"

#define STRATA_TYPE_RECORD_DIALOG (strata_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (StrataRecordDialog, strata_record_dialog, STRATA, RECORD_DIALOG, AdwWindow)

struct _StrataRecordDialog
{
  AdwWindow parent_instance;
  GtkStack *pages;
  GtkStack *buttons;
  GtkButton *back_button;
  GtkButton *record_button;
  GtkButton *stop_button;
  GtkWidget *command_row;
  GtkEditable *folder_row;
  GtkEditable *environment_row;
  GtkSwitch *io_switch;
  GtkSwitch *heap_switch;
  GtkSwitch *faults_switch;
  GtkSwitch *sources_switch;
  GtkSwitch *follow_switch;
  GtkSwitch *no_preload_switch;
  GtkLabel *problem_label;
  GtkLabel *elapsed_label;
  GtkLabel *status_label;
  GtkTextView *output_view;
  AdwBin *preview_slot;

  StrataRecordRun *run;
  guint refresh_source; /* set while the command runs */
};

G_DEFINE_FINAL_TYPE (StrataRecordDialog, strata_record_dialog, ADW_TYPE_WINDOW)

static void
show_form (StrataRecordDialog *self, const char *problem)
{
  gtk_label_set_text (self->problem_label, problem != NULL ? problem : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem_label), problem != NULL);
  gtk_stack_set_visible_child_name (self->pages, "form");
  gtk_stack_set_visible_child_name (self->buttons, "record");
  gtk_button_set_label (self->back_button, _ ("_Cancel"));
  gtk_window_set_default_widget (GTK_WINDOW (self), GTK_WIDGET (self->record_button));
  gtk_widget_grab_focus (self->command_row);
}

static gboolean
refresh (gpointer data)
{
  StrataRecordDialog *self = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output_view);
  int seconds = (int) (strata_record_run_get_elapsed (self->run) / G_USEC_PER_SEC);
  g_autofree char *elapsed = g_strdup_printf ("%d:%02d", seconds / 60, seconds % 60);
  g_autofree char *output = strata_record_run_take_output (self->run);

  gtk_label_set_text (self->elapsed_label, elapsed);
  if (self->refresh_source != 0 && adw_bin_get_child (self->preview_slot) == NULL
      && strata_record_run_get_path (self->run) != NULL)
    adw_bin_set_child (self->preview_slot, strata_preview_new (strata_record_run_get_path (self->run)));
  gtk_widget_set_visible (GTK_WIDGET (self->preview_slot), self->refresh_source != 0);
  if (output != NULL)
    gtk_text_buffer_set_text (buffer, output, -1);
  return G_SOURCE_CONTINUE;
}

static void
scroll_to_end (GtkAdjustment *adjustment)
{
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment));
}

static void
on_open (StrataRecordDialog *self)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  g_autofree char *path = g_strdup (strata_record_run_get_path (self->run));

  gtk_window_close (GTK_WINDOW (self));
  gtk_widget_activate_action (parent, "win.open-path", "^ay", path);
}

/* After a failure the output stays on show, since it probably says why. */
static void
show_failure (StrataRecordDialog *self, int status)
{
  g_autofree char *text =
      WIFSIGNALED (status)
          ? g_strdup_printf (_ ("The command was ended by a signal: %s"), g_strsignal (WTERMSIG (status)))
          : g_strdup_printf (_ ("The command ended with status %d"), WEXITSTATUS (status));

  gtk_label_set_text (self->status_label, text);
  gtk_stack_set_visible_child_name (self->buttons, "open");
  gtk_button_set_label (self->back_button, _ ("_Back"));
  gtk_widget_grab_focus (gtk_stack_get_visible_child (self->buttons));
}

static void
on_finished (StrataRecordDialog *self)
{
  int status = strata_record_run_get_status (self->run);

  g_clear_handle_id (&self->refresh_source, g_source_remove);
  adw_bin_set_child (self->preview_slot, NULL);
  gtk_widget_set_sensitive (GTK_WIDGET (self->back_button), TRUE);
  refresh (self);
  if (strata_record_run_get_path (self->run) == NULL)
    {
      g_autofree char *output = NULL;

      g_object_get (gtk_text_view_get_buffer (self->output_view), "text", &output, NULL);
      show_form (self, g_strchomp (output) + (g_str_has_prefix (output, "strata: ") ? strlen ("strata: ") : 0));
    }
  else if (status == 0 || strata_record_run_was_stopped (self->run))
    on_open (self);
  else
    show_failure (self, status);
}

static void
show_run (StrataRecordDialog *self)
{
  g_signal_connect_object (self->run, "finished", G_CALLBACK (on_finished), self, G_CONNECT_SWAPPED);
  self->refresh_source = g_timeout_add (REFRESH_MS, refresh, self);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->output_view), "", 0);
  gtk_label_set_text (self->status_label, _ ("Recording…"));
  gtk_button_set_label (self->stop_button, _ ("_Stop"));
  gtk_widget_set_sensitive (GTK_WIDGET (self->back_button), FALSE);
  gtk_stack_set_visible_child_name (self->pages, "run");
  gtk_stack_set_visible_child_name (self->buttons, "stop");
  gtk_widget_grab_focus (GTK_WIDGET (self->output_view));
  refresh (self);
}

static void
on_record (StrataRecordDialog *self)
{
  const char *options[6] = { NULL };
  const char **option = options;
  gboolean preloads = !gtk_switch_get_active (self->no_preload_switch);
  StrataRecordRequest request = {
    gtk_editable_get_text (GTK_EDITABLE (self->command_row)),
    gtk_editable_get_text (self->folder_row),
    gtk_editable_get_text (self->environment_row),
    options,
  };
  g_autoptr (GError) error = NULL;

  if (self->refresh_source != 0 || !gtk_widget_get_sensitive (GTK_WIDGET (self->record_button)))
    return;
  if (!preloads)
    *option++ = "--no-preload";
  if (preloads && !gtk_switch_get_active (self->io_switch))
    *option++ = "--no-io";
  if (preloads && gtk_switch_get_active (self->heap_switch))
    *option++ = "--heap";
  if (gtk_switch_get_active (self->faults_switch))
    *option++ = "--page-faults";
  if (gtk_switch_get_active (self->follow_switch))
    *option++ = "--follow";
  if (gtk_switch_get_active (self->sources_switch))
    *option = "--archive=sources";
  g_clear_object (&self->run);
  self->run = strata_record_run_start (&request, &error);
  if (self->run != NULL)
    show_run (self);
  else
    show_form (self, error->message);
}

static void
on_stop (StrataRecordDialog *self)
{
  if (self->refresh_source == 0)
    return;
  strata_record_run_stop (self->run);
  gtk_label_set_text (self->status_label, _ ("Waiting for the command to end…"));
  gtk_button_set_label (self->stop_button, _ ("Force _Stop"));
}

static void
on_back (StrataRecordDialog *self)
{
  if (g_str_equal (gtk_stack_get_visible_child_name (self->pages), "form"))
    gtk_window_close (GTK_WINDOW (self));
  else
    show_form (self, NULL);
}

static void
on_command_changed (StrataRecordDialog *self)
{
  g_autofree char *command = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->command_row))));

  gtk_widget_set_sensitive (GTK_WIDGET (self->record_button), *command != '\0');
}

static void
set_folder (GtkWidget *owner, const char *path, gpointer unused)
{
  g_autofree char *shown = g_filename_display_name (path);

  gtk_editable_set_text (STRATA_RECORD_DIALOG (owner)->folder_row, shown);
}

static void
on_choose_folder (StrataRecordDialog *self)
{
  strata_choose_path (GTK_WIDGET (self), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Choose Folder"), NULL, set_folder,
                      NULL);
}

static void
value_clear (gpointer value)
{
  g_value_unset (value);
}

/* Each window keeps what its form held, so that the same command can be recorded again. It does not keep the dialog:
 * GTK 4.8 fails when a screen reader asks for a window that has just been hidden. */
static void
exchange_form (StrataRecordDialog *self, gboolean saves)
{
  gpointer fields[] = { self->command_row,    self->folder_row,    self->environment_row,
                        self->io_switch,      self->heap_switch,   self->faults_switch,
                        self->sources_switch, self->follow_switch, self->no_preload_switch };
  GObject *parent = G_OBJECT (gtk_window_get_transient_for (GTK_WINDOW (self)));
  GArray *values = saves ? g_array_new (FALSE, TRUE, sizeof (GValue)) : g_object_get_data (parent, FORM_KEY);

  if (saves)
    {
      g_array_set_clear_func (g_array_set_size (values, G_N_ELEMENTS (fields)), value_clear);
      g_object_set_data_full (parent, FORM_KEY, values, (GDestroyNotify) g_array_unref);
    }
  for (guint i = 0; values != NULL && i < G_N_ELEMENTS (fields); i++)
    {
      const char *property = GTK_IS_SWITCH (fields[i]) ? "active" : "text";

      if (saves)
        g_object_get_property (fields[i], property, &g_array_index (values, GValue, i));
      else
        g_object_set_property (fields[i], property, &g_array_index (values, GValue, i));
    }
}

/* A recording is only ever ended on purpose, with Stop. */
static gboolean
on_close_request (StrataRecordDialog *self)
{
  if (self->refresh_source != 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->stop_button));
  else
    exchange_form (self, TRUE);
  return self->refresh_source != 0;
}

static void
strata_record_dialog_dispose (GObject *object)
{
  StrataRecordDialog *self = STRATA_RECORD_DIALOG (object);

  on_stop (self);
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  g_clear_object (&self->run);
  G_OBJECT_CLASS (strata_record_dialog_parent_class)->dispose (object);
}

static void
strata_record_dialog_class_init (StrataRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_record_dialog_dispose;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, buttons);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, back_button);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, command_row);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, folder_row);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, environment_row);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, io_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, heap_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, faults_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, sources_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, follow_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, no_preload_switch);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, problem_label);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, elapsed_label);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, status_label);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, output_view);
  gtk_widget_class_bind_template_child (widget_class, StrataRecordDialog, preview_slot);
  gtk_widget_class_bind_template_callback (widget_class, on_back);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_folder);
  gtk_widget_class_bind_template_callback (widget_class, on_close_request);
  gtk_widget_class_bind_template_callback (widget_class, on_command_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_open);
  gtk_widget_class_bind_template_callback (widget_class, on_record);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
}

static void
strata_record_dialog_init (StrataRecordDialog *self)
{
  g_autofree char *current = g_get_current_dir ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->output_view)), "changed",
                    G_CALLBACK (scroll_to_end), NULL);
  set_folder (GTK_WIDGET (self), access (current, W_OK) == 0 ? current : g_get_home_dir (), NULL);
}

void
strata_record_dialog_present (GtkWindow *parent)
{
  StrataRecordDialog *self = g_object_new (STRATA_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  exchange_form (self, FALSE);
  show_form (self, NULL);
  gtk_window_present (GTK_WINDOW (self));
}
