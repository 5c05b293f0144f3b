#include "symbols/stubs.h"

#include "symbols/binary-private.h"

/* An instruction starts at each multiple of this within the table. */
#define ALIGNMENT 16
/* A multiple of ALIGNMENT that no stub is longer than. */
#define REACH G_GUINT64_CONSTANT (32)

G_STATIC_ASSERT (REACH % ALIGNMENT == 0);

StrataSymbol
strata_binary_find_stub (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  StrataSymbol table = strata_binary_find_function (self, offset), stub = { table.start, table.end, NULL, TRUE };
  g_autoptr (GArray) code = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  guint64 aligned = (offset - table.start) / ALIGNMENT * ALIGNMENT, run_start = 0;
  const char *import = NULL;
  gboolean has_left = TRUE;

  g_assert (table.is_stub);
  strata_binary_disassemble (self, table.start + aligned - MIN (aligned, REACH), MIN (offset + 2 * REACH, table.end),
                             code);
  /* A stub begins with the run of instructions that reads its slot. */
  for (guint i = 0; i < code->len; i++)
    {
      const StrataInstruction *instruction = &g_array_index (code, StrataInstruction, i);

      if (instruction->flow == STRATA_FLOW_PADDING)
        continue;
      run_start = has_left ? instruction->offset : run_start;
      has_left = instruction->flow == STRATA_FLOW_LEAVES;
      if (!instruction->target_is_import || !instruction->has_memory_operand)
        continue;
      if (run_start > offset)
        {
          stub.end = run_start;
          break;
        }
      stub.start = run_start;
      import = instruction->target;
    }

  g_autofree char *name = import != NULL ? g_strconcat (import, STRATA_STUB_SUFFIX, NULL) : NULL;
  stub.name = name != NULL ? g_string_chunk_insert_const (self->stub_names, name) : NULL;
  return stub;
}
