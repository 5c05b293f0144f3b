/* A program with an allocator of its own. */
#include <stdlib.h>

static _Alignas(16) char arena[1 << 20];
static size_t used;

void *
malloc (size_t size)
{
  size_t start = used;

  used += (size + 15) / 16 * 16;
  return used <= sizeof arena ? arena + start : NULL;
}

void
free (void *block)
{
}

int
main (void)
{
  void *volatile block = malloc (100);

  free (block);
  return 0;
}
