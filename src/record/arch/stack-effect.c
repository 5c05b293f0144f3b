#include "record/arch/stack-effect.h"

#include "symbols/x86-length.h"

#include <capstone.h>

#define LONGEST_INSTRUCTION 15

/* One decoder serves the whole process. */
static GMutex decoder_lock;
static csh decoder;
static cs_insn *decoded;

static StrataRegister
get_whole_register (guint id)
{
  switch (id)
    {
    case X86_REG_RSP:
      return STRATA_REGISTER_SP;
    case X86_REG_RBP:
      return STRATA_REGISTER_FP;
    case X86_REG_RBX:
      return STRATA_REGISTER_BX;
    case X86_REG_R11:
      return STRATA_REGISTER_R11;
    default:
      return STRATA_REGISTER_OTHER;
    }
}

static StrataRegister
get_enclosing_register (guint id)
{
  if (id == X86_REG_ESP || id == X86_REG_SP || id == X86_REG_SPL)
    return STRATA_REGISTER_SP;
  if (id == X86_REG_EBP || id == X86_REG_BP || id == X86_REG_BPL)
    return STRATA_REGISTER_FP;
  if (id == X86_REG_EBX || id == X86_REG_BX || id == X86_REG_BL || id == X86_REG_BH)
    return STRATA_REGISTER_BX;
  if (id == X86_REG_R11D || id == X86_REG_R11W || id == X86_REG_R11B)
    return STRATA_REGISTER_R11;
  return get_whole_register (id);
}

static StrataRegister
get_register (const cs_x86_op *operand)
{
  return operand->type == X86_OP_REG ? get_whole_register (operand->reg) : STRATA_REGISTER_OTHER;
}

/* The register of a memory operand that is just a register and a displacement. */
static StrataRegister
get_base (const cs_x86_op *operand)
{
  if (operand->type != X86_OP_MEM || operand->mem.index != X86_REG_INVALID || operand->mem.segment != X86_REG_INVALID)
    return STRATA_REGISTER_OTHER;
  return get_whole_register (operand->mem.base);
}

static gboolean
describe (StrataStackEffect *effect, StrataEffectKind kind, StrataRegister to, StrataRegister from, gint64 amount)
{
  effect->kind = kind;
  effect->to = to;
  effect->from = from;
  effect->amount = amount;
  return TRUE;
}

static gboolean
describe_data (StrataStackEffect *effect)
{
  const cs_x86_op *first = &decoded->detail->x86.operands[0], *second = first + 1;
  StrataRegister to = get_register (first), from = get_register (second), none = STRATA_REGISTER_OTHER;

  switch (decoded->id)
    {
    case X86_INS_PUSH:
    case X86_INS_PUSHFQ:
      return describe (effect, STRATA_EFFECT_PUSH, none, to, 0);
    case X86_INS_POP:
    case X86_INS_POPFQ:
      return to != STRATA_REGISTER_SP && describe (effect, STRATA_EFFECT_POP, to, none, 0);
    case X86_INS_LEAVE:
      return describe (effect, STRATA_EFFECT_LEAVE, none, none, 0);
    case X86_INS_ADD:
    case X86_INS_SUB:
      return to != none && second->type == X86_OP_IMM
             && describe (effect, STRATA_EFFECT_SET, to, to,
                          (gint64) (gint32) second->imm * (decoded->id == X86_INS_ADD ? 1 : -1));
    case X86_INS_LEA:
      return to != none && get_base (second) != none
             && describe (effect, STRATA_EFFECT_SET, to, get_base (second), second->mem.disp);
    case X86_INS_MOV:
      if (to != none && from != none)
        return describe (effect, STRATA_EFFECT_SET, to, from, 0);
      if (to != none && get_base (second) != none)
        return describe (effect, STRATA_EFFECT_LOAD, to, get_base (second), second->mem.disp);
      return from != none && get_base (first) != none
             && describe (effect, STRATA_EFFECT_STORE, get_base (first), from, first->mem.disp);
    case X86_INS_CMP:
      return MIN (to, from) == STRATA_REGISTER_SP && MAX (to, from) == STRATA_REGISTER_R11
             && describe (effect, STRATA_EFFECT_PROBE_TEST, none, none, 0);
    default:
      return FALSE;
    }
}

static gboolean
describe_flow (StrataStackEffect *effect)
{
  const cs_x86_op *operand = &decoded->detail->x86.operands[0];
  guint id = decoded->id;

  if (id == X86_INS_NOP)
    effect->kind = STRATA_EFFECT_PADDING;
  else if (id == X86_INS_CALL)
    effect->kind = STRATA_EFFECT_CALL;
  else if (id == X86_INS_RET)
    effect->kind = STRATA_EFFECT_RETURN;
  else if (id == X86_INS_HLT || id == X86_INS_UD2 || id == X86_INS_INT3)
    effect->kind = STRATA_EFFECT_TRAP;
  else if (id == X86_INS_JMP && operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP)
    {
      effect->kind = STRATA_EFFECT_JUMP_VIA_SLOT;
      effect->target = effect->address + effect->size + operand->mem.disp;
    }
  else if (cs_insn_group (decoder, decoded, CS_GRP_JUMP) && operand->type == X86_OP_IMM)
    {
      effect->kind = id == X86_INS_JMP ? STRATA_EFFECT_JUMP : STRATA_EFFECT_BRANCH;
      effect->target = operand->imm;
    }
  else if (cs_insn_group (decoder, decoded, CS_GRP_JUMP))
    effect->kind = STRATA_EFFECT_COMPUTED_JUMP;
  return effect->kind != STRATA_EFFECT_NONE;
}

static guint
list_overwritten (void)
{
  cs_regs read, written;
  guint8 n_read, n_written;
  guint bits = 0;

  /* Capstone does not know what ENTER writes. */
  if (decoded->id == X86_INS_ENTER || cs_regs_access (decoder, decoded, read, &n_read, written, &n_written) != 0)
    return G_MAXUINT;
  for (guint i = 0; i < n_written; i++)
    bits |= 1u << get_enclosing_register (written[i]);
  return bits;
}

static gboolean
open_decoder (void)
{
  if (decoded == NULL && cs_open (CS_ARCH_X86, CS_MODE_64, &decoder) == CS_ERR_OK)
    {
      cs_option (decoder, CS_OPT_DETAIL, CS_OPT_ON);
      decoded = cs_malloc (decoder);
    }
  return decoded != NULL;
}

gboolean
strata_stack_effect_decode (StrataMachineCode *code, guint64 address, StrataStackEffect *effect)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&decoder_lock);
  guint8 bytes[LONGEST_INSTRUCTION];
  const guint8 *next = bytes;
  size_t size = strata_machine_code_read (code, address, bytes, sizeof bytes);

  *effect = (StrataStackEffect){ address, strata_x86_measure_instruction (bytes, size, TRUE) };
  if (effect->size == 0 || !open_decoder ())
    return FALSE;
  memset (decoded->detail->x86.operands, 0, 2 * sizeof (cs_x86_op));
  /* What Capstone does not know is a new vector instruction or the like, which leaves the stack alone. */
  if (cs_disasm_iter (decoder, &next, &size, &address, decoded) && decoded->size == effect->size
      && !describe_flow (effect) && !describe_data (effect))
    effect->overwritten = list_overwritten ();
  return TRUE;
}
