/* Everything that says what a window shows, but none of the data. The command line makes one; reloading, duplicating
 * and saving a view copy one. */
#pragma once

#include "chart/layout/lane-choices.h"
#include "model/filters.h"

typedef enum
{
  STRATA_NUMBERS_VALUES,
  STRATA_NUMBERS_PERCENTAGES,
  STRATA_NUMBERS_BOTH,
} StrataNumbers;

/* The columns, the sort order and the row limit that the user chose for one view's table. */
typedef struct
{
  GHashTable *shown;          /* column id to GINT_TO_POINTER (shown), for those that the user chose */
  GHashTable *column_numbers; /* column id to StrataNumbers, for those that do not follow the table */
  char *sort;                 /* a column id, "" for the name, or NULL for the view's own order */
  gboolean ascending;
  StrataNumbers numbers;
  guint limit;  /* 0 for all rows */
  char *metric; /* the id of the metric whose Self and Total are shown; NULL for the view's own */
  GStrv order;  /* column ids as the user dragged them, with "" for the name; NULL for the view's own order */
} StrataTableLayout;

typedef struct
{
  GStrv paths;     /* the recordings, which are summed */
  GStrv baselines; /* each is compared separately with that sum */
  gboolean archive_only;
  char *page;    /* NULL for the first page */
  GStrv subject; /* the function or call fragment that callers, source and disassembly are about */
  StrataFilters *filters;
  StrataSettings *settings;
  StrataRange visible_time; /* STRATA_ALL_TIME until the user zooms */
  GHashTable *layouts;      /* view id to StrataTableLayout */
  char *tab;                /* the view under the timeline's lanes; NULL for the first */
  StrataLaneChoices *lanes;
} StrataViewSpec;

StrataViewSpec *strata_view_spec_new (const char *const *paths);
StrataViewSpec *strata_view_spec_copy (const StrataViewSpec *self);
void strata_view_spec_free (StrataViewSpec *self);
/* @values as for strata_settings_with(). */
gboolean strata_view_spec_change_setting (StrataViewSpec *self, StrataSetting setting, const char *const *values,
                                          GError **error);
/* Whether there is one run and one baseline, and the exchange of the two. */
gboolean strata_view_spec_can_swap (const StrataViewSpec *self);
void strata_view_spec_swap (StrataViewSpec *self);
/* Returns "run.er", or "run.er and 2 more". */
char *strata_recordings_describe (const char *const *paths);
/* Returns the layout of @view, which is created if the spec has none yet. */
StrataTableLayout *strata_view_spec_get_layout (StrataViewSpec *self, const char *view);
/* Forgets all that the user chose. */
void strata_table_layout_reset (StrataTableLayout *self);
StrataNumbers strata_table_layout_get_numbers (const StrataTableLayout *self, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataViewSpec, strata_view_spec_free)
