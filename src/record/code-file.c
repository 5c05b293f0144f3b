#include "record/code-file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* DWARF's numbers for x86-64. */
#define REGISTER_FP 6
#define REGISTER_SP 7
#define REGISTER_RETURN 16

static void
code_file_free (gpointer data)
{
  StrataCodeFile *self = data;

  if (self->cfi != NULL)
    dwarf_cfi_end (self->cfi);
  elf_end (self->elf);
  if (self->fd >= 0)
    close (self->fd);
  g_hash_table_unref (self->rules);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

GHashTable *
strata_code_files_new (void)
{
  elf_version (EV_CURRENT);
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, code_file_free);
}

static char *
read_build_id (Elf *elf)
{
  const void *bytes;
  gssize length = elf != NULL ? dwelf_elf_gnu_build_id (elf, &bytes) : 0;
  GString *text = g_string_new (NULL);

  for (gssize i = 0; i < length; i++)
    g_string_append_printf (text, "%02x", ((const guchar *) bytes)[i]);
  return g_string_free (text, length <= 0);
}

/* Every process has the same one. */
static Elf *
open_vdso (void)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) getauxval (AT_SYSINFO_EHDR);

  if (header == NULL)
    return NULL;
  return elf_memory ((char *) header, header->e_shoff + (gsize) header->e_shnum * header->e_shentsize);
}

static StrataCodeFile *
code_file_new (const char *path)
{
  StrataCodeFile *self = g_new0 (StrataCodeFile, 1);

  self->path = g_strdup (path);
  self->rules = g_hash_table_new (NULL, NULL);
  self->fd = path[0] == '/' ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  /* Not mapped, because a file that is overwritten in place would then crash the recorder. */
  if (self->fd >= 0)
    self->elf = elf_begin (self->fd, ELF_C_READ, NULL);
  self->build_id = read_build_id (self->elf);
  if (g_str_equal (path, "[vdso]"))
    self->elf = open_vdso ();
  return self;
}

StrataCodeFile *
strata_code_files_get (GHashTable *files, const char *path)
{
  g_autofree char *resolved = path[0] == '/' ? realpath (path, NULL) : NULL;
  struct stat status = { 0 };
  g_autofree char *key = NULL;
  StrataCodeFile *file;

  if (resolved != NULL && stat (resolved, &status) == 0)
    path = resolved;
  key = g_strdup_printf ("%lu %ld.%ld %s", status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, path);
  file = g_hash_table_lookup (files, key);
  if (file == NULL)
    {
      file = code_file_new (path);
      g_hash_table_insert (files, g_steal_pointer (&key), file);
    }
  return file;
}

static gboolean
find_address (Elf *elf, guint64 offset, Dwarf_Addr *address)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
      {
        *address = offset - segment.p_offset + segment.p_vaddr;
        return TRUE;
      }
  return FALSE;
}

static StrataFrameRule
convert_frame_address (const Dwarf_Op *ops, size_t n_ops, Dwarf_Addr address)
{
  if (n_ops == 1 && ops[0].atom == DW_OP_bregx && ops[0].number == REGISTER_SP)
    return (StrataFrameRule){ .kind = STRATA_RULE_FROM_SP, .offset = (gint32) ops[0].number2 };
  if (n_ops == 1 && ops[0].atom == DW_OP_bregx && ops[0].number == REGISTER_FP)
    return (StrataFrameRule){ .kind = STRATA_RULE_FROM_FP, .offset = (gint32) ops[0].number2 };
  if (n_ops == 2 && ops[0].atom == DW_OP_breg6 && ops[1].atom == DW_OP_deref)
    return (StrataFrameRule){ .kind = STRATA_RULE_REALIGNED, .offset = (gint32) ops[0].number };
  /* An entry of the PLT: it has pushed a word once it is so far into its 16 bytes. */
  if (n_ops == 9 && ops[0].atom == DW_OP_breg7 && ops[1].atom == DW_OP_breg16)
    return (StrataFrameRule){ .kind = STRATA_RULE_FROM_SP,
                              .offset = (int) (address % 16) >= ops[4].atom - DW_OP_lit0 ? 16 : 8 };
  return (StrataFrameRule){ .kind = STRATA_RULE_DEAD_END };
}

static StrataFrameRule
convert_frame (Dwarf_Frame *frame, Dwarf_Addr address)
{
  StrataFrameRule rule = { .kind = STRATA_RULE_DEAD_END };
  Dwarf_Op room[3], *ops;
  bool is_signal;
  size_t n_ops;

  dwarf_frame_info (frame, NULL, NULL, &is_signal);
  if (is_signal)
    return (StrataFrameRule){ .kind = STRATA_RULE_SIGNAL };
  if (dwarf_frame_register (frame, REGISTER_RETURN, room, &ops, &n_ops) != 0)
    return rule;
  if (n_ops == 0)
    return (StrataFrameRule){ .kind = STRATA_RULE_OUTERMOST };
  if (ops[0].atom == DW_OP_call_frame_cfa && dwarf_frame_cfa (frame, &ops, &n_ops) == 0)
    rule = convert_frame_address (ops, n_ops, address);
  if (dwarf_frame_register (frame, REGISTER_FP, room, &ops, &n_ops) == 0 && n_ops == 2
      && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
    rule.saved_fp = (gint16) ops[1].number;
  return rule;
}

static StrataFrameRule
read_rule (StrataCodeFile *self, guint64 offset)
{
  g_autofree Dwarf_Frame *frame = NULL;
  Dwarf_Addr address;

  if (!self->has_read_cfi && self->elf != NULL)
    self->cfi = dwarf_getcfi_elf (self->elf);
  self->has_read_cfi = TRUE;
  /* Code without unwind tables, such as Go's or what is generated at run time, keeps a frame pointer. */
  if (self->cfi == NULL || !find_address (self->elf, offset, &address)
      || dwarf_cfi_addrframe (self->cfi, address, &frame) != 0)
    return (StrataFrameRule){ .kind = STRATA_RULE_FROM_FP, .offset = 16, .saved_fp = -16 };
  return convert_frame (frame, address);
}

StrataFrameRule
strata_code_file_get_rule (StrataCodeFile *self, guint64 offset)
{
  StrataFrameRule rule = { .bits = GPOINTER_TO_SIZE (g_hash_table_lookup (self->rules, GSIZE_TO_POINTER (offset))) };

  if (rule.kind == STRATA_RULE_UNKNOWN)
    {
      rule = read_rule (self, offset);
      g_hash_table_insert (self->rules, GSIZE_TO_POINTER (offset), GSIZE_TO_POINTER (rule.bits));
    }
  return rule;
}
