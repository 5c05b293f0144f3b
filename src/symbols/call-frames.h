/* Steps from a frame to its caller's, over a copy of the stack, on any architecture. libdw reads the rules from the
 * binary's call frame information. Each address's rules are kept, because samples meet the same few again and again.
 * One thread at a time may use it. */
#pragma once

#include "base/cursor.h"
#include "symbols/binary.h"

#define STRATA_MAX_REGISTERS 32

typedef struct
{
  /* What the architecture is like. Registers have their numbers in DWARF. */
  guint word_size;
  guint n_registers;
  guint stack_pointer;
  guint frame_pointer;

  StrataCursor copy; /* of the stack */
  guint64 copy_address;

  guint64 registers[STRATA_MAX_REGISTERS];
  guint64 pc;
  gboolean is_pc_exact;   /* a signal came there; otherwise it is a return address */
  gboolean has_left_copy; /* some step needed memory above the copy */
} StrataStackWalk;

typedef enum
{
  STRATA_STEP_DONE,
  STRATA_STEP_OUTERMOST,
  STRATA_STEP_FAILED,
} StrataStepResult;

typedef struct _StrataCallFrames StrataCallFrames;

/* @binary must outlive the result. */
StrataCallFrames *strata_call_frames_new (StrataBinary *binary);
void strata_call_frames_free (StrataCallFrames *self);

/* Moves @walk out of one of Python's trampolines on x86-64, which have neither rules nor, mostly, a frame pointer. */
StrataStepResult strata_stack_walk_leave_trampoline (StrataStackWalk *walk);

/* Moves @walk out of the code at @offset of the binary. If that has no rules, or @self is NULL, it follows the frame
 * pointer. */
StrataStepResult strata_call_frames_step (StrataCallFrames *self, guint64 offset, StrataStackWalk *walk);
