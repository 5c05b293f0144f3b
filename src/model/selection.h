/* What the user last clicked. It fills the details pane and never changes the numbers. Immutable. */
#pragma once

#include "analysis/table/table.h"

typedef enum
{
  STRATA_SELECTION_ROW,
  STRATA_SELECTION_EVENT,
  STRATA_SELECTION_SAMPLE,
  STRATA_SELECTION_RANGE,
  STRATA_SELECTION_FILTER, /* the events that pass an expression: a lane, a bar */
} StrataSelectionType;

typedef struct
{
  StrataSelectionType type;
  char *title;
  char *filter;      /* keeps only the selected events, so that a chart can mark them; may be NULL */
  StrataRange range; /* STRATA_ALL_TIME unless it is an event, a sample or a range */
  guint32 stack;     /* or STRATA_NONE */

  StrataQuery *query;           /* that the selected rows were computed under; else NULL */
  const StrataProfile *profile; /* that an event or a sample belongs to; else NULL */

  StrataTable *table;
  guint row;
  const StrataEvents *events;
  StrataEventId event;
  const StrataWait *wait; /* the one that the event belongs to, or NULL */
  guint32 sample;
} StrataSelection;

StrataSelection *strata_selection_new_row (StrataTable *table, guint row);
StrataSelection *strata_selection_new_event (const StrataProfile *profile, const StrataEvents *events,
                                             StrataEventId event);
StrataSelection *strata_selection_new_sample (const StrataProfile *profile, guint32 sample);
StrataSelection *strata_selection_new_range (StrataRange range);
StrataSelection *strata_selection_new_filter (const char *title, const char *filter);
StrataSelection *strata_selection_ref (StrataSelection *self);
void strata_selection_unref (StrataSelection *self);

gboolean strata_selection_has_range (const StrataSelection *self);
/* Whether strata_selection_dup_location() is worth a try. */
gboolean strata_selection_may_lead_to_code (const StrataSelection *self);
/* The function or line that the selection refers to, in the form of a view's selection, or NULL. For events that is the
 * user's innermost frame. This blocks. */
char *strata_selection_dup_location (const StrataSelection *self, StrataQuery *query, GCancellable *cancellable,
                                     GError **error);
/* Returns the StrataDetail items of the selection under @query. This blocks. */
GPtrArray *strata_selection_compute_details (const StrataSelection *self, StrataQuery *query, GCancellable *cancellable,
                                             GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataSelection, strata_selection_unref)
