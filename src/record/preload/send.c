#include "record/preload/send.h"

#include "record/preload/walk.h"

#include <errno.h>

#define ROOM_PATIENCE_NS 2000000000
#define ANSWER_PATIENCE_NS 50000000
#define MAX_TEXT 4096
/* A walk that starts on the signal stack goes on in another, of which the recorder gets no copy. */
#define MAX_QUESTIONS 4

static void
wake_recorder (void)
{
  if (channel->asleep && __atomic_exchange_n (&channel->asleep, 0, __ATOMIC_SEQ_CST))
    SYSTEM_CALL (futex, &channel->asleep, FUTEX_WAKE, 1);
}

static bool
is_recorder_there (void)
{
  if (!channel->closed && SYSTEM_CALL (kill, channel->recorder, 0) == -ESRCH)
    channel->closed = true;
  return !channel->closed;
}

/* Returns false if the recorder is gone or stuck: the program must not hang with it. */
static NOINLINE bool
wait_for_room (uint64_t limit)
{
  const struct timespec pause = { 0, 100000 };
  int64_t deadline = get_time () + ROOM_PATIENCE_NS;

  while (__atomic_load_n (&channel->limit, __ATOMIC_ACQUIRE) == limit)
    {
      if (channel->stalled_at == limit || !is_recorder_there ())
        return false;
      if (get_time () > deadline)
        channel->stalled_at = limit;
      wake_recorder ();
      SYSTEM_CALL (nanosleep, &pause, NULL);
    }
  return true;
}

bool
wait_for_answer (const StrataSharedCache *cache, uint64_t key)
{
  const struct timespec pause = { 0, ANSWER_PATIENCE_NS / 8 };
  int64_t deadline = get_time () + ANSWER_PATIENCE_NS;

  for (;;)
    {
      uint32_t n_answers = __atomic_load_n (&channel->n_answers, __ATOMIC_ACQUIRE);

      if (strata_shared_cache_find (cache, key) != 0)
        return true;
      if (get_time () > deadline || channel->stalled_at == channel->limit || !is_recorder_there ())
        return false;
      __atomic_store_n (&channel->has_question, 1, __ATOMIC_SEQ_CST);
      wake_recorder ();
      SYSTEM_CALL (futex, &channel->n_answers, FUTEX_WAIT, n_answers, &pause);
    }
}

static StrataMessage *
claim (uint32_t size)
{
  for (;;)
    {
      uint64_t limit = __atomic_load_n (&channel->limit, __ATOMIC_ACQUIRE);
      uint64_t head = __atomic_load_n (&channel->head, __ATOMIC_ACQUIRE);
      uint64_t *word = strata_channel_word (channel, head);
      uint64_t found = STRATA_WORD_FREE (head);
      bool claimed;

      if (head + size > limit)
        {
          if (!wait_for_room (limit))
            return NULL;
          continue;
        }
      claimed = __atomic_compare_exchange_n (word, &found, STRATA_WORD_CLAIMED (self.tid, size), false,
                                             __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
      /* Whoever gets here first moves the head on, so nobody waits for the thread that won. */
      __atomic_compare_exchange_n (&channel->head, &head,
                                   head
                                       + (claimed                          ? size
                                          : STRATA_WORD_IS_CLAIMED (found) ? STRATA_WORD_SIZE (found)
                                                                           : 0),
                                   false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
      if (!claimed)
        {
          /* The recorder itself is moving the head, past a gap. */
          if (STRATA_WORD_SIZE (found) == 0 && !is_recorder_there ())
            return NULL;
          continue;
        }
      if (limit - head < STRATA_RING_SIZE - STRATA_RING_SIZE / 8)
        wake_recorder ();
      __builtin_prefetch (strata_channel_word (channel, head + size + 4ul * STRATA_CELL_SIZE), 1);
      return (StrataMessage *) word;
    }
}

static void
finish (StrataMessage *message, uint64_t marks)
{
  if (self.unsent == message)
    self.unsent = NULL;
  __atomic_signal_fence (__ATOMIC_SEQ_CST);
  __atomic_store_n (&message->word, message->word | marks, __ATOMIC_RELEASE);
}

void
send_message (StrataMessage *message)
{
  finish (message, STRATA_WORD_SENT);
}

void
drop_message (StrataMessage *message)
{
  finish (message, STRATA_WORD_SENT | STRATA_WORD_VOID);
}

/* The writer of the unsent message is gone for good if the thread has since returned past its frame. */
static NOINLINE void
drop_abandoned (uint64_t depth)
{
  if (is_on_own_stack (depth) && is_on_own_stack (self.unsent_depth) && depth >= self.unsent_depth
      && !is_on_signal_stack ())
    drop_message (self.unsent);
}

static StrataMessage *
start_message (StrataMessageType type, int64_t time, size_t body_size, size_t text_size, size_t rest_size)
{
  uint64_t depth = (uintptr_t) __builtin_frame_address (0);
  int32_t pid = process->pid;
  StrataMessage *message;

  /* A signal handler may have forked while the call was in progress. */
  if (pid == 0)
    return NULL;
  if (self.unsent != NULL)
    drop_abandoned (depth);
  message = claim (ROUND_UP (sizeof *message + body_size + text_size + rest_size, STRATA_CELL_SIZE));
  if (message == NULL)
    {
      __atomic_compare_exchange_n (&channel->lost_since, &(int64_t){ 0 }, time, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
      __atomic_add_fetch (&channel->lost, !channel->closed, __ATOMIC_RELAXED);
      return NULL;
    }
  if (self.unsent == NULL)
    {
      self.unsent_depth = depth;
      __atomic_signal_fence (__ATOMIC_SEQ_CST);
      self.unsent = message;
    }
  message->time = time;
  message->pid = pid;
  message->tid = self.tid;
  message->stack = 0;
  message->space = space;
  message->type = type;
  message->detail = 0;
  message->core = get_core ();
  message->body_size = body_size;
  message->text_size = text_size;
  return message;
}

/* The stack is walked twice, to measure and to store, as a buffer for it would not fit on a small stack. */
static StrataMessage *
start_with_frames (StrataMessageType type, int64_t time, size_t body_size, size_t text_size,
                   const StrataRegisters *from, const StrataWalk *measured)
{
  StrataMessage *message =
      start_message (type, time, body_size, text_size,
                     sizeof *measured + measured->n_frames * sizeof (uint64_t) + measured->copy_size);

  if (message == NULL)
    return NULL;

  StrataWalk *walk = (StrataWalk *) (get_text (message) + text_size);
  uint64_t *frames = (uint64_t *) (walk + 1);
  message->stack = STRATA_STACK_FOLLOWS;
  walk_stack (from, walk, frames, measured->n_frames);
  /* A rule can be evicted between the two walks. */
  if (walk->n_frames < measured->n_frames)
    *walk = (StrataWalk){ 0, STRATA_WALK_CUT, walk->n_frames };
  else
    *walk = *measured;
  strata_copy_bytes (frames + walk->n_frames, (const void *) walk->rest.sp, walk->copy_size);
  return message;
}

static NOINLINE void
ask_for_rules (const StrataRegisters *from, StrataWalk *walk)
{
  for (int i = 0; i < MAX_QUESTIONS && walk->end == STRATA_WALK_UNFINISHED && !is_on_own_stack (walk->rest.sp); i++)
    {
      StrataMessage *question = start_with_frames (STRATA_MESSAGE_WALK, get_time (), 0, 0, from, walk);

      if (question == NULL)
        return;
      send_message (question);
      if (!wait_for_answer (&channel->rules, strata_rule_key (space, walk->rest.pc)))
        return;
      walk_stack (from, walk, NULL, STRATA_MAX_FRAMES);
    }
}

StrataMessage *
begin_message (StrataMessageType type, int64_t time, size_t body_size, size_t text_room, const StrataRegisters *from)
{
  size_t text_size = ROUND_UP (text_room, 8);
  StrataMessage *message;
  uint32_t stack = 0;
  StrataWalk walk;

  if (from != NULL)
    {
      walk_stack (from, &walk, NULL, STRATA_MAX_FRAMES);
      if (walk.end == STRATA_WALK_UNFINISHED && !is_on_own_stack (from->sp) && is_on_signal_stack ())
        ask_for_rules (from, &walk);
      stack = walk.end != STRATA_WALK_UNFINISHED ? strata_shared_cache_find (&channel->stacks, walk.hash) : 0;
      if (stack == 0)
        return start_with_frames (type, time, body_size, text_size, from, &walk);
    }
  message = start_message (type, time, body_size, text_size, 0);
  if (message != NULL)
    message->stack = stack;
  return message;
}

void
send_copy (StrataMessageType type, int detail, const void *body, size_t body_size, const char *text)
{
  size_t length = text != NULL ? measure_text (text, MAX_TEXT) : 0;
  StrataMessage *message = begin_message (type, get_time (), body_size, length + 1, NULL);

  if (message == NULL)
    return;
  message->detail = detail;
  strata_copy_bytes (get_body (message), body, body_size);
  strata_copy_bytes (get_text (message), text, length);
  get_text (message)[length] = '\0';
  send_message (message);
}
