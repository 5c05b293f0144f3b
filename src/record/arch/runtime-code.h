/* Recognizes the code of C libraries and of Go with which a stack or a signal's frame begins, where no unwind
 * information says so. Each function gives the kind of rule, which is UNKNOWN for any other code. */
#pragma once

#include "record/arch/frame-rule.h"
#include "record/arch/machine-code.h"

/* For a program's entry point, which is @entry, and what contexts, goroutines and signal handlers return to. */
StrataRuleKind strata_runtime_code_recognize (StrataMachineCode *code, guint64 entry, guint64 address);
/* For the calls that start main and threads in musl. Ask only about code from which no return was found. */
StrataRuleKind strata_runtime_code_recognize_start (StrataMachineCode *code, guint64 address);
/* For the function of Go's runtime with the symbol @name. */
StrataRuleKind strata_runtime_code_recognize_go (const char *name);
