/* The charts. Each kind is one file and one row of a table, and serves the window and the command line alike.
 * Making a chart does the work that depends on the query; laying it out does the work that depends on size, zoom
 * and theme. Both block, so call them from a task. Any thread may use a chart. */
#pragma once

#include "analysis/query/sample-states.h"
#include "analysis/table/order.h"
#include "analysis/table/view.h"
#include "chart/scene.h"

typedef struct _StrataChart StrataChart;

/* What to chart. Only queries is needed, or else table or order. */
typedef struct
{
  StrataQuery *const *queries; /* the baselines and then, last, the run in question */
  guint n_queries;
  const char *metric;           /* the id of a metric or a column; NULL for the leading one */
  StrataTable *table;           /* flame, bars and sizes: in place of the one that it would compute */
  StrataOrder *order;           /* likewise, and for bars also which rows come first */
  const char *view;             /* bars and sizes: the id of the view; NULL for one that has the metric */
  const char *const *selection; /* for that view; for spread, a function or call fragment */
  const char *title;            /* in place of the chart's own */
  const char *context;          /* spread: a filter for one row of a code view; selection then only names it */
} StrataChartSource;

/* How to show it. All but width can be left 0. */
typedef struct
{
  double width;
  double height; /* 0 for the height that suits the chart */
  gboolean dark;
  /* A figure has a title, filters, warnings and a background, and shows all its rows rather than scroll. */
  gboolean is_figure;
  const char *filters; /* words for the active filters; NULL prints the query's expression and range */
  StrataRange time;    /* the visible time; empty for all */
  double scroll;
  guint32 zoomed_row; /* flame: one more than the row that fills the width; 0 for the whole */
  const char *search; /* flame: marks the functions whose name contains it */
  const char *marked; /* timeline: a filter expression; the events that do not pass it fade */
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
  gboolean compares; /* it shows a baseline too */
} StrataChartKind;

struct _StrataChart
{
  const StrataChartKind *kind;
  StrataQuery *query;
  StrataQuery *baseline; /* if it shows a comparison */
  char *title;
  char *empty;        /* if there is nothing to draw: why */
  StrataKinds kinds;  /* the data that it shows, and so which warnings concern it */
  StrataRange time;   /* all that its time axis can show */
  StrataTable *table; /* what STRATA_HIT_ROW refers to */
  const StrataColumn *column;
  const StrataSampleStates *samples; /* what STRATA_HIT_SAMPLES refers to */
  gpointer data;
};

extern const StrataChartKind strata_timeline_chart, strata_threads_chart, strata_states_chart, strata_flame_chart,
    strata_bars_chart, strata_sizes_chart, strata_heap_chart, strata_spread_chart;
/* NULL-terminated. */
extern const StrataChartKind *const strata_chart_kinds[];

/* Ignores letter case. The error lists the kinds there are. */
const StrataChartKind *strata_chart_kind_find (const char *id, GError **error);

StrataChart *strata_chart_new (const StrataChartKind *kind, const StrataChartSource *source, GCancellable *cancellable,
                               GError **error);
StrataChart *strata_chart_ref (StrataChart *self);
void strata_chart_unref (StrataChart *self);
/* Fails only if cancelled. */
StrataScene *strata_chart_lay_out (StrataChart *self, const StrataViewport *viewport, GCancellable *cancellable,
                                   GError **error);
/* Quick enough for the main thread. NULL if there is nothing to say. */
char *strata_chart_describe (const StrataChart *self, const StrataHit *hit);
/* The warnings that concern it, gravest first: const StrataWarning. */
GPtrArray *strata_chart_list_warnings (const StrataChart *self);

/* A figure's width when the user names none, and the scale at which a PNG of it looks sharp. */
#define STRATA_FIGURE_WIDTH 1200
#define STRATA_FIGURE_SCALE 2

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataChart, strata_chart_unref)
