/* A source describes one kind of event file, such as iotrace, and how to decode its packets. Each source-*.c defines
 * one, and event-file.h does the reading. */
#pragma once

#include "readers/gprofng/packets.h"

#define STRATA_MAX_SOURCE_FIELDS 12

/* What a source's decoder sees of one event. */
typedef struct
{
  StrataExperiment *experiment;
  StrataChunkBuilder *builder; /* the caller sets TIME, THREAD, CPU and STACK */
  gint64 time;
  gint64 earliest; /* nothing can have started before this */
  gint64 tid;
  guint32 call;         /* as in StrataStackEntry */
  const gint64 *values; /* 0 for an optional field that is not declared */
  const char *text;     /* not terminated; of the source's text field */
  gsize text_room;
  gconstpointer context; /* from the source's prepare() */
  gpointer *data;        /* the piece's data, for the source's complete() */
} StrataDecoder;

/* The events of one piece of the file, which one thread decodes. */
typedef struct
{
  GPtrArray *chunks;
  gpointer data; /* what the source keeps for complete(); starts as NULL */
} StrataPiece;

typedef struct
{
  StrataKind kind;
  const char *declaration; /* its name in the log */
  const char *file;
  guint types[2];
  const char *loss; /* a sentence on what the user loses if it is damaged; pass to _() */
  /* The packet's fields beyond the common ones, in the order of the decoder's values. */
  const char *field_names[STRATA_MAX_SOURCE_FIELDS];
  guint n_required;
  const char *text_field;
  StrataFields fields; /* that decode() sets */

  /* Marks its metrics as measured. Returns the decoder's context, which is freed with g_free(). */
  gpointer (*prepare) (StrataExperiment *experiment);
  /* Called from several threads. Returns FALSE for an impossible event, which is dropped. Sets DURATION too. */
  gboolean (*decode) (StrataDecoder *decoder);
  /* Runs after all pieces are decoded, and frees their data. It may be NULL. */
  void (*complete) (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces);
} StrataSource;

/* Sets DURATION from a start on the machine's clock, which is 0 if unknown. Returns FALSE if it is impossible. */
static inline gboolean
strata_decoder_set_start (StrataDecoder *self, gint64 start)
{
  start = start > 0 ? start - self->experiment->recording->origin : self->time;
  if (start < self->earliest || start > self->time)
    return FALSE;
  strata_chunk_builder_set (self->builder, STRATA_FIELD_DURATION, self->time - start);
  return TRUE;
}
