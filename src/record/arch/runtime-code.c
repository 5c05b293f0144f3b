#include "record/arch/runtime-code.h"

#include "record/arch/stack-effect.h"

#define LONGEST_ENTRY 128

/* The code at an entry point runs straight on, aligns the stack, and then makes a call. A library's entry point can be
 * any function, which does not. */
static gboolean
is_in_entry (StrataMachineCode *code, guint64 entry, guint64 address)
{
  gboolean has_aligned = FALSE;
  StrataStackEffect effect;

  if (entry == 0 || address - entry >= LONGEST_ENTRY)
    return FALSE;
  for (guint64 at = entry; at - entry < LONGEST_ENTRY; at += effect.size)
    {
      if (!strata_stack_effect_decode (code, at, &effect) || !strata_stack_effect_continues (&effect))
        break;
      has_aligned |= strata_stack_effect_overwrites (&effect, STRATA_REGISTER_SP);
      if (has_aligned && effect.kind == STRATA_EFFECT_CALL)
        return address < at + effect.size;
    }
  return FALSE;
}

static gboolean
returns_from_signal (StrataMachineCode *code, guint64 address)
{
  /* mov $SYS_rt_sigreturn, %rax; syscall */
  static const char pattern[] = "48 c7 c0 0f 00 00 00 0f 05";

  return strata_machine_code_matches (code, address, pattern)
         || strata_machine_code_matches (code, address - 7, pattern)
         || (strata_machine_code_matches (code, address + 1, pattern)
             && !strata_machine_code_matches (code, address, "c3"));
}

StrataRuleKind
strata_runtime_code_recognize (StrataMachineCode *code, guint64 entry, guint64 address)
{
  if (returns_from_signal (code, address))
    return STRATA_RULE_SIGNAL;
  if (is_in_entry (code, entry, address)
      /* glibc's __start_context, with and without endbr64: mov %rbx, %rsp; mov (%rsp), %rdi */
      || strata_machine_code_matches (code, address + 1, "48 89 dc 48 8b 3c 24")
      || strata_machine_code_matches (code, address + 1, "f3 0f 1e fa 48 89 dc 48 8b 3c 24")
      /* runtime.goexit, between its padding: nop; call; nop */
      || strata_machine_code_matches (code, address - 1, "cc 90 e8 .. .. .. .. 90 cc"))
    return STRATA_RULE_OUTERMOST;
  return STRATA_RULE_UNKNOWN;
}

static gboolean
returns_to_exit (StrataMachineCode *code, guint64 return_address)
{
  /* Each calls through a pointer, and passes the result straight to a way of exiting. */
  static const char *const endings[] = {
    "89 c7 e8",                /* main */
    "48 89 c7 e8",             /* a POSIX thread */
    "48 63 f8 e8",             /* a C11 thread */
    "89 c7 31 c0 b0 3c 0f 05", /* clone */
  };

  if (strata_machine_code_matches (code, return_address - 5, "e8"))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (strata_machine_code_matches (code, return_address, endings[i]))
      return TRUE;
  return FALSE;
}

StrataRuleKind
strata_runtime_code_recognize_start (StrataMachineCode *code, guint64 address)
{
  StrataStackEffect effect;

  if (!strata_machine_code_follows_call (code, address + 1))
    return STRATA_RULE_UNKNOWN;
  if (returns_to_exit (code, address + 1))
    return STRATA_RULE_OUTERMOST;
  /* The call before that of main runs the constructors. */
  for (guint64 at = address + 1; at - address < LONGEST_ENTRY; at += effect.size)
    if (!strata_stack_effect_decode (code, at, &effect) || !strata_stack_effect_continues (&effect))
      break;
    else if (effect.kind == STRATA_EFFECT_CALL)
      return returns_to_exit (code, at + effect.size) ? STRATA_RULE_OUTERMOST : STRATA_RULE_UNKNOWN;
  return STRATA_RULE_UNKNOWN;
}

StrataRuleKind
strata_runtime_code_recognize_go (const char *name)
{
  static const struct
  {
    const char *name;
    StrataRuleKind kind;
  } functions[] = {
    { "runtime.goexit", STRATA_RULE_OUTERMOST },
    { "runtime.rt0_go", STRATA_RULE_OUTERMOST },
    { "runtime.mstart", STRATA_RULE_OUTERMOST },
    { "runtime.mcall", STRATA_RULE_OUTERMOST },
    /* Their callers are on another stack, which their unwind information does not say. */
    { "runtime.systemstack", STRATA_RULE_DEAD_END },
    { "runtime.morestack", STRATA_RULE_DEAD_END },
    { "runtime.asmcgocall", STRATA_RULE_DEAD_END },
  };

  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_has_prefix (name, functions[i].name))
      {
        const char *rest = name + strlen (functions[i].name);

        if (*rest == '\0' || g_str_equal (rest, ".abi0"))
          return functions[i].kind;
      }
  return STRATA_RULE_UNKNOWN;
}
