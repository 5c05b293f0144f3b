#include "record/preload/system.h"

#include <errno.h>
#include <linux/fcntl.h>
#include <sys/auxv.h>

static int (*vdso_clock_gettime) (clockid_t, struct timespec *);
static int (*vdso_getcpu) (unsigned *, void *, void *);
static int64_t clock_offset;

/* The compiler calls these two by itself. They are hidden, so they replace nothing. */
void *copy_memory (void *to, const void *from, size_t size) __asm__("memcpy");
void *fill_memory (void *to, int byte, size_t size) __asm__("memset");

void *
copy_memory (void *to, const void *from, size_t size)
{
  strata_copy_bytes (to, from, size);
  return to;
}

void *
fill_memory (void *to, int byte, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((volatile char *) to)[i] = (char) byte;
  return to;
}

/* An emulator gives its programs another vDSO than the kernel's, or none. */
static void *
find_in_vdso (const StrataVdsoFunction *function)
{
  uint64_t base = getauxval (AT_SYSINFO_EHDR), address = base + function->offset, first_bytes = 0;

  if (base != 0 && function->offset != 0 && is_readable (address))
    strata_copy_bytes (&first_bytes, (const void *) address, sizeof first_bytes);
  return first_bytes != 0 && first_bytes == function->first_bytes ? (void *) address : NULL;
}

void
use_vdso (const StrataChannel *channel)
{
  vdso_clock_gettime = find_in_vdso (&channel->clock_gettime);
  vdso_getcpu = find_in_vdso (&channel->getcpu);
}

void
avoid_vdso (void)
{
  vdso_clock_gettime = NULL;
}

void
set_clock_offset (int64_t offset)
{
  clock_offset = offset;
}

int64_t
read_clock (clockid_t clock)
{
  struct timespec now = { 0 };

  SYSTEM_CALL (clock_gettime, clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t
get_time (void)
{
  int (*quick) (clockid_t, struct timespec *) = vdso_clock_gettime;
  struct timespec now;

  if (quick == NULL || quick (CLOCK_MONOTONIC_RAW, &now) != 0)
    return read_clock (CLOCK_MONOTONIC_RAW) - clock_offset;
  return now.tv_sec * 1000000000 + now.tv_nsec - clock_offset;
}

int
get_core (void)
{
  unsigned core = 0;

  if (vdso_getcpu != NULL)
    vdso_getcpu (&core, NULL, NULL);
  return (int) core;
}

size_t
read_file (const char *path, char *text, size_t size)
{
  long fd = SYSTEM_CALL (openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  long length = fd >= 0 ? SYSTEM_CALL (read, fd, text, size - 1) : 0;

  if (fd >= 0)
    SYSTEM_CALL (close, fd);
  length = length > 0 ? length : 0;
  text[length] = '\0';
  return length;
}

/* Asking an open file for its times makes the next write change them, which the next sync has to write. */
long
examine_file (int directory, const char *path, struct statx *status)
{
  return SYSTEM_CALL (statx, directory, path, AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
                      path[0] != '\0' ? STATX_BASIC_STATS : STATX_TYPE | STATX_NLINK | STATX_INO, status);
}

/* The kernel copies the mask in before it finds that the request makes no sense. */
bool
is_readable (uint64_t address)
{
  return address != 0 && SYSTEM_CALL (rt_sigprocmask, -1, address, NULL, sizeof (uint64_t)) == -EINVAL;
}

size_t
measure_text (const char *text, size_t limit)
{
  size_t length = 0;

  while (length < limit && text[length] != '\0')
    length++;
  return length;
}
