/* Steps through stacks that are written out by hand. */
#include "record/arch/unwind-table.h"

#define BASE 0x1000

static const guint64 stack[32] = { 10, 11, 12, 13, BASE + 80, 55, [9] = 98, 99, [15] = 15, 16, [20] = 20, 21 };
static guint n_fetches;

static bool
fetch_word (StrataStackMemory *memory, uint64_t address)
{
  n_fetches++;
  if (address - BASE > sizeof stack - 8)
    return false;
  *memory = (StrataStackMemory){ address, 8, (const char *) stack + (address - BASE), fetch_word };
  return true;
}

static gboolean
step (StrataFrameRule rule, StrataRegisters *registers)
{
  n_fetches = 0;
  return strata_frame_step (rule, &(StrataStackMemory){ .fetch = fetch_word }, registers);
}

static void
assert_step (StrataFrameRule rule, StrataRegisters from, StrataRegisters to)
{
  g_assert_true (step (rule, &from));
  g_assert_cmpmem (&from, sizeof from, &to, sizeof to);
}

static void
test_saved_registers (void)
{
  StrataFrameRule rule = { .kind = STRATA_RULE_FROM_SP, .offset = 24, .saved_fp = -16, .saved_bx = -24 };

  assert_step (rule, (StrataRegisters){ 1, BASE }, (StrataRegisters){ 11, BASE + 24, 11, 10 });
  rule.kind = STRATA_RULE_FROM_BX;
  assert_step (rule, (StrataRegisters){ 1, BASE, 0, BASE + 8 }, (StrataRegisters){ 12, BASE + 32, 12, 11 });
  assert_step (STRATA_RULE_FOR_UNKNOWN_CODE, (StrataRegisters){ 1, BASE, BASE + 8, 7 },
               (StrataRegisters){ 11, BASE + 24, 11, 0 });
}

static void
test_stored_stack_pointer (void)
{
  assert_step ((StrataFrameRule){ .kind = STRATA_RULE_SAVED_SP, .offset = 32 }, (StrataRegisters){ 1, BASE, 6, 7 },
               (StrataRegisters){ 98, BASE + 88, 6, 7 });
  assert_step ((StrataFrameRule){ .kind = STRATA_RULE_REALIGNED, .offset = -8 },
               (StrataRegisters){ 1, BASE, BASE + 40, 7 }, (StrataRegisters){ 97, BASE + 80, 55, 7 });
}

static void
test_signal (void)
{
  assert_step ((StrataFrameRule){ .kind = STRATA_RULE_SIGNAL }, (StrataRegisters){ 1, BASE },
               (StrataRegisters){ 21, 20, 15, 16 });
}

static void
test_epilogue_reads_nothing_below_the_stack (void)
{
  StrataFrameRule rule = { .kind = STRATA_RULE_FROM_SP, .offset = 8, .saved_fp = -16, .saved_bx = -24 };

  assert_step (rule, (StrataRegisters){ 1, BASE + 16, 6, 7 }, (StrataRegisters){ 11, BASE + 24, 6, 7 });
  g_assert_cmpuint (n_fetches, ==, 1);
}

static void
test_unknown_frame_pointer_reads_nothing (void)
{
  g_assert_false (step (STRATA_RULE_FOR_UNKNOWN_CODE, &(StrataRegisters){ 1, BASE }));
  g_assert_false (step ((StrataFrameRule){ .kind = STRATA_RULE_REALIGNED }, &(StrataRegisters){ 1, BASE }));
  g_assert_cmpuint (n_fetches, ==, 0);
}

static void
test_fixed_window (void)
{
  StrataStackMemory memory = { BASE, 16, (const char *) stack };
  StrataFrameRule rule = { .kind = STRATA_RULE_FROM_SP, .offset = 16 };
  StrataRegisters registers = { 1, BASE };

  g_assert_true (strata_frame_step (rule, &memory, &registers));
  g_assert_false (strata_frame_step (rule, &memory, &registers));
  g_assert_cmpuint (registers.sp, ==, BASE + 16);
}

static void
ask_everywhere (Elf *elf, gsize size)
{
  g_autoptr (StrataUnwindTable) table = strata_unwind_table_new (elf);
  guint64 fp;

  for (guint64 offset = 0; offset < size; offset += size / 200)
    {
      g_assert_cmpuint (strata_unwind_table_get_rule (table, offset).kind, !=, STRATA_RULE_UNKNOWN);
      if (strata_unwind_table_find_frame_pointer (table, offset, BASE, &fp))
        g_assert_cmpuint (fp, >=, BASE);
      strata_unwind_table_follows_call (table, offset);
    }
}

static void
test_damaged_files (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *whole = NULL;
  gsize size;

  ask_everywhere (NULL, 1000);
  elf_version (EV_CURRENT);
  g_assert_true (g_file_get_contents ("/bin/true", &whole, &size, NULL));
  for (guint round = 0; round < 30; round++)
    {
      gsize kept = round % 3 == 0 ? (gsize) g_rand_int_range (random, 1, (gint32) size) : size;
      g_autofree char *image = g_memdup2 (whole, kept);

      for (guint i = 0; i < 200; i++)
        image[g_rand_int_range (random, 0, (gint32) kept)] = (char) g_rand_int (random);

      Elf *elf = elf_memory (image, kept);
      ask_everywhere (elf, size);
      elf_end (elf);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rules/saved-registers", test_saved_registers);
  g_test_add_func ("/rules/stored-stack-pointer", test_stored_stack_pointer);
  g_test_add_func ("/rules/signal", test_signal);
  g_test_add_func ("/rules/epilogue-reads-nothing-below-the-stack", test_epilogue_reads_nothing_below_the_stack);
  g_test_add_func ("/rules/unknown-frame-pointer-reads-nothing", test_unknown_frame_pointer_reads_nothing);
  g_test_add_func ("/rules/fixed-window", test_fixed_window);
  g_test_add_func ("/rules/damaged-files", test_damaged_files);
  return g_test_run ();
}
