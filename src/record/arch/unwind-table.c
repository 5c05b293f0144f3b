#include "record/arch/unwind-table.h"

#include "record/arch/cfi-rule.h"
#include "record/arch/frame-depth.h"
#include "record/arch/return-path.h"
#include "record/arch/runtime-code.h"
#include "symbols/debug-frame.h"
#include "symbols/eh-frame.h"

#ifdef __x86_64__
#define HOST_IS_SUPPORTED TRUE
#else
#define HOST_IS_SUPPORTED FALSE
#endif

/* Addresses whose unwind information is not to be believed. */
typedef struct
{
  StrataAddressRange range;
  StrataRuleKind kind; /* UNKNOWN to go by the instructions */
} Exception;

struct _StrataUnwindTable
{
  StrataElf file;     /* borrows the caller's Elf */
  GHashTable *rules;  /* file offset → StrataFrameRule */
  GHashTable *depths; /* file offset → the distance from sp to fp, or -1 */

  /* The rest is read on first use. */
  StrataMachineCode *code;
  gboolean is_foreign;
  gboolean is_go;
  guint64 entry;
  GArray *exceptions;
  Dwarf_CFI *eh_frame;
  gboolean has_sought_debug_frame;
  StrataDebugFrame debug_frame;
  GArray *functions; /* StrataAddressRange, from .eh_frame */
};

StrataUnwindTable *
strata_unwind_table_new (Elf *elf)
{
  StrataUnwindTable *self = g_new0 (StrataUnwindTable, 1);

  self->file = (StrataElf){ .fd = -1, .elf = elf };
  self->rules = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->depths = g_hash_table_new (NULL, NULL);
  return self;
}

void
strata_unwind_table_free (StrataUnwindTable *self)
{
  g_clear_pointer (&self->functions, g_array_unref);
  strata_debug_frame_clear (&self->debug_frame);
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  g_clear_pointer (&self->exceptions, g_array_unref);
  g_clear_pointer (&self->code, strata_machine_code_free);
  g_hash_table_unref (self->depths);
  g_hash_table_unref (self->rules);
  g_free (self);
}

/* Linkers describe their stubs wrongly in some layouts, and not at all in others. */
static void
add_stub_exceptions (StrataUnwindTable *self)
{
  static const char *const names[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
  GElf_Shdr header;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (strata_elf_find_section (&self->file, names[i], &header) != NULL)
      g_array_append_vals (self->exceptions, &(Exception){ { header.sh_addr, header.sh_size } }, 1);
}

static void
add_go_exceptions (StrataUnwindTable *self)
{
  GElf_Shdr header;
  GElf_Sym symbol;
  Elf_Data *symbols = elf_getdata (strata_elf_find_section (&self->file, ".symtab", &header), NULL);

  for (int i = 0; gelf_getsym (symbols, i, &symbol) != NULL; i++)
    {
      const char *name = elf_strptr (self->file.elf, header.sh_link, symbol.st_name);
      StrataRuleKind kind = name != NULL ? strata_runtime_code_recognize_go (name) : STRATA_RULE_UNKNOWN;

      if (kind != STRATA_RULE_UNKNOWN)
        g_array_append_vals (self->exceptions, &(Exception){ { symbol.st_value, symbol.st_size }, kind }, 1);
    }
}

/* Returns FALSE if the file has no x86-64 code at @file_offset. */
static gboolean
find_address (StrataUnwindTable *self, guint64 file_offset, guint64 *address)
{
  if (self->code == NULL)
    {
      GElf_Ehdr header;
      gboolean is_elf = gelf_getehdr (self->file.elf, &header) != NULL;

      self->code = strata_machine_code_new (self->file.elf);
      self->entry = is_elf ? header.e_entry : 0;
      self->is_foreign =
          !HOST_IS_SUPPORTED || (is_elf && (header.e_machine != EM_X86_64 || header.e_ident[EI_CLASS] != ELFCLASS64));
    }
  return !self->is_foreign && strata_machine_code_get_address (self->code, file_offset, address);
}

static const Exception *
find_exception (const StrataUnwindTable *self, guint64 address)
{
  for (guint i = 0; i < self->exceptions->len; i++)
    {
      const Exception *exception = &g_array_index (self->exceptions, Exception, i);

      if (address - exception->range.start < exception->range.size)
        return exception;
    }
  return NULL;
}

static StrataFrameRule
read_described_rule (StrataUnwindTable *self, guint64 address)
{
  if (self->exceptions == NULL)
    {
      self->exceptions = g_array_new (FALSE, FALSE, sizeof (Exception));
      add_stub_exceptions (self);
      self->is_go = strata_elf_find_section (&self->file, ".go.buildinfo", &(GElf_Shdr){ 0 }) != NULL;
      if (self->is_go)
        add_go_exceptions (self);
      self->eh_frame = dwarf_getcfi_elf (self->file.elf);
    }

  const Exception *exception = find_exception (self, address);
  if (exception != NULL)
    return (StrataFrameRule){ .kind = exception->kind };

  StrataFrameRule rule = strata_cfi_find_rule (self->eh_frame, address);
  if (rule.kind == STRATA_RULE_UNKNOWN)
    rule = (StrataFrameRule){ .kind = strata_runtime_code_recognize (self->code, self->entry, address) };
  if (rule.kind != STRATA_RULE_UNKNOWN)
    return rule;
  if (!self->has_sought_debug_frame)
    strata_debug_frame_init (&self->debug_frame, &self->file);
  self->has_sought_debug_frame = TRUE;
  rule = strata_cfi_find_rule (self->debug_frame.cfi, address);
  /* Go changes both registers, and does not say so. */
  if (self->is_go)
    rule.saved_fp = rule.saved_bx = STRATA_SLOT_LOST;
  return rule;
}

static StrataFrameRule
read_rule (StrataUnwindTable *self, guint64 file_offset)
{
  guint64 address;

  if (!find_address (self, file_offset, &address))
    return self->is_foreign ? (StrataFrameRule){ .kind = STRATA_RULE_DEAD_END } : STRATA_RULE_FOR_UNKNOWN_CODE;

  StrataFrameRule rule = read_described_rule (self, address);
  if (rule.kind == STRATA_RULE_UNKNOWN)
    rule = strata_return_path_find_rule (self->code, address);
  if (rule.kind == STRATA_RULE_UNKNOWN)
    rule = (StrataFrameRule){ .kind = strata_runtime_code_recognize_start (self->code, address) };
  return rule.kind != STRATA_RULE_UNKNOWN ? rule : STRATA_RULE_FOR_UNKNOWN_CODE;
}

StrataFrameRule
strata_unwind_table_get_rule (StrataUnwindTable *self, guint64 file_offset)
{
  StrataFrameRule *rule = g_hash_table_lookup (self->rules, GSIZE_TO_POINTER (file_offset));

  if (rule == NULL)
    {
      rule = g_new (StrataFrameRule, 1);
      *rule = read_rule (self, file_offset);
      g_hash_table_insert (self->rules, GSIZE_TO_POINTER (file_offset), rule);
    }
  return *rule;
}

static gboolean
find_symbol (StrataUnwindTable *self, const char *table, guint64 address, StrataAddressRange *function)
{
  GElf_Shdr header;
  Elf_Data *symbols = elf_getdata (strata_elf_find_section (&self->file, table, &header), NULL);
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (symbols, i, &symbol) != NULL; i++)
    if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC && address - symbol.st_value < symbol.st_size)
      {
        *function = (StrataAddressRange){ symbol.st_value, symbol.st_size };
        return TRUE;
      }
  return FALSE;
}

static gboolean
find_function (StrataUnwindTable *self, guint64 address, StrataAddressRange *function)
{
  if (self->functions == NULL)
    self->functions = strata_eh_frame_read (&self->file);
  for (guint i = 0; i < self->functions->len; i++)
    {
      *function = g_array_index (self->functions, StrataAddressRange, i);
      if (address - function->start < function->size)
        return TRUE;
    }
  return find_symbol (self, ".symtab", address, function) || find_symbol (self, ".dynsym", address, function);
}

static gssize
read_depth (StrataUnwindTable *self, guint64 file_offset)
{
  StrataAddressRange function;
  guint64 address;

  if (!find_address (self, file_offset, &address) || !find_function (self, address, &function))
    return -1;
  return strata_frame_depth_find (self->code, function.start, function.start + function.size, address);
}

gboolean
strata_unwind_table_find_frame_pointer (StrataUnwindTable *self, guint64 file_offset, guint64 sp, guint64 *fp)
{
  gpointer depth;

  if (!g_hash_table_lookup_extended (self->depths, GSIZE_TO_POINTER (file_offset), NULL, &depth))
    {
      depth = GSIZE_TO_POINTER (read_depth (self, file_offset));
      g_hash_table_insert (self->depths, GSIZE_TO_POINTER (file_offset), depth);
    }
  if ((gssize) GPOINTER_TO_SIZE (depth) < 0)
    return FALSE;
  *fp = sp + GPOINTER_TO_SIZE (depth);
  return TRUE;
}

gboolean
strata_unwind_table_follows_call (StrataUnwindTable *self, guint64 file_offset)
{
  guint64 last_byte;

  return find_address (self, file_offset - 1, &last_byte)
         && strata_machine_code_follows_call (self->code, last_byte + 1);
}
