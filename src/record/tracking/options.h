/* What to record, and where to. */
#pragma once

#include "record/store/archive.h"

typedef struct
{
  char **command;     /* searched for in PATH; or NULL to attach to... */
  int pid;            /* ...this process, for its states and stacks alone */
  char **variables;   /* NAME=VALUE, for the command alone; may be NULL */
  const char *output; /* the name wanted, or NULL; another is picked if it is taken */
  gint64 duration;    /* ns after which to stop recording, or 0 */
  gboolean follow;    /* go on until the command's descendants have ended too */
  gboolean preload;
  gboolean perf_events;
  gboolean io;
  gboolean heap;
  gboolean faults;
  StrataArchiving archiving;
  /* Gets each translated sentence for the user. */
  void (*show_message) (const char *message);
  /* Gets the recording's path once it can be opened; may be NULL. */
  void (*started) (const char *path);
  int started_fd; /* a descriptor that started() closes, and that no other process may keep open; or -1 */
} StrataRecordOptions;
