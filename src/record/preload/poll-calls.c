/* The calls that wait for any of several descriptors. Each reports the first that were ready, since whoever made them
 * so has woken it. */
#include "record/preload/descriptors.h"
#include "record/preload/interruptions.h"
#include "record/preload/send.h"
#include "record/preload/waits.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>

/* After a gap this long even a quick call is reported, so that no stall of an event loop is missed. */
#define LONG_GAP_NS 10000000
#define BITS_PER_WORD (8 * sizeof (unsigned long))

/* With no descriptors to watch, it only sleeps. */
#define WATCH(name, parameters, invocation, list_ready)                                                                \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    StrataWaitKind kind = n > 0 ? STRATA_WAIT_STREAM : STRATA_WAIT_TIMER;                                              \
    StrataWaitMessage wait;                                                                                            \
    int result;                                                                                                        \
    Call call;                                                                                                         \
                                                                                                                       \
    if (!begin_call (&call, kind, n > 0 ? STRATA_ON_DESCRIPTORS : STRATA_ON_UNKNOWN, NULL, true))                      \
      return invocation;                                                                                               \
    result = invocation;                                                                                               \
    if (!end_watch (&call, n > 0, result, &wait))                                                                      \
      return result;                                                                                                   \
    if (result > 0 && channel->trace_io)                                                                               \
      list_ready;                                                                                                      \
    send_wait (&call, kind, false, &wait);                                                                             \
    return result;                                                                                                     \
  }
#define POLL(name, parameters, arguments) WATCH (name, parameters, NEXT (name) arguments, list_polled (&wait, fds, n))
#define SELECT(name, parameters, arguments)                                                                            \
  WATCH (name, parameters, NEXT (name) arguments, list_selected (&wait, n, in, out))
#define EPOLL(name, parameters, arguments)                                                                             \
  WATCH (name, parameters, UNDISTURBED (NEXT (name) arguments), list_events (&wait, fd, events, result))

static __thread int64_t last_watch_end __attribute__ ((tls_model ("initial-exec")));

/* Returns whether the call is to be reported, and if so begins @wait. */
static bool
end_watch (Call *call, bool has_descriptors, int result, StrataWaitMessage *wait)
{
  int64_t gap = has_descriptors && last_watch_end != 0 ? call->times.start - last_watch_end : 0;
  bool is_slow = end_wait (call);

  if (has_descriptors)
    last_watch_end = call->end;
  if (process->pid == 0 || (!is_slow && gap < LONG_GAP_NS))
    return false;
  call->never_blocked |= !is_slow;
  *wait = (StrataWaitMessage){ .primitive = has_descriptors ? STRATA_ON_DESCRIPTORS : STRATA_ON_UNKNOWN,
                               .outcome = result == 0 ? STRATA_OUTCOME_TIMED_OUT : BY_ERRNO,
                               .detail = gap,
                               .epoll_fd = -1 };
  return true;
}

/* poll and epoll use the same bits. */
static StrataReadiness
get_readiness (unsigned events)
{
  return (events & (POLLIN | POLLPRI) ? STRATA_READY_TO_READ : 0) | (events & POLLOUT ? STRATA_READY_TO_WRITE : 0)
         | (events & (POLLHUP | POLLRDHUP | POLLERR) ? STRATA_READY_HUNG_UP : 0);
}

static uint32_t
get_descriptor_id (int fd)
{
  Descriptor known = peek_descriptor (fd);

  return DESCRIPTOR_ID (known != 0 ? known : add_descriptor (fd, AT_FDCWD, NULL));
}

static void
list_polled (StrataWaitMessage *wait, const struct pollfd *fds, unsigned long n)
{
  for (unsigned long i = 0, n_ready = 0; i < n && n_ready < STRATA_MAX_READY; i++)
    if ((wait->readiness[n_ready] = get_readiness (fds[i].revents)) != 0)
      wait->ready[n_ready++] = get_descriptor_id (fds[i].fd);
}

static bool
is_in_set (const unsigned long *set, int fd)
{
  return set != NULL && (set[fd / BITS_PER_WORD] >> fd % BITS_PER_WORD & 1);
}

/* The kernel takes a count that is too high for the sets, and select() does not tell a hang-up from data. */
static void
list_selected (StrataWaitMessage *wait, int n, const void *in, const void *out)
{
  for (int fd = 0, n_ready = 0; fd < n && fd < FD_SETSIZE && n_ready < STRATA_MAX_READY; fd++)
    if ((wait->readiness[n_ready] =
             get_readiness ((is_in_set (in, fd) ? POLLIN : 0) | (is_in_set (out, fd) ? POLLOUT : 0)))
        != 0)
      wait->ready[n_ready++] = get_descriptor_id (fd);
}

static void
list_events (StrataWaitMessage *wait, int epoll_fd, const struct epoll_event *events, int n)
{
  wait->epoll_fd = epoll_fd;
  for (int i = 0; i < n && i < STRATA_MAX_READY; i++)
    {
      wait->ready[i] = events[i].data.u64;
      wait->readiness[i] = get_readiness (events[i].events);
    }
}

/* clang-format off */
POLL (poll, (void *fds, unsigned long n, int timeout), (fds, n, timeout))
POLL (__poll_chk, (void *fds, unsigned long n, int timeout, size_t room), (fds, n, timeout, room))
POLL (ppoll, (void *fds, unsigned long n, Time timeout, const void *mask), (fds, n, timeout, mask))
POLL (__ppoll_chk, (void *fds, unsigned long n, Time timeout, const void *mask, size_t room),
      (fds, n, timeout, mask, room))
SELECT (select, (int n, void *in, void *out, void *errors, void *timeout), (n, in, out, errors, timeout))
SELECT (pselect, (int n, void *in, void *out, void *errors, Time timeout, const void *mask),
        (n, in, out, errors, timeout, mask))
EPOLL (epoll_wait, (int fd, void *events, int n, int timeout), (fd, events, n, MILLISECONDS_LEFT (timeout)))
EPOLL (epoll_pwait, (int fd, void *events, int n, int timeout, const void *mask),
       (fd, events, n, MILLISECONDS_LEFT (timeout), mask))
EPOLL (epoll_pwait2, (int fd, void *events, int n, Time timeout, const void *mask),
       (fd, events, n, TIME_LEFT (timeout), mask))
/* clang-format on */

WRAP (int, epoll_ctl, (int epoll_fd, int operation, int fd, struct epoll_event *event))
{
  int result = NEXT (epoll_ctl) (epoll_fd, operation, fd, event);
  StrataWatchMessage change = { epoll_fd, fd };

  if (result != 0 || !is_recording () || !channel->trace_io)
    return result;
  if (operation != EPOLL_CTL_DEL)
    change = (StrataWatchMessage){ epoll_fd, fd, get_descriptor_id (fd), event->data.u64 };
  send_copy (STRATA_MESSAGE_WATCH, 0, &change, sizeof change, NULL);
  return result;
}
