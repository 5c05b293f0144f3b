/* The state of the library that the recorder preloads into programs. The library takes no lock, allocates nothing, uses
 * no signal, keeps no descriptor open and needs little stack, so any of it may run in a signal handler, in a coroutine
 * or after a fork. It uses only symbols that glibc since 2.17 and musl both have. */
#pragma once

#include "record/preload/system.h"

#define N_DESCRIPTOR_ENTRIES 16384

/* What a descriptor's number stands for. */
typedef struct
{
  uint64_t state;
  uint32_t identity; /* of its file */
  uint32_t checked;  /* when that was last confirmed */
} DescriptorEntry;

/* The kernel zeroes this in the child of any kind of fork. */
typedef struct
{
  int32_t pid; /* 0 unless calls are being reported */
  DescriptorEntry descriptors[N_DESCRIPTOR_ENTRIES];
} Process;

typedef struct
{
  int32_t tid;
  bool is_ready; /* it has been announced, and is not in a vfork */
  bool in_vfork;
  bool in_library; /* what is allocated now is not the program's doing */
  uint8_t n_calls_to_time;
  int64_t n_blocks; /* the kernel's count, when it was last read */
  int64_t fork_time;
  uint64_t stack_low;
  uint64_t stack_high;
  volatile StrataThreadSlot *slot;
  /* A message that is being written, which a jump out of a signal handler may have left behind. */
  StrataMessage *unsent;
  uint64_t unsent_depth;
} Thread;

extern StrataChannel *channel;
extern Process *process; /* NULL unless there is a channel */
extern uint32_t space;
/* The library reports nothing from this process and its forks. */
extern bool has_withdrawn;
/* The process has put itself under a seccomp filter, so the library makes no system call of its own either. */
extern bool is_confined;
extern __thread Thread self __attribute__ ((tls_model ("initial-exec")));
