#include "record/arch/thread-registers.h"

#include <sys/ptrace.h>

#ifdef __x86_64__

#define CODE_SEGMENT_64_BIT 0x33
#define SYSCALL_LENGTH 2

gboolean
strata_stopped_thread_read (StrataStoppedThread *self, int tid)
{
  struct user_regs_struct all;

  if (ptrace (PTRACE_GETREGS, tid, NULL, &all) != 0 || all.cs != CODE_SEGMENT_64_BIT)
    return FALSE;
  *self = (StrataStoppedThread){ tid,
                                 { all.rip, all.rsp, all.rbp, all.rbx },
                                 MAX ((long) all.orig_rax, -1),
                                 { all.rdi, all.rsi, all.rdx, all.r10, all.r8, all.r9 },
                                 (long) all.rax,
                                 all };
  /* The time belongs to the instruction of the call, not to the next. */
  self->registers.pc -= self->call >= 0;
  return TRUE;
}

void
strata_stopped_thread_set_result (const StrataStoppedThread *self, long result)
{
  struct user_regs_struct all = self->all;

  all.rax = result;
  ptrace (PTRACE_SETREGS, self->tid, NULL, &all);
}

void
strata_stopped_thread_set_call (const StrataStoppedThread *self, long call, const guint64 *arguments)
{
  struct user_regs_struct all = self->all;

  all.rip -= SYSCALL_LENGTH;
  all.rax = call;
  all.orig_rax = -1;
  all.rdi = arguments[0];
  all.rsi = arguments[1];
  all.rdx = arguments[2];
  all.r10 = arguments[3];
  all.r8 = arguments[4];
  all.r9 = arguments[5];
  ptrace (PTRACE_SETREGS, self->tid, NULL, &all);
}

#else

/* No thread is stopped where STRATA_KNOWS_REGISTERS is FALSE. */

gboolean
strata_stopped_thread_read (StrataStoppedThread *self, int tid)
{
  g_return_val_if_reached (FALSE);
}

void
strata_stopped_thread_set_result (const StrataStoppedThread *self, long result)
{
  g_return_if_reached ();
}

void
strata_stopped_thread_set_call (const StrataStoppedThread *self, long call, const guint64 *arguments)
{
  g_return_if_reached ();
}

#endif
