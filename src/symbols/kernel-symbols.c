#include "symbols/kernel-symbols.h"

#include "base/cursor.h"
#include "base/input.h"
#include "base/sort.h"
#include "base/units.h"
#include "symbols/elf-file.h"

#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#define MAX_FILE_SIZE (256 * STRATA_MIB)
/* The list has no sizes. No function is as long as this, so what lies further from a symbol is in none. */
#define LONGEST_FUNCTION (256 * STRATA_KIB)

typedef struct
{
  gint64 key; /* the address, shifted so that it sorts as a signed number */
  StrataKernelSymbol symbol;
  char type;
} Entry;

struct _StrataKernelSymbols
{
  char *text; /* the names point into it */
  GArray *entries;
};

static gint64
get_key (guint64 address)
{
  return (gint64) (address ^ G_GUINT64_CONSTANT (1) << 63);
}

/* The kernel's own files have no size until they are read. Returns NULL if @path is no regular file. */
static GString *
read_all (const char *path)
{
  guint64 size;
  int fd = strata_input_open (path, &size, NULL);
  char block[16384];

  if (fd < 0)
    return NULL;

  GString *text = g_string_new (NULL);
  for (gssize n; text->len < MAX_FILE_SIZE && (n = read (fd, block, sizeof block)) > 0;)
    g_string_append_len (text, block, n);
  close (fd);
  return text;
}

/* A line is like "ffffffffc0a01000 t ext4_readdir\t[ext4]". */
static void
parse_line (StrataKernelSymbols *self, char *line)
{
  char *rest;
  guint64 address = g_ascii_strtoull (line, &rest, 16);

  if (address == 0 || rest[0] != ' ' || rest[1] == '\0' || rest[2] != ' ')
    return;

  Entry entry = { get_key (address), { address, rest + 3 }, rest[1] };
  char *tab = strchr (g_strchomp (rest + 3), '\t');
  if (tab != NULL)
    {
      *tab = '\0';
      entry.symbol.module = tab + 1;
    }
  g_array_append_val (self->entries, entry);
}

StrataKernelSymbols *
strata_kernel_symbols_read (const char *path)
{
  GString *text = read_all (path);

  if (text == NULL)
    return NULL;

  StrataKernelSymbols *self = g_new (StrataKernelSymbols, 1);
  *self = (StrataKernelSymbols){ g_string_free (text, FALSE), g_array_new (FALSE, FALSE, sizeof (Entry)) };
  for (char *rest = self->text, *line; (line = strsep (&rest, "\n")) != NULL;)
    parse_line (self, line);
  strata_sort_by_time (self->entries);
  if (self->entries->len == 0)
    g_clear_pointer (&self, strata_kernel_symbols_free);
  return self;
}

void
strata_kernel_symbols_free (StrataKernelSymbols *self)
{
  g_array_unref (self->entries);
  g_free (self->text);
  g_free (self);
}

guint64
strata_kernel_symbols_get_address (const StrataKernelSymbols *self, const char *name)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const StrataKernelSymbol *symbol = &g_array_index (self->entries, Entry, i).symbol;

      if (symbol->module == NULL && g_str_equal (symbol->name, name))
        return symbol->address;
    }
  return 0;
}

/* Of several names for one address, the last is the function's own; those before it mark where sections begin. */
const StrataKernelSymbol *
strata_kernel_symbols_find (const StrataKernelSymbols *self, guint64 address)
{
  const Entry *entries = (const Entry *) self->entries->data;
  gsize n = strata_count_at_most (&entries->key, self->entries->len, sizeof *entries, get_key (address));

  if (n == 0 || strchr ("tTwW", entries[n - 1].type) == NULL
      || address - entries[n - 1].symbol.address >= LONGEST_FUNCTION)
    return NULL;
  return &entries[n - 1].symbol;
}

char *
strata_running_kernel_dup_build_id (void)
{
  g_autoptr (GString) file = read_all ("/sys/kernel/notes");

  for (StrataCursor notes = { file != NULL ? (const guint8 *) file->str : NULL, file != NULL ? file->len : 0 };
       notes.left > 0;)
    {
      guint64 name_size = strata_cursor_read_32 (&notes), size = strata_cursor_read_32 (&notes);
      guint32 type = strata_cursor_read_32 (&notes);
      StrataCursor name = strata_cursor_take (&notes, (name_size + 3) / 4, 4);
      StrataCursor value = strata_cursor_take (&notes, (size + 3) / 4, 4);

      if (!notes.has_overrun && type == NT_GNU_BUILD_ID && name.left == sizeof "GNU"
          && memcmp (name.at, "GNU", name.left) == 0)
        return strata_elf_format_build_id (value.at, size);
    }
  return NULL;
}

const char *
strata_running_kernel_get_vdso (gsize *size)
{
  const ElfW (Ehdr) *header = (const ElfW (Ehdr) *) getauxval (AT_SYSINFO_EHDR);

  *size = header != NULL ? header->e_shoff + (gsize) header->e_shnum * header->e_shentsize : 0;
  return (const char *) header;
}
