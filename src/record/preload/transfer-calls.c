/* The calls that move data. */
#include "record/preload/io.h"

#include <sys/socket.h>
#include <sys/uio.h>

#define READ(offset) report_transfer (io, STRATA_IO_READ, fd, result, offset)
#define WRITE(offset) report_transfer (io, STRATA_IO_WRITE, fd, result, offset)
#define RECEIVE(bytes)                                                                                                 \
  report_transfer (io, STRATA_IO_READ | STRATA_IO_UNCOUNTED, fd, (flags & MSG_PEEK) ? 0 : (bytes), AT_UNKNOWN_OFFSET)
#define SEND(bytes) report_transfer (io, STRATA_IO_WRITE | STRATA_IO_UNCOUNTED, fd, bytes, AT_UNKNOWN_OFFSET)
#define UNLESS_APPENDED(at) ((flags & RWF_APPEND) && (at) != AT_POSITION ? AT_UNKNOWN_OFFSET : (at))
#define COPY(name, parameters, arguments, report)                                                                      \
  WRAP (ssize_t, name, parameters)                                                                                     \
  {                                                                                                                    \
    TRACE_IO (#name, (guard_call (), true), NEXT (name) arguments, result < 0, report);                                \
  }
#define SYNC report_on_fd (io, STRATA_IO_OTHER | STRATA_IO_SYNC, fd)

static int64_t
sum_lengths (const struct mmsghdr *messages, int n_messages)
{
  int64_t sum = 0;

  for (int i = 0; i < n_messages; i++)
    sum += messages[i].msg_len;
  return sum;
}

/* clang-format off */
TRANSFER (ssize_t, read, (int fd, void *data, size_t size), (fd, data, size), size, READ (AT_POSITION))
TRANSFER (ssize_t, __read_chk, (int fd, void *data, size_t size, size_t room),
    (fd, data, size, room), size, READ (AT_POSITION))
TRANSFER (ssize_t, pread, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), size, READ (at))
TRANSFER (ssize_t, pread64, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), size, READ (at))
TRANSFER (ssize_t, __pread_chk, (int fd, void *data, size_t size, off_t at, size_t room),
    (fd, data, size, at, room), size, READ (at))
TRANSFER (ssize_t, __pread64_chk, (int fd, void *data, size_t size, off_t at, size_t room),
    (fd, data, size, at, room), size, READ (at))
TRANSFER (ssize_t, readv, (int fd, const struct iovec *parts, int n), (fd, parts, n), ANY_SIZE, READ (AT_POSITION))
TRANSFER (ssize_t, preadv, (int fd, const struct iovec *parts, int n, off_t at),
    (fd, parts, n, at), ANY_SIZE, READ (at))
TRANSFER (ssize_t, preadv64, (int fd, const struct iovec *parts, int n, off_t at),
    (fd, parts, n, at), ANY_SIZE, READ (at))
TRANSFER (ssize_t, preadv2, (int fd, const struct iovec *parts, int n, off_t at, int flags),
    (fd, parts, n, at, flags), ANY_SIZE, READ (at))
TRANSFER (ssize_t, preadv64v2, (int fd, const struct iovec *parts, int n, off_t at, int flags),
    (fd, parts, n, at, flags), ANY_SIZE, READ (at))

TRANSFER (ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), size, WRITE (AT_POSITION))
TRANSFER (ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at), size, WRITE (at))
TRANSFER (ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at), size, WRITE (at))
TRANSFER (ssize_t, writev, (int fd, const struct iovec *parts, int n), (fd, parts, n), ANY_SIZE, WRITE (AT_POSITION))
TRANSFER (ssize_t, pwritev, (int fd, const struct iovec *parts, int n, off_t at),
    (fd, parts, n, at), ANY_SIZE, WRITE (at))
TRANSFER (ssize_t, pwritev64, (int fd, const struct iovec *parts, int n, off_t at),
    (fd, parts, n, at), ANY_SIZE, WRITE (at))
TRANSFER (ssize_t, pwritev2, (int fd, const struct iovec *parts, int n, off_t at, int flags),
    (fd, parts, n, at, flags), ANY_SIZE, WRITE (UNLESS_APPENDED (at)))
TRANSFER (ssize_t, pwritev64v2, (int fd, const struct iovec *parts, int n, off_t at, int flags),
    (fd, parts, n, at, flags), ANY_SIZE, WRITE (UNLESS_APPENDED (at)))

TRANSFER (ssize_t, recv, (int fd, void *data, size_t size, int flags), (fd, data, size, flags), size, RECEIVE (result))
TRANSFER (ssize_t, __recv_chk, (int fd, void *data, size_t size, size_t room, int flags),
    (fd, data, size, room, flags), size, RECEIVE (result))
TRANSFER (ssize_t, recvfrom, (int fd, void *data, size_t size, int flags, void *peer, socklen_t *length),
    (fd, data, size, flags, peer, length), size, RECEIVE (result))
TRANSFER (ssize_t, __recvfrom_chk, (int fd, void *data, size_t size, size_t room, int flags, void *peer, socklen_t *length),
    (fd, data, size, room, flags, peer, length), size, RECEIVE (result))
TRANSFER (ssize_t, recvmsg, (int fd, struct msghdr *message, int flags),
    (fd, message, flags), ANY_SIZE, RECEIVE (result))
TRANSFER (int, recvmmsg, (int fd, struct mmsghdr *messages, unsigned n, int flags, void *timeout),
    (fd, messages, n, flags, timeout), ANY_SIZE, RECEIVE (sum_lengths (messages, result)))
TRANSFER (ssize_t, send, (int fd, const void *data, size_t size, int flags),
    (fd, data, size, flags), size, SEND (result))
TRANSFER (ssize_t, sendto, (int fd, const void *data, size_t size, int flags, const void *peer, socklen_t length),
    (fd, data, size, flags, peer, length), size, SEND (result))
TRANSFER (ssize_t, sendmsg, (int fd, const struct msghdr *message, int flags),
    (fd, message, flags), ANY_SIZE, SEND (result))
TRANSFER (int, sendmmsg, (int fd, struct mmsghdr *messages, unsigned n, int flags),
    (fd, messages, n, flags), ANY_SIZE, SEND (sum_lengths (messages, result)))

TRANSFER (int, eventfd_read, (int fd, uint64_t *value), (fd, value), 1,
          report_transfer (io, STRATA_IO_READ, fd, result == 0 ? sizeof *value : 0, AT_POSITION))
TRANSFER (int, eventfd_write, (int fd, uint64_t value), (fd, value), 1,
          report_transfer (io, STRATA_IO_WRITE, fd, result == 0 ? sizeof value : 0, AT_POSITION))

COPY (sendfile, (int to, int from, off_t *from_at, size_t size),
    (to, from, from_at, size), report_copy (io, 0, from, from_at, to, NULL, result))
COPY (sendfile64, (int to, int from, off_t *from_at, size_t size),
    (to, from, from_at, size), report_copy (io, 0, from, from_at, to, NULL, result))
COPY (copy_file_range, (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags),
    (from, from_at, to, to_at, size, flags), report_copy (io, 0, from, from_at, to, to_at, result))
COPY (splice, (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags),
    (from, from_at, to, to_at, size, flags), report_copy (io, STRATA_IO_UNCOUNTED, from, from_at, to, to_at, result))

IO (int, fsync, (int fd), (fd), SYNC)
IO (int, fdatasync, (int fd), (fd), SYNC)
IO (int, syncfs, (int fd), (fd), SYNC)
IO (int, sync_file_range, (int fd, off_t at, off_t size, unsigned flags), (fd, at, size, flags), SYNC)
/* clang-format on */
