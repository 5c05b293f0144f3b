#include "record/sources/messages.h"

#include "record/sources/epoll-sets.h"
#include "record/sources/file-names.h"
#include "record/tracking/code-map.h"
#include "record/tracking/unwinder.h"

#include <sys/wait.h>

/* About what a call that waits takes of the CPU. A transfer takes up to 1 ns more for each byte. */
#define CPU_OF_A_WAIT 20000
/* A wait that ends this soon after a stop was only long because of that. */
#define LONGEST_RESUMING 100000
#define N_CALL_NAMES 64
/* A lowest byte of 0 takes no room. */
#define TRACING_GRAIN 256

typedef struct
{
  char text[sizeof ((StrataIoMessage *) NULL)->call];
  guint32 id;
} CallName;

struct _StrataMessages
{
  StrataSession *session;
  StrataPerfEvents *perf_events;
  StrataStops *stops;
  StrataMounts *mounts;
  StrataEpollSets *epoll_sets;
  GHashTable *spaces;   /* the image that announced each */
  StrataInterner paths; /* (image, string) for the calls by path... */
  GArray *path_ids;     /* ...and the descriptor that stands for each */
  GHashTable *aliases;  /* that descriptor, by the id which the library has made up for one call */
  CallName call_names[N_CALL_NAMES];
  StrataTask *task; /* of the last message */
  gint64 now;
};

StrataMessages *
strata_messages_new (StrataSession *session, StrataPerfEvents *perf_events, StrataStops *stops)
{
  StrataMessages *self = g_new (StrataMessages, 1);

  *self = (StrataMessages){ session,
                            perf_events,
                            stops,
                            strata_mounts_new (),
                            strata_epoll_sets_new (),
                            g_hash_table_new (NULL, NULL),
                            .path_ids = g_array_new (FALSE, FALSE, sizeof (guint32)),
                            .aliases = g_hash_table_new (NULL, NULL) };
  return self;
}

void
strata_messages_free (StrataMessages *self)
{
  strata_mounts_free (self->mounts);
  strata_epoll_sets_free (self->epoll_sets);
  g_hash_table_unref (self->spaces);
  g_hash_table_unref (self->aliases);
  strata_interner_clear (&self->paths);
  g_array_unref (self->path_ids);
  g_free (self);
}

/* A program can set its clock apart from the recorder's. */
static gint64
limit_time (StrataMessages *self, gint64 time)
{
  if (time > self->now)
    self->now = strata_clock_now ();
  return CLAMP (time, self->session->start, self->now);
}

static StrataTask *
ensure_task (StrataImage *image, int tid, gint64 time)
{
  StrataTask *task = strata_session_find_task (image->session, tid);

  return task != NULL && task->image == image ? task : strata_task_new (image, tid, NULL, time, FALSE);
}

static void
write_counters (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message)
{
  const StrataLifeMessage *life = &message->life;

  strata_task_set_name (task, life->name);
  strata_task_write_reading (task, &(StrataReadingRow){ .time = limit_time (self, life->read_at),
                                                        .seen = STRATA_SEEN_BY_ITSELF,
                                                        .core = message->header.core,
                                                        .counters = life->counters,
                                                        .own_bytes = life->own_bytes });
}

static StrataTask *
greet_thread (StrataMessages *self, StrataImage *image, const StrataReceivedMessage *message, gint64 time)
{
  const StrataLifeMessage *life = &message->life;
  StrataTask *task = ensure_task (image, message->header.tid, life->born != 0 ? limit_time (self, life->born) : time);

  task->last_message = MAX (task->last_message, time);
  if (life->slot >= 0 && life->slot < STRATA_N_SLOTS)
    task->slot = &self->session->ring->channel->slots[life->slot];
  if (task->name[0] == '\0')
    strata_task_set_name (task, life->name);
  if (life->stack_high > life->stack_low)
    strata_task_note (task, STRATA_NOTE_THREAD_STACK, time, (gint64) life->stack_low,
                      (gint64) (life->stack_high - life->stack_low));
  if (life->function != 0)
    strata_task_note (task, STRATA_NOTE_THREAD_FUNCTION, time, strata_image_get_function_stack (image, life->function),
                      0);
  return task;
}

static void
mark_announced (StrataImage *image, const StrataReceivedMessage *message, gint64 time)
{
  image->is_announced = TRUE;
  image->awaits_exec = FALSE;
  image->stack_start = message->life.stack_start != 0 ? message->life.stack_start : image->stack_start;
  strata_image_note (image, STRATA_NOTE_TRACED, time, 0, NULL);
}

static void
read_program (StrataMessages *self, const StrataReceivedMessage *message, gint64 time)
{
  StrataSession *session = self->session;
  StrataImage *image = strata_session_find_image (session, message->header.pid), *before = image;
  const StrataLifeMessage *life = &message->life;

  if (image == NULL)
    image = strata_image_new (session, STRATA_ORIGIN_FOUND, message->header.pid, life->parent,
                              strata_session_find_image (session, life->parent), message->text, time);
  else if (image->is_announced || image->origin == STRATA_ORIGIN_FORK
           || !strata_image_has_stack (image, life->stack_start))
    image = strata_image_exec (image, message->text, 0);
  g_assert (image != NULL);
  image->lacks_command |= image != before && *message->text == '\0';
  strata_image_set_command (image, message->text);
  strata_image_seek_rank (image);
  write_counters (self, greet_thread (self, image, message, time), message);
  mark_announced (image, message, time);
}

static void
read_fork (StrataMessages *self, const StrataReceivedMessage *message, gint64 time)
{
  StrataSession *session = self->session;
  StrataImage *image = strata_session_find_image (session, message->header.pid);
  StrataImage *parent = strata_session_find_image (session, message->life.parent);
  StrataImage *original = g_hash_table_lookup (self->spaces, GUINT_TO_POINTER (message->header.space));
  gint64 born = message->life.born != 0 ? limit_time (self, message->life.born) : time;

  /* By now the parent may have ended, or be running another program. */
  if (parent != NULL && parent->space == message->header.space)
    original = parent;
  if (image == NULL || image->is_announced)
    image = strata_image_new (session, STRATA_ORIGIN_FORK, message->header.pid,
                              original != NULL && parent == NULL ? original->pid : message->life.parent, original, "",
                              born);
  image->space = message->header.space;
  greet_thread (self, image, message, time);
  mark_announced (image, message, time);
}

static void
read_exit (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message, gint64 time)
{
  StrataImage *image = task->image;
  const StrataLifeMessage *life = &message->life;

  write_counters (self, task, message);
  strata_writer_add_note (
      self->session->writer,
      (StrataNoteRow){ STRATA_NOTE_CPU_AT_EXIT, time, image->id, life->process_cpu, life->children_cpu }, NULL);
  if (task->tid != image->pid || image->tasks->len > 1)
    strata_task_note (task, STRATA_NOTE_ENDS_PROCESS, time, 0, 0);
  if (life->exit_status >= 0)
    strata_image_note (image, STRATA_NOTE_EXIT, time, W_EXITCODE (life->exit_status & 0xff, 0), NULL);
  if (image->origin == STRATA_ORIGIN_FORK)
    strata_image_set_title (image, message->text, time);
  /* The other threads last until now, unless they have said goodbye. */
  for (guint i = 0; i < image->tasks->len; i++)
    {
      StrataTask *other = image->tasks->pdata[i];

      if (other->last.seen != STRATA_SEEN_BY_ITSELF && other->perf_end == 0 && other->slot != NULL)
        other->last_seen = MAX (other->last_seen, time);
    }
}

static void
read_object (StrataMessages *self, StrataImage *image, const StrataReceivedMessage *message, gint64 time)
{
  StrataSession *session = self->session;
  const StrataObjectMessage *object = &message->object;
  StrataCodeFile *file =
      strata_code_files_get_announced (session->code_files, message->header.tid, object, message->text);

  image->space = message->header.space;
  g_hash_table_insert (self->spaces, GUINT_TO_POINTER (image->space), image);
  strata_image_map_code (image, &(StrataCodeRange){ object->start, object->start + object->size, object->offset, file },
                         time);
  if (strata_shared_cache_find (&session->ring->channel->stacks, object->key) == 0)
    {
      strata_ring_publish (session->ring, &session->ring->channel->stacks, object->key, file->id);
      strata_ring_answer (session->ring);
    }
}

static void
read_reaped (StrataImage *parent, const StrataReapedMessage *reaped, gint64 time)
{
  StrataImage *child = g_hash_table_lookup (parent->session->latest_images, GINT_TO_POINTER (reaped->pid));

  /* A debugger also waits for processes that are not its children. */
  if (child == NULL || child->parent_pid != parent->pid)
    return;
  if (strata_image_is_in_exec (child))
    child = strata_image_exec (child, child->exec_name, 0);
  strata_image_note (child, STRATA_NOTE_EXIT, time, reaped->status, NULL);
  strata_image_note (child, STRATA_NOTE_CPU_REAPED, time, reaped->cpu, NULL);
}

static void
read_descriptor (StrataMessages *self, StrataImage *image, const StrataReceivedMessage *message)
{
  StrataWriter *writer = self->session->writer;
  const StrataDescriptorMessage *body = &message->descriptor;
  const char *given = message->text;
  g_autofree char *name = body->fd < 0 && given[0] == '/' ? g_canonicalize_filename (given, "/")
                          : body->is_unlinked             ? strata_dup_plain_path (given)
                                                          : g_strdup (given);
  guint32 string = strata_writer_add_string (writer, name);

  if (body->fd < 0)
    {
      guint32 index = strata_interner_add (&self->paths, image->id, string);

      if (index < self->path_ids->len)
        {
          g_hash_table_insert (self->aliases, GUINT_TO_POINTER (body->id),
                               GUINT_TO_POINTER (g_array_index (self->path_ids, guint32, index)));
          return;
        }
      g_array_append_val (self->path_ids, body->id);
    }
  STRATA_WRITE_ROW (writer, DESCRIPTOR, StrataDescriptorRow, body->id, image->id, MAX (body->fd, -1), string,
                    strata_writer_add_string (writer, strata_mounts_find_type (self->mounts, name)), body->type,
                    (gint64) body->event_id);
}

static void
read_socket (StrataWriter *writer, const StrataSocketMessage *body, gint64 time)
{
  g_autofree char *own = strata_format_socket_address (body->addresses[0], body->lengths[0]);
  g_autofree char *peer = strata_format_socket_address (body->addresses[1], body->lengths[1]);
  g_autofree char *both = g_strjoin ("\n", own, peer, NULL);

  strata_writer_add_note (writer, (StrataNoteRow){ STRATA_NOTE_SOCKET, time, body->descriptor, body->peer_pid }, both);
}

static StrataCallRow
describe_call (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message,
               const StrataCallTimes *times, gint64 time)
{
  StrataCallRow row = { task->id, time, time - CLAMP (times->start, self->session->start, time),
                        strata_image_unwind_message (task->image, message), message->header.core };

  /* Repeating the last value where there is none keeps the column small. */
  if (times->cpu_at_end > 0)
    {
      row.n_clock_readings = times->cpu_at_start > 0 && times->cpu_at_start <= times->cpu_at_end ? 2 : 1;
      task->cpu_clock = times->cpu_at_end / 1000;
      row.cpu_used = row.n_clock_readings == 2 ? task->cpu_clock - times->cpu_at_start / 1000 : 0;
      row.tracing_before = times->tracing_before / TRACING_GRAIN * TRACING_GRAIN;
      row.tracing_after = times->tracing_after / TRACING_GRAIN * TRACING_GRAIN;
    }
  row.cpu_at_end = task->cpu_clock;
  return row;
}

static guint32
intern_call_name (StrataMessages *self, const char *text)
{
  guint64 words[2];
  CallName *known;

  memcpy (words, text, sizeof words);
  known = &self->call_names[strata_hash_add (words[0], words[1] << 1) % N_CALL_NAMES];
  if (known->id == 0 || memcmp (known->text, text, sizeof known->text) != 0)
    {
      g_autofree char *terminated = g_strndup (text, sizeof known->text);

      memcpy (known->text, text, sizeof known->text);
      known->id = strata_writer_add_string (self->session->writer, terminated);
    }
  return known->id;
}

static void
read_io (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message, gint64 time)
{
  const StrataIoMessage *io = &message->io;
  StrataCallRow call = describe_call (self, task, message, &io->times, time);
  gpointer descriptor = GUINT_TO_POINTER (io->descriptor), alias;

  if (io->is_by_path && g_hash_table_steal_extended (self->aliases, descriptor, NULL, &alias))
    descriptor = alias;
  task->cpu_in_calls += MIN (call.length, CPU_OF_A_WAIT + CLAMP (io->bytes, 0, G_MAXINT32));
  STRATA_WRITE_ROW (self->session->writer, IO, StrataIoRow, call, intern_call_name (self, io->call), io->kind,
                    GPOINTER_TO_UINT (descriptor), io->source_fd, io->bytes, io->offset, io->error);
}

static void
read_wait (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message, gint64 time)
{
  const StrataWaitMessage *wait = &message->wait;
  StrataWaitRow row = { describe_call (self, task, message, &wait->times, time),
                        message->header.detail,
                        (gint64) wait->object,
                        wait->primitive,
                        wait->outcome,
                        (gint64) wait->key,
                        wait->detail };

  if (wait->times.start == task->stopped_call.start && time - task->stopped_call.end < LONGEST_RESUMING)
    return;
  for (guint i = 0; i < STRATA_MAX_READY && wait->readiness[i] != 0; i++)
    {
      guint32 descriptor = wait->epoll_fd >= 0
                               ? strata_epoll_sets_find (self->epoll_sets, task->image, wait->epoll_fd, wait->ready[i])
                               : wait->ready[i];

      row.ready[i] = (gint64) descriptor << STRATA_READY_SHIFT | wait->readiness[i] % (1 << STRATA_READY_SHIFT);
    }
  task->cpu_in_calls += MIN (row.call.length, CPU_OF_A_WAIT);
  *(StrataWaitRow *) strata_writer_add_row (self->session->writer, STRATA_BLOCK_WAIT) = row;
}

static StrataObstacle
get_obstacle (const StrataMessage *header)
{
  return header->detail < STRATA_N_OBSTACLES ? header->detail : STRATA_OBSTACLE_UNKNOWN;
}

static void
read_of_task (StrataMessages *self, StrataTask *task, const StrataReceivedMessage *message, gint64 time)
{
  const StrataMessage *header = &message->header;
  StrataImage *image = task->image;

  task->last_message = MAX (task->last_message, time);
  switch (header->type)
    {
    case STRATA_MESSAGE_HEAP:
      STRATA_WRITE_ROW (self->session->writer, HEAP, StrataHeapRow, task->id, time,
                        strata_image_unwind_message (image, message), header->core, header->detail,
                        (gint64) message->heap.size, (gint64) message->heap.address, message->heap.is_in_place != 0);
      break;
    case STRATA_MESSAGE_IO:
      read_io (self, task, message, time);
      break;
    case STRATA_MESSAGE_WAIT:
      read_wait (self, task, message, time);
      break;
    case STRATA_MESSAGE_WAKE:
      STRATA_WRITE_ROW (self->session->writer, WAKE, StrataWakeRow, task->id, time,
                        strata_image_unwind_message (image, message), header->detail, (gint64) message->wake.object,
                        (gint64) message->wake.key, message->wake.n_woken);
      break;
    case STRATA_MESSAGE_WATCH:
      strata_epoll_sets_change (self->epoll_sets, image, &message->watch);
      break;
    case STRATA_MESSAGE_OPENMP_WAIT:
      STRATA_WRITE_ROW (self->session->writer, OPENMP_WAIT, StrataOpenMPWaitRow, task->id, time,
                        time - CLAMP (message->openmp.start, self->session->start, time), message->openmp.waker,
                        time - CLAMP (message->openmp.woken, self->session->start, time));
      break;
    case STRATA_MESSAGE_DESCRIPTOR:
      read_descriptor (self, image, message);
      break;
    case STRATA_MESSAGE_SOCKET:
      read_socket (self->session->writer, &message->socket, time);
      break;
    case STRATA_MESSAGE_WALK:
      strata_image_unwind_message (image, message);
      strata_ring_answer (self->session->ring);
      break;
    case STRATA_MESSAGE_REAPED:
      read_reaped (image, &message->reaped, time);
      break;
    case STRATA_MESSAGE_DEEP_BINDING:
      strata_image_note (image, STRATA_NOTE_DEEP_BINDING, time, 0, message->text);
      break;
    case STRATA_MESSAGE_OBJECT:
      read_object (self, image, message, time);
      break;
    case STRATA_MESSAGE_OBSTACLE:
      image->untraced = get_obstacle (header);
      strata_image_note (image, STRATA_NOTE_WITHDRAWN, time, image->untraced, NULL);
      break;
    case STRATA_MESSAGE_EXIT:
      read_exit (self, task, message, time);
      break;
    case STRATA_MESSAGE_EXEC:
      image->execing = task;
      image->exec_time = limit_time (self, message->life.read_at);
      image->exec_obstacle = get_obstacle (header);
      g_free (image->exec_name);
      image->exec_name = g_strdup (message->text);
      write_counters (self, task, message);
      break;
    case STRATA_MESSAGE_EXEC_FAILED:
      image->execing = NULL;
      break;
    default:
      write_counters (self, task, message);
    }
}

static void
read_message (const StrataReceivedMessage *message, gpointer data)
{
  StrataMessages *self = data;
  const StrataMessage *header = &message->header;
  gint64 time = limit_time (self, header->time);
  StrataImage *image;

  if (strata_stops_are_due)
    strata_stops_serve (self->stops);
  /* Perf events know of beginnings and of new code first. */
  if (self->perf_events != NULL
      && (header->type <= STRATA_MESSAGE_THREAD || header->type == STRATA_MESSAGE_OBJECT
          || header->type == STRATA_MESSAGE_REAPED))
    strata_perf_events_read (self->perf_events, time);

  if (self->task != NULL && self->task->tid == header->tid && self->task->image != NULL
      && header->type > STRATA_MESSAGE_THREAD)
    read_of_task (self, self->task, message, time);
  else if (header->type == STRATA_MESSAGE_PROGRAM)
    read_program (self, message, time);
  else if (header->type == STRATA_MESSAGE_FORK)
    read_fork (self, message, time);
  else if ((image = strata_session_find_image (self->session, header->pid)) == NULL)
    __atomic_add_fetch (&self->session->ring->channel->lost, 1, __ATOMIC_RELAXED);
  else if (header->type == STRATA_MESSAGE_THREAD)
    greet_thread (self, image, message, time);
  else
    read_of_task (self, self->task = ensure_task (image, header->tid, time), message, time);
}

void
strata_messages_read (StrataMessages *self)
{
  gint64 start = self->now = strata_clock_now ();

  self->task = NULL;
  strata_ring_read (self->session->ring, read_message, self);
  if (self->perf_events != NULL)
    strata_perf_events_read (self->perf_events, start);
}
