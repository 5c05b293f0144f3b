/* An event file. It is decoded in pieces, on all cores, into chunks. What takes the whole process to know (its
 * threads' numbers, a descriptor's file, a block's release) is filled in afterwards. */
#pragma once

#include "readers/gprofng/packets.h"

#define STRATA_MAX_SOURCE_FIELDS 12

/* What a source's decoder sees of one event. */
typedef struct
{
  StrataExperiment *experiment;
  StrataChunkBuilder *builder; /* TIME, THREAD, CPU and STACK are taken care of */
  gint64 time;
  gint64 earliest; /* nothing can have started before this */
  gint64 tid;
  guint32 call;         /* as in StrataStackEntry */
  const gint64 *values; /* 0 for an optional field that is not declared */
  const char *text;     /* not terminated; of the source's text field */
  gsize text_room;
  gconstpointer context; /* from the source's prepare() */
  gpointer *notes;       /* the piece's own, for the source's complete() */
} StrataDecoder;

typedef struct
{
  GPtrArray *chunks;
  gpointer notes;
} StrataPiece;

typedef struct _StrataSource StrataSource;
struct _StrataSource
{
  StrataKind kind;
  const char *declaration; /* its name in the log */
  const char *file;
  guint types[2];
  const char *loss; /* a sentence on what damage to it costs; pass to _() */
  /* The packet's fields beyond the common ones, in the order of the decoder's values. */
  const char *field_names[STRATA_MAX_SOURCE_FIELDS];
  guint n_required;
  const char *text_field;
  StrataFields fields; /* that decode() sets */

  /* Marks its metrics as recorded, and returns a context for the others, to be freed with g_free(). */
  gpointer (*prepare) (StrataExperiment *experiment);
  /* Called from several threads. Returns FALSE for an impossible event, which is dropped. Sets DURATION too. */
  gboolean (*decode) (StrataDecoder *decoder);
  /* Runs last, and frees the notes. It may be NULL. */
  void (*complete) (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces);

  const StrataSource *extended; /* reads the file instead if strata record wrote it; may be NULL */
};

extern const StrataSource strata_clock_source;
extern const StrataSource strata_counter_source;
extern const StrataSource strata_heap_source;
extern const StrataSource strata_io_source;
extern const StrataSource strata_recorded_io_source;
extern const StrataSource strata_wait_source;

/* Adds the file's events to the profile, if the log declares it. */
void strata_source_read (const StrataSource *self, StrataExperiment *experiment);
/* Marks the built-in metrics of a kind as measured by the experiment's process. */
void strata_source_mark_recorded (StrataExperiment *experiment, StrataKind kind);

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
