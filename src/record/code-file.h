/* An executable or library that a recorded process has loaded. It is held open, so it can be unwound through and
 * archived even after it has been deleted. */
#pragma once

#include "record/frame-rule.h"

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct
{
  char *path;
  char *build_id; /* in hexadecimal, or NULL */
  int fd;         /* -1 if it could not be opened */
  Elf *elf;
  Dwarf_CFI *cfi;
  gboolean has_read_cfi;
  GHashTable *rules;
} StrataCodeFile;

/* A set of files, by their path and contents. */
GHashTable *strata_code_files_new (void);
/* Never NULL; the set owns it. "[vdso]" is the kernel's. */
StrataCodeFile *strata_code_files_get (GHashTable *files, const char *path);

/* How to get from the instruction at @offset in the file to its caller. */
StrataFrameRule strata_code_file_get_rule (StrataCodeFile *self, guint64 offset);
