#include "symbols/instructions.h"

#include "symbols/binary-private.h"
#include "symbols/decoder.h"

#include <fnmatch.h>
#include <glib/gi18n-lib.h>

#define LARGEST_SEARCHED_FUNCTION (256 * 1024)

gboolean
strata_binary_can_disassemble (StrataBinary *self)
{
  return strata_decoder_supports (self->file);
}

guint64
strata_binary_find_call_start (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  StrataSymbol function = strata_binary_find_function (self, offset);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  gpointer start;

  if (function.end - function.start <= LARGEST_SEARCHED_FUNCTION
      && g_hash_table_add (self->decoded_functions, GSIZE_TO_POINTER (function.start)))
    strata_binary_disassemble (self, function.start, function.end, instructions);
  for (guint i = 0; i < instructions->len; i++)
    {
      const StrataInstruction *call = &g_array_index (instructions, StrataInstruction, i);

      if (call->is_branch)
        g_hash_table_insert (self->call_starts, GSIZE_TO_POINTER (call->offset + call->size - 1),
                             GSIZE_TO_POINTER (call->offset));
    }
  return g_hash_table_lookup_extended (self->call_starts, GSIZE_TO_POINTER (offset), NULL, &start)
             ? GPOINTER_TO_SIZE (start)
             : offset;
}

const char *const strata_instruction_class_titles[] = {
  N_ ("Load and Store"),        N_ ("Branch"),         N_ ("Scalar Floating Point"),
  N_ ("Vector Floating Point"), N_ ("Vector Integer"), N_ ("Integer"),
  N_ ("Register Move"),         N_ ("Other"),          N_ ("Not Decoded"),
};

/* Patterns are those of fnmatch() with its extensions. The first rule that matches decides. */
typedef struct
{
  const char *mnemonic;
  const char *operands;
  StrataInstructionClass kind;
} Rule;

#define X86_VECTOR "*%[xyz]mm*"

static const Rule x86_rules[] = {
  { "@(nop*|endbr*|syscall|int*|ud2|hlt|pause|?fence|cpuid|rdtsc*|vzero*)", "*", STRATA_INSTRUCTION_OTHER },
  { "@(push*|pop?([wlq])|leave*|prefetch*|?(rep* )@(stos|lods)*|rep* movs*)", "*", STRATA_INSTRUCTION_MEMORY },
  { "@(?(v)mov*|v?(p)@(broadcast|gather|scatter|maskmov)*|f?(i)@(ld|st)*)", "*", STRATA_INSTRUCTION_MOVE },
  { "?(v)p*", X86_VECTOR, STRATA_INSTRUCTION_VECTOR_INTEGER },
  { "@(*s[sd]|*s[sd]2*|*2s[sd]*)", X86_VECTOR, STRATA_INSTRUCTION_SCALAR_FLOAT },
  { "@(*p[sd]*|*f128|*f[36][24]x?)", X86_VECTOR, STRATA_INSTRUCTION_VECTOR_FLOAT },
  { "*", X86_VECTOR, STRATA_INSTRUCTION_VECTOR_INTEGER },
  { "f*", "*", STRATA_INSTRUCTION_SCALAR_FLOAT },
  { NULL },
};

#define AARCH64_VECTOR "*v+([0-9]).*"

static const Rule aarch64_rules[] = {
  { "@(nop|hint|svc|brk|d[ms]b|isb|mrs|msr|yield)", "*", STRATA_INSTRUCTION_OTHER },
  { "@(ld*|st*|prf*)", "*", STRATA_INSTRUCTION_MEMORY },
  { "?([fsu])mov*", "*", STRATA_INSTRUCTION_MOVE },
  { "@(f*|[su]cvtf)", AARCH64_VECTOR, STRATA_INSTRUCTION_VECTOR_FLOAT },
  { "@(f*|[su]cvtf)", "*", STRATA_INSTRUCTION_SCALAR_FLOAT },
  { "*", AARCH64_VECTOR, STRATA_INSTRUCTION_VECTOR_INTEGER },
  { NULL },
};

StrataInstructionClass
strata_instruction_classify (const StrataBinary *binary, const StrataInstruction *instruction)
{
  if (*instruction->mnemonic == '\0')
    return STRATA_INSTRUCTION_UNKNOWN;
  if (instruction->is_branch)
    return STRATA_INSTRUCTION_BRANCH;

  for (const Rule *rule = binary->file->header.e_machine == EM_AARCH64 ? aarch64_rules : x86_rules; rule->mnemonic;
       rule++)
    if (fnmatch (rule->mnemonic, instruction->mnemonic, FNM_EXTMATCH) == 0
        && fnmatch (rule->operands, instruction->operands, FNM_EXTMATCH) == 0)
      return rule->kind == STRATA_INSTRUCTION_MOVE && instruction->has_memory_operand ? STRATA_INSTRUCTION_MEMORY
                                                                                      : rule->kind;
  return STRATA_INSTRUCTION_INTEGER;
}
