/* The processes and threads of a recording in progress. The sources tell it of their beginnings and ends, and it writes
 * those down. */
#pragma once

#include "base/interner.h"
#include "profile/records.h"
#include "record/channel/ring.h"
#include "record/tracking/code-files.h"
#include "record/tracking/options.h"
#include "record/tracking/thread-files.h"

typedef struct _StrataImage StrataImage;
typedef struct _StrataTask StrataTask;

typedef struct
{
  const StrataRecordOptions *options;
  const char *library; /* that is preloaded, or NULL */
  gint64 start;
  StrataWriter *writer;
  StrataRing *ring;
  StrataCodeFiles *code_files;
  StrataInterner stacks;
  GPtrArray *images;         /* all that there have been */
  GHashTable *latest_images; /* by pid, ended or not */
  GHashTable *live_images;   /* by pid */
  GHashTable *tasks;         /* the live ones, by tid */
  GPtrArray *ended_tasks;    /* which a source may still point to, until strata_session_free_ended_tasks() */
  guint32 n_tasks;
  gboolean has_hidden_waits;
  gboolean has_new_need_for_stops;
} StrataSession;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  StrataCodeFile *file;
} StrataCodeRange;

/* One program in one process: an exec starts another. */
struct _StrataImage
{
  StrataSession *session;
  guint32 id;
  int pid;
  int parent_pid;
  StrataImage *parent;
  StrataImageOrigin origin;
  gint64 start;
  char *command;
  gboolean lacks_command; /* it only has the program's name */
  GPtrArray *tasks;
  guint64 stack_start;
  gboolean awaits_exec;  /* it is the command's, and perf events have yet to report the exec that began it */
  gboolean is_announced; /* by the preloaded library */
  gboolean is_inspected; /* for what keeps that library out */
  gboolean has_sought_rank;
  StrataObstacle untraced;
  StrataObstacle unsampled; /* its threads are not stopped unless this is UNKNOWN */

  GArray *code;                 /* StrataCodeRange, by address */
  StrataCodeFile *generated[2]; /* as strata_code_files_add_generated() gives them, or NULL */
  gint64 inherited_names;       /* the size of its parent's map of generated code at the fork */
  StrataBinaryTraits traits;
  guint32 space;
  gint64 maps_read_at;
  gint64 title_due_at;
  guint32 title;
  StrataTask *execing; /* the thread that has said that it tries an exec */
  gint64 exec_time;
  char *exec_name;
  StrataObstacle exec_obstacle; /* to the library in the next program, as far as it could be foreseen */
};

struct _StrataTask
{
  StrataImage *image; /* NULL once it has ended */
  guint32 id;
  int tid;
  guint index; /* in its image's tasks */
  char name[16];
  StrataThreadFiles *files;
  volatile StrataThreadSlot *slot; /* or NULL */
  StrataLook *look;                /* the latest that has not been written, or NULL */
  StrataReadingRow last;           /* the latest that has */
  gint64 unchanged_at;             /* when it last looked as it did then, if it was blocked */
  gint64 last_seen;
  gint64 last_message;
  gint64 cpu_clock; /* the latest that came with a call, in µs */

  gboolean has_perf_events;
  gint64 perf_end;      /* when they reported its end, or 0 */
  gboolean needs_stops; /* since they miss much of its CPU time */
  gint64 missed_cpu;    /* lately, beyond the share that they may miss */
  gint64 judged_cpu;    /* its CPU time when that was last decided; the next three count from then */
  gint64 covered_cpu;   /* by ticks with whole stacks */
  gint64 cpu_in_calls;  /* roughly */
  gboolean is_too_deep; /* some tick's stack was larger than its copy */
  guint n_cut_in_a_row;

  gboolean refuses_stops;
  gboolean is_being_stopped;
  gint64 n_stops;
  StrataRange stopped_call;    /* the start of a wait that was stopped among brief ones, and the time of that */
  StrataTickRow between_calls; /* the last tick that fell between brief calls */
  gint64 watched_call;         /* the start of the wrapped call that polls last found it in... */
  gint64 user_at_call;         /* ...and its user time then */
  gint64 abandoned_call;       /* the start of a call in which it runs code of its own, in a handler or after a jump */
};

/* Takes neither the writer nor the ring. */
StrataSession *strata_session_new (const StrataRecordOptions *options, StrataWriter *writer, StrataRing *ring,
                                   StrataArchive *archive);
void strata_session_free (StrataSession *self);
void strata_session_free_ended_tasks (StrataSession *self);

static inline StrataImage *
strata_session_find_image (const StrataSession *self, int pid)
{
  return g_hash_table_lookup (self->live_images, GINT_TO_POINTER (pid));
}

static inline StrataTask *
strata_session_find_task (const StrataSession *self, int tid)
{
  return g_hash_table_lookup (self->tasks, GINT_TO_POINTER (tid));
}

/* Ends any live image of @pid. @parent may be NULL. A fork has its parent's command and code. */
StrataImage *strata_image_new (StrataSession *session, StrataImageOrigin origin, int pid, int parent_pid,
                               StrataImage *parent, const char *command, gint64 time);
/* Ends @self, and returns the image that replaces it, with its one thread. A @time of 0 means that the exec itself was
 * not seen. */
StrataImage *strata_image_exec (StrataImage *self, const char *command, gint64 time);
/* Whether its main thread has begun an exec that has not failed. If the process is found ended, the next program was
 * too brief to be seen. */
gboolean strata_image_is_in_exec (const StrataImage *self);
/* Ends its threads too. */
void strata_image_end (StrataImage *self);
void strata_image_set_command (StrataImage *self, const char *command);
/* Notes @text if it is not how the command starts. */
void strata_image_set_title (StrataImage *self, const char *text, gint64 time);
/* Whether @stack_start belongs to this image rather than to one after an exec. */
gboolean strata_image_has_stack (const StrataImage *self, guint64 stack_start);
void strata_image_note (StrataImage *self, StrataNoteCode code, gint64 time, gint64 number, const char *text);
/* Notes which rank a launcher has made it, if any. A fork has its parent's. */
void strata_image_seek_rank (StrataImage *self);

/* Ends any live task of @tid. Takes @files, which may be NULL. */
StrataTask *strata_task_new (StrataImage *image, int tid, StrataThreadFiles *files, gint64 time, gboolean is_older);
void strata_task_end (StrataTask *self);
/* @name need not be terminated. */
void strata_task_set_name (StrataTask *self, const char name[16]);
/* Does nothing if a later reading is known. */
void strata_task_write_reading (StrataTask *self, const StrataReadingRow *reading);
/* Notes that perf events report its switches from @time on, or no longer do. */
void strata_task_set_perf_events (StrataTask *self, gboolean has_events, gint64 time);
void strata_task_set_needs_stops (StrataTask *self, gboolean needs_stops);
void strata_task_note (StrataTask *self, StrataNoteCode code, gint64 time, gint64 number, gint64 other_number);
