#include "record/sources/perf-events.h"

#include "record/arch/thread-registers.h"
#include "record/tracking/code-map.h"
#include "record/tracking/unwinder.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TICK_PERIOD (1000000000 / STRATA_TICK_RATE)
#define MOST_RING_BYTES (4u << 20)
#define LEAST_RING_BYTES (128u << 10)
/* What a user may usually lock: for each CPU, and besides for all together. */
#define RING_BYTES_EACH (512u << 10)
#define RING_BYTES_IN_ALL (8u << 20)
/* Each sample takes its whole room in the ring, however little stack there is. */
#define TICK_STACK_BYTES 16384
#define FAULT_STACK_BYTES 4096
/* So many cut stacks in a row show a deep recursion or a signal stack, which only a stop can follow. */
#define CUT_TICKS_FOR_STOPS 3

typedef struct
{
  int cpu;
  int fd;
  struct perf_event_mmap_page *page;
  gsize size;       /* of the data after that page */
  guint64 head;     /* as last read */
  gint64 next_time; /* of the record at the tail; G_MAXINT64 if none is known to be there */
  gint64 last_time;
} Ring;

struct _StrataPerfEvents
{
  StrataSession *session;
  GArray *rings;
  GArray *fds; /* of the events that write to another's ring */
  gboolean tick_in_kernel;
  gboolean is_hurried;
  guint64 record[(G_MAXUINT16 + 1) / sizeof (guint64)]; /* for one that wraps round */
};

/* A sample has this after its header, and any other record at its end. */
typedef struct
{
  gint32 pid;
  gint32 tid;
  gint64 time;
} Stamp;

typedef struct
{
  struct perf_event_header header;
  Stamp stamp;
  guint64 address; /* 0 for a tick */
  guint64 abi;
  guint64 registers[STRATA_N_PERF_REGISTERS];
  guint64 stack_room;
  char stack[]; /* followed by the size that is used */
} SampleRecord;

typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 parent_pid;
  gint32 tid;
  gint32 parent_tid;
} TaskRecord;

typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 tid;
  char name[];
} NameRecord;

typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 tid;
  guint64 address;
  guint64 size;
  guint64 offset;
  guint32 device[2];
  guint64 inode;
  guint64 generation;
  guint32 protection;
  guint32 flags;
  char path[];
} MappingRecord;

typedef struct
{
  struct perf_event_header header;
  guint64 id;
  guint64 count;
} LostRecord;

/* For a @tid of 0 the event is the recorder's own, but it stays off there: a child inherits it, and its exec turns it
 * on. */
static int
open_event (const StrataPerfEvents *self, int tid, int cpu, gboolean is_for_faults)
{
  struct perf_event_attr attributes = {
    .size = sizeof attributes,
    .type = PERF_TYPE_SOFTWARE,
    .config = is_for_faults ? PERF_COUNT_SW_PAGE_FAULTS : PERF_COUNT_SW_TASK_CLOCK,
    .sample_period = is_for_faults ? STRATA_FAULT_PERIOD : TICK_PERIOD,
    .sample_type =
        PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
    .sample_regs_user = STRATA_PERF_REGISTERS,
    .sample_stack_user = is_for_faults ? FAULT_STACK_BYTES : TICK_STACK_BYTES,
    .disabled = tid == 0,
    .enable_on_exec = tid == 0,
    .inherit = TRUE,
    .exclude_kernel = is_for_faults || !self->tick_in_kernel,
    .exclude_hv = TRUE,
    .context_switch = !is_for_faults,
    .task = !is_for_faults,
    .comm = !is_for_faults,
    .comm_exec = !is_for_faults,
    .mmap = !is_for_faults,
    .mmap2 = !is_for_faults,
    .mmap_data = !is_for_faults && self->session->options->faults,
    .sample_id_all = TRUE,
    .use_clockid = TRUE,
    .clockid = CLOCK_MONOTONIC_RAW,
  };

  return (int) syscall (SYS_perf_event_open, &attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static void
ring_clear (gpointer data)
{
  Ring *ring = data;

  munmap (ring->page, getpagesize () + ring->size);
  close (ring->fd);
}

/* Returns 0 or an error number. */
static int
open_rings (StrataPerfEvents *self, int tid, gsize size)
{
  int n_cpus = (int) sysconf (_SC_NPROCESSORS_CONF);

  g_array_set_size (self->rings, 0);
  for (int cpu = 0; cpu < n_cpus; cpu++)
    {
      Ring ring = { cpu, open_event (self, tid, cpu, FALSE), .size = size, .next_time = G_MAXINT64 };

      if (ring.fd < 0 && errno == ENODEV)
        continue;
      if (ring.fd < 0)
        return errno;
      ring.page = mmap (NULL, getpagesize () + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, 0);
      if (ring.page == MAP_FAILED)
        {
          close (ring.fd);
          return ENOMEM;
        }
      g_array_append_val (self->rings, ring);
    }
  return self->rings->len > 0 ? 0 : ENODEV;
}

static void
close_fd (gpointer fd)
{
  close (*(int *) fd);
}

static gboolean
add_events (StrataPerfEvents *self, int tid, gboolean is_for_faults)
{
  guint n_before = self->fds->len;

  for (guint i = 0; i < self->rings->len; i++)
    {
      const Ring *ring = &g_array_index (self->rings, Ring, i);
      int fd = open_event (self, tid, ring->cpu, is_for_faults);

      if (fd >= 0)
        g_array_append_val (self->fds, fd);
      if (fd < 0 || ioctl (fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) != 0)
        {
          g_array_set_size (self->fds, n_before);
          return FALSE;
        }
    }
  return TRUE;
}

StrataPerfEvents *
strata_perf_events_open (StrataSession *session, int tid)
{
  StrataPerfEvents *self = g_new0 (StrataPerfEvents, 1);
  gsize size = MOST_RING_BYTES;
  int code;

  self->session = session;
  self->rings = g_array_new (FALSE, FALSE, sizeof (Ring));
  self->fds = g_array_new (FALSE, FALSE, sizeof (int));
  g_array_set_clear_func (self->rings, ring_clear);
  g_array_set_clear_func (self->fds, close_fd);
  while (size > RING_BYTES_EACH && size * sysconf (_SC_NPROCESSORS_CONF) > RING_BYTES_IN_ALL)
    size /= 2;

  self->tick_in_kernel = TRUE;
  code = STRATA_KNOWS_REGISTERS ? open_rings (self, tid, size) : EOPNOTSUPP;
  self->tick_in_kernel = code != EACCES && code != EPERM;
  if (!self->tick_in_kernel)
    code = open_rings (self, tid, size);
  while (code == ENOMEM && (size /= 2) >= LEAST_RING_BYTES)
    code = open_rings (self, tid, size);
  if (code == 0 && session->options->faults && !add_events (self, tid, TRUE))
    code = EOPNOTSUPP;
  if (code == 0)
    return self;
  strata_perf_events_free (self);
  errno = code;
  return NULL;
}

void
strata_perf_events_free (StrataPerfEvents *self)
{
  g_array_unref (self->fds);
  g_array_unref (self->rings);
  g_free (self);
}

gboolean
strata_perf_events_add_thread (StrataPerfEvents *self, int tid)
{
  return add_events (self, tid, FALSE);
}

gboolean
strata_perf_events_tick_in_kernel (const StrataPerfEvents *self)
{
  return self->tick_in_kernel;
}

static void
read_sample (StrataPerfEvents *self, StrataTask *task, const SampleRecord *sample, gint64 time, int cpu)
{
  StrataWriter *writer = self->session->writer;
  gboolean in_kernel = (sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  StrataUnwound unwound;
  guint64 used;

  if (sample->header.size < sizeof *sample || sample->abi != PERF_SAMPLE_REGS_ABI_64
      || sizeof *sample + sample->stack_room + sizeof used > sample->header.size)
    return;
  memcpy (&used, sample->stack + sample->stack_room, sizeof used);

  StrataRegisters registers = strata_registers_from_perf (sample->registers);
  StrataStackMemory memory = { registers.sp, MIN (used, sample->stack_room), sample->stack };
  /* During an exec, the registers are still those of the program before. */
  if (memory.size == 0)
    return;
  unwound = strata_image_unwind (task->image, &registers, &memory, TRUE);
  if (sample->address != 0)
    {
      /* The library's faults in the channel are not the program's. */
      if (!unwound.is_own_work)
        STRATA_WRITE_ROW (writer, FAULT, StrataFaultRow, task->id, time, unwound.stack, cpu, (gint64) sample->address);
      return;
    }
  task->covered_cpu += unwound.is_truncated ? 0 : TICK_PERIOD;
  task->is_too_deep |= unwound.is_truncated;
  task->n_cut_in_a_row = unwound.is_truncated ? task->n_cut_in_a_row + 1 : 0;
  if (task->n_cut_in_a_row >= CUT_TICKS_FOR_STOPS)
    strata_task_set_needs_stops (task, TRUE);
  STRATA_WRITE_ROW (writer, TICK, StrataTickRow, task->id, time, unwound.stack, cpu,
                    unwound.flags | (in_kernel ? STRATA_TICK_IN_KERNEL : 0)
                        | (task->needs_stops ? STRATA_TICK_BESIDE_STOPS : 0));
}

static void
read_fork (StrataSession *session, const TaskRecord *fork, gint64 time)
{
  StrataImage *image = strata_session_find_image (session, fork->parent_pid);
  StrataTask *task = strata_session_find_task (session, fork->tid);
  StrataTask *parent = strata_session_find_task (session, fork->parent_tid);

  /* A poll may have found it first. One that has ended has only left its id behind. */
  if (task == NULL || task->perf_end != 0)
    {
      if (fork->pid == fork->tid)
        image = strata_image_new (session, image != NULL ? STRATA_ORIGIN_FORK : STRATA_ORIGIN_FOUND, fork->pid,
                                  fork->parent_pid, image, "", time);
      if (image == NULL)
        return;
      task = strata_task_new (image, fork->tid, NULL, time, FALSE);
      if (parent != NULL)
        strata_task_set_name (task, parent->name);
    }
  if (parent != NULL && parent->image != NULL)
    strata_task_note (task, STRATA_NOTE_CREATOR, time, parent->id, 0);
  strata_task_set_perf_events (task, TRUE, time);
}

static void
read_name (StrataSession *session, const NameRecord *record, gint64 time)
{
  StrataImage *image = strata_session_find_image (session, record->pid);
  gboolean is_exec = image != NULL && (record->header.misc & PERF_RECORD_MISC_COMM_EXEC);
  StrataTask *task;
  char name[16] = "";

  g_strlcpy (name, record->name, sizeof name);
  if (is_exec && !image->awaits_exec)
    strata_image_exec (image, name, time)->lacks_command = TRUE;
  if (is_exec)
    image->awaits_exec = FALSE;
  task = strata_session_find_task (session, record->tid);
  if (task != NULL)
    strata_task_set_name (task, name);
  if (task != NULL && is_exec)
    strata_task_set_perf_events (task, TRUE, time);
}

static void
read_mapping (StrataSession *session, const MappingRecord *record, gint64 time)
{
  StrataImage *image = strata_session_find_image (session, record->pid);
  StrataMapsLine line = { record->address, record->address + record->size, record->offset, record->inode, TRUE,
                          record->path };

  if (image != NULL && (record->protection & PROT_EXEC))
    strata_image_map_code (image,
                           &(StrataCodeRange){ line.start, line.end, line.offset,
                                               strata_code_files_get_mapped (session->code_files, image->pid, &line) },
                           time);
  /* The main thread's stack is reported each time it grows, but it is known already. */
  else if (image != NULL && !g_str_equal (line.path, "[stack]"))
    STRATA_WRITE_ROW (
        session->writer, MAPPING, StrataMappingRow, image->id, time, (gint64) line.start, (gint64) record->size, 0, 0,
        line.path[0] == '/' && line.path[1] != '/' ? strata_writer_add_string (session->writer, line.path) : 0);
}

static void
read_record (StrataPerfEvents *self, const Ring *ring, const struct perf_event_header *header, const Stamp *stamp)
{
  StrataSession *session = self->session;
  StrataTask *task = strata_session_find_task (session, stamp->tid);
  gint64 time = ring->next_time;

  if (header->type == PERF_RECORD_SWITCH && task != NULL)
    {
      StrataSwitchDirection direction = !(header->misc & PERF_RECORD_MISC_SWITCH_OUT)        ? STRATA_SWITCH_IN
                                        : header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? STRATA_SWITCH_PREEMPTED
                                                                                             : STRATA_SWITCH_OUT;

      task->last_seen = MAX (task->last_seen, time);
      STRATA_WRITE_ROW (session->writer, SWITCH, StrataSwitchRow, task->id, time, direction, ring->cpu);
    }
  else if (header->type == PERF_RECORD_SAMPLE && task != NULL)
    read_sample (self, task, (const SampleRecord *) header, time, ring->cpu);
  else if (header->type == PERF_RECORD_EXIT && task != NULL)
    strata_task_set_perf_events (task, FALSE, time);
  else if (header->type == PERF_RECORD_FORK)
    read_fork (session, (const TaskRecord *) header, time);
  else if (header->type == PERF_RECORD_COMM)
    read_name (session, (const NameRecord *) header, time);
  else if (header->type == PERF_RECORD_MMAP2)
    read_mapping (session, (const MappingRecord *) header, time);
  else if (header->type == PERF_RECORD_LOST)
    strata_writer_add_note (session->writer,
                            (StrataNoteRow){ STRATA_NOTE_PERF_LOST, time, 0,
                                             (gint64) ((const LostRecord *) header)->count, ring->last_time },
                            NULL);
}

/* Records are aligned to 8 bytes, so no word wraps round. */
static gconstpointer
get_word (const Ring *ring, guint64 position)
{
  return (const char *) ring->page + ring->page->data_offset + (position & (ring->size - 1));
}

static gsize
get_stamp_offset (const struct perf_event_header *header)
{
  return header->type == PERF_RECORD_SAMPLE ? sizeof *header : header->size - sizeof (Stamp);
}

/* The kernel's times ignore time namespaces. */
static void
peek (const StrataPerfEvents *self, Ring *ring)
{
  guint64 tail = ring->page->data_tail;

  if (tail == ring->head)
    {
      ring->head = __atomic_load_n (&ring->page->data_head, __ATOMIC_ACQUIRE);
      ring->next_time = G_MAXINT64;
    }
  if (tail != ring->head)
    ring->next_time =
        *(const gint64 *) get_word (ring, tail + get_stamp_offset (get_word (ring, tail)) + offsetof (Stamp, time))
        + self->session->ring->channel->namespaces.clock_offset;
}

static void
consume (StrataPerfEvents *self, Ring *ring)
{
  guint64 tail = ring->page->data_tail;
  const struct perf_event_header *header = get_word (ring, tail);
  gsize size = header->size, until_wrap = ring->size - (tail & (ring->size - 1));

  if (size > until_wrap)
    {
      memcpy (self->record, header, until_wrap);
      memcpy ((char *) self->record + until_wrap, get_word (ring, 0), size - until_wrap);
      header = (const struct perf_event_header *) self->record;
    }
  self->is_hurried |= ring->head - tail > ring->size / 4;
  read_record (self, ring, header, (const Stamp *) ((const char *) header + get_stamp_offset (header)));
  ring->last_time = ring->next_time;
  __atomic_store_n (&ring->page->data_tail, tail + size, __ATOMIC_RELEASE);
  peek (self, ring);
}

void
strata_perf_events_read (StrataPerfEvents *self, gint64 time)
{
  Ring *rings = (Ring *) self->rings->data;

  for (guint i = 0; i < self->rings->len; i++)
    peek (self, &rings[i]);
  for (;;)
    {
      Ring *earliest = rings;

      for (guint i = 1; i < self->rings->len; i++)
        earliest = rings[i].next_time < earliest->next_time ? &rings[i] : earliest;
      if (earliest->next_time > time)
        return;
      consume (self, earliest);
    }
}

gboolean
strata_perf_events_are_hurried (StrataPerfEvents *self)
{
  gboolean was = self->is_hurried;

  self->is_hurried = FALSE;
  return was;
}
