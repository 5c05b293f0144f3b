#include "app/charts/timeline-page.h"

#include "app/charts/timeline-view.h"
#include "app/charts/toolbar.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>

struct _StrataTimelinePage
{
  StrataPage parent_instance;
  StrataChartView *view;
};

G_DEFINE_FINAL_TYPE (StrataTimelinePage, strata_timeline_page, STRATA_TYPE_PAGE)

static void
strata_timeline_page_refresh (StrataPage *page)
{
  StrataQuery *query = strata_view_state_get_query (strata_page_get_state (page));

  strata_chart_view_load (STRATA_TIMELINE_PAGE (page)->view, &strata_timeline_chart, &(StrataChartSource){ &query, 1 });
}

static StrataChart *
strata_timeline_page_dup_chart (StrataPage *page, StrataViewport *viewport)
{
  return strata_chart_view_dup_chart (STRATA_TIMELINE_PAGE (page)->view, viewport);
}

static void
strata_timeline_page_constructed (GObject *object)
{
  StrataTimelinePage *self = STRATA_TIMELINE_PAGE (object);

  G_OBJECT_CLASS (strata_timeline_page_parent_class)->constructed (object);
  self->view = strata_timeline_view_new (strata_page_get_state (STRATA_PAGE (self)));

  GtkBox *controls = strata_chart_toolbar_add (STRATA_PAGE (self), self->view,
                                               _ ("Drag to select · Ctrl+scroll to zoom · Shift+drag to pan"));
  gtk_box_append (controls,
                  strata_chart_button_new ("go-previous-symbolic", _ ("Previous Event"), "chart.step(false)"));
  gtk_box_append (controls, strata_chart_button_new ("go-next-symbolic", _ ("Next Event"), "chart.step(true)"));
  gtk_box_append (controls, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Mark Path"), "tooltip-text",
                                          _ ("Mark the Critical Path and Fade the Rest (M)"), "action-name",
                                          "view.set-mark-path", "focus-on-click", FALSE, NULL));
}

static void
strata_timeline_page_class_init (StrataTimelinePageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_timeline_page_constructed;
  STRATA_PAGE_CLASS (klass)->refresh = strata_timeline_page_refresh;
  STRATA_PAGE_CLASS (klass)->dup_chart = strata_timeline_page_dup_chart;
}

static void
strata_timeline_page_init (StrataTimelinePage *self)
{
}
