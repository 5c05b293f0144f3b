/* Finds where call instructions start, and sorts instructions into classes. Any thread may call these. */
#pragma once

#include "symbols/binary.h"

gboolean strata_binary_can_disassemble (StrataBinary *self);
/* If a call instruction has its last byte at @offset, returns its start; otherwise returns @offset. A return address
 * that was stepped back by one is such an offset. Decodes each function once. */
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
