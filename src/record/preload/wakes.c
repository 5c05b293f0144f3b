#include "record/preload/wakes.h"

#include "record/preload/send.h"

void
send_wake_from (const StrataRegisters *from, int64_t time, StrataPrimitive primitive, const StrataWakeMessage *body)
{
  StrataMessage *message = begin_message (STRATA_MESSAGE_WAKE, time, sizeof *body, 0, from);

  if (message == NULL)
    return;
  message->detail = primitive;
  *(StrataWakeMessage *) get_body (message) = *body;
  send_message (message);
}
