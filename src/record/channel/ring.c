#include "record/channel/ring.h"

#include "record/channel/proc-text.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Senders get room back in steps of this, so that the line with the limit stays in their caches. */
#define LIMIT_STEP (256u << 10)

/* A message that was claimed but not yet sent when the recorder came to it. Gaps are kept in the order of their
 * positions. A position moves on by a lap whenever the senders are led round the gap. */
typedef struct
{
  guint64 position;
  guint32 size;
} Gap;

static guint64
find_namespace (const char *path)
{
  struct stat status = { 0 };

  stat (path, &status);
  return status.st_ino;
}

static StrataVdsoFunction
find_vdso_function (const char *name)
{
  void *vdso = dlopen ("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const char *function = vdso != NULL ? dlsym (vdso, name) : NULL;
  StrataVdsoFunction found = { 0 };

  if (function != NULL)
    {
      found.offset = (guintptr) function - getauxval (AT_SYSINFO_EHDR);
      memcpy (&found.first_bytes, function, sizeof found.first_bytes);
    }
  if (vdso != NULL)
    dlclose (vdso);
  return found;
}

/* System V memory needs no descriptor in the program, and no limit on the size of files applies to it. */
StrataRing *
strata_ring_new (GError **error)
{
  int id = shmget (IPC_PRIVATE, sizeof (StrataChannel), 0600);
  StrataChannel *channel = id >= 0 ? shmat (id, NULL, 0) : MAP_FAILED;
  int code = errno;
  g_autofree char *offsets = NULL;
  StrataRing *self;

  /* It lasts, and can be attached, until its last user is gone. */
  if (id >= 0)
    shmctl (id, IPC_RMID, NULL);
  if (channel == MAP_FAILED)
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, _ ("Cannot make memory to share with the program: %s."),
                   g_strerror (code));
      return NULL;
    }
  channel->recorder = getpid ();
  channel->namespaces.pids = find_namespace ("/proc/self/ns/pid");
  channel->namespaces.time = find_namespace ("/proc/self/ns/time");
  if (g_file_get_contents ("/proc/self/timens_offsets", &offsets, NULL, NULL))
    channel->namespaces.clock_offset = strata_proc_parse_clock_offset (offsets);
  channel->clock_gettime = find_vdso_function ("__vdso_clock_gettime");
  channel->getcpu = find_vdso_function ("__vdso_getcpu");
  channel->limit = STRATA_RING_SIZE;
  self = g_new0 (StrataRing, 1);
  self->id = id;
  self->channel = channel;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (Gap));
  self->text = g_string_new (NULL);
  return self;
}

void
strata_ring_free (StrataRing *self)
{
  self->channel->closed = TRUE;
  shmdt (self->channel);
  g_array_unref (self->gaps);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
strata_ring_wait (StrataRing *self, gint64 deadline, const volatile int *is_woken)
{
  StrataChannel *channel = self->channel;
  gint64 left = deadline - strata_clock_now ();
  struct timespec timeout = { left / 1000000000, left % 1000000000 };

  __atomic_store_n (&channel->asleep, 1, __ATOMIC_SEQ_CST);
  if (left > 0 && !*is_woken && !__atomic_exchange_n (&channel->has_question, 0, __ATOMIC_SEQ_CST))
    syscall (SYS_futex, &channel->asleep, FUTEX_WAIT, 1, &timeout);
  __atomic_store_n (&channel->asleep, 0, __ATOMIC_SEQ_CST);
}

void
strata_ring_interrupt (StrataRing *self)
{
  __atomic_store_n (&self->channel->asleep, 0, __ATOMIC_SEQ_CST);
}

static gboolean
open_walk (const char *start, gsize room, StrataReceivedMessage *received)
{
  const StrataWalk *walk = &received->walk;

  if (room < sizeof *walk)
    return FALSE;
  memcpy (&received->walk, start, sizeof *walk);
  received->frames = (const guint64 *) (start + sizeof *walk);
  received->stack =
      (StrataStackMemory){ walk->rest.sp, walk->copy_size, (const char *) (received->frames + walk->n_frames) };
  return walk->n_frames <= STRATA_MAX_FRAMES
         && sizeof *walk + walk->n_frames * sizeof (guint64) + walk->copy_size <= room;
}

static gboolean
open_message (StrataRing *self, const StrataMessage *message, gsize size, StrataReceivedMessage *received)
{
  const StrataMessage *header = memcpy (&received->header, message, sizeof *message);
  const char *body = (const char *) (message + 1), *text = body + header->body_size;
  gsize used = sizeof *header + header->body_size + header->text_size;

  if (header->type >= STRATA_N_MESSAGES || header->pid <= 0 || header->tid <= 0 || used > size
      || header->body_size > sizeof received->socket || (header->body_size | header->text_size) % 8 != 0)
    return FALSE;
  G_STATIC_ASSERT (sizeof received->socket >= sizeof received->life);
  memcpy (&received->socket, body, header->body_size);
  received->text = "";
  if (header->text_size > 0)
    received->text =
        g_string_append_len (g_string_truncate (self->text, 0), text, (gssize) strnlen (text, header->text_size))->str;
  return header->stack != STRATA_STACK_FOLLOWS || open_walk (text + header->text_size, size - used, received);
}

static void
release (StrataChannel *channel, guint64 position, guint32 size)
{
  for (guint64 cell = position; cell < position + size; cell += STRATA_CELL_SIZE)
    *strata_channel_word (channel, cell) = STRATA_WORD_FREE (cell + STRATA_RING_SIZE);
}

/* Returns FALSE if the message is still being written. */
static gboolean
receive (StrataRing *self, guint64 position, guint32 size, StrataReceivedMessage *received, StrataMessageFunc func,
         gpointer data)
{
  const StrataMessage *message = (const StrataMessage *) strata_channel_word (self->channel, position);
  guint64 word = __atomic_load_n (&message->word, __ATOMIC_ACQUIRE);

  if (!(word & STRATA_WORD_SENT))
    return FALSE;
  if (!(word & STRATA_WORD_VOID) && open_message (self, message, size, received))
    func (received, data);
  release (self->channel, position, size);
  return TRUE;
}

static gboolean
is_sender_gone (StrataChannel *channel, guint64 position)
{
  int tid = STRATA_WORD_TID (*strata_channel_word (channel, position));

  return tid <= 0 || (kill (tid, 0) != 0 && errno == ESRCH);
}

static void
read_gaps (StrataRing *self, StrataReceivedMessage *received, StrataMessageFunc func, gpointer data)
{
  guint n_left = 0;

  for (guint i = 0; i < self->gaps->len; i++)
    {
      Gap gap = g_array_index (self->gaps, Gap, i);
      gboolean is_gone = is_sender_gone (self->channel, gap.position);

      if (receive (self, gap.position, gap.size, received, func, data))
        continue;
      if (is_gone)
        release (self->channel, gap.position, gap.size);
      else
        g_array_index (self->gaps, Gap, n_left++) = gap;
    }
  g_array_set_size (self->gaps, n_left);
}

static void
raise_limit (StrataRing *self)
{
  guint64 oldest = self->gaps->len > 0 ? g_array_index (self->gaps, Gap, 0).position : self->cursor;

  if (self->channel->limit != oldest + STRATA_RING_SIZE)
    __atomic_store_n (&self->channel->limit, oldest + STRATA_RING_SIZE, __ATOMIC_RELEASE);
}

/* Moves the head past the oldest gap once the senders have nearly come round to it. Returns FALSE if they have not, or
 * if one of them got in first. */
static gboolean
lead_round_gap (StrataRing *self)
{
  Gap gap = g_array_index (self->gaps, Gap, 0);
  guint64 start = gap.position + STRATA_RING_SIZE, unclaimed = STRATA_WORD_FREE (self->cursor);
  guint64 filler = STRATA_WORD_CLAIMED (0, 0) | STRATA_WORD_SENT | STRATA_WORD_VOID;

  if (self->cursor + STRATA_MAX_MESSAGE < start
      || (self->cursor < start
          && !__atomic_compare_exchange_n (strata_channel_word (self->channel, self->cursor), &unclaimed, filler, FALSE,
                                           __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)))
    return FALSE;
  __atomic_store_n (&self->channel->head, start + gap.size, __ATOMIC_RELEASE);
  release (self->channel, self->cursor, start - self->cursor);
  self->cursor = start + gap.size;
  gap.position = start;
  g_array_remove_index (self->gaps, 0);
  g_array_append_val (self->gaps, gap);
  return TRUE;
}

void
strata_ring_read (StrataRing *self, StrataMessageFunc func, gpointer data)
{
  StrataChannel *channel = self->channel;
  guint64 head = MIN (__atomic_load_n (&channel->head, __ATOMIC_ACQUIRE), self->cursor + STRATA_RING_SIZE);
  StrataReceivedMessage received = { 0 };

  read_gaps (self, &received, func, data);
  for (guint64 next_step = self->cursor + LIMIT_STEP; self->cursor < head;)
    {
      guint32 size = STRATA_WORD_SIZE (__atomic_load_n (strata_channel_word (channel, self->cursor), __ATOMIC_ACQUIRE));

      /* Only a program that scribbles on the ring can cause this. */
      if (size < STRATA_CELL_SIZE || size > STRATA_MAX_MESSAGE || size % STRATA_CELL_SIZE != 0)
        {
          channel->lost += !channel->closed;
          channel->closed = TRUE;
          return;
        }
      __builtin_prefetch (strata_channel_word (channel, MIN (self->cursor + 8ul * STRATA_CELL_SIZE, head)), 1);
      if (!receive (self, self->cursor, size, &received, func, data))
        g_array_append_vals (self->gaps, &(Gap){ self->cursor, size }, 1);
      self->cursor += size;
      if (self->cursor >= next_step)
        {
          raise_limit (self);
          next_step = self->cursor + LIMIT_STEP;
        }
    }
  for (guint n = self->gaps->len; n > 0 && lead_round_gap (self); n--)
    ;
  raise_limit (self);
}

void
strata_ring_publish (StrataRing *self, StrataSharedCache *cache, guint64 key, guint64 value)
{
  __typeof__ (cache->buckets[0][0]) *bucket = cache->buckets[(key >> 40) % STRATA_CACHE_BUCKETS];
  guint way = 0;

  if (strata_shared_cache_find (cache, key) == value)
    return;
  while (way < STRATA_CACHE_WAYS && bucket[way].value != 0)
    way++;
  way = way < STRATA_CACHE_WAYS ? way : self->n_published++ % STRATA_CACHE_WAYS;
  bucket[way].value = value;
  bucket[way].check = key ^ value;
}

void
strata_ring_answer (StrataRing *self)
{
  __atomic_add_fetch (&self->channel->n_answers, 1, __ATOMIC_SEQ_CST);
  syscall (SYS_futex, &self->channel->n_answers, FUTEX_WAKE, G_MAXINT);
}
