#pragma once

#include "app/charts/chart-jobs.h"
#include "app/charts/chart-view.h"

typedef struct
{
  StrataViewState *state;
  StrataJob *chart_job;
  StrataJob *picture_job;
  StrataChart *chart; /* the newest, which the picture may not show yet */
  StrataPicture *picture;
  gboolean is_stale; /* something changed while the picture was being painted */
  int width, height;

  GtkAdjustment *scroll;
  GtkWidget *scrollbar;
  GtkWidget *card;
  char *tooltip; /* in place of the card */
  GtkWidget *menu;

  gboolean has_pointer;
  double pointer_x, pointer_y;
  gboolean is_dragging;
  gboolean drag_pans;
  double drag_y;
  double pinch_scale;
} StrataChartViewPrivate;

StrataChartViewPrivate *strata_chart_view_get_private (StrataChartView *self);

/* In chart-input.c */
void strata_chart_view_add_input (StrataChartView *self);
/* Describes what is under the pointer now. */
void strata_chart_view_hover (StrataChartView *self);

/* In chart-card.c */
void strata_chart_view_allocate_card (StrataChartView *self);
gboolean strata_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip);
