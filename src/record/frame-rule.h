/* One step of an x86-64 stack walk. The recorder works out the rule for each address from DWARF; both it and
 * the preloaded library follow them. Uses no GLib. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define STRATA_MAX_FRAMES 1024

typedef struct
{
  uint64_t pc; /* within the current instruction: for a caller, its return address less one */
  uint64_t sp;
  uint64_t fp; /* 0 if unknown */
} StrataRegisters;

typedef enum
{
  STRATA_RULE_UNKNOWN,
  STRATA_RULE_FROM_SP,   /* the caller's stack pointer is sp + offset */
  STRATA_RULE_FROM_FP,   /* it is fp + offset */
  STRATA_RULE_REALIGNED, /* it is stored at fp + offset, and the caller's fp at fp */
  STRATA_RULE_SIGNAL,    /* sp points to the context that a signal interrupted */
  STRATA_RULE_OUTERMOST,
  STRATA_RULE_DEAD_END,
} StrataRuleKind;

typedef union
{
  struct
  {
    int32_t offset;
    int16_t saved_fp; /* where the caller's fp is, from the caller's stack pointer; 0 if it is unchanged */
    uint16_t kind;
  };
  uint64_t bits;
} StrataFrameRule;

/* A stretch of a stack, or a copy of one. */
typedef struct
{
  uint64_t address;
  uint64_t size;
  const char *bytes;
} StrataStackMemory;

static inline bool
strata_stack_memory_read (const StrataStackMemory *memory, uint64_t address, void *value, size_t size)
{
  if (memory->size < size || address - memory->address > memory->size - size)
    return false;
  memcpy (value, memory->bytes + (address - memory->address), size);
  return true;
}

static inline bool
strata_frame_leave_signal (const StrataStackMemory *memory, StrataRegisters *registers)
{
  const uint64_t context = registers->sp, rbp = 120, rsp = 160, rip = 168; /* offsets in ucontext_t */

  return strata_stack_memory_read (memory, context + rip, &registers->pc, 8)
         && strata_stack_memory_read (memory, context + rsp, &registers->sp, 8)
         && strata_stack_memory_read (memory, context + rbp, &registers->fp, 8);
}

/* Moves @registers to the caller's frame. Returns false if that cannot be found. */
static inline bool
strata_frame_step (StrataFrameRule rule, const StrataStackMemory *memory, StrataRegisters *registers)
{
  uint64_t sp = (rule.kind == STRATA_RULE_FROM_SP ? registers->sp : registers->fp) + (int64_t) rule.offset;
  uint64_t fp = registers->fp;
  uint64_t return_address;

  if (rule.kind == STRATA_RULE_SIGNAL)
    return strata_frame_leave_signal (memory, registers);
  if (rule.kind == STRATA_RULE_REALIGNED)
    {
      if (!strata_stack_memory_read (memory, sp, &sp, 8) || !strata_stack_memory_read (memory, fp, &fp, 8))
        return false;
    }
  else if (rule.kind != STRATA_RULE_FROM_SP && rule.kind != STRATA_RULE_FROM_FP)
    return false;

  if (sp <= registers->sp || !strata_stack_memory_read (memory, sp - 8, &return_address, 8) || return_address == 0)
    return false;
  /* In an epilogue the slot lies below the stack, and the register has been restored from it already. */
  if (rule.saved_fp != 0)
    strata_stack_memory_read (memory, sp + (int64_t) rule.saved_fp, &fp, 8);
  *registers = (StrataRegisters){ return_address - 1, sp, fp };
  return true;
}
