/* Stands for both a collector's library and the C library. It never runs. */
static volatile int sink;

static __attribute__ ((noipa)) void
note_stack (void)
{
  sink++;
}

long
write (int fd, const void *data, unsigned long size)
{
  note_stack ();
  return sink;
}
