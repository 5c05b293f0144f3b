/* What lay at each data address that a wait, a page fault or a counter refers to. Immutable. */
#pragma once

#include "analysis/grouping/grouping.h"
#include "symbols/variables.h"

/* One address of one process. */
typedef struct
{
  gint64 address;
  guint32 process;
  guint32 object;                 /* the executable or library that it is part of, or STRATA_NONE */
  const StrataVariable *variable; /* or NULL */
  guint64 offset;                 /* within the variable */
  guint32 first_block;
  guint32 n_blocks;
  const StrataRegion *region; /* the stack or file that was there at all its events, or NULL */
} StrataDataAddress;

/* A heap block that contained one of the addresses. Start and end are the times of its allocation and release. */
typedef struct
{
  gint64 start;
  gint64 end;
  guint32 address_index;
  guint32 stack; /* that allocated it */
  guint64 offset;
} StrataBlockAtAddress;

typedef struct
{
  GArray *addresses;    /* StrataDataAddress, by process and address */
  GArray *blocks;       /* StrataBlockAtAddress, by address_index and start */
  StrataInterner ids;   /* (process, address) → the index in addresses */
  GPtrArray *variables; /* for each object that has addresses, the GPtrArray that owns its variables */
} StrataDataMap;

/* Kept with the profile. The first call goes through all events and reads debug information: make it from a task. */
const StrataDataMap *strata_data_map_get (StrataProfile *profile, GCancellable *cancellable, GError **error);
/* Whether any event has a data address. Quick. */
gboolean strata_profile_has_data_addresses (const StrataProfile *profile);

static inline const StrataDataAddress *
strata_data_map_get_address (const StrataDataMap *self, guint32 index)
{
  return &g_array_index (self->addresses, StrataDataAddress, index);
}

/* NULL if no event refers to it. */
const StrataDataAddress *strata_data_map_find (const StrataDataMap *self, guint32 process, gint64 address);
/* The block that contained the address at @time, or NULL. */
const StrataBlockAtAddress *strata_data_map_find_block (const StrataDataMap *self, const StrataDataAddress *entry,
                                                        gint64 time);
/* "queue.lock" or "slots[3].lock"; without @with_index, "slots[].lock". NULL if it is in no variable. */
char *strata_data_address_dup_name (const StrataDataAddress *self, gboolean with_index);
/* "Stack of writer (4713)" or "Mapped file /data/index"; NULL if it is in no region. */
char *strata_data_address_dup_region (const StrataDataAddress *self, const StrataProfile *profile);
/* A key that is the same for all addresses in one stack or file, and 0 for those in none. */
guint64 strata_data_address_get_region_key (const StrataDataAddress *self);
/* Adds notes on how to get names for the addresses that lack them. */
void strata_table_note_missing_names (StrataTable *table, const StrataDataMap *map);
