/* Turns a process's raw stacks into the profile's. Most mean the same throughout the run, and are resolved once. The
 * rest depend on the event's time (one library replaced another) or thread (Java), and are resolved for each event. */
#pragma once

#include "readers/gprofng/java-stacks.h"
#include "readers/gprofng/map-file.h"

typedef struct
{
  guint32 stack; /* the profile's; if it varies, what it means in epoch */
  guint32 epoch;
  guint32 call; /* the traced call that it was taken in, as an index into strata_calls */
  guint8 varies;
} StrataStackEntry;

/* A slot of the hash table of stacks. It holds all that decoding an event needs, because finding it is most of the
 * work. */
typedef struct
{
  guint64 id;
  gint32 value; /* for the STACK column: a stack, or a negative number for strata_stacks_resolve_chunk() */
  guint16 call;
  guint8 is_taken;
  guint8 is_used; /* set by several threads at once */
} StrataStackSlot;

struct _StrataStacks
{
  StrataExperiment *experiment;
  StrataJava *java; /* NULL without Java, like java_stacks */
  StrataJavaStacks *java_stacks;
  StrataAddressSpace *address_space;
  gboolean is_map_file_cut;
  StrataFrameInfo raw;
  StrataStackEntry *entries; /* in the order of raw.stacks */
  StrataStackSlot *slots;    /* a hash table that runs on past its end rather than wrap */
  gsize n_slots;
  guint slot_shift;
  guint32 *fixed;         /* by list: its stack, or UNRESOLVED or VARIES */
  StrataInterner varying; /* (list, epoch) */
  GArray *varying_stacks;
  guint call_size; /* what to take from a return address to get the call */
  guint64 n_events_without;
  const char *empty_files; /* their names, or NULL */
};

StrataStacks *strata_stacks_read (StrataExperiment *experiment);
void strata_stacks_note_empty_file (StrataStacks *self, const char *file);
/* Reports events without a stack and stacks without an event, and frees it. */
void strata_stacks_finish (StrataStacks *self);

/* Fills the slots from the entries. */
void strata_stacks_index (StrataStacks *self);

/* Where the search for @id starts. Not every writer makes FRINFO a good hash, so it is mixed again. */
static inline StrataStackSlot *
strata_stacks_get_first_slot (const StrataStacks *self, guint64 id)
{
  return &self->slots[id * 0x9e3779b97f4a7c15u >> self->slot_shift];
}

/* The slot of an event's FRINFO. For one that is not known, a free slot, which has the empty stack and no call. */
static inline StrataStackSlot *
strata_stacks_find_slot (const StrataStacks *self, guint64 id)
{
  StrataStackSlot *slot = strata_stacks_get_first_slot (self, id);

  while (slot->id != id && slot->is_taken)
    slot++;
  return slot;
}

static inline void
strata_stack_slot_mark_used (StrataStackSlot *slot)
{
  if (!__atomic_load_n (&slot->is_used, __ATOMIC_RELAXED))
    __atomic_store_n (&slot->is_used, TRUE, __ATOMIC_RELAXED);
}

/* Resolves the stacks that vary. The chunk's TIME and THREAD must be final. Only one thread may call this at a time. */
void strata_stacks_resolve_chunk (StrataStacks *self, StrataChunk *chunk);
