/* The state of one window: the filter and its history, the settings, the selection and the visible time. Its
 * profiles change only as a recording grows; reloading makes a new state and new widgets. For the main thread only.
 *
 * Signals, without arguments unless noted:
 *   changed               there is a new query
 *   filters-changed       the chips, the range or their history changed; the query follows
 *   selection-changed
 *   visible-time-changed
 *   picked-time-changed
 *   lanes-changed        the user arranged the timeline's lanes
 *   grown                there is a newer profile; "changed" comes first
 *   navigated             another page or subject was asked for
 *   message (char *text)  a short message to show to the user */
#pragma once

#include "model/job.h"
#include "model/selection.h"
#include "model/view-spec.h"

#define STRATA_TYPE_VIEW_STATE (strata_view_state_get_type ())
G_DECLARE_FINAL_TYPE (StrataViewState, strata_view_state, STRATA, VIEW_STATE, GObject)

/* @queries are what strata_document_query() made of @profiles and @spec. */
StrataViewState *strata_view_state_new (const StrataViewSpec *spec, GPtrArray *profiles, GPtrArray *queries);
/* Callers may change the layouts, the tab and the lanes in the spec, and nothing else. */
StrataViewSpec *strata_view_state_get_spec (StrataViewState *self);
/* Call this after changing the lanes in the spec. */
void strata_view_state_announce_lanes (StrataViewState *self);
StrataJobGroup *strata_view_state_get_jobs (StrataViewState *self);
GPtrArray *strata_view_state_get_profiles (StrataViewState *self);
StrataProfile *strata_view_state_get_profile (StrataViewState *self);

/* FALSE while the selection or a filter names things by numbers, which a newer profile may give out differently. */
gboolean strata_view_state_can_grow (StrataViewState *self);
/* Puts newer @profiles of the same recordings in place. Returns FALSE, and changes nothing, if it cannot grow or if
 * @queries were made with other filters or settings than the present ones. */
gboolean strata_view_state_grow (StrataViewState *self, GPtrArray *profiles, GPtrArray *queries);

/* A job that uses one of the next three must take a reference to it. */
StrataQuery *strata_view_state_get_query (StrataViewState *self);
/* The query without its time range, for a chart that draws the range over the whole run. */
StrataQuery *strata_view_state_get_unclipped_query (StrataViewState *self);
/* The baselines' queries and then the run's own, as strata_compare_view() takes them. */
GPtrArray *strata_view_state_get_queries (StrataViewState *self);

/* Each change of the filters is one step to undo. If the engine refuses a change, the state emits "message" and keeps
 * the filters that it had. */
StrataFilters *strata_view_state_get_filters (StrataViewState *self);
void strata_view_state_set_filters (StrataViewState *self, StrataFilters *filters);
/* @label may be NULL. */
void strata_view_state_add_chip (StrataViewState *self, const char *label, const char *expression, gboolean exclude);
/* STRATA_ALL_TIME removes the range. */
void strata_view_state_set_range (StrataViewState *self, StrataRange range);
/* The commands "Only This" and "Exclude", which turn the selection into a filter. */
gboolean strata_view_state_can_filter_selection (StrataViewState *self, gboolean exclude);
void strata_view_state_filter_selection (StrataViewState *self, gboolean exclude);
gboolean strata_view_state_can_undo (StrataViewState *self);
gboolean strata_view_state_can_redo (StrataViewState *self);
void strata_view_state_undo (StrataViewState *self);
void strata_view_state_redo (StrataViewState *self);

StrataSettings *strata_view_state_get_settings (StrataViewState *self);
/* @values as for strata_settings_with(). */
void strata_view_state_set_setting (StrataViewState *self, StrataSetting setting, const char *const *values);
/* Adds @value to a setting that is a list, or removes it. */
void strata_view_state_set_list_item (StrataViewState *self, StrataSetting setting, const char *value,
                                      gboolean included);
/* FALSE if @setting would change nothing in this recording. */
gboolean strata_view_state_setting_applies (StrataViewState *self, StrataSetting setting);

/* NULL if nothing is selected. */
StrataSelection *strata_view_state_get_selection (StrataViewState *self);
/* Takes @selection, which may be NULL. A row with a location also becomes the subject, but "navigated" is not
 * emitted. */
void strata_view_state_select (StrataViewState *self, StrataSelection *selection);

/* The query that the selection is to be summed under: for a row of a table under the lanes, that of its time. */
StrataQuery *strata_view_state_dup_selection_query (StrataViewState *self);

/* The time that was dragged out in the timeline, or STRATA_ALL_TIME. The tables under the lanes follow it. Selecting a
 * range picks it, and it stays picked while the user selects rows or events within it. */
StrataRange strata_view_state_get_picked_time (StrataViewState *self);
gboolean strata_view_state_has_picked_time (StrataViewState *self);
void strata_view_state_pick_time (StrataViewState *self, StrataRange range);
/* Drops both the selection and the picked time. */
void strata_view_state_clear_selection (StrataViewState *self);

/* The time that the timeline is zoomed to, which at first is the whole run. It filters nothing. */
StrataRange strata_view_state_get_visible_time (StrataViewState *self);
void strata_view_state_set_visible_time (StrataViewState *self, StrataRange range);

/* The subject is the code that pages such as Source are about, in the form of a view's selection. It is never NULL, but
 * may be empty. */
const char *const *strata_view_state_get_subject (StrataViewState *self);
/* Goes to a page, such as "source", and to a subject, and adds both to the history of Back and Forward. NULL keeps
 * either as it is. */
void strata_view_state_navigate (StrataViewState *self, const char *page, const char *const *subject);
/* @step is -1 for back and 1 for forward. */
gboolean strata_view_state_can_go (StrataViewState *self, int step);
void strata_view_state_go (StrataViewState *self, int step);

/* Shows plain text in a toast. */
void strata_view_state_show_message (StrataViewState *self, const char *text);
