/* Finds and reads the source files that debug information names. */
#pragma once

#include "profile/profile.h"

#define STRATA_LARGEST_SOURCE (32 * 1024 * 1024)

/* Where to look, in this order. Lists are NULL-terminated. */
typedef struct
{
  const char *archive;          /* the recording's own copies; may be NULL */
  gboolean archive_only;        /* look nowhere but in the archive */
  const char *const *path_maps; /* "OLD=NEW" */
  const char *const *folders;   /* each is tried with every tail of the path, longest first */
} StrataSourceSearch;

typedef struct
{
  char *path;           /* where it was found */
  gboolean is_archived; /* if so, it is the text that was compiled */
  GPtrArray *lines;     /* valid UTF-8, without line ends */
} StrataSourceFile;

/* The recorded @path itself is the last resort. The error's message is just the cause. */
StrataSourceFile *strata_source_file_find (const char *path, const StrataSourceSearch *search, GError **error);
void strata_source_file_free (StrataSourceFile *self);
/* Lines count from 1. "" if there is no such line, or @self is NULL. */
const char *strata_source_file_get_line (const StrataSourceFile *self, guint line);

/* The most general "OLD=NEW" that turns @recorded into @actual, so that it also maps the neighbouring files. */
char *strata_source_infer_path_map (const char *recorded, const char *actual);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataSourceFile, strata_source_file_free)
