#include "record/writer.h"

#include "config.h"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MAX_USER_ADDRESS (G_GUINT64_CONSTANT (1) << 57)
#define SECONDS_FORMAT "%" G_GINT64_FORMAT ".%09" G_GINT64_FORMAT
#define SECONDS(ns) (ns) / 1000000000, (ns) % 1000000000

static const char *const file_names[STRATA_N_OUT_FILES] = {
  STRATA_RECORDING_FILE, "map.xml",   "overview",   "log.xml", "data.frameinfo", "profile", "iotrace",
  "synctrace",           "heaptrace", "hwcounters",
};

/* gprofng's own escaping, which takes any bytes. */
static void
append_escaped (GString *out, const char *text)
{
  for (const guchar *byte = (const guchar *) text; *byte != '\0'; byte++)
    if (*byte < ' ' || *byte > '~' || strchr ("<>&\"'%", *byte) != NULL)
      g_string_append_printf (out, "%%%02x%%", *byte);
    else
      g_string_append_c (out, (char) *byte);
}

static void
describe_machine (GString *log)
{
  long n_cpus = sysconf (_SC_NPROCESSORS_ONLN);
  struct utsname system;

  uname (&system);
  g_string_append (log, "<experiment version=\"12.4\">\n<collector>Strata " STRATA_VERSION
                        "</collector>\n</experiment>\n<system hostname=\"");
  append_escaped (log, system.nodename);
  g_string_append_printf (log, "\" arch=\"%s\" os=\"%s ", system.machine, system.sysname);
  append_escaped (log, system.release);
  g_string_append_printf (log, "\" pagesz=\"%d\" npages=\"%ld\">\n", getpagesize (), sysconf (_SC_PHYS_PAGES));
  for (long cpu = 0; cpu < n_cpus; cpu++)
    g_string_append_printf (log, "  <cpu id=\"%ld\"/>\n", cpu);
  g_string_append (log, "</system>\n");
}

static void
describe_process (GString *log, const StrataImageFacts *facts)
{
  gint64 unix_time = (g_get_real_time () - (strata_clock_now () - facts->start) / 1000) / G_USEC_PER_SEC;

  g_string_append_printf (log, "<process pid=\"%d\"></process>\n<process ppid=\"%d\"></process>\n", facts->pid,
                          facts->parent);
  if (facts->folder != NULL)
    {
      g_string_append (log, "<process cwd=\"");
      append_escaped (log, facts->folder);
      g_string_append (log, "\"></process>\n");
    }
  g_string_append (log, "<process wsize=\"64\"></process>\n<process>");
  append_escaped (log, facts->command);
  g_string_append_printf (log,
                          "</process>\n<dataptr name=\"frameinfo\" format=\"binary\"/>\n"
                          "<event kind=\"run\" tstamp=\"" SECONDS_FORMAT "\" time=\"%" G_GINT64_FORMAT
                          "\" tm_zone=\"0\"/>\n",
                          SECONDS (facts->start), unix_time);
}

StrataWriter *
strata_writer_new (const char *path, const StrataImageFacts *facts, GError **error)
{
  StrataWriter *self = g_new0 (StrataWriter, 1);

  self->unmade_folder = g_strdup (path);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_init (&self->files[i], path, file_names[i], i >= STRATA_OUT_FRAMES, error);
  self->start = facts->start;
  self->stacks = g_hash_table_new (NULL, NULL);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  strata_writer_note (self, NULL, "version\t%d", STRATA_RECORDING_VERSION);
  describe_machine (self->files[STRATA_OUT_LOG].buffer);
  describe_process (self->files[STRATA_OUT_LOG].buffer, facts);
  strata_writer_declare (self, STRATA_OUT_CLOCK);
  /* gprofng needs a map.xml, and passes over a process without stacks. */
  g_string_append_c (self->files[STRATA_OUT_MAP].buffer, '\n');
  strata_writer_stack (self, &(guint64){ STRATA_UNWIND_FAILED }, 1);
  self->files[STRATA_OUT_FRAMES].is_wanted = TRUE;
  return self;
}

void
strata_writer_flush (StrataWriter *self)
{
  g_autofree char *folder = g_steal_pointer (&self->unmade_folder);

  /* If this fails, so does the first write, which says why. */
  if (folder != NULL && *self->files[0].error == NULL)
    mkdir (folder, STRATA_RECORDING_FOLDER_MODE);
  /* The log must not declare a file that a full disk then keeps from being made. */
  for (guint i = STRATA_OUT_FRAMES; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_make (&self->files[i]);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_flush (&self->files[i]);
}

void
strata_writer_free (StrataWriter *self)
{
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    strata_out_file_clear (&self->files[i]);
  g_free (self->unmade_folder);
  g_hash_table_unref (self->stacks);
  g_hash_table_unref (self->names);
  g_free (self);
}

static GString *
begin_event (StrataWriter *self, StrataOut file, const char *kind, gint64 time)
{
  gint64 since_start = MAX (time - self->start, 0);

  g_string_append_printf (self->files[file].buffer, "<event kind=\"%s\" tstamp=\"" SECONDS_FORMAT "\"", kind,
                          SECONDS (since_start));
  return self->files[file].buffer;
}

void
strata_writer_log (StrataWriter *self, const char *kind, gint64 time, const char *attributes)
{
  g_string_append_printf (begin_event (self, STRATA_OUT_LOG, kind, time), " %s/>\n", attributes);
}

void
strata_writer_finish (StrataWriter *self, const char *kind, gint64 time, const char *attributes)
{
  strata_writer_flush (self);
  for (guint i = 0; i < STRATA_N_OUT_FILES; i++)
    if (self->files[i].flushed > 0 && (self->files[i].in_blocks || i == STRATA_OUT_MAP))
      strata_writer_note (self, file_names[i], "file-size\t%" G_GUINT64_FORMAT, self->files[i].flushed);
  strata_writer_note (self, NULL, "end");
  strata_writer_log (self, kind, time, attributes);
  strata_writer_flush (self);
}

void
strata_writer_note (StrataWriter *self, const char *text, const char *format, ...)
{
  GString *out = self->files[STRATA_OUT_EXTRAS].buffer;
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (out, format, arguments);
  va_end (arguments);
  if (text != NULL)
    {
      g_autofree char *escaped = g_strescape (text, "\"");

      g_string_append_printf (out, "\t%s", escaped);
    }
  g_string_append_c (out, '\n');
}

/* The number, from 1, by which packets refer to @name; 0 for NULL. */
static guint
number_name (StrataWriter *self, const char *name)
{
  guint number = name != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (self->names, name)) : 0;

  if (number == 0 && name != NULL)
    {
      number = g_hash_table_size (self->names) + 1;
      g_hash_table_insert (self->names, g_strdup (name), GUINT_TO_POINTER (number));
      strata_writer_note (self, name, "name\t%u", number);
    }
  return number;
}

void
strata_writer_map (StrataWriter *self, gint64 time, const StrataObjectMessage *range, const char *path,
                   const char *build_id)
{
  GString *map = begin_event (self, STRATA_OUT_MAP, "map", time);

  g_string_append_printf (map, " object=\"%s\" vaddr=\"0x%016" G_GINT64_MODIFIER "X\" size=\"%" G_GUINT64_FORMAT "\"",
                          path[0] == '[' ? "function" : "segment", range->start, range->size);
  if (path[0] != '[')
    g_string_append_printf (map,
                            " pagesz=\"%d\" foffset=\"+0x%08" G_GINT64_MODIFIER "X\" modes=\"0x005\" chksum=\"0x0\"",
                            getpagesize (), range->offset);
  if (build_id != NULL)
    g_string_append_printf (map, " buildid=\"%s\"", build_id);
  g_string_append (map, " name=\"");
  append_escaped (map, path);
  g_string_append (map, "\"/>\n");
}

void
strata_writer_unmap (StrataWriter *self, gint64 time, guint64 start)
{
  g_string_append_printf (begin_event (self, STRATA_OUT_MAP, "unmap", time),
                          " vaddr=\"0x%016" G_GINT64_MODIFIER "X\"/>\n", start);
}

void
strata_writer_region (StrataWriter *self, gint64 time, guint64 address, guint64 size, int tid, const char *file)
{
  g_autofree char *place =
      g_strdup_printf ("%" G_GINT64_FORMAT "\t%" G_GUINT64_FORMAT "\t%" G_GUINT64_FORMAT, time, address, size);

  if (MAX (address, size) > MAX_USER_ADDRESS)
    return;
  if (tid != 0)
    strata_writer_note (self, NULL, "stack\t%s\t%d", place, tid);
  else
    strata_writer_note (self, file != NULL ? file : "", "mapping\t%s", place);
}

#define FRAME_PACKET 11
#define NATIVE_STACK 1
#define FAILED_IO_TYPES 5
#define UNKNOWN_FILE_SYSTEM 24
#define FLUSH_SIZE (1 << 20)

typedef struct
{
  guint32 size_and_type;
  gint32 cpu;
  gint64 lwp;
  gint64 thread;
  gint64 time;
  guint64 stack;
} Common;

typedef struct
{
  Common common;
  gint32 state;
  gint32 microseconds;
  guint64 lock;
  gint32 reason;
} ClockPacket;

typedef struct
{
  Common common;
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

typedef struct
{
  Common common;
  gint64 start;
  guint64 object;
} WaitPacket;

typedef struct
{
  Common common;
  guint64 size;
  guint64 address;
  guint64 old_address;
  gint32 type;
} HeapPacket;

typedef struct
{
  Common common;
  guint64 address;
  guint64 pc;
  guint64 count;
  guint32 tag;
} FaultPacket;

typedef struct
{
  guint32 size_and_type;
  guint32 header_size;
  guint64 id;
  guint32 section_size;
  guint32 section_kind;
  guint64 list_id;
  guint64 frames[];
} FramePacket;

typedef struct
{
  const char *name;
  const char *type;
  gsize offset;
} Field;

static const Field common_fields[] = {
  { "LWPID", "INT64", offsetof (Common, lwp) },    { "THRID", "INT64", offsetof (Common, thread) },
  { "CPUID", "INT32", offsetof (Common, cpu) },    { "TSTAMP", "INT64", offsetof (Common, time) },
  { "FRINFO", "INT64", offsetof (Common, stack) }, { NULL },
};

/* clang-format off */
static const struct
{
  guint type;
  const char *profile;
  const char *file;
  Field fields[13];
} layouts[STRATA_N_OUT_FILES] = {
  [STRATA_OUT_CLOCK] = { 8,
                         "name=\"profile\" ptimer=\"1\" numstates=\"10\"",
                         "profile",
                         {
                             { "MSTATE", "INT32", offsetof (ClockPacket, state) },
                             { "NTICK", "INT32", offsetof (ClockPacket, microseconds) },
                             { "REASON", "INT32", offsetof (ClockPacket, reason) },
                             { "LOCKADDR", "UINT64", offsetof (ClockPacket, lock) },
                         } },
  [STRATA_OUT_IO] = { 19,
                      "name=\"iotrace\"",
                      "iotrace",
                      {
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
                      } },
  [STRATA_OUT_WAITS] = { 2,
                         "name=\"synctrace\" threshold=\"2\" scope=\"1\"",
                         "synctrace",
                         {
                             { "SRQST", "INT64", offsetof (WaitPacket, start) },
                             { "SOBJ", "INT64", offsetof (WaitPacket, object) },
                         } },
  [STRATA_OUT_HEAP] = { 5,
                        "name=\"heaptrace\"",
                        "heaptrace",
                        {
                            { "HTYPE", "INT32", offsetof (HeapPacket, type) },
                            { "HSIZE", "UINT64", offsetof (HeapPacket, size) },
                            { "HVADDR", "UINT64", offsetof (HeapPacket, address) },
                            { "HOVADDR", "UINT64", offsetof (HeapPacket, old_address) },
  } },
  [STRATA_OUT_FAULTS] = { 7, "name=\"hwcounter\" cpuver=\"0\" hwcname=\"pagefaults\" int_name=\"page-faults\" interval=\"" G_STRINGIFY (STRATA_FAULT_PERIOD) "\" tag=\"0\" memop=\"0\"", "hwcounters", {
    { "HWCTAG", "UINT32", offsetof (FaultPacket, tag) },
    { "HWCINT", "UINT64", offsetof (FaultPacket, count) },
    { "VADDR", "UINT64", offsetof (FaultPacket, address) },
    { "VIRTPC", "UINT64", offsetof (FaultPacket, pc) },
  } },
};

/* clang-format on */

static void
describe_fields (GString *log, const Field *fields)
{
  for (const Field *field = fields; field->name != NULL; field++)
    g_string_append_printf (log, "    <field name=\"%s\" offset=\"%zu\" type=\"%s\"/>\n", field->name, field->offset,
                            field->type);
}

void
strata_writer_declare (StrataWriter *self, StrataOut file)
{
  GString *log = self->files[STRATA_OUT_LOG].buffer;

  if (self->declared & (1u << file))
    return;
  self->declared |= 1u << file;
  self->files[file].is_wanted = TRUE;
  g_string_append_printf (log, "<profile %s>\n  <profdata fname=\"%s\"/>\n  <profpckt kind=\"%u\">\n",
                          layouts[file].profile, layouts[file].file, layouts[file].type);
  describe_fields (log, common_fields);
  describe_fields (log, layouts[file].fields);
  g_string_append (log, "  </profpckt>\n</profile>\n");
}

static gpointer
add_event (StrataWriter *self, StrataOut file, const StrataStamp *stamp, gsize size)
{
  Common *packet;

  if (self->files[file].buffer->len > FLUSH_SIZE)
    strata_writer_flush (self);
  strata_writer_declare (self, file);
  packet = strata_out_file_add_packet (&self->files[file], layouts[file].type, (size + 7) / 8 * 8);
  *packet = (Common){ packet->size_and_type, stamp->cpu, stamp->tid, stamp->tid, stamp->time, stamp->stack };
  return packet;
}

guint64
strata_writer_stack (StrataWriter *self, const guint64 *frames, guint n_frames)
{
  gsize size = n_frames * sizeof *frames;
  guint64 id = n_frames;
  FramePacket *packet;

  for (guint i = 0; i < n_frames; i++)
    {
      id = (id ^ frames[i]) * 0x9e3779b97f4a7c15;
      id ^= id >> 29;
    }
  id = id >> 1 | 1;
  if (!g_hash_table_add (self->stacks, GSIZE_TO_POINTER (id)))
    return id;
  packet = strata_out_file_add_packet (&self->files[STRATA_OUT_FRAMES], FRAME_PACKET, sizeof *packet + size);
  packet->header_size = offsetof (FramePacket, section_size);
  packet->id = packet->list_id = id;
  packet->section_size = sizeof *packet - packet->header_size + size;
  packet->section_kind = NATIVE_STACK;
  memcpy (packet->frames, frames, size);
  return id;
}

void
strata_writer_span (StrataWriter *self, const StrataStamp *end, const StrataDoing *doing, int microseconds)
{
  ClockPacket *packet = add_event (self, STRATA_OUT_CLOCK, end, sizeof *packet);

  packet->state = doing->state;
  packet->microseconds = microseconds;
  packet->reason = doing->reason;
  packet->lock = doing->lock;
}

void
strata_writer_io (StrataWriter *self, const StrataStamp *end, const StrataIoMessage *io, const char *path,
                  const char *file_system)
{
  guint call = number_name (self, io->call);
  guint file_system_name = number_name (self, file_system);
  gsize name_size = strlen (path) + 1;
  IoPacket *packet = add_event (self, STRATA_OUT_IO, end, sizeof *packet + name_size);

  packet->start = io->start;
  packet->bytes = io->bytes;
  packet->offset = io->offset;
  packet->type = (gint32) (io->kind & STRATA_IO_TYPE_MASK) + (io->error != 0 ? FAILED_IO_TYPES : 0);
  packet->fd = io->fd;
  packet->source_fd = MAX (io->source_fd, 0);
  packet->solaris_file_system = UNKNOWN_FILE_SYSTEM;
  packet->file_system = file_system_name;
  packet->call = call;
  packet->error = io->error;
  packet->flags = (io->kind & STRATA_IO_BUFFERED ? STRATA_IO_FLAG_BUFFERED : 0)
                  | (io->kind & STRATA_IO_SYNC ? STRATA_IO_FLAG_SYNC : 0);
  memcpy (packet->name, path, name_size);
}

void
strata_writer_wait (StrataWriter *self, const StrataStamp *end, const StrataWaitMessage *wait)
{
  WaitPacket *packet = add_event (self, STRATA_OUT_WAITS, end, sizeof *packet);

  packet->start = wait->start;
  packet->object = wait->object;
}

void
strata_writer_heap (StrataWriter *self, const StrataStamp *stamp, const StrataHeapMessage *heap)
{
  HeapPacket *packet = add_event (self, STRATA_OUT_HEAP, stamp, sizeof *packet);

  packet->type = (gint32) heap->call;
  packet->size = heap->size;
  packet->address = heap->address;
  packet->old_address = heap->old_address;
}

void
strata_writer_fault (StrataWriter *self, const StrataStamp *stamp, guint64 address, guint64 pc)
{
  FaultPacket *packet = add_event (self, STRATA_OUT_FAULTS, stamp, sizeof *packet);

  packet->address = address;
  packet->pc = pc;
  packet->count = STRATA_FAULT_PERIOD;
}
