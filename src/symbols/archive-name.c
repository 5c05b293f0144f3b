#include "symbols/archive-name.h"

#define HASH_LENGTH 11
#define LONGEST_BASE_NAME 243

static void
append_hash (GString *name, const char *text, gsize length)
{
  static const char alphabet[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
  guint64 crc = 0;

  for (gsize i = 0; i < length; i++)
    {
      crc ^= (guint64) (guchar) text[i] << 56;
      for (guint bit = 0; bit < 8; bit++)
        crc = crc << 1 ^ (crc >> 63 ? 0x807 : 0);
    }
  g_string_append_c (name, '_');
  for (guint i = 0; i < HASH_LENGTH; i++, crc >>= 6)
    g_string_append_c (name, alphabet[crc & 63]);
}

char *
strata_archive_name (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *base = slash != NULL ? slash + 1 : path;
  GString *name = g_string_new (base);
  gboolean too_long = name->len > LONGEST_BASE_NAME;

  if (too_long)
    g_string_truncate (name, LONGEST_BASE_NAME - HASH_LENGTH - 1);
  append_hash (name, slash != NULL ? path : "./", slash != NULL ? (gsize) (base - path) : 2);
  if (too_long)
    append_hash (name, base, strlen (base));
  return g_string_free (name, FALSE);
}
