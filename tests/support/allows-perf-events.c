/* Succeeds if the kernel lets this user count the page faults of its own processes. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int
main (void)
{
  struct perf_event_attr attributes = {
    .size = sizeof attributes,
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_PAGE_FAULTS,
    .exclude_kernel = 1,
    .exclude_hv = 1,
  };

  if (syscall (SYS_perf_event_open, &attributes, 0, -1, -1, 0) >= 0)
    return 0;
  perror ("perf_event_open");
  return 1;
}
