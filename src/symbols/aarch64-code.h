/* Reads the flow and the references of an AArch64 instruction from its bits. Capstone's account of them, with its
 * names, aliases and kinds of operand, differs from version to version. */
#pragma once

#include "symbols/records.h"

/* Takes the instruction's address and its four bytes, and sets its flow, is_branch and has_memory_operand. */
void strata_aarch64_inspect (StrataInstruction *instruction, StrataReferences *references);
