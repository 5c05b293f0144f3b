/* Works out the rule for code without unwind information, such as PLT stubs and musl, by following its instructions
 * to a return. */
#pragma once

#include "record/arch/frame-rule.h"
#include "record/arch/machine-code.h"

/* @address is the start of an instruction, or the last byte of a call or a system call. The kind is UNKNOWN if no way
 * to a return is found. */
StrataFrameRule strata_return_path_find_rule (StrataMachineCode *code, guint64 address);
