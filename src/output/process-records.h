/* Sorts the records of a profile by their process in one pass, for an output that takes a process at a time. */
#pragma once

#include "profile/profile.h"

/* The arrays point into the profile, and keep its order. */
typedef struct
{
  const StrataProfile *profile;
  guint32 index;
  const StrataProcess *process;
  gboolean is_replaced;              /* it ends in an exec */
  GPtrArray *chunks[STRATA_N_KINDS]; /* StrataChunk; none for events that are read on demand */
  GPtrArray *mappings;               /* StrataMapping */
  GPtrArray *spans;                  /* StrataSpan */
  GPtrArray *facts;                  /* StrataFact */
} StrataProcessRecords;

/* Returns StrataProcessRecords for each process. */
GArray *strata_process_records_list (const StrataProfile *profile);
/* The first value of a fact, or NULL. */
const char *strata_process_records_find_fact (const StrataProcessRecords *self, const char *id);
/* Whether the process measured any metric of @kind. */
gboolean strata_process_records_measure (const StrataProcessRecords *self, StrataKind kind);
