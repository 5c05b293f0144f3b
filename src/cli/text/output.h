/* Where reports go. Those for a file are gathered first, so that it is either whole or untouched. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct
{
  FILE *stream;
  char *path; /* NULL for a standard stream */
} TextOutput;

/* "-" is standard output and "--" standard error. Finishes the previous file. */
gboolean text_output_open (TextOutput *self, const char *path, gboolean append, GError **error);
/* Goes back to standard output. */
gboolean text_output_close (TextOutput *self, GError **error);
