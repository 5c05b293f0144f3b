/* Splits a script into lines, and a line into words. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Reads a line into @line, and counts lines in *@number. A line that ends in a backslash continues in the next.
 * Returns FALSE at the end of the stream. */
gboolean text_script_read_line (FILE *stream, GString *line, guint *number);
/* Cuts the next word off *@rest, which it modifies. Returns NULL at the end of the line or at a comment. Quotes keep
 * spaces within a word, and a backslash escapes nothing. An expression takes the rest of the line. */
char *text_script_take_word (char **rest, gboolean is_expression);
