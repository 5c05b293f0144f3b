#include "record/preload/waits.h"

#include "record/preload/send.h"

void
end_wait (Call *call, StrataWaitKind kind, const void *object)
{
  StrataMessage *message;

  end_call (call, true);
  if (call->end - call->times.start < STRATA_SHORTEST_WAIT)
    return;
  message = begin_message (STRATA_MESSAGE_WAIT, call->end, sizeof (StrataWaitMessage), 0, &call->registers);
  if (message == NULL)
    return;
  message->detail = kind;
  *(StrataWaitMessage *) get_body (message) = (StrataWaitMessage){ get_call_times (call), (uintptr_t) object };
  send_message (message);
}
