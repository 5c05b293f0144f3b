/* What one window looks at: the filter and its history, the settings, the selection and the visible time. Its
 * profiles never change; reloading makes a new state and new widgets. For the main thread only.
 *
 * Signals, without arguments unless noted:
 *   changed               there is a new query
 *   filters-changed       the chips, the range or their history changed; the query follows
 *   selection-changed
 *   visible-time-changed
 *   navigated             another page or subject was asked for
 *   message (char *text)  something to tell the user in passing */
#pragma once

#include "model/job.h"
#include "model/selection.h"
#include "model/view-spec.h"

#define STRATA_TYPE_VIEW_STATE (strata_view_state_get_type ())
G_DECLARE_FINAL_TYPE (StrataViewState, strata_view_state, STRATA, VIEW_STATE, GObject)

/* @queries are what strata_document_query() made of @profiles and @spec. */
StrataViewState *strata_view_state_new (const StrataViewSpec *spec, GPtrArray *profiles, GPtrArray *queries);
/* Change nothing in it but the layouts. */
StrataViewSpec *strata_view_state_get_spec (StrataViewState *self);
StrataJobGroup *strata_view_state_get_jobs (StrataViewState *self);
GPtrArray *strata_view_state_get_profiles (StrataViewState *self);
StrataProfile *strata_view_state_get_profile (StrataViewState *self);

/* Take a reference to these to use them in a job. */
StrataQuery *strata_view_state_get_query (StrataViewState *self);
/* The same without the time range, for a chart that draws the range over the whole run. */
StrataQuery *strata_view_state_get_unclipped_query (StrataViewState *self);
/* The baselines' queries and then the run's own, as strata_compare_view() takes them. */
GPtrArray *strata_view_state_get_queries (StrataViewState *self);

/* Each change is one step to undo. One that the engine refuses gives a message, and leaves things as they were. */
StrataFilters *strata_view_state_get_filters (StrataViewState *self);
void strata_view_state_set_filters (StrataViewState *self, StrataFilters *filters);
/* @label may be NULL. */
void strata_view_state_add_chip (StrataViewState *self, const char *label, const char *expression, gboolean exclude);
/* STRATA_ALL_TIME removes the range. */
void strata_view_state_set_range (StrataViewState *self, StrataRange range);
/* "Only This" and "Exclude". */
gboolean strata_view_state_can_filter_selection (StrataViewState *self, gboolean exclude);
void strata_view_state_filter_selection (StrataViewState *self, gboolean exclude);
gboolean strata_view_state_can_undo (StrataViewState *self);
gboolean strata_view_state_can_redo (StrataViewState *self);
void strata_view_state_undo (StrataViewState *self);
void strata_view_state_redo (StrataViewState *self);

StrataSettings *strata_view_state_get_settings (StrataViewState *self);
/* @values as for strata_settings_with(). */
void strata_view_state_set_setting (StrataViewState *self, StrataSetting setting, const char *const *values);

/* NULL if nothing is selected. */
StrataSelection *strata_view_state_get_selection (StrataViewState *self);
/* Takes @selection, which may be NULL. A row with a location also becomes the subject, without "navigated". */
void strata_view_state_select (StrataViewState *self, StrataSelection *selection);

/* The stretch that the timeline is zoomed to; at first the whole run. It filters nothing. */
StrataRange strata_view_state_get_visible_time (StrataViewState *self);
void strata_view_state_set_visible_time (StrataViewState *self, StrataRange range);

/* The selection to give to a view that takes one. Never NULL, but may be empty. */
const char *const *strata_view_state_get_subject (StrataViewState *self);
/* Goes to a page, such as "source", and to a subject. NULL keeps either as it is. Alt+Left comes back. */
void strata_view_state_navigate (StrataViewState *self, const char *page, const char *const *subject);
/* @step is -1 for back and 1 for forward. */
gboolean strata_view_state_can_go (StrataViewState *self, int step);
void strata_view_state_go (StrataViewState *self, int step);

/* Shows plain text in a toast. */
void strata_view_state_tell (StrataViewState *self, const char *text);
