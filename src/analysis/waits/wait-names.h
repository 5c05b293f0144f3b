/* The words for what a thread waited for. */
#pragma once

#include "analysis/data/data-map.h"
#include "analysis/query/call-sites.h"

/* It lasts as long as its query. Any thread may use it. */
typedef struct
{
  StrataSites sites;
  const StrataDataMap *map;
} StrataWaitNames;

/* Reads symbols and variables, so call it from a task. */
gboolean strata_wait_names_init (StrataWaitNames *self, StrataQuery *query, GCancellable *cancellable, GError **error);
/* The variable, or else the address and the block that it was in at @moment, if that is known. */
char *strata_wait_names_dup_lock (const StrataWaitNames *self, guint32 process, gint64 address, gint64 moment);
/* The lock or the file; NULL if the wait has neither. */
char *strata_wait_names_dup_object (const StrataWaitNames *self, StrataWaitReason reason, guint32 thread,
                                    gint64 address, guint32 file, gint64 moment);
/* The waker's label, or else what ended the wait. */
const char *strata_wait_get_waker_label (const StrataProfile *profile, guint32 waker, StrataWaitEnding ending);
/* "commit_entry (shop.c:159)": the user's innermost frame. NULL for an empty stack. */
char *strata_wait_names_dup_site (const StrataSites *sites, guint32 stack);
/* "journal (4713), in commit_entry (shop.c:159)". */
char *strata_wait_dup_waker (const StrataSites *sites, const StrataWait *wait);
/* "Mutex “lock”: woken by journal (4713), in commit_entry (shop.c:159)". */
char *strata_wait_describe (const StrataWaitNames *self, const StrataWait *wait);
