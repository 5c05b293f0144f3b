/* The registers of a thread, as perf events and ptrace give them. */
#pragma once

#include "record/arch/frame-rule.h"

#include <glib.h>

#define STRATA_N_CALL_ARGUMENTS 6

#ifdef __x86_64__
#include <sys/user.h>

#define STRATA_KNOWS_REGISTERS TRUE
/* For sample_regs_user: rbx, rbp, rsp and rip, which a sample holds in that order. */
#define STRATA_PERF_REGISTERS (1 << 1 | 1 << 6 | 1 << 7 | 1 << 8)
#else
#define STRATA_KNOWS_REGISTERS FALSE
#define STRATA_PERF_REGISTERS 0
#endif
#define STRATA_N_PERF_REGISTERS 4

/* A thread that this one traces, and that is stopped. */
typedef struct
{
  int tid;
  StrataRegisters registers;
  long call; /* the system call that it is leaving, or -1 */
  guint64 arguments[STRATA_N_CALL_ARGUMENTS];
  long result;
#ifdef __x86_64__
  struct user_regs_struct all;
#endif
} StrataStoppedThread;

static inline StrataRegisters
strata_registers_from_perf (const guint64 *values)
{
  return (StrataRegisters){ .bx = values[0], .fp = values[1], .sp = values[2], .pc = values[3] };
}

/* Returns FALSE if the thread is gone, or runs code of another word size. */
gboolean strata_stopped_thread_read (StrataStoppedThread *self, int tid);
/* Gives the thread the registers that were read, but with another result of its call. */
void strata_stopped_thread_set_result (const StrataStoppedThread *self, long result);
/* Makes the thread go back to the instruction of its call, and make this one. */
void strata_stopped_thread_set_call (const StrataStoppedThread *self, long call, const guint64 *arguments);
