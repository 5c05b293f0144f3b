/* Writes the folder of one process image in gprofng's format. Times are ns on gprofng's clock. */
#pragma once

#include "format/recording.h"
#include "profile/kinds.h"
#include "record/out-file.h"
#include "record/protocol.h"

/* One page fault in this many is sampled. A prime keeps it from falling into step with a loop. */
#define STRATA_FAULT_PERIOD 13

/* The outermost frame of a stack that is not whole. */
#define STRATA_STACK_TRUNCATED ((guint64) -2)
#define STRATA_UNWIND_FAILED ((guint64) -3)

/* In the order of flushing: what events refer to comes before them. */
typedef enum
{
  STRATA_OUT_EXTRAS,
  STRATA_OUT_MAP,
  STRATA_OUT_OVERVIEW,
  STRATA_OUT_LOG,
  STRATA_OUT_FRAMES,
  STRATA_OUT_CLOCK,
  STRATA_OUT_IO,
  STRATA_OUT_WAITS,
  STRATA_OUT_HEAP,
  STRATA_OUT_FAULTS,
  STRATA_N_OUT_FILES
} StrataOut;

typedef struct
{
  StrataOutFile files[STRATA_N_OUT_FILES];
  char *unmade_folder;
  gint64 start;
  guint declared;     /* a bit for each file whose packets log.xml describes */
  GHashTable *stacks; /* the ids of those written */
  GHashTable *names;  /* to their numbers */
} StrataWriter;

typedef struct
{
  int pid;
  int parent;
  const char *command;
  const char *folder; /* the working directory, or NULL */
  gint64 start;
} StrataImageFacts;

/* What all events have. */
typedef struct
{
  int tid;
  int cpu;
  gint64 time;
  guint64 stack;
} StrataStamp;

/* What a thread is doing. */
typedef struct
{
  StrataState state;
  StrataReason reason;
  guint64 stack;
  guint64 lock;
} StrataDoing;

/* Failures go to *@error, then or later, so it must outlive the writer. */
StrataWriter *strata_writer_new (const char *path, const StrataImageFacts *facts, GError **error);
void strata_writer_free (StrataWriter *self);
void strata_writer_flush (StrataWriter *self);
/* Adds an event to log.xml. @attributes are written as they are. */
void strata_writer_log (StrataWriter *self, const char *kind, gint64 time, const char *attributes);
/* Writes all that is left, and only then the event that says the image has ended. */
void strata_writer_finish (StrataWriter *self, const char *kind, gint64 time, const char *attributes);
/* Adds a line to the extra file. @text, unless NULL, is escaped and becomes the last field. */
void strata_writer_note (StrataWriter *self, const char *text, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* A @path in brackets is code that is in no file. */
void strata_writer_map (StrataWriter *self, gint64 time, const StrataObjectMessage *range, const char *path,
                        const char *build_id);
void strata_writer_unmap (StrataWriter *self, gint64 time, guint64 start);
/* The stack of @tid; or with 0, a mapping of @file, which is NULL for anonymous memory. */
void strata_writer_region (StrataWriter *self, gint64 time, guint64 address, guint64 size, int tid, const char *file);

void strata_writer_declare (StrataWriter *self, StrataOut file);
/* @frames are leaf first. Returns the id for a StrataStamp. */
guint64 strata_writer_stack (StrataWriter *self, const guint64 *frames, guint n_frames);
void strata_writer_span (StrataWriter *self, const StrataStamp *end, const StrataDoing *doing, int microseconds);
void strata_writer_io (StrataWriter *self, const StrataStamp *end, const StrataIoMessage *io, const char *path,
                       const char *file_system);
void strata_writer_wait (StrataWriter *self, const StrataStamp *end, const StrataWaitMessage *wait);
void strata_writer_heap (StrataWriter *self, const StrataStamp *stamp, const StrataHeapMessage *heap);
void strata_writer_fault (StrataWriter *self, const StrataStamp *stamp, guint64 address, guint64 pc);
