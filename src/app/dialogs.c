#include "app/dialogs.h"

#include "config.h"

#include <adwaita.h>
#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *owner; /* weak */
  StrataChosenFunc chosen;
  gpointer data;
} Choice;

/* Frees @choice. @file is NULL if the user chose nothing. */
static void
finish_choice (Choice *choice, GFile *file)
{
  if (choice->owner != NULL && file != NULL)
    {
      if (g_file_peek_path (file) != NULL)
        choice->chosen (choice->owner, g_file_peek_path (file), choice->data);
      else
        strata_show_alert (choice->owner, _ ("Cannot Use This Location"), _ ("Choose a file on this computer."));
    }
  g_clear_weak_pointer (&choice->owner);
  g_free (choice);
}

static Choice *
choice_new (GtkWidget *owner, StrataChosenFunc chosen, gpointer data)
{
  Choice *choice = g_new (Choice, 1);

  *choice = (Choice){ NULL, chosen, data };
  g_set_weak_pointer (&choice->owner, owner);
  return choice;
}

static void
on_chooser_response (GtkNativeDialog *chooser, int response, Choice *choice)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser)) : NULL;

  finish_choice (choice, file);
  g_object_unref (chooser);
}

void
strata_choose_path (GtkWidget *owner, GtkFileChooserAction action, const char *title, const char *name,
                    StrataChosenFunc chosen, gpointer data)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (owner)), action, NULL, NULL);

  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  g_signal_connect (chooser, "response", G_CALLBACK (on_chooser_response), choice_new (owner, chosen, data));
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

/* The desktop's chooser takes either files or folders. GTK's own takes both, if its Open button gives a response other
 * than "accept", on which it would enter a folder. */
#define RESPONSE_OPEN 1

static void
on_recording_response (GtkDialog *chooser, int response, Choice *choice)
{
  g_autoptr (GFile) file = response == RESPONSE_OPEN ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser)) : NULL;

  if (response == RESPONSE_OPEN && file == NULL
      && (file = gtk_file_chooser_get_current_folder (GTK_FILE_CHOOSER (chooser))) == NULL)
    return;
  gtk_window_destroy (GTK_WINDOW (chooser));
  finish_choice (choice, file);
}

void
strata_choose_recording (GtkWidget *owner, const char *title, StrataChosenFunc chosen, gpointer data)
{
  GtkWidget *chooser =
      gtk_file_chooser_dialog_new (title, GTK_WINDOW (gtk_widget_get_root (owner)), GTK_FILE_CHOOSER_ACTION_OPEN,
                                   _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_Open"), RESPONSE_OPEN, NULL);
  g_autoptr (GFile) current = g_file_new_for_path (".");

  gtk_dialog_set_default_response (GTK_DIALOG (chooser), RESPONSE_OPEN);
  gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), current, NULL);
  g_object_set (chooser, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  g_signal_connect (chooser, "response", G_CALLBACK (on_recording_response), choice_new (owner, chosen, data));
  gtk_window_present (GTK_WINDOW (chooser));
}

void
strata_show_alert (GtkWidget *owner, const char *heading, const char *body)
{
  g_autofree char *valid = g_utf8_make_valid (body, -1);
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (owner)), heading, valid);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "close");
  gtk_window_present (GTK_WINDOW (dialog));
}

void
strata_show_about (GtkWindow *parent)
{
  adw_show_about_window (parent, "application-name", "Strata", "application-icon", "strata-logo", "version",
                         STRATA_VERSION, "developer-name", _ ("The Strata contributors"), "comments",
                         _ ("See where a program’s time goes: in its code, its files, its locks and its waits. "
                            "Strata records programs, and reads what perf, gprofng and HPCToolkit record."),
                         "license-type", GTK_LICENSE_GPL_3_0, NULL);
}
