#include "symbols/instructions.h"

#include "base/input.h"
#include "symbols/binary-private.h"
#include "symbols/x86-length.h"

#include <capstone.h>
#include <unistd.h>

#define LONGEST_STUB 24
#define LARGEST_SEARCHED_FUNCTION (256 * 1024)

/* What an instruction refers to. Addresses are 0 where there is none. */
typedef struct
{
  guint64 destination; /* of a direct call or jump */
  guint64 slot;        /* of the memory that it reads, if that is fixed */
  guint64 page;        /* AArch64 reaches a slot in two steps: what the instruction before left in page_register */
  guint page_register;
} References;

typedef struct
{
  guint machine;
  cs_arch arch;
  cs_mode mode;
  guint shortest;
  void (*inspect) (const cs_insn *decoded, StrataInstruction *instruction, References *references);
} Architecture;

static StrataFlow
get_x86_flow (guint id)
{
  if (id == X86_INS_NOP || id == X86_INS_INT3)
    return STRATA_FLOW_PADDING;
  if (id == X86_INS_JMP || id == X86_INS_RET || id == X86_INS_UD2 || id == X86_INS_HLT)
    return STRATA_FLOW_LEAVES;
  return id == X86_INS_CALL ? STRATA_FLOW_CALLS : STRATA_FLOW_CONTINUES;
}

static StrataFlow
get_aarch64_flow (const cs_insn *decoded)
{
  guint id = decoded->id;

  if (id == ARM64_INS_NOP)
    return STRATA_FLOW_PADDING;
  if (g_str_equal (decoded->mnemonic, "b") || id == ARM64_INS_BR || id == ARM64_INS_RET || id == ARM64_INS_BRK)
    return STRATA_FLOW_LEAVES;
  return id == ARM64_INS_BL || id == ARM64_INS_BLR ? STRATA_FLOW_CALLS : STRATA_FLOW_CONTINUES;
}

static void
inspect_x86 (const cs_insn *decoded, StrataInstruction *instruction, References *references)
{
  instruction->flow = get_x86_flow (decoded->id);
  for (guint i = 0; i < decoded->detail->x86.op_count; i++)
    {
      const cs_x86_op *operand = &decoded->detail->x86.operands[i];

      if (operand->type == X86_OP_IMM && instruction->is_branch)
        references->destination = operand->imm;
      if (operand->type != X86_OP_MEM || decoded->id == X86_INS_LEA || decoded->id == X86_INS_NOP)
        continue;
      instruction->has_memory_operand = TRUE;
      if (operand->mem.base == X86_REG_RIP)
        references->slot = decoded->address + decoded->size + operand->mem.disp;
    }
}

static void
inspect_aarch64 (const cs_insn *decoded, StrataInstruction *instruction, References *references)
{
  const cs_arm64 *detail = &decoded->detail->arm64;
  guint page_register = references->page_register;

  instruction->flow = get_aarch64_flow (decoded);
  references->page_register = ARM64_REG_INVALID;
  for (guint i = 0; i < detail->op_count; i++)
    {
      const cs_arm64_op *operand = &detail->operands[i];

      if (operand->type == ARM64_OP_IMM && instruction->is_branch)
        references->destination = operand->imm;
      if (operand->type == ARM64_OP_IMM && decoded->id == ARM64_INS_ADRP)
        {
          references->page = operand->imm;
          references->page_register = detail->operands[0].reg;
        }
      if (operand->type != ARM64_OP_MEM)
        continue;
      instruction->has_memory_operand = TRUE;
      if (operand->mem.base == page_register)
        references->slot = references->page + operand->mem.disp;
    }
}

static const Architecture architectures[] = {
  { EM_X86_64, CS_ARCH_X86, CS_MODE_64, 1, inspect_x86 },
  { EM_386, CS_ARCH_X86, CS_MODE_32, 1, inspect_x86 },
  { EM_AARCH64, CS_ARCH_ARM64, CS_MODE_ARM, 4, inspect_aarch64 },
};

static const Architecture *
find_architecture (const StrataBinary *binary)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    if (architectures[i].machine == binary->header.e_machine)
      return &architectures[i];
  return NULL;
}

typedef struct
{
  StrataBinary *binary;
  const Architecture *architecture;
  int fd;
  csh handle;
  cs_insn *decoded; /* NULL if it could not be set up */
} Decoder;

/* Capstone fills some of its tables on first use, without a lock. Naming a target can start a second decoder. */
static GRecMutex capstone_lock;

static gboolean
decoder_init (Decoder *self, StrataBinary *binary)
{
  g_rec_mutex_lock (&capstone_lock);
  *self = (Decoder){ binary, find_architecture (binary), strata_held_file_open (binary->file) };
  if (self->fd < 0)
    strata_binary_warn_of_loss (binary, binary->file);
  if (self->fd < 0 || self->architecture == NULL
      || cs_open (self->architecture->arch, self->architecture->mode, &self->handle) != CS_ERR_OK)
    return FALSE;
  cs_option (self->handle, CS_OPT_DETAIL, CS_OPT_ON);
  if (self->architecture->arch == CS_ARCH_X86)
    cs_option (self->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  self->decoded = cs_malloc (self->handle);
  return TRUE;
}

static void
decoder_clear (Decoder *self)
{
  if (self->decoded != NULL)
    {
      cs_free (self->decoded, 1);
      cs_close (&self->handle);
    }
  if (self->fd >= 0)
    close (self->fd);
  g_rec_mutex_unlock (&capstone_lock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Decoder, decoder_clear)

static gboolean
is_branch (const Decoder *decoder)
{
  static const guint groups[] = { CS_GRP_JUMP, CS_GRP_CALL, CS_GRP_RET, CS_GRP_BRANCH_RELATIVE };

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    if (cs_insn_group (decoder->handle, decoder->decoded, groups[i]))
      return TRUE;
  return FALSE;
}

/* Capstone 4 mixes up the index registers of some AVX-512 instructions, swaps the operands of VPMOVM2D and its kin,
 * and overlooks the prefix that makes RDPID of RDSEED. */
static gboolean
is_misread_x86 (const cs_insn *decoded)
{
  const cs_x86 *detail = &decoded->detail->x86;
  gboolean needs_vector_index = strstr (decoded->mnemonic, "gather") || strstr (decoded->mnemonic, "scatter");

  for (guint i = 0; i < detail->op_count; i++)
    {
      guint index = detail->operands[i].mem.index;

      if (detail->operands[i].type == X86_OP_MEM
          && needs_vector_index != (index >= X86_REG_XMM0 && index <= X86_REG_ZMM31))
        return TRUE;
    }
  if (CS_API_MAJOR < 5 && g_str_has_prefix (decoded->mnemonic, "vpmovm2"))
    return TRUE;
  return decoded->bytes[0] == 0xf3
         && (decoded->id == X86_INS_RDSEED || decoded->id == X86_INS_RDRAND
             || g_str_has_prefix (decoded->mnemonic, "xsave"));
}

/* FALSE at the end of the file. */
static gboolean
decode (Decoder *decoder, guint64 offset, StrataInstruction *instruction, References *references)
{
  *instruction = (StrataInstruction){ offset, strata_binary_get_address (decoder->binary, offset) };
  references->destination = references->slot = 0;

  const Architecture *architecture = decoder->architecture;
  size_t available = strata_input_read (decoder->fd, offset, instruction->bytes, sizeof instruction->bytes);
  const uint8_t *code = instruction->bytes;
  uint64_t address = instruction->address;
  guint length = architecture->arch == CS_ARCH_X86
                     ? strata_x86_measure_instruction (code, available, architecture->mode == CS_MODE_64)
                     : 0;

  instruction->size = length > 0 ? length : MIN (architecture->shortest, available);
  instruction->is_well_formed = length > 0;
  /* Where Capstone finds another length, it has taken a new instruction for an old one. */
  if (available > 0 && cs_disasm_iter (decoder->handle, &code, &available, &address, decoder->decoded)
      && (length == 0 || (length == decoder->decoded->size && !is_misread_x86 (decoder->decoded))))
    {
      instruction->size = decoder->decoded->size;
      instruction->is_branch = is_branch (decoder);
      g_strlcpy (instruction->mnemonic, decoder->decoded->mnemonic, sizeof instruction->mnemonic);
      g_strlcpy (instruction->operands, decoder->decoded->op_str, sizeof instruction->operands);
      architecture->inspect (decoder->decoded, instruction, references);
      if (references->destination != 0)
        strata_binary_get_offset (decoder->binary, references->destination, &instruction->destination);
    }
  return instruction->size > 0;
}

/* A stub jumps through the first slot that it reads. */
static const char *
follow_stub (Decoder *decoder, guint64 stub)
{
  StrataInstruction instruction;
  References references = { 0 };

  for (guint64 at = stub; at < stub + LONGEST_STUB && decode (decoder, at, &instruction, &references);
       at += instruction.size)
    if (references.slot != 0 || instruction.is_branch)
      return strata_binary_find_import (decoder->binary, references.slot);
  return NULL;
}

static void
name_target (Decoder *decoder, StrataInstruction *instruction, const References *references)
{
  guint64 offset = instruction->destination;

  if (references->slot != 0)
    {
      instruction->target = strata_binary_find_import (decoder->binary, references->slot);
      instruction->target_is_import = instruction->target != NULL;
    }
  else if (offset != 0)
    {
      StrataSymbol function = strata_binary_find_function (decoder->binary, offset);

      instruction->target = function.is_stub ? follow_stub (decoder, offset) : function.name;
      instruction->target_offset = function.is_stub ? 0 : offset - function.start;
      instruction->target_is_import = function.is_stub;
    }
}

gboolean
strata_binary_can_disassemble (StrataBinary *self)
{
  return find_architecture (self) != NULL;
}

static void
walk (StrataBinary *binary, guint64 start, guint64 end, gboolean with_targets, StrataInstructionFunc func,
      gpointer data)
{
  STRATA_LOCK_BINARY (binary);
  g_auto (Decoder) decoder = { 0 };
  StrataInstruction instruction;
  References references = { 0 };

  if (!decoder_init (&decoder, binary))
    return;
  for (guint64 at = start; at < end && decode (&decoder, at, &instruction, &references); at += instruction.size)
    {
      if (with_targets)
        name_target (&decoder, &instruction, &references);
      func (&instruction, data);
    }
}

static void
append (const StrataInstruction *instruction, gpointer instructions)
{
  g_array_append_vals (instructions, instruction, 1);
}

void
strata_binary_disassemble (StrataBinary *self, guint64 start, guint64 end, GArray *instructions)
{
  walk (self, start, end, TRUE, append, instructions);
}

void
strata_binary_decode (StrataBinary *self, guint64 start, guint64 end, StrataInstructionFunc func, gpointer data)
{
  walk (self, start, end, FALSE, func, data);
}

/* Opening the disassembler costs far more than one instruction, and many stacks share a call. */
const char *
strata_binary_find_callee (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  gpointer callee;

  if (g_hash_table_lookup_extended (self->callees, GSIZE_TO_POINTER (offset), NULL, &callee))
    return callee;

  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  strata_binary_disassemble (self, offset, offset + 1, instructions);

  const StrataInstruction *call = (const StrataInstruction *) instructions->data;
  callee = instructions->len > 0 && call->is_branch && call->target_is_import ? (gpointer) call->target : NULL;
  g_hash_table_insert (self->callees, GSIZE_TO_POINTER (offset), callee);
  return callee;
}

guint64
strata_binary_find_call_start (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  StrataSymbol function = strata_binary_find_function (self, offset);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  gpointer start;

  if (function.end - function.start <= LARGEST_SEARCHED_FUNCTION
      && g_hash_table_add (self->decoded, GSIZE_TO_POINTER (function.start)))
    strata_binary_disassemble (self, function.start, function.end, instructions);
  for (guint i = 0; i < instructions->len; i++)
    {
      const StrataInstruction *call = &g_array_index (instructions, StrataInstruction, i);

      if (call->is_branch)
        g_hash_table_insert (self->calls, GSIZE_TO_POINTER (call->offset + call->size - 1),
                             GSIZE_TO_POINTER (call->offset));
    }
  return g_hash_table_lookup_extended (self->calls, GSIZE_TO_POINTER (offset), NULL, &start) ? GPOINTER_TO_SIZE (start)
                                                                                             : offset;
}
