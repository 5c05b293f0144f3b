#include "output/gprofng/files.h"

#include "base/units.h"

void
strata_gprofng_folder_append (const StrataGprofngFolder *self, const char *file, gconstpointer bytes, gsize size,
                              gsize n_zeros)
{
  g_autofree char *name = g_build_filename (self->name, file, NULL);

  strata_pending_folder_append (self->folder, name, bytes, size, n_zeros);
}

StrataGprofngPackets *
strata_gprofng_packets_new (const StrataGprofngFolder *folder, const char *file)
{
  StrataGprofngPackets *self = g_new (StrataGprofngPackets, 1);

  self->folder = folder;
  self->file = file;
  self->n_used = 0;
  return self;
}

/* Readers skip the zeros after a block's last packet. */
static void
write_block (StrataGprofngPackets *self)
{
  strata_gprofng_folder_append (self->folder, self->file, self->block, self->n_used,
                                self->n_used > 0 ? sizeof self->block - self->n_used : 0);
  self->n_used = 0;
}

gpointer
strata_gprofng_packets_add (StrataGprofngPackets *self, guint16 type, gsize size)
{
  size = (size + 7) / 8 * 8;
  g_assert_cmpuint (size, <=, G_MAXUINT16);
  if (self->n_used + size > sizeof self->block)
    write_block (self);

  guint8 *packet = memset ((guint8 *) self->block + self->n_used, 0, size);
  const guint16 header[] = { size, type };
  self->n_used += size;
  return memcpy (packet, header, sizeof header);
}

void
strata_gprofng_packets_close (StrataGprofngPackets *self)
{
  write_block (self);
  g_free (self);
}

void
strata_gprofng_append_text (GString *xml, const char *text)
{
  for (const guchar *byte = (const guchar *) text; *byte != '\0'; byte++)
    if (*byte < ' ' || *byte > '~' || strchr ("<>&\"'%", *byte) != NULL)
      g_string_append_printf (xml, "%%%02x%%", *byte);
    else
      g_string_append_c (xml, (char) *byte);
}

void
strata_gprofng_append_attribute (GString *xml, const char *key, const char *value)
{
  if (value == NULL)
    return;
  g_string_append_printf (xml, " %s=\"", key);
  strata_gprofng_append_text (xml, value);
  g_string_append_c (xml, '"');
}

void
strata_gprofng_append_time (GString *xml, const char *key, gint64 ns)
{
  ns = MAX (ns, 0);
  g_string_append_printf (xml, " %s=\"%" G_GINT64_FORMAT ".%09d\"", key, ns / STRATA_SECOND,
                          (int) (ns % STRATA_SECOND));
}
