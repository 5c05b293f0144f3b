#pragma once

#include "analysis/scan.h"
#include "analysis/views/event-text.h"

/* Event number @index of a batch, with its stack in the query's view mode. */
static inline StrataEvent
strata_event_from_batch (StrataBatch *batch, guint index)
{
  StrataEvent event = { strata_query_get_profile (batch->query), batch->events->kind, batch->events->fields,
                        batch->chunk->process };

  for (guint field = 0; field < STRATA_N_FIELDS; field++)
    if (event.known & STRATA_FIELD_BIT (field))
      event.fields[field] = strata_batch_get_field (batch, field)[index];
  return event;
}
