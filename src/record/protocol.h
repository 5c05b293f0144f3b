/* The memory that the recorder shares with every recorded process. Both sides come from one build, so none of
 * this is a stored format. Uses no GLib.
 *
 * Messages go through one ring, so the recorder meets them in the order in which they happened. A sender claims
 * room by replacing the first word of a free cell with its thread id and a size. It therefore needs no lock,
 * may be a signal handler, and leaves a gap of known size if it is killed. */
#pragma once

#include "record/frame-rule.h"

#include <time.h>

/* The id of the shared memory, a colon, and the pid of the recorder. */
#define STRATA_CHANNEL_VARIABLE "STRATA_RECORDER"

#define STRATA_RING_SIZE (16u << 20)
#define STRATA_CELL_SIZE 64u
#define STRATA_MAX_STACK_COPY (160u << 10)
#define STRATA_MAX_MESSAGE (256u << 10)
#define STRATA_RULE_BUCKETS (1u << 14)
#define STRATA_RULE_WAYS 4

/* The first word of a message. That of a free cell holds the cell's position instead. */
#define STRATA_WORD_FREE(position) (0xf5ull << 56 | (position) / STRATA_CELL_SIZE)
#define STRATA_WORD_CLAIMED(tid, size) (1ull << 56 | (uint64_t) (tid) << 24 | (size))
#define STRATA_WORD_SENT (2ull << 56)
#define STRATA_WORD_RECEIVED (4ull << 56)
#define STRATA_WORD_SIZE(word) ((uint32_t) (word) &0xffffff)
#define STRATA_WORD_TID(word) ((int32_t) ((word) >> 24))

typedef struct
{
  uint64_t check; /* the key XOR the rule, so that a half-written entry matches nothing */
  uint64_t rule;
} StrataSharedRule;

typedef struct
{
  int32_t recorder;
  uint32_t closed;
  uint32_t trace_io;
  uint32_t n_spaces;
  uint64_t pid_namespace;
  uint64_t lost;                /* messages that found no room */
  uint64_t stalled_at;          /* the tail at which a sender last gave up waiting */
  _Alignas(64) uint32_t asleep; /* a futex: 1 while the recorder waits */
  _Alignas(64) uint64_t head;
  _Alignas(64) uint64_t tail;
  _Alignas(64) StrataSharedRule rules[STRATA_RULE_BUCKETS][STRATA_RULE_WAYS];
  /* A message that starts near the end runs on past it, rather than wrap. */
  _Alignas(64) char ring[STRATA_RING_SIZE + STRATA_MAX_MESSAGE];
} StrataChannel;

typedef enum
{
  STRATA_MESSAGE_EXEC,     /* StrataLifeMessage, then the command line */
  STRATA_MESSAGE_FORK,     /* StrataLifeMessage */
  STRATA_MESSAGE_THREAD,   /* StrataLifeMessage */
  STRATA_MESSAGE_FAREWELL, /* StrataLifeMessage: the thread, or its process, is about to end */
  STRATA_MESSAGE_OBJECT,   /* StrataObjectMessage, then the path */
  STRATA_MESSAGE_TICK,     /* StrataTickMessage */
  STRATA_MESSAGE_IO,       /* StrataIoMessage, then the path if there is one */
  STRATA_MESSAGE_WAIT,     /* StrataWaitMessage */
  STRATA_MESSAGE_HEAP,     /* StrataHeapMessage */
  STRATA_N_MESSAGES
} StrataMessageType;

typedef enum
{
  STRATA_WALK_COMPLETE,
  STRATA_WALK_CUT,
  STRATA_WALK_UNFINISHED, /* a rule was missing: the recorder goes on from `rest`, in the copy of the stack */
} StrataWalkEnd;

/* Followed by the body, its text, the frames (leaf first) and the copy of the stack. Sizes are multiples of 8. */
typedef struct
{
  uint64_t word;
  uint16_t type;
  uint16_t walk_end;
  int32_t pid;
  int32_t tid;
  int32_t cpu;
  int64_t time;
  uint32_t space; /* names one arrangement of code in memory; a fork keeps it */
  uint16_t body_size;
  uint16_t text_size;
  uint32_t n_frames;
  uint32_t copy_size;
  StrataRegisters rest;
} StrataMessage;

/* What one thread has used since it began. Times are in ns. */
typedef struct
{
  int64_t cpu;
  int64_t queued;
  int64_t user; /* user and system only give the proportion: they are counted in ticks */
  int64_t system;
  int64_t minor_faults;
  int64_t major_faults;
  int64_t voluntary_switches;
  int64_t involuntary_switches;
  int64_t read_bytes;
  int64_t written_bytes;
  int64_t input_blocks;
  int64_t output_blocks;
} StrataCounters;

typedef struct
{
  StrataCounters counters; /* for an exec and a farewell */
  int64_t born;            /* for a fork and a thread */
  uint64_t call_slot;      /* the address of the thread's pointer to its StrataCall */
  uint64_t stack_start;
  uint64_t stack_low; /* the bounds of the thread's own */
  uint64_t stack_high;
  int64_t own_bytes; /* what the library read to fill this in */
  int32_t parent;
  int32_t exit_status; /* -1 unless the process is exiting */
  char name[16];
} StrataLifeMessage;

typedef struct
{
  uint64_t start;
  uint64_t size;
  uint64_t offset;
} StrataObjectMessage;

typedef struct
{
  uint64_t in_kernel;
} StrataTickMessage;

/* The first five are gprofng's IOTYPE. */
typedef enum
{
  STRATA_IO_READ,
  STRATA_IO_WRITE,
  STRATA_IO_OPEN,
  STRATA_IO_CLOSE,
  STRATA_IO_OTHER,
  STRATA_IO_TYPE_MASK = 7,
  STRATA_IO_BUFFERED = 1 << 3,
  STRATA_IO_SYNC = 1 << 4,
  STRATA_IO_UNCOUNTED = 1 << 5, /* the kernel leaves its bytes out of /proc/PID/io */
} StrataIoKind;

typedef struct
{
  int64_t start;
  int64_t bytes;
  int64_t offset; /* or -1 */
  int32_t fd;     /* -1 for a call by path */
  int32_t source_fd;
  int32_t error;
  uint32_t kind;
  char call[24];
} StrataIoMessage;

typedef enum
{
  STRATA_WAIT_NONE,
  STRATA_WAIT_MUTEX,
  STRATA_WAIT_CONDITION,
  STRATA_WAIT_JOIN,
  STRATA_WAIT_TIMER,
  STRATA_WAIT_CHILD,
  STRATA_WAIT_DESCRIPTORS,
  STRATA_N_WAIT_KINDS
} StrataWaitKind;

typedef struct
{
  int64_t start;
  uint64_t object;
  uint64_t kind;
} StrataWaitMessage;

/* gprofng's HTYPE. */
typedef enum
{
  STRATA_HEAP_CALL_MALLOC,
  STRATA_HEAP_CALL_FREE,
  STRATA_HEAP_CALL_REALLOC,
} StrataHeapCall;

typedef struct
{
  uint64_t call;
  uint64_t size;
  uint64_t address;
  uint64_t old_address;
} StrataHeapMessage;

/* A wrapped call in progress, on its thread's stack. The recorder reads it while the thread is blocked, because
 * the kernel tells neither the frame pointer nor what a futex stands for. */
typedef struct
{
  StrataRegisters registers;
  StrataWaitMessage wait;
} StrataCall;

/* Whether a thread whose stack pointer is @sp is inside the call at @address, which a longjmp() may have left
 * behind. The C library needs little stack for the calls that are wrapped. */
static inline bool
strata_call_is_current (const StrataCall *call, uint64_t address, uint64_t sp)
{
  return call->registers.sp - sp <= 1024 && call->registers.sp <= address;
}

static inline int64_t
strata_clock_read (clockid_t clock)
{
  struct timespec now = { 0 };

  clock_gettime (clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* gprofng's clock. */
static inline int64_t
strata_clock_now (void)
{
  return strata_clock_read (CLOCK_MONOTONIC_RAW);
}

static inline uint64_t *
strata_channel_word (StrataChannel *channel, uint64_t position)
{
  return (uint64_t *) (channel->ring + position % STRATA_RING_SIZE);
}

static inline uint64_t
strata_rule_key (uint32_t space, uint64_t pc)
{
  return (pc + space * 0xd6e8feb86659fd93) * 0x9e3779b97f4a7c15;
}

static inline StrataSharedRule *
strata_channel_rule_bucket (StrataChannel *channel, uint64_t key)
{
  return channel->rules[(key >> 40) % STRATA_RULE_BUCKETS];
}
