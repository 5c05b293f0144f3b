#include "record/arch/machine-code.h"

#include "symbols/x86-length.h"

/* libelf searches a list of all the pages that it has read, so they must be few. */
#define PAGE 65536
#define LONGEST_CALL 7 /* without prefixes */

struct _StrataMachineCode
{
  Elf *elf;
  GArray *segments;  /* GElf_Phdr; the executable ones */
  GHashTable *pages; /* address → Elf_Data, which libelf owns, or NULL if it cannot be read */
};

StrataMachineCode *
strata_machine_code_new (Elf *elf)
{
  StrataMachineCode *self = g_new (StrataMachineCode, 1);
  GElf_Phdr segment;

  *self = (StrataMachineCode){ elf, g_array_new (FALSE, FALSE, sizeof segment), g_hash_table_new (NULL, NULL) };
  for (int i = 0; i < G_MAXUINT16 && gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      g_array_append_val (self->segments, segment);
  return self;
}

void
strata_machine_code_free (StrataMachineCode *self)
{
  g_array_unref (self->segments);
  g_hash_table_unref (self->pages);
  g_free (self);
}

gboolean
strata_machine_code_get_address (const StrataMachineCode *self, guint64 file_offset, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (file_offset - segment->p_offset < segment->p_filesz)
        {
          *address = file_offset - segment->p_offset + segment->p_vaddr;
          return TRUE;
        }
    }
  return FALSE;
}

static const GElf_Phdr *
find_segment (const StrataMachineCode *self, guint64 address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (address - segment->p_vaddr < segment->p_filesz)
        return segment;
    }
  return NULL;
}

static const Elf_Data *
get_page (StrataMachineCode *self, const GElf_Phdr *segment, guint64 start)
{
  gpointer key = GSIZE_TO_POINTER (segment->p_vaddr + start), page;

  if (!g_hash_table_lookup_extended (self->pages, key, NULL, &page))
    {
      page = elf_getdata_rawchunk (self->elf, (gint64) (segment->p_offset + start),
                                   MIN (PAGE, segment->p_filesz - start), ELF_T_BYTE);
      g_hash_table_insert (self->pages, key, page);
    }
  return page;
}

gsize
strata_machine_code_read (StrataMachineCode *self, guint64 address, guint8 *bytes, gsize size)
{
  const GElf_Phdr *segment = find_segment (self, address);
  gsize done = 0;

  while (segment != NULL && done < size)
    {
      guint64 position = address + done - segment->p_vaddr, within = position % PAGE;
      const Elf_Data *page = position < segment->p_filesz ? get_page (self, segment, position - within) : NULL;

      if (page == NULL || within >= page->d_size)
        break;

      gsize length = MIN (size - done, page->d_size - within);
      memcpy (bytes + done, (const guint8 *) page->d_buf + within, length);
      done += length;
    }
  return done;
}

gboolean
strata_machine_code_matches (StrataMachineCode *self, guint64 address, const char *pattern)
{
  guint8 bytes[16];
  gsize length = (strlen (pattern) + 1) / 3;

  g_assert (length <= sizeof bytes);
  if (strata_machine_code_read (self, address, bytes, length) != length)
    return FALSE;
  for (gsize i = 0; i < length; i++)
    if (pattern[3 * i] != '.'
        && bytes[i] != g_ascii_xdigit_value (pattern[3 * i]) * 16 + g_ascii_xdigit_value (pattern[3 * i + 1]))
      return FALSE;
  return TRUE;
}

/* The tail of another instruction can look like a call. So a direct call must lead to code, and one through a
 * structure must read an aligned pointer. */
static gboolean
is_call (const StrataMachineCode *self, const guint8 *bytes, guint length, guint64 end)
{
  guint mode = bytes[1] >> 6, operation = bytes[1] >> 3 & 7;
  gint32 distance;

  if (bytes[0] == 0xe8 && length == 5)
    {
      memcpy (&distance, bytes + 1, sizeof distance);
      return find_segment (self, end + (gint64) distance) != NULL;
    }
  if (bytes[0] != 0xff || operation != 2 || strata_x86_measure_instruction (bytes, length, TRUE) != length)
    return FALSE;
  return mode == 0 || mode == 3 || bytes[length - (mode == 1 ? 1 : 4)] % 8 == 0;
}

gboolean
strata_machine_code_follows_call (StrataMachineCode *self, guint64 address)
{
  guint8 bytes[LONGEST_CALL];

  for (guint length = 2; length <= LONGEST_CALL; length++)
    if (strata_machine_code_read (self, address - length, bytes, length) == length
        && is_call (self, bytes, length, address))
      return TRUE;
  return FALSE;
}
