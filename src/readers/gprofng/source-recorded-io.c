/* Decodes the I/O events of strata record. They state the call, the error and the offset, which gprofng's events
 * lack. */
#include "format/recording-1.h"
#include "readers/common/io-events.h"
#include "readers/gprofng/source-io.h"
#include "readers/gprofng/strata-tsv.h"

#include <glib/gi18n-lib.h>

enum
{
  IOCALL = N_COMMON_IO_VALUES,
  IOERRNO,
  IOOFFSET,
  IOFLAGS,
  IOFSNAME,
  N_VALUES
};

/* String ids by a name's number. */
typedef struct
{
  guint n_names;
  struct
  {
    guint32 plain;
    guint32 buffered;
  } names[];
} Names;

/* Returns string ids by a name's number. An export has its names in the log. */
static GArray *
list_names (const StrataExperiment *experiment)
{
  if (strata_experiment_is_from_strata (experiment))
    return g_array_copy ((GArray *) strata_tsv_get_names (experiment->tsv));

  const char *list = strata_log_get (experiment->log, "iotrace.names");
  g_auto (GStrv) names = g_strsplit (list != NULL ? list : "", ",", -1);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (char **name = names; *name != NULL; name++)
    g_array_append_vals (ids, &(guint32){ strata_profile_intern_id (experiment->profile, *name) }, 1);
  return ids;
}

static gpointer
prepare (StrataExperiment *experiment)
{
  StrataProfile *profile = experiment->profile;
  g_autoptr (GArray) ids = list_names (experiment);
  Names *self = g_malloc0 (sizeof *self + ids->len * sizeof *self->names);

  strata_experiment_mark_kind_measured (experiment, STRATA_KIND_IO);
  self->n_names = ids->len;
  for (guint i = 0; i < ids->len; i++)
    if (g_array_index (ids, guint32, i) != 0)
      {
        /* Not translated: filters name it. */
        g_autofree char *buffered =
            g_strconcat ("buffered ", strata_profile_get_string (profile, g_array_index (ids, guint32, i)), NULL);

        self->names[i].plain = g_array_index (ids, guint32, i);
        self->names[i].buffered = strata_profile_intern_id (profile, buffered);
      }
  return self;
}

static guint32
find_name (const Names *self, gint64 number, gboolean is_buffered)
{
  if (number < 0 || number >= self->n_names)
    return 0;
  return is_buffered ? self->names[number].buffered : self->names[number].plain;
}

static gint64
add_change (StrataDecoder *decoder, StrataOperation operation, gboolean has_failed)
{
  gboolean has_name = decoder->text_room > 0 && *decoder->text != '\0';
  StrataFileChange change = { operation, has_failed, 0, (gint32) decoder->values[IOFD],
                              (gint32) decoder->values[IOOFD] };

  if (!has_name && operation != STRATA_OPERATION_OPEN && operation != STRATA_OPERATION_CLOSE)
    return 0;
  change.names_descriptor = has_name && change.fd >= 0 && operation != STRATA_OPERATION_OPEN;
  change.file_system = find_name (decoder->context, decoder->values[IOFSNAME], FALSE);
  return strata_file_changes_add (decoder, change);
}

static gboolean
decode (StrataDecoder *decoder)
{
  StrataChunkBuilder *builder = decoder->builder;
  const gint64 *values = decoder->values;
  gboolean has_failed = values[IOTYPE] >= STRATA_N_IO_TYPES;
  StrataOperation operation = values[IOTYPE] % STRATA_N_IO_TYPES;
  gboolean is_sync = operation == STRATA_OPERATION_OTHER && (values[IOFLAGS] & STRATA_IO_FLAG_SYNC);

  if (values[IOTYPE] < 0 || values[IOTYPE] >= 2 * STRATA_N_IO_TYPES || values[IONBYTE] < 0
      || values[IONBYTE] > STRATA_MAX_TRANSFER || !strata_decoder_set_start (decoder, values[IORQST]))
    return FALSE;
  strata_chunk_builder_set (builder, STRATA_FIELD_TYPE, values[IOTYPE]);
  strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY,
                            has_failed ? STRATA_OPERATION_ERROR
                            : is_sync  ? STRATA_OPERATION_SYNC
                                       : operation);
  strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, operation <= STRATA_OPERATION_WRITE ? values[IONBYTE] : 0);
  strata_chunk_builder_set (builder, STRATA_FIELD_FD, (gint32) values[IOFD]);
  strata_chunk_builder_set (builder, STRATA_FIELD_SOURCE_FD, (gint32) values[IOOFD]);
  strata_chunk_builder_set (
      builder, STRATA_FIELD_CALL,
      find_name (decoder->context, values[IOCALL], (values[IOFLAGS] & STRATA_IO_FLAG_BUFFERED) != 0));
  strata_chunk_builder_set (builder, STRATA_FIELD_ERRNO, CLAMP (values[IOERRNO], 0, STRATA_MAX_ERRNO));
  strata_chunk_builder_set (builder, STRATA_FIELD_OFFSET, CLAMP (values[IOOFFSET], -1, G_MAXINT64 - 1) + 1);
  strata_chunk_builder_set (builder, STRATA_FIELD_DESCRIPTOR, add_change (decoder, operation, has_failed));
  return TRUE;
}

static void
name_file_systems (StrataProfile *profile, const StrataFileChanges *changes)
{
  for (guint i = 0; changes != NULL && i < changes->items->len; i++)
    {
      const StrataFileChange *change = &g_array_index (changes->items, StrataFileChange, i);
      guint32 file = strata_profile_get_descriptor (profile, change->descriptor)->file;

      if (change->file_system != 0)
        strata_profile_get_file (profile, file)->file_system = strata_profile_get_string (profile, change->file_system);
    }
}

static void
complete (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces)
{
  strata_descriptors_assign (experiment, pieces, n_pieces);
  for (guint i = 0; i < n_pieces; i++)
    {
      name_file_systems (experiment->profile, pieces[i].data);
      g_clear_pointer (&pieces[i].data, strata_file_changes_free);
    }
}

const StrataSource strata_recorded_io_source = {
  STRATA_IO_SOURCE,
  .field_names = { STRATA_IO_FIELD_NAMES, "IOCALL", "IOERRNO", "IOOFFSET", "IOFLAGS", "IOFSNAME" },
  .n_required = N_VALUES,
  .fields = STRATA_IO_FIELDS | STRATA_FIELD_BIT (STRATA_FIELD_ERRNO) | STRATA_FIELD_BIT (STRATA_FIELD_OFFSET),
  .prepare = prepare,
  .decode = decode,
  .complete = complete,
};
