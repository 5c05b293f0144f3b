/* Tells what an x86-64 instruction does to the registers that a stack walk needs, and where execution goes next. */
#pragma once

#include "record/arch/machine-code.h"

typedef enum
{
  STRATA_REGISTER_OTHER,
  STRATA_REGISTER_SP,
  STRATA_REGISTER_FP,
  STRATA_REGISTER_BX,
  STRATA_REGISTER_R11, /* holds the end of a loop that probes the stack */
  STRATA_N_REGISTERS
} StrataRegister;

typedef enum
{
  STRATA_EFFECT_NONE,
  STRATA_EFFECT_PADDING,
  STRATA_EFFECT_PUSH,       /* of from */
  STRATA_EFFECT_POP,        /* into to */
  STRATA_EFFECT_SET,        /* to = from + amount */
  STRATA_EFFECT_LOAD,       /* to = *(from + amount) */
  STRATA_EFFECT_STORE,      /* *(to + amount) = from */
  STRATA_EFFECT_LEAVE,      /* sp = fp, and then fp is popped */
  STRATA_EFFECT_PROBE_TEST, /* compares sp with r11 */
  STRATA_EFFECT_CALL,
  STRATA_EFFECT_BRANCH, /* to target, or to the next instruction */
  /* These never go on to the next instruction. */
  STRATA_EFFECT_JUMP,          /* to target */
  STRATA_EFFECT_JUMP_VIA_SLOT, /* to the function whose address is stored at target */
  STRATA_EFFECT_COMPUTED_JUMP,
  STRATA_EFFECT_RETURN,
  STRATA_EFFECT_TRAP,
} StrataEffectKind;

typedef struct
{
  guint64 address;
  guint size;
  StrataEffectKind kind;
  StrataRegister to;
  StrataRegister from;
  gint64 amount; /* fits in 33 bits */
  guint64 target;
  guint overwritten; /* a bit for each StrataRegister that changes in a way that the kind does not describe */
} StrataStackEffect;

/* Returns FALSE if there is no instruction at @address. */
gboolean strata_stack_effect_decode (StrataMachineCode *code, guint64 address, StrataStackEffect *effect);

static inline gboolean
strata_stack_effect_continues (const StrataStackEffect *effect)
{
  return effect->kind < STRATA_EFFECT_JUMP;
}

static inline gboolean
strata_stack_effect_overwrites (const StrataStackEffect *effect, StrataRegister which)
{
  return (effect->overwritten >> which & 1) != 0;
}
