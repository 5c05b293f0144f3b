#include "symbols/demangle.h"

#include "base/text.h"

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* Cuts "f(int) const" down to "f", but leaves "f (<libc.so.6>)" and "operator()" alone. */
static void
cut_parameters (char *name)
{
  char *end = strrchr (name, ')');
  guint depth = 0;

  if (end == NULL || strpbrk (end, ":>}") != NULL)
    return;
  for (char *at = end; at > name; at--)
    {
      depth += (*at == ')') - (*at == '(');
      if (depth > 0)
        continue;
      if (at[-1] != ' ' && !(at - name >= 8 && g_str_has_prefix (at - 8, "operator()")))
        *at = '\0';
      return;
    }
}

char *
strata_demangle (const char *name, StrataNameFormat format)
{
  gboolean is_mangled = g_str_has_prefix (name, "_Z") || g_str_has_prefix (name, "_R");
  int options = DMGL_AUTO | DMGL_ANSI | (format == STRATA_NAMES_LONG ? DMGL_PARAMS : 0);
  g_autofree char *plain = is_mangled && format != STRATA_NAMES_MANGLED ? cplus_demangle (name, options) : NULL;
  char *text = strata_text_from_bytes (plain != NULL ? plain : name);

  if (plain == NULL && format == STRATA_NAMES_SHORT)
    cut_parameters (text);
  return text;
}
