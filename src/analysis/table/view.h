/* What a view is. Each is a file in analysis/views and a row of its list, and appears in the window and in reports. */
#pragma once

#include "analysis/table/table.h"

/* The subjects that views belong to. The window has a page for each. */
typedef enum
{
  STRATA_SECTION_SUMMARY,
  STRATA_SECTION_TIMELINE,
  STRATA_SECTION_THREADS, /* and the other ways to group the same metrics */
  STRATA_SECTION_CODE,
  STRATA_SECTION_WAITS,
  STRATA_SECTION_IO,
  STRATA_SECTION_MEMORY,
  STRATA_SECTION_RANKS,
  STRATA_SECTION_EVENTS,
  STRATA_SECTION_EXPERIMENT,
  STRATA_N_SECTIONS
} StrataSection;

extern const StrataTerm strata_sections[STRATA_N_SECTIONS];

/* How prominently the window lists a view. */
typedef enum
{
  STRATA_VIEW_COMMON,
  STRATA_VIEW_COMMON_WITH_RANKS, /* belongs with the ranks if the recording has any, and is rare otherwise */
  STRATA_VIEW_RARE,
} StrataViewUse;

typedef struct
{
  const StrataView *view;
  StrataQuery *query;
  /* Never NULL. What the view is about, if it has a subject: a file, a function, or a call fragment, caller first. */
  const char *const *selection;
  GCancellable *cancellable;
} StrataViewRequest;

struct _StrataView
{
  const char *id;
  const char *title; /* pass to _() */
  StrataSection section;
  StrataKinds kinds; /* the data that it shows */
  StrataTable *(*compute) (const StrataViewRequest *request, GError **error);
  /* Whether the window lists it. NULL: when any of its kinds was recorded. */
  gboolean (*has_data) (const StrataProfile *profile);
  /* What its selection names: a function or a file. STRATA_SUBJECT_OTHER if it takes no selection. */
  StrataSubject subject;
  gboolean needs_subject; /* with no selection it picks the costliest function, rather than covering the whole run */
  const StrataSetting *settings; /* the settings that affect it, besides those for all views; may be NULL */
  gconstpointer data;            /* for a compute function that serves several views */
  gboolean on_cpu_only;          /* it is about instructions that ran, so it leaves out waiting */
  gboolean of_one_repeat;        /* it never averages repeats, since its rows' names quote one run's numbers */
  StrataViewUse use;
};

static inline gboolean
strata_view_takes_selection (const StrataView *self)
{
  return self->subject != STRATA_SUBJECT_OTHER;
}

gboolean strata_view_has_data (const StrataView *self, const StrataProfile *profile);
/* Blocks, so call it from a task. @selection may be NULL.  */
StrataTable *strata_view_compute (const StrataView *self, StrataQuery *query, const char *const *selection,
                                  GCancellable *cancellable, GError **error);
/* The last step of strata_view_compute(): adds the derived metrics and the warnings. Takes @table, which may be NULL
 * after an error. */
StrataTable *strata_view_finish_table (const StrataView *self, StrataTable *table, GError **error);
