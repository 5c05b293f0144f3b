#include "app/shortcuts.h"

#include <glib/gi18n.h>

/* A row without keys starts a group. One without an action is handled by the widget that has the focus. */
static const struct
{
  const char *title;
  const char *keys;
  const char *action;

} shortcuts[] = {
  { N_ ("General") },
  { N_ ("Open a recording or a saved view"), "<Control>o|<Control><Shift>o", "win.choose" },
  { N_ ("Record a program"), "<Control>r", "win.record" },
  { N_ ("Reload"), "F5", "win.reload" },
  { N_ ("Export"), "<Control>e", "win.export" },
  { N_ ("Save the view"), "<Control>s", "view.save" },
  { N_ ("Duplicate the view"), "<Control>d", "win.duplicate" },
  { N_ ("New window"), "<Control>n", "app.new-window" },
  { N_ ("Preferences"), "<Control>comma", "app.preferences" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.shortcuts" },
  { N_ ("Close the window"), "<Control>w", "window.close" },
  { N_ ("Quit"), "<Control>q", "app.quit" },
  { N_ ("Filters") },
  { N_ ("Keep only the selection"), "i", "view.only-selection" },
  { N_ ("Exclude the selection"), "x", "view.exclude-selection" },
  { N_ ("Pick a filter"), "<Control><Shift>l", "view.add-filter" },
  { N_ ("Type a filter"), "<Control>l", "view.type-filter" },
  { N_ ("Keep only the critical path"), "k", "view.critical-path" },
  { N_ ("Undo"), "<Control>z", "view.undo" },
  { N_ ("Redo"), "<Control><Shift>z", "view.redo" },
  { N_ ("Clear the selection"), "Escape", "view.escape" },
  { N_ ("Navigation") },
  { N_ ("Go to a view, function, file or thread"), "<Control>k", "win.go-to" },
  { N_ ("Back"), "<Alt>Left", "view.back" },
  { N_ ("Forward"), "<Alt>Right", "view.forward" },
  { N_ ("Previous view"), "<Alt>Up", "view.previous-page" },
  { N_ ("Next view"), "<Alt>Down", "view.next-page" },
  { N_ ("Search"), "<Control>f", "view.start-search" },
  { N_ ("Show the sidebar"), "F9", "view.sidebar" },
  { N_ ("Show the details"), "<Control>F9", "view.details" },
  { N_ ("Tables") },
  { N_ ("Go to the source, or filter"), "Return" },
  { N_ ("Open or close a row"), "Right Left" },
  { N_ ("Open the hot path"), "h" },
  { N_ ("Sort by the previous or next column"), "less greater" },
  { N_ ("Reverse the order"), "r" },
  { N_ ("Copy rows"), "<Control>c" },
  { N_ ("Choose columns"), "<Control>m", "view.columns" },
  { N_ ("Context menu"), "Menu" },
  { N_ ("Code") },
  { N_ ("Next or previous hot line"), "n p" },
  { N_ ("Next match"), "<Control>g" },
  { N_ ("Center on the selected caller or callee"), "c" },
  { N_ ("Extend the call fragment"), "e" },
  { N_ ("Charts") },
  { N_ ("Zoom in"), "w <Control>plus" },
  { N_ ("Zoom out"), "s <Control>minus" },
  { N_ ("Pan"), "a d" },
  { N_ ("Fit the selection"), "f" },
  { N_ ("Show all"), "0" },
  { N_ ("Previous or next event"), "comma period" },
  { N_ ("Mark the critical path"), "m", "view.set-mark-path" },
  { N_ ("Go to the waker"), "g", "view.go-to-waker" },
};

void
strata_shortcuts_install (GtkWidget *window)
{
  GtkEventController *first = gtk_shortcut_controller_new ();
  GtkEventController *last = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (first, GTK_PHASE_CAPTURE);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].action != NULL)
      {
        GtkShortcut *shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (shortcuts[i].keys),
                                                  gtk_named_action_new (shortcuts[i].action));

        /* A source view would take Alt and the arrows for editing, although it is read-only. */
        gtk_shortcut_controller_add_shortcut (
            GTK_SHORTCUT_CONTROLLER (g_str_has_prefix (shortcuts[i].keys, "<Alt>") ? first : last), shortcut);
      }
  gtk_widget_add_controller (window, first);
  gtk_widget_add_controller (window, last);
}

/* GTK 4.8 can fill a shortcuts window only from XML. */
void
strata_shortcuts_present (GtkWindow *parent)
{
  g_autoptr (GString) xml = g_string_new ("<interface><object class='GtkShortcutsWindow' id='window'><child>"
                                          "<object class='GtkShortcutsSection'>"
                                          "<property name='max-height'>15</property>");

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      gboolean is_group = shortcuts[i].keys == NULL;
      g_autofree char *start =
          g_markup_printf_escaped ("<child><object class='%s'><property name='title'>%s</property>",
                                   is_group ? "GtkShortcutsGroup" : "GtkShortcutsShortcut", _ (shortcuts[i].title));
      g_autofree char *keys = g_strdelimit (g_markup_escape_text (is_group ? "" : shortcuts[i].keys, -1), "|", ' ');

      g_string_append_printf (xml, "%s%s", is_group && i > 0 ? "</object></child>" : "", start);
      if (!is_group)
        g_string_append_printf (xml, "<property name='accelerator'>%s</property></object></child>", keys);
    }
  g_string_append (xml, "</object></child></object></child></object></interface>");

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_string (xml->str, -1);
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  g_object_set (window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  gtk_window_present (window);
}
