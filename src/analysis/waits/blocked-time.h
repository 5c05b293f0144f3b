/* Sums the time that threads were blocked, by all that tells one wait from another. Views and rules add up the cells
 * that they do not tell apart. */
#pragma once

#include "analysis/waits/wait-names.h"

/* Threads, stacks and files are as in a StrataWait. */
typedef struct
{
  guint32 thread;
  guint32 stack;
  guint32 waker;
  guint32 waker_stack;
  guint32 file;
  gint64 address;
  guint8 activity;
  guint8 reason;
  guint8 ending;

  gint64 time;
  gint64 n_waits;
  gint64 longest; /* the most that one span adds to the time */
  gint64 moment;  /* when that one ended */
} StrataBlockedCell;

/* Gets each stretch of blocked time that another thread ended, up to the wake. */
typedef void (*StrataWokenFunc) (guint32 cell, const StrataWait *wait, StrataRange time, gpointer data);

/* Returns StrataBlockedCell, in the same order each time. @func may be NULL. Blocks, so call it from a task. */
GArray *strata_sum_blocked_time (StrataQuery *query, StrataWokenFunc func, gpointer data, GCancellable *cancellable,
                                 GError **error);
/* Whether it has the states of threads that were not running. */
gboolean strata_profile_has_blocked_time (const StrataProfile *profile);
/* "journal (4713), in commit_entry (shop.c:159)". */
char *strata_blocked_cell_dup_waker (const StrataBlockedCell *cell, const StrataWaitNames *names);
/* The lock or the file; NULL if it has neither. */
char *strata_blocked_cell_dup_object (const StrataBlockedCell *cell, const StrataWaitNames *names);
/* Keeps just the blocked time with this reason. */
char *strata_blocked_dup_filter (StrataWaitReason reason);
