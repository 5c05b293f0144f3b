/* The state that the parts of the reader of Strata's recordings share. Rows keep their ids, which the tables here turn
 * into indices. All times but those in rows are ns from the start of the run. */
#pragma once

#include "readers/common/objects.h"
#include "readers/common/span-builder.h"
#include "readers/strata/blocking-calls.h"
#include "readers/strata/blocks.h"
#include "symbols/generated-code.h"

typedef struct _StrataRecordedImage StrataRecordedImage;

/* What a thread used between two readings. */
typedef struct
{
  gint64 time;
  gint64 characters;
  guint32 counts[6]; /* minor and major faults, input and output blocks, voluntary and involuntary switches */
} StrataUsageStep;

/* A thread as the kernel knows it. It has an era, and a thread of the profile, for each program that it runs. */
typedef struct
{
  StrataThreadHistory history;
  GArray *usage;   /* StrataUsageStep */
  GArray *breaks;  /* gint64, sorted: the moments at which it may have left its CPU outside a brief call */
  GArray *spans;   /* StrataStateSpan */
  GArray *covered; /* StrataRange: when perf events reported its switches */
  gboolean is_older;
  gboolean has_ended;
  gboolean has_final_counts;
  gint64 unchanged_for; /* at its end, as in a reading */
  StrataReadingRow last;
  StrataReadingRow last_blocked;
  StrataCounters base;
  GArray *open_calls; /* StrataStretch: the wrapped calls that polls saw it blocked in; later only the unfinished */
} StrataRecordedThread;

typedef struct
{
  guint32 thread; /* the profile's */
  guint32 era;
  gint64 time; /* of its row */
  StrataRecordedImage *image;
  StrataRecordedThread *recorded;
} StrataThreadEntry;

typedef struct
{
  StrataBinaryRow row;
  guint32 object;
  StrataGeneratedCode *names; /* of generated code, or NULL */
} StrataRecordedBinary;

/* The numbers of the last note of a code; the time is STRATA_NOT_RECORDED if there is none. */
typedef struct
{
  gint64 time;
  gint64 number;
  gint64 other_number;
} StrataNoteValue;

struct _StrataRecordedImage
{
  StrataImageRow row;
  guint32 process;
  StrataRecordedImage *parent;
  StrataRecordedImage *first; /* of its process, before any exec */
  StrataRecordedImage *last;  /* in the first: after all of them */
  gboolean has_children;      /* in the first */
  guint n_forks;
  guint n_execs;
  GArray *code;                    /* StrataMappingRow */
  GArray *entries;                 /* the indices of its threads' entries */
  GArray *titles;                  /* string ids */
  const StrataThreadEntry *ending; /* the thread that ends it, once the wakes have been gathered */
  gint64 command;
  gint64 deep_binding;
  StrataNoteValue notes[STRATA_N_NOTE_CODES];
  gboolean has_hidden_waits;
  gboolean has_visible_waits;
  gint64 kernel_bytes[2]; /* read and written, by the kernel's count */
  gint64 traced_bytes[2];
};

typedef struct
{
  StrataLoad *load;
  StrataProfile *profile;
  const char *name;
  const char *folder;
  const char *whole; /* the folder with the archive: that of the job, if this is one of its ranks */
  gint64 rank;       /* if so; else -1 */
  StrataBlocks *blocks;
  StrataRunRow run;
  guint32 run_index;
  gint64 longest; /* no time can be later */
  GArray *notes;  /* StrataNoteRow */
  StrataNoteValue run_notes[STRATA_N_NOTE_CODES];
  StrataObjects *objects; /* not its own: the ranks of a job share them */

  GPtrArray *strings;  /* by id: the bytes, interned as a path */
  GArray *stacks;      /* by id: the profile's */
  GArray *binaries;    /* by id: StrataRecordedBinary */
  GPtrArray *images;   /* by id; some may be NULL */
  GArray *entries;     /* by id: StrataThreadEntry */
  GPtrArray *threads;  /* StrataRecordedThread */
  GArray *descriptors; /* by id: the profile's index less first_descriptor */
  guint32 first_descriptor;
  GArray *descriptor_types; /* guint32, by that difference */
  guint8 *descriptor_uses;  /* likewise: a bit for each StrataOperation that moved bytes */
  GArray *event_ids;        /* guint32, likewise: as in a descriptor's row */
  guint32 first_process;
  guint32 first_thread;
  GArray *entry_ids;      /* guint, by the profile's thread less first_thread */
  GArray *blocking_calls; /* StrataBlockingCall */
  GArray *waking_calls;   /* StrataWakingCall */
  gint n_impossible;      /* rows that were dropped */
  gint64 unrecorded_cpu;
  gint64 cpu;
  gint64 cpu_without_stack;
} StrataRecordingReader;

void strata_recording_reader_clear (StrataRecordingReader *self);
StrataRecordedThread *strata_recorded_thread_new (void);
/* Frees what only building its spans needs. */
void strata_recorded_thread_trim (StrataRecordedThread *self);
void strata_recorded_thread_free (StrataRecordedThread *self);
void strata_recorded_image_free (StrataRecordedImage *self);

/* Whether a table by id may grow to hold @id. Counts the row as impossible if not. */
gboolean strata_recording_admit_id (StrataRecordingReader *self, gint64 id);
/* The bytes, or NULL. */
const char *strata_recording_get_string (const StrataRecordingReader *self, gint64 id);
/* The same as valid UTF-8, interned. */
const char *strata_recording_get_text (const StrataRecordingReader *self, gint64 id);
StrataRecordedImage *strata_recording_get_image (const StrataRecordingReader *self, gint64 id);
/* Its row's id is 0 if there is none. */
const StrataRecordedBinary *strata_recording_get_binary (const StrataRecordingReader *self, gint64 id);
void strata_recording_set_measured (const StrataRecordingReader *self, const StrataRecordedImage *image,
                                    const char *metric, gboolean measured);
gboolean strata_recording_measures (const StrataRecordingReader *self, const StrataRecordedImage *image,
                                    const char *metric);
/* By any of its images. */
gboolean strata_recording_is_measured (const StrataRecordingReader *self, const char *metric);

/* NULL if there is no such thread. */
static inline const StrataThreadEntry *
strata_recording_get_entry (const StrataRecordingReader *self, gint64 id)
{
  const StrataThreadEntry *entry =
      id > 0 && id < self->entries->len ? &g_array_index (self->entries, StrataThreadEntry, id) : NULL;

  return entry != NULL && entry->image != NULL ? entry : NULL;
}

/* For one of the run's threads in the profile. */
static inline const StrataThreadEntry *
strata_recording_get_entry_of (const StrataRecordingReader *self, guint32 thread)
{
  return &g_array_index (self->entries, StrataThreadEntry,
                         g_array_index (self->entry_ids, guint, thread - self->first_thread));
}

static inline StrataRange
strata_thread_entry_get_life (const StrataThreadEntry *self)
{
  const StrataThreadHistory *history = &self->recorded->history;
  const StrataEra *era = &g_array_index (history->eras, StrataEra, self->era);

  return (StrataRange){ era->start, self->era + 1 < history->eras->len ? era[1].start : history->life.end };
}

/* For a thread that began with an exec: the one that it was before. */
static inline guint32
strata_thread_entry_get_previous (const StrataThreadEntry *self)
{
  return g_array_index (self->recorded->history.eras, StrataEra, self->era - 1).thread;
}

/* The result counts from first_descriptor, and is 0 if there is no such descriptor. */
static inline guint32
strata_recording_get_descriptor (const StrataRecordingReader *self, gint64 id)
{
  return (guint64) id < self->descriptors->len ? g_array_index (self->descriptors, guint32, id) : 0;
}

static inline guint32
strata_recording_get_stack (const StrataRecordingReader *self, gint64 id)
{
  return (guint64) id < self->stacks->len ? g_array_index (self->stacks, guint32, id) : STRATA_EMPTY_STACK;
}

/* From the time in a row. The result is negative if that is impossible. */
static inline gint64
strata_recording_get_time (const StrataRecordingReader *self, gint64 time)
{
  guint64 since_start = (guint64) time - (guint64) self->run.time;

  return since_start <= (guint64) self->longest ? (gint64) since_start : -1;
}

static inline gboolean
strata_note_is_set (const StrataNoteValue *note)
{
  return note->time != STRATA_NOT_RECORDED;
}

static inline StrataProcess *
strata_recorded_image_get_process (const StrataRecordingReader *reader, const StrataRecordedImage *image)
{
  return strata_profile_get_process (reader->profile, image->process);
}

/* Goes through the images in the order in which they began. */
#define STRATA_FOR_EACH_IMAGE(reader, image)                                                                           \
  for (guint image##_id = 0; image##_id < (reader)->images->len; image##_id++)                                         \
    for (StrataRecordedImage *image = (reader)->images->pdata[image##_id]; image != NULL; image = NULL)

/* Goes through the threads in the profile's order. */
#define STRATA_FOR_EACH_THREAD(reader, entry)                                                                          \
  for (guint entry##_id = 0; entry##_id < (reader)->entries->len; entry##_id++)                                        \
    for (const StrataThreadEntry *entry = strata_recording_get_entry (reader, entry##_id); entry != NULL; entry = NULL)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataRecordingReader, strata_recording_reader_clear)
