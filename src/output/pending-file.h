/* The new contents of a regular file. They are written to a temporary file first, so that the target ends up either
 * complete or unchanged. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct _StrataPendingFile StrataPendingFile;

/* @target must not be a symbolic link, and need not exist. Returns NULL, with errno set, if it cannot be written. */
StrataPendingFile *strata_pending_file_new (const char *target);
FILE *strata_pending_file_get_stream (const StrataPendingFile *self);
/* These put the contents into the target; flush the stream first. Both keep the target's mode, owner, group, access
 * list and hard links, and return 0 or an errno. */
int strata_pending_file_replace (StrataPendingFile *self);
int strata_pending_file_append (StrataPendingFile *self);
void strata_pending_file_free (StrataPendingFile *self);
