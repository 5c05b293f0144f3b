/* Decodes heap events: allocations, releases and mappings. */
#include "readers/common/heap-blocks.h"
#include "readers/gprofng/source.h"

#include <glib/gi18n-lib.h>

/* The size of the address space. */
#define MAX_BLOCK_SIZE (G_GINT64_CONSTANT (1) << 48)

enum
{
  HTYPE,
  HSIZE,
  HVADDR,
  HOVADDR,
};

static gpointer
prepare (StrataExperiment *experiment)
{
  strata_experiment_mark_kind_measured (experiment, STRATA_KIND_HEAP);
  return NULL;
}

static gboolean
decode (StrataDecoder *decoder)
{
  gint64 type = decoder->values[HTYPE], address = decoder->values[HVADDR];
  guint64 size = decoder->values[HSIZE];
  gboolean is_release = type == STRATA_HEAP_CALL_FREE || type == STRATA_HEAP_CALL_MUNMAP;
  gboolean has_failed = address == 0 || address == -1;

  if (type < 0 || type >= STRATA_N_HEAP_CALLS || (!has_failed && !is_release && (size > MAX_BLOCK_SIZE || address < 0)))
    return FALSE;
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_TYPE, type);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_CATEGORY,
                            is_release   ? STRATA_HEAP_RELEASE
                            : has_failed ? STRATA_HEAP_FAILURE
                                         : STRATA_HEAP_FREED_BLOCK);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_AMOUNT, (gint64) MIN (size, MAX_BLOCK_SIZE));
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_ADDRESS, has_failed || address < 0 ? 0 : address);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_LEAKED, MAX (decoder->values[HOVADDR], 0));
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_LIFETIME, 0);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_DURATION, 0);
  return TRUE;
}

static void
complete (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces)
{
  g_autoptr (GPtrArray) chunks = g_ptr_array_new ();

  for (guint i = 0; i < n_pieces; i++)
    g_ptr_array_extend (chunks, pieces[i].chunks, NULL, NULL);

  guint n_unsure = strata_heap_blocks_match (chunks, strata_experiment_get_process (experiment)->end,
                                             experiment->recording->load->cancellable);
  if (n_unsure > 0 && !strata_experiment_has_strata_events (experiment))
    strata_experiment_warn (
        experiment, STRATA_SEVERITY_WARNING, STRATA_KIND_BIT (STRATA_KIND_HEAP), "heap-realloc", "heaptrace",
        g_dngettext (GETTEXT_PACKAGE,
                     "gprofng does not record which block a realloc moves. Up to %u leak may be false, and the peak "
                     "may be too high. “strata record --heap” gets this right.",
                     "gprofng does not record which block a realloc moves. Up to %u leaks may be false, and the peak "
                     "may be too high. “strata record --heap” gets this right.",
                     n_unsure),
        n_unsure);
}

const StrataSource strata_heap_source = {
  .kind = STRATA_KIND_HEAP,
  .declaration = "heaptrace",
  .file = "heaptrace",
  .types = { 5 },
  .loss = N_ ("Allocations may be too low, and leaks and the peak may be wrong either way."),
  .field_names = { "HTYPE", "HSIZE", "HVADDR", "HOVADDR" },
  .n_required = 3,
  .fields = STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)
            | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS)
            | STRATA_FIELD_BIT (STRATA_FIELD_LEAKED) | STRATA_FIELD_BIT (STRATA_FIELD_LIFETIME),
  .prepare = prepare,
  .decode = decode,
  .complete = complete,
};
