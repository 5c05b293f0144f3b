/* The next contents of a regular file. They are gathered apart, so that the file is either whole or as it was. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct _StrataDraft StrataDraft;

/* @target is no symbolic link, and need not exist. Returns NULL, with errno set, if it may not be written. */
StrataDraft *strata_draft_new (const char *target);
FILE *strata_draft_get_stream (const StrataDraft *self);
/* Flush the stream first. Both keep the file's mode, owner, group, access list and other names, and return 0 or an
 * errno. */
int strata_draft_replace (StrataDraft *self);
int strata_draft_append (StrataDraft *self);
void strata_draft_free (StrataDraft *self);
