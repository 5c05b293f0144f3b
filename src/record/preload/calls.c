#include "record/preload/calls.h"

#define STOP_PATIENCE_NS 100000000
/* Reading the CPU clock takes a system call, so it is done only for a few calls after one that may have blocked. */
#define CALLS_TO_TIME 8
#define SLOW_CALL_NS 20000

void
guard_call (void)
{
  int64_t deadline = 0;

  __atomic_store_n (&self.slot->is_guarded, true, __ATOMIC_SEQ_CST);
  while (__atomic_load_n (&self.slot->stop_wanted, __ATOMIC_SEQ_CST) && (deadline == 0 || get_time () < deadline))
    {
      deadline = deadline != 0 ? deadline : get_time () + STOP_PATIENCE_NS;
      SYSTEM_CALL (sched_yield);
    }
  if (deadline != 0)
    self.slot->stop_wanted = false;
}

/* A call can also be slow because its thread was preempted, and then nobody woke it. */
static NOINLINE bool
has_blocked_since_last_check (void)
{
  struct rusage usage = { 0 };
  int64_t before = self.n_blocks;

  SYSTEM_CALL (getrusage, RUSAGE_THREAD, &usage);
  self.n_blocks = usage.ru_nvcsw;
  return self.n_blocks != before;
}

void
end_call (Call *call, bool may_block)
{
  StrataCallTimes *times = &call->times;
  int64_t length;

  call->is_whole = true;
  call->never_blocked = false;
  /* Another thread may have put the process under a seccomp filter, or a signal handler may have forked. */
  if (process->pid == 0)
    {
      call->end = times->start;
      return;
    }
  call->end = get_time ();
  self.slot->call_start = 0;
  self.slot->last_call_end = call->end;
  self.slot->is_guarded = false;
  length = call->end - times->start;
  times->cpu_at_end = 0;
  self.slot->n_brief_calls += length < (may_block || times->cpu_at_start != 0 ? STRATA_SHORTEST_WAIT : SLOW_CALL_NS);
  if (times->cpu_at_start == 0
      && (length < (may_block ? STRATA_SHORTEST_WAIT : SLOW_CALL_NS) || !channel->read_cpu_clock))
    return;
  times->cpu_at_end = read_clock (CLOCK_THREAD_CPUTIME_ID);
  call->never_blocked = may_block && length >= STRATA_SHORTEST_WAIT && !has_blocked_since_last_check ();
  if (times->cpu_at_start == 0 || times->cpu_at_end - times->cpu_at_start < length)
    self.n_calls_to_time = CALLS_TO_TIME;
  else if (self.n_calls_to_time > 0)
    self.n_calls_to_time--;
}
