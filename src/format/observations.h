/* The rows of recording format 2: see docs/recording-format.md. A row is a list of 64-bit integers. Columns and kinds
 * may be added at the end, but no number or position here may change. Uses no GLib, for the preloaded library's sake.
 *
 * Times are ns on CLOCK_MONOTONIC_RAW. Ids count from 1, and 0 refers to nothing. */
#pragma once

#include <stdint.h>

#define STRATA_RECORDING_VERSION 2
#define STRATA_OBSERVATIONS_FILE "observations"
/* A second copy of the blocks that others refer to, so that damage to one costs nothing else. */
#define STRATA_DEFINITIONS_FILE "definitions"
#define STRATA_ARCHIVE_FOLDER "archives"
/* The recording of a job is a folder with this file, an archive, and a recording for each rank. */
#define STRATA_JOB_FILE "job"
#define STRATA_JOB_MAGIC "Strata job\n"
#define STRATA_RANK_PREFIX "rank-"
/* The only file in the folder of a rank whose command could not be run. */
#define STRATA_NOT_STARTED_FILE "not-started"
#define STRATA_MAX_RANKS (1 << 24)

typedef enum
{
  STRATA_BLOCK_RUN = 1,
  STRATA_BLOCK_STRING,
  STRATA_BLOCK_IMAGE,
  STRATA_BLOCK_THREAD,
  STRATA_BLOCK_BINARY,
  STRATA_BLOCK_MAPPING,
  STRATA_BLOCK_STACK,
  STRATA_BLOCK_DESCRIPTOR,
  STRATA_BLOCK_NOTE,
  STRATA_BLOCK_END,
  /* The kinds from here on are events, which are stored once. Their rows start with a thread and a time. */
  STRATA_BLOCK_READING = 32,
  STRATA_BLOCK_TICK,
  STRATA_BLOCK_SWITCH,
  STRATA_BLOCK_IO,
  STRATA_BLOCK_WAIT,
  STRATA_BLOCK_HEAP,
  STRATA_BLOCK_FAULT,
  STRATA_BLOCK_WAKE,
  STRATA_BLOCK_OPENMP_WAIT,
  STRATA_N_BLOCK_KINDS
} StrataBlockKind;

#define STRATA_FIRST_EVENT_BLOCK STRATA_BLOCK_READING

typedef enum
{
  STRATA_RUN_ATTACHED = 1 << 0,
  STRATA_RUN_PRELOADS = 1 << 1,
  STRATA_RUN_IO = 1 << 2,
  STRATA_RUN_HEAP = 1 << 3,
  STRATA_RUN_FAULTS = 1 << 4, /* they were asked for */
  STRATA_RUN_NO_PERF_EVENTS = 1 << 5,
  STRATA_RUN_PERF_EVENTS = 1 << 6,  /* they were in use */
  STRATA_RUN_KERNEL_TICKS = 1 << 7, /* their ticks also fall in the kernel */
  STRATA_RUN_WAKES = 1 << 8,        /* the library reports who wakes whom */
} StrataRunFlags;

typedef struct
{
  int64_t time;
  int64_t date; /* seconds since 1970 */
  int64_t flags;
  int64_t perf_error;    /* why perf events were not used, as an error number */
  int64_t perf_paranoid; /* kernel.perf_event_paranoid */
  int64_t tick_rate;     /* of perf events, per second of CPU time */
  int64_t fault_period;
  int64_t n_cpus;
  int64_t page_size;
  int64_t n_pages;
  int64_t host; /* this and the next three are strings */
  int64_t system;
  int64_t machine;
  int64_t recorder;
  /* For aligning the clocks of several hosts. */
  int64_t boot;         /* a string that tells one running kernel from all others */
  int64_t wall_offset;  /* CLOCK_REALTIME less the recording's clock */
  int64_t wall_error;   /* the most by which the kernel takes CLOCK_REALTIME to be off; 0 if it is not synchronized */
  int64_t clock_offset; /* by how much a time namespace puts the recording's clock ahead of the kernel's */
} StrataRunRow;

/* The bytes of a block's strings follow its columns. */
typedef struct
{
  int64_t id;
  int64_t length;
} StrataStringRow;

typedef enum
{
  STRATA_ORIGIN_FOUND, /* it was first seen running a program of its own */
  STRATA_ORIGIN_FORK,
  STRATA_ORIGIN_EXEC, /* it replaced its parent */
} StrataImageOrigin;

/* One program in one process. */
typedef struct
{
  int64_t id;
  int64_t time;
  int64_t pid;
  int64_t parent_pid;
  int64_t parent; /* an image */
  int64_t origin;
  int64_t command;
  int64_t folder;
} StrataImageRow;

typedef struct
{
  int64_t id;
  int64_t time; /* it had begun by then */
  int64_t image;
  int64_t tid;
  int64_t previous; /* the thread that became this one by an exec, and whose counters go on */
  int64_t is_older; /* it began before the recording, so its counters count from its first reading */
} StrataThreadRow;

/* What a binary's headers and dynamic symbols show. */
typedef enum
{
  STRATA_TRAIT_STATIC = 1 << 0, /* a program that needs no loader */
  STRATA_TRAIT_32_BIT = 1 << 1,
  STRATA_TRAIT_RECORDER = 1 << 2, /* Strata's library */
  STRATA_TRAIT_PROGRAM = 1 << 3,
  STRATA_TRAIT_DEFINES_MALLOC = 1 << 4, /* and it is not the C library */
  STRATA_TRAIT_DEFINES_NEW = 1 << 5,
  STRATA_TRAIT_CALLS_NEW = 1 << 6,
  STRATA_TRAIT_CALLS_ALLOCATOR = 1 << 7, /* by functions that only jemalloc, tcmalloc or mimalloc has */
  STRATA_TRAIT_LEAK_SANITIZER = 1 << 8,
  STRATA_TRAIT_NO_FILE = 1 << 9, /* code that is in no file, such as the vDSO */
} StrataBinaryTraits;

typedef struct
{
  int64_t id;
  int64_t path;
  int64_t build_id;
  int64_t copy; /* the name of its copy in the archive; for generated code, that of its map in the recording */
  int64_t size;
  int64_t modified; /* ns since 1970 */
  int64_t traits;
  int64_t parent; /* for generated code in a fork: that of the parent, whose map had @size bytes by then */
} StrataBinaryRow;

/* A fork starts with the code that its parent had. */
typedef struct
{
  int64_t image;
  int64_t time;
  int64_t address;
  int64_t size;
  int64_t offset;
  int64_t binary; /* 0 for data */
  int64_t file;   /* of the data */
} StrataMappingRow;

/* The offset of a frame that is in no binary. */
typedef enum
{
  STRATA_MARKER_UNKNOWN,
  STRATA_MARKER_TRUNCATED,
  STRATA_MARKER_UNWIND_FAILED,
  STRATA_MARKER_OVERHEAD, /* Strata's library, outside any wrapped call */
  STRATA_N_MARKERS
} StrataFrameMarker;

typedef struct
{
  int64_t id;
  int64_t caller; /* a stack with a lower id */
  int64_t binary;
  int64_t offset;   /* in the file; for a caller, that of its return address less one */
  int64_t map_size; /* in generated code, whose offset is an address: the bytes that its map had by then */
} StrataStackRow;

/* One opening of a file in one image, or all its calls by one path. */
typedef struct
{
  int64_t id;
  int64_t image;
  int64_t fd; /* -1 for calls by path */
  int64_t name;
  int64_t file_system;
  int64_t type;     /* the S_IFMT bits of its mode, or 0 */
  int64_t event_id; /* of an eventfd, plus one: they all have the same name */
} StrataDescriptorRow;

/* The comments give a note's subject, then what its number, other number and text hold. */
typedef enum
{
  STRATA_NOTE_THREAD_NAME = 1, /* thread; text */
  STRATA_NOTE_THREAD_STACK,    /* thread; lowest address, size */
  STRATA_NOTE_THREAD_FUNCTION, /* thread; a stack of the function that it was started with */
  STRATA_NOTE_THREAD_END,      /* thread, last seen alive at the note's time; when it last looked unchanged */
  STRATA_NOTE_SWITCHES_BEGIN,  /* thread */
  STRATA_NOTE_SWITCHES_END,    /* thread */
  STRATA_NOTE_COMMAND,         /* image; text, if the image's row lacks it */
  STRATA_NOTE_TITLE,           /* image; its command line, once that has changed */
  STRATA_NOTE_TRACED,          /* image: the library runs in it */
  STRATA_NOTE_UNTRACED,        /* image; a StrataObstacle to the library */
  STRATA_NOTE_WITHDRAWN,       /* image; the StrataObstacle for which the library has stopped reporting */
  STRATA_NOTE_UNSAMPLED,       /* image; a StrataObstacle to stopping its threads */
  STRATA_NOTE_DEEP_BINDING,    /* image; text: a library that was loaded so that it bypasses the wrappers */
  STRATA_NOTE_EXIT,            /* image; its wait status */
  STRATA_NOTE_CPU_BEFORE,      /* image; CPU time of its process when the recorder attached */
  STRATA_NOTE_CPU_SO_FAR,      /* image; CPU time of its process */
  STRATA_NOTE_CPU_AT_EXIT,     /* image; CPU time of its process, and of the children that it waited for */
  STRATA_NOTE_CPU_REAPED,      /* image; the sum of those two, when its parent waited for it */
  STRATA_NOTE_OUTLIVES,        /* image: it still ran when the recording ended with the command */
  STRATA_NOTE_SOCKET,          /* descriptor; the pid of its peer; text: its own address, a newline, the peer's */
  STRATA_NOTE_STREAM_END,      /* image; 1 if it writes; text: the pipe that is one of its standard streams */
  STRATA_NOTE_POLLED,          /* every live thread had been looked at */
  STRATA_NOTE_RUN_CPU,         /* CPU time of all the processes that were waited for */
  STRATA_NOTE_EVENTS_LOST,     /* how many of the library's so far, and since when the latest were, or 0 */
  STRATA_NOTE_PERF_LOST,       /* how many records, and since when */
  STRATA_NOTE_STOPPED_EARLY,   /* the disk was nearly full */
  STRATA_NOTE_CREATOR,         /* thread; the thread that started it */
  STRATA_NOTE_ENDS_PROCESS,    /* thread: it has called exit(), and is not just the process's only one */
  STRATA_NOTE_RANK,            /* image; its rank, the number of ranks or 0 */
  STRATA_N_NOTE_CODES
} StrataNoteCode;

typedef enum
{
  STRATA_OBSTACLE_UNKNOWN,
  STRATA_OBSTACLE_STATIC,
  STRATA_OBSTACLE_32_BIT,
  STRATA_OBSTACLE_PRIVILEGED,
  STRATA_OBSTACLE_OTHER_USER,
  STRATA_OBSTACLE_PID_NAMESPACE,
  STRATA_OBSTACLE_IPC_NAMESPACE,
  STRATA_OBSTACLE_OTHER_ROOT,
  STRATA_OBSTACLE_ENVIRONMENT,
  STRATA_OBSTACLE_SECCOMP,
  STRATA_OBSTACLE_DEBUGGER,
  STRATA_OBSTACLE_LEAK_SANITIZER,
  STRATA_OBSTACLE_PTRACE_DENIED,
  STRATA_OBSTACLE_MACHINE,
  STRATA_N_OBSTACLES
} StrataObstacle;

typedef struct
{
  int64_t code;
  int64_t time;
  int64_t subject;
  int64_t number;
  int64_t other_number;
  int64_t text;
} StrataNoteRow;

typedef struct
{
  int64_t time;
  int64_t wall_offset; /* as in the run's row */
} StrataEndRow;

/* What a thread waits for, by a wrapper's account or by the kernel's. */
typedef enum
{
  STRATA_WAIT_NONE, /* a system call that is none of these */
  STRATA_WAIT_MUTEX,
  STRATA_WAIT_CONDITION,
  STRATA_WAIT_JOIN,
  STRATA_WAIT_FUTEX,
  STRATA_WAIT_TIMER,
  STRATA_WAIT_CHILD,
  STRATA_WAIT_STREAM, /* a pipe or a socket */
  STRATA_WAIT_DISK,
  STRATA_WAIT_TEXT_FAULT,
  STRATA_WAIT_DATA_FAULT,
  STRATA_WAIT_RESTARTED, /* the same as before a stop */
  STRATA_WAIT_HIDDEN,    /* the kernel would not tell */
  STRATA_N_WAIT_KINDS
} StrataWaitKind;

/* What a wait or a wake is on. The comments say what its object is. */
typedef enum
{
  STRATA_ON_UNKNOWN,
  STRATA_ON_MUTEX, /* this and the next five: an address */
  STRATA_ON_RWLOCK,
  STRATA_ON_CONDITION,
  STRATA_ON_SEMAPHORE,
  STRATA_ON_BARRIER,
  STRATA_ON_FUTEX,
  STRATA_ON_SEMAPHORE_SET, /* none; its key is the id of the set, plus one */
  STRATA_ON_THREAD_END,    /* a pthread_t */
  STRATA_ON_CHILD_END,
  STRATA_ON_CHILD_EXEC,
  STRATA_ON_DESCRIPTORS,
  STRATA_ON_SIGNAL, /* for a wake, the pid that it was sent to */
  /* The rest are only for wakes. */
  STRATA_ON_SIGNAL_TO_TID,
  STRATA_ON_SIGNAL_TO_PTHREAD,
  STRATA_ON_NEW_THREAD,
  STRATA_ON_NEW_PROCESS,
  STRATA_N_PRIMITIVES
} StrataPrimitive;

/* What one thread has used since it began. */
typedef struct
{
  int64_t cpu;
  int64_t queued;
  int64_t user; /* user and system only give the proportion: the kernel counts them in ticks */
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

typedef enum
{
  STRATA_SEEN_RUNNABLE, /* its CPU time may lag by a tick of the kernel, and its queueing by a whole wait */
  STRATA_SEEN_BY_ITSELF,
  STRATA_SEEN_AT_STOP, /* by the recorder, for a tick; only cpu and queued are new */
  STRATA_SEEN_ASLEEP,
  STRATA_SEEN_UNINTERRUPTIBLE,
  STRATA_SEEN_STOPPED,
  STRATA_SEEN_ENDED, /* some time ago */
  STRATA_N_SEEN
} StrataSeen;

/* A look at a thread. One that shows a blocked thread unchanged is not stored. */
typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t seen;
  int64_t unchanged_for; /* how long after its last blocked reading it still looked the same */
  int64_t core;
  StrataCounters counters;
  int64_t n_stops;   /* by the recorder so far, each of which the kernel counts as a voluntary switch */
  int64_t own_bytes; /* that the library read to fill this in */
  /* If it is blocked: */
  int64_t wait_kind;
  int64_t object;
  int64_t stack;
  int64_t call_length; /* how long it has been in a wrapped call, or 0 */
  int64_t primitive;
  int64_t holder; /* the tid that stands in the lock, if it has such a place */
} StrataReadingRow;

typedef enum
{
  STRATA_TICK_IN_KERNEL = 1 << 0,
  STRATA_TICK_AT_STOP = 1 << 1,      /* rather than from perf events */
  STRATA_TICK_IN_HANDLER = 1 << 2,   /* of a signal */
  STRATA_TICK_IN_TRACING = 1 << 3,   /* the library is reporting a call */
  STRATA_TICK_BESIDE_STOPS = 1 << 4, /* from perf events, which miss so much that stops are tried too */
} StrataTickFlags;

/* The stack of a running thread. */
typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t stack;
  int64_t core;
  int64_t flags;
} StrataTickRow;

typedef enum
{
  STRATA_SWITCH_IN,
  STRATA_SWITCH_OUT,
  STRATA_SWITCH_PREEMPTED,
} StrataSwitchDirection;

typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t direction;
  int64_t core;
} StrataSwitchRow;

/* The start of the row of any wrapped call. */
typedef struct
{
  int64_t thread;
  int64_t time; /* of its end */
  int64_t length;
  int64_t stack;
  int64_t core;
  /* The library reads the thread's CPU clock only where calls block. These are in µs. */
  int64_t n_clock_readings; /* 0; 1 at its end; or 2 at its start too */
  int64_t cpu_at_end;
  int64_t cpu_used;
  /* With those readings, the ns that the library itself took before and after the call. */
  int64_t tracing_before;
  int64_t tracing_after;
} StrataCallRow;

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
  STRATA_IO_FILE_LOCK = 1 << 6,
  STRATA_IO_UNLOCK = 1 << 7,        /* with FILE_LOCK */
  STRATA_IO_NEVER_BLOCKED = 1 << 8, /* known only without perf events */
  STRATA_IO_CONNECT = 1 << 9,
  STRATA_IO_ACCEPT = 1 << 10,
  STRATA_IO_PAIR = 1 << 11, /* it made one end of a pipe or of a pair of sockets; the next such call is the other */
} StrataIoKind;

typedef struct
{
  StrataCallRow call;
  int64_t name;
  int64_t kind;
  int64_t descriptor;
  int64_t source_fd; /* of a duplicate, or -1 */
  int64_t bytes;
  int64_t offset; /* or -1 */
  int64_t error;
} StrataIoRow;

typedef enum
{
  STRATA_OUTCOME_SUCCEEDED,
  STRATA_OUTCOME_TIMED_OUT,
  STRATA_OUTCOME_INTERRUPTED,
  STRATA_OUTCOME_FAILED,
  STRATA_OUTCOME_MASK = 3,
  STRATA_OUTCOME_NEVER_BLOCKED = 1 << 2, /* known only without perf events */
} StrataOutcome;

#define STRATA_MAX_READY 3

/* These go in the low bits of a descriptor's id, which is shifted left. */
typedef enum
{
  STRATA_READY_TO_READ = 1 << 0,
  STRATA_READY_TO_WRITE = 1 << 1,
  STRATA_READY_HUNG_UP = 1 << 2,
  STRATA_READY_SHIFT = 3,
} StrataReadiness;

/* The key of a wait that the end of any child ends. */
#define STRATA_ANY_CHILD 1

typedef struct
{
  StrataCallRow call;
  int64_t kind;
  int64_t object;
  int64_t primitive;
  int64_t outcome;
  /* For an object in shared memory, a number that is the same in all processes; STRATA_ANY_CHILD; or else 0. */
  int64_t key;
  /* For a condition, its mutex; for a futex, the value that it had; for a child, its pid or 0; for descriptors, the ns
   * since the thread last watched some, or 0; for a signal, its number or 0. */
  int64_t detail;
  int64_t ready[STRATA_MAX_READY]; /* the first descriptors that were ready */
} StrataWaitRow;

/* A thread is about to end others' waits. Most are reported only if some thread seems to wait. */
typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t stack;
  int64_t primitive;
  int64_t object;
  int64_t key;
  int64_t n_woken; /* at most; 0 for all */
} StrataWakeRow;

/* A wait at a barrier, or for the next parallel region. It is no call, since the thread may spin or run tasks. */
typedef struct
{
  int64_t thread;
  int64_t time; /* of its end */
  int64_t length;
  int64_t waker; /* a tid: the last to arrive, or the thread that began the region */
  int64_t since_wake;
} StrataOpenMPWaitRow;

/* gprofng's HTYPE. */
typedef enum
{
  STRATA_HEAP_CALL_MALLOC,
  STRATA_HEAP_CALL_FREE,
  STRATA_HEAP_CALL_REALLOC,
  STRATA_HEAP_CALL_MMAP,
  STRATA_HEAP_CALL_MUNMAP,
  STRATA_N_HEAP_CALLS
} StrataHeapCall;

/* A realloc that moves its block is a free followed by a realloc. */
typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t stack;
  int64_t core;
  int64_t call;
  int64_t size;
  int64_t address;
  int64_t is_in_place;
} StrataHeapRow;

typedef struct
{
  int64_t thread;
  int64_t time;
  int64_t stack;
  int64_t core;
  int64_t address;
} StrataFaultRow;

#define STRATA_N_COLUMNS(Row) (sizeof (Row) / sizeof (int64_t))
#define STRATA_COLUMN(Row, member) (__builtin_offsetof(Row, member) / sizeof (int64_t))
