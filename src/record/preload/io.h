/* What the I/O wrappers share. A wrapper is one line: its signature, and what to report once the call is over. */
#pragma once

#include "record/preload/preload.h"

/* The offset of a call that uses the descriptor's own position. */
#define AT_POSITION (-1)

typedef struct
{
  StrataCall call;
  const char *name;
  int64_t end;
  int error; /* 0 if the call succeeded */
} IoCall;

/* The body of a wrapper. @report may use `io` and `result`. */
#define TRACE_IO(call_name, invocation, failed, report)                                                                \
  IoCall call, *io = &call;                                                                                            \
  __typeof__ (invocation) result;                                                                                      \
  int saved_errno;                                                                                                     \
                                                                                                                       \
  if (!begin_call (&call.call, STRATA_WAIT_NONE, NULL))                                                                \
    return invocation;                                                                                                 \
  result = invocation;                                                                                                 \
  saved_errno = errno;                                                                                                 \
  call.end = end_call ();                                                                                              \
  call.name = call_name;                                                                                               \
  call.error = (failed) ? saved_errno : 0;                                                                             \
  if (channel->trace_io)                                                                                               \
    report;                                                                                                            \
  errno = saved_errno;                                                                                                 \
  return result

#define IO(type, name, parameters, arguments, report)                                                                  \
  WRAP (type, name, parameters) { TRACE_IO (#name, NEXT (name) arguments, result < 0, report); }
#define IO_POINTER(type, name, parameters, arguments, report)                                                          \
  WRAP (type, name, parameters) { TRACE_IO (#name, NEXT (name) arguments, result == NULL, report); }

void report_transfer (IoCall *io, StrataIoKind kind, int fd, int64_t bytes, int64_t offset);
/* A read and a write, which share the time. The offsets are where the call left them, or NULL. */
void report_copy (IoCall *io, StrataIoKind kind, int from, const off_t *from_offset, int to, const off_t *to_offset,
                  int64_t bytes);
/* @path, which may be NULL, only names a failure: the kernel knows better what was opened. */
void report_open (IoCall *io, int fd, int directory, const char *path);
void report_pair (IoCall *io, const int *fds);
void report_dup (IoCall *io, int fd, int source);
void report_on_fd (IoCall *io, StrataIoKind kind, int fd);
void report_on_path (IoCall *io, int directory, const char *path);
/* For before a close, while @fd still has a name. */
void prepare_close (int fd, char *path);
void report_close (IoCall *io, StrataIoKind kind, int fd, const char *path);
void forget_descriptors (unsigned first, unsigned last);
