/* Reads what /proc and the kernel tell of another process. A function that returns text gives NULL if it cannot. */
#pragma once

#include "record/arch/frame-rule.h"

#include <glib.h>
#include <sys/stat.h>

char *strata_proc_read (int pid, const char *name, gsize *length);
char *strata_proc_read_link (int pid, const char *name);
/* Follows a link, such as "fd/3". Returns 0 or an error number. */
int strata_proc_stat (int pid, const char *name, struct stat *status);
/* With spaces between the arguments. */
char *strata_proc_read_command (int pid);
/* Appends the ids of a process's threads to an array of int. */
void strata_proc_list_threads (int pid, GArray *tids);
gboolean strata_proc_is_gone (int tid);
/* The CPU time of all its threads, ended ones too; or -1. */
gint64 strata_proc_get_cpu_time (int pid);
/* Returns how many bytes it could read. */
gsize strata_proc_read_memory (int tid, guint64 address, gpointer bytes, gsize size);

#define STRATA_REMOTE_WINDOW 16384

/* The stack of a thread that is not running, which is copied as far as it is needed. */
typedef struct
{
  StrataStackMemory memory;
  int tid;
  guint n_copies;
  char window[STRATA_REMOTE_WINDOW];
} StrataRemoteStack;

/* Makes the first copy. */
void strata_remote_stack_init (StrataRemoteStack *self, int tid, guint64 sp);
