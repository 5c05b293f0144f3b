#include "record/arch/return-path.h"

#include "record/arch/stack-effect.h"
#include "symbols/x86-length.h"

#define MOST_INSTRUCTIONS 4000
#define MOST_SAVES 8
#define RUN_UP 48 /* bytes */

/* What a register held at the start, plus an offset; or the word that was stored there at the start. */
typedef struct
{
  StrataRegister base; /* OTHER if the value is unknown */
  gboolean is_loaded;
  gint64 offset;
} Value;

typedef struct
{
  guint64 address;
  Value registers[STRATA_N_REGISTERS];
  gint64 highest_call; /* the highest offset of the stack pointer at a call */
  guint n_saves;
  struct
  {
    Value place;
    Value value;
  } saves[MOST_SAVES]; /* of fp and bx, made along the path */
} Path;

static const Value unknown = { STRATA_REGISTER_OTHER };

static Value
add (Value value, gint64 amount)
{
  if (value.is_loaded && amount != 0)
    return unknown;
  value.offset += amount;
  return value;
}

static gboolean
is_address (Value value)
{
  return value.base != STRATA_REGISTER_OTHER && !value.is_loaded;
}

static Value
load (const Path *path, Value place)
{
  if (!is_address (place))
    return unknown;
  for (guint i = path->n_saves; i-- > 0;)
    if (path->saves[i].place.base == place.base && path->saves[i].place.offset == place.offset)
      return path->saves[i].value;
  place.is_loaded = TRUE;
  return place;
}

static gboolean
store (Path *path, Value place, StrataRegister from)
{
  if ((from != STRATA_REGISTER_FP && from != STRATA_REGISTER_BX) || !is_address (place))
    return TRUE;
  if (path->n_saves == MOST_SAVES)
    return FALSE;
  path->saves[path->n_saves].place = place;
  path->saves[path->n_saves++].value = path->registers[from];
  return TRUE;
}

static void
pop (Path *path, StrataRegister to)
{
  Value *sp = &path->registers[STRATA_REGISTER_SP];

  if (to != STRATA_REGISTER_OTHER)
    path->registers[to] = load (path, *sp);
  *sp = add (*sp, 8);
}

/* Returns FALSE if the path cannot be followed further. */
static gboolean
apply (Path *path, const StrataStackEffect *effect)
{
  Value *registers = path->registers, *sp = &registers[STRATA_REGISTER_SP];

  for (StrataRegister i = 0; i < STRATA_N_REGISTERS; i++)
    if (strata_stack_effect_overwrites (effect, i))
      registers[i] = unknown;
  switch (effect->kind)
    {
    case STRATA_EFFECT_PUSH:
      *sp = add (*sp, -8);
      return store (path, *sp, effect->from);
    case STRATA_EFFECT_STORE:
      /* Any other store is of a variable, and could only fill the list. */
      return effect->to != STRATA_REGISTER_SP || registers[effect->from].base != effect->from
             || store (path, add (*sp, effect->amount), effect->from);
    case STRATA_EFFECT_POP:
      pop (path, effect->to);
      break;
    case STRATA_EFFECT_LEAVE:
      *sp = registers[STRATA_REGISTER_FP];
      pop (path, STRATA_REGISTER_FP);
      break;
    case STRATA_EFFECT_SET:
      registers[effect->to] = add (registers[effect->from], effect->amount);
      break;
    case STRATA_EFFECT_LOAD:
      registers[effect->to] = load (path, add (registers[effect->from], effect->amount));
      break;
    case STRATA_EFFECT_PROBE_TEST:
      *sp = registers[STRATA_REGISTER_R11];
      break;
    case STRATA_EFFECT_CALL:
      registers[STRATA_REGISTER_R11] = unknown;
      if (sp->base == STRATA_REGISTER_SP)
        path->highest_call = MAX (path->highest_call, sp->offset);
      break;
    default:
      break;
    }
  return TRUE;
}

static int
find_slot (const Path *path, StrataRegister which, Value caller_sp)
{
  Value value = path->registers[which];
  gint64 slot = value.offset - caller_sp.offset;

  if (value.base == which && !value.is_loaded && value.offset == 0)
    return STRATA_SLOT_UNCHANGED;
  if (value.base == caller_sp.base && value.is_loaded && slot >= STRATA_LOWEST_SLOT && slot < 0)
    return (int) slot;
  return STRATA_SLOT_LOST;
}

/* The rule for a path that has reached a return, with @n_pushed bytes on top of the return address. */
static StrataFrameRule
conclude (const Path *path, gint64 n_pushed)
{
  static const StrataRuleKind kinds[STRATA_N_REGISTERS] = {
    [STRATA_REGISTER_SP] = STRATA_RULE_FROM_SP,
    [STRATA_REGISTER_FP] = STRATA_RULE_FROM_FP,
    [STRATA_REGISTER_BX] = STRATA_RULE_FROM_BX,
  };
  Value caller_sp = add (path->registers[STRATA_REGISTER_SP], n_pushed + 8);

  if (!is_address (caller_sp) || caller_sp.offset < 8 || caller_sp.offset > G_MAXINT32)
    return (StrataFrameRule){ 0 };
  /* A function that makes a call has a frame. If none is left, the call never returns, and the path ran on into the
   * next function. */
  if (caller_sp.base == STRATA_REGISTER_SP && caller_sp.offset - 8 <= path->highest_call)
    return (StrataFrameRule){ 0 };
  return (StrataFrameRule){ .kind = kinds[caller_sp.base],
                            .offset = (gint32) caller_sp.offset,
                            .saved_fp = find_slot (path, STRATA_REGISTER_FP, caller_sp),
                            .saved_bx = find_slot (path, STRATA_REGISTER_BX, caller_sp) };
}

/* The head of a PLT pushes one word of the GOT, and jumps through the next with two words for the dynamic linker. */
static gboolean
enters_dynamic_linker (StrataMachineCode *code, const StrataStackEffect *jump)
{
  gint32 distance;

  return strata_machine_code_matches (code, jump->address - 6, "ff 35")
         && strata_machine_code_read (code, jump->address - 4, (guint8 *) &distance, 4) == 4
         && jump->address + (gint64) distance + 8 == jump->target;
}

/* A computed jump can also be a switch. It is a call if the frame has just been given up, or if it is the first
 * instruction of a function, which is aligned and follows padding or a return. */
static gboolean
is_tail_call (StrataMachineCode *code, const StrataStackEffect *jump, const StrataStackEffect *previous)
{
  guint8 before;

  if (previous->size > 0)
    return previous->kind == STRATA_EFFECT_POP || previous->kind == STRATA_EFFECT_LEAVE
           || (previous->kind == STRATA_EFFECT_SET && previous->to == STRATA_REGISTER_SP && previous->amount > 0);
  return jump->address % 16 == 0 && strata_machine_code_read (code, jump->address - 1, &before, 1) == 1
         && (before == 0x00 || before == 0x90 || before == 0xcc || before == 0xc3);
}

/* Follows @path while it is certain. A call may never return, and what comes after a switch is only likely to be one of
 * its cases, so paths past those wait at the back of @pending. */
static StrataFrameRule
follow (StrataMachineCode *code, Path *path, GQueue *pending, GHashTable *seen)
{
  StrataStackEffect effect, previous = { 0 };

  while (g_hash_table_size (seen) < MOST_INSTRUCTIONS && g_hash_table_add (seen, GSIZE_TO_POINTER (path->address))
         && strata_stack_effect_decode (code, path->address, &effect) && apply (path, &effect))
    {
      path->address += effect.size;
      if (effect.kind == STRATA_EFFECT_RETURN
          || (effect.kind == STRATA_EFFECT_COMPUTED_JUMP && is_tail_call (code, &effect, &previous)))
        return conclude (path, 0);
      if (effect.kind == STRATA_EFFECT_JUMP_VIA_SLOT)
        return conclude (path, enters_dynamic_linker (code, &effect) ? 16 : 0);
      if (effect.kind == STRATA_EFFECT_CALL || effect.kind == STRATA_EFFECT_COMPUTED_JUMP)
        {
          g_queue_push_tail (pending, g_memdup2 (path, sizeof *path));
          break;
        }
      if (effect.kind == STRATA_EFFECT_BRANCH)
        {
          Path *taken = g_memdup2 (path, sizeof *path);

          taken->address = effect.target;
          g_queue_push_head (pending, taken);
        }
      else if (effect.kind == STRATA_EFFECT_JUMP)
        path->address = effect.target;
      else if (!strata_stack_effect_continues (&effect))
        break;
      previous = effect;
    }
  return (StrataFrameRule){ 0 };
}

/* Decoding that begins in the middle of an instruction soon falls into step with the real ones. */
static gboolean
seems_to_start_instruction (StrataMachineCode *code, guint64 address)
{
  guint8 bytes[RUN_UP + 16];
  gsize size = strata_machine_code_read (code, address - RUN_UP, bytes, sizeof bytes), at = 0;

  while (size > RUN_UP && at < RUN_UP)
    {
      guint length = strata_x86_measure_instruction (bytes + at, size - at, TRUE);

      at += MAX (length, 1);
    }
  return at == RUN_UP;
}

/* The bytes of an indirect call also come about by chance, as in "xor %edi, %edi; push %rbx; sub". */
static gboolean
ends_call (StrataMachineCode *code, guint64 address)
{
  return strata_machine_code_follows_call (code, address + 1)
         && (strata_machine_code_matches (code, address - 4, "e8") || !seems_to_start_instruction (code, address));
}

StrataFrameRule
strata_return_path_find_rule (StrataMachineCode *code, guint64 address)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gboolean is_in_call = ends_call (code, address);
  gboolean is_last_byte = is_in_call || strata_machine_code_matches (code, address - 1, "0f 05");
  Path start = { .address = address + is_last_byte, .highest_call = is_in_call ? 0 : G_MININT64 };
  GQueue pending = G_QUEUE_INIT;
  StrataFrameRule rule;

  for (StrataRegister i = 0; i < STRATA_N_REGISTERS; i++)
    start.registers[i].base = i;
  rule = follow (code, &start, &pending, seen);
  while (rule.kind == STRATA_RULE_UNKNOWN && !g_queue_is_empty (&pending))
    {
      g_autofree Path *path = g_queue_pop_head (&pending);

      rule = follow (code, path, &pending, seen);
    }
  g_queue_clear_full (&pending, g_free);
  return rule;
}
