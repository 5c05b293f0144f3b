/* What each format's reader offers to load.c. */
#pragma once

#include "base/parallel.h"
#include "profile/profile.h"

typedef struct
{
  StrataProfile *profile;
  guint32 group;            /* for StrataRun.group */
  StrataProgress *progress; /* in bytes; may be NULL */
  GCancellable *cancellable;
  gboolean as_written; /* as in StrataLoadOptions */
  gboolean runs_only;  /* read() need add no more than the StrataRun, with its times */
} StrataLoad;

typedef struct
{
  /* Whether @directory holds this format, even damaged or in a version that read() will refuse. */
  gboolean (*recognize) (const char *directory);
  /* Adds one run to the profile, which may already hold others. @name is what to call the directory in
   * messages. Damage that leaves something to show is a warning, not an error. */
  gboolean (*read) (StrataLoad *load, const char *directory, const char *name, GError **error);
} StrataReader;

extern const StrataReader strata_gprofng_reader;
extern const StrataReader strata_hpctoolkit_reader;
