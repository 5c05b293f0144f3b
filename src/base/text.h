/* Makes names from a recording safe to show or to quote. Every function that returns a string gives a new one. */
#pragma once

#include <glib.h>

/* The length of the byte order mark that @text starts with, or 0. */
gsize strata_text_measure_bom (const char *text);
/* Valid UTF-8 for any bytes: those that are not part of a character become \xNN. */
char *strata_text_from_bytes (const char *bytes);
/* Makes control characters visible (\n, \t, \x1b), for a label, a table cell or a terminal. */
char *strata_text_one_line (const char *text);
/* A filter string literal that stands for exactly @text. */
char *strata_text_quote (const char *text);
/* Whether @text contains @folded in any letter case. @folded comes from g_utf8_casefold(). @text may be NULL. */
gboolean strata_text_contains (const char *text, const char *folded);
