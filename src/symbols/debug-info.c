#include "symbols/debug-info.h"

#include "symbols/binary-private.h"

void
strata_binary_find_positions (StrataBinary *self, guint64 offset, GArray *positions)
{
  STRATA_LOCK_BINARY (self);

  strata_dwarf_index_find_positions (strata_binary_get_dwarf_index (self), offset, positions);
  g_assert (positions->len > 0);
}

StrataUnitInfo
strata_binary_find_unit (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);

  return strata_dwarf_index_find_unit (strata_binary_get_dwarf_index (self), offset);
}

GArray *
strata_binary_list_unit_functions (StrataBinary *self, guint64 offset)
{
  STRATA_LOCK_BINARY (self);
  g_autoptr (GArray) ranges = strata_dwarf_index_list_unit_code (strata_binary_get_dwarf_index (self), offset);
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));
  guint64 done = 0;

  for (guint i = 0; i < ranges->len; i++)
    {
      const StrataSymbol *range = &g_array_index (ranges, StrataSymbol, i);

      for (done = MAX (done, range->start); done < range->end;)
        {
          StrataSymbol function = strata_binary_find_function (self, done);

          if (function.name != NULL)
            g_array_append_val (functions, function);
          done = MAX (function.end, done + 1);
        }
    }
  return functions;
}
