/* Records a program and its descendants as a gprofng experiment. It takes over this process's signal handlers and
 * children, so a window runs it through `strata record`. */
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

typedef struct
{
  char *path;      /* NULL if nothing was recorded */
  int wait_status; /* of the command, as from waitpid(); 0 when attached */
} StrataRecordResult;

/* Returns when the command has ended, or when an attached process has or a signal says to stop. An error from
 * G_SPAWN_ERROR means that the command could not be run. After an error in writing, the command still ran to its
 * end, and @result names what was written. */
gboolean strata_record (const StrataRecordOptions *options, StrataRecordResult *result, GError **error);
