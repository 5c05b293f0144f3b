/* Chunks and the interner beside plain arrays and a GHashTable, on seeded random values. */
#include "base/interner.h"
#include "profile/chunk.h"

/* Enough that the later ones share more than one slab. */
#define N_CHUNKS 600

static void
make_values (guint seed, gint64 *values)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  guint n_bits = g_rand_int_range (random, 0, 63);
  gint64 base = g_rand_int_range (random, -1000000, 1000000);

  for (guint i = 0; i < STRATA_CHUNK_SIZE; i++)
    values[i] = base + (gint64) (((guint64) g_rand_int (random) << 31 ^ g_rand_int (random)) >> (63 - n_bits));
}

static void
check_column (const StrataChunk *chunk, StrataField field, guint seed)
{
  gint64 expected[STRATA_CHUNK_SIZE], found[STRATA_CHUNK_SIZE];

  make_values (seed, expected);
  strata_chunk_read (chunk, field, found);
  g_assert_cmpmem (found, chunk->n_events * sizeof *found, expected, chunk->n_events * sizeof *expected);
}

static void
test_replacing_a_column_leaves_its_neighbours (void)
{
  g_autoptr (GPtrArray) chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_chunk_free);
  StrataChunkBuilder *builder = strata_chunk_builder_new (
      chunks, 0, STRATA_FIELD_BIT (STRATA_FIELD_TIME) | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT));
  gint64 values[STRATA_CHUNK_SIZE];

  for (guint i = 0; i < N_CHUNKS; i++)
    {
      make_values (3 * i, builder->values[STRATA_FIELD_TIME]);
      make_values (3 * i + 1, builder->values[STRATA_FIELD_AMOUNT]);
      builder->n_events = STRATA_CHUNK_SIZE - i % 9;
      strata_chunk_builder_flush (builder);
    }
  strata_chunk_builder_free (builder);
  for (guint i = 0; i < N_CHUNKS; i++)
    {
      check_column (chunks->pdata[i], STRATA_FIELD_TIME, 3 * i);
      make_values (3 * i + 2, values);
      strata_chunk_set (chunks->pdata[i], STRATA_FIELD_TIME, values);
    }
  for (guint i = 0; i < N_CHUNKS; i++)
    {
      check_column (chunks->pdata[i], STRATA_FIELD_TIME, 3 * i + 2);
      check_column (chunks->pdata[i], STRATA_FIELD_AMOUNT, 3 * i + 1);
    }
}

static void
test_pairs_are_numbered_as_they_come (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GHashTable) reference = g_hash_table_new (NULL, NULL);
  g_auto (StrataInterner) interner = { 0 };

  for (guint i = 0; i < 400000; i++)
    {
      guint a = g_rand_int_range (random, 0, 600), b = g_rand_int_range (random, 0, 600);
      gpointer key = GUINT_TO_POINTER (600 * a + b);
      guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (reference, key)) - 1;
      guint32 expected = known != STRATA_NONE ? known : g_hash_table_size (reference);

      g_assert_cmpuint (strata_interner_find (&interner, (guint64) a << 40, b), ==, known);
      g_assert_cmpuint (strata_interner_add (&interner, (guint64) a << 40, b), ==, expected);
      g_hash_table_insert (reference, key, GUINT_TO_POINTER (expected + 1));
    }
}

/* Parents are drawn from all nodes, the first few or the latest, which makes bushy, wide and deep parts. */
static void
test_children_are_numbered_as_they_come (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GHashTable) reference = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (StrataInterner) interner = { 0 };

  for (guint i = 0; i < 200000; i++)
    {
      gint32 n = (gint32) g_hash_table_size (reference);
      gint32 parents[] = { g_rand_int_range (random, -1, n), g_rand_int_range (random, -1, MIN (n, 8)), n - 1 };
      guint32 parent = parents[i % 3], kind = g_rand_int_range (random, 0, 2);
      guint64 key = (guint64) g_rand_int_range (random, 0, i % 3 == 1 ? 500 : 2) << 40;
      char *name = g_strdup_printf ("%u %u %" G_GUINT64_FORMAT, parent, kind, key);
      guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (reference, name)) - 1;
      guint32 expected = known != STRATA_NONE ? known : (guint32) n;

      g_assert_cmpuint (strata_interner_add_child (&interner, parent, kind, key), ==, expected);
      g_assert_cmpuint ((guint32) interner.pairs[expected].a, ==, parent);
      g_assert_cmpuint (interner.pairs[expected].b, ==, key);
      g_hash_table_insert (reference, name, GUINT_TO_POINTER (expected + 1));
    }
}

/* The table is half full with this many, and grows at the next. */
#define FULLEST (1 << 14)

static void
add_descendants (StrataInterner *interner, guint32 parent, guint n_levels)
{
  for (guint i = 0; i < 10 && n_levels > 0 && interner->n_slots_taken < FULLEST; i++)
    add_descendants (interner, strata_interner_add_child (interner, parent, 0, 10 * n_levels + i), n_levels - 1);
}

/* In a table that is half full, evenly spread keys lie half a slot from their own on average. */
static void
test_children_do_not_crowd_the_table (void)
{
  g_auto (StrataInterner) interner = { 0 };

  add_descendants (&interner, STRATA_NONE, 7);

  guint64 n_slots = (guint64) 1 << interner.slot_bits, distance = 0;
  for (guint64 i = 0; i < n_slots; i++)
    if (interner.slots[i] != 0)
      distance += (i - (interner.slots[i] >> (64 - interner.slot_bits))) % n_slots;
  g_assert_cmpuint (2 * (guint64) interner.n_slots_taken, ==, n_slots);
  g_assert_cmpuint (distance, <, interner.n_slots_taken);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/columns/replacing-leaves-neighbours", test_replacing_a_column_leaves_its_neighbours);
  g_test_add_func ("/interner/numbered-as-they-come", test_pairs_are_numbered_as_they_come);
  g_test_add_func ("/interner/children-numbered-as-they-come", test_children_are_numbered_as_they_come);
  g_test_add_func ("/interner/children-do-not-crowd", test_children_do_not_crowd_the_table);
  return g_test_run ();
}
