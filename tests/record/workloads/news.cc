// Keeps 1,000 blocks of 1,000 bytes from operator new. It also releases through delete what came from malloc.
#include <cstdlib>
#include <new>

static char *volatile last;

__attribute__ ((noinline)) static void
keep ()
{
  for (int i = 0; i < 1000; i++)
    last = new char[1000];
}

int
main ()
{
  keep ();
  last = static_cast<char *> (std::malloc (5000));
  ::operator delete (last); // NOLINT(clang-analyzer-unix.MismatchedDeallocator)
}
