/* The processes and threads of a recording by perf, with their names and mappings over time. Records come out of order,
 * so the changes are gathered first and then applied; after that, any moment can be looked up.
 *
 * A moment is a time of the records. If some have none, it is a record's number instead. */
#pragma once

#include "base/range-history.h"
#include "profile/records.h"
#include "readers/perf/records.h"

/* The pid and the tid of a CPU that has nothing to do. */
#define PERF_IDLE_TASK 0

typedef enum
{
  PERF_MAPS_FILE,
  PERF_MAPS_ANONYMOUS,
  PERF_MAPS_KERNEL,
  PERF_MAPS_MODULE,
  PERF_MAPS_KERNEL_SYMBOL, /* code that the kernel generated, such as a BPF program */
  PERF_MAPS_DATA,
} PerfMappingKind;

typedef struct
{
  gint64 moment;
  guint64 address;
  guint64 size;
  guint64 offset;
  guint64 inode;
  const char *path;
  const char *build_id; /* NULL unless the record has it */
  PerfMappingKind kind;
  gboolean is_program;
  guint32 previous; /* of its image, or of the parent before a fork; or STRATA_NONE */
  guint32 object;   /* the profile's, once a frame needs it */
} PerfMapping;

typedef struct _PerfImage PerfImage;
typedef struct _PerfTask PerfTask;

/* One program in one process. */
struct _PerfImage
{
  gint32 pid;
  PerfImage *parent; /* that forked it, or that it replaced */
  gboolean is_exec;
  gboolean is_launched; /* perf started it */
  const char *name;
  const char *program;  /* its path, or NULL */
  const char *jitdump;  /* likewise */
  guint32 last_mapping; /* or STRATA_NONE */
  GArray *versions;     /* StrataSortEntry: a moment, and the StrataRangeVersion of its code from then on */
  GPtrArray *eras;      /* of all its threads */
  guint32 process;      /* the profile's, or STRATA_NONE */
};

/* One sample of one event. */
typedef struct
{
  gint64 time;
  gint64 amount;
  gint64 address;
  guint32 stack;
  gint16 cpu;
  guint16 event : 15;
  guint16 is_in_kernel : 1;
} PerfCount;

/* A part of a thread's life in which it has one name and runs one program. */
typedef struct
{
  gint64 moment; /* at which it begins */
  PerfTask *task;
  PerfImage *image;
  const char *name; /* or NULL */
  GArray *counts;   /* PerfCount, in no order; or NULL */
  guint32 thread;   /* the profile's, or STRATA_NONE */
} PerfEra;

/* A thread as the kernel knows it. */
struct _PerfTask
{
  guint index;
  gint32 tid;
  PerfEra *creator; /* or NULL */
  gint64 start;     /* 0 if it is older than the recording */
  gint64 end;       /* 0 if it outlives it */
  gboolean has_execed;
  GPtrArray *eras;

  /* These are filled in once all records are read. */
  gboolean has_states;
  StrataRange life; /* in ns from the start of the run */
};

typedef struct
{
  GPtrArray *images; /* a parent comes before its children */
  GPtrArray *tasks;
  GArray *mappings;
  StrataRangeHistory ranges; /* its values are indices of mappings */
  PerfImage *modules;        /* holds the code of modules, and what the kernel generated */
  guint32 kernel;            /* the mapping of the kernel itself, or STRATA_NONE */

  /* Private. */
  GArray *changes;
  GStringChunk *strings;
  StrataInterner keys;
  GPtrArray *timelines;
} PerfTasks;

void perf_tasks_init (PerfTasks *self);
void perf_tasks_clear (PerfTasks *self);

/* Ignores a record that tells of no change. Returns FALSE if it is damaged. */
gboolean perf_tasks_gather (PerfTasks *self, const PerfRecord *record, gint64 moment);
void perf_tasks_apply (PerfTasks *self);

/* Adds a thread without a name if no record has told of this one. */
PerfEra *perf_tasks_ensure_era (PerfTasks *self, gint32 pid, gint32 tid, gint64 moment);
/* In whichever process; or NULL. */
PerfEra *perf_tasks_find_era (const PerfTasks *self, gint32 tid, gint64 moment);
StrataRangeVersion perf_image_get_version (const PerfImage *self, gint64 moment);

static inline PerfMapping *
perf_tasks_get_mapping (const PerfTasks *self, guint32 index)
{
  return index != STRATA_NONE ? &g_array_index (self->mappings, PerfMapping, index) : NULL;
}
