/* Reports as CSV, and the quoting that other CSV files share. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes @text, quoted if need be, and in a way that a spreadsheet does not take for a formula. */
void strata_csv_write_text (const char *text, FILE *stream);
