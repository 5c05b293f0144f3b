/* Writes the events of waits for locks. */
#include "output/gprofng/event-files.h"

#define WAIT_PACKET 2

typedef struct
{
  StrataGprofngEvent event;
  gint64 start;
  guint64 object;
} WaitPacket;

void
strata_gprofng_write_waits (StrataGprofngWriter *writer)
{
  static const StrataGprofngField fields[] = {
    { "SRQST", "INT64", offsetof (WaitPacket, start) },
    { "SOBJ", "INT64", offsetof (WaitPacket, object) },
    { NULL },
  };
  g_autoptr (StrataGprofngPackets) packets = strata_gprofng_packets_new (&writer->folder, "synctrace");
  const char *threshold = strata_process_records_find_fact (writer->records, "wait-threshold");

  g_string_append (writer->log, "<profile name=\"synctrace\" scope=\"1\"");
  strata_gprofng_append_attribute (writer->log, "threshold", threshold != NULL ? threshold : "0");
  g_string_append (writer->log, ">\n");
  strata_gprofng_writer_declare (writer, packets->file, WAIT_PACKET, fields);
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_WAIT, &row);)
    {
      WaitPacket *packet = strata_gprofng_writer_add_event (writer, packets, WAIT_PACKET, sizeof *packet, &row);

      packet->start = packet->event.time - strata_gprofng_row_get (&row, STRATA_FIELD_DURATION);
      packet->object = strata_gprofng_row_get (&row, STRATA_FIELD_ADDRESS);
    }
}
