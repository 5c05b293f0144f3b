#include "profile/input.h"
#include "symbols/binary-private.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

static gpointer
start_libelf (gpointer unused)
{
  elf_version (EV_CURRENT);
  return NULL;
}

static gboolean
lies_within (guint64 offset, guint64 length, guint64 size)
{
  return length == 0 || (offset <= size && length <= size - offset);
}

/* libelf takes a file that was cut for one that has no sections. */
static gboolean
is_whole (Elf *elf, const GElf_Ehdr *file, guint64 size)
{
  GElf_Shdr header;
  GElf_Phdr segment;

  if (!lies_within (file->e_shoff, (guint64) file->e_shnum * file->e_shentsize, size))
    return FALSE;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) == NULL
        || (header.sh_type != SHT_NOBITS && !lies_within (header.sh_offset, header.sh_size, size)))
      return FALSE;
  /* Only without sections, since a debug file keeps the segments of its binary. */
  for (int i = 0; file->e_shoff == 0 && i < file->e_phnum; i++)
    if (gelf_getphdr (elf, i, &segment) == NULL || !lies_within (segment.p_offset, segment.p_filesz, size))
      return FALSE;
  return TRUE;
}

StrataElf *
strata_elf_open (const char *path, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  guint64 size;
  int fd = strata_input_open (path, &size, error);

  if (fd < 0)
    return NULL;
  g_once (&once, start_libelf, NULL);

  g_autoptr (StrataElf) self = g_new0 (StrataElf, 1);
  GElf_Ehdr header;
  self->fd = fd;
  self->elf = elf_begin (fd, ELF_C_READ, NULL);
  if (self->elf == NULL || gelf_getehdr (self->elf, &header) == NULL)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Not an ELF file"));
      return NULL;
    }
  self->is_whole = is_whole (self->elf, &header, size);
  return g_steal_pointer (&self);
}

void
strata_elf_free (StrataElf *self)
{
  elf_end (self->elf);
  close (self->fd);
  g_free (self);
}

char *
strata_elf_dup_build_id (StrataElf *self)
{
  const void *bytes;
  gssize length = dwelf_elf_gnu_build_id (self->elf, &bytes);

  if (length <= 0)
    return NULL;

  GString *hex = g_string_new (NULL);
  for (gssize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", ((const guint8 *) bytes)[i]);
  return g_string_free (hex, FALSE);
}

Elf_Scn *
strata_elf_find_section (StrataElf *self, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

StrataBinary *
strata_binary_open (const char *path, GError **error)
{
  StrataElf *file = strata_elf_open (path, error);
  size_t n_headers = 0;

  if (file == NULL)
    return NULL;

  StrataBinary *self = g_new0 (StrataBinary, 1);
  g_rec_mutex_init (&self->lock);
  self->file = file;
  self->callees = g_hash_table_new (NULL, NULL);
  self->calls = g_hash_table_new (NULL, NULL);
  self->decoded = g_hash_table_new (NULL, NULL);
  self->path = g_strdup (path);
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
  g_clear_pointer (&self->imports, g_hash_table_unref);
  g_clear_pointer (&self->unwind_info, g_array_unref);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_clear_pointer (&self->debug_file, strata_elf_free);
  strata_elf_free (self->file);
  g_rec_mutex_clear (&self->lock);
  g_hash_table_unref (self->decoded);
  g_hash_table_unref (self->calls);
  g_hash_table_unref (self->callees);
  g_array_unref (self->segments);
  g_free (self->build_id);
  g_free (self->archive);
  g_free (self->recorded_path);
  g_free (self->path);
  g_free (self);
}

/* Remembers a failure too, so that it is reported once. */
typedef struct
{
  StrataObject object;
  gboolean download;
  StrataBinary *binary;
} Opening;

static gpointer
open_object (StrataProfile *profile, gpointer data)
{
  Opening *opening = g_memdup2 (data, sizeof (Opening));
  g_autoptr (GError) error = NULL;
  StrataBinary *self = opening->binary = strata_binary_open (opening->object.path, &error);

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
  return opening;
}

static void
opening_free (gpointer data)
{
  Opening *opening = data;

  g_clear_pointer (&opening->binary, strata_binary_free);
  g_free (opening);
}

static StrataBinary *
get_for_object (StrataProfile *profile, guint32 object, gboolean download)
{
  if (object >= profile->objects->len || strata_profile_get_object (profile, object)->path == NULL)
    return NULL;

  Opening wanted = { *strata_profile_get_object (profile, object), download };
  g_autofree char *key = g_strdup_printf ("binary %d %s", download, wanted.object.path);
  return ((Opening *) strata_profile_get_derived (profile, key, open_object, &wanted, opening_free))->binary;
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
  return self->file->is_whole;
}

const char *
strata_binary_get_build_id (StrataBinary *self)
{
  return self->build_id;
}
