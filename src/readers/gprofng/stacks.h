/* Turns a process's raw stacks into the profile's. Most mean the same throughout, and are resolved once. The rest
 * depend on the event's time (a library took another's place) or thread (Java), and are resolved for each event. */
#pragma once

#include "readers/gprofng/java-stacks.h"
#include "readers/gprofng/maps.h"

typedef struct
{
  guint32 stack; /* the profile's; if it varies, what it means in epoch */
  guint32 epoch;
  guint32 call; /* the traced call that it was taken in, as an index into strata_calls */
  guint8 varies;
} StrataStackEntry;

/* All that decoding an event needs of its stack, in one place: finding it is most of the work. */
typedef struct
{
  guint64 id;
  gint32 value; /* for the STACK column: a stack, or a negative number that strata_stacks_settle() replaces */
  guint16 call;
  guint8 is_taken;
  guint8 is_used; /* set by several threads at once */
} StrataStackSlot;

struct _StrataStacks
{
  StrataExperiment *experiment;
  StrataJava *java; /* NULL without Java, like java_stacks */
  StrataJavaStacks *java_stacks;
  StrataMaps *maps;
  StrataFrameInfo raw;
  StrataStackEntry *entries; /* like raw.stacks */
  StrataStackSlot *slots;    /* a hash table that runs on past its end rather than wrap */
  gsize n_slots;
  guint slot_shift;
  guint32 *fixed;         /* by list: its stack, or a mark */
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

/* Where the search for @id starts. FRINFO is a hash already, but not every writer's. */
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

/* Needs the chunk's final TIME and THREAD. One thread at a time. */
void strata_stacks_settle (StrataStacks *self, StrataChunk *chunk);
