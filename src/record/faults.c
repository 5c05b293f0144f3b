/* Samples page faults with their addresses through perf events, which many systems deny to ordinary users. */
#include "record/session.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STACK_BYTES 4096
#define MOST_RING_BYTES (4u << 20)
#define LEAST_RING_BYTES (128u << 10)
/* What a user may usually lock, for all CPUs together. */
#define ALL_RINGS_BYTES (8u << 20)
#define X86_FP_SP_AND_PC (1 << 6 | 1 << 7 | 1 << 8)

typedef struct
{
  int fd;
  struct perf_event_mmap_page *page;
  gsize size; /* of the data after that page */
} Ring;

typedef struct
{
  gint32 pid;
  gint32 tid;
  gint64 time;
  gint32 cpu;
  guint32 reserved;
} Trailer;

typedef union
{
  struct perf_event_header header;
  struct
  {
    struct perf_event_header header;
    guint64 id;
    guint64 count;
  } lost;
  struct
  {
    struct perf_event_header header;
    gint32 pid;
    gint32 tid;
    guint64 address;
    guint64 size;
    guint64 offset;
    char name[PATH_MAX]; /* padded, and followed by a Trailer */
  } mapping;
  struct
  {
    struct perf_event_header header;
    gint32 pid;
    gint32 tid;
    gint64 time;
    guint64 address;
    gint32 cpu;
    guint32 reserved;
    guint64 abi;
    guint64 fp;
    guint64 sp;
    guint64 pc;
    guint64 stack_room;
    char stack[STACK_BYTES];
    guint64 stack_size;
  } sample;
} Record;

static void
ring_clear (gpointer data)
{
  Ring *ring = data;

  munmap (ring->page, getpagesize () + ring->size);
  close (ring->fd);
}

/* The event is the recorder's own, but it stays off there: a child inherits it, and its exec turns it on. */
static gboolean
open_ring (Ring *ring, int cpu, gsize size)
{
  struct perf_event_attr attributes = {
    .size = sizeof attributes,
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_PAGE_FAULTS,
    .sample_period = STRATA_FAULT_PERIOD,
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU | PERF_SAMPLE_REGS_USER
                   | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = X86_FP_SP_AND_PC,
    .sample_stack_user = STACK_BYTES,
    .disabled = TRUE,
    .inherit = TRUE,
    .mmap_data = TRUE,
    .sample_id_all = TRUE,
    .enable_on_exec = TRUE,
    .exclude_kernel = TRUE,
    .exclude_hv = TRUE,
    .use_clockid = TRUE,
    .clockid = CLOCK_MONOTONIC_RAW,
  };

  ring->fd = (int) syscall (SYS_perf_event_open, &attributes, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
  if (ring->fd < 0)
    return FALSE;
  for (ring->size = size; ring->size >= LEAST_RING_BYTES; ring->size /= 2)
    {
      ring->page = mmap (NULL, getpagesize () + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
      if (ring->page != MAP_FAILED)
        return TRUE;
    }
  close (ring->fd);
  return FALSE;
}

gboolean
strata_session_open_faults (StrataSession *self)
{
  g_autoptr (GArray) rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  int n_cpus = (int) sysconf (_SC_NPROCESSORS_CONF);
  gsize size = MOST_RING_BYTES;
  Ring ring;

  g_array_set_clear_func (rings, ring_clear);
  while (size * n_cpus > ALL_RINGS_BYTES && size > 4 * LEAST_RING_BYTES)
    size /= 2;
  for (int cpu = 0; cpu < n_cpus && STRATA_HAS_PRELOAD; cpu++)
    if (open_ring (&ring, cpu, size))
      g_array_append_val (rings, ring);
  if (rings->len < sysconf (_SC_NPROCESSORS_ONLN))
    return FALSE;
  self->fault_rings = g_steal_pointer (&rings);
  return TRUE;
}

static void
copy_out (const Ring *ring, guint64 position, gpointer bytes, gsize size)
{
  const char *data = (const char *) ring->page + getpagesize ();
  gsize start = position % ring->size, first = MIN (size, ring->size - start);

  memcpy (bytes, data + start, first);
  memcpy ((char *) bytes + first, data, size - first);
}

/* A fault of a thread that is not known yet, or of a program that it has replaced since, is left out. */
static void
write_sample (StrataSession *session, const Record *record)
{
  StrataTask *task = g_hash_table_lookup (session->tasks, GINT_TO_POINTER (record->sample.tid));
  StrataRegisters registers = { record->sample.pc, record->sample.sp, record->sample.fp };
  StrataStackMemory memory = { registers.sp, MIN (record->sample.stack_size, STACK_BYTES), record->sample.stack };
  StrataStamp stamp = { record->sample.tid, record->sample.cpu, record->sample.time };

  if (task == NULL || stamp.time < task->image->writer->start)
    return;
  stamp.stack = strata_image_unwind (task->image, &registers, &memory);
  strata_writer_fault (task->image->writer, &stamp, record->sample.address, registers.pc);
}

/* The main thread's stack is reported each time it grows, but it is known already. */
static void
write_mapping (StrataSession *session, const Record *record)
{
  StrataImage *image = g_hash_table_lookup (session->live_images, GINT_TO_POINTER (record->mapping.pid));
  const char *name = record->mapping.name;
  Trailer trailer;

  memcpy (&trailer, (const char *) record + record->header.size - sizeof trailer, sizeof trailer);
  if (image != NULL && trailer.time >= image->writer->start && !g_str_equal (name, "[stack]"))
    strata_writer_region (image->writer, trailer.time, record->mapping.address, record->mapping.size, 0,
                          name[0] == '/' && name[1] != '/' ? name : NULL);
}

static void
read_ring (StrataSession *session, const Ring *ring)
{
  guint64 head = __atomic_load_n (&ring->page->data_head, __ATOMIC_ACQUIRE);
  Record record;

  for (guint64 tail = ring->page->data_tail; tail < head; tail += record.header.size)
    {
      copy_out (ring, tail, &record, sizeof record.header);
      copy_out (ring, tail, &record, MIN (record.header.size, sizeof record));
      if (record.header.type == PERF_RECORD_SAMPLE && record.header.size == sizeof record)
        write_sample (session, &record);
      else if (record.header.type == PERF_RECORD_MMAP && record.header.size <= sizeof record)
        write_mapping (session, &record);
      else if (record.header.type == PERF_RECORD_LOST)
        session->n_lost_faults += record.lost.count;
    }
  __atomic_store_n (&ring->page->data_tail, head, __ATOMIC_RELEASE);
}

void
strata_session_read_faults (StrataSession *self)
{
  for (guint i = 0; self->fault_rings != NULL && i < self->fault_rings->len; i++)
    read_ring (self, &g_array_index (self->fault_rings, Ring, i));
}
