/* Outputs that are written to directly rather than replaced: pipes, terminals, and files that the parent process has
 * opened for us. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Follows the links that @path ends in, even to a file that does not exist. Stops at a link to an open descriptor,
 * which is where /dev/stdout leads. */
char *strata_follow_links (const char *path);
/* Whether @target, a result of strata_follow_links(), is such an output. */
gboolean strata_is_stream (const char *target);
/* Returns NULL, with errno set, if it fails. Waits for a named pipe to have a reader. */
FILE *strata_stream_open (const char *target);

/* Whether more output would be lost, because a write has failed or the reader has gone. It costs a system call, so a
 * loop over rows asks ferror() instead. */
gboolean strata_stream_has_ended (FILE *stream);
/* Returns 0, or the errno of a write that failed. A reader that stopped early, as head does, is no failure. */
int strata_stream_flush (FILE *stream);
