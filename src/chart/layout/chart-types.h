/* The data of a chart, and the functions that each kind of chart supplies. chart.h makes charts and lays them out. */
#pragma once

#include "analysis/query/sample-states.h"
#include "analysis/table/order.h"
#include "analysis/table/view.h"
#include "chart/layout/lane-choices.h"
#include "chart/scene/scene.h"

typedef struct _StrataChart StrataChart;

/* What to chart. One of queries, table and order must be set; the rest is optional. */
typedef struct
{
  StrataQuery *const *queries; /* the baselines, and last the run to show */
  guint n_queries;
  const char *metric;             /* the id of a metric or a column; NULL for the leading one */
  StrataTable *table;             /* flame, bars and sizes: a table to use instead of computing one */
  StrataOrder *order;             /* like table; for bars it also says which rows come first */
  const char *view;               /* bars and sizes: the id of the view; NULL for one that has the metric */
  const char *const *selection;   /* that view's selection; for spread, a function or call fragment */
  const char *title;              /* in place of the chart's own */
  const char *context;            /* spread: a filter for one row of a code view; selection then only names it */
  const StrataLaneChoices *lanes; /* timeline: how the user arranged the lanes */
} StrataChartSource;

/* How to show a chart. Every field but width can be left 0. */
typedef struct
{
  double width;
  double height; /* 0 for the height that suits the chart */
  gboolean dark;

  /* A figure is a chart for export. It has a title, filters, warnings and a background, and shows all its rows rather
   * than scroll. */
  gboolean is_figure;
  const char *filters; /* describes the active filters; NULL prints the query's expression and range */
  StrataRange time;    /* the visible time; empty for all */
  double scroll;
  guint32 zoomed_row;      /* flame: one more than the row that fills the width; 0 for the whole */
  const char *search;      /* flame: marks the functions whose name contains it */
  const char *marked;      /* timeline: a filter expression; the events that do not pass it fade */
  const StrataWait *wait;  /* timeline: one of the profile's, which gets an arrow from its waker */
  StrataColor highlighted; /* timeline: the color of an entry of the legend, whose data stands out */
  gboolean high_contrast;
} StrataViewport;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  /* Fills in the chart's title and data, and its table if it has one. */
  gboolean (*prepare) (StrataChart *chart, const StrataChartSource *source, GCancellable *cancellable, GError **error);
  double (*get_height) (const StrataChart *chart, const StrataViewport *viewport);
  /* May stop early if cancelled. */
  void (*draw) (StrataChart *chart, const StrataViewport *viewport, StrataScene *scene, StrataBox box,
                GCancellable *cancellable);
  /* A few lines of plain text about a hit, or NULL. */
  char *(*describe) (const StrataChart *chart, const StrataHit *hit);
  GDestroyNotify free_data;
  gboolean compares; /* whether it can show a baseline too */
  /* The process whose command ends the text about a hit, or STRATA_NONE. May be NULL. */
  guint32 (*find_process) (const StrataChart *chart, const StrataHit *hit);
} StrataChartKind;

struct _StrataChart
{
  const StrataChartKind *kind;
  StrataQuery *query;
  StrataQuery *baseline; /* if it shows a comparison */
  char *title;
  char *empty;       /* if there is nothing to draw: why */
  StrataKinds kinds; /* the kinds of event that it shows, which decide the warnings that concern it */
  gboolean has_lanes;
  StrataRange time;            /* the whole range that its time axis can show */
  StrataTable *table;          /* what STRATA_HIT_ROW refers to */
  StrataTable *warnings_table; /* if it has no table: one without rows, which holds its warnings */
  const StrataColumn *column;
  const StrataSampleStates *samples; /* what STRATA_HIT_SAMPLES refers to */
  gpointer data;
};
