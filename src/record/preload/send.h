/* Puts messages into the ring. The caller writes the body and the text in place, so that no buffer is on its stack. */
#pragma once

#include "record/preload/state.h"

/* With the stack at @from, unless that is NULL. Returns NULL if the message cannot be sent. */
StrataMessage *begin_message (StrataMessageType type, int64_t time, size_t body_size, size_t text_room,
                              const StrataRegisters *from);
void send_message (StrataMessage *message);
void drop_message (StrataMessage *message);
/* A whole message. @body and @text may be NULL. */
void send_copy (StrataMessageType type, int detail, const void *body, size_t body_size, const char *text);
/* Waits briefly for the recorder to publish @key. Returns whether it did. */
bool wait_for_answer (const StrataSharedCache *cache, uint64_t key);

static inline void *
get_body (StrataMessage *message)
{
  return message + 1;
}

static inline char *
get_text (StrataMessage *message)
{
  return (char *) (message + 1) + message->body_size;
}
