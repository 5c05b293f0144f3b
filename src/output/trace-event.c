/* Exports the timeline in the Trace Event format, which Perfetto and Chromium's about:tracing open. */
#include "analysis/query/heap-curve.h"
#include "output/event-walk.h"
#include "output/json.h"
#include "output/trace-flows.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  StrataTraceWriter *trace;
  FILE *stream;
  StrataTraceFlows *flows;
} Writer;

static void
write_io_arguments (const StrataEvent *event, FILE *stream)
{
  fputs (",\"args\":{\"file\":", stream);
  strata_json_write_string (strata_event_get_file (event), stream);
  if (!g_str_equal (strata_event_get_file_label (event), strata_event_get_file (event)))
    {
      fputs (",\"label\":", stream);
      strata_json_write_string (strata_event_get_file_label (event), stream);
    }
  if (event->fields[STRATA_FIELD_CATEGORY] <= STRATA_OPERATION_WRITE)
    fprintf (stream, ",\"bytes\":%" G_GINT64_FORMAT, event->fields[STRATA_FIELD_AMOUNT]);
  if (event->fields[STRATA_FIELD_ERRNO] != 0)
    fprintf (stream, ",\"errno\":%d", (int) event->fields[STRATA_FIELD_ERRNO]);
  fputc ('}', stream);
}

static void
write_event (const StrataEvent *event, gpointer data)
{
  const Writer *self = data;
  const gint64 *fields = event->fields;
  guint32 thread = fields[STRATA_FIELD_THREAD];
  /* A tick stands for the time before it. */
  gint64 tick = event->kind == STRATA_KIND_CLOCK ? fields[STRATA_FIELD_AMOUNT] : 0;
  StrataRange range = { fields[STRATA_FIELD_TIME] - fields[STRATA_FIELD_DURATION] - tick, fields[STRATA_FIELD_TIME] };
  StrataTraceTrack track = strata_trace_track_for_kind (event->kind);

  range.start = CLAMP (range.start, 0, MAX (range.end, 0));
  if (track == STRATA_TRACE_TRACK_STATE)
    range = strata_trace_writer_add_stack (self->trace, thread, fields[STRATA_FIELD_STACK], range, tick);
  if (event->kind == STRATA_KIND_TRACE)
    return;
  if (event->kind == STRATA_KIND_CLOCK)
    strata_trace_flows_note_slice (self->flows, thread, range);

  strata_trace_writer_start_slice (self->trace, thread, track, strata_event_get_title (event), range);
  if (event->kind == STRATA_KIND_IO)
    write_io_arguments (event, self->stream);
  else if (fields[STRATA_FIELD_ESTIMATED] != 0)
    fputs (",\"args\":{\"estimated\":true}", self->stream);
  else if (strata_kinds[event->kind].shown_fields & STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS))
    fprintf (self->stream, ",\"args\":{\"address\":\"0x%" G_GINT64_MODIFIER "x\"}", fields[STRATA_FIELD_ADDRESS]);
  fputc ('}', self->stream);
}

static gboolean
overlaps (StrataRange range, gint64 start, gint64 end)
{
  return end >= range.start && start < range.end;
}

static void
write_spans (const Writer *self, const StrataQuery *query)
{
  static const char *const titles[] = { [STRATA_SPAN_PAUSE] = N_ ("Paused"),
                                        [STRATA_SPAN_GC] = N_ ("Garbage Collection"),
                                        [STRATA_SPAN_LABEL] = N_ ("Labels") };
  const StrataProfile *profile = strata_query_get_profile (query);

  for (guint i = 0; i < profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);

      if (span->process < profile->processes->len && overlaps (strata_query_get_range (query), span->start, span->end))
        {
          strata_trace_writer_start_span (self->trace, span, _ (titles[span->kind]));
          fputc ('}', self->stream);
        }
    }
}

static gboolean
write_heap (const Writer *self, const StrataProfileExport *request, guint32 process, GError **error)
{
  StrataQuery *query = strata_profile_export_get_query (request);
  g_autoptr (StrataHeapCurve) curve = strata_heap_curve_compute (query, process, request->cancellable, error);

  for (guint i = 0; curve != NULL && i < curve->points->len && !ferror (self->stream); i++)
    {
      StrataHeapPoint point = g_array_index (curve->points, StrataHeapPoint, i);

      if (!overlaps (strata_query_get_range (query), point.time, point.time))
        continue;
      strata_trace_writer_start_entry (self->trace, 'C', _ ("Heap"), process, point.time);
      fprintf (self->stream, ",\"args\":{\"bytes\":%" G_GINT64_FORMAT "}}", point.bytes);
    }
  return curve != NULL;
}

static gboolean
write_trace (const StrataProfileExport *request, FILE *stream, GError **error)
{
  static const StrataKind with_stacks[] = { STRATA_KIND_CLOCK, STRATA_KIND_TRACE };
  StrataQuery *query = strata_profile_export_get_query (request);
  const StrataProfile *profile = strata_query_get_profile (query);
  gboolean finished = TRUE, has_heap = strata_profile_find_events (profile, STRATA_KIND_HEAP) != NULL;

  fputs ("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"generator\":\"Strata\",\"version\":1},\"traceEvents\":[",
         stream);

  g_autoptr (StrataTraceFlows) flows = strata_trace_flows_new (query);
  Writer self = { strata_trace_writer_new (query, stream), stream, flows };
  for (guint i = 0; i < G_N_ELEMENTS (with_stacks) && finished; i++)
    finished = strata_profile_export_walk_events (request, with_stacks[i], stream, write_event, &self, error);
  for (StrataKind kind = 0; kind < STRATA_N_KINDS && finished; kind++)
    if (strata_trace_track_for_kind (kind) != STRATA_TRACE_TRACK_STATE)
      finished = strata_profile_export_walk_events (request, kind, stream, write_event, &self, error);
  for (guint32 process = 0; has_heap && process < profile->processes->len && finished && !ferror (stream); process++)
    finished = write_heap (&self, request, process, error);
  write_spans (&self, query);
  strata_trace_flows_write (flows, self.trace, stream);
  strata_trace_writer_finish (self.trace);
  fputs ("\n]}\n", stream);
  return finished;
}

const StrataExportFormat strata_trace_event_format = { "trace", N_ ("Trace for Perfetto"), "json", write_trace,
                                                       .needs_times = TRUE };
