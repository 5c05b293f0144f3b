#include "output/gprofng/writer.h"

gboolean
strata_gprofng_writer_next_row (const StrataGprofngWriter *self, StrataKind kind, StrataGprofngRow *row)
{
  const GPtrArray *chunks = self->records->chunks[kind];

  row->index++;
  while (row->chunk == NULL || row->index >= row->chunk->n_events)
    {
      if (row->next_chunk == chunks->len || strata_pending_folder_has_failed (self->folder.folder)
          || g_cancellable_is_cancelled (self->run->cancellable))
        return FALSE;
      row->chunk = chunks->pdata[row->next_chunk++];
      row->index = 0;
    }
  return TRUE;
}

gpointer
strata_gprofng_writer_add_event (const StrataGprofngWriter *self, StrataGprofngPackets *packets, guint16 type,
                                 gsize size, const StrataGprofngRow *row)
{
  StrataGprofngEvent *event = strata_gprofng_packets_add (packets, type, size);

  event->cpu = (gint32) strata_gprofng_row_get (row, STRATA_FIELD_CPU);
  event->lwp = event->thread =
      strata_profile_get_thread (self->records->profile, strata_gprofng_row_get (row, STRATA_FIELD_THREAD))->tid;
  event->time = self->run->origin + strata_gprofng_row_get (row, STRATA_FIELD_TIME);
  event->stack = strata_gprofng_stacks_add (self->run->stacks, strata_gprofng_row_get (row, STRATA_FIELD_STACK));
  return event;
}

static void
describe_fields (GString *log, const StrataGprofngField *fields)
{
  for (const StrataGprofngField *field = fields; field->name != NULL; field++)
    g_string_append_printf (log, "    <field name=\"%s\" offset=\"%zu\" type=\"%s\"/>\n", field->name, field->offset,
                            field->type);
}

void
strata_gprofng_writer_declare (const StrataGprofngWriter *self, const char *file, guint16 type,
                               const StrataGprofngField *fields)
{
  static const StrataGprofngField common[] = {
    { "LWPID", "INT64", offsetof (StrataGprofngEvent, lwp) },
    { "THRID", "INT64", offsetof (StrataGprofngEvent, thread) },
    { "CPUID", "INT32", offsetof (StrataGprofngEvent, cpu) },
    { "TSTAMP", "INT64", offsetof (StrataGprofngEvent, time) },
    { "FRINFO", "INT64", offsetof (StrataGprofngEvent, stack) },
    { NULL },
  };

  g_string_append_printf (self->log, "  <profdata fname=\"%s\"/>\n  <profpckt kind=\"%u\">\n", file, type);
  describe_fields (self->log, common);
  describe_fields (self->log, fields);
  g_string_append (self->log, "  </profpckt>\n</profile>\n");
}
