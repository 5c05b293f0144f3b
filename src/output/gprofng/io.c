/* Writes I/O events. gprofng takes a file's name from its open, and ignores the fields that Strata adds. */
#include "format/gprofng-packets.h"
#include "format/recording-1.h"
#include "output/gprofng/event-files.h"

#define IO_PACKET 19
#define UNKNOWN_FILE_SYSTEM 24
#define LONGEST_NAME 16384

typedef struct
{
  StrataGprofngEvent event;
  gint64 start;
  gint64 bytes;
  gint64 offset;
  gint32 type;
  gint32 fd;
  gint32 source_fd;
  gint32 solaris_file_system;
  guint32 file_system;
  guint32 call;
  gint32 error;
  guint32 flags;
  char name[];
} IoPacket;

static gint64
get_start (const StrataGprofngRow *row)
{
  return strata_gprofng_row_get (row, STRATA_FIELD_TIME) - strata_gprofng_row_get (row, STRATA_FIELD_DURATION);
}

static void
find_first_uses (const StrataGprofngWriter *writer)
{
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_IO, &row);)
    {
      gint64 *first = &writer->run->first_uses[strata_gprofng_row_get (&row, STRATA_FIELD_DESCRIPTOR)];

      *first = MIN (*first, get_start (&row));
    }
}

static gint32
get_type (const StrataGprofngRow *row)
{
  StrataOperation operation = strata_gprofng_row_get (row, STRATA_FIELD_CATEGORY);

  if (operation == STRATA_OPERATION_ERROR)
    return STRATA_N_IO_TYPES + (gint32) (strata_gprofng_row_get (row, STRATA_FIELD_TYPE) % STRATA_N_IO_TYPES);
  return (gint32) (operation == STRATA_OPERATION_SYNC ? STRATA_OPERATION_OTHER : operation);
}

/* Counts from 1, and is 0 for no name. @name is interned. */
static guint32
number_name (StrataInterner *names, const char *name)
{
  return name != NULL && *name != '\0' ? 1 + strata_interner_add (names, GPOINTER_TO_SIZE (name), 0) : 0;
}

static void
write_call (const StrataGprofngWriter *writer, StrataGprofngPackets *packets, const StrataGprofngRow *row,
            StrataInterner *names)
{
  const StrataProfile *profile = writer->records->profile;
  gint64 index = strata_gprofng_row_get (row, STRATA_FIELD_DESCRIPTOR), start = get_start (row);
  const StrataDescriptor *descriptor = strata_profile_get_descriptor (profile, index);
  const StrataFile *file = strata_profile_get_file (profile, descriptor->file);
  gint32 type = get_type (row);
  /* An inherited descriptor has no open, and an invented one would be counted. Its first call names it for Strata. */
  gboolean has_name = type % STRATA_N_IO_TYPES == STRATA_OPERATION_OPEN || descriptor->fd < 0
                      || start == writer->run->first_uses[index];
  gsize length = has_name ? strnlen (file->name, LONGEST_NAME) : 0;
  IoPacket *packet = strata_gprofng_writer_add_event (writer, packets, IO_PACKET, sizeof *packet + length + 1, row);

  packet->start = writer->run->origin + start;
  packet->bytes = strata_gprofng_row_get (row, STRATA_FIELD_AMOUNT);
  packet->offset = strata_gprofng_row_get (row, STRATA_FIELD_OFFSET) - 1;
  packet->type = type;
  packet->fd = descriptor->fd;
  packet->source_fd = (gint32) MAX (strata_gprofng_row_get (row, STRATA_FIELD_SOURCE_FD), 0);
  packet->solaris_file_system = UNKNOWN_FILE_SYSTEM;
  packet->file_system = has_name ? number_name (names, file->file_system) : 0;
  packet->call =
      number_name (names, strata_profile_get_string (profile, strata_gprofng_row_get (row, STRATA_FIELD_CALL)));
  packet->error = (gint32) strata_gprofng_row_get (row, STRATA_FIELD_ERRNO);
  packet->flags =
      strata_gprofng_row_get (row, STRATA_FIELD_CATEGORY) == STRATA_OPERATION_SYNC ? STRATA_IO_FLAG_SYNC : 0;
  memcpy (packet->name, file->name, length);
}

void
strata_gprofng_write_io (StrataGprofngWriter *writer)
{
  static const StrataGprofngField fields[] = {
    { "IOTYPE", "INT32", offsetof (IoPacket, type) },
    { "IOFD", "INT32", offsetof (IoPacket, fd) },
    { "IONBYTE", "INT64", offsetof (IoPacket, bytes) },
    { "IORQST", "INT64", offsetof (IoPacket, start) },
    { "IOOFD", "INT32", offsetof (IoPacket, source_fd) },
    { "IOFSTYPE", "INT32", offsetof (IoPacket, solaris_file_system) },
    { "IOCALL", "UINT32", offsetof (IoPacket, call) },
    { "IOERRNO", "INT32", offsetof (IoPacket, error) },
    { "IOOFFSET", "INT64", offsetof (IoPacket, offset) },
    { "IOFLAGS", "UINT32", offsetof (IoPacket, flags) },
    { "IOFSNAME", "UINT32", offsetof (IoPacket, file_system) },
    { "IOFNAME", "STRING", offsetof (IoPacket, name) },
    { NULL },
  };
  g_autoptr (StrataGprofngPackets) packets = strata_gprofng_packets_new (&writer->folder, "iotrace");
  g_auto (StrataInterner) names = { 0 };

  find_first_uses (writer);
  for (StrataGprofngRow row = { 0 }; strata_gprofng_writer_next_row (writer, STRATA_KIND_IO, &row);)
    write_call (writer, packets, &row, &names);

  g_string_append (writer->log, "<profile name=\"iotrace\" names=\"");
  for (guint i = 0; i < names.len; i++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (GSIZE_TO_POINTER (names.pairs[i].a)), ",", ' ');

      g_string_append_c (writer->log, ',');
      strata_gprofng_append_text (writer->log, name);
    }
  g_string_append (writer->log, "\">\n");
  strata_gprofng_writer_declare (writer, packets->file, IO_PACKET, fields);
}
