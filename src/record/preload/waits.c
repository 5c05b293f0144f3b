#include "record/preload/waits.h"

#include "record/preload/send.h"

StrataOutcome
get_outcome (int error)
{
  return error == 0           ? STRATA_OUTCOME_SUCCEEDED
         : error == ETIMEDOUT ? STRATA_OUTCOME_TIMED_OUT
         : error == EINTR     ? STRATA_OUTCOME_INTERRUPTED
                              : STRATA_OUTCOME_FAILED;
}

bool
end_wait (Call *call)
{
  end_call (call, true);
  return call->end - call->times.start >= STRATA_SHORTEST_WAIT;
}

void
send_wait (const Call *call, StrataWaitKind kind, bool is_shared, StrataWaitMessage *wait)
{
  StrataMessage *message;

  if (is_shared)
    wait->key = find_shared_key (wait->object, call->end);
  message = begin_message (STRATA_MESSAGE_WAIT, call->end, sizeof *wait, 0, &call->registers);
  if (message == NULL)
    return;
  message->detail = kind;
  wait->outcome |= call->never_blocked ? STRATA_OUTCOME_NEVER_BLOCKED : 0;
  wait->times = get_call_times (call);
  *(StrataWaitMessage *) get_body (message) = *wait;
  send_message (message);
}
