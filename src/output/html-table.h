/* Writes text and tables as parts of an HTML page. */
#pragma once

#include "analysis/table/order.h"

#include <stdio.h>

/* Writes an element with any bytes as its text. @css_class may be NULL. */
void strata_html_write_element (const char *tag, const char *css_class, const char *text, FILE *stream);
/* Writes the first @limit rows of a flat table, with the columns that the window starts with. */
void strata_html_write_table (const StrataOrder *order, guint limit, FILE *stream);
