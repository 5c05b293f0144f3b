/* Three functions with the same code, and one with three names. */
volatile long sink;

#ifndef KEPT_APART
#define KEPT_APART __attribute__ ((noipa))
#endif
#define SAME(name)                                                                                                     \
  KEPT_APART void name (long n) { sink += n; }

/* clang-format off */
SAME (encode)
SAME (decode)
SAME (verify)
/* clang-format on */

__attribute__ ((noipa)) void
put (long n)
{
  sink *= n;
}

void store (long n) __attribute__ ((weak, alias ("put")));
void __put (long n) __attribute__ ((alias ("put")));

int
main (int argc, char **argv)
{
  encode (argc);
  decode (argc);
  verify (argc);
  put (argc);
  return 0;
}
