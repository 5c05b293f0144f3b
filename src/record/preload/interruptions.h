/* While a thread is stopped by the recorder, the kernel delivers even the signals that the program ignores, such as the
 * SIGCHLD of that thread's child. It gives them to another thread, and a few calls then fail with EINTR. */
#pragma once

#include "record/preload/system.h"

#include <errno.h>

typedef struct
{
  int saved_errno;
  int64_t start;  /* 0 unless the call has a timeout */
  int64_t passed; /* 0 at the first attempt */
  struct timespec left;
} Attempts;

/* Makes the call again after such a failure. Its timeout goes through MILLISECONDS_LEFT or TIME_LEFT. */
#define UNDISTURBED(invocation)                                                                                        \
  __extension__({                                                                                                      \
    Attempts attempts = { errno };                                                                                     \
    int outcome;                                                                                                       \
                                                                                                                       \
    do                                                                                                                 \
      outcome = invocation;                                                                                            \
    while (outcome < 0 && should_resume (&attempts));                                                                  \
    outcome;                                                                                                           \
  })
#define MILLISECONDS_LEFT(timeout) get_milliseconds_left (&attempts, timeout)
#define TIME_LEFT(timeout) get_time_left (&attempts, timeout)

bool should_resume (Attempts *attempts);
int get_milliseconds_left (Attempts *attempts, int timeout);
const struct timespec *get_time_left (Attempts *attempts, const struct timespec *timeout);
