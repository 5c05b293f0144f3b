/* The beginnings and ends of processes and threads. Reporting them lets the recorder account for those that are too
 * brief for it to see in /proc. */
#pragma once

#include "record/preload/wrap.h"

/* This library as LD_PRELOAD names it, once it has started; also where it reports nothing. */
extern const char *own_path;

/* Announces whatever is new: the program, a fork, or the thread. Returns as is_recording() does. */
bool catch_up (void);
/* For a thread that a wrapper has started, before it runs @function. */
void enter_thread (int64_t born, void *function, size_t stack_size);
/* Sends the thread's counters. @own_bytes is what the library has read since it last did. */
void send_counters (int64_t own_bytes);
void send_exec (const char *name, StrataObstacle obstacle, int64_t own_bytes);
/* For before the process puts itself under a seccomp filter. */
void withdraw_for_seccomp (void);
/* Why a program that is run from here would not find this library; UNKNOWN if it would. */
StrataObstacle check_own_file (void);

/* Whether this thread's calls are to be reported. */
ALWAYS_INLINE bool
is_recording (void)
{
  if (!self.is_ready || process->pid == 0)
    return catch_up ();
  return !channel->closed;
}
