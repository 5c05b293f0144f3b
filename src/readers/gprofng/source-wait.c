/* Decodes the events of waits for locks. */
#include "readers/gprofng/source.h"

#include <glib/gi18n-lib.h>

enum
{
  SRQST,
  SOBJ,
};

static gpointer
prepare (StrataExperiment *experiment)
{
  strata_experiment_mark_kind_measured (experiment, STRATA_KIND_WAIT);
  return NULL;
}

static gboolean
decode (StrataDecoder *decoder)
{
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_ADDRESS, decoder->values[SOBJ]);
  return strata_decoder_set_start (decoder, decoder->values[SRQST]);
}

const StrataSource strata_wait_source = {
  .kind = STRATA_KIND_WAIT,
  .declaration = "synctrace",
  .file = "synctrace",
  .types = { 2 },
  .loss = N_ ("Lock wait times and counts may be too low."),
  .field_names = { "SRQST", "SOBJ" },
  .n_required = 2,
  .fields = STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS),
  .prepare = prepare,
  .decode = decode,
};
