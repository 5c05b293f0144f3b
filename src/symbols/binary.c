#include "symbols/binary-private.h"

#include <glib/gi18n-lib.h>

StrataBinary *
strata_binary_open (const char *path, GError **error)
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

  StrataBinary *self = g_new0 (StrataBinary, 1);
  g_rec_mutex_init (&self->lock);
  self->file = g_steal_pointer (&held);
  self->is_whole = file->is_whole;
  self->has_merging_linker = self->uses_fortran_runtime = STRATA_UNKNOWN;
  self->readings = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_elf_free);
  self->strings = g_string_chunk_new (256);
  self->merged = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->callees = g_hash_table_new (NULL, NULL);
  self->calls = g_hash_table_new (NULL, NULL);
  self->decoded = g_hash_table_new (NULL, NULL);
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
strata_binary_free (StrataBinary *self)
{
  g_clear_pointer (&self->debug_info, strata_debug_info_free);
  g_clear_pointer (&self->dynamic_symbols, strata_dynamic_symbols_free);
  g_clear_pointer (&self->wholes, g_hash_table_unref);
  g_clear_pointer (&self->unwind_info, g_array_unref);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_clear_pointer (&self->entries, g_array_unref);
  g_clear_pointer (&self->debug_file, strata_held_file_free);
  strata_held_file_free (self->file);
  g_ptr_array_unref (self->readings);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->merged);
  g_rec_mutex_clear (&self->lock);
  g_hash_table_unref (self->decoded);
  g_hash_table_unref (self->calls);
  g_hash_table_unref (self->callees);
  g_array_unref (self->segments);
  g_free (self->build_id);
  g_free (self->archive);
  g_free (self->recorded_path);
  g_free (self);
}

void
strata_binary_warn (StrataBinary *self, const char *code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (self->warnings != NULL)
    strata_warnings_add (self->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, code, "%s", message);
}

const char *
strata_binary_get_shown_path (const StrataBinary *self)
{
  return self->recorded_path != NULL ? self->recorded_path : strata_held_file_get_path (self->file);
}

void
strata_binary_warn_of_loss (StrataBinary *self, const StrataHeldFile *file)
{
  strata_binary_warn (self, STRATA_BINARY_WARNING "unreadable",
                      _ ("“%s” has changed or gone since it was opened, so names, lines or instructions are missing."),
                      strata_held_file_get_path (file));
}

StrataElf *
strata_binary_read (StrataBinary *self, const StrataHeldFile *file)
{
  StrataElf *reading = file != NULL ? strata_elf_open (file) : NULL;

  if (file != NULL && reading == NULL)
    strata_binary_warn_of_loss (self, file);
  return reading;
}

void
strata_binary_keep (StrataBinary *self, StrataElf *reading)
{
  if (reading == NULL)
    return;
  strata_elf_stop_reading (reading);
  g_ptr_array_add (self->readings, reading);
}

/* Remembers a failure too, so that it is reported once. */
typedef struct
{
  StrataObject object;
  gboolean download;
  StrataBinary *binary; /* the profile's, or NULL */
} Opening;

static gpointer
steal_binary (StrataProfile *profile, gpointer binary)
{
  return g_steal_pointer ((StrataBinary **) binary);
}

static gpointer
open_object (StrataProfile *profile, gpointer data)
{
  Opening *opening = g_memdup2 (data, sizeof (Opening));
  g_autoptr (GError) error = NULL;
  g_autoptr (StrataBinary) self = strata_binary_open (opening->object.path, &error);

  if (self == NULL)
    {
      strata_warnings_add (profile->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                           STRATA_BINARY_WARNING "unreadable",
                           _ ("The functions of “%s” have no names, because its file cannot be read: %s."),
                           opening->object.name, error->message);
      return opening;
    }
  self->warnings = profile->warnings;
  self->recorded_path = g_strdup (opening->object.recorded_path);
  self->archive = g_strdup (opening->object.archive);
  self->archive_only = profile->archive_only;
  self->download = opening->download;

  /* Each recording has its own copy of the C library, and one set of its symbols serves them all. Stripping keeps the
   * build id, but not the size. */
  g_autofree char *key = g_strdup_printf ("build %d %s %" G_GUINT64_FORMAT " %s", self->download,
                                          self->build_id != NULL ? self->build_id : opening->object.path,
                                          strata_held_file_get_size (self->file), strata_binary_get_shown_path (self));
  opening->binary = strata_profile_get_derived (profile, key, steal_binary, &self, (GDestroyNotify) strata_binary_free);
  return opening;
}

static StrataBinary *
get_for_object (StrataProfile *profile, guint32 object, gboolean download)
{
  if (object >= profile->objects->len || strata_profile_get_object (profile, object)->path == NULL)
    return NULL;

  Opening wanted = { *strata_profile_get_object (profile, object), download };
  g_autofree char *key = g_strdup_printf ("binary %d %s", download, wanted.object.path);
  return ((Opening *) strata_profile_get_derived (profile, key, open_object, &wanted, g_free))->binary;
}

StrataBinary *
strata_binary_for_object (StrataProfile *profile, guint32 object)
{
  return get_for_object (profile, object, FALSE);
}

StrataBinary *
strata_binary_for_object_with_downloads (StrataProfile *profile, guint32 object)
{
  return get_for_object (profile, object, !profile->archive_only);
}

guint64
strata_binary_get_address (StrataBinary *self, guint64 offset)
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
strata_binary_get_offset (StrataBinary *self, guint64 address, guint64 *offset)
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

gboolean
strata_binary_has_segment (StrataBinary *self, guint64 offset, guint64 size, guint64 page_size, gboolean whole)
{
  guint64 page = MAX (page_size, 1);

  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);
      guint64 start = segment->p_offset / page * page;
      guint64 end = (segment->p_offset + segment->p_filesz + page - 1) / page * page;
      gboolean inside = offset >= start && offset <= end && size <= end - offset;

      if ((segment->p_flags & PF_X) && inside && (!whole || size == end - start))
        return TRUE;
    }
  return FALSE;
}

gboolean
strata_binary_is_whole (StrataBinary *self)
{
  return self->is_whole;
}

const char *
strata_binary_get_build_id (StrataBinary *self)
{
  return self->build_id;
}
