/* One step of an x86-64 stack walk. The recorder works out the rule for each address; both it and the preloaded library
 * follow them. Calls neither GLib nor the C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define STRATA_MAX_FRAMES 1024

typedef struct
{
  uint64_t pc; /* within the current instruction: for a caller, its return address less one */
  uint64_t sp;
  uint64_t fp; /* rbp; 0 if unknown */
  uint64_t bx; /* rbx; 0 if unknown */
} StrataRegisters;

typedef enum
{
  STRATA_RULE_UNKNOWN,
  STRATA_RULE_FROM_SP,       /* the caller's stack pointer is sp + offset */
  STRATA_RULE_FROM_FP,       /* it is fp + offset */
  STRATA_RULE_FROM_BX,       /* it is bx + offset */
  STRATA_RULE_REALIGNED,     /* it is stored at fp + offset, and the caller's fp at fp */
  STRATA_RULE_SAVED_SP,      /* the address of the return address is stored at sp + offset */
  STRATA_RULE_FRAME_POINTER, /* a guess for code without unwind information, which is followed like FROM_FP */
  STRATA_RULE_SIGNAL,        /* sp points to the context that a signal interrupted */
  STRATA_RULE_OUTERMOST,
  STRATA_RULE_DEAD_END,
} StrataRuleKind;

/* A slot says where a register of the caller is saved: in bytes from the caller's stack pointer, or one of these. */
#define STRATA_SLOT_UNCHANGED 0
#define STRATA_SLOT_LOST 1
#define STRATA_LOWEST_SLOT (-8192)

typedef union
{
  struct
  {
    int32_t offset;
    signed int saved_fp : 14;
    signed int saved_bx : 14;
    unsigned int kind : 4;
  };
  uint64_t bits;
} StrataFrameRule;

_Static_assert(sizeof (StrataFrameRule) == 8, "A rule is stored and loaded as one word");

#define STRATA_RULE_FOR_UNKNOWN_CODE                                                                                   \
  ((StrataFrameRule){ .kind = STRATA_RULE_FRAME_POINTER, .offset = 16, .saved_fp = -16, .saved_bx = STRATA_SLOT_LOST })

#define STRATA_RULE_FOR_FRAMELESS_CODE ((StrataFrameRule){ .kind = STRATA_RULE_FROM_SP, .offset = 8 })

/* Python's trampoline is "sub $8, %rsp; call *%rcx", perhaps after an instruction that marks it as a target. */
#define STRATA_TRAMPOLINE_CODE "\x48\x83\xec\x08\xff\xd1"
#define STRATA_TRAMPOLINE_SEARCH 10
#define STRATA_RULE_FOR_TRAMPOLINE ((StrataFrameRule){ .kind = STRATA_RULE_FROM_SP, .offset = 16 })

typedef struct StrataStackMemory StrataStackMemory;

/* A window on a stack, or on a copy of one. */
struct StrataStackMemory
{
  uint64_t address;
  uint64_t size;
  const char *bytes;
  /* Moves or grows the window to hold the 8 bytes at @address, or returns false. May be NULL. */
  bool (*fetch) (StrataStackMemory *self, uint64_t address);
};

static inline bool
strata_stack_memory_holds (const StrataStackMemory *memory, uint64_t address)
{
  return memory->size >= 8 && address - memory->address <= memory->size - 8;
}

static inline bool
strata_stack_memory_read (StrataStackMemory *memory, uint64_t address, uint64_t *word)
{
  if (__builtin_expect (!strata_stack_memory_holds (memory, address), 0)
      && !(memory->fetch && memory->fetch (memory, address) && strata_stack_memory_holds (memory, address)))
    return false;
  __builtin_memcpy (word, memory->bytes + (address - memory->address), 8);
  return true;
}

static inline bool
strata_frame_rule_needs_fp (StrataFrameRule rule)
{
  return rule.kind == STRATA_RULE_FROM_FP || rule.kind == STRATA_RULE_REALIGNED
         || rule.kind == STRATA_RULE_FRAME_POINTER;
}

static inline bool
strata_frame_leave_signal (StrataStackMemory *memory, StrataRegisters *registers)
{
  const uint64_t context = registers->sp, rbp = 120, rbx = 128, rsp = 160, rip = 168; /* offsets in ucontext_t */
  StrataRegisters interrupted;

  if (!strata_stack_memory_read (memory, context + rbp, &interrupted.fp)
      || !strata_stack_memory_read (memory, context + rbx, &interrupted.bx)
      || !strata_stack_memory_read (memory, context + rsp, &interrupted.sp)
      || !strata_stack_memory_read (memory, context + rip, &interrupted.pc))
    return false;
  *registers = interrupted;
  return true;
}

/* The caller's value of a register that now holds @value, or 0. */
static inline uint64_t
strata_frame_restore (StrataStackMemory *memory, int slot, uint64_t sp, uint64_t caller_sp, uint64_t value)
{
  uint64_t address = caller_sp + (int64_t) slot;

  if (slot == STRATA_SLOT_LOST)
    return 0;
  /* In an epilogue the slot lies below the stack, and the register has been restored from it already. */
  if (slot == STRATA_SLOT_UNCHANGED || address < sp)
    return value;
  return strata_stack_memory_read (memory, address, &value) ? value : 0;
}

/* Moves @registers to the caller's frame. Returns false, and leaves them alone, if that cannot be found. */
static inline bool
strata_frame_step (StrataFrameRule rule, StrataStackMemory *memory, StrataRegisters *registers)
{
  uint64_t base, sp, fp = registers->fp, bx, return_address;

  if (rule.kind == STRATA_RULE_FROM_SP || rule.kind == STRATA_RULE_SAVED_SP)
    base = registers->sp;
  else if (strata_frame_rule_needs_fp (rule))
    base = fp;
  else if (rule.kind == STRATA_RULE_FROM_BX)
    base = registers->bx;
  else
    return rule.kind == STRATA_RULE_SIGNAL && strata_frame_leave_signal (memory, registers);
  if (base == 0)
    return false;

  sp = base + (int64_t) rule.offset;
  if (rule.kind == STRATA_RULE_REALIGNED || rule.kind == STRATA_RULE_SAVED_SP)
    {
      if (!strata_stack_memory_read (memory, sp, &sp))
        return false;
      if (rule.kind == STRATA_RULE_SAVED_SP)
        sp += 8;
      else if (!strata_stack_memory_read (memory, base, &fp))
        return false;
    }
  if (sp <= registers->sp)
    return false;

  /* In the order of their usual addresses, so that a window only has to move up. */
  bx = strata_frame_restore (memory, rule.saved_bx, registers->sp, sp, registers->bx);
  fp = strata_frame_restore (memory, rule.saved_fp, registers->sp, sp, fp);
  if (!strata_stack_memory_read (memory, sp - 8, &return_address) || return_address == 0)
    return false;
  *registers = (StrataRegisters){ return_address - 1, sp, fp, bx };
  return true;
}
