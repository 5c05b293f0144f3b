/* Reports as JSON, and the quoting that other JSON files share. A report is written row by row, because a tree of it in
 * memory would take gigabytes for a long table, and deep recursion for a deep one. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes any bytes as a quoted string of valid UTF-8. */
void strata_json_write_string (const char *text, FILE *stream);
