/* What a view is. Each is a file in analysis/views and a row of its list, and appears in the window and in reports. */
#pragma once

#include "analysis/table/table.h"

typedef enum
{
  STRATA_SECTION_RUN,
  STRATA_SECTION_IO,
  STRATA_SECTION_CODE,
  STRATA_SECTION_MEMORY,
  STRATA_SECTION_BREAKDOWN,
  STRATA_SECTION_DATA,
  STRATA_N_SECTIONS
} StrataSection;

/* Pass these to _(). */
extern const char *const strata_section_titles[STRATA_N_SECTIONS];

typedef struct _StrataView StrataView;

typedef struct
{
  const StrataView *view;
  StrataQuery *query;
  /* Never NULL. What the view is about, if it takes_selection: a function, or a call fragment, caller first. */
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
  gboolean takes_selection; /* with none given, it picks the costliest function */
  guint32 settings;         /* bit (1 << StrataSetting) for each one that changes it, beyond those for all views */
  gconstpointer data;       /* for a compute function that serves several views */
  gboolean on_cpu_only;     /* a code view about instructions that ran, which waiting has no part in */
  gboolean of_one_repeat;   /* its rows' names hold numbers, which a mean beside them would contradict */
};

gboolean strata_view_has_data (const StrataView *self, const StrataProfile *profile);
/* Blocks, so call it from a task. @selection may be NULL. Derived metrics are added here. */
StrataTable *strata_view_compute (const StrataView *self, StrataQuery *query, const char *const *selection,
                                  GCancellable *cancellable, GError **error);
