/* Reads the line numbers of a Java class file. */
#pragma once

#include <glib.h>

typedef struct _StrataClassFile StrataClassFile;

/* NULL if it cannot be read. The other functions take NULL too. */
StrataClassFile *strata_class_file_read (const char *path);
void strata_class_file_free (StrataClassFile *self);
/* 0 if it is not known. */
guint strata_class_file_find_line (const StrataClassFile *self, const char *method, const char *descriptor,
                                   gint32 bytecode);
