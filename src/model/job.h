/* Runs a blocking engine call on another thread. A job has one run at a time: starting it again cancels the earlier
 * run, whose result is dropped. Only the main thread may use jobs and their groups. */
#pragma once

#include <gio/gio.h>

/* For assertions. */
gboolean strata_is_main_thread (void);

/* The jobs of one window, so that it can show that they run and cancel them. Emits "changed". */
#define STRATA_TYPE_JOB_GROUP (strata_job_group_get_type ())
G_DECLARE_FINAL_TYPE (StrataJobGroup, strata_job_group, STRATA, JOB_GROUP, GObject)

StrataJobGroup *strata_job_group_new (void);
gboolean strata_job_group_is_busy (StrataJobGroup *self);
/* Each running job ends with G_IO_ERROR_CANCELLED. */
void strata_job_group_cancel (StrataJobGroup *self);

/* Runs on another thread, and may touch only @input. Returns the result, or NULL with @error set. */
typedef gpointer (*StrataWorkFunc) (gpointer input, GCancellable *cancellable, GError **error);
/* Runs on the main thread. @result is borrowed: take a reference to keep it. */
typedef void (*StrataDoneFunc) (gpointer owner, gpointer result, const GError *error);

typedef struct
{
  StrataWorkFunc work;
  GDestroyNotify free_input;  /* may be NULL */
  GDestroyNotify free_result; /* may be NULL */
} StrataWork;

typedef struct _StrataJob StrataJob;

/* @group may be NULL, and @work must be static. Free the job when @owner is disposed: @done never runs after that. */
StrataJob *strata_job_new (StrataJobGroup *group, const StrataWork *work, StrataDoneFunc done, gpointer owner);
void strata_job_free (StrataJob *self);
/* Takes @input. */
void strata_job_start (StrataJob *self, gpointer input);
/* Like strata_job_start(), but the run begins only when the group's other jobs are done. */
void strata_job_start_last (StrataJob *self, gpointer input);
/* Drops the run, if there is one, without calling done. */
void strata_job_stop (StrataJob *self);
gboolean strata_job_is_running (const StrataJob *self);

/* Waits until every run has freed its input, so that an unpacked archive is removed before the program ends. */
void strata_jobs_wait (void);
