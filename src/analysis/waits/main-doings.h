/* Finds, for each of several groups, the function in which most of its time was spent. */
#pragma once

#include "analysis/query/call-sites.h"

/* Zero-initialise it. */
typedef struct
{
  StrataInterner ids; /* (group, stack) */
  GArray *times;
} StrataDoingTally;

typedef struct
{
  guint32 stack; /* the costliest in that function; STRATA_NONE if the group has no time */
  gint64 time;   /* of the function */
  gint64 all;    /* of the group */
} StrataMainDoing;

void strata_doing_tally_add (StrataDoingTally *self, guint32 group, guint32 stack, gint64 time);
/* Returns one for each group, and reads ahead what describing them needs. @group_of maps the tally's groups to those of
 * the result, unless it is NULL. */
StrataMainDoing *strata_doing_tally_finish (StrataDoingTally *self, const StrataSites *sites, const guint32 *group_of,
                                            guint n_groups);
void strata_doing_tally_clear (StrataDoingTally *self);
/* "checksum (shop.c:40), 85%"; NULL if it has no time. */
char *strata_main_doing_describe (const StrataMainDoing *self, const StrataSites *sites);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataDoingTally, strata_doing_tally_clear)

/* What the stacks of one function have in common: the user's innermost function, and what that called. */
guint64 strata_sites_get_doing_key (const StrataSites *sites, guint32 stack);
