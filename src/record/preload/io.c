/* Turns finished I/O calls into messages. */
#include "record/preload/io.h"

#include "record/preload/send.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct
{
  StrataIoKind kind;
  uint32_t descriptor;
  int source_fd; /* of a duplicate; without a descriptor, the number that was not open */
  bool is_by_path;
  int64_t bytes;
  int64_t offset;
} Outcome;

static void
send_io (const IoCall *io, const Outcome *outcome)
{
  StrataMessage *message =
      begin_message (STRATA_MESSAGE_IO, io->call.end, sizeof (StrataIoMessage), 0, &io->call.registers);
  StrataIoMessage *body;

  if (message == NULL)
    return;
  body = get_body (message);
  *body = (StrataIoMessage){ get_call_times (&io->call), outcome->bytes, outcome->offset, outcome->descriptor,
                             outcome->source_fd,         io->error,      outcome->kind,   outcome->is_by_path };
  body->kind |= io->call.never_blocked ? STRATA_IO_NEVER_BLOCKED : 0;
  for (size_t i = 0; i < sizeof body->call - 1 && io->name[i] != '\0'; i++)
    body->call[i] = io->name[i];
  send_message (message);
}

bool
prepare_transfer (int fd, size_t size)
{
  bool is_stream = !(peek_descriptor (fd) & DESCRIPTOR_IS_SEEKABLE);

  if (is_stream && size > 1)
    guard_call ();
  return is_stream;
}

static int64_t
find_offset (StrataIoKind kind, int fd, Descriptor descriptor, int64_t bytes, int64_t offset)
{
  StrataIoKind type = kind & STRATA_IO_TYPE_MASK;

  if (offset == AT_POSITION && (descriptor & DESCRIPTOR_IS_SEEKABLE) && type <= STRATA_IO_WRITE)
    offset = SYSTEM_CALL (lseek, fd, 0, SEEK_CUR) - bytes;
  /* On a file that is open for appending, Linux ignores the offset that a write asks for. */
  else if (offset >= 0 && type == STRATA_IO_WRITE && (SYSTEM_CALL (fcntl, fd, F_GETFL) & O_APPEND))
    offset = -1;
  return offset >= 0 ? offset : -1;
}

void
report_transfer (IoCall *io, StrataIoKind kind, int fd, int64_t bytes, int64_t offset)
{
  Descriptor descriptor;

  if (!channel->trace_io)
    return;
  descriptor = io->error != EBADF ? find_descriptor (fd, io->call.end) : add_descriptor (fd, AT_FDCWD, NULL);
  bytes = bytes > 0 ? bytes : 0;
  if ((descriptor & DESCRIPTOR_LACKS_ADDRESSES) && bytes > 0)
    describe_socket (fd, descriptor);
  send_io (io, &(Outcome){ kind, DESCRIPTOR_ID (descriptor), descriptor != 0 ? -1 : fd, false, bytes,
                           find_offset (kind, fd, descriptor, bytes, offset) });
}

void
report_on_fd (IoCall *io, StrataIoKind kind, int fd)
{
  report_transfer (io, kind, fd, 0, AT_UNKNOWN_OFFSET);
}

void
report_file_lock (IoCall *io, int fd, bool unlocks)
{
  report_on_fd (io, STRATA_IO_OTHER | STRATA_IO_FILE_LOCK | (unlocks ? STRATA_IO_UNLOCK : 0), fd);
}

/* Makes @io the first half of the call, and returns the second. */
static IoCall
split_time (IoCall *io)
{
  StrataCallTimes *first = &io->call.times;
  IoCall second = *io;

  io->call.end = second.call.times.start = first->start + (io->call.end - first->start) / 2;
  first->cpu_at_end = first->cpu_at_start != 0 ? (first->cpu_at_start + first->cpu_at_end) / 2 : 0;
  second.call.times.cpu_at_start = first->cpu_at_end;
  second.call.times.tracing_before = 0;
  io->call.is_whole = false;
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

static void
report_by_path (const IoCall *io, StrataIoKind kind, int directory, const char *path)
{
  if (channel->trace_io)
    send_io (io, &(Outcome){ kind, name_path (directory, io->error != EFAULT ? path : NULL), -1, true, 0, -1 });
}

void
report_on_path (IoCall *io, int directory, const char *path)
{
  if (directory != AT_FDCWD && io->error != EFAULT && (path == NULL || path[0] == '\0'))
    report_on_fd (io, STRATA_IO_OTHER, directory);
  else
    report_by_path (io, STRATA_IO_OTHER, directory, path);
}

static void
report_new (IoCall *io, StrataIoKind how, int fd, int source, int directory, const char *path)
{
  if (channel->trace_io)
    send_io (io, &(Outcome){ STRATA_IO_OPEN | how, DESCRIPTOR_ID (add_descriptor (fd, directory, path)), source, false,
                             0, -1 });
}

void
report_open (IoCall *io, int fd, int directory, const char *path)
{
  if (io->error != 0)
    report_by_path (io, STRATA_IO_OPEN, directory, path);
  else
    report_new (io, 0, fd, -1, directory, path);
}

void
report_dup (IoCall *io, int fd, int source)
{
  if (io->error != 0 || fd == source)
    report_on_fd (io, STRATA_IO_OTHER, source);
  else
    report_new (io, 0, fd, source, AT_FDCWD, NULL);
}

/* The ends of local sockets are paired by counting connections, so none may be left out. */
static void
describe_connection (int fd)
{
  Descriptor descriptor = peek_descriptor (fd);

  if (descriptor & DESCRIPTOR_LACKS_ADDRESSES)
    describe_socket (fd, descriptor);
}

void
report_accept (IoCall *io, int listener, int fd)
{
  Descriptor descriptor = channel->trace_io ? find_descriptor (listener, io->call.end) : 0;

  if (descriptor & DESCRIPTOR_LACKS_ADDRESSES)
    describe_socket (listener, descriptor);
  if (io->error != 0)
    report_on_fd (io, STRATA_IO_OTHER | STRATA_IO_ACCEPT, listener);
  else
    {
      report_new (io, STRATA_IO_ACCEPT, fd, -1, AT_FDCWD, NULL);
      describe_connection (fd);
    }
}

void
report_connect (IoCall *io, int fd)
{
  report_on_fd (io, STRATA_IO_OTHER | STRATA_IO_CONNECT, fd);
  if (io->error == 0)
    describe_connection (fd);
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
  report_new (io, STRATA_IO_PAIR, fds[0], -1, AT_FDCWD, NULL);
  report_new (&second, STRATA_IO_PAIR, fds[1], -1, AT_FDCWD, NULL);
}

Descriptor
prepare_close (int fd)
{
  Descriptor descriptor;

  if (!is_recording () || !channel->trace_io || fd < 0)
    return 0;
  descriptor = find_descriptor (fd, get_time ());
  if (descriptor & DESCRIPTOR_LACKS_ADDRESSES)
    describe_socket (fd, descriptor);
  forget_descriptors (fd, fd);
  return descriptor;
}

void
report_close (IoCall *io, int fd, Descriptor descriptor)
{
  if (channel->trace_io)
    send_io (io, &(Outcome){ STRATA_IO_CLOSE, DESCRIPTOR_ID (descriptor), descriptor != 0 ? -1 : fd, false, 0, -1 });
}
