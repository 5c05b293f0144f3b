/* I/O, heap and waits whose true counts stand beside each call. Its standard input holds 7 bytes or more. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP static __attribute__ ((noinline)) void
#define CHECK(call) ((call) < 0 ? abort () : (void) 0)

static char buffer[65536];
static void *volatile kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int
create (const char *name)
{
  return open (name, O_CREAT | O_TRUNC | O_RDWR, 0644);
}

/* journal: 50 writes of 512 bytes, 5 syncs, a seek, and one read of all 25,600. */
STEP
keep_journal (void)
{
  int fd = create ("journal");

  for (int i = 1; i <= 50; i++)
    {
      CHECK (write (fd, buffer, 512));
      if (i % 10 == 0)
        CHECK (fsync (fd));
    }
  CHECK (lseek (fd, 0, SEEK_SET));
  CHECK (read (fd, buffer, sizeof buffer));
  CHECK (close (fd));
}

/* copied: 1 + 20 + 300 bytes. Standard input: 7 bytes. Descriptor 60, made by a call that is not traced: 4,000. */
STEP
duplicate (void)
{
  int fd = create ("copied"), input = dup (0);

  CHECK (write (dup (fd), buffer, 1));
  CHECK (write (dup2 (fd, 40), buffer, 20));
  CHECK (write (fcntl (fd, F_DUPFD, 50), buffer, 300));
  CHECK (write (dup3 (fd, 60, 0), buffer, 4000));
  CHECK (read (input, buffer, 7));
  CHECK (close (input));
}

/* text: 1 + 9 bytes. The socket that takes its number afterwards: 33. */
STEP
use_stdio (void)
{
  FILE *stream = fopen ("text", "w");
  int ends[2];

  CHECK (fputc ('z', stream));
  CHECK (fprintf (stream, "%9d", 1));
  CHECK (fclose (stream));
  CHECK (socketpair (AF_UNIX, SOCK_STREAM, 0, ends));
  CHECK (write (ends[0], buffer, 33));
}

/* The first pipe: 11 bytes each way. The second: 22. */
STEP
use_pipes (void)
{
  for (size_t size = 11; size <= 22; size += 11)
    {
      int ends[2];

      CHECK (pipe (ends));
      CHECK (write (ends[1], buffer, size));
      CHECK (read (ends[0], buffer, size));
    }
}

/* inherited: 10 bytes from the parent and 200 from the child. */
STEP
share_with_child (void)
{
  int fd = create ("inherited");

  CHECK (write (fd, buffer, 10));
  if (fork () == 0)
    exit (write (fd, buffer, 200) != 200);
  CHECK (close (fd));
  CHECK (wait (NULL));
}

/* 3 leaks of 1,000 bytes, 10 blocks that are freed, and a request that fails. */
STEP
allocate (void)
{
  for (int i = 0; i < 10; i++)
    free (kept = malloc (64));
  for (int i = 0; i < 3; i++)
    kept = malloc (1000);
  kept = malloc ((size_t) 1 << 47);
}

/* thread: 100 writes of 3 bytes, and 4 waits for the lock. */
static void *
work (void *unused)
{
  int fd = create ("thread");

  for (int i = 0; i < 100; i++)
    CHECK (write (fd, buffer, 3));
  for (int i = 0; i < 4; i++)
    {
      pthread_mutex_lock (&lock);
      pthread_mutex_unlock (&lock);
    }
  return unused;
}

int
main (void)
{
  pthread_t thread;

  share_with_child ();
  keep_journal ();
  duplicate ();
  use_stdio ();
  use_pipes ();
  allocate ();
  /* absent: 2 errors. */
  if (open ("absent", O_RDONLY) >= 0 || unlink ("absent") == 0)
    return 1;
  pthread_create (&thread, NULL, work, NULL);
  return pthread_join (thread, NULL);
}
