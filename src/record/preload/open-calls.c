/* The calls that make and end descriptors. An optional argument is taken as a fixed one, which the machine allows. */
#include "record/preload/io.h"
#include "record/preload/runtimes.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define OPEN(directory, path) report_open (io, result, directory, path)
#define OPEN_STREAM(path) report_open (io, result != NULL ? fileno (result) : -1, AT_FDCWD, path)
#define CREATE OPEN (AT_FDCWD, NULL)
#define ACCEPT report_accept (io, fd, result)

/* For a call that makes a descriptor but is not I/O. Its number may have been closed by a direct system call. */
#define RENEW(name, parameters, arguments)                                                                             \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    int made = NEXT (name) arguments;                                                                                  \
                                                                                                                       \
    if (made >= 0 && is_recording ())                                                                                  \
      forget_descriptors (made, made);                                                                                 \
    return made;                                                                                                       \
  }

static void
report_fcntl (IoCall *io, int fd, int command, long value, int result)
{
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
    report_dup (io, result, fd);
  else if (command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK || command == F_OFD_SETLKW)
    report_file_lock (io, fd, result == 0 && ((const struct flock *) value)->l_type == F_UNLCK);
}

WRAP (int, close, (int fd))
{
  Descriptor descriptor = prepare_close (fd);

  TRACE_IO ("close", false, NEXT (close) (fd), result < 0, report_close (io, fd, descriptor));
}

WRAP (int, closedir, (DIR * folder))
{
  int fd = folder != NULL ? dirfd (folder) : -1;
  Descriptor descriptor = prepare_close (fd);

  TRACE_IO ("closedir", false, NEXT (closedir) (folder), result < 0, report_close (io, fd, descriptor));
}

WRAP (void, closefrom, (int first))
{
  NEXT (closefrom) (first);
  if (is_recording ())
    forget_descriptors (first, UINT_MAX);
}

WRAP (int, close_range, (unsigned first, unsigned last, int flags))
{
  if (is_recording ())
    forget_descriptors (first, last);
  return NEXT (close_range) (first, last, flags);
}

/* clang-format off */
IO (int, open, (const char *path, int flags, mode_t mode), (path, flags, mode), OPEN (AT_FDCWD, path))
IO (int, open64, (const char *path, int flags, mode_t mode), (path, flags, mode), OPEN (AT_FDCWD, path))
IO (int, __open_2, (const char *path, int flags), (path, flags), OPEN (AT_FDCWD, path))
IO (int, __open64_2, (const char *path, int flags), (path, flags), OPEN (AT_FDCWD, path))
IO (int, openat, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode), OPEN (at, path))
IO (int, openat64, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode), OPEN (at, path))
IO (int, __openat_2, (int at, const char *path, int flags), (at, path, flags), OPEN (at, path))
IO (int, __openat64_2, (int at, const char *path, int flags), (at, path, flags), OPEN (at, path))
IO (int, creat, (const char *path, mode_t mode), (path, mode), OPEN (AT_FDCWD, path))
IO (int, creat64, (const char *path, mode_t mode), (path, mode), OPEN (AT_FDCWD, path))
IO (int, mkstemp, (char *path), (path), OPEN (AT_FDCWD, path))
IO (int, mkstemp64, (char *path), (path), OPEN (AT_FDCWD, path))
IO (int, mkostemp, (char *path, int flags), (path, flags), OPEN (AT_FDCWD, path))
IO (int, mkostemp64, (char *path, int flags), (path, flags), OPEN (AT_FDCWD, path))
IO (int, mkstemps, (char *path, int suffix), (path, suffix), OPEN (AT_FDCWD, path))
IO (int, mkstemps64, (char *path, int suffix), (path, suffix), OPEN (AT_FDCWD, path))
IO (int, mkostemps, (char *path, int suffix, int flags), (path, suffix, flags), OPEN (AT_FDCWD, path))
IO (int, mkostemps64, (char *path, int suffix, int flags), (path, suffix, flags), OPEN (AT_FDCWD, path))
IO (int, shm_open, (const char *name, int flags, mode_t mode), (name, flags, mode), CREATE)
IO (int, memfd_create, (const char *name, unsigned flags), (name, flags), CREATE)
IO_POINTER (FILE *, fopen, (const char *path, const char *mode), (path, spare_own_map (path, mode)), OPEN_STREAM (path))
IO_POINTER (FILE *, fopen64, (const char *path, const char *mode), (path, spare_own_map (path, mode)), OPEN_STREAM (path))
IO_POINTER (FILE *, freopen, (const char *path, const char *mode, FILE *stream),
            (path, mode, stream), OPEN_STREAM (path))
IO_POINTER (FILE *, freopen64, (const char *path, const char *mode, FILE *stream),
            (path, mode, stream), OPEN_STREAM (path))
IO_POINTER (FILE *, tmpfile, (void), (), OPEN_STREAM (NULL))
IO_POINTER (FILE *, tmpfile64, (void), (), OPEN_STREAM (NULL))
IO_POINTER (DIR *, opendir, (const char *path), (path), report_open (io, result ? dirfd (result) : -1, AT_FDCWD, path))

IO (int, dup, (int fd), (fd), report_dup (io, result, fd))
IO (int, dup2, (int fd, int copy), (fd, copy), report_dup (io, result, fd))
IO (int, dup3, (int fd, int copy, int flags), (fd, copy, flags), report_dup (io, result, fd))
IO (int, fcntl, (int fd, int command, long value), (fd, command, value),
    report_fcntl (io, fd, command, value, result))
IO (int, fcntl64, (int fd, int command, long value), (fd, command, value),
    report_fcntl (io, fd, command, value, result))

IO (int, pipe, (int *fds), (fds), report_pair (io, fds))
IO (int, pipe2, (int *fds, int flags), (fds, flags), report_pair (io, fds))
IO (int, socketpair, (int domain, int type, int protocol, int *fds),
    (domain, type, protocol, fds), report_pair (io, fds))
IO (int, socket, (int domain, int type, int protocol), (domain, type, protocol), CREATE)
IO (int, accept, (int fd, void *peer, socklen_t *length), (fd, peer, length), ACCEPT)
IO (int, accept4, (int fd, void *peer, socklen_t *length, int flags), (fd, peer, length, flags), ACCEPT)

RENEW (eventfd, (unsigned count, int flags), (count, flags))
RENEW (timerfd_create, (int clock, int flags), (clock, flags))
RENEW (signalfd, (int fd, const void *mask, int flags), (fd, mask, flags))
RENEW (epoll_create, (int size), (size))
RENEW (epoll_create1, (int flags), (flags))
RENEW (inotify_init, (void), ())
RENEW (inotify_init1, (int flags), (flags))
/* clang-format on */
