#include "record/preload/preload.h"

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>

#define PATIENCE_NS 3000000000
#define MAX_TEXT 16384
#define ROUND_UP(size, unit) (((size) + (unit) -1) / (unit) * (unit))

void
wake_recorder (void)
{
  if (channel->asleep && __atomic_exchange_n (&channel->asleep, 0, __ATOMIC_SEQ_CST))
    syscall (SYS_futex, &channel->asleep, FUTEX_WAKE, 1);
}

/* Returns false if the recorder is gone or stuck: the program must not hang with it. */
static bool
wait_for_room (uint64_t tail)
{
  const struct timespec pause = { 0, 200000 };
  int64_t deadline = strata_clock_now () + PATIENCE_NS;

  while (__atomic_load_n (&channel->tail, __ATOMIC_ACQUIRE) == tail)
    {
      if (channel->closed || channel->stalled_at == tail)
        return false;
      if (kill (channel->recorder, 0) != 0 && errno == ESRCH)
        channel->closed = true;
      if (strata_clock_now () > deadline)
        channel->stalled_at = tail;
      wake_recorder ();
      syscall (SYS_nanosleep, &pause, NULL);
    }
  return true;
}

static StrataMessage *
claim (uint32_t size)
{
  for (;;)
    {
      uint64_t tail = __atomic_load_n (&channel->tail, __ATOMIC_ACQUIRE);
      uint64_t head = __atomic_load_n (&channel->head, __ATOMIC_ACQUIRE);
      uint64_t *word = strata_channel_word (channel, head);
      uint64_t found = STRATA_WORD_FREE (head);
      bool claimed;

      if (head + size - tail > STRATA_RING_SIZE)
        {
          if (!wait_for_room (tail))
            return NULL;
          continue;
        }
      claimed = __atomic_compare_exchange_n (word, &found, STRATA_WORD_CLAIMED (self.tid, size), false,
                                             __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
      /* Whoever gets here first moves the head on, so nobody waits for the thread that won. */
      __atomic_compare_exchange_n (&channel->head, &head, head + (claimed ? size : STRATA_WORD_SIZE (found)), false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
      if (!claimed)
        continue;
      if (head - tail > STRATA_RING_SIZE / 8)
        wake_recorder ();
      return (StrataMessage *) word;
    }
}

/* Not memcpy(), which a program built with a sanitizer would report for reading between its variables. */
static void
copy_stack (void *to, uint64_t from, size_t size)
{
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static void
fill (StrataMessage *message, const StrataMessage *header, const Outgoing *outgoing, size_t text_length)
{
  char *body = (char *) (message + 1);
  char *text = body + header->body_size;
  uint64_t *frames = (uint64_t *) (text + header->text_size);
  StrataMessage again = *header;

  memcpy (&message->type, &header->type, sizeof *header - offsetof (StrataMessage, type));
  memcpy (body, outgoing->body, outgoing->body_size);
  if (outgoing->text != NULL)
    {
      memcpy (text, outgoing->text, text_length);
      text[text_length] = '\0';
    }
  if (header->n_frames > 0)
    {
      walk_stack (outgoing->stack, &again, frames);
      /* A rule can be evicted between the two walks. */
      if (again.n_frames < header->n_frames)
        {
          message->n_frames = again.n_frames;
          message->walk_end = STRATA_WALK_CUT;
        }
    }
  if (header->copy_size > 0)
    copy_stack (frames + header->n_frames, header->rest.sp, header->copy_size);
}

void
send_message (const Outgoing *outgoing)
{
  int saved_errno = errno;
  size_t text_length = outgoing->text != NULL ? strnlen (outgoing->text, MAX_TEXT) : 0;
  StrataMessage header = {
    .type = outgoing->type,
    .pid = process->pid,
    .tid = self.tid,
    .cpu = sched_getcpu (),
    .time = outgoing->time,
    .space = space,
    .body_size = outgoing->body_size,
    .text_size = outgoing->text != NULL ? ROUND_UP (text_length + 1, 8) : 0,
  };
  StrataMessage *message;
  size_t size;

  /* A signal handler may have forked while the call was in progress. */
  if (header.pid == 0)
    return;
  /* The stack is walked twice, to measure and to store, as a buffer for it would not fit on a small stack. */
  if (outgoing->stack != NULL)
    walk_stack (outgoing->stack, &header, NULL);
  size = sizeof header + header.body_size + header.text_size + header.n_frames * sizeof (uint64_t) + header.copy_size;
  message = claim (ROUND_UP (size, STRATA_CELL_SIZE));
  if (message == NULL)
    __atomic_add_fetch (&channel->lost, 1, __ATOMIC_RELAXED);
  else
    {
      fill (message, &header, outgoing, text_length);
      __atomic_store_n (&message->word, message->word | STRATA_WORD_SENT, __ATOMIC_RELEASE);
    }
  errno = saved_errno;
}
