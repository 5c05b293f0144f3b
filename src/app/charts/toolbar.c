#include "app/charts/toolbar.h"

#include "app/widgets.h"

#include <glib/gi18n.h>

GtkWidget *
strata_chart_button_new (const char *icon, const char *tooltip, const char *action)
{
  GtkWidget *button = strata_icon_button_new (icon, tooltip);

  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  return button;
}

void
strata_chart_add_zoom_buttons (GtkBox *tools, StrataChartView *view, gboolean is_main)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  gtk_box_append (box, strata_chart_button_new ("zoom-out-symbolic", _ ("Zoom Out"), "chart.zoom(-1.0)"));
  gtk_box_append (box, strata_chart_button_new ("zoom-in-symbolic", _ ("Zoom In"), "chart.zoom(1.0)"));
  gtk_box_append (box, strata_chart_button_new ("zoom-fit-best-symbolic", _ ("Show All"), "chart.fit(false)"));
  gtk_box_append (tools, GTK_WIDGET (box));
  strata_chart_view_add_controls (view, GTK_WIDGET (tools), is_main);
}
