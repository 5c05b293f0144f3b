/* Looks at one thread through its files in /proc, without stopping or disturbing it. */
#pragma once

#include "record/channel/channel.h"
#include "record/tracking/proc.h"

typedef struct _StrataThreadFiles StrataThreadFiles;

typedef struct
{
  StrataReadingRow reading; /* its thread and its stack are left to the caller */
  gboolean is_gone;         /* nothing else is valid */
  gboolean is_exiting;      /* it has no memory any more */
  gboolean has_changed;     /* if not, only the time is new */
  char name[16];
  int parent;
  int n_threads;
  guint64 stack_start; /* differs after an exec; 0 if unknown */
  char *command;       /* of the program with that stack; NULL if unknown, or if this is not its main thread */
  StrataRegisters registers;
  StrataRemoteStack *stack; /* of a blocked thread, or NULL; the caller may steal it */
} StrataLook;

typedef enum
{
  STRATA_RUNNING_NO,
  STRATA_RUNNING_YES,
  STRATA_RUNNING_QUEUED, /* it has run since the last check, and now waits for a CPU */
} StrataRunning;

/* What a quick check finds. Only the first field is set if the thread is not running. */
typedef struct
{
  StrataRunning running;
  StrataCounters counters; /* cpu and queued */
  int core;                /* if queued */
  int tracer;
  int n_seccomp_filters;
} StrataRunCheck;

StrataThreadFiles *strata_thread_files_new (int pid, int tid);
void strata_thread_files_free (StrataThreadFiles *self);

/* @slot may be NULL. The result lasts until the next look. */
StrataLook *strata_thread_files_look (StrataThreadFiles *self, const volatile StrataThreadSlot *slot);
/* Whether the thread has not run since the last look. */
gboolean strata_thread_files_is_unchanged (StrataThreadFiles *self);
StrataRunCheck strata_thread_files_check_running (StrataThreadFiles *self);
/* Reads cpu and queued. The next check counts from here. */
gboolean strata_thread_files_read_times (StrataThreadFiles *self, StrataCounters *counters);
/* Returns NULL if the program whose stack starts at @stack_start is gone: the text may then be its successor's. */
char *strata_thread_files_read_command (StrataThreadFiles *self, guint64 stack_start);
/* Appends the pids of the thread's children to an array of int. */
void strata_thread_files_list_children (StrataThreadFiles *self, GArray *pids);

/* For a thread that only seemed to be blocked. */
void strata_look_mark_runnable (StrataLook *self);

static inline gboolean
strata_seen_is_blocked (StrataSeen seen)
{
  return seen >= STRATA_SEEN_ASLEEP && seen <= STRATA_SEEN_STOPPED;
}
