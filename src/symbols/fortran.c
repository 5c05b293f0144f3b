/* Fortran's symbols: solve_ for an external procedure, MAIN__ for the program, step.0 for a contained procedure, and
 * gfortran's __mesh_MOD_refine for one in a module. Each can go on with the suffix of a clone, such as ._omp_fn.0. */
#include "symbols/binary-private.h"
#include "symbols/source-names.h"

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
  StrataAnswer answer = strata_binary_is_in_fortran_unit (self, offset);
  if (answer != STRATA_UNKNOWN)
    return answer;
  if (self->uses_fortran_runtime == STRATA_UNKNOWN)
    self->uses_fortran_runtime = strata_binary_imports_prefix (self, "_gfortran_");
  return self->uses_fortran_runtime;
}

static char *
respell (const char *symbol)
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
  g_autofree char *respelt = is_fortran && format != STRATA_NAMES_MANGLED ? respell (symbol) : NULL;

  return strata_demangle (respelt != NULL ? respelt : symbol, format);
}
