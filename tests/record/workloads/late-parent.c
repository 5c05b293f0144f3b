/* A parent waits for any child. The younger one wakes it, but the older one keeps it from the CPU until that has ended
 * too, and is the one that wait() then returns. Prints the pids of the younger and of the returned child. */
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void
outlive (const volatile pid_t *younger)
{
  while (*younger == 0)
    usleep (100000);

  struct pollfd end = { (int) syscall (SYS_pidfd_open, *younger, 0), POLLIN };
  sched_setscheduler (getppid (), SCHED_IDLE, &(struct sched_param){ 0 });
  while (end.fd >= 0 && poll (&end, 1, 0) == 0)
    for (volatile int i = 0; i < 20000; i++)
      continue;
  for (volatile int i = 0; i < 1000000; i++)
    continue;
}

int
main (void)
{
  volatile pid_t *younger = mmap (NULL, sizeof (pid_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  cpu_set_t one;
  pid_t pid;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  sched_setaffinity (0, sizeof one, &one);
  if (fork () == 0)
    {
      outlive (younger);
      _exit (0);
    }
  if ((pid = fork ()) == 0)
    _exit (usleep (200000));
  *younger = pid;
  printf ("%d %d\n", pid, wait (NULL));
  wait (NULL);
  return 0;
}
