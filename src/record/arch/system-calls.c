#include "record/arch/system-calls.h"

#include <sys/syscall.h>

typedef enum
{
  ALWAYS,
  BY_DESCRIPTOR,
  UNLESS_NO_FIRST, /* a timer if the first argument, a number of descriptors, is 0 */
  UNLESS_NO_SECOND,
} Condition;

static const struct
{
  long number;
  StrataWaitKind kind;
  Condition condition;
} calls[] = {
  { SYS_restart_syscall, STRATA_WAIT_RESTARTED },
  { SYS_futex_waitv, STRATA_WAIT_FUTEX },
  { SYS_semop, STRATA_WAIT_CONDITION },
  { SYS_semtimedop, STRATA_WAIT_CONDITION },
  { SYS_nanosleep, STRATA_WAIT_TIMER },
  { SYS_clock_nanosleep, STRATA_WAIT_TIMER },
  { SYS_wait4, STRATA_WAIT_CHILD },
  { SYS_waitid, STRATA_WAIT_CHILD },
  { SYS_clone, STRATA_WAIT_CHILD },
  { SYS_clone3, STRATA_WAIT_CHILD },
  { SYS_fsync, STRATA_WAIT_DISK },
  { SYS_fdatasync, STRATA_WAIT_DISK },
  { SYS_msync, STRATA_WAIT_DISK },
  { SYS_io_getevents, STRATA_WAIT_DISK },
  { SYS_accept, STRATA_WAIT_STREAM },
  { SYS_accept4, STRATA_WAIT_STREAM },
  { SYS_connect, STRATA_WAIT_STREAM },
  { SYS_recvfrom, STRATA_WAIT_STREAM },
  { SYS_recvmsg, STRATA_WAIT_STREAM },
  { SYS_recvmmsg, STRATA_WAIT_STREAM },
  { SYS_sendto, STRATA_WAIT_STREAM },
  { SYS_sendmsg, STRATA_WAIT_STREAM },
  { SYS_sendmmsg, STRATA_WAIT_STREAM },
  { SYS_sendfile, STRATA_WAIT_STREAM },
  { SYS_splice, STRATA_WAIT_STREAM },
  { SYS_msgrcv, STRATA_WAIT_STREAM },
  { SYS_epoll_pwait, STRATA_WAIT_STREAM },
  { SYS_epoll_pwait2, STRATA_WAIT_STREAM },
  { SYS_ppoll, STRATA_WAIT_STREAM, UNLESS_NO_SECOND },
  { SYS_pselect6, STRATA_WAIT_STREAM, UNLESS_NO_FIRST },
  { SYS_read, STRATA_WAIT_NONE, BY_DESCRIPTOR },
  { SYS_readv, STRATA_WAIT_NONE, BY_DESCRIPTOR },
  { SYS_write, STRATA_WAIT_NONE, BY_DESCRIPTOR },
  { SYS_writev, STRATA_WAIT_NONE, BY_DESCRIPTOR },
#ifdef __x86_64__
  { SYS_vfork, STRATA_WAIT_CHILD },
  { SYS_epoll_wait, STRATA_WAIT_STREAM },
  { SYS_poll, STRATA_WAIT_STREAM, UNLESS_NO_SECOND },
  { SYS_select, STRATA_WAIT_STREAM, UNLESS_NO_FIRST },
#endif
};

gboolean
strata_system_call_get_wait (long number, const guint64 *arguments, StrataWaitKind *kind)
{
  *kind = STRATA_WAIT_NONE;
  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    if (calls[i].number == number)
      {
        Condition condition = calls[i].condition;
        gboolean only_sleeps = condition >= UNLESS_NO_FIRST && arguments[condition == UNLESS_NO_SECOND] == 0;

        *kind = only_sleeps ? STRATA_WAIT_TIMER : calls[i].kind;
        return condition != BY_DESCRIPTOR;
      }
  return TRUE;
}
