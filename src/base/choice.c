#include "base/choice.h"

gconstpointer
strata_choice_find (gconstpointer table, const char *id, const char *message, GError **error)
{
  g_autofree char *wanted = g_strstrip (g_strdup (id));
  g_autoptr (GString) ids = g_string_new (NULL);

  for (const char *const *const *row = table; *row != NULL; row++)
    {
      if (g_ascii_strcasecmp (**row, wanted) == 0)
        return *row;
      g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", **row);
    }
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, message, id, ids->str);
  return NULL;
}
