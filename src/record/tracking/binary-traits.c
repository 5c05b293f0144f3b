#include "record/tracking/binary-traits.h"

#include "record/channel/channel.h"

#include <gelf.h>

/* The C library has malloc too, but it is the one that the wrappers stand for. */
#define IS_C_LIBRARY (1u << 30)

static const struct
{
  const char *pattern; /* a name, or a prefix and a star */
  guint if_defined;
  guint if_used;
} symbols[] = {
  { "malloc", STRATA_TRAIT_DEFINES_MALLOC },
  { "__libc_start_main", IS_C_LIBRARY },
  { "_rtld_global", IS_C_LIBRARY },
  { "_Znwm*", STRATA_TRAIT_DEFINES_NEW, STRATA_TRAIT_CALLS_NEW },
  { "_Znam*", STRATA_TRAIT_DEFINES_NEW, STRATA_TRAIT_CALLS_NEW },
  { "_ZdlPv*", STRATA_TRAIT_DEFINES_NEW, STRATA_TRAIT_CALLS_NEW },
  { "_ZdaPv*", STRATA_TRAIT_DEFINES_NEW, STRATA_TRAIT_CALLS_NEW },
  { "mallocx", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "rallocx", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "dallocx", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "sdallocx", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "free_sized", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "tc_malloc", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "tc_free*", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "tc_realloc", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "mi_malloc*", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "mi_free*", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "__libc_free", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "__libc_malloc", 0, STRATA_TRAIT_CALLS_ALLOCATOR },
  { "__asan_init", STRATA_TRAIT_LEAK_SANITIZER, STRATA_TRAIT_LEAK_SANITIZER },
  { "__lsan_init", STRATA_TRAIT_LEAK_SANITIZER, STRATA_TRAIT_LEAK_SANITIZER },
};

static guint
match_symbol (const char *name, const GElf_Sym *symbol)
{
  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (name[0] == symbols[i].pattern[0] && name[1] == symbols[i].pattern[1]
        && g_pattern_match_simple (symbols[i].pattern, name))
      {
        /* A weak use only asks whether the function is there. */
        if (symbol->st_shndx == SHN_UNDEF)
          return GELF_ST_BIND (symbol->st_info) != STB_WEAK ? symbols[i].if_used : 0;
        return symbols[i].if_defined;
      }
  return 0;
}

static guint
scan_symbols (Elf *elf, guint section_type)
{
  guint traits = 0;
  GElf_Shdr header;
  GElf_Sym symbol;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      Elf_Data *data = gelf_getshdr (section, &header) != NULL && header.sh_type == section_type
                           ? elf_getdata (section, NULL)
                           : NULL;

      for (int i = 0; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
        {
          const char *name = elf_strptr (elf, header.sh_link, symbol.st_name);

          traits |= name != NULL ? match_symbol (name, &symbol) : 0;
        }
    }
  return traits;
}

static gboolean
has_dynamic_entry (Elf *elf, const GElf_Phdr *segment, gint64 tag, guint64 bits)
{
  Elf_Data *data = elf_getdata_rawchunk (elf, (gint64) segment->p_offset, segment->p_filesz, ELF_T_DYN);
  GElf_Dyn entry;

  for (int i = 0; data != NULL && gelf_getdyn (data, i, &entry) != NULL; i++)
    if (entry.d_tag == tag && (entry.d_un.d_val & bits) == bits)
      return TRUE;
  return FALSE;
}

static guint
read_headers (Elf *elf)
{
  gboolean has_loader = FALSE, has_library_name = FALSE, is_movable_program = FALSE;
  GElf_Ehdr header;
  GElf_Phdr segment;

  if (gelf_getehdr (elf, &header) == NULL)
    return 0;
  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    {
      has_loader |= segment.p_type == PT_INTERP;
      has_library_name |= segment.p_type == PT_DYNAMIC && has_dynamic_entry (elf, &segment, DT_SONAME, 0);
      is_movable_program |= segment.p_type == PT_DYNAMIC && has_dynamic_entry (elf, &segment, DT_FLAGS_1, DF_1_PIE);
    }
  if (header.e_type != ET_EXEC && !is_movable_program && (!has_loader || has_library_name))
    return 0;
  return STRATA_TRAIT_PROGRAM | (has_loader ? 0 : STRATA_TRAIT_STATIC)
         | (gelf_getclass (elf) == ELFCLASS32 ? STRATA_TRAIT_32_BIT : 0);
}

void
strata_binary_find_section (Elf *elf, const char *name, guint64 range[2])
{
  GElf_Shdr header;
  size_t names = 0;

  range[0] = range[1] = 0;
  elf_getshdrstrndx (elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && g_strcmp0 (elf_strptr (elf, names, header.sh_name), name) == 0)
      {
        range[0] = header.sh_offset;
        range[1] = header.sh_offset + header.sh_size;
      }
}

StrataBinaryTraits
strata_binary_find_traits (Elf *elf, const char *name, gboolean with_heap)
{
  guint traits = read_headers (elf);
  guint64 wrappers[2];

  strata_binary_find_section (elf, STRATA_WRAPPER_SECTION, wrappers);
  if (wrappers[1] != 0)
    return STRATA_TRAIT_RECORDER;
  if (with_heap || (traits & STRATA_TRAIT_PROGRAM) || strstr (name, "san") != NULL)
    traits |= scan_symbols (elf, SHT_DYNSYM);
  /* A sanitizer that is linked into the program exports only the functions that it replaces. */
  if ((traits & STRATA_TRAIT_PROGRAM) && (traits & STRATA_TRAIT_DEFINES_MALLOC))
    traits |= scan_symbols (elf, SHT_SYMTAB) & STRATA_TRAIT_LEAK_SANITIZER;
  return traits & IS_C_LIBRARY ? traits & ~(IS_C_LIBRARY | STRATA_TRAIT_DEFINES_MALLOC) : traits;
}
