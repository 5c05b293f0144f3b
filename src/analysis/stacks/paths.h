/* Stacks as the user sees them: named, with inlined calls shown or not, and libraries hidden or folded, as the
 * settings say. They form a tree of nodes. Any thread may use it. */
#pragma once

#include "analysis/settings/settings.h"
#include "profile/profile.h"

typedef struct _StrataPaths StrataPaths;

/* The node of the empty stack. A node's parent always has a lower number. */
#define STRATA_ROOT_NODE 0

/* Keeps the paths of one profile under some settings. All handles with like settings share one tree, which is built
 * when one of them first needs it, and freed with the last of them. Making a handle is quick. */
typedef struct _StrataPathsHandle StrataPathsHandle;

/* @profile must outlive the handle. */
StrataPathsHandle *strata_paths_handle_new (StrataProfile *profile, StrataSettings *settings);
void strata_paths_handle_free (StrataPathsHandle *self);
/* The paths, which last as long as the handle. Building them reads symbols and can download them, so call this from a
 * task. Returns NULL, with @error set, only if cancelled. */
StrataPaths *strata_paths_handle_load (StrataPathsHandle *self, GCancellable *cancellable, GError **error);

guint32 strata_paths_get_n_nodes (const StrataPaths *self);
/* The innermost node of one of the profile's stacks. Two calls from one caller are different nodes. */
guint32 strata_paths_get_node (const StrataPaths *self, guint32 stack);
guint32 strata_paths_get_parent (const StrataPaths *self, guint32 node);
guint32 strata_paths_get_depth (const StrataPaths *self, guint32 node);
/* The function that a node is in, and the profile's frame that it comes from. STRATA_NONE for the root. */
guint32 strata_paths_get_function (const StrataPaths *self, guint32 node);
guint32 strata_paths_get_frame (const StrataPaths *self, guint32 node);
StrataScope strata_paths_get_scope (const StrataPaths *self, guint32 node);
/* Returns FALSE if the line is not known. Reads debug information on first use. */
gboolean strata_paths_get_line (StrataPaths *self, guint32 node, const char **file, guint *line);
/* What to pass as a view's selection to get to this node's function and line. */
char *strata_paths_dup_location (StrataPaths *self, guint32 node);

/* If a recorder traced the node's call, the name that was called, which can be an alias of the function. Else NULL. */
const char *strata_paths_get_traced_call (const StrataPaths *self, guint32 node);

/* Whether a node starts a function, rather than being a loop or statement of the one above. */
gboolean strata_paths_is_call (const StrataPaths *self, guint32 node);

guint32 strata_paths_get_n_functions (const StrataPaths *self);
const char *strata_paths_get_function_name (StrataPaths *self, guint32 function);
/* STRATA_NONE for an artificial function such as <Truncated-stack>. */
guint32 strata_paths_get_function_object (const StrataPaths *self, guint32 function);
/* FALSE if its name is made up from an offset, for lack of a symbol. */
gboolean strata_paths_function_has_symbol (const StrataPaths *self, guint32 function);
/* Its long name, with " [object]" or " [object #2]" added if other functions have that name too. */
char *strata_paths_dup_unique_name (StrataPaths *self, guint32 function);
/* The functions that @name means, as guint32: a long, short, mangled, displayed or unique name. Can be empty. */
GArray *strata_paths_find_functions (StrataPaths *self, const char *name);
/* Filters treat a cold part, such as f.cold, as a function of its own. The first of these gives the function or cold
 * part that a node is in. The second gives all the functions and cold parts that @name means. */
guint32 strata_paths_get_part (const StrataPaths *self, guint32 node);
GArray *strata_paths_find_parts (StrataPaths *self, const char *name);
/* Whether @regex matches the name that is shown, that of a function that shares the code, or a Fortran symbol. */
gboolean strata_paths_function_matches (StrataPaths *self, guint32 function, const GRegex *regex);
gboolean strata_functions_contain (const GArray *functions, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataPathsHandle, strata_paths_handle_free)
