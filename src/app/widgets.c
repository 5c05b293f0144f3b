#include "app/widgets.h"

void
strata_widget_show_alone (gpointer child)
{
  for (GtkWidget *sibling = gtk_widget_get_first_child (gtk_widget_get_parent (child)); sibling != NULL;
       sibling = gtk_widget_get_next_sibling (sibling))
    if (sibling != child)
      gtk_widget_set_visible (sibling, FALSE);
  gtk_widget_set_visible (child, TRUE);
}

GtkWidget *
strata_icon_button_new (const char *icon, const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip, "has-frame", FALSE,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
  return button;
}
