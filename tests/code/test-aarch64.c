/* The words are what llvm-mc assembles from the text beside them. */
#include "symbols/aarch64-code.h"

#define HERE G_GUINT64_CONSTANT (0x10000ff0)
#define THIS_PAGE G_GUINT64_CONSTANT (0x10000000)

static StrataInstruction
inspect (guint32 word, StrataReferences *references)
{
  StrataInstruction instruction = { .address = HERE, .size = 4 };

  for (guint i = 0; i < 4; i++)
    instruction.bytes[i] = word >> 8 * i & 0xff;
  references->destination = references->slot = 0;
  strata_aarch64_inspect (&instruction, references);
  return instruction;
}

static void
test_flow (void)
{
  static const struct
  {
    guint32 word;
    gboolean is_branch;
    StrataFlow flow;
    guint64 destination;
  } cases[] = {
    { 0x17fffffe, TRUE, STRATA_FLOW_LEAVES, HERE - 8 },           /* b .-8 */
    { 0x15ffffff, TRUE, STRATA_FLOW_LEAVES, HERE + 0x7fffffc },   /* b .+0x7fffffc */
    { 0x96000000, TRUE, STRATA_FLOW_CALLS, HERE - 0x8000000 },    /* bl .-0x8000000 */
    { 0x54ffffe1, TRUE, STRATA_FLOW_CONTINUES, HERE - 4 },        /* b.ne .-4 */
    { 0xb4000803, TRUE, STRATA_FLOW_CONTINUES, HERE + 0x100 },    /* cbz x3, .+0x100 */
    { 0x35800003, TRUE, STRATA_FLOW_CONTINUES, HERE - 0x100000 }, /* cbnz w3, .-0x100000 */
    { 0x361bffe1, TRUE, STRATA_FLOW_CONTINUES, HERE + 0x7ffc },   /* tbz w1, #3, .+0x7ffc */
    { 0xb7ffffa1, TRUE, STRATA_FLOW_CONTINUES, HERE - 12 },       /* tbnz x1, #63, .-12 */
    { 0xd63f0100, TRUE, STRATA_FLOW_CALLS },                      /* blr x8 */
    { 0xd73f0822, TRUE, STRATA_FLOW_CALLS },                      /* blraa x1, x2 */
    { 0xd61f0220, TRUE, STRATA_FLOW_LEAVES },                     /* br x17 */
    { 0xd71f0822, TRUE, STRATA_FLOW_LEAVES },                     /* braa x1, x2 */
    { 0xd65f03c0, TRUE, STRATA_FLOW_LEAVES },                     /* ret */
    { 0xd65f0bff, TRUE, STRATA_FLOW_LEAVES },                     /* retaa */
    { 0xd4207d00, FALSE, STRATA_FLOW_LEAVES },                    /* brk #1000 */
    { 0xd4000001, FALSE, STRATA_FLOW_CONTINUES },                 /* svc #0 */
    { 0xd503201f, FALSE, STRATA_FLOW_PADDING },                   /* nop */
    { 0xd503245f, FALSE, STRATA_FLOW_CONTINUES },                 /* bti c */
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      StrataReferences references = { 0 };
      StrataInstruction instruction = inspect (cases[i].word, &references);

      g_assert_cmpint (instruction.is_branch, ==, cases[i].is_branch);
      g_assert_cmpint (instruction.flow, ==, cases[i].flow);
      g_assert_cmphex (references.destination, ==, cases[i].destination);
      g_assert_false (instruction.has_memory_operand);
    }
}

static void
test_memory_operands (void)
{
  static const struct
  {
    guint32 word;
    gboolean has_memory_operand;
  } cases[] = {
    { 0xf9400020, TRUE },  /* ldr x0, [x1] */
    { 0xa9ba7bfd, TRUE },  /* stp x29, x30, [sp, #-96]! */
    { 0x58000040, TRUE },  /* ldr x0, .+8 */
    { 0x885ffc20, TRUE },  /* ldaxr w0, [x1] */
    { 0x4c407800, TRUE },  /* ld1 {v0.4s}, [x0] */
    { 0xa540a000, TRUE },  /* ld1w {z0.s}, p0/z, [x0] */
    { 0xe5e0e000, TRUE },  /* st1d {z0.d}, p0, [x0] */
    { 0xe1000000, TRUE },  /* ldr za[w12, 0], [x0] */
    { 0x91006210, FALSE }, /* add x16, x16, #24 */
    { 0x5fa01800, FALSE }, /* fmla s0, s0, v0.s[3] */
    { 0x65820020, FALSE }, /* fadd z0.s, z1.s, z2.s */
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (inspect (cases[i].word, &(StrataReferences){ 0 }).has_memory_operand, ==,
                     cases[i].has_memory_operand);
}

static void
test_slot_is_reached_in_two_steps (void)
{
  static const struct
  {
    guint32 first, second;
    guint64 slot;
  } cases[] = {
    { 0xf0000090, 0xf9400e11, THIS_PAGE + 0x13000 + 24 },  /* adrp x16, 0x13000; ldr x17, [x16, #24] */
    { 0xb0ffffe0, 0xb94ffc01, THIS_PAGE - 0x3000 + 4092 }, /* adrp x0, -0x3000; ldr w1, [x0, #4092] */
    { 0xb0ffffe0, 0x39401c01, THIS_PAGE - 0x3000 + 7 },    /* the same; ldrb w1, [x0, #7] */
    { 0xb0ffffe0, 0x3dc00801, THIS_PAGE - 0x3000 + 32 },   /* the same; ldr q1, [x0, #32] */
    { 0xb0ffffe0, 0xfd401001, THIS_PAGE - 0x3000 + 32 },   /* the same; ldr d1, [x0, #32] */
    { 0xb0ffffe0, 0xf9400e11, 0 },                         /* the same; ldr x17, [x16, #24] */
    { 0xd503201f, 0xb94ffc01, 0 },                         /* nop; ldr w1, [x0, #4092] */
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      StrataReferences references = { 0 };

      inspect (cases[i].first, &references);
      inspect (cases[i].second, &references);
      g_assert_cmphex (references.slot, ==, cases[i].slot);
      /* By now the register may hold something else. */
      inspect (cases[i].second, &references);
      g_assert_cmphex (references.slot, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/aarch64/flow", test_flow);
  g_test_add_func ("/aarch64/memory-operands", test_memory_operands);
  g_test_add_func ("/aarch64/slot-is-reached-in-two-steps", test_slot_is_reached_in_two_steps);
  return g_test_run ();
}
