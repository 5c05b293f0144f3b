#include "record/arch/cfi-rule.h"

#include <dwarf.h>

/* DWARF's numbers for x86-64. */
#define REGISTER_BX 3
#define REGISTER_FP 6
#define REGISTER_SP 7
#define REGISTER_RETURN 16

static StrataFrameRule
make_rule (StrataRuleKind kind, Dwarf_Word offset)
{
  if ((gint64) offset != (gint32) offset)
    return (StrataFrameRule){ .kind = STRATA_RULE_DEAD_END };
  return (StrataFrameRule){ .kind = kind, .offset = (gint32) offset };
}

static StrataFrameRule
convert_frame_address (const Dwarf_Op *ops, size_t n_ops)
{
  if (n_ops == 1 && ops[0].atom == DW_OP_bregx && ops[0].number == REGISTER_SP)
    return make_rule (STRATA_RULE_FROM_SP, ops[0].number2);
  if (n_ops == 1 && ops[0].atom == DW_OP_bregx && ops[0].number == REGISTER_FP)
    return make_rule (STRATA_RULE_FROM_FP, ops[0].number2);
  if (n_ops == 1 && ops[0].atom == DW_OP_bregx && ops[0].number == REGISTER_BX)
    return make_rule (STRATA_RULE_FROM_BX, ops[0].number2);
  if (n_ops == 2 && ops[0].atom == DW_OP_breg6 && ops[1].atom == DW_OP_deref)
    return make_rule (STRATA_RULE_REALIGNED, ops[0].number);
  /* OpenSSL's assembly code has this. */
  if (n_ops == 3 && ops[0].atom == DW_OP_breg7 && ops[1].atom == DW_OP_deref && ops[2].atom == DW_OP_plus_uconst
      && ops[2].number == 8)
    return make_rule (STRATA_RULE_SAVED_SP, ops[0].number);
  if (n_ops > 2 && ops[0].atom == DW_OP_breg7 && ops[1].atom == DW_OP_breg16)
    return make_rule (STRATA_RULE_UNKNOWN, 0);
  return make_rule (STRATA_RULE_DEAD_END, 0);
}

static int
find_slot (Dwarf_Frame *frame, int number)
{
  Dwarf_Op room[3], *ops;
  size_t n_ops;

  if (dwarf_frame_register (frame, number, room, &ops, &n_ops) != 0)
    return STRATA_SLOT_LOST;
  /* libdw calls rbx undefined, rather than unchanged, where the file says nothing about it. */
  if (n_ops == 0)
    return STRATA_SLOT_UNCHANGED;
  if (n_ops == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst
      && (gint64) ops[1].number >= STRATA_LOWEST_SLOT && (gint64) ops[1].number < 0)
    return (int) ops[1].number;
  return STRATA_SLOT_LOST;
}

StrataFrameRule
strata_cfi_find_rule (Dwarf_CFI *cfi, guint64 address)
{
  g_autofree Dwarf_Frame *frame = NULL;
  bool is_signal;
  Dwarf_Op *ops;
  size_t n_ops;

  if (cfi == NULL || dwarf_cfi_addrframe (cfi, address, &frame) != 0)
    return make_rule (STRATA_RULE_UNKNOWN, 0);
  dwarf_frame_info (frame, NULL, NULL, &is_signal);
  if (is_signal)
    return make_rule (STRATA_RULE_SIGNAL, 0);

  int return_slot = find_slot (frame, REGISTER_RETURN);
  if (return_slot == STRATA_SLOT_UNCHANGED)
    return make_rule (STRATA_RULE_OUTERMOST, 0);
  if (return_slot != -8 || dwarf_frame_cfa (frame, &ops, &n_ops) != 0)
    return make_rule (STRATA_RULE_DEAD_END, 0);

  StrataFrameRule rule = convert_frame_address (ops, n_ops);
  rule.saved_fp = rule.kind == STRATA_RULE_REALIGNED ? STRATA_SLOT_UNCHANGED : find_slot (frame, REGISTER_FP);
  rule.saved_bx = find_slot (frame, REGISTER_BX);
  return rule;
}
