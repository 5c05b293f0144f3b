/* The calls that ask about a file or change it without moving data. */
#include "record/preload/io.h"

#include <fcntl.h>

#define ON_FD report_on_fd (io, STRATA_IO_OTHER, fd)
#define ON_PATH report_on_path (io, AT_FDCWD, path)
#define ON_PATH_AT report_on_path (io, at, path)

/* clang-format off */
IO (int, stat, (const char *path, void *status), (path, status), ON_PATH)
IO (int, stat64, (const char *path, void *status), (path, status), ON_PATH)
IO (int, lstat, (const char *path, void *status), (path, status), ON_PATH)
IO (int, lstat64, (const char *path, void *status), (path, status), ON_PATH)
IO (int, fstat, (int fd, void *status), (fd, status), ON_FD)
IO (int, fstat64, (int fd, void *status), (fd, status), ON_FD)
IO (int, fstatat, (int at, const char *path, void *status, int flags), (at, path, status, flags), ON_PATH_AT)
IO (int, fstatat64, (int at, const char *path, void *status, int flags), (at, path, status, flags), ON_PATH_AT)
IO (int, statx, (int at, const char *path, int flags, unsigned mask, void *status),
    (at, path, flags, mask, status), ON_PATH_AT)
IO (int, __xstat, (int version, const char *path, void *status), (version, path, status), ON_PATH)
IO (int, __xstat64, (int version, const char *path, void *status), (version, path, status), ON_PATH)
IO (int, __lxstat, (int version, const char *path, void *status), (version, path, status), ON_PATH)
IO (int, __lxstat64, (int version, const char *path, void *status), (version, path, status), ON_PATH)
IO (int, __fxstat, (int version, int fd, void *status), (version, fd, status), ON_FD)
IO (int, __fxstat64, (int version, int fd, void *status), (version, fd, status), ON_FD)
IO (int, __fxstatat, (int version, int at, const char *path, void *status, int flags),
    (version, at, path, status, flags), ON_PATH_AT)
IO (int, __fxstatat64, (int version, int at, const char *path, void *status, int flags),
    (version, at, path, status, flags), ON_PATH_AT)
IO (int, access, (const char *path, int mode), (path, mode), ON_PATH)
IO (int, faccessat, (int at, const char *path, int mode, int flags), (at, path, mode, flags), ON_PATH_AT)

IO (off_t, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), ON_FD)
IO (off_t, lseek64, (int fd, off_t offset, int whence), (fd, offset, whence), ON_FD)
IO (int, ftruncate, (int fd, off_t size), (fd, size), ON_FD)
IO (int, ftruncate64, (int fd, off_t size), (fd, size), ON_FD)
IO (int, fallocate, (int fd, int mode, off_t offset, off_t size), (fd, mode, offset, size), ON_FD)
IO (int, fallocate64, (int fd, int mode, off_t offset, off_t size), (fd, mode, offset, size), ON_FD)
IO (int, flock, (int fd, int operation), (fd, operation), report_file_lock (io, fd, operation & LOCK_UN))
IO (int, lockf, (int fd, int command, off_t size), (fd, command, size),
    report_file_lock (io, fd, command == F_ULOCK))
IO (int, lockf64, (int fd, int command, off_t size), (fd, command, size),
    report_file_lock (io, fd, command == F_ULOCK))
IO (int, fchmod, (int fd, mode_t mode), (fd, mode), ON_FD)
IO (int, connect, (int fd, const void *peer, unsigned length), (fd, peer, length), report_connect (io, fd))

IO (int, truncate, (const char *path, off_t size), (path, size), ON_PATH)
IO (int, truncate64, (const char *path, off_t size), (path, size), ON_PATH)
IO (int, chmod, (const char *path, mode_t mode), (path, mode), ON_PATH)
IO (int, mkdir, (const char *path, mode_t mode), (path, mode), ON_PATH)
IO (int, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode), ON_PATH_AT)
IO (int, unlink, (const char *path), (path), ON_PATH)
IO (int, rmdir, (const char *path), (path), ON_PATH)
IO (int, remove, (const char *path), (path), ON_PATH)
IO (int, unlinkat, (int at, const char *path, int flags), (at, path, flags), ON_PATH_AT)
IO (int, rename, (const char *path, const char *to), (path, to), ON_PATH)
IO (int, renameat, (int at, const char *path, int to_at, const char *to), (at, path, to_at, to), ON_PATH_AT)
IO (int, renameat2, (int at, const char *path, int to_at, const char *to, unsigned flags),
    (at, path, to_at, to, flags), ON_PATH_AT)
/* clang-format on */
