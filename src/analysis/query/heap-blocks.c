#include "analysis/query/heap-blocks.h"

StrataBlocks
strata_batch_get_blocks (StrataBatch *batch)
{
  g_assert (batch->events->kind == STRATA_KIND_HEAP);

  return (StrataBlocks){
    strata_batch_get_field (batch, STRATA_FIELD_CATEGORY),
    strata_batch_get_field (batch, STRATA_FIELD_TIME),
    strata_batch_get_field (batch, STRATA_FIELD_AMOUNT),
    strata_batch_get_field (batch, STRATA_FIELD_LEAKED),
    strata_batch_get_field (batch, STRATA_FIELD_LIFETIME),
    strata_blocks_find_process_end (strata_query_get_profile (batch->query), batch->chunk),
  };
}
