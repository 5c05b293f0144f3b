#include "symbols/decoder.h"

#include "base/input.h"
#include "symbols/aarch64-code.h"
#include "symbols/x86-length.h"

#include <capstone.h>
#include <unistd.h>

#if CS_API_MAJOR < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#endif

typedef struct
{
  guint machine;
  cs_arch arch;
  cs_mode mode;
  guint shortest;
  void (*inspect) (csh handle, const cs_insn *decoded, StrataInstruction *instruction, StrataReferences *references);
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

static gboolean
is_x86_branch (csh handle, const cs_insn *decoded)
{
  static const guint groups[] = { CS_GRP_JUMP, CS_GRP_CALL, CS_GRP_RET, CS_GRP_BRANCH_RELATIVE };

  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    if (cs_insn_group (handle, decoded, groups[i]))
      return TRUE;
  return FALSE;
}

static void
inspect_x86 (csh handle, const cs_insn *decoded, StrataInstruction *instruction, StrataReferences *references)
{
  instruction->is_branch = is_x86_branch (handle, decoded);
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
inspect_aarch64 (csh handle, const cs_insn *decoded, StrataInstruction *instruction, StrataReferences *references)
{
  strata_aarch64_inspect (instruction, references);
}

static const Architecture architectures[] = {
  { EM_X86_64, CS_ARCH_X86, CS_MODE_64, 1, inspect_x86 },
  { EM_386, CS_ARCH_X86, CS_MODE_32, 1, inspect_x86 },
  { EM_AARCH64, CS_ARCH_AARCH64, CS_MODE_ARM, 4, inspect_aarch64 },
};

static const Architecture *
find_architecture (const StrataBinaryFile *binary)
{
  for (guint i = 0; i < G_N_ELEMENTS (architectures); i++)
    if (architectures[i].machine == binary->header.e_machine)
      return &architectures[i];
  return NULL;
}

struct _StrataDecoder
{
  const StrataBinaryFile *binary;
  const Architecture *architecture;
  int fd;
  csh handle;
  cs_insn *decoded; /* NULL until the handle is open */
};

/* Capstone fills some of its tables on first use, without a lock. This lock is recursive, because naming an
 * instruction's target can start a second decoder. */
static GRecMutex capstone_lock;

gboolean
strata_decoder_supports (const StrataBinaryFile *binary)
{
  return find_architecture (binary) != NULL;
}

StrataDecoder *
strata_decoder_new (const StrataBinaryFile *binary)
{
  g_autoptr (StrataDecoder) self = g_new (StrataDecoder, 1);

  g_rec_mutex_lock (&capstone_lock);
  *self = (StrataDecoder){ binary, find_architecture (binary), strata_held_file_open (binary->held) };
  if (self->fd < 0)
    strata_binary_file_warn_of_loss (binary, binary->held);
  if (self->fd < 0 || self->architecture == NULL
      || cs_open (self->architecture->arch, self->architecture->mode, &self->handle) != CS_ERR_OK)
    return NULL;
  cs_option (self->handle, CS_OPT_DETAIL, CS_OPT_ON);
  if (self->architecture->arch == CS_ARCH_X86)
    cs_option (self->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  self->decoded = cs_malloc (self->handle);
  return g_steal_pointer (&self);
}

void
strata_decoder_free (StrataDecoder *self)
{
  if (self->decoded != NULL)
    {
      cs_free (self->decoded, 1);
      cs_close (&self->handle);
    }
  if (self->fd >= 0)
    close (self->fd);
  g_rec_mutex_unlock (&capstone_lock);
  g_free (self);
}

/* Capstone 4 mixes up the index registers of some AVX-512 instructions, swaps the operands of VPMOVM2D and related
 * ones, and overlooks the prefix that turns RDSEED into RDPID. */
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

gboolean
strata_decoder_decode (StrataDecoder *self, guint64 offset, StrataInstruction *instruction,
                       StrataReferences *references)
{
  *instruction = (StrataInstruction){ offset, strata_binary_file_get_address (self->binary, offset) };
  references->destination = references->slot = 0;

  const Architecture *architecture = self->architecture;
  size_t available = strata_input_read (self->fd, offset, instruction->bytes, sizeof instruction->bytes);
  const uint8_t *code = instruction->bytes;
  uint64_t address = instruction->address;
  guint length = architecture->arch == CS_ARCH_X86
                     ? strata_x86_measure_instruction (code, available, architecture->mode == CS_MODE_64)
                     : 0;

  instruction->size = length > 0 ? length : MIN (architecture->shortest, available);
  instruction->is_well_formed = length > 0;
  /* If Capstone finds another length, it has mistaken an instruction that it does not know for one that it knows. */
  if (available > 0 && cs_disasm_iter (self->handle, &code, &available, &address, self->decoded)
      && (length == 0 || (length == self->decoded->size && !is_misread_x86 (self->decoded))))
    {
      instruction->size = self->decoded->size;
      g_strlcpy (instruction->mnemonic, self->decoded->mnemonic, sizeof instruction->mnemonic);
      g_strlcpy (instruction->operands, self->decoded->op_str, sizeof instruction->operands);
      architecture->inspect (self->handle, self->decoded, instruction, references);
      if (references->destination != 0)
        strata_binary_file_get_offset (self->binary, references->destination, &instruction->destination);
    }
  return instruction->size > 0;
}
