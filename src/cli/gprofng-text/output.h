/* Where reports go. */
#pragma once

#include "output/save.h"

typedef struct
{
  FILE *stream;
  StrataDestination *destination; /* NULL for a standard stream */
  gboolean lacks_report;          /* a command failed, so what was gathered must not replace an earlier file */
} TextOutput;

/* "-" is standard output and "--" standard error. Finishes the previous file. */
gboolean text_output_open (TextOutput *self, const char *path, gboolean append, StrataInputs *inputs, GError **error);
/* Goes back to standard output. */
gboolean text_output_close (TextOutput *self, GError **error);
