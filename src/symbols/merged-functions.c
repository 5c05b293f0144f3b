#include "symbols/merged-functions.h"

#include "symbols/binary-private.h"
#include "symbols/source-names.h"

static gboolean
is_mangled (const char *symbol)
{
  return g_str_has_prefix (symbol, "_Z") || g_str_has_prefix (symbol, "_R") || strata_is_module_symbol (symbol);
}

/* C reserves these names for its implementation, whose functions have many such aliases. */
static gboolean
is_reserved (const char *symbol)
{
  return symbol[0] == '_' && (symbol[1] == '_' || g_ascii_isupper (symbol[1])) && !is_mangled (symbol);
}

/* The name without a version or a suffix such as .localalias. It is demangled, so that the variants of a constructor
 * count as one function. */
static char *
dup_identity (const char *symbol)
{
  g_autofree char *unversioned = g_strndup (symbol, strcspn (symbol, "@"));

  if (!is_mangled (symbol))
    return g_strndup (unversioned, strcspn (unversioned, "."));

  char *name = strata_demangle (unversioned, STRATA_NAMES_LONG);
  char *clone = strstr (name, " [clone ");
  if (clone != NULL)
    *clone = '\0';
  return name;
}

/* lld, mold and gold can merge functions, and each leaves a mark in the file. GNU ld merges nothing. */
static gboolean
has_mark_of_merging_linker (StrataBinary *self, const StrataHeldFile *held)
{
  g_autoptr (StrataElf) file = strata_binary_file_read (self->file, held);
  GElf_Shdr header;
  const Elf_Data *comment = elf_getdata (strata_elf_find_section (file, ".comment", &header), NULL);

  if (comment != NULL && comment->d_buf != NULL
      && (memmem (comment->d_buf, comment->d_size, "LLD", 3) || memmem (comment->d_buf, comment->d_size, "mold ", 5)))
    return TRUE;
  return strata_elf_find_section (file, ".note.gnu.gold-version", &header) != NULL;
}

static gboolean
linker_may_have_merged (StrataBinary *self)
{
  if (self->has_merging_linker == STRATA_UNKNOWN)
    self->has_merging_linker = has_mark_of_merging_linker (self, self->file->held)
                               || has_mark_of_merging_linker (self, strata_binary_get_debug_file (self));
  return self->has_merging_linker;
}

/* Maps the identity of each symbol that may be a function of its own to its entry with the shortest name. */
static GHashTable *
list_candidates (const StrataTableEntry *entries, guint n_entries)
{
  GHashTable *candidates = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (const StrataTableEntry *entry = entries; entry < entries + n_entries; entry++)
    if (entry->type == STT_FUNC && entry->has_size && !is_reserved (entry->name))
      {
        char *identity = dup_identity (entry->name);
        const StrataTableEntry *known = g_hash_table_lookup (candidates, identity);

        g_hash_table_insert (
            candidates, identity,
            (gpointer) (known != NULL && strlen (known->name) <= strlen (entry->name) ? known : entry));
      }
  return candidates;
}

static gboolean
is_plain (gpointer identity, gpointer entry, gpointer unused)
{
  return !is_mangled (((const StrataTableEntry *) entry)->name);
}

static gboolean
is_local (gpointer identity, gpointer entry, gpointer unused)
{
  return ((const StrataTableEntry *) entry)->binding == STB_LOCAL;
}

static gboolean
lacks_definition (gpointer identity, gpointer entry, gpointer definitions)
{
  return is_plain (identity, entry, NULL) && !g_hash_table_contains (definitions, identity);
}

/* A guess for when there is no debug information. Aliases are mostly weak, and a compiler merges only local
 * functions. */
static gboolean
looks_like_alias (gpointer identity, gpointer data, gpointer by_linker)
{
  const StrataTableEntry *entry = data;

  return is_plain (identity, data, NULL) && (by_linker ? entry->binding == STB_WEAK : entry->binding != STB_LOCAL);
}

static gboolean
has_reserved_name (const StrataTableEntry *entries, guint n_entries)
{
  for (guint i = 0; i < n_entries; i++)
    if (is_reserved (entries[i].name))
      return TRUE;
  return FALSE;
}

/* Mangled names that differ are different functions. A plain name is a function of its own if the debug information has
 * a definition of it. */
static void
remove_aliases (StrataBinary *self, const StrataTableEntry *entries, guint n_entries, GHashTable *candidates)
{
  if (g_hash_table_size (candidates) < 2 || g_hash_table_find (candidates, is_plain, NULL) == NULL)
    return;

  gboolean by_linker = linker_may_have_merged (self);
  if (!by_linker && (g_hash_table_find (candidates, is_local, NULL) == NULL || has_reserved_name (entries, n_entries)))
    {
      g_hash_table_remove_all (candidates);
      return;
    }

  GHashTable *definitions =
      strata_dwarf_index_get_definitions (strata_binary_get_dwarf_index (self), entries->start, by_linker);
  if (definitions != NULL && (!by_linker || g_hash_table_size (definitions) > 0))
    g_hash_table_foreach_remove (candidates, lacks_definition, definitions);
  else
    g_hash_table_foreach_remove (candidates, looks_like_alias, GINT_TO_POINTER (by_linker));
}

static int
compare_identities (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static const char **
list_merged (StrataBinary *self, const StrataTableEntry *entries, guint n_entries)
{
  g_autoptr (GHashTable) candidates = list_candidates (entries, n_entries);
  guint n_names;

  remove_aliases (self, entries, n_entries, candidates);
  if (g_hash_table_size (candidates) < 2)
    return NULL;

  const char **names = (const char **) g_hash_table_get_keys_as_array (candidates, &n_names);
  qsort (names, n_names, sizeof *names, compare_identities);
  for (guint i = 0; i < n_names; i++)
    names[i] = ((const StrataTableEntry *) g_hash_table_lookup (candidates, names[i]))->name;
  return names;
}

const char *const *
strata_binary_find_merged (StrataBinary *self, guint64 start)
{
  STRATA_LOCK_BINARY (self);
  guint n_entries;
  const StrataTableEntry *entries = strata_symbol_table_find (strata_binary_get_symbol_table (self), start, &n_entries);

  /* An exported function is in two tables. */
  if (n_entries < 2 || (n_entries == 2 && g_str_equal (entries[0].name, entries[1].name)))
    return NULL;
  if (!g_hash_table_contains (self->merged, GSIZE_TO_POINTER (start)))
    g_hash_table_insert (self->merged, GSIZE_TO_POINTER (start), list_merged (self, entries, n_entries));
  return g_hash_table_lookup (self->merged, GSIZE_TO_POINTER (start));
}
