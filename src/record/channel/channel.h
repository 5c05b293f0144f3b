/* The memory that the recorder shares with every recorded process. Both sides come from one build, so none of this is a
 * stored format. Uses no GLib.
 *
 * Messages go through one ring, so the recorder meets them in the order in which they happened. A sender claims room by
 * replacing the first word of a free cell with its thread id and a size. It therefore needs no lock, and may be a
 * signal handler. If it is stopped or killed before it has sent the message, the recorder leads the others round the
 * gap. */
#pragma once

#include "format/observations.h"
#include "record/arch/frame-rule.h"

#include <linux/futex.h>
#include <sys/resource.h>

/* The library makes the file for a runtime's map of generated code with this mode, which tells the recorder to remove
 * it. */
#define STRATA_OWN_MAP_MODE 01600

/* The id of the shared memory, a colon, and the pid of the recorder. */
#define STRATA_CHANNEL_VARIABLE "STRATA_RECORDER"

/* The sections of the library whose functions replace the C library's. The second holds those that call back into the
 * program. Any other code of the library is its own work. */
#define STRATA_WRAPPER_SECTION "strata_wrappers"
#define STRATA_PASSING_SECTION "strata_passing"

/* A call that is quicker than this many ns never gave up the CPU. Such a wait is not reported. */
#define STRATA_SHORTEST_WAIT 2000

#define STRATA_RING_SIZE (8u << 20)
#define STRATA_CELL_SIZE 64u
#define STRATA_MAX_STACK_COPY (160u << 10)
#define STRATA_MAX_MESSAGE (192u << 10)
#define STRATA_N_SLOTS 8192u
#define STRATA_CACHE_BUCKETS (1u << 13)
#define STRATA_CACHE_WAYS 4

/* The first word of a message. That of a free cell holds the number of the ring's current lap instead. */
#define STRATA_WORD_FREE(position) ((uint64_t) (position) / STRATA_RING_SIZE)
#define STRATA_WORD_CLAIMED(tid, size) (1ull << 56 | (uint64_t) (tid) << 24 | (size))
#define STRATA_WORD_SENT (2ull << 56)
#define STRATA_WORD_VOID (4ull << 56) /* with SENT: there is nothing in it */
#define STRATA_WORD_IS_CLAIMED(word) ((word) >> 56 != 0)
#define STRATA_WORD_SIZE(word) ((uint32_t) (word) &0xffffff)
#define STRATA_WORD_TID(word) ((int32_t) ((word) >> 24))

/* What the recorder has worked out, for the library to look up. */
typedef struct
{
  struct
  {
    uint64_t check; /* the key XOR the value, so that a half-written entry matches nothing */
    uint64_t value;
  } buckets[STRATA_CACHE_BUCKETS][STRATA_CACHE_WAYS];
} StrataSharedCache;

/* A thread's wrapped call in progress. The kernel tells neither its frame pointer nor what a futex stands for. */
typedef struct
{
  _Alignas(64) int32_t owner; /* a thread id, or 0 if the slot is free */
  /* A stop could change the result of the call. Each side sets its own flag, and then yields to the other's. */
  uint32_t is_guarded;
  uint32_t stop_wanted;
  uint8_t wait_kind;
  uint8_t primitive;
  uint16_t only_waits; /* it is no I/O call, and so needs little CPU time */
  int64_t call_start;  /* 0 outside a call */
  int64_t last_call_end;
  uint32_t n_brief_calls; /* whose tracing is not measured */
  uint64_t object;
  StrataRegisters registers;
} StrataThreadSlot;

/* The namespaces whose ids and clock the recorder uses. */
typedef struct
{
  uint64_t pids;
  uint64_t time;
  int64_t clock_offset;
} StrataNamespaces;

/* A function of the vDSO, which is the same in every process. */
typedef struct
{
  uint64_t offset; /* 0 if there is none */
  uint64_t first_bytes;
} StrataVdsoFunction;

typedef struct
{
  int32_t recorder;
  uint32_t closed;
  uint32_t trace_io;
  uint32_t read_cpu_clock; /* around calls that block, since no perf events say how long they did */
  StrataNamespaces namespaces;
  StrataVdsoFunction clock_gettime;
  StrataVdsoFunction getcpu;
  _Alignas(64) uint32_t n_spaces;
  uint32_t n_descriptors;
  uint64_t lost;       /* messages that found no room */
  int64_t lost_since;  /* the time of the first of those that no note has told of; or 0 */
  uint64_t stalled_at; /* the limit at which a sender last gave up waiting */
  /* A thread has room for one tracer. A debugger announces itself, and then waits until no thread is being stopped. */
  int64_t no_stops_until;
  int64_t last_stop_end;
  uint32_t n_stops;
  uint32_t n_answers;           /* a futex that rises with each message that its sender waits for */
  _Alignas(64) uint32_t asleep; /* a futex: 1 while the recorder waits */
  uint32_t has_question;        /* a sender waits for an answer, so the recorder must not fall asleep */
  _Alignas(64) uint64_t head;
  _Alignas(64) uint64_t limit; /* no claim may reach past it */
  _Alignas(64) StrataThreadSlot slots[STRATA_N_SLOTS];
  StrataSharedCache rules;  /* by strata_rule_key(): a StrataFrameRule */
  StrataSharedCache stacks; /* by the hash of a walk: its id. Also by a binary's key: its id. */
  /* A message that starts near the end runs on past it, rather than wrap. */
  char ring[STRATA_RING_SIZE + STRATA_MAX_MESSAGE];
} StrataChannel;

typedef enum
{
  STRATA_MESSAGE_PROGRAM,  /* StrataLifeMessage, then the command line: the library has started after an exec */
  STRATA_MESSAGE_FORK,     /* StrataLifeMessage */
  STRATA_MESSAGE_THREAD,   /* StrataLifeMessage */
  STRATA_MESSAGE_COUNTERS, /* StrataLifeMessage: mostly because the thread is about to end */
  STRATA_MESSAGE_EXIT,     /* StrataLifeMessage, then the program's first argument */
  STRATA_MESSAGE_EXEC,     /* StrataLifeMessage, then the program; the detail is a StrataObstacle to tracing that */
  STRATA_MESSAGE_EXEC_FAILED,
  STRATA_MESSAGE_OBSTACLE,     /* the detail is a StrataObstacle, from which on it reports nothing */
  STRATA_MESSAGE_OBJECT,       /* StrataObjectMessage, then the path */
  STRATA_MESSAGE_DEEP_BINDING, /* the library's name */
  STRATA_MESSAGE_REAPED,       /* StrataReapedMessage */
  STRATA_MESSAGE_WALK,         /* only a stack, whose sender waits for the rules */
  STRATA_MESSAGE_DESCRIPTOR,   /* StrataDescriptorMessage, then the name */
  STRATA_MESSAGE_SOCKET,       /* StrataSocketMessage */
  STRATA_MESSAGE_IO,           /* StrataIoMessage */
  STRATA_MESSAGE_WAIT,         /* StrataWaitMessage; the detail is a StrataWaitKind */
  STRATA_MESSAGE_HEAP,         /* StrataHeapMessage; the detail is a StrataHeapCall */
  STRATA_MESSAGE_WAKE,         /* StrataWakeMessage; the detail is a StrataPrimitive */
  STRATA_MESSAGE_WATCH,        /* StrataWatchMessage */
  STRATA_MESSAGE_OPENMP_WAIT,  /* StrataOpenMPMessage */
  STRATA_N_MESSAGES
} StrataMessageType;

#define STRATA_STACK_FOLLOWS UINT32_MAX

/* Followed by the body, the text and perhaps a StrataWalk. Sizes are multiples of 8. */
typedef struct
{
  uint64_t word;
  int64_t time;
  int32_t pid;
  int32_t tid;
  uint32_t stack; /* an id that the recorder has published, 0 for none, or STRATA_STACK_FOLLOWS */
  uint32_t space; /* names one arrangement of code in memory; a fork keeps it */
  uint8_t type;
  uint8_t detail;
  uint16_t core;
  uint16_t body_size;
  uint16_t text_size;
} StrataMessage;

typedef enum
{
  STRATA_WALK_COMPLETE,
  STRATA_WALK_CUT,
  STRATA_WALK_UNFINISHED, /* a rule was missing: the recorder goes on from `rest`, in the copy of the stack */
} StrataWalkEnd;

/* Followed by the frames, leaf first, and the copy of the stack. */
typedef struct
{
  uint64_t hash;
  uint16_t end;
  uint16_t n_frames;
  uint32_t copy_size;
  StrataRegisters rest;
} StrataWalk;

typedef struct
{
  StrataCounters counters; /* except for a fork and a new thread */
  int64_t read_at;
  int64_t own_bytes;    /* what the library read to fill them in */
  int64_t born;         /* for a fork and a new thread; 0 if unknown */
  uint64_t function;    /* that a new thread starts with; 0 if unknown */
  uint64_t stack_start; /* of the process, as in /proc/PID/stat; 0 if unknown */
  uint64_t stack_low;   /* the bounds of the thread's own */
  uint64_t stack_high;
  int64_t process_cpu; /* these three are for an exit */
  int64_t children_cpu;
  int32_t exit_status; /* or -1 */
  int32_t parent;
  int64_t slot; /* or -1 */
  char name[16];
} StrataLifeMessage;

/* What tells one file, and one content of it, from another. */
typedef struct
{
  uint64_t device;
  uint64_t inode;
  int64_t size;
  int64_t modified;
} StrataFileIdentity;

/* Until the recorder has published the key, the sender waits, so that the file cannot be replaced unseen. */
typedef struct
{
  uint64_t start;
  uint64_t size;
  uint64_t offset;
  uint64_t key;
  StrataFileIdentity identity; /* of the file that has its path now */
} StrataObjectMessage;

typedef struct
{
  int32_t pid;
  int32_t status;
  int64_t cpu;
} StrataReapedMessage;

typedef struct
{
  uint32_t id;
  int32_t fd; /* -1 for a path, whose id serves for one call */
  uint32_t type;
  uint32_t is_unlinked;
  uint64_t event_id;
} StrataDescriptorMessage;

typedef struct
{
  uint32_t descriptor;
  int32_t peer_pid;
  uint32_t lengths[2]; /* its own address, and its peer's */
  char addresses[2][128];
} StrataSocketMessage;

typedef struct
{
  int64_t start;
  int64_t cpu_at_start; /* 0 unless they were read */
  int64_t cpu_at_end;
  uint32_t tracing_before;
  uint32_t tracing_after;
} StrataCallTimes;

typedef struct
{
  StrataCallTimes times;
  int64_t bytes;
  int64_t offset; /* or -1 */
  uint32_t descriptor;
  int32_t source_fd;
  uint16_t error;
  uint16_t kind;
  uint32_t is_by_path;
  char call[24];
} StrataIoMessage;

typedef struct
{
  StrataCallTimes times;
  uint64_t object;
  uint64_t key;
  int64_t detail;
  uint64_t ready[STRATA_MAX_READY]; /* descriptors; for epoll, the data that the program gave with them */
  uint8_t readiness[STRATA_MAX_READY];
  uint8_t primitive : 5;
  uint8_t outcome : 3;
  int32_t epoll_fd; /* or -1 */
} StrataWaitMessage;

typedef struct
{
  uint64_t object;
  uint64_t key;
  int64_t n_woken;
} StrataWakeMessage;

/* A descriptor has been added to an epoll set, or removed from it. */
typedef struct
{
  int32_t epoll_fd;
  int32_t fd;
  uint64_t descriptor; /* 0 if it was removed */
  uint64_t data;
} StrataWatchMessage;

typedef struct
{
  int64_t start;
  int64_t woken;
  int64_t waker;
} StrataOpenMPMessage;

typedef struct
{
  uint64_t size;
  uint64_t address;
  uint64_t is_in_place;
} StrataHeapMessage;

static inline int64_t
strata_timeval_to_ns (struct timeval time)
{
  return time.tv_sec * 1000000000 + time.tv_usec * 1000;
}

static inline int64_t
strata_rusage_get_cpu (const struct rusage *usage)
{
  return strata_timeval_to_ns (usage->ru_utime) + strata_timeval_to_ns (usage->ru_stime);
}

static inline uint64_t *
strata_channel_word (StrataChannel *channel, uint64_t position)
{
  return (uint64_t *) (channel->ring + position % STRATA_RING_SIZE);
}

static inline uint64_t
strata_hash_add (uint64_t hash, uint64_t value)
{
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static inline uint64_t
strata_rule_key (uint32_t space, uint64_t pc)
{
  return (pc + space * 0xd6e8feb86659fd93) * 0x9e3779b97f4a7c15;
}

/* Returns 0 if the key is not there. */
static inline uint64_t
strata_shared_cache_find (const volatile StrataSharedCache *cache, uint64_t key)
{
  for (int way = 0; way < STRATA_CACHE_WAYS; way++)
    {
      uint64_t value = cache->buckets[(key >> 40) % STRATA_CACHE_BUCKETS][way].value;

      if ((cache->buckets[(key >> 40) % STRATA_CACHE_BUCKETS][way].check ^ value) == key)
        return value;
    }
  return 0;
}

/* What a futex call waits for, going by glibc's way with each kind of lock; STRATA_WAIT_NONE if it does not wait. */
static inline StrataWaitKind
strata_futex_get_wait_kind (long operation, uint32_t expected)
{
  const uint32_t contended_mutex = 2, lock_pi2 = 13;
  uint32_t command = (uint32_t) operation & FUTEX_CMD_MASK;

  if (command == FUTEX_LOCK_PI || command == lock_pi2)
    return STRATA_WAIT_MUTEX;
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET && command != FUTEX_WAIT_REQUEUE_PI)
    return STRATA_WAIT_NONE;
  if (expected == contended_mutex)
    return STRATA_WAIT_MUTEX;
  /* A lock whose word is 0 is free, so nobody waits for that. */
  if (command == FUTEX_WAIT && expected != 0)
    return STRATA_WAIT_FUTEX;
  return !(operation & FUTEX_PRIVATE_FLAG) && expected > contended_mutex ? STRATA_WAIT_JOIN : STRATA_WAIT_CONDITION;
}
