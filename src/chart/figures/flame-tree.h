/* A call tree, arranged for drawing as a flame graph. Its root stands for the total, and has the row number after the
 * table's last. Any thread may use it. */
#pragma once

#include "chart/layout/series.h"

#define STRATA_FLAME_ROW_HEIGHT 20

typedef struct
{
  StrataSeries series;
  guint32 root;
  double *weights;      /* by row; a comparison sums both runs, so that vanished rows still show */
  guint32 *children;    /* the children of each row in turn, heaviest first */
  guint32 *first_child; /* by row, with one extra: where its children start in children */
  guint32 *depths;      /* the root's is 0 */
  GMutex lock;          /* guards search and matches, which cache the last search */
  char *search;
  GBytes *matches;
} StrataFlameTree;

StrataFlameTree *strata_flame_tree_new (const StrataChart *chart);
void strata_flame_tree_free (StrataFlameTree *self);
/* Returns STRATA_NONE for the root. */
guint32 strata_flame_tree_get_parent (const StrataChart *chart, guint32 row);

typedef enum
{
  STRATA_MATCH_SELF = 1 << 0,
  STRATA_MATCH_ABOVE = 1 << 1, /* a row between it and the root matches */
  STRATA_MATCH_BELOW = 1 << 2,
} StrataMatch;

/* Returns a byte of StrataMatch flags for each row. Blocks. */
GBytes *strata_flame_tree_search (const StrataChart *chart, const char *text);
/* The part of the chart's column that lies under any match, each stack counted once. */
double strata_flame_tree_sum_matches (const StrataChart *chart, const guint8 *matches);
