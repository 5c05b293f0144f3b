#include "symbols/cold-parts.h"

#include "symbols/binary-private.h"

#define SUFFIX ".cold"
/* Static functions of one name beyond this many are not looked at. */
#define MOST_NAMESAKES 4096

/* The length of the "f" in "f.cold", or 0 if @symbol is not that of a cold part. */
static gsize
get_stem_length (const char *symbol)
{
  const char *suffix = strstr (symbol, SUFFIX);

  if (suffix == NULL)
    return 0;

  const char *rest = suffix + strlen (SUFFIX);
  return *rest == '\0' || (*rest == '.' && rest[strspn (rest, ".0123456789")] == '\0') ? suffix - symbol : 0;
}

/* LLVM turns cold parts into real functions and numbers them, as in f.cold.1. */
gboolean
strata_cold_part_may_be_called (const char *symbol)
{
  return !g_str_has_suffix (symbol, SUFFIX);
}

/* Ranks the functions of one name; the lowest owns the part. That is the function from the part's source file, or else
 * one that is not static. If the table names no files, the nearest entry is from the same file. */
static guint64
get_distance (const StrataTableEntry *part, const StrataTableEntry *function)
{
  if (function->source == part->source)
    return ABS ((gint64) function->order - part->order);
  /* The linker makes hidden functions local, and lists them last. */
  return function->binding != STB_LOCAL ? G_MAXUINT32 : G_MAXUINT64 - function->order;
}

static const StrataTableEntry *
choose_function (const StrataTableEntry *part, const GPtrArray *namesakes)
{
  const StrataTableEntry *best = NULL;

  for (guint i = 0; i < MIN (namesakes->len, MOST_NAMESAKES); i++)
    if (best == NULL || get_distance (part, namesakes->pdata[i]) < get_distance (part, best))
      best = namesakes->pdata[i];
  return best;
}

static GHashTable *
link_parts (StrataBinary *self)
{
  const GArray *entries = strata_binary_get_symbol_table (self)->entries;
  g_autoptr (GHashTable) by_stem =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  GHashTable *owners = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < entries->len; i++)
    {
      StrataTableEntry *entry = &g_array_index (entries, StrataTableEntry, i);
      gsize length = get_stem_length (entry->name);

      if (length == 0)
        continue;
      g_hash_table_insert (by_stem, g_strndup (entry->name, length), g_ptr_array_new ());
      g_ptr_array_add (parts, entry);
    }
  for (guint i = 0; i < entries->len && parts->len > 0; i++)
    {
      GPtrArray *namesakes = g_hash_table_lookup (by_stem, g_array_index (entries, StrataTableEntry, i).name);

      if (namesakes != NULL)
        g_ptr_array_add (namesakes, &g_array_index (entries, StrataTableEntry, i));
    }
  for (guint i = 0; i < parts->len; i++)
    {
      const StrataTableEntry *part = parts->pdata[i];
      g_autofree char *stem = g_strndup (part->name, get_stem_length (part->name));
      const StrataTableEntry *function = choose_function (part, g_hash_table_lookup (by_stem, stem));
      gpointer start = GSIZE_TO_POINTER (function != NULL && function->start != part->start ? function->start : 0);
      gpointer known;

      /* The linker can merge the parts of different functions, and then they belong to none. */
      if (g_hash_table_lookup_extended (owners, GSIZE_TO_POINTER (part->start), NULL, &known) && known != start)
        start = NULL;
      g_hash_table_insert (owners, GSIZE_TO_POINTER (part->start), start);
    }
  return owners;
}

static GHashTable *
get_owners (StrataBinary *self)
{
  if (self->cold_part_owners == NULL)
    self->cold_part_owners = link_parts (self);
  return self->cold_part_owners;
}

gboolean
strata_binary_find_cold_part_owner (StrataBinary *self, const StrataSymbol *part, StrataSymbol *function)
{
  if (part->name == NULL || get_stem_length (part->name) == 0)
    return FALSE;

  STRATA_LOCK_BINARY (self);
  guint64 start = GPOINTER_TO_SIZE (g_hash_table_lookup (get_owners (self), GSIZE_TO_POINTER (part->start)));
  if (start != 0)
    *function = strata_binary_find_function (self, start);
  return start != 0;
}

GArray *
strata_binary_list_cold_parts (StrataBinary *self, guint64 start)
{
  STRATA_LOCK_BINARY (self);
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (StrataSymbol));
  GHashTableIter iter;
  gpointer part, owner;

  for (g_hash_table_iter_init (&iter, get_owners (self)); g_hash_table_iter_next (&iter, &part, &owner);)
    if (owner != NULL && GPOINTER_TO_SIZE (owner) == start)
      {
        StrataSymbol symbol = strata_binary_find_function (self, GPOINTER_TO_SIZE (part));

        g_array_append_val (parts, symbol);
      }
  return parts;
}
