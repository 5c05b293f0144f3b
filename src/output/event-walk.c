#include "output/event-walk.h"

#include "analysis/query/scan.h"

typedef struct
{
  const StrataProfileExport *request;
  FILE *stream;
  StrataEventFunc func;
  gpointer data;
  gboolean cuts_events;
  GCancellable *stop; /* keeps the scan from reading further chunks */
} Walk;

/* Only its last piece has an event's amount. */
static void
cut_event (StrataEvent *event, gint64 end, gint64 length)
{
  event->fields[STRATA_FIELD_AMOUNT] = end == event->fields[STRATA_FIELD_TIME] ? event->fields[STRATA_FIELD_AMOUNT] : 0;
  event->fields[STRATA_FIELD_TIME] = end;
  event->fields[STRATA_FIELD_DURATION] = length;
}

static void
walk_batch (StrataBatch *batch, gpointer data)
{
  const Walk *self = data;
  StrataEvent event = { strata_query_get_profile (batch->query), batch->events->kind, batch->events->fields,
                        batch->chunk->process };
  StrataPieces pieces = self->cuts_events ? strata_batch_get_pieces (batch) : (StrataPieces){ 0 };

  for (guint i = 0; i < batch->n_events && !ferror (self->stream); i++)
    {
      for (guint field = 0; field < STRATA_N_FIELDS; field++)
        if (event.known & STRATA_FIELD_BIT (field))
          event.fields[field] = strata_batch_get_field (batch, field)[i];
      if (pieces.ends != NULL)
        cut_event (&event, pieces.ends[i], pieces.lengths[i]);
      self->func (&event, self->data);
    }
  if (ferror (self->stream) || g_cancellable_is_cancelled (self->request->cancellable))
    g_cancellable_cancel (self->stop);
}

gboolean
strata_profile_export_walk_events (const StrataProfileExport *self, StrataKind kind, FILE *stream, StrataEventFunc func,
                                   gpointer data, GError **error)
{
  StrataQuery *query = strata_profile_export_get_query (self);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  const StrataFilter *filter = strata_query_get_filter (query);
  gboolean cuts_events = filter != NULL && (strata_filter_get_periods (filter) & STRATA_PERIOD_OF_FILTER);

  if (!ferror (stream))
    (cuts_events ? strata_scan_pieces_in_order : strata_scan_in_order) (
        query, strata_query_get_events (query, kind, STRATA_FIELD_BIT (STRATA_FIELD_TIME)), walk_batch,
        &(Walk){ self, stream, func, data, cuts_events, stop }, stop, NULL);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
