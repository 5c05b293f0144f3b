/* The records that events refer to by index. Strings are interned in the profile, and are valid UTF-8 unless they are
 * paths to open. A string that is not known is NULL. Times are ns from the start of the run. */
#pragma once

#include "base/interner.h"
#include "profile/kinds.h"

/* A value that was not measured. */
#define STRATA_NOT_RECORDED G_MININT64

/* A range holds the moments from start up to, but not including, end. */
typedef struct
{
  gint64 start;
  gint64 end;
} StrataRange;

#define STRATA_ALL_TIME ((StrataRange){ G_MININT64 / 4, G_MAXINT64 / 4 })

/* A function of the C library that does I/O which a collector does not see. */
typedef struct
{
  const char *name;
  gboolean moves_file_data; /* it reads, writes or flushes a file's data */
} StrataUntracedCall;

/* The tool that recorded a process, and how it was used. Pass the sentences to _(). */
typedef struct
{
  const char *advice[STRATA_N_KINDS]; /* how to record a kind of data that it left out; may be NULL */
  const char *tick_advice;            /* how to get clock ticks from a brief run; may be NULL */
  const char *wake_advice;            /* how to get waits and their wakers; NULL if that takes “strata record” */
  gboolean has_ranks;                 /* its processes have ranks in place of pids */
  gboolean is_foreign;                /* its stacks have frames that a gprofng experiment cannot hold */
  /* The I/O calls that it does not trace, most important first; an entry without a name ends the list. NULL if it
   * traces all. */
  const StrataUntracedCall *untraced_calls;
  /* Returns a translated sentence which says that @objects can make the untraced @calls. Both are lists for display. */
  char *(*describe_untraced) (const char *objects, const char *calls);
} StrataCollector;

/* A rule for finding the function that a collector's wrapper stands for, from the wrapper's symbol. */
typedef struct
{
  const char *prefix;
  const char *suffix;   /* the function's name is what lies between the prefix and this */
  const char *function; /* set instead of the suffix if the prefix is the whole symbol */
} StrataWrapperName;

/* What a reader knows about a library that the collector loads into the program. */
typedef struct
{
  /* The rules for wrappers that are not named like their function. An entry without a prefix ends the list. */
  const StrataWrapperName *wrapper_names;
  gboolean counts_with_call;  /* its work beneath a wrapper is measured as part of the traced call */
  gboolean has_other_entries; /* stacks also enter it other than by a wrapper: it starts threads or takes signals */
} StrataCollectorLibrary;

/* One recording: an experiment with its descendants, a database, or a single file. */
typedef struct
{
  const char *name; /* "run.er" */
  const char *path; /* its folder, or its only file; in a temporary folder if it came from an archive */
  guint32 group;    /* which of the paths that were opened it came from, counting from 0 */
  gint64 origin;    /* the recording machine's clock at time 0 */
  gint64 end;
  gint64 started;    /* whole seconds since 1970 at time 0; 0 if that is not known */
  gboolean may_grow; /* its recorder may still be writing it */
  gboolean has_wakers;
  guint32 last_thread; /* if it has: the thread whose work ends the run */
  guint32 n_ranks;     /* of the MPI job that it holds, whose processes say which they belong to; or 0 */
} StrataRun;

/* One process image: an exec starts a new one with the same pid. */
typedef struct
{
  guint32 run;
  guint32 parent;         /* STRATA_NONE for the first of its run */
  guint32 number;         /* gprofng's EXPID, from 1; those without events come last */
  gint64 pid;             /* or the rank */
  const char *name;       /* "sqlite3" */
  const char *label;      /* "sqlite3 (4711)" or "Rank 3" */
  const char *title;      /* what a forked process calls itself, such as "postgres: walwriter"; NULL if it does not */
  const char *command;    /* with its arguments */
  const char *experiment; /* the name of its directory, such as "_f1.er" */
  gint64 start;
  gint64 end;
  guint32 first_sample;
  guint32 n_samples;
  guint sampled_states; /* a bit for each StrataState that its samples measure */
  gint64 tick;          /* ns between clock ticks; 0 if it has none, or has exact spans */
  guint cpu_mhz;
  const StrataCollector *collector; /* never NULL */
  gboolean is_in_rank;              /* of a job; otherwise, in a run with ranks, it is part of the launcher */
  guint32 rank;
  guint32 part;             /* its rank plus one, if each rank had a recorder of its own; else 0 */
  const char *host;         /* only in a job */
  gboolean has_java;        /* Java stacks and garbage collections were recorded */
  gboolean is_exec;         /* it replaced its parent's image, so it does not count as another process */
  gboolean is_vfork;        /* it only lasts from a vfork to the exec, and no call in it is traced */
  gboolean has_timer_ticks; /* they come with the kernel's timer, which also switches threads, so they can be biased */
  gboolean lacks_callers;   /* each stack is just the sampled address */
  gboolean has_spans; /* its clock events are spans that fill its threads' lives, and its samples cover them all */
} StrataProcess;

/* The same for processes whose ids cannot clash: those that one recorder saw. */
static inline guint64
strata_process_get_pid_space (const StrataProcess *self)
{
  return (guint64) self->part << 32 | self->run;
}

typedef struct
{
  guint32 process;
  guint32 number; /* gprofng's THRID: from 1 within its process */
  gint64 tid;
  const char *name;  /* NULL unless the recording has it */
  const char *label; /* never NULL: "writer (4713)" or "Thread 2 (4713)" */
  const char *java_group;
  const char *java_parent_group;
  gint64 start; /* its life if recorded, else the span of its events */
  gint64 end;
  gboolean has_event_loop;
  gboolean is_renamed; /* it goes on from another of the same process under a new name, so it is no further thread */
} StrataThread;

typedef enum
{
  STRATA_USAGE_MINOR_FAULTS,
  STRATA_USAGE_MAJOR_FAULTS,
  STRATA_USAGE_SWAPS,
  STRATA_USAGE_INPUT_BLOCKS,
  STRATA_USAGE_OUTPUT_BLOCKS,
  STRATA_USAGE_MESSAGES_SENT,
  STRATA_USAGE_MESSAGES_RECEIVED,
  STRATA_USAGE_SIGNALS,
  STRATA_USAGE_VOLUNTARY_SWITCHES,
  STRATA_USAGE_INVOLUNTARY_SWITCHES,
  STRATA_USAGE_SYSTEM_CALLS,
  STRATA_USAGE_IO_CHARACTERS,
  STRATA_N_USAGES
} StrataUsage;

/* The resources that a whole process used after start, up to and including end. A process's samples are in time
 * order. */
typedef struct
{
  guint32 process;
  guint32 number; /* from 1 within its process */
  const char *start_label;
  const char *end_label;
  gint64 start;
  gint64 end;
  gint64 states[STRATA_N_STATES]; /* ns, or STRATA_NOT_RECORDED */
  gint64 usage[STRATA_N_USAGES];  /* or STRATA_NOT_RECORDED */
} StrataSample;

typedef enum
{
  STRATA_SPAN_PAUSE, /* nothing was recorded */
  STRATA_SPAN_GC,    /* a Java garbage collection */
  STRATA_SPAN_LABEL, /* a period that the user named */
} StrataSpanKind;

typedef struct
{
  StrataSpanKind kind;
  guint32 process;
  guint32 number; /* from 1 among those of its kind and process */
  const char *name;
  gint64 start;
  gint64 end;
} StrataSpan;

typedef struct
{
  const char *name;        /* the path as the program gave it, or a description such as "<stdin>" */
  const char *file_system; /* "ext4" */
  const char *label;       /* what a pipe or a socket connects, such as "sort → xz"; NULL if the name says it all */
} StrataFile;

/* One opening of a file: gprofng's virtual descriptor. */
typedef struct
{
  guint32 file;
  guint32 process;
  gint32 fd;      /* -1 for calls by path and for failed opens */
  guint32 number; /* gprofng's IOVFD */
  gint64 opened;  /* or STRATA_NOT_RECORDED */
  gint64 closed;  /* or STRATA_NOT_RECORDED */
} StrataDescriptor;

/* An executable or library, or a group of code that is in no file. */
typedef struct
{
  const char *name;          /* "libc.so.6" */
  const char *recorded_path; /* where it was when it ran */
  const char *path;          /* the file to read now; NULL if there is none that can be trusted */
  const char *build_id;      /* in hexadecimal, if the recording has it */
  const char *archive;       /* the folder that may hold copies of its sources */
  guint32 run;
  const char *debug_path; /* where a separate debug file may be, besides the usual places; or NULL */
  gboolean is_program;
  gboolean is_kernel;                              /* the kernel itself, a module or a BPF program */
  gboolean is_collector;                           /* part of the tool that recorded */
  const StrataCollectorLibrary *collector_library; /* set if and only if is_collector is */
} StrataObject;

/* Where a process had the code of an object. Its data lies at a fixed distance from that. */
typedef struct
{
  guint32 process;
  guint32 object;
  guint64 address;
  guint64 size;
  guint64 offset; /* in the file */
} StrataMapping;

/* Memory with a use other than code or heap blocks. It lasts until a later region replaces it. */
typedef struct
{
  guint32 process;
  guint32 thread;   /* the thread whose stack it is, or STRATA_NONE */
  const char *file; /* the file that is mapped there, or NULL */
  gint64 start;
  guint64 address;
  guint64 size;
} StrataRegion;

typedef enum
{
  STRATA_SCOPE_FUNCTION,  /* a call: starts a new function on the stack */
  STRATA_SCOPE_INLINED,   /* a call that was inlined into the frame above */
  STRATA_SCOPE_LOOP,      /* a loop within the function above */
  STRATA_SCOPE_STATEMENT, /* a line or instruction within the function above */
  STRATA_SCOPE_REGION,    /* inlined code that, like a loop, counts as part of the function above */
} StrataScope;

/* One step of a stack. If function is NULL, offset is a position in the object's file, which src/symbols names.
 * Otherwise the reader knew the name, and fills in whatever else it knows. */
typedef struct
{
  guint32 object; /* or STRATA_NONE */
  StrataScope scope;
  guint64 offset;
  const char *function;   /* for a loop or statement, the function that it is written in */
  guint64 function_start; /* tells functions of one name and object apart */
  const char *file;
  guint32 line;
  gboolean is_entry;        /* not a function, but a heading for stacks of one origin, such as <thread root> */
  const char *gprofng_name; /* for code without a name or a file, which gprofng calls by its address; else NULL */
} StrataFrame;

/* How the inclusive value of one context varied among the threads, as the recording stored it. In the metric's real
 * units; NAN for what was not stored. Contexts that differ only in an address share their stack. */
typedef struct
{
  guint32 stack;
  guint32 metric; /* index into the profile's metrics */
  double sum;
  double mean;
  double deviation;
  double min;
  double max;
} StrataSpread;

/* A fact for the experiment's header. */
typedef struct
{
  guint32 process;
  const char *id; /* stable, such as "host" or "note" */
  const char *title;
  const char *value;
} StrataFact;
