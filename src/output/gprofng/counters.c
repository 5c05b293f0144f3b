/* Writes the events of counters, such as page faults. A counter's tag is its category. */
#include "output/gprofng/event-files.h"

#define COUNTER_PACKET 7

typedef struct
{
  StrataGprofngEvent event;
  guint64 address;
  guint64 pc;
  guint64 count;
  guint32 tag;
} CounterPacket;

/* Leaves the last element open. */
static void
declare_counters (const StrataGprofngWriter *writer)
{
  const StrataProcessRecords *records = writer->records;
  const GPtrArray *chunks = records->chunks[STRATA_KIND_COUNTER];
  gint64 interval = chunks->len > 0 ? ((StrataChunk *) chunks->pdata[0])->columns[STRATA_FIELD_AMOUNT].min : 1;
  const char *separator = "";

  for (guint i = 0; i < records->profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (records->profile, i);

      if (metric->kind != STRATA_KIND_COUNTER || !strata_profile_measures (records->profile, records->index, i))
        continue;
      g_string_append_printf (writer->log, "%s<profile name=\"hwcounter\" cpuver=\"0\"", separator);
      strata_gprofng_append_attribute (writer->log, "hwcname", metric->id);
      strata_gprofng_append_attribute (writer->log, "int_name", metric->id);
      g_string_append_printf (writer->log, " interval=\"%" G_GINT64_FORMAT "\" tag=\"%u\" memop=\"0\">\n",
                              MAX (interval, 1), metric->first_category);
      separator = "</profile>\n";
    }
}

void
strata_gprofng_write_counters (StrataGprofngWriter *writer)
{
  static const StrataGprofngField fields[] = {
    { "HWCTAG", "UINT32", offsetof (CounterPacket, tag) },
    { "HWCINT", "UINT64", offsetof (CounterPacket, count) },
    { "VADDR", "UINT64", offsetof (CounterPacket, address) },
    { "VIRTPC", "UINT64", offsetof (CounterPacket, pc) },
    { NULL },
  };
  g_autoptr (StrataGprofngPackets) packets = strata_gprofng_packets_new (&writer->folder, "hwcounters");

  declare_counters (writer);
  strata_gprofng_writer_declare (writer, packets->file, COUNTER_PACKET, fields);
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_COUNTER, &row);)
    {
      CounterPacket *packet = strata_gprofng_writer_add_event (writer, packets, COUNTER_PACKET, sizeof *packet, &row);

      packet->address = strata_gprofng_row_get (&row, STRATA_FIELD_ADDRESS);
      packet->pc =
          strata_gprofng_stacks_get_leaf (writer->run->stacks, strata_gprofng_row_get (&row, STRATA_FIELD_STACK));
      packet->count = strata_gprofng_row_get (&row, STRATA_FIELD_AMOUNT);
      packet->tag = strata_gprofng_row_get (&row, STRATA_FIELD_CATEGORY);
    }
}
