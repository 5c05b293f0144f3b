/* Runs a command, and writes the kernel's own account of wake-ups meanwhile: kernel-wakes FILE COMMAND… Each line has
 * the raw monotonic ns, the waker's tid and the woken one's. It needs root, and leaves nothing changed. */
#include <linux/perf_event.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define RING_SIZE (8 << 20)
#define MOST_CPUS 1024
#define IN_INTERRUPT 0x18
#define EVENT "/sys/kernel/tracing/events/sched/sched_waking/"

/* The number that follows @key, after @place, in a file. */
static long
read_number (const char *path, const char *place, const char *key)
{
  static char text[4096];
  FILE *file = fopen (path, "r");

  if (file == NULL)
    {
      perror (path);
      exit (1);
    }
  text[fread (text, 1, sizeof text - 1, file)] = '\0';
  fclose (file);
  return strtol (strstr (strstr (text, place), key) + strlen (key), NULL, 10);
}

static struct perf_event_mmap_page *
listen_on (int cpu)
{
  struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT,
                                  sizeof attr,
                                  read_number (EVENT "id", "", ""),
                                  .sample_period = 1,
                                  .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
                                  .use_clockid = 1,
                                  .clockid = CLOCK_MONOTONIC_RAW };
  int fd = (int) syscall (SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
  void *ring = mmap (NULL, RING_SIZE + getpagesize (), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

  if (ring == MAP_FAILED)
    {
      perror ("perf_event_open");
      exit (1);
    }
  return ring;
}

static void
write_wakes (const struct perf_event_mmap_page *ring, FILE *out)
{
  long woken_at = read_number (EVENT "format", " pid;", "offset:");
  const unsigned char *data = (const unsigned char *) ring + ring->data_offset;

  for (uint64_t at = 0, end = ring->data_head; at < end; at += ((const struct perf_event_header *) (data + at))->size)
    {
      const unsigned char *raw = data + at + 20;
      int waker, woken;
      long time;

      memcpy (&time, data + at + 8, sizeof time);
      memcpy (&waker, raw + 4, sizeof waker);
      memcpy (&woken, raw + woken_at, sizeof woken);
      if (((const struct perf_event_header *) (data + at))->type == PERF_RECORD_SAMPLE && !(raw[2] & IN_INTERRUPT))
        fprintf (out, "%ld %d %d\n", time, waker, woken);
    }
}

int
main (int argc, char **argv)
{
  static struct perf_event_mmap_page *rings[MOST_CPUS];
  long n_cpus = sysconf (_SC_NPROCESSORS_ONLN);
  int status = 1;

  if (argc < 3 || n_cpus > MOST_CPUS || unshare (CLONE_NEWNS) != 0
      || mount (NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0
      || (access (EVENT, F_OK) != 0 && mount ("none", "/sys/kernel/tracing", "tracefs", 0, NULL) != 0))
    {
      perror ("mounting tracefs");
      return 1;
    }
  for (int cpu = 0; cpu < n_cpus; cpu++)
    rings[cpu] = listen_on (cpu);
  if (fork () == 0)
    _exit (execvp (argv[2], argv + 2));
  wait (&status);

  FILE *out = fopen (argv[1], "w");
  for (int cpu = 0; out != NULL && cpu < n_cpus; cpu++)
    write_wakes (rings[cpu], out);
  return out == NULL || fclose (out) != 0 || status != 0;
}
