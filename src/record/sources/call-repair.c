#include "record/sources/call-repair.h"

#include "record/channel/proc-text.h"
#include "record/tracking/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>

/* The kernel's own results for a call that it makes again, which it does unless a handler runs first. */
#define RESTART_UNLESS_HANDLED (-514)
#define RESTART_IF_WANTED (-512)
/* No call moves more than this at once. */
#define MAX_TRANSFER 0x7ffff000
#define MAX_PARTS 1024

#define MEMORY_DEVICES 1 /* /dev/zero, /dev/urandom */
#define IS_TERMINAL(major) ((major) == 4 || (major) == 5 || ((major) >= 136 && (major) <= 143))

typedef enum
{
  WRITES,   /* to the descriptor in the first argument */
  READS,    /* from it */
  RECEIVES, /* from a socket, with flags */
  SENDS_FILE,
  ALWAYS_FILLS,
} Direction;

typedef enum
{
  BUFFER, /* an address and a size */
  VECTOR, /* an array of those, and its length */
  MESSAGE,
  COUNT, /* only a size: the kernel keeps the positions */
} Shape;

typedef struct
{
  long call;
  Direction direction;
  Shape shape;
  int at;        /* the argument that starts the shape */
  int flags_at;  /* or 0 */
  long for_part; /* the call that moves one part */
} Transfer;

static const Transfer transfers[] = {
  { SYS_write, WRITES, BUFFER, 1, 0, SYS_write },
  { SYS_writev, WRITES, VECTOR, 1, 0, SYS_write },
  { SYS_sendto, WRITES, BUFFER, 1, 3, SYS_sendto },
  { SYS_sendmsg, WRITES, MESSAGE, 1, 2, SYS_sendto },
  { SYS_read, READS, BUFFER, 1, 0, SYS_read },
  { SYS_pread64, READS, BUFFER, 1, 0, SYS_read },
  { SYS_readv, READS, VECTOR, 1, 0, SYS_read },
  { SYS_recvfrom, RECEIVES, BUFFER, 1, 3, SYS_recvfrom },
  { SYS_recvmsg, RECEIVES, MESSAGE, 1, 2, SYS_recvfrom },
  { SYS_sendfile, SENDS_FILE, COUNT, 3, 0, SYS_sendfile },
  { SYS_copy_file_range, ALWAYS_FILLS, COUNT, 4, 0, SYS_copy_file_range },
  { SYS_getrandom, ALWAYS_FILLS, BUFFER, 0, 0, SYS_getrandom },
};

struct _StrataCallRest
{
  StrataStoppedThread thread;
  const Transfer *transfer;
  GArray *parts; /* struct iovec */
  gsize done;
};

static gboolean
is_blocking (int tid, int fd)
{
  g_autofree char *name = g_strdup_printf ("fdinfo/%d", fd);
  g_autofree char *info = strata_proc_read (tid, name, NULL);

  return info != NULL && !(strtoul (strata_proc_find (info, "flags:"), NULL, 8) & O_NONBLOCK);
}

static gboolean
is_stream_socket (int tid, int fd)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd/%d", tid, fd);
  char protocol[32] = "";

  getxattr (path, "system.sockprotoname", protocol, sizeof protocol - 1);
  return strstr (protocol, "TCP") != NULL || g_str_equal (protocol, "UNIX-STREAM");
}

/* Whether the call goes on until it has moved everything, unless a signal comes. Others may come back short anyway. */
static gboolean
would_go_on (const StrataStoppedThread *thread, const Transfer *transfer)
{
  guint64 flags = transfer->flags_at != 0 ? thread->arguments[transfer->flags_at] : 0;
  int fd = (int) thread->arguments[0];
  g_autofree char *name = g_strdup_printf ("fd/%d", fd);
  struct stat status;

  if (transfer->direction == ALWAYS_FILLS)
    return TRUE;
  if ((flags & MSG_DONTWAIT) || strata_proc_stat (thread->tid, name, &status) != 0)
    return FALSE;
  if (S_ISCHR (status.st_mode) && major (status.st_rdev) == MEMORY_DEVICES)
    return TRUE;
  switch (transfer->direction)
    {
    case WRITES:
      return (S_ISFIFO (status.st_mode) || S_ISSOCK (status.st_mode)
              || (S_ISCHR (status.st_mode) && IS_TERMINAL (major (status.st_rdev))))
             && is_blocking (thread->tid, fd);
    case RECEIVES:
      return (flags & MSG_WAITALL) && !(flags & MSG_PEEK) && is_stream_socket (thread->tid, fd)
             && is_blocking (thread->tid, fd);
    case SENDS_FILE:
      return S_ISREG (status.st_mode) || (S_ISSOCK (status.st_mode) && is_blocking (thread->tid, fd));
    default:
      return FALSE;
    }
}

static GArray *
read_parts (const StrataStoppedThread *thread, const Transfer *transfer)
{
  GArray *parts = g_array_new (FALSE, TRUE, sizeof (struct iovec));
  guint64 first = thread->arguments[transfer->at], second = thread->arguments[transfer->at + 1];
  struct msghdr message = { .msg_iov = (struct iovec *) first, .msg_iovlen = second };

  if (transfer->shape == BUFFER)
    return g_array_append_vals (parts, &(struct iovec){ (void *) first, second }, 1);
  if (transfer->shape == COUNT)
    return g_array_append_vals (parts, &(struct iovec){ NULL, first }, 1);
  if (transfer->shape == MESSAGE
      && strata_proc_read_memory (thread->tid, first, &message, sizeof message) != sizeof message)
    return parts;
  g_array_set_size (parts, MIN (message.msg_iovlen, MAX_PARTS));
  return g_array_set_size (parts, strata_proc_read_memory (thread->tid, (guintptr) message.msg_iov, parts->data,
                                                           parts->len * sizeof (struct iovec))
                                      / sizeof (struct iovec));
}

/* Has a length of 0 if everything has been moved. */
static struct iovec
find_next_part (const StrataCallRest *self)
{
  gsize skipped = 0;

  for (guint i = 0; i < self->parts->len && self->done < MAX_TRANSFER; i++)
    {
      struct iovec part = g_array_index (self->parts, struct iovec, i);
      gsize used = self->done - skipped;

      if (used < part.iov_len)
        return (struct iovec){ (void *) ((guintptr) part.iov_base + used),
                               MIN (part.iov_len - used, MAX_TRANSFER - self->done) };
      skipped += part.iov_len;
    }
  return (struct iovec){ NULL, 0 };
}

StrataCallRest *
strata_call_repair (const StrataStoppedThread *thread)
{
  /* A close has released its descriptor, whatever it returns. */
  if (thread->call >= 0 && thread->result == -EINTR)
    strata_stopped_thread_set_result (thread, thread->call == SYS_close ? 0 : RESTART_UNLESS_HANDLED);
  for (guint i = 0; i < G_N_ELEMENTS (transfers) && thread->result > 0; i++)
    if (transfers[i].call == thread->call)
      {
        StrataCallRest rest = { *thread, &transfers[i], read_parts (thread, &transfers[i]), thread->result };

        if (find_next_part (&rest).iov_len > 0 && would_go_on (thread, &transfers[i]))
          return g_memdup2 (&rest, sizeof rest);
        g_array_unref (rest.parts);
      }
  return NULL;
}

void
strata_call_rest_prepare (StrataCallRest *self)
{
  const Transfer *transfer = self->transfer;
  struct iovec part = find_next_part (self);
  guint64 arguments[STRATA_N_CALL_ARGUMENTS];

  memcpy (arguments, self->thread.arguments, sizeof arguments);
  if (transfer->flags_at != 0)
    {
      arguments[3] = arguments[transfer->flags_at];
      arguments[4] = arguments[5] = 0;
    }
  if (transfer->shape != COUNT)
    arguments[transfer->at] = (guintptr) part.iov_base;
  arguments[transfer->at + (transfer->shape != COUNT)] = part.iov_len;
  strata_stopped_thread_set_call (&self->thread, transfer->for_part, arguments);
}

gboolean
strata_call_rest_advance (StrataCallRest *self)
{
  StrataStoppedThread now;

  if (!strata_stopped_thread_read (&now, self->thread.tid))
    return FALSE;
  self->done += MAX (now.result, 0);
  /* If a signal cut this part short, the thread stops for it before the next. */
  return (now.result > 0 || now.result == RESTART_IF_WANTED || now.result == -EINTR)
         && find_next_part (self).iov_len > 0;
}

void
strata_call_rest_free (StrataCallRest *self)
{
  g_array_unref (self->parts);
  g_free (self);
}

void
strata_call_rest_finish (StrataCallRest *self)
{
  strata_stopped_thread_set_result (&self->thread, (long) self->done);
  strata_call_rest_free (self);
}
