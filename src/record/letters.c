/* Acts on the messages of the preloaded library. */
#include "record/session.h"

#include "record/reasons.h"

#include <sys/wait.h>

/* An I/O call that is quicker than this has not blocked. */
#define SHORTEST_BLOCKING_CALL 20000
#define MAX_TRACKED_FD 65536

static StrataImage *
find_image (StrataSession *session, int pid)
{
  return g_hash_table_lookup (session->live_images, GINT_TO_POINTER (pid));
}

static StrataSighting
sighting_of (const StrataLetter *letter)
{
  return (StrataSighting){ letter->header.time, letter->life.counters, letter->header.cpu };
}

static StrataTask *
find_task (StrataImage *image, const StrataLetter *letter, gint64 birth)
{
  StrataTask *task = g_hash_table_lookup (image->session->tasks, GINT_TO_POINTER (letter->header.tid));

  if (task == NULL || task->image != image)
    task = strata_task_new (image, letter->header.tid, NULL, birth != 0 ? birth : letter->header.time, NULL);
  task->last_message = MAX (task->last_message, letter->header.time);
  return task;
}

static StrataTask *
greet_thread (StrataImage *image, const StrataLetter *letter, gint64 birth)
{
  StrataTask *task = find_task (image, letter, birth);

  task->call_slot = letter->life.call_slot;
  if (task->name[0] == '\0' || letter->header.type != STRATA_MESSAGE_THREAD)
    strata_task_set_name (task, letter->life.name);
  if (letter->header.type != STRATA_MESSAGE_FAREWELL)
    strata_writer_region (image->writer, letter->header.time, letter->life.stack_low,
                          letter->life.stack_high - letter->life.stack_low, task->tid, NULL);
  return task;
}

static void
mark_announced (StrataImage *image, const StrataLetter *letter)
{
  const StrataRecordOptions *options = image->session->options;

  image->is_announced = image->is_traced = TRUE;
  image->stack_start = letter->life.stack_start;
  image->traced_bytes[0] += letter->life.own_bytes;
  strata_writer_declare (image->writer, STRATA_OUT_WAITS);
  if (options->io)
    strata_writer_declare (image->writer, STRATA_OUT_IO);
  if (options->heap)
    strata_writer_declare (image->writer, STRATA_OUT_HEAP);
}

static void
read_exec (StrataSession *session, const StrataLetter *letter)
{
  StrataImage *image = find_image (session, letter->header.pid);
  StrataSighting now = sighting_of (letter);
  StrataImageFacts facts = { letter->header.pid, letter->life.parent, letter->text,
                             .start = strata_estimate_birth (session, &now) };
  StrataTask *task;

  if (image == NULL)
    image = strata_image_new (session, find_image (session, facts.parent), &facts, FALSE);
  else if (image->is_announced || image->is_fork || !strata_image_has_stack (image, letter->life.stack_start))
    image = strata_image_exec (image, letter->text, &now);
  task = greet_thread (image, letter, facts.start);
  strata_task_advance (task, &now);
  strata_timesheet_begin_ticks (task->timesheet);
  mark_announced (image, letter);
}

static void
read_fork (StrataSession *session, const StrataLetter *letter)
{
  StrataImage *image = find_image (session, letter->header.pid);
  StrataImage *parent = find_image (session, letter->life.parent);
  StrataImage *original = g_hash_table_lookup (session->spaces, GUINT_TO_POINTER (letter->header.space));
  gint64 birth = letter->life.born != 0 ? letter->life.born : letter->header.time;

  /* By now the parent may have ended, or be running another program. */
  if (parent != NULL && parent->space == letter->header.space)
    original = parent;
  if (image != NULL && image->is_announced)
    g_clear_pointer (&image, strata_image_end);
  if (image == NULL)
    {
      StrataImageFacts facts = { letter->header.pid,
                                 original != NULL && parent == NULL ? original->pid : letter->life.parent,
                                 original != NULL ? original->command : "", .start = MAX (birth, session->start) };

      image = strata_image_new (session, original, &facts, TRUE);
    }
  if (original != NULL && original != image)
    strata_image_copy_mappings (image, original);
  image->space = letter->header.space;
  greet_thread (image, letter, birth);
  mark_announced (image, letter);
}

static void
read_farewell (StrataImage *image, const StrataLetter *letter)
{
  StrataSighting now = sighting_of (letter);

  strata_task_advance (greet_thread (image, letter, 0), &now);
  image->traced_bytes[0] += letter->life.own_bytes;
  if (letter->life.exit_status < 0)
    return;
  image->wait_status = W_EXITCODE (letter->life.exit_status, 0);
  for (guint i = 0; i < image->tasks->len; i++)
    {
      StrataTask *other = image->tasks->pdata[i];

      if (strata_timesheet_get_last (other->timesheet)->is_blocked)
        other->last_message = MAX (other->last_message, now.time);
    }
}

static void
read_object (StrataImage *image, const StrataLetter *letter)
{
  image->space = letter->header.space;
  g_hash_table_insert (image->session->spaces, GUINT_TO_POINTER (image->space), image);
  strata_image_map (image, letter->header.time, &letter->object, letter->text);
}

/* Returns whether the call's descriptor is a pipe or a socket. */
static gboolean
track_stream (StrataImage *image, int fd, const char *name)
{
  static const guint8 no = FALSE;

  if (fd < 0 || fd >= MAX_TRACKED_FD)
    return FALSE;
  while (image->is_stream->len <= (guint) fd)
    g_byte_array_append (image->is_stream, &no, 1);
  if (*name != '\0')
    image->is_stream->data[fd] = g_str_has_prefix (name, "pipe:") || g_str_has_prefix (name, "socket:");
  return image->is_stream->data[fd];
}

static void
read_io (StrataTask *task, const StrataStamp *stamp, const StrataLetter *letter)
{
  StrataImage *image = task->image;
  StrataIoMessage io = letter->io;
  guint type = io.kind & STRATA_IO_TYPE_MASK;
  g_autofree char *tidied = io.fd < 0 && letter->text[0] == '/' ? g_canonicalize_filename (letter->text, "/") : NULL;
  const char *path = tidied != NULL ? tidied : letter->text;
  gboolean is_stream = track_stream (image, io.fd, path);

  io.call[sizeof io.call - 1] = '\0';
  strata_writer_io (image->writer, stamp, &io, path, strata_session_find_file_system (image->session, path));
  if (type <= STRATA_IO_WRITE && !(io.kind & STRATA_IO_UNCOUNTED))
    image->traced_bytes[type] += io.bytes;
  if (stamp->time - io.start >= SHORTEST_BLOCKING_CALL)
    strata_blame_add_hint (
        strata_timesheet_get_blame (task->timesheet), stamp->time - io.start,
        &(StrataDoing){ STRATA_STATE_SLEEP, is_stream ? STRATA_REASON_PIPE : STRATA_REASON_DISK, stamp->stack });
}

static void
read_wait (StrataTask *task, const StrataStamp *stamp, const StrataWaitMessage *wait)
{
  StrataDoing doing;

  if (!strata_doing_from_wait (wait, &doing))
    return;
  doing.stack = stamp->stack;
  strata_blame_add_wait (strata_timesheet_get_blame (task->timesheet), wait->start, stamp->time, &doing);
  if (doing.state == STRATA_STATE_LOCK)
    strata_writer_wait (task->image->writer, stamp, wait);
}

static void
read_event (StrataImage *image, const StrataLetter *letter)
{
  const StrataMessage *header = &letter->header;
  StrataTask *task = find_task (image, letter, 0);
  StrataStamp stamp = { header->tid, header->cpu, header->time, strata_image_unwind_letter (image, letter) };

  if (header->type == STRATA_MESSAGE_IO)
    read_io (task, &stamp, letter);
  else if (header->type == STRATA_MESSAGE_WAIT)
    read_wait (task, &stamp, &letter->wait);
  else if (header->type == STRATA_MESSAGE_HEAP)
    strata_writer_heap (image->writer, &stamp, &letter->heap);
  else
    {
      StrataDoing doing = { letter->tick.in_kernel ? STRATA_STATE_SYSTEM : STRATA_STATE_USER, .stack = stamp.stack };

      strata_timesheet_add_tick (task->timesheet, stamp.time, &doing, stamp.cpu);
    }
}

static void
read_letter (const StrataLetter *letter, gpointer data)
{
  StrataSession *session = data;
  StrataImage *image = find_image (session, letter->header.pid);
  StrataMessageType type = letter->header.type;

  if (type == STRATA_MESSAGE_EXEC)
    read_exec (session, letter);
  else if (type == STRATA_MESSAGE_FORK)
    read_fork (session, letter);
  else if (image == NULL)
    session->inbox->channel->lost++;
  else if (type == STRATA_MESSAGE_THREAD)
    greet_thread (image, letter, letter->life.born);
  else if (type == STRATA_MESSAGE_FAREWELL)
    read_farewell (image, letter);
  else if (type == STRATA_MESSAGE_OBJECT)
    read_object (image, letter);
  else
    read_event (image, letter);
}

void
strata_session_read_letters (StrataSession *self)
{
  strata_inbox_read (self->inbox, read_letter, self);
}
