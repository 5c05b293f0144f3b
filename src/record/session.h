/* The state of a recording in progress, shared by the recorder's parts. */
#pragma once

#include "record/code-file.h"
#include "record/inbox.h"
#include "record/probe.h"
#include "record/record-options.h"
#include "record/samples.h"

typedef struct
{
  const StrataRecordOptions *options;
  char *path;
  gint64 start;
  GError *write_error;
  StrataInbox *inbox;
  gboolean preloads;
  GHashTable *code_files;
  GPtrArray *images;       /* StrataImage: all that there have been */
  GHashTable *live_images; /* by pid */
  GHashTable *spaces;      /* the image that announced each */
  GHashTable *tasks;       /* StrataTask, by tid */
  StrataProbe *orphanage;  /* the recorder itself, which inherits descendants whose parent has ended */
  GArray *fault_rings;     /* NULL unless page faults are sampled */
  guint64 n_lost_faults;
  GList *mounts;
  guint n_unrelated;
  gboolean was_refused;
} StrataSession;

/* One program in one process: an exec starts another. */
typedef struct
{
  StrataSession *session;
  int pid;
  int parent;
  char *lineage; /* "_f1_x1" */
  char *command;
  guint n_forks;
  guint n_execs;
  gboolean is_fork;
  gboolean is_announced; /* by the preloaded library */
  gboolean is_traced;    /* it, or the image that it is a copy of, has that library */
  guint32 space;
  guint64 stack_start;
  GArray *mappings;
  gint64 maps_read_at;
  gint64 end;
  int wait_status;        /* or -1 */
  gint64 kernel_bytes[2]; /* read and written, by the kernel's count */
  gint64 traced_bytes[2];
  GPtrArray *tasks;
  GByteArray *is_stream; /* by descriptor */
  StrataWriter *writer;  /* NULL once it has ended */
  StrataSamples *samples;
} StrataImage;

typedef struct
{
  StrataImage *image;
  int tid;
  char name[16];
  guint64 call_slot;
  gint64 last_message; /* the latest that shows it to be alive */
  StrataProbe *probe;
  StrataLook *look; /* the latest that has not been applied, or NULL */
  StrataTimesheet *timesheet;
} StrataTask;

/* images.c. A @parent of NULL makes the first image, or one whose parent is not known. */
StrataImage *strata_image_new (StrataSession *session, StrataImage *parent, const StrataImageFacts *facts,
                               gboolean is_fork);
void strata_image_free (StrataImage *self);
/* Ends @self, and returns the image that replaces it. @now is its main thread some time after the exec. */
StrataImage *strata_image_exec (StrataImage *self, const char *command, const StrataSighting *now);
/* Whether @stack_start belongs to this image rather than to one after an exec. */
gboolean strata_image_has_stack (const StrataImage *self, guint64 stack_start);
void strata_image_flush (StrataImage *self);
/* Notes how the process ended, if it is the recorder's child. Returns FALSE while the kernel has yet to say. */
gboolean strata_image_learn_outcome (StrataImage *self);
/* Ends its threads too. */
void strata_image_end (StrataImage *self);

/* tasks.c. Takes @probe, which may be NULL. @counters are those at @start; NULL for a new thread. */
StrataTask *strata_task_new (StrataImage *image, int tid, StrataProbe *probe, gint64 start,
                             const StrataCounters *counters);
void strata_task_set_name (StrataTask *self, const char *name);
/* Does nothing if a later sighting is known. */
void strata_task_advance (StrataTask *self, const StrataSighting *sighting);
/* Returns the time up to which its spans are written. */
gint64 strata_task_settle (StrataTask *self, gboolean all);
void strata_task_end (StrataTask *self);
/* The latest time at which a thread with this history can have begun. */
gint64 strata_estimate_birth (const StrataSession *session, const StrataSighting *first);

/* mappings.c */
GArray *strata_mappings_new (void);
void strata_image_map (StrataImage *self, gint64 time, const StrataObjectMessage *range, const char *path);
void strata_image_copy_mappings (StrataImage *self, const StrataImage *source);
void strata_image_read_mappings (StrataImage *self);
/* These return the id of a stack. */
guint64 strata_image_unwind (StrataImage *self, const StrataRegisters *registers, const StrataStackMemory *memory);
guint64 strata_image_unwind_letter (StrataImage *self, const StrataLetter *letter);

/* letters.c */
void strata_session_read_letters (StrataSession *self);

/* poll.c. Looks at every thread, and finds new ones. */
void strata_session_poll (StrataSession *self);
/* Starts on a process that is already running. Returns FALSE if there is none. */
gboolean strata_session_attach (StrataSession *self, int pid);

/* faults.c. Starts sampling in the children that are made from now on. Returns FALSE if the kernel refuses. */
gboolean strata_session_open_faults (StrataSession *self);
void strata_session_read_faults (StrataSession *self);

/* mounts.c. The type of the file system that a descriptor's name is on, or NULL. */
const char *strata_session_find_file_system (StrataSession *self, const char *path);

/* archive.c */
void strata_session_archive (StrataSession *self);
