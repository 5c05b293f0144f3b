#include "app/widgets.h"
#include <adwaita.h>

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
strata_widget_with_tooltip (GtkWidget *widget, const char *text)
{
  gtk_widget_set_visible (widget, FALSE);
  gtk_widget_set_tooltip_text (widget, text);
  gtk_widget_set_visible (widget, TRUE);
  return widget;
}

static gboolean
on_query_tooltip (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

void
strata_label_add_full_text_tooltip (GtkLabel *label)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (label), TRUE);
  g_signal_connect (label, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}

GtkWidget *
strata_icon_button_new (const char *icon, const char *tooltip)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
  return strata_widget_with_tooltip (button, tooltip);
}

GtkMenuButton *
strata_icon_menu_button_new (const char *icon, const char *tooltip)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
  return GTK_MENU_BUTTON (strata_widget_with_tooltip (button, tooltip));
}

const StrataPalette *
strata_get_window_palette (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return strata_palette_get (adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
}

gboolean
strata_bin_move_focus (GtkWidget *bin, GtkDirectionType direction)
{
  return gtk_widget_child_focus (adw_bin_get_child (ADW_BIN (bin)), direction);
}
