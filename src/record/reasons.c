#include "record/reasons.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAGE_PRESENT (G_GUINT64_CONSTANT (1) << 63)
#define CONTENDED_MUTEX 2

typedef enum
{
  ALWAYS,
  BY_DESCRIPTOR,   /* the first argument */
  UNLESS_NO_FIRST, /* a timer if the first argument, a number of descriptors, is 0 */
  UNLESS_NO_SECOND,
} Condition;

static const struct
{
  long call;
  StrataReason reason;
  Condition condition;
} calls[] = {
  { SYS_nanosleep, STRATA_REASON_TIMER },
  { SYS_clock_nanosleep, STRATA_REASON_TIMER },
  { SYS_wait4, STRATA_REASON_CHILD },
  { SYS_waitid, STRATA_REASON_CHILD },
  { SYS_clone, STRATA_REASON_CHILD },
  { SYS_clone3, STRATA_REASON_CHILD },
  { SYS_fsync, STRATA_REASON_DISK },
  { SYS_fdatasync, STRATA_REASON_DISK },
  { SYS_msync, STRATA_REASON_DISK },
  { SYS_io_getevents, STRATA_REASON_DISK },
  { SYS_accept, STRATA_REASON_PIPE },
  { SYS_accept4, STRATA_REASON_PIPE },
  { SYS_connect, STRATA_REASON_PIPE },
  { SYS_recvfrom, STRATA_REASON_PIPE },
  { SYS_recvmsg, STRATA_REASON_PIPE },
  { SYS_recvmmsg, STRATA_REASON_PIPE },
  { SYS_sendto, STRATA_REASON_PIPE },
  { SYS_sendmsg, STRATA_REASON_PIPE },
  { SYS_sendmmsg, STRATA_REASON_PIPE },
  { SYS_sendfile, STRATA_REASON_PIPE },
  { SYS_splice, STRATA_REASON_PIPE },
  { SYS_epoll_pwait, STRATA_REASON_PIPE },
  { SYS_ppoll, STRATA_REASON_PIPE, UNLESS_NO_SECOND },
  { SYS_pselect6, STRATA_REASON_PIPE, UNLESS_NO_FIRST },
  { SYS_read, STRATA_REASON_NONE, BY_DESCRIPTOR },
  { SYS_readv, STRATA_REASON_NONE, BY_DESCRIPTOR },
  { SYS_write, STRATA_REASON_NONE, BY_DESCRIPTOR },
  { SYS_writev, STRATA_REASON_NONE, BY_DESCRIPTOR },
#ifdef __x86_64__
  { SYS_vfork, STRATA_REASON_CHILD },
  { SYS_epoll_wait, STRATA_REASON_PIPE },
  { SYS_poll, STRATA_REASON_PIPE, UNLESS_NO_SECOND },
  { SYS_select, STRATA_REASON_PIPE, UNLESS_NO_FIRST },
#endif
};

StrataDoing
strata_doing_from_letter (char letter)
{
  if (letter == 'T' || letter == 't')
    return (StrataDoing){ STRATA_STATE_STOPPED };
  return (StrataDoing){ STRATA_STATE_SLEEP, letter == 'D' ? STRATA_REASON_DISK : STRATA_REASON_NONE };
}

static gboolean
is_page_present (int pid, guint64 address)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/pagemap", pid);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  guint64 entry = PAGE_PRESENT;

  if (fd >= 0)
    {
      (void) !pread (fd, &entry, sizeof entry, (off_t) (address / getpagesize () * sizeof entry));
      close (fd);
    }
  return (entry & PAGE_PRESENT) != 0;
}

/* glibc's way with each kind of lock, for programs that have no wrappers to tell. */
static StrataDoing
from_futex (const guint64 *arguments)
{
  int operation = (int) arguments[1] & FUTEX_CMD_MASK;
  guint32 expected = arguments[2];
  StrataDoing doing = { STRATA_STATE_LOCK, STRATA_REASON_NONE, 0, arguments[0] };

  if (operation == FUTEX_LOCK_PI || expected == CONTENDED_MUTEX)
    doing.reason = STRATA_REASON_MUTEX;
  else if (operation == FUTEX_WAIT_BITSET)
    doing.reason = !(arguments[1] & FUTEX_PRIVATE_FLAG) && expected > CONTENDED_MUTEX ? STRATA_REASON_JOIN
                                                                                      : STRATA_REASON_CONDITION;
  return doing;
}

static StrataReason
from_descriptor (const StrataBlockage *blockage)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/fd/%d", blockage->tid, (int) blockage->arguments[0]);
  g_autofree char *name = blockage->letter == 'S' ? g_file_read_link (link, NULL) : NULL;

  if (name == NULL)
    return strata_doing_from_letter (blockage->letter).reason;
  if (g_str_has_suffix (name, "[timerfd]"))
    return STRATA_REASON_TIMER;
  /* A file that lets a signal interrupt the wait is a named pipe, unless it is a device such as a terminal. */
  return g_str_has_prefix (name, "/dev/") || g_str_has_prefix (name, "anon_inode:") ? STRATA_REASON_NONE
                                                                                    : STRATA_REASON_PIPE;
}

StrataDoing
strata_doing_from_blockage (const StrataBlockage *blockage, const StrataDoing *previous)
{
  StrataDoing doing = strata_doing_from_letter (blockage->letter);

  if (doing.state == STRATA_STATE_STOPPED)
    return doing;
  if (blockage->call < 0)
    return (StrataDoing){ is_page_present (blockage->pid, blockage->pc) ? STRATA_STATE_DATA_FAULT
                                                                        : STRATA_STATE_TEXT_FAULT };
  if (blockage->call == SYS_futex)
    return from_futex (blockage->arguments);
  if (blockage->call == SYS_restart_syscall && (previous->state == STRATA_STATE_LOCK || previous->reason != 0))
    return (StrataDoing){ previous->state, previous->reason, 0, previous->lock };
  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      Condition condition = calls[i].condition;

      if (calls[i].call != blockage->call || (blockage->letter == 'D' && calls[i].reason != STRATA_REASON_CHILD))
        continue;
      if (condition == BY_DESCRIPTOR)
        doing.reason = from_descriptor (blockage);
      else if (condition != ALWAYS && blockage->arguments[condition == UNLESS_NO_SECOND] == 0)
        doing.reason = STRATA_REASON_TIMER;
      else
        doing.reason = calls[i].reason;
    }
  return doing;
}

gboolean
strata_doing_from_wait (const StrataWaitMessage *wait, StrataDoing *doing)
{
  static const StrataDoing kinds[STRATA_N_WAIT_KINDS] = {
    [STRATA_WAIT_MUTEX] = { STRATA_STATE_LOCK, STRATA_REASON_MUTEX },
    [STRATA_WAIT_CONDITION] = { STRATA_STATE_LOCK, STRATA_REASON_CONDITION },
    [STRATA_WAIT_JOIN] = { STRATA_STATE_LOCK, STRATA_REASON_JOIN },
    [STRATA_WAIT_TIMER] = { STRATA_STATE_SLEEP, STRATA_REASON_TIMER },
    [STRATA_WAIT_CHILD] = { STRATA_STATE_SLEEP, STRATA_REASON_CHILD },
    [STRATA_WAIT_DESCRIPTORS] = { STRATA_STATE_SLEEP, STRATA_REASON_PIPE },
  };

  if (wait->kind == STRATA_WAIT_NONE || wait->kind >= STRATA_N_WAIT_KINDS)
    return FALSE;
  *doing = kinds[wait->kind];
  doing->lock = wait->object;
  return TRUE;
}
