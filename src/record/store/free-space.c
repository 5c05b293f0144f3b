#include "record/store/free-space.h"

#include <sys/statvfs.h>

#define LEAST_RESERVE (G_GUINT64_CONSTANT (256) << 10)
#define MOST_RESERVE (G_GUINT64_CONSTANT (128) << 20)

gboolean
strata_has_room (int fd, guint64 bytes)
{
  struct statvfs status;

  if (fstatvfs (fd, &status) != 0 || status.f_blocks == 0 || status.f_frsize == 0)
    return TRUE;

  guint64 available = (guint64) status.f_bavail * status.f_frsize;
  guint64 reserve = CLAMP ((guint64) status.f_blocks * status.f_frsize / 20, LEAST_RESERVE, MOST_RESERVE);
  return available >= reserve && available - reserve >= bytes;
}
