/* The interface between load.c and the reader of each input format. A format is a source that defines a StrataReader, a
 * row in the table in load.c, and a line in meson.build. */
#pragma once

#include "base/parallel.h"
#include "profile/profile.h"

/* What every event with a time has. */
#define STRATA_COMMON_FIELDS                                                                                           \
  (STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (STRATA_FIELD_DURATION)                                     \
   | STRATA_FIELD_BIT (STRATA_FIELD_THREAD) | STRATA_FIELD_BIT (STRATA_FIELD_STACK)                                    \
   | STRATA_FIELD_BIT (STRATA_FIELD_CPU))

/* A load in progress. */
typedef struct
{
  StrataProfile *profile;
  guint32 group;            /* for StrataRun.group */
  StrataProgress *progress; /* in bytes; may be NULL */
  GCancellable *cancellable;
  gboolean as_written; /* as in StrataLoadOptions */
  gboolean runs_only;  /* only the StrataRun and its times are wanted, so read() may skip the rest */
} StrataLoad;

typedef struct
{
  /* Whether the regular file or the folder at @path has this format, even damaged or in a version that read() will
   * refuse. It is asked about every entry of an archive, so it should read little. */
  gboolean (*recognize) (const char *path);
  /* Adds one run to the profile, which may already hold others. @path is absolute, and @name is what messages call
   * it. Damage that leaves something to show is a warning, not an error. */
  gboolean (*read) (StrataLoad *load, const char *path, const char *name, GError **error);
} StrataReader;

/* Adds the run for the @path and @name that read() was given, with all its times 0. Returns its index. */
guint32 strata_load_add_run (StrataLoad *self, const char *path, const char *name);
