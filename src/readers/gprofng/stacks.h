/* Turns a process's raw stacks into the profile's. Most mean the same throughout, and are resolved once. The rest
 * depend on the event's time (a library took another's place) or thread (Java), and are resolved for each event. */
#pragma once

#include "readers/gprofng/frameinfo.h"
#include "readers/gprofng/maps.h"

typedef struct
{
  guint32 stack; /* the profile's; if it varies, what it meant at the start */
  guint32 call;  /* the traced call that it was taken in, as an index into strata_calls */
  guint8 varies;
  guint8 is_used; /* set by several threads at once */
} StrataStackEntry;

struct _StrataStacks
{
  StrataExperiment *experiment;
  StrataJava *java;
  StrataMaps *maps;
  StrataFrameInfo raw;
  StrataStackEntry *entries; /* like raw.stacks */
  guint32 *fixed;            /* by list: its stack, or a mark */
  StrataInterner varying;    /* (list, epoch), or (list, STRATA_NONE) for Java */
  GArray *varying_stacks;
  guint call_size; /* what to take from a return address to get the call */
  guint64 n_events_without;
  gboolean has_empty_file;
};

StrataStacks *strata_stacks_read (StrataExperiment *experiment);
/* Reports events without a stack and stacks without an event, and frees it. */
void strata_stacks_finish (StrataStacks *self);

/* What to put in the STACK column for now: a stack, or a negative number that strata_stacks_settle() replaces. */
static inline gint64
strata_stacks_use (StrataStacks *self, guint32 index)
{
  StrataStackEntry *entry = &self->entries[index];

  if (!__atomic_load_n (&entry->is_used, __ATOMIC_RELAXED))
    __atomic_store_n (&entry->is_used, TRUE, __ATOMIC_RELAXED);
  return entry->varies ? -1 - (gint64) index : (gint64) entry->stack;
}

/* Needs the chunk's final TIME and THREAD. One thread at a time. */
void strata_stacks_settle (StrataStacks *self, StrataChunk *chunk);
