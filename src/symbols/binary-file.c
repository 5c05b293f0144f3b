#include "symbols/binary-file.h"

#include <glib/gi18n-lib.h>

StrataBinaryFile *
strata_binary_file_open (const char *path, GError **error)
{
  g_autoptr (StrataHeldFile) held = strata_held_file_new (path, error);
  g_autoptr (StrataElf) file = held != NULL ? strata_elf_open (held) : NULL;
  size_t n_headers = 0;

  if (file == NULL)
    {
      if (held != NULL)
        g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Not an ELF file"));
      return NULL;
    }

  StrataBinaryFile *self = g_new0 (StrataBinaryFile, 1);
  self->held = g_steal_pointer (&held);
  self->is_whole = file->is_whole;
  self->build_id = strata_elf_dup_build_id (file);
  gelf_getehdr (file->elf, &self->header);
  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  elf_getphdrnum (file->elf, &n_headers);
  for (int i = 0; i < (int) MIN (n_headers, G_MAXUINT16); i++)
    {
      GElf_Phdr segment;

      if (gelf_getphdr (file->elf, i, &segment) != NULL && segment.p_type == PT_LOAD)
        g_array_append_val (self->segments, segment);
    }
  return self;
}

void
strata_binary_file_free (StrataBinaryFile *self)
{
  strata_held_file_free (self->held);
  g_array_unref (self->segments);
  g_free (self->build_id);
  g_free (self->archive);
  g_free (self->debug_path);
  g_free (self->recorded_path);
  g_free (self);
}

void
strata_binary_file_warn (const StrataBinaryFile *self, const char *code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (self->warnings != NULL)
    strata_warnings_add (self->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, code, "%s", message);
}

const char *
strata_binary_file_get_shown_path (const StrataBinaryFile *self)
{
  return self->recorded_path != NULL ? self->recorded_path : strata_held_file_get_path (self->held);
}

void
strata_binary_file_warn_of_loss (const StrataBinaryFile *self, const StrataHeldFile *file)
{
  strata_binary_file_warn (
      self, STRATA_BINARY_WARNING "unreadable",
      _ ("“%s” has changed or gone since it was opened, so names, lines or instructions are missing."),
      strata_held_file_get_path (file));
}

StrataElf *
strata_binary_file_read (const StrataBinaryFile *self, const StrataHeldFile *file)
{
  StrataElf *reading = file != NULL ? strata_elf_open (file) : NULL;

  if (file != NULL && reading == NULL)
    strata_binary_file_warn_of_loss (self, file);
  return reading;
}

guint64
strata_binary_file_get_address (const StrataBinaryFile *self, guint64 offset)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (offset - segment->p_offset < segment->p_filesz)
        return offset - segment->p_offset + segment->p_vaddr;
    }
  return offset;
}

gboolean
strata_binary_file_get_offset (const StrataBinaryFile *self, guint64 address, guint64 *offset)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (address - segment->p_vaddr < segment->p_filesz)
        {
          *offset = address - segment->p_vaddr + segment->p_offset;
          return TRUE;
        }
    }
  return FALSE;
}
