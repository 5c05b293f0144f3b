#include "app/go-to.h"

#include "analysis/views/list.h"
#include "app/name-picker.h"
#include "app/page-list.h"

#include <glib/gi18n.h>

#define ROWS_OF_EACH_VIEW 8
#define STATE_KEY "state"
#define PAGES_KEY "pages"

static StrataViewState *
get_state (gpointer self)
{
  return g_object_get_data (self, STATE_KEY);
}

static void
on_picked (GtkPopover *self, const char *page, StrataSelection *row)
{
  gtk_popover_popdown (self);
  strata_view_state_navigate (get_state (self), page != NULL ? page : row->table->view->id, NULL);
  if (row != NULL)
    strata_view_state_select (get_state (self), strata_selection_ref (row));
  gtk_widget_grab_focus (g_object_get_data (G_OBJECT (self), PAGES_KEY));
}

static void
on_shown (GtkWidget *self, StrataNamePicker *picker)
{
  static const StrataView *const views[] = { &strata_functions_view, &strata_files_view, &strata_threads_view, NULL };
  GtkWidget *entry = gtk_widget_get_prev_sibling (GTK_WIDGET (picker));
  GArray *pages = strata_page_list ();
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (StrataTerm));

  for (const StrataPageInfo *page = (StrataPageInfo *) pages->data; page < (StrataPageInfo *) pages->data + pages->len;
       page++)
    if (strata_page_has_data (page, strata_view_state_get_profile (get_state (self))))
      g_array_append_vals (terms, &(StrataTerm){ page->id, page->title }, 1);
  gtk_editable_set_text (GTK_EDITABLE (entry), "");
  strata_name_picker_set_names (
      picker, terms, _ ("View"),
      strata_name_index_new (strata_view_state_get_query (get_state (self)), views, ROWS_OF_EACH_VIEW));
  gtk_widget_grab_focus (entry);
}

GtkWidget *
strata_go_to_new (StrataViewState *state, GtkWidget *pages)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  GtkWidget *self = g_object_new (GTK_TYPE_POPOVER, "child", box, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("View, function, file or thread"), "width-chars", 46, NULL);
  StrataNamePicker *picker = strata_name_picker_new (GTK_EDITABLE (entry), TRUE);

  g_object_set_data (G_OBJECT (self), STATE_KEY, state);
  g_object_set_data (G_OBJECT (self), PAGES_KEY, pages);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Places"), -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("View, function, file or thread"), -1);
  gtk_box_append (box, entry);
  gtk_box_append (box, GTK_WIDGET (picker));
  g_signal_connect_swapped (picker, "picked", G_CALLBACK (on_picked), self);
  g_signal_connect_after (self, "show", G_CALLBACK (on_shown), picker);
  return self;
}
