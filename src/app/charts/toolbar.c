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

GtkBox *
strata_chart_toolbar_add (StrataPage *page, StrataChartView *view, const char *hint)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  GtkWidget *controls = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", hint, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "css-classes", (const char *[]){ "dim-label", "caption", NULL }, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (toolbar), "toolbar");
  gtk_box_append (toolbar, controls);
  gtk_box_append (toolbar, label);
  gtk_box_append (toolbar, strata_chart_button_new ("zoom-out-symbolic", _ ("Zoom Out"), "chart.zoom(-1.0)"));
  gtk_box_append (toolbar, strata_chart_button_new ("zoom-in-symbolic", _ ("Zoom In"), "chart.zoom(1.0)"));
  gtk_box_append (toolbar, strata_chart_button_new ("zoom-fit-best-symbolic", _ ("Show All"), "chart.fit(false)"));
  gtk_box_append (content, GTK_WIDGET (toolbar));
  gtk_box_append (content, GTK_WIDGET (view));

  strata_chart_view_add_controls (view, GTK_WIDGET (content));
  strata_chart_view_show_warnings_on (view, page);
  strata_page_set_content (page, GTK_WIDGET (content));
  return GTK_BOX (controls);
}
