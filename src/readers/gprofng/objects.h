/* A recording's executables and libraries, and the files that stand for them now. */
#pragma once

#include "readers/gprofng/experiment.h"

StrataObjects *strata_objects_new (StrataRecording *recording);
void strata_objects_free (StrataObjects *self);

/* The object for a file of which @size executable bytes at @offset were mapped. @build_id may be NULL. */
guint32 strata_objects_add_file (StrataObjects *self, const char *path, guint64 offset, guint64 size, guint64 page_size,
                                 const char *build_id);
/* A stand-in for code that is in no file. */
guint32 strata_objects_add_group (StrataObjects *self, const char *name);
/* Says which of the objects in stacks are missing, or may have changed. */
void strata_objects_warn (StrataObjects *self);
