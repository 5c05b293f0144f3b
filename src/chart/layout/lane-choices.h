/* How the user arranged a timeline. Lanes and processes are named by keys that stay the same under any filter, and as a
 * recording grows: "thread RUN/PID/TID", "process RUN/PID", "cpu N", or "row N" for a row of packed processes. */
#pragma once

#include <glib.h>

typedef enum
{
  STRATA_LANES_PINNED, /* these stay at the top, in this order */
  STRATA_LANES_COLLAPSED,
  STRATA_LANES_EXPANDED,
  STRATA_LANES_MOVES,  /* pairs, applied in turn: what was moved, and whose place it took */
  STRATA_LANES_HIDDEN, /* the ids of entries of the legend */
  STRATA_N_LANE_LISTS
} StrataLaneList;

/* A lane's height is a percentage of the usual one. */
#define STRATA_LEAST_LANE_HEIGHT 40
#define STRATA_MOST_LANE_HEIGHT 1000

typedef struct
{
  char *search;                          /* NULL for all lanes */
  char *sort;                            /* the id of a metric; NULL for the order in which they started */
  gboolean fits_all;                     /* the lanes shrink rather than scroll */
  GPtrArray *lists[STRATA_N_LANE_LISTS]; /* of strings */
  GHashTable *heights;                   /* key to percentage */
} StrataLaneChoices;

StrataLaneChoices *strata_lane_choices_new (void);
/* NULL gives new ones. */
StrataLaneChoices *strata_lane_choices_copy (const StrataLaneChoices *self);
void strata_lane_choices_free (StrataLaneChoices *self);
/* Forgets all but the search. */
void strata_lane_choices_reset (StrataLaneChoices *self);

gboolean strata_lane_choices_has (const StrataLaneChoices *self, StrataLaneList list, const char *key);
void strata_lane_choices_set (StrataLaneChoices *self, StrataLaneList list, const char *key, gboolean included);
/* Pinned lanes move only among themselves. */
void strata_lane_choices_move (StrataLaneChoices *self, const char *key, const char *target);
guint strata_lane_choices_get_height (const StrataLaneChoices *self, const char *key);
void strata_lane_choices_set_height (StrataLaneChoices *self, const char *key, gint64 percentage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLaneChoices, strata_lane_choices_free)
