/* Reads the raw call stacks of data.frameinfo. A stack is a list of words, innermost first, that can continue in
 * another list. */
#pragma once

#include "format/gprofng-packets.h"
#include "readers/gprofng/experiment.h"

typedef struct
{
  gsize first_word;
  guint32 n_words;
  guint32 link; /* the list that holds the callers, or STRATA_NONE. Links form no cycle. */
} StrataWordList;

/* What an event's FRINFO stands for: a list of each kind, or STRATA_NONE. */
typedef struct
{
  guint32 native;
  guint32 java;
} StrataRawStack;

typedef struct
{
  GArray *words; /* guint64 */
  GArray *lists; /* StrataWordList */
  StrataInterner ids;
  GArray *stacks; /* StrataRawStack, by the index of its FRINFO in ids */
  gboolean is_damaged;
} StrataFrameInfo;

void strata_frame_info_read (StrataFrameInfo *self, const StrataExperiment *experiment);
void strata_frame_info_clear (StrataFrameInfo *self);

static inline const StrataWordList *
strata_frame_info_get_list (const StrataFrameInfo *self, guint32 list)
{
  return &g_array_index (self->lists, StrataWordList, list);
}
