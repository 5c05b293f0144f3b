#include "model/path-chip.h"

#include "base/text.h"
#include "base/units.h"
#include "profile/labels.h"

#include <glib/gi18n.h>

#define PATH_TO "PATH_TO("

/* The number of chips if there is none. */
static guint
find_chip (const StrataFilters *filters)
{
  guint i = 0;

  while (i < filters->n_chips
         && (filters->chips[i].exclude
             || !(g_str_equal (filters->chips[i].expression, STRATA_CRITICAL_PATH_FILTER)
                  || g_str_has_prefix (filters->chips[i].expression, PATH_TO))))
    i++;
  return i;
}

gboolean
strata_view_state_has_path_chip (StrataViewState *self)
{
  return find_chip (strata_view_state_get_filters (self)) < strata_view_state_get_filters (self)->n_chips;
}

/* A NULL @chip removes it. */
static void
set_chip (StrataViewState *self, const StrataChip *chip, StrataRange range)
{
  StrataFilters *old = strata_view_state_get_filters (self);
  g_autoptr (StrataFilters) with_chip = strata_filters_with_chip (old, find_chip (old), chip);
  g_autoptr (StrataFilters) filters = strata_filters_with_range (with_chip, range);

  strata_view_state_set_filters (self, filters);
}

void
strata_view_state_toggle_path_chip (StrataViewState *self)
{
  StrataRange range = strata_view_state_get_filters (self)->range;
  g_autoptr (GError) error = NULL;

  if (strata_view_state_has_path_chip (self))
    set_chip (self, NULL, range);
  else if (strata_profile_check_wakers (strata_view_state_get_profile (self), &error))
    set_chip (self, &(StrataChip){ NULL, (char *) STRATA_CRITICAL_PATH_FILTER }, range);
  else
    strata_view_state_show_message (self, error->message);
}

gboolean
strata_view_state_can_follow_selection (StrataViewState *self)
{
  const StrataSelection *selection = strata_view_state_get_selection (self);

  /* A thread and a moment mean nothing in a baseline. */
  return selection != NULL && strata_selection_has_range (selection)
         && strata_profile_has_wakers (strata_view_state_get_profile (self))
         && (selection->events == NULL
             || (strata_view_state_get_profiles (self)->len == 1
                 && (selection->events->fields & STRATA_FIELD_BIT (STRATA_FIELD_THREAD))));
}

void
strata_view_state_follow_selection (StrataViewState *self)
{
  g_autoptr (StrataSelection) selection = strata_selection_ref (strata_view_state_get_selection (self));
  const StrataProfile *profile = strata_view_state_get_profile (self);

  strata_view_state_select (self, NULL);
  if (selection->events == NULL)
    {
      set_chip (self, &(StrataChip){ NULL, (char *) STRATA_CRITICAL_PATH_FILTER }, selection->range);
      return;
    }

  guint32 thread = strata_events_get (selection->events, selection->event, STRATA_FIELD_THREAD);
  const StrataWait *wait = selection->wait;
  gint64 end = wait != NULL ? wait->end : selection->range.end - 1;
  g_autofree char *quoted = strata_text_quote (strata_profile_get_thread (profile, thread)->label);
  g_autofree char *moment = strata_format_time (end, 1000000);
  g_autofree char *label =
      g_strdup_printf (_ ("Path to %s at %s"), strata_profile_get_thread_label (profile, thread), moment);
  g_autofree char *expression = g_strdup_printf (PATH_TO "%s, %" G_GINT64_FORMAT ")", quoted, end);

  set_chip (self, &(StrataChip){ label, expression },
            wait != NULL ? (StrataRange){ wait->start, wait->end } : STRATA_ALL_TIME);
}
