/* Adds a run's executables and libraries to the profile, finds the file to read for each, and warns of those that are
 * missing or may have changed since the run. */
#pragma once

#include "profile/profile.h"

typedef struct _StrataObjects StrataObjects;

/* What a recording says about a file whose code was mapped. */
typedef struct
{
  const char *path;
  const char *build_id; /* in hexadecimal, or NULL */
  /* The executable part that was mapped. Without a build id, only this can show that the file has changed. */
  guint64 offset;
  guint64 size;
  guint64 page_size;
  /* These are 0 unless the recording tells the files at one path apart without a build id. */
  guint32 version;
  gint64 file_size; /* -1 if the file was gone before the recorder could see it */
  gint64 modified;  /* ns since 1970 */

  /* For a recording that says none of that. Each may be 0. */
  guint64 inode;
  gint64 unchanged_since; /* seconds since 1970; a file that was written later is another */
} StrataMappedFile;

/* Where a reader expects to find the file, besides its recorded path. Each may be NULL, and need not exist. */
typedef struct
{
  const char *archived; /* the recording's own copy; if it exists, no other file is tried */
  const char *moved;    /* tried after the recorded path */
} StrataFileCandidates;

/* Create it before adding the run's frames, and add all the run's objects through it. @archive is for
 * StrataObject.archive, and must last as long as the profile. */
StrataObjects *strata_objects_new (StrataProfile *profile, guint32 run, const char *archive);
void strata_objects_free (StrataObjects *self);

/* The object with the file's path and build id, or STRATA_NONE. */
guint32 strata_objects_find_file (StrataObjects *self, const StrataMappedFile *file);
/* Adds the object for a file that has none yet. @collector_library is NULL unless the file is part of the collector. */
guint32 strata_objects_add_file (StrataObjects *self, const StrataMappedFile *file,
                                 const StrataFileCandidates *candidates,
                                 const StrataCollectorLibrary *collector_library);
/* Finds or adds an object that groups code which is in no file. */
guint32 strata_objects_add_group (StrataObjects *self, const char *name);
/* The same for code of the kernel. */
guint32 strata_objects_add_kernel_group (StrataObjects *self, const char *name);
/* Warns of the objects in stacks whose files are missing, or may have changed. Call it after adding the frames. */
void strata_objects_warn (StrataObjects *self);
