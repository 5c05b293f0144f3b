#include "readers/perf/wait-reasons.h"

/* The function in which a thread waits is only a few calls from the scheduler. */
#define MOST_LOOKS 16

/* Compilers add suffixes such as ".constprop.0", so these match the start of a name. */
static const struct
{
  const char *prefix;
  StrataActivity activity;
  StrataWaitReason reason;
} functions[] = {
  { "futex_", STRATA_ACTIVITY_LOCK, STRATA_AWAITS_FUTEX },
  { "do_futex", STRATA_ACTIVITY_LOCK, STRATA_AWAITS_FUTEX },
  { "do_nanosleep", STRATA_ACTIVITY_SLEEP_TIMER, STRATA_AWAITS_TIMER },
  { "hrtimer_nanosleep", STRATA_ACTIVITY_SLEEP_TIMER, STRATA_AWAITS_TIMER },
  { "do_wait", STRATA_ACTIVITY_SLEEP_CHILD, STRATA_AWAITS_CHILD },
  { "kernel_wait4", STRATA_ACTIVITY_SLEEP_CHILD, STRATA_AWAITS_CHILD },
  { "kernel_clone", STRATA_ACTIVITY_SLEEP_CHILD, STRATA_AWAITS_CHILD },
  { "pipe_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_PIPE },
  { "anon_pipe_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_PIPE },
  { "inet_csk_accept", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_CONNECTION },
  { "unix_accept", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_CONNECTION },
  { "unix_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_SOCKET },
  { "tcp_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_SOCKET },
  { "sock_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_SOCKET },
  { "eventfd_", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_EVENTFD },
  { "ep_poll", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_DESCRIPTORS },
  { "do_epoll_wait", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_DESCRIPTORS },
  { "do_sys_poll", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_DESCRIPTORS },
  { "do_select", STRATA_ACTIVITY_SLEEP_PIPE, STRATA_AWAITS_DESCRIPTORS },
  { "sigsuspend", STRATA_ACTIVITY_SLEEP, STRATA_AWAITS_SIGNAL },
  { "do_sigtimedwait", STRATA_ACTIVITY_SLEEP, STRATA_AWAITS_SIGNAL },
  { "locks_lock_inode_wait", STRATA_ACTIVITY_SLEEP, STRATA_AWAITS_FILE_LOCK },
  { "fcntl_setlk", STRATA_ACTIVITY_SLEEP, STRATA_AWAITS_FILE_LOCK },
  { "io_schedule", STRATA_ACTIVITY_SLEEP_DISK, STRATA_AWAITS_DISK },
};

PerfWaitReason
perf_find_wait_reason (const StrataProfile *profile, guint32 stack, StrataActivity activity)
{
  PerfWaitReason found = { activity, strata_activity_get_wait_reason (activity) };

  for (guint depth = 0; stack != STRATA_EMPTY_STACK && depth < MOST_LOOKS && activity != STRATA_ACTIVITY_STOPPED;
       depth++, stack = strata_profile_get_stack_caller (profile, stack))
    {
      const StrataFrame *frame = strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, stack));
      const StrataObject *object =
          frame->object != STRATA_NONE ? strata_profile_get_object (profile, frame->object) : NULL;

      if (object == NULL || !object->is_kernel || frame->function == object->name)
        continue;
      found.has_names |= depth > 0;
      for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
        if (g_str_has_prefix (frame->function, functions[i].prefix))
          return (PerfWaitReason){ functions[i].activity, functions[i].reason, TRUE };
    }
  return found;
}
