/* The stream or file that reports are printed to. */
#pragma once

#include "output/save.h"

typedef struct
{
  FILE *stream;
  StrataDestination *destination; /* NULL for a standard stream */
  gboolean lacks_report;          /* a command failed, so this output must not replace an existing file */
} TextOutput;

/* "-" is standard output and "--" standard error. Finishes the previous file. */
gboolean text_output_open (TextOutput *self, const char *path, gboolean append, StrataInputs *inputs, GError **error);
/* Finishes the file, and goes back to standard output. */
gboolean text_output_close (TextOutput *self, GError **error);
