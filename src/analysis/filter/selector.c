#include "analysis/filter/selector.h"

#include <glib/gi18n-lib.h>

static gboolean
parse_number (char *text, guint64 *number)
{
  return g_ascii_string_to_unsigned (g_strstrip (text), 10, 0, G_MAXUINT64, number, NULL);
}

static gboolean
append_range (GString *expression, const char *property, const char *range)
{
  g_auto (GStrv) ends = g_strsplit (range, "-", 2);
  guint64 first, last;

  if (ends[0] == NULL || !parse_number (ends[0], &first) || !parse_number (ends[ends[1] != NULL], &last)
      || first > last)
    return FALSE;
  if (first == last)
    g_string_append_printf (expression, "%s == %" G_GUINT64_FORMAT, property, first);
  else
    g_string_append_printf (expression, "(%s >= %" G_GUINT64_FORMAT " && %s <= %" G_GUINT64_FORMAT ")", property, first,
                            property, last);
  return TRUE;
}

static gboolean
append_list (GString *expression, const char *property, char *list)
{
  g_auto (GStrv) ranges = g_strsplit (g_strstrip (list), ",", -1);

  if (g_ascii_strcasecmp (list, "all") == 0)
    {
      g_string_append (expression, "TRUE");
      return TRUE;
    }
  for (guint i = 0; ranges[i] != NULL; i++)
    if (!append_range (g_string_append (expression, i > 0 ? " || " : ""), property, ranges[i]))
      return FALSE;
  return ranges[0] != NULL;
}

/* "LIST" or "EXPERIMENTS:LIST". */
static gboolean
append_part (GString *expression, const char *property, char *part)
{
  char *colon = strchr (part, ':');

  if (colon == NULL)
    return append_list (expression, property, part);

  *colon = '\0';
  gboolean valid = append_list (g_string_append (expression, "(("), "EXPID", part)
                   && append_list (g_string_append (expression, ") && ("), property, colon + 1);
  g_string_append (expression, "))");
  return valid;
}

char *
strata_filter_from_selector (const char *property, const char *list, GError **error)
{
  g_autoptr (GString) expression = g_string_new (NULL);
  g_auto (GStrv) parts = g_strsplit (list, "+", -1);
  gboolean valid = parts[0] != NULL;

  for (guint i = 0; valid && parts[i] != NULL; i++)
    valid = append_part (g_string_append (expression, i > 0 ? " || " : ""), property, parts[i]);
  if (valid)
    return g_string_free (g_steal_pointer (&expression), FALSE);

  g_autofree char *shown = g_utf8_make_valid (list, -1);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("“%s” is not a list. Write “all”, numbers such as 1,3-5, or a list for each process: 1:2,3+2:all."),
               shown);
  return NULL;
}
