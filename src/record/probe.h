/* Looks at one thread through /proc, without stopping or disturbing it. */
#pragma once

#include "record/timesheet.h"

typedef struct _StrataProbe StrataProbe;

typedef struct
{
  StrataSighting sighting; /* its stack is left for the caller to find from the registers */
  gboolean is_gone;        /* nothing else is valid */
  gboolean is_zombie;      /* the counters are final, but it ended some time ago */
  gboolean is_exiting;     /* it has no memory any more */
  gboolean has_changed;    /* if not, only the time is new */
  gboolean is_refused;     /* the kernel does not tell why it waits */
  char name[16];
  int parent;
  int n_threads;
  guint64 stack_start; /* differs after an exec; 0 if unknown */
  char *command;       /* of the program with that stack; NULL if unknown, or if this is not its main thread */
  StrataRegisters registers;
  StrataStackMemory stack; /* valid until the next look; empty if there is none */
} StrataLook;

StrataProbe *strata_probe_new (int pid, int tid);
void strata_probe_free (StrataProbe *self);
/* @call_slot is where the preloaded library keeps the thread's current call, or 0. The probe owns the result. */
StrataLook *strata_probe_look (StrataProbe *self, guint64 call_slot);
/* Appends the pids of the thread's children to an array of int. */
void strata_probe_list_children (StrataProbe *self, GArray *pids);

/* Appends the ids of a process's threads to an array of int. */
void strata_proc_list_threads (int pid, GArray *tids);
gboolean strata_proc_is_gone (int tid);
/* Returns NULL if the process is gone. */
char *strata_proc_get_folder (int pid);
