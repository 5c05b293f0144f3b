/* Turns finished calls into messages. The first message about a descriptor carries its name, however the
 * process came by it. */
#include "record/preload/io.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#define NOINLINE static __attribute__ ((noinline))

enum
{
  UNKNOWN,
  STREAM,
  SEEKABLE
};

static int
get_descriptor (int fd)
{
  return fd >= 0 && fd < MAX_KNOWN_FD ? process->descriptors[fd] : UNKNOWN;
}

static void
set_descriptor (int fd, int state)
{
  if (fd >= 0 && fd < MAX_KNOWN_FD)
    process->descriptors[fd] = state;
}

void
forget_descriptors (unsigned first, unsigned last)
{
  for (unsigned fd = first; fd <= last && fd < MAX_KNOWN_FD; fd++)
    if (process->descriptors[fd] != UNKNOWN)
      process->descriptors[fd] = UNKNOWN;
}

/* @path has room for PATH_MAX bytes. Returns the length, which is 0 if @fd is not open. */
static size_t
read_name (int fd, char *path)
{
  static const char folder[] = "/proc/thread-self/fd/";
  char link[sizeof folder + 12];
  char *start = link + sizeof link - 1;
  unsigned rest = fd;
  long length;

  *start = '\0';
  do
    *--start = (char) ('0' + rest % 10);
  while ((rest /= 10) > 0);
  start = memcpy (start - (sizeof folder - 1), folder, sizeof folder - 1);
  length = syscall (SYS_readlink, start, path, PATH_MAX - 1);
  length = length > 0 ? length : 0;
  path[length] = '\0';
  return length;
}

static int
examine (int fd, char *path)
{
  static const char deleted[] = " (deleted)";
  size_t length = read_name (fd, path);
  struct stat status;

  if (syscall (SYS_fstat, fd, &status) != 0)
    return UNKNOWN;
  if (status.st_nlink == 0 && length >= sizeof deleted && strcmp (path + length - strlen (deleted), deleted) == 0)
    path[length - strlen (deleted)] = '\0';
  return S_ISREG (status.st_mode) || S_ISBLK (status.st_mode) ? SEEKABLE : STREAM;
}

static void
send_io (const IoCall *io, StrataIoMessage *body, const char *path)
{
  body->start = io->call.wait.start;
  body->error = io->error;
  memcpy (body->call, io->name, strnlen (io->name, sizeof body->call - 1));
  self.reports_io = true;
  send_message (&(Outgoing){ STRATA_MESSAGE_IO, io->end, body, sizeof *body, path, &io->call.registers });
  self.reports_io = false;
}

static void
find_offset (StrataIoMessage *body, int state)
{
  if (body->offset == AT_POSITION && state == SEEKABLE && (body->kind & STRATA_IO_TYPE_MASK) <= STRATA_IO_WRITE)
    {
      int64_t position = syscall (SYS_lseek, body->fd, 0, SEEK_CUR);

      body->offset = position >= body->bytes ? position - body->bytes : -1;
    }
}

/* Not inlined, so that only the first call on a descriptor needs this much stack. */
NOINLINE void
send_with_name (const IoCall *io, StrataIoMessage *body)
{
  char path[PATH_MAX];
  int state = examine (body->fd, path);

  find_offset (body, state);
  send_io (io, body, path);
  set_descriptor (body->fd, state);
}

void
report_transfer (IoCall *io, StrataIoKind kind, int fd, int64_t bytes, int64_t offset)
{
  StrataIoMessage body = { .kind = kind, .fd = fd, .source_fd = -1, .bytes = bytes > 0 ? bytes : 0, .offset = offset };
  int state = get_descriptor (fd);

  if (state == UNKNOWN)
    send_with_name (io, &body);
  else
    {
      find_offset (&body, state);
      send_io (io, &body, NULL);
    }
}

void
report_on_fd (IoCall *io, StrataIoKind kind, int fd)
{
  report_transfer (io, kind, fd, 0, -1);
}

/* Makes @io the first half of the call, and returns the second. */
static IoCall
split_time (IoCall *io)
{
  IoCall second = *io;

  io->end = second.call.wait.start = io->call.wait.start + (io->end - io->call.wait.start) / 2;
  return second;
}

void
report_copy (IoCall *io, StrataIoKind kind, int from, const off_t *from_offset, int to, const off_t *to_offset,
             int64_t bytes)
{
  IoCall writing;

  if (io->error != 0)
    {
      report_transfer (io, kind | STRATA_IO_WRITE, to, 0, AT_POSITION);
      return;
    }
  writing = split_time (io);
  report_transfer (io, kind | STRATA_IO_READ, from, bytes, from_offset != NULL ? *from_offset - bytes : AT_POSITION);
  report_transfer (&writing, kind | STRATA_IO_WRITE, to, bytes, to_offset != NULL ? *to_offset - bytes : AT_POSITION);
}

NOINLINE void
send_by_path (const IoCall *io, StrataIoKind kind, int directory, const char *path)
{
  StrataIoMessage body = { .kind = kind, .fd = -1, .source_fd = -1, .offset = -1 };
  char absolute[PATH_MAX] = "";
  size_t length;

  if (path == NULL || io->error == EFAULT)
    path = "";
  if (path[0] == '/' || path[0] == '\0')
    {
      send_io (io, &body, path);
      return;
    }
  if (directory != AT_FDCWD)
    read_name (directory, absolute);
  else if (syscall (SYS_getcwd, absolute, sizeof absolute) < 0)
    absolute[0] = '\0';
  length = strlen (absolute);
  if (length > 0 && length + strlen (path) + 2 <= sizeof absolute)
    {
      absolute[length] = '/';
      memcpy (absolute + length + 1, path, strlen (path) + 1);
      path = absolute;
    }
  send_io (io, &body, path);
}

void
report_on_path (IoCall *io, int directory, const char *path)
{
  if (directory != AT_FDCWD && io->error != EFAULT && (path == NULL || path[0] == '\0'))
    report_on_fd (io, STRATA_IO_OTHER, directory);
  else
    send_by_path (io, STRATA_IO_OTHER, directory, path);
}

void
report_open (IoCall *io, int fd, int directory, const char *path)
{
  if (io->error != 0)
    send_by_path (io, STRATA_IO_OPEN, directory, path);
  else
    report_dup (io, fd, -1);
}

void
report_dup (IoCall *io, int fd, int source)
{
  StrataIoMessage body = { .kind = STRATA_IO_OPEN, .fd = fd, .source_fd = source, .offset = -1 };

  if (io->error != 0 || fd == source)
    report_on_fd (io, STRATA_IO_OTHER, source);
  else
    send_with_name (io, &body);
}

void
report_pair (IoCall *io, const int *fds)
{
  IoCall second;

  if (io->error != 0)
    {
      report_open (io, -1, AT_FDCWD, NULL);
      return;
    }
  second = split_time (io);
  report_dup (io, fds[0], -1);
  report_dup (&second, fds[1], -1);
}

void
prepare_close (int fd, char *path)
{
  int saved_errno = errno;

  path[0] = '\0';
  if (!is_recording () || !channel->trace_io)
    return;
  if (get_descriptor (fd) == UNKNOWN)
    examine (fd, path);
  set_descriptor (fd, UNKNOWN);
  errno = saved_errno;
}

void
report_close (IoCall *io, StrataIoKind kind, int fd, const char *path)
{
  StrataIoMessage body = { .kind = kind | STRATA_IO_CLOSE, .fd = fd, .source_fd = -1, .offset = -1 };

  send_io (io, &body, path);
}
