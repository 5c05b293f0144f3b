/* Machine code as text, for x86 and AArch64. Any thread may call these. */
#pragma once

#include "symbols/binary.h"

#define STRATA_LONGEST_INSTRUCTION 16

typedef enum
{
  STRATA_FLOW_CONTINUES, /* it can go on to the next instruction, as a conditional jump does */
  STRATA_FLOW_CALLS,
  STRATA_FLOW_LEAVES,  /* it never does */
  STRATA_FLOW_PADDING, /* it fills the space between functions */
} StrataFlow;

typedef struct
{
  guint64 offset;
  guint64 address;
  guint size;
  guint8 bytes[STRATA_LONGEST_INSTRUCTION];
  char mnemonic[32]; /* "" for an instruction that the disassembler does not know, or for bytes that are none */
  char operands[160];
  gboolean is_well_formed; /* its encoding is one of x86, even if it has no mnemonic */
  StrataFlow flow;
  guint64 destination; /* the offset that it calls or jumps to directly, or 0 */
  /* The function that it calls or jumps into, or the import whose address it reads. Raw; NULL if there is none. */
  const char *target;
  guint64 target_offset; /* from the start of that function */
  gboolean target_is_import;
  gboolean is_branch; /* a call, jump or return */
  gboolean has_memory_operand;
} StrataInstruction;

typedef void (*StrataInstructionFunc) (const StrataInstruction *instruction, gpointer data);

gboolean strata_binary_can_disassemble (StrataBinary *self);
/* Appends the StrataInstruction that start from @start up to @end, as far as the file reaches. */
void strata_binary_disassemble (StrataBinary *self, guint64 start, guint64 end, GArray *instructions);

/* Passes the same instructions to @func one by one, without their targets. Needs no symbols. */
void strata_binary_decode (StrataBinary *self, guint64 start, guint64 end, StrataInstructionFunc func, gpointer data);

/* The start of the call instruction whose last byte is at @offset, as where a return address was stepped back by one;
 * otherwise @offset. Decodes each function once. */
guint64 strata_binary_find_call_start (StrataBinary *self, guint64 offset);

typedef enum
{
  STRATA_INSTRUCTION_MEMORY, /* only moves data to or from memory; arithmetic on a memory operand is arithmetic */
  STRATA_INSTRUCTION_BRANCH,
  STRATA_INSTRUCTION_SCALAR_FLOAT,
  STRATA_INSTRUCTION_VECTOR_FLOAT,
  STRATA_INSTRUCTION_VECTOR_INTEGER,
  STRATA_INSTRUCTION_INTEGER,
  STRATA_INSTRUCTION_MOVE,
  STRATA_INSTRUCTION_OTHER,
  STRATA_INSTRUCTION_UNKNOWN,
  STRATA_N_INSTRUCTION_CLASSES
} StrataInstructionClass;

/* Pass these to _(). */
extern const char *const strata_instruction_class_titles[STRATA_N_INSTRUCTION_CLASSES];

StrataInstructionClass strata_instruction_classify (const StrataBinary *binary, const StrataInstruction *instruction);
