/* Writes heap events, such that gprofng finds the same leaks as the profile has. */
#include "output/gprofng/event-files.h"
#include "readers/common/heap-blocks.h"

#define HEAP_PACKET 5

typedef struct
{
  StrataGprofngEvent event;
  guint64 size;
  guint64 address;
  guint64 old_address; /* always 0 */
  gint32 type;
} HeapPacket;

static void
list_frees (const StrataGprofngWriter *writer, StrataInterner *frees)
{
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_HEAP, &row);)
    if (strata_gprofng_row_get (&row, STRATA_FIELD_TYPE) == STRATA_HEAP_CALL_FREE)
      strata_interner_add (frees, strata_gprofng_row_get (&row, STRATA_FIELD_ADDRESS),
                           strata_gprofng_row_get (&row, STRATA_FIELD_TIME));
}

static void
write_call (const StrataGprofngWriter *writer, StrataGprofngPackets *packets, const StrataGprofngRow *row,
            const StrataInterner *frees)
{
  StrataHeapCall type = strata_gprofng_row_get (row, STRATA_FIELD_TYPE);
  guint64 address = strata_gprofng_row_get (row, STRATA_FIELD_ADDRESS);
  gint64 start = strata_gprofng_row_get (row, STRATA_FIELD_TIME);
  gint64 end = start + strata_gprofng_row_get (row, STRATA_FIELD_LIFETIME);
  HeapPacket *packet = strata_gprofng_writer_add_event (writer, packets, HEAP_PACKET, sizeof *packet, row);

  packet->type = type;
  packet->size = strata_gprofng_row_get (row, STRATA_FIELD_AMOUNT);
  packet->address = address;
  if (strata_gprofng_row_get (row, STRATA_FIELD_CATEGORY) != STRATA_HEAP_FREED_BLOCK || type == STRATA_HEAP_CALL_MMAP
      || strata_interner_find (frees, address, end) != STRATA_NONE)
    return;

  /* A realloc released the block, and the profile does not say which. A free takes its place. That comes a nanosecond
   * early, because the new block may have the same address. */
  packet = strata_gprofng_writer_add_event (writer, packets, HEAP_PACKET, sizeof *packet, row);
  packet->event.time = writer->run->origin + MAX (start, end - 1);
  packet->type = STRATA_HEAP_CALL_FREE;
  packet->address = address;
}

void
strata_gprofng_write_heap (StrataGprofngWriter *writer)
{
  static const StrataGprofngField fields[] = {
    { "HTYPE", "INT32", offsetof (HeapPacket, type) },
    { "HSIZE", "UINT64", offsetof (HeapPacket, size) },
    { "HVADDR", "UINT64", offsetof (HeapPacket, address) },
    { "HOVADDR", "UINT64", offsetof (HeapPacket, old_address) },
    { NULL },
  };
  g_autoptr (StrataGprofngPackets) packets = strata_gprofng_packets_new (&writer->folder, "heaptrace");
  g_auto (StrataInterner) frees = { 0 };

  g_string_append (writer->log, "<profile name=\"heaptrace\">\n");
  strata_gprofng_writer_declare (writer, packets->file, HEAP_PACKET, fields);
  list_frees (writer, &frees);
  /* gprofng would add a request that failed to the bytes allocated and to the peak. */
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_HEAP, &row);)
    if (strata_gprofng_row_get (&row, STRATA_FIELD_CATEGORY) != STRATA_HEAP_FAILURE)
      write_call (writer, packets, &row, &frees);
}
