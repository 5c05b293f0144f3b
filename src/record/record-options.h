/* What to record, and where to. */
#pragma once

#include <glib.h>

typedef enum
{
  STRATA_ARCHIVE_NONE,
  STRATA_ARCHIVE_BINARIES,
  STRATA_ARCHIVE_SOURCES, /* and binaries */
} StrataArchiving;

typedef struct
{
  char **command;     /* searched for in PATH; or NULL to attach to... */
  int pid;            /* ...this process, for its states alone */
  char **variables;   /* NAME=VALUE, for the command alone; may be NULL */
  const char *output; /* the name wanted, or NULL; another is picked if it is taken */
  gint64 duration;    /* ns after which to stop recording, or 0 */
  gboolean io;
  gboolean heap;
  gboolean faults;
  StrataArchiving archiving;
  /* Gets each translated sentence for the user. */
  void (*tell) (const char *message);
  /* Gets the experiment's path once it exists; may be NULL. */
  void (*started) (const char *path);
} StrataRecordOptions;
