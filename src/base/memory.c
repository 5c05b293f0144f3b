#include "base/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define MIN_HUGE_SIZE (4 << 20)

gpointer
strata_prefer_huge_pages (gpointer memory, gsize size)
{
  gsize lead = GPOINTER_TO_SIZE (memory) % getpagesize ();

  if (size >= MIN_HUGE_SIZE)
    madvise ((char *) memory - lead, size + lead, MADV_HUGEPAGE);
  return memory;
}
