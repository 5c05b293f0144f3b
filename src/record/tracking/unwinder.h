/* Turns registers and memory into the id of a stack, whose frames are positions in binaries. */
#pragma once

#include "record/tracking/session.h"

typedef struct
{
  guint32 stack;
  StrataTickFlags flags; /* those that the stack shows */
  gboolean is_own_work;  /* the leaf is in Strata's library, outside its wrappers */
  gboolean is_truncated; /* it leads out of a partial copy */
} StrataUnwound;

/* With @is_partial_copy, a stack that leads out of @memory reads as truncated rather than as lost. */
StrataUnwound strata_image_unwind (StrataImage *self, const StrataRegisters *registers, StrataStackMemory *memory,
                                   gboolean is_partial_copy);
/* Also publishes the rules and the id, so that the library can send less next time. */
guint32 strata_image_unwind_message (StrataImage *self, const StrataReceivedMessage *message);
/* A stack of one frame. */
guint32 strata_image_get_function_stack (StrataImage *self, guint64 address);
