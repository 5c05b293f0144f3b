/* Decodes one piece of an event file into chunks. This is where a load spends its time. */
#pragma once

#include "readers/gprofng/layout.h"

#define STRATA_PIECE_SIZE (2 << 20)

/* What all the pieces of a file share. */
typedef struct
{
  const StrataSource *source;
  StrataExperiment *experiment;
  StrataPacketFile file;
  StrataPacketLayout layouts[G_N_ELEMENTS (((StrataSource *) NULL)->types)];
  StrataRange window; /* in which an event can lie */
  gpointer context;
} StrataEventFile;

/* What a piece found besides its events. Its THREAD column indexes its own tids at first. */
typedef struct
{
  StrataInterner tids;
  GArray *lives; /* StrataRange, for each of them */
  StrataPacketDamage damage;
  guint64 n_without_stack;
} StrataPieceFindings;

void strata_piece_decode (StrataPiece *self, const StrataEventFile *file, guint index, StrataChunkBuilder *builder,
                          StrataPieceFindings *findings);
