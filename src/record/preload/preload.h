/* The library that the recorder preloads into programs. It takes no lock, allocates nothing while it traces,
 * keeps no descriptor open and preserves errno, so any of it may run in a signal handler or after a fork.
 * Its own I/O goes through syscall(), since the usual names lead back to its wrappers. */
#pragma once

#include "record/protocol.h"

#include <errno.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORT __attribute__ ((visibility ("default")))
#define ALWAYS_INLINE static inline __attribute__ ((always_inline))
#define MAX_KNOWN_FD 65536

/* The kernel zeroes this in the child of any kind of fork. */
typedef struct
{
  int32_t pid;
  uint8_t descriptors[MAX_KNOWN_FD];
} Process;

typedef struct
{
  int32_t tid;
  bool after_vfork;
  bool in_library; /* what is allocated now is not the program's doing */
  volatile bool reports_io;
  bool has_timer;
  int timer;
  int64_t fork_time;
  int64_t user_ticks;
  int64_t all_ticks;
  int64_t system_owed;
  bool was_in_kernel;
  uint64_t stack_low;
  uint64_t stack_high;
  const StrataCall *volatile call;
} Thread;

extern StrataChannel *channel;
extern Process *process;
extern uint32_t space;
extern __thread Thread self __attribute__ ((tls_model ("initial-exec")));

/* wrap.c. WRAP starts the definition of a function that replaces @name, and NEXT is the one that it replaces. */
typedef struct
{
  const char *name;
  void *pointer;
} Wrapped;

#define WRAP(type, name, parameters)                                                                                   \
  static type (*next_##name) parameters;                                                                               \
  static Wrapped wrapped_##name __attribute__ ((used, section ("wrapped"))) = { #name, &next_##name };                 \
  EXPORT type wrap_##name parameters __asm__(#name);                                                                   \
  type wrap_##name parameters
#define NEXT(name) (next_##name != NULL ? next_##name : (find_wrapped_functions (), next_##name))

void find_wrapped_functions (void);

/* life.c */
bool catch_up (void);
/* @born is 0 if unknown, and @exit_status -1 unless the process is exiting. */
void send_life (StrataMessageType type, int64_t born, int exit_status, const char *text);

/* Whether this thread's calls are to be reported. */
ALWAYS_INLINE bool
is_recording (void)
{
  if (process == NULL || process->pid == 0 || self.tid == 0 || self.after_vfork)
    return catch_up ();
  return !channel->closed;
}

/* Returns whether the call is to be reported; if so, end_call() must follow. It is inlined so that the wrapper
 * is the leaf of the stack. */
ALWAYS_INLINE bool
begin_call (StrataCall *call, StrataWaitKind kind, const void *object)
{
  if (!is_recording ())
    return false;
  __asm__ volatile("lea 0(%%rip), %%rax; mov %%rax, %0; mov %%rsp, %1; mov %%rbp, %2"
                   : "=m"(call->registers.pc), "=m"(call->registers.sp), "=m"(call->registers.fp)
                   :
                   : "rax");
  call->wait = (StrataWaitMessage){ strata_clock_now (), (uintptr_t) object, kind };
  self.call = call;
  return true;
}

/* Returns the time. */
ALWAYS_INLINE int64_t
end_call (void)
{
  self.call = NULL;
  return strata_clock_now ();
}

/* send.c */
typedef struct
{
  StrataMessageType type;
  int64_t time;
  const void *body;
  size_t body_size;
  const char *text;             /* or NULL */
  const StrataRegisters *stack; /* where to walk from, or NULL */
} Outgoing;

void send_message (const Outgoing *outgoing);
void wake_recorder (void);

/* walk.c. Fills in the message's account of the stack. Unless @frames is NULL, also stores at most
 * message->n_frames frames there. */
void walk_stack (const StrataRegisters *from, StrataMessage *message, uint64_t *frames);

/* objects.c */
void announce_objects (void);

/* threads.c */
void prepare_threads (void);

/* ticks.c */
void install_tick_handler (void);
void start_ticks (void);
void stop_ticks (void);

/* stdio-calls.c */
void hook_stdio (void);
