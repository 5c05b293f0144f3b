/* mlockall() must not count the library's memory against the program's limit. */
#include "record/channel/proc-text.h"
#include "record/preload/life.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The library's own code and data, and the two small libraries that it links to. */
#define LIBRARY_BYTES (192u << 10)

static bool
fits_limit_alone (void)
{
  struct rlimit limit = { 0 };
  char text[128];
  const char *rest = text;

  SYSTEM_CALL (prlimit64, 0, RLIMIT_MEMLOCK, NULL, &limit);
  return read_file ("/proc/self/statm", text, sizeof text) > 0
         && strata_proc_number (&rest) * STRATA_PAGE_SIZE - sizeof *channel - sizeof *process - LIBRARY_BYTES
                <= limit.rlim_cur;
}

/* As mlockall() does, this passes over what cannot be locked. */
static void
lock_range (uint64_t start, uint64_t end, int flags)
{
  if (start != (uintptr_t) channel && start != (uintptr_t) process)
    SYSTEM_CALL (mlock2, start, end - start, flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0);
}

/* Each line of the file starts with "START-END ", in hexadecimal. */
static void
lock_program_ranges (int flags)
{
  long fd = SYSTEM_CALL (openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC), length;
  uint64_t bounds[2] = { 0 };
  unsigned field = 0;
  char text[256] = "";

  while ((length = SYSTEM_CALL (read, fd, text, sizeof text)) > 0)
    for (long i = 0; i < length; i++)
      if (text[i] == '\n')
        {
          lock_range (bounds[0], bounds[1], flags);
          bounds[0] = bounds[1] = field = 0;
        }
      else if (text[i] == '-' || text[i] == ' ')
        field++;
      else if (field < 2)
        bounds[field] = bounds[field] * 16 + (text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10);
  SYSTEM_CALL (close, fd);
}

WRAP (int, mlockall, (int flags))
{
  int saved_errno = errno, result = NEXT (mlockall) (flags);

  if (process == NULL || is_confined || !(flags & MCL_CURRENT))
    return result;
  if (result == 0)
    {
      SYSTEM_CALL (munlock, channel, sizeof *channel);
      SYSTEM_CALL (munlock, process, sizeof *process);
      return 0;
    }
  if (errno != ENOMEM || !fits_limit_alone ())
    return result;
  errno = saved_errno;
  lock_program_ranges (flags);
  return flags & MCL_FUTURE ? NEXT (mlockall) (flags & ~MCL_CURRENT) : 0;
}
