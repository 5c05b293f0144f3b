/* What the I/O wrappers share. A wrapper is one line: its signature, and what to report once the call is over. */
#pragma once

#include "record/preload/calls.h"
#include "record/preload/descriptors.h"

#include <sys/types.h>

/* The offset of a call that uses the descriptor's own position. */
#define AT_POSITION (-1)
#define AT_UNKNOWN_OFFSET (-2)
#define ANY_SIZE SIZE_MAX

typedef struct
{
  Call call;
  const char *name;
  int error; /* 0 if the call succeeded */
} IoCall;

/* The body of a wrapper. @before may use nothing, and @report may use `io` and `result`. Neither changes errno. */
#define TRACE_IO(call_name, before, invocation, failed, report)                                                        \
  IoCall call, *io = &call;                                                                                            \
  __typeof__ (invocation) result;                                                                                      \
  bool may_block;                                                                                                      \
                                                                                                                       \
  if (!begin_call (&call.call, STRATA_WAIT_NONE, STRATA_ON_UNKNOWN, NULL, false))                                      \
    return invocation;                                                                                                 \
  may_block = before;                                                                                                  \
  result = invocation;                                                                                                 \
  end_call (&call.call, may_block);                                                                                    \
  call.name = call_name;                                                                                               \
  call.error = (failed) ? errno : 0;                                                                                   \
  if (process->pid != 0)                                                                                               \
    report;                                                                                                            \
  return result

#define IO(type, name, parameters, arguments, report)                                                                  \
  WRAP (type, name, parameters) { TRACE_IO (#name, false, NEXT (name) arguments, result < 0, report); }
#define IO_POINTER(type, name, parameters, arguments, report)                                                          \
  WRAP (type, name, parameters) { TRACE_IO (#name, false, NEXT (name) arguments, result == NULL, report); }
/* For a call that moves up to @size bytes through `fd`. */
#define TRANSFER(type, name, parameters, arguments, size, report)                                                      \
  WRAP (type, name, parameters)                                                                                        \
  {                                                                                                                    \
    TRACE_IO (#name, prepare_transfer (fd, size), NEXT (name) arguments, result < 0, report);                          \
  }

/* Returns whether @fd may be a pipe, a socket or a device. */
bool prepare_transfer (int fd, size_t size);
void report_transfer (IoCall *io, StrataIoKind kind, int fd, int64_t bytes, int64_t offset);
/* A read and a write, which share the time. The offsets are where the call left them, or NULL. */
void report_copy (IoCall *io, StrataIoKind kind, int from, const off_t *from_offset, int to, const off_t *to_offset,
                  int64_t bytes);
/* @path may be NULL. The kernel knows better what was opened, so it mostly names a failure. */
void report_open (IoCall *io, int fd, int directory, const char *path);
void report_pair (IoCall *io, const int *fds);
void report_dup (IoCall *io, int fd, int source);
void report_accept (IoCall *io, int listener, int fd);
void report_connect (IoCall *io, int fd);
void report_on_fd (IoCall *io, StrataIoKind kind, int fd);
void report_file_lock (IoCall *io, int fd, bool unlocks);
void report_on_path (IoCall *io, int directory, const char *path);
/* For before a close, while @fd still has a name. */
Descriptor prepare_close (int fd);
void report_close (IoCall *io, int fd, Descriptor descriptor);
