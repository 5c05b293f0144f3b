/* Starts the recorded command, with all that it would have inherited from the user. */
#pragma once

#include <glib.h>
#include <signal.h>
#include <sys/resource.h>

/* What the recorder changes for itself, and gives back to the command. */
typedef struct
{
  sigset_t blocked;
  struct sigaction child_action;
  mode_t umask;
  struct rlimit descriptors;
} StrataInheritance;

/* Saves those settings. Then blocks all signals, makes new files private, and allows many descriptors. */
void strata_inheritance_take (StrataInheritance *self);

/* The library to preload, found from this program's own place, in the form that LD_PRELOAD takes. Returns NULL with
 * @error set if it is missing. */
char *strata_launch_find_library (gboolean with_heap, GError **error);

/* Runs @command with this process's streams, with @variables added to its environment, and with @library (or NULL)
 * preloaded and told of @channel_id. Returns its pid, or 0 with a G_SPAWN_ERROR. */
int strata_launch (char **command, char **variables, const char *library, int channel_id,
                   const StrataInheritance *inheritance, GError **error);
