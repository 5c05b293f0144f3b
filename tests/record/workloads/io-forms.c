/* Every form of I/O call, each with a size of its own. Descriptor 1 gets 7 bytes. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void) 0 : (perror (#condition), exit (1)))

static char data[1 << 20];
/* Unknown to the compiler, so that it uses the fortified forms. */
static volatile size_t ten = 10;
static volatile int read_only = O_RDONLY;

static void
use_descriptors (void)
{
  struct iovec parts[] = { { data, 100 }, { data, 200 } };
  int fd = open ("plain", O_RDWR | O_CREAT, 0644);
  char small[16];
  struct stat status;

  CHECK (write (fd, data, 1000) == 1000 && pwrite (fd, data, 20, 5000) == 20 && writev (fd, parts, 2) == 300);
  CHECK (pwritev (fd, parts, 1, 0) == 100 && fsync (fd) == 0 && fdatasync (fd) == 0);
  CHECK (dup3 (fd, 40, O_CLOEXEC) == 40 && close (fd) == 0 && write (40, data, 3) == 3 && close (40) == 0);

  fd = open ("./plain", read_only);
  CHECK (read (fd, small, ten) == 10 && pread (fd, small, ten, 7) == 10 && readv (fd, parts, 2) == 300);
  CHECK (fstat (fd, &status) == 0 && stat ("plain", &status) == 0 && stat ("missing", &status) != 0);
  CHECK (sendfile (creat ("sent", 0644), fd, NULL, 55) == 55);
  CHECK (copy_file_range (fd, NULL, creat ("copied", 0644), NULL, 66, 0) == 66);
}

static void
use_streams (void)
{
  FILE *stream = fopen ("stream", "w+");

  CHECK (stream != NULL);
  for (int i = 0; i < 10000; i++)
    putc_unlocked ('x', stream);
  fprintf (stream, "%d\n", 12345);
  rewind (stream);
  CHECK (fread (data, 1, sizeof data, stream) == 10006 && fclose (stream) == 0);
  /* Written only as the process exits. */
  CHECK (fputs ("left open", fopen ("unclosed", "w")) >= 0);
  printf ("%s\n", "output");
}

static void
use_pipes (void)
{
  int ends[2];

  CHECK (pipe2 (ends, O_CLOEXEC) == 0 && write (ends[1], data, 11) == 11 && read (ends[0], data, 99) == 11);
  CHECK (socketpair (AF_UNIX, SOCK_STREAM, 0, ends) == 0 && send (ends[0], data, 22, 0) == 22);
  CHECK (recv (ends[1], data, 99, MSG_PEEK) == 22 && recv (ends[1], data, 99, 0) == 22);
}

static void
use_inherited (void)
{
  int fd = creat ("inherited", 0644);

  if (fork () == 0)
    _exit (write (fd, data, 33) != 33);
  CHECK (wait (NULL) > 0);
  /* Neither the close nor the open is seen, and the number stays the same. */
  closefrom (fd);
  CHECK (syscall (SYS_openat, AT_FDCWD, "reused", O_WRONLY | O_CREAT, 0644) == fd && write (fd, data, 44) == 44);
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    return syscall (SYS_write, creat ("raw", 0644), data, sizeof data) != sizeof data;
  use_descriptors ();
  use_pipes ();
  use_inherited ();
  use_streams ();
  return 0;
}
