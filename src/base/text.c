#include "base/text.h"

gsize
strata_text_measure_bom (const char *text)
{
  static const char mark[] = "\xef\xbb\xbf";

  return g_str_has_prefix (text, mark) ? strlen (mark) : 0;
}

char *
strata_text_from_bytes (const char *bytes)
{
  GString *text = g_string_new (NULL);
  const char *invalid;

  while (!g_utf8_validate (bytes, -1, &invalid))
    {
      g_string_append_len (text, bytes, invalid - bytes);
      g_string_append_printf (text, "\\x%02x", (guchar) *invalid);
      bytes = invalid + 1;
    }
  return g_string_free (g_string_append (text, bytes), FALSE);
}

static char *
escape (const char *text, const char *also)
{
  GString *escaped = g_string_new (NULL);

  for (const guchar *p = (const guchar *) text; *p != '\0'; p++)
    if (*p == '\n' || *p == '\t')
      g_string_append (escaped, *p == '\n' ? "\\n" : "\\t");
    else if (*p < 0x20 || *p == 0x7f)
      g_string_append_printf (escaped, "\\x%02x", *p);
    else if (p[0] == 0xc2 && p[1] >= 0x80 && p[1] < 0xa0) /* the C1 controls, which terminals obey too */
      g_string_append_printf (escaped, "\\xc2\\x%02x", *++p);
    else if (strchr (also, *p) != NULL)
      g_string_append_printf (escaped, "\\%c", *p);
    else
      g_string_append_c (escaped, (char) *p);
  return g_string_free (escaped, FALSE);
}

char *
strata_text_one_line (const char *text)
{
  const guchar *p = (const guchar *) text;

  while (*p >= 0x20 && *p != 0x7f && (*p != 0xc2 || p[1] >= 0xa0))
    p++;
  return *p == '\0' ? g_memdup2 (text, (const char *) p + 1 - text) : escape (text, "");
}

char *
strata_text_quote (const char *text)
{
  g_autofree char *escaped = escape (text, "'\\");

  return g_strconcat ("'", escaped, "'", NULL);
}

gboolean
strata_text_contains (const char *text, const char *folded)
{
  if (text == NULL)
    return FALSE;

  g_autofree char *own = g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);

  return strstr (own, folded) != NULL;
}
