/* Each text is recoded so that comparing its bytes gives the wanted order. A radix sort then takes seven bytes at a
 * time. */
#include "base/text-order.h"

#include "base/parallel.h"

#define BLOCK_SIZE 4096
/* A run of fewer entries is sorted by comparing whole texts. */
#define MIN_RADIX_ENTRIES 256

/* Consecutive entries whose texts are equal in their first @offset bytes. */
typedef struct
{
  guint start;
  guint n;
  gsize offset;
} Run;

typedef struct
{
  StrataSortEntry *entries; /* during the sort, each item is the address of its recoded text */
  guint n;
  StrataSortTextFunc dup_text;
  gconstpointer data;
  gboolean ascending;
  GString **blocks;
  GArray *runs;
  GArray *ties[STRATA_MAX_WORKERS]; /* the runs of the next round */
} Sort;

/* A number is preceded by its length, so that longer numbers sort later. One with a leading 0 is padded or is a
 * fraction, so it gets no length. */
static void
append_recoded (GString *out, const char *text)
{
  for (const char *c = text; *c != '\0';)
    {
      gsize n_digits = 0;

      while (g_ascii_isdigit (c[n_digits]))
        n_digits++;
      if (n_digits == 0)
        {
          g_string_append_c (out, (char) (*c + (g_ascii_isupper (*c) ? 'a' - 'A' : 0)));
          c++;
          continue;
        }
      if (*c != '0')
        {
          g_string_append_c (out, '1');
          g_string_append_c (out, (char) MIN (n_digits, G_MAXUINT8));
        }
      for (; n_digits > 0; n_digits--)
        g_string_append_c (out, *c++);
    }
  g_string_append_c (out, '\0');
}

/* Saves each entry's item just before its recoded text, and makes the entry point at that text. */
static void
recode_block (guint index, guint worker, gpointer data)
{
  const Sort *self = data;
  StrataSortEntry *entries = self->entries + (gsize) index * BLOCK_SIZE;
  guint n = MIN (BLOCK_SIZE, self->n - index * BLOCK_SIZE);
  GString *block = self->blocks[index] = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    {
      g_autofree char *text = self->dup_text (entries[i].item, self->data);

      g_string_append_len (block, (const char *) &entries[i].item, sizeof entries[i].item);
      entries[i].item = block->len;
      append_recoded (block, text != NULL ? text : "");
    }
  for (guint i = 0; i < n; i++)
    entries[i].item += GPOINTER_TO_SIZE (block->str);
}

static const char *
get_text (const StrataSortEntry *entry)
{
  return GSIZE_TO_POINTER (entry->item);
}

static int
compare_entries (gconstpointer a, gconstpointer b, gpointer ascending)
{
  return ascending != NULL ? strcmp (get_text (a), get_text (b)) : strcmp (get_text (b), get_text (a));
}

/* The key holds only seven bytes of @text, so that it is never negative. */
static gint64
load_key (const char *text)
{
  gint64 key = 0;

  for (guint i = 0; i < 7; i++)
    {
      key = key << 8 | (guchar) *text;
      text += *text != '\0';
    }
  return key;
}

static void
sort_run (guint index, guint worker, gpointer data)
{
  Sort *self = data;
  Run run = g_array_index (self->runs, Run, index);
  StrataSortEntry *entries = self->entries + run.start;

  if (run.n < MIN_RADIX_ENTRIES)
    {
      g_qsort_with_data (entries, (int) run.n, sizeof *entries, compare_entries, GINT_TO_POINTER (self->ascending));
      return;
    }
  for (guint i = 0; i < run.n; i++)
    {
      __builtin_prefetch (get_text (&entries[MIN (i + 16, run.n - 1)]) + run.offset);
      entries[i].key = load_key (get_text (&entries[i]) + run.offset) * (self->ascending ? 1 : -1);
    }
  strata_sort_entries (entries, run.n);
  for (guint start = 0, end = 1; start < run.n; end++)
    if (end == run.n || entries[end].key != entries[start].key)
      {
        if (end - start > 1 && entries[start].key % 256 != 0)
          g_array_append_vals (self->ties[worker], &(Run){ run.start + start, end - start, run.offset + 7 }, 1);
        start = end;
      }
}

static void
sort_recoded (Sort *self, GCancellable *cancellable)
{
  self->runs = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (Run)), &(Run){ 0, self->n }, 1);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    self->ties[worker] = g_array_new (FALSE, FALSE, sizeof (Run));
  while (self->runs->len > 0 && strata_parallel_for (self->runs->len, sort_run, self, cancellable, NULL))
    {
      g_array_set_size (self->runs, 0);
      for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
        {
          g_array_append_vals (self->runs, self->ties[worker]->data, self->ties[worker]->len);
          g_array_set_size (self->ties[worker], 0);
        }
    }
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    g_array_unref (self->ties[worker]);
  g_array_unref (self->runs);
}

static void
restore_block (guint index, guint worker, gpointer data)
{
  const Sort *self = data;
  StrataSortEntry *entries = self->entries + (gsize) index * BLOCK_SIZE;

  for (guint i = 0; i < MIN (BLOCK_SIZE, self->n - index * BLOCK_SIZE); i++)
    memcpy (&entries[i].item, get_text (&entries[i]) - sizeof entries[i].item, sizeof entries[i].item);
}

void
strata_sort_by_text (StrataSortEntry *entries, guint n, StrataSortTextFunc dup_text, gconstpointer data,
                     gboolean ascending, GCancellable *cancellable)
{
  guint n_blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  g_autofree GString **blocks = g_new0 (GString *, n_blocks + 1);
  Sort self = { entries, n, dup_text, data, ascending, blocks };

  if (n > 0 && strata_parallel_for (n_blocks, recode_block, &self, cancellable, NULL))
    {
      sort_recoded (&self, cancellable);
      strata_parallel_for (n_blocks, restore_block, &self, cancellable, NULL);
    }
  for (guint i = 0; i < n_blocks; i++)
    if (blocks[i] != NULL)
      g_string_free (blocks[i], TRUE);
}
