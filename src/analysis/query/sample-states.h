/* The thread states in each sample, under a query. Every table and chart of them comes from here. If a process has
 * spans of its threads' states, they are summed, and so every filter applies. Otherwise the sample's own counts are
 * used: a range takes a proportional part of them, and only a test of the process, the sample or the time can leave
 * them out. Immutable. */
#pragma once

#include "analysis/query/query.h"

typedef struct
{
  gboolean is_kept;
  gboolean has_usage;             /* the sample's resource usage, which is for the whole process, applies */
  StrataRange time;               /* within the range */
  gint64 states[STRATA_N_STATES]; /* ns, or STRATA_NOT_RECORDED */
  gint64 leftover;                /* the time that no measured state explains */
} StrataSampleState;

typedef struct
{
  StrataQuery *query;
  guint32 first; /* an index into the profile's samples */
  guint32 n_samples;
  StrataSampleState *samples;
  gboolean is_unfiltered; /* some samples cover whole processes, though the query asks for less */
} StrataSampleStates;

/* For @n_samples of the profile's samples from @first. It can take long, so call it from a task. */
StrataSampleStates *strata_sample_states_compute (StrataQuery *query, guint32 first, guint32 n_samples,
                                                  GCancellable *cancellable, GError **error);
void strata_sample_states_free (StrataSampleStates *self);
/* The sentence to show if is_unfiltered is set. */
const char *strata_sample_states_get_caveat (void);
/* The part of @value, which accrued evenly over @sample, that lies in @range. Adjacent ranges add up exactly. */
gint64 strata_sample_clip (const StrataSample *sample, gint64 value, StrataRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataSampleStates, strata_sample_states_free)
