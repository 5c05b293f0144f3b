/* Decodes gprofng's I/O events, and warns of what they lack. */
#include "readers/gprofng/source-io.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  guint32 call_names[STRATA_N_CALLS];
} Io;

static gpointer
prepare (StrataExperiment *experiment)
{
  Io *io = g_new (Io, 1);

  strata_experiment_mark_kind_measured (experiment, STRATA_KIND_IO);
  strata_calls_identify (experiment);
  for (guint i = 0; i < STRATA_N_CALLS; i++)
    io->call_names[i] = strata_profile_intern_id (experiment->profile, strata_calls[i].name);
  return io;
}

static gboolean
decode (StrataDecoder *decoder)
{
  const Io *io = decoder->context;
  StrataChunkBuilder *builder = decoder->builder;
  StrataCallFlags flags = strata_calls[decoder->call].flags;
  gint64 type = decoder->values[IOTYPE], size = decoder->values[IONBYTE];
  gint32 fd = (gint32) decoder->values[IOFD], source_fd = (gint32) decoder->values[IOOFD];

  if (type < 0 || type >= 2 * STRATA_N_IO_TYPES || !strata_decoder_set_start (decoder, decoder->values[IORQST]))
    return FALSE;

  gboolean has_failed = type >= STRATA_N_IO_TYPES;
  StrataOperation operation = has_failed ? type - STRATA_N_IO_TYPES : type;
  gboolean is_transfer = operation <= STRATA_OPERATION_WRITE;
  if (is_transfer && !has_failed && (size < 0 || size > STRATA_MAX_TRANSFER))
    return FALSE;
  if (!is_transfer || has_failed)
    size = 0;
  else if (flags & STRATA_CALL_ONE_BYTE)
    size = 1;

  gint64 change = 0;
  if (!is_transfer
      && (operation != STRATA_OPERATION_OTHER || (decoder->text_room > 0 && *decoder->text != '\0')
          || (fd == 0 && (flags & STRATA_CALL_NO_DESCRIPTOR))))
    change = strata_file_changes_add (decoder, (StrataFileChange){ operation, has_failed, flags, fd, source_fd });
  if (operation == STRATA_OPERATION_OTHER && (flags & STRATA_CALL_SYNC))
    operation = STRATA_OPERATION_SYNC;
  strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, type);
  strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, has_failed ? STRATA_OPERATION_ERROR : operation);
  strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, size);
  strata_chunk_builder_set (builder, STRATA_FIELD_FD, fd);
  strata_chunk_builder_set (builder, STRATA_FIELD_SOURCE_FD, source_fd);
  strata_chunk_builder_set (builder, STRATA_FIELD_CALL, io->call_names[decoder->call]);
  strata_chunk_builder_set (builder, STRATA_FIELD_DESCRIPTOR, change);
  return TRUE;
}

static guint
count_calls (const StrataChunk *chunk, gint64 call, StrataOperation operation)
{
  const StrataPackedColumn *bounds = &chunk->columns[STRATA_FIELD_CALL];
  gint64 calls[STRATA_CHUNK_SIZE], operations[STRATA_CHUNK_SIZE];
  guint n = 0;

  if (call < bounds->min || call > bounds->max || operation > chunk->columns[STRATA_FIELD_CATEGORY].max)
    return 0;
  strata_chunk_read (chunk, STRATA_FIELD_CALL, calls);
  strata_chunk_read (chunk, STRATA_FIELD_CATEGORY, operations);
  for (guint row = 0; row < chunk->n_events; row++)
    n += calls[row] == call && operations[row] == operation;
  return n;
}

static void
warn_of_blind_spots (StrataExperiment *experiment, const StrataPiece *pieces, guint n_pieces)
{
  guint32 fputs_name = strata_profile_intern_id (experiment->profile, "fputs");
  gboolean has_fputs = strata_calls_include (experiment, STRATA_CALL_NO_SIZE);
  guint n_unsized = 0, n_unnamed = 0;

  for (guint i = 0; i < n_pieces; i++)
    for (guint j = 0; j < pieces[i].chunks->len; j++)
      {
        n_unsized += has_fputs ? count_calls (pieces[i].chunks->pdata[j], fputs_name, STRATA_OPERATION_WRITE) : 0;
        n_unnamed += count_calls (pieces[i].chunks->pdata[j], 0, STRATA_OPERATION_OTHER);
      }
  if (n_unsized > 0)
    strata_experiment_warn (experiment, STRATA_SEVERITY_WARNING, STRATA_KIND_BIT (STRATA_KIND_IO), "io-size-unknown",
                            NULL,
                            g_dngettext (GETTEXT_PACKAGE,
                                         "gprofng records no size for fputs. %u call counts as 1 byte, so Write Bytes "
                                         "is a lower bound.",
                                         "gprofng records no size for fputs. %u calls count as 1 byte each, so Write "
                                         "Bytes is a lower bound.",
                                         n_unsized),
                            n_unsized);
  /* An unnamed call may be a sync. If no named call is one, nothing at all is known about syncs. */
  if (n_unnamed > 0 && !strata_calls_include (experiment, STRATA_CALL_SYNC))
    {
      strata_experiment_set_measured (experiment, "iosynccnt", FALSE);
      strata_experiment_set_measured (experiment, "iosynctime", FALSE);
    }
  if (n_unnamed > 0)
    strata_experiment_warn (experiment, STRATA_SEVERITY_WARNING, STRATA_KIND_BIT (STRATA_KIND_IO), "io-call-unknown",
                            NULL,
                            _ ("Other calls that cannot be named without the binaries: %u. Any fsync among them is "
                               "missing from the Fsync columns."),
                            n_unnamed);
}

static void
complete (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces)
{
  strata_descriptors_assign (experiment, pieces, n_pieces);
  warn_of_blind_spots (experiment, pieces, n_pieces);
  for (guint i = 0; i < n_pieces; i++)
    g_clear_pointer (&pieces[i].data, strata_file_changes_free);
}

const StrataSource strata_io_source = {
  STRATA_IO_SOURCE,
  .field_names = { STRATA_IO_FIELD_NAMES },
  .n_required = N_COMMON_IO_VALUES,
  .fields = STRATA_IO_FIELDS,
  .prepare = prepare,
  .decode = decode,
  .complete = complete,
};
