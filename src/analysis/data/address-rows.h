/* What the views whose rows are groups of data addresses have in common. */
#pragma once

#include "analysis/data/data-map.h"

#define STRATA_CACHE_LINE 64

/* Gives each address of a map a key. Key 0 is also that of events without an address. */
typedef struct
{
  const StrataDataMap *map;
  guint32 *keys;
} StrataAddressKeys;

/* All keys start as 0. Free them with g_free(). */
StrataAddressKeys strata_address_keys_for (const StrataDataMap *map);
/* A StrataKeyFunc that takes a StrataAddressKeys. */
void strata_key_by_address (StrataBatch *batch, gint64 *keys, gpointer address_keys);
/* Hides the metrics that only the row with key 0 has, and sorts by the first of the others. */
void strata_table_hide_metrics_without_addresses (StrataTable *table);

/* The filter for the events at the addresses with keys from @first_key to @last_key. Returns NULL if there are none, or
 * if they are too scattered to write down. */
char *strata_addresses_dup_filter (const StrataProfile *profile, const StrataAddressKeys *self, gint64 first_key,
                                   gint64 last_key);
/* The filter for the allocations of one stack, and for the events in those blocks while they lived. Returns NULL if the
 * blocks are too many to write down. */
char *strata_blocks_dup_filter (const StrataProfile *profile, const StrataDataMap *map, guint32 stack);
