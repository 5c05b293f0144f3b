#include "app/charts/timeline-page.h"

#include "app/charts/lane-toolbar.h"
#include "app/charts/range-tabs.h"
#include "app/charts/timeline-view.h"
#include "app/charts/toolbar.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>

#define LEAST_LANES_HEIGHT 110
#define LANES_SHARE 0.66

struct _StrataTimelinePage
{
  StrataPage parent_instance;
  StrataChartView *view;
};

G_DEFINE_FINAL_TYPE (StrataTimelinePage, strata_timeline_page, STRATA_TYPE_PAGE)

static void
strata_timeline_page_refresh (StrataPage *page)
{
  GPtrArray *queries = strata_page_get_queries (page);
  StrataChartSource source = { (StrataQuery **) queries->pdata, queries->len,
                               .lanes = strata_view_state_get_spec (strata_page_get_state (page))->lanes };

  strata_chart_view_load (STRATA_TIMELINE_PAGE (page)->view, &strata_timeline_chart, &source);
}

static StrataChart *
strata_timeline_page_dup_chart (StrataPage *page, StrataViewport *viewport)
{
  return strata_chart_view_dup_chart (STRATA_TIMELINE_PAGE (page)->view, viewport);
}

/* Gives the lanes their share once the height is known. From then on both parts grow in proportion. */
static void
divide (GtkPaned *paned)
{
  g_signal_handlers_disconnect_by_func (paned, divide, NULL);
  gtk_paned_set_position (paned, (int) (gtk_widget_get_height (GTK_WIDGET (paned)) * LANES_SHARE));
}

static void
strata_timeline_page_constructed (GObject *object)
{
  StrataTimelinePage *self = STRATA_TIMELINE_PAGE (object);

  G_OBJECT_CLASS (strata_timeline_page_parent_class)->constructed (object);
  self->view = strata_timeline_view_new (strata_page_get_state (STRATA_PAGE (self)));

  GtkBox *lanes = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  gtk_widget_set_size_request (GTK_WIDGET (self->view), -1, LEAST_LANES_HEIGHT);
  gtk_box_append (lanes, strata_lane_toolbar_new (self->view));
  gtk_box_append (lanes, GTK_WIDGET (self->view));

  GtkWidget *paned =
      g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child", lanes, "end-child",
                    strata_range_tabs_new (STRATA_PAGE (self)), "shrink-start-child", FALSE, NULL);
  strata_chart_view_show_warnings_on (self->view, STRATA_PAGE (self));
  strata_page_set_content (STRATA_PAGE (self), paned);
  g_signal_connect (paned, "notify::max-position", G_CALLBACK (divide), NULL);
  g_signal_connect_object (strata_page_get_state (STRATA_PAGE (self)), "lanes-changed",
                           G_CALLBACK (strata_timeline_page_refresh), self, G_CONNECT_SWAPPED);
}

static gboolean
strata_timeline_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (STRATA_TIMELINE_PAGE (widget)->view));
}

static void
strata_timeline_page_class_init (StrataTimelinePageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_timeline_page_constructed;
  GTK_WIDGET_CLASS (klass)->grab_focus = strata_timeline_page_grab_focus;
  STRATA_PAGE_CLASS (klass)->refresh = strata_timeline_page_refresh;
  STRATA_PAGE_CLASS (klass)->dup_chart = strata_timeline_page_dup_chart;
}

static void
strata_timeline_page_init (StrataTimelinePage *self)
{
}
