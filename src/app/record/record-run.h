/* One run of `strata record`, as a child process of the window. It emits "finished" once. */
#pragma once

#include <gio/gio.h>

#define STRATA_TYPE_RECORD_RUN (strata_record_run_get_type ())
G_DECLARE_FINAL_TYPE (StrataRecordRun, strata_record_run, STRATA, RECORD_RUN, GObject)

/* The texts are as the user typed them. */
typedef struct
{
  const char *command;     /* a shell runs it if it needs one */
  const char *folder;      /* where it runs, and where the recording goes */
  const char *environment; /* NAME=value words */
  const char *const *options;
} StrataRecordRequest;

StrataRecordRun *strata_record_run_start (const StrataRecordRequest *request, GError **error);
/* Asks the command and its descendants to end; a second call kills them. */
void strata_record_run_stop (StrataRecordRun *self);
gboolean strata_record_run_was_stopped (StrataRecordRun *self);
/* In microseconds. */
gint64 strata_record_run_get_elapsed (StrataRecordRun *self);
/* The latest part of the output as valid text, or NULL if it has not changed since the last call. */
char *strata_record_run_take_output (StrataRecordRun *self);

/* The recording, or NULL while none has been made. */
const char *strata_record_run_get_path (StrataRecordRun *self);
/* Once it has finished: the status, as from waitpid(). */
int strata_record_run_get_status (StrataRecordRun *self);
