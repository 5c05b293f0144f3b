/* Shows a chart. It is made, laid out and painted on other threads, and the last picture stays until the next is
 * ready. By default it describes what is under the pointer.
 *
 * Signals:
 *   loaded (StrataChart *chart, GError *error)   one of the two is NULL */
#pragma once

#include "app/charts/box-drawing.h"
#include "app/page.h"

#define STRATA_TYPE_CHART_VIEW (strata_chart_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (StrataChartView, strata_chart_view, STRATA, CHART_VIEW, GtkWidget)

typedef struct
{
  double start_x, x;
  double start_y, y;
  double offset_y; /* since the last call */
  gboolean pans;   /* with Shift or the middle button */
  gboolean is_first, is_last;
} StrataDrag;

/* The methods that take or use a scene run only while there is one. Each may be NULL. @hit is NULL where the scene has
 * nothing. */
struct _StrataChartViewClass
{
  GtkWidgetClass parent_class;

  /* Sets the fields of @viewport that this view controls. */
  void (*fill_viewport) (StrataChartView *self, const StrataChart *chart, StrataViewport *viewport);
  /* Draws over the picture. */
  void (*draw_overlay) (StrataChartView *self, GtkSnapshot *snapshot, const StrataScene *scene);
  void (*hover) (StrataChartView *self, const StrataHit *hit, double x);
  /* Selects what is there, and changes nothing else. */
  void (*select) (StrataChartView *self, const StrataHit *hit, double x);
  /* Selects what a context menu is about. By default it is select(). */
  void (*select_for_menu) (StrataChartView *self, const StrataHit *hit, double x);
  /* Follows select(), for the primary button alone. */
  void (*click) (StrataChartView *self, const StrataHit *hit);
  void (*drag) (StrataChartView *self, const StrataDrag *drag);
  /* Positive @steps zoom in, or pan right. */
  void (*zoom) (StrataChartView *self, double steps);
  void (*pan) (StrataChartView *self, double steps);
  /* Handles an arrow key. */
  void (*move) (StrataChartView *self, GtkDirectionType direction);
  /* Zooms to the selection, or to everything if @selection is FALSE. */
  void (*fit) (StrataChartView *self, gboolean selection);
};

/* @type is StrataChartView or a subclass. @label is its accessible name. */
gpointer strata_chart_view_new (GType type, StrataViewState *state, const char *label);
StrataViewState *strata_chart_view_get_state (StrataChartView *self);
void strata_chart_view_load (StrataChartView *self, const StrataChartKind *kind, const StrataChartSource *source);
/* Shows the warnings or the error of each chart that it loads on @page. */
void strata_chart_view_show_warnings_on (StrataChartView *self, StrataPage *page);
/* As StrataPageClass's dup_chart(). */
StrataChart *strata_chart_view_dup_chart (StrataChartView *self, StrataViewport *viewport);
/* Adds the actions chart.zoom(d), chart.pan(d), chart.fit(b) and chart.step(b) to the view and to @tools. Their keys
 * work while the view has the focus, or with @is_main as long as it is on screen. */
void strata_chart_view_add_controls (StrataChartView *self, GtkWidget *tools, gboolean is_main);

/* For subclasses. */

/* What is on screen; NULL before the first picture. */
StrataChart *strata_chart_view_get_chart (StrataChartView *self);
const StrataScene *strata_chart_view_get_scene (StrataChartView *self);
/* Asks for a new picture. Call it when the result of fill_viewport() has changed. */
void strata_chart_view_update (StrataChartView *self);
/* FALSE if the pointer is elsewhere. */
gboolean strata_chart_view_get_pointer (StrataChartView *self, double *x, double *y);
/* Shows plain text beside the pointer, its first line as a heading. NULL hides it. */
void strata_chart_view_set_hover_text (StrataChartView *self, const char *text);
/* Scrolls just enough to show this part of the scene's content. */
void strata_chart_view_reveal (StrataChartView *self, double top, double height);
void strata_chart_view_scroll_by (StrataChartView *self, double distance);
