/* Compiled twice into one program, so that there are two static functions called check, each with a cold part. */
extern volatile int sink;
void rare (void) __attribute__ ((cold));

static __attribute__ ((noipa)) void
check (int n)
{
  if (n == 1)
    {
      rare ();
      sink *= 3; /* the unlikely line */
    }
  sink++;
}

#ifdef SECOND
void
second (int n)
{
  check (n);
  sink++;
}
#else
volatile int sink;
void second (int n);

__attribute__ ((noipa)) void
rare (void)
{
  sink--;
}

int
main (int argc, char **argv)
{
  check (argc);
  second (argc);
  return 0;
}
#endif
