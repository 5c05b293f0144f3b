#include "record/inbox.h"

#include "record/probe.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* System V memory needs no descriptor in the program, and no limit on the size of files applies to it. */
StrataInbox *
strata_inbox_new (gboolean trace_io, GError **error)
{
  int id = shmget (IPC_PRIVATE, sizeof (StrataChannel), 0600);
  StrataChannel *channel = id >= 0 ? shmat (id, NULL, 0) : MAP_FAILED;
  int code = errno;
  struct stat namespace = { 0 };
  StrataInbox *self;

  /* It lasts, and can be attached, until its last user is gone. */
  if (id >= 0)
    shmctl (id, IPC_RMID, NULL);
  if (channel == MAP_FAILED)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, _ ("Cannot make memory to share with the program: %s."),
                   g_strerror (code));
      return NULL;
    }
  stat ("/proc/self/ns/pid", &namespace);
  channel->recorder = getpid ();
  channel->pid_namespace = namespace.st_ino;
  channel->trace_io = trace_io;
  channel->stalled_at = G_MAXUINT64;
  for (guint64 position = 0; position < STRATA_RING_SIZE; position += STRATA_CELL_SIZE)
    *strata_channel_word (channel, position) = STRATA_WORD_FREE (position);
  self = g_new0 (StrataInbox, 1);
  self->id = id;
  self->channel = channel;
  return self;
}

void
strata_inbox_free (StrataInbox *self)
{
  self->channel->closed = TRUE;
  shmdt (self->channel);
  g_free (self);
}

void
strata_inbox_wait (StrataInbox *self, gint64 deadline)
{
  gint64 left = deadline - strata_clock_now ();
  struct timespec timeout = { left / 1000000000, left % 1000000000 };

  __atomic_store_n (&self->channel->asleep, 1, __ATOMIC_SEQ_CST);
  if (left > 0)
    syscall (SYS_futex, &self->channel->asleep, FUTEX_WAIT, 1, &timeout);
  __atomic_store_n (&self->channel->asleep, 0, __ATOMIC_SEQ_CST);
}

static gboolean
open_letter (const StrataMessage *message, gsize size, StrataLetter *letter)
{
  const StrataMessage *header = memcpy (&letter->header, message, sizeof *message);
  const char *body = (const char *) (message + 1);
  const char *text = body + header->body_size;
  gsize frames_size = header->n_frames * sizeof (guint64);

  if (header->type >= STRATA_N_MESSAGES || header->pid <= 0 || header->tid <= 0 || header->n_frames > STRATA_MAX_FRAMES
      || header->body_size > sizeof letter->life || (header->body_size | header->text_size) % 8 != 0
      || sizeof *header + header->body_size + header->text_size + frames_size + header->copy_size > size
      || (header->text_size > 0 && memchr (text, '\0', header->text_size) == NULL))
    return FALSE;
  memcpy (&letter->life, body, header->body_size);
  letter->text = header->text_size > 0 ? text : "";
  letter->frames = (const guint64 *) (text + header->text_size);
  letter->stack = (StrataStackMemory){ header->rest.sp, header->copy_size, text + header->text_size + frames_size };
  return TRUE;
}

static void
release (StrataChannel *channel, guint64 position, guint32 size)
{
  for (guint64 cell = position; cell < position + size; cell += STRATA_CELL_SIZE)
    *strata_channel_word (channel, cell) = STRATA_WORD_FREE (cell + STRATA_RING_SIZE);
  __atomic_store_n (&channel->tail, position + size, __ATOMIC_RELEASE);
}

void
strata_inbox_read (StrataInbox *self, void (*func) (const StrataLetter *letter, gpointer data), gpointer data)
{
  StrataChannel *channel = self->channel;
  guint64 head = __atomic_load_n (&channel->head, __ATOMIC_ACQUIRE);
  StrataLetter letter = { 0 };

  /* A message that is still being written holds up the tail, but not the reading of those behind it. */
  for (guint64 position = channel->tail; position < head && !channel->closed;)
    {
      StrataMessage *message = (StrataMessage *) strata_channel_word (channel, position);
      guint64 word = __atomic_load_n (&message->word, __ATOMIC_ACQUIRE);
      guint32 size = STRATA_WORD_SIZE (word);

      if (size < sizeof *message || size > STRATA_MAX_MESSAGE || size % STRATA_CELL_SIZE != 0)
        {
          channel->closed = TRUE;
          channel->lost++;
          break;
        }
      if ((word & STRATA_WORD_SENT) && !(word & STRATA_WORD_RECEIVED) && open_letter (message, size, &letter))
        func (&letter, data);
      if ((word & STRATA_WORD_SENT) || strata_proc_is_gone (STRATA_WORD_TID (word)))
        {
          if (position == channel->tail)
            release (channel, position, size);
          else
            message->word |= STRATA_WORD_RECEIVED;
        }
      position += size;
    }
}

void
strata_inbox_publish_rule (StrataInbox *self, guint32 space, guint64 pc, StrataFrameRule rule)
{
  guint64 key = strata_rule_key (space, pc);
  StrataSharedRule *bucket = strata_channel_rule_bucket (self->channel, key);

  for (guint way = 0; way < STRATA_RULE_WAYS; way++)
    if ((bucket[way].check ^ bucket[way].rule) == key)
      return;
  bucket[self->n_published++ % STRATA_RULE_WAYS] = (StrataSharedRule){ key ^ rule.bits, rule.bits };
}
