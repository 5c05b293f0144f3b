#include "app/sidebar.h"

#include "app/page-list.h"

#include <glib/gi18n.h>

/* There is a row for each StrataSection, in order. It remembers its page under this key. */
#define PAGE_KEY "page"

static void
update_rows (GtkListBox *self, StrataViewState *state)
{
  const StrataProfile *profile = strata_view_state_get_profile (state);
  const StrataPageInfo *current = strata_page_list_get_current (state);

  for (StrataSection section = 0; section < STRATA_N_SECTIONS; section++)
    {
      /* A page without data can be asked for by name, and then says why it is empty. */
      g_autoptr (GPtrArray) pages = strata_page_list_section (section, profile, current);
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self, (int) section);
      gboolean is_current = g_ptr_array_find (pages, current, NULL);

      gtk_widget_set_visible (GTK_WIDGET (row), pages->len > 0);
      if (pages->len > 0 && (is_current || g_object_get_data (G_OBJECT (row), PAGE_KEY) == NULL))
        g_object_set_data (G_OBJECT (row), PAGE_KEY, is_current ? (gpointer) current : pages->pdata[0]);
      if (is_current)
        gtk_list_box_select_row (self, row);
    }
}

static void
on_row_selected (StrataViewState *state, GtkListBoxRow *row)
{
  const StrataPageInfo *page = row != NULL ? g_object_get_data (G_OBJECT (row), PAGE_KEY) : NULL;

  if (page != NULL && page != strata_page_list_get_current (state))
    strata_view_state_navigate (state, page->id, NULL);
}

static GtkWidget *
row_new (const StrataTerm *section)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *icon = g_strdup_printf ("strata-%s-symbolic", section->id);

  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name (icon));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", _ (section->title), "xalign", 0.0, NULL));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, _ (section->title), -1);
  return row;
}

GtkListBox *
strata_sidebar_new (StrataViewState *state)
{
  GtkListBox *self = GTK_LIST_BOX (gtk_list_box_new ());

  gtk_widget_add_css_class (GTK_WIDGET (self), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Pages"), -1);
  gtk_list_box_set_selection_mode (self, GTK_SELECTION_BROWSE);
  for (StrataSection section = 0; section < STRATA_N_SECTIONS; section++)
    gtk_list_box_append (self, row_new (&strata_sections[section]));
  g_signal_connect_object (self, "row-selected", G_CALLBACK (on_row_selected), state, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "navigated", G_CALLBACK (update_rows), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "grown", G_CALLBACK (update_rows), self, G_CONNECT_SWAPPED);
  return self;
}
