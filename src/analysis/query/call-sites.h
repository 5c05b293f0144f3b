/* Finds the call site of a stack: its innermost node in the user's own code, rather than in the collector or the C or
 * C++ runtime. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/stacks/paths.h"
#include "profile/runtimes.h"

/* Reads symbols and debug information, so first use it from a task. Any thread may use it. */
typedef struct
{
  StrataProfile *profile;
  StrataPaths *paths;
  const guint8 *system_objects;
  gboolean of_calls; /* the stacks are of traced calls, so even the innermost frame is at a call instruction */
} StrataSites;

/* For the stacks of events of @kinds. It lasts as long as @query. A task calls strata_query_load_paths() first. */
StrataSites strata_sites_for (const StrataQuery *query, StrataKinds kinds);
gboolean strata_sites_is_users (const StrataSites *self, guint32 node);
/* Whether a list of callers gains by it: the user's, with a name, and not the entry point that every stack has. */
gboolean strata_sites_is_telling (const StrataSites *self, guint32 node);
/* The innermost of the user's nodes in a stack, or STRATA_ROOT_NODE. */
guint32 strata_sites_find (const StrataSites *self, guint32 stack);
/* The innermost node of a stack. The kernel's are passed over if the stack goes on outside it. */
guint32 strata_sites_find_innermost (const StrataSites *self, guint32 stack);
/* What that node called, such as "fsync"; for a stack without one, its innermost function. NULL if not known. */
const char *strata_sites_get_call (const StrataSites *self, guint32 stack);
/* 0 if it is not known, or if the node is not the user's. */
guint strata_sites_get_line (const StrataSites *self, guint32 node, const char **file);
const char *strata_sites_get_function (const StrataSites *self, guint32 node);
/* "flush (db.c:12)", or just the function if there is no line. */
void strata_sites_append_node (const StrataSites *self, guint32 node, GString *text);
/* "write ← flush (db.c:12)": a stack in short. */
char *strata_sites_describe (const StrataSites *self, guint32 stack);
/* "flush (db.c:12) · write": the same, for a headline. */
char *strata_sites_describe_site_first (const StrataSites *self, guint32 stack);
/* Reads ahead what describing @stack will need, so that the main thread does not wait for it. */
void strata_sites_prepare (const StrataSites *self, guint32 stack);
/* The call and the user's functions, for matching the stack in another run. Lines move with edits, so they are left
 * out. */
char *strata_sites_dup_identity (const StrataSites *self, guint32 stack);
/* The selection that leads to the user's line; NULL for an empty stack. */
char *strata_sites_dup_location (const StrataSites *self, guint32 stack);

#define STRATA_CALLED_FROM " ← "
#define STRATA_CALLING " · "
