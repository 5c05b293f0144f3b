/* Decodes the events of hardware and software counters, and adds a metric for each counter. */
#include "readers/gprofng/source.h"

#include <glib/gi18n-lib.h>

#define MAX_TAGS 64
#define MAX_COUNT (G_GINT64_CONSTANT (1) << 48)

enum
{
  HWCTAG,
  HWCINT,
  VADDR,
};

/* Returns each tag's category plus one. */
static gpointer
prepare (StrataExperiment *experiment)
{
  guint *categories = g_new0 (guint, MAX_TAGS);

  for (guint i = 0; i < MIN (experiment->log->counters->len, MAX_TAGS); i++)
    {
      const StrataLogCounter *counter = &g_array_index (experiment->log->counters, StrataLogCounter, i);

      if (counter->tag < 0 || counter->tag >= MAX_TAGS)
        continue;

      const StrataMetric *metric = strata_profile_ensure_counter (experiment->profile, counter->name);
      categories[counter->tag] = 1 + metric->first_category;
      strata_experiment_set_measured (experiment, metric->id, TRUE);
    }
  return categories;
}

static gboolean
decode (StrataDecoder *decoder)
{
  const guint *categories = decoder->context;
  gint64 tag = decoder->values[HWCTAG], count = decoder->values[HWCINT];

  if (tag < 0 || tag >= MAX_TAGS || categories[tag] == 0 || count > MAX_COUNT)
    return FALSE;
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_TYPE, tag);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_CATEGORY, categories[tag] - 1);
  /* The top bit marks the driver's report of an error, which stands for no events. */
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_AMOUNT, MAX (count, 0));
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_ADDRESS, decoder->values[VADDR]);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_DURATION, 0);
  return TRUE;
}

const StrataSource strata_counter_source = {
  .kind = STRATA_KIND_COUNTER,
  .declaration = "hwcounter",
  .file = "hwcounters",
  .types = { 3, 7 },
  .loss = N_ ("The counters' values may be too low."),
  .field_names = { "HWCTAG", "HWCINT", "VADDR" },
  .n_required = 2,
  .fields = STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)
            | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS),
  .prepare = prepare,
  .decode = decode,
};
