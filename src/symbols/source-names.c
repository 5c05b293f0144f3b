#include "symbols/source-names.h"

#include "symbols/binary-private.h"

/* Fortran's symbols are solve_ for an external procedure, MAIN__ for the program, step.0 for a contained procedure, and
 * gfortran's __mesh_MOD_refine for one in a module. Each can end in the suffix of a clone, such as ._omp_fn.0. */
#define MODULE_MARK "_MOD_"
#define MAIN "MAIN__"

gboolean
strata_is_module_symbol (const char *symbol)
{
  return g_str_has_prefix (symbol, "__") && g_ascii_islower (symbol[2]) && strstr (symbol + 2, MODULE_MARK) != NULL;
}

/* What follows the procedure's name: the suffix of a clone or a stub. */
static const char *
find_suffix (const char *symbol)
{
  return symbol + strcspn (symbol, ".@");
}

static gboolean
is_main (const char *symbol)
{
  return g_str_has_prefix (symbol, MAIN) && find_suffix (symbol) == symbol + strlen (MAIN);
}

static gboolean
is_external (const char *symbol)
{
  return g_ascii_islower (*symbol) && find_suffix (symbol)[-1] == '_'
         && symbol + strspn (symbol, G_CSET_a_2_z G_CSET_DIGITS "_") == find_suffix (symbol);
}

static gboolean
is_contained (const char *symbol)
{
  const char *suffix = find_suffix (symbol);

  return g_ascii_islower (*symbol) && suffix[0] == '.' && g_ascii_isdigit (suffix[1]);
}

gboolean
strata_binary_is_fortran (StrataBinary *self, guint64 offset, const char *symbol)
{
  if (strata_is_module_symbol (symbol) || is_main (symbol))
    return TRUE;
  if (!is_external (symbol) && !is_contained (symbol))
    return FALSE;

  STRATA_LOCK_BINARY (self);
  StrataAnswer answer = strata_dwarf_index_is_in_fortran_unit (strata_binary_get_dwarf_index (self), offset);
  if (answer != STRATA_UNKNOWN)
    return answer;
  if (self->uses_fortran_runtime == STRATA_UNKNOWN)
    self->uses_fortran_runtime =
        strata_dynamic_symbols_import_prefix (strata_binary_get_dynamic_symbols (self), "_gfortran_");
  return self->uses_fortran_runtime;
}

static char *
spell_fortran (const char *symbol)
{
  const char *suffix = find_suffix (symbol);

  if (strata_is_module_symbol (symbol))
    {
      const char *mark = strstr (symbol + 2, MODULE_MARK);

      return g_strdup_printf ("%.*s::%s", (int) (mark - symbol - 2), symbol + 2, mark + strlen (MODULE_MARK));
    }
  if (is_main (symbol))
    return g_strconcat ("MAIN", suffix, NULL);
  if (is_contained (symbol))
    return g_strdup_printf ("%.*s%s", (int) (suffix - symbol), symbol, find_suffix (suffix + 1));
  return is_external (symbol) ? g_strdup_printf ("%.*s%s", (int) (suffix - symbol - 1), symbol, suffix)
                              : g_strdup (symbol);
}

char *
strata_spell_symbol (const char *symbol, gboolean is_fortran, StrataNameFormat format)
{
  g_autofree char *fortran = is_fortran && format != STRATA_NAMES_MANGLED ? spell_fortran (symbol) : NULL;

  return strata_demangle (fortran != NULL ? fortran : symbol, format);
}

gboolean
strata_binary_find_named (StrataBinary *self, const char *name, StrataSymbol *found)
{
  STRATA_LOCK_BINARY (self);
  const GArray *entries = strata_binary_get_symbol_table (self)->entries;

  for (guint format = 0; format < STRATA_N_NAME_FORMATS; format++)
    for (guint i = 0; i < entries->len; i++)
      {
        const StrataTableEntry *entry = &g_array_index (entries, StrataTableEntry, i);
        g_autofree char *spelling =
            strata_spell_symbol (entry->name, strata_binary_is_fortran (self, entry->start, entry->name), format);

        if (!g_str_equal (spelling, name))
          continue;
        *found = strata_binary_find_function (self, entry->start);
        if (found->name != NULL)
          return TRUE;
      }
  return FALSE;
}
