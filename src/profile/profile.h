/* Everything that was recorded. Readers fill it; after that it never changes, so any thread may read it.
 * The warnings are the exception: data that is read on demand can add to them. */
#pragma once

#include "base/error.h"
#include "base/lazy-table.h"
#include "profile/events.h"
#include "profile/metric.h"
#include "profile/records.h"
#include "profile/waits.h"
#include "profile/warnings.h"

/* A stack is its innermost frame and the stack of its caller, which always has a lower id. */
#define STRATA_EMPTY_STACK 0

typedef struct _StrataProfilePrivate StrataProfilePrivate;

typedef struct
{
  GArray *runs;        /* StrataRun */
  GArray *processes;   /* StrataProcess */
  GArray *threads;     /* StrataThread */
  GArray *samples;     /* StrataSample */
  GArray *spans;       /* StrataSpan */
  GArray *files;       /* StrataFile */
  GArray *descriptors; /* StrataDescriptor */
  GArray *objects;     /* StrataObject */
  GArray *mappings;    /* StrataMapping */
  GArray *regions;     /* StrataRegion */
  GArray *frames;      /* StrataFrame */
  GArray *facts;       /* StrataFact */
  GArray *spreads;     /* StrataSpread */
  GArray *waits;       /* StrataWait */
  GArray *releases;    /* StrataRelease */
  GArray *loop_gaps;   /* StrataLoopGap */
  GArray *metrics;     /* StrataMetric */
  /* StrataEvents. A kind can stand more than once, with the same totals in rising detail. */
  GPtrArray *events;
  StrataInterner stacks; /* (caller's stack, frame) */
  StrataWarnings *warnings;
  GPtrArray *inputs; /* the paths of the recordings, archives and groups that it was read from */
  /* StrataProfile. In a comparison, repeats of a run are kept apart: this is the first, and these are the others. */
  GPtrArray *repeats;
  gboolean archive_only;    /* take no binary or source from outside the recording */
  gboolean has_kernel_code; /* some object is_kernel */
  StrataLazyTable *derived; /* what is computed from it on demand */
  StrataProfilePrivate *priv;
} StrataProfile;

#define STRATA_PROFILE_ACCESSOR(Type, name, array)                                                                     \
  static inline Type *strata_profile_get_##name (const StrataProfile *self, gsize index)                               \
  {                                                                                                                    \
    return &g_array_index (self->array, Type, index);                                                                  \
  }
STRATA_PROFILE_ACCESSOR (StrataRun, run, runs)
STRATA_PROFILE_ACCESSOR (StrataProcess, process, processes)
STRATA_PROFILE_ACCESSOR (StrataThread, thread, threads)
STRATA_PROFILE_ACCESSOR (StrataSample, sample, samples)
STRATA_PROFILE_ACCESSOR (StrataSpan, span, spans)
STRATA_PROFILE_ACCESSOR (StrataFile, file, files)
STRATA_PROFILE_ACCESSOR (StrataDescriptor, descriptor, descriptors)
STRATA_PROFILE_ACCESSOR (StrataObject, object, objects)
STRATA_PROFILE_ACCESSOR (StrataFrame, frame, frames)
STRATA_PROFILE_ACCESSOR (StrataFact, fact, facts)
STRATA_PROFILE_ACCESSOR (StrataWait, wait, waits)
STRATA_PROFILE_ACCESSOR (StrataMetric, metric, metrics)

static inline guint32
strata_profile_get_stack_caller (const StrataProfile *self, guint32 stack)
{
  return (guint32) self->stacks.pairs[stack].a;
}

/* STRATA_NONE for the empty stack. */
static inline guint32
strata_profile_get_stack_frame (const StrataProfile *self, guint32 stack)
{
  return (guint32) self->stacks.pairs[stack].b;
}

/* Whether @object, which may be STRATA_NONE, is part of the tool that recorded. */
static inline gboolean
strata_profile_is_collector (const StrataProfile *self, guint32 object)
{
  return object != STRATA_NONE && strata_profile_get_object (self, object)->is_collector;
}

StrataProfile *strata_profile_new (void);
StrataProfile *strata_profile_ref (StrataProfile *self);
void strata_profile_unref (StrataProfile *self);

/* The end of the longest run. */
gint64 strata_profile_get_end (const StrataProfile *self);
const char *strata_profile_get_string (const StrataProfile *self, guint32 id);
guint32 strata_profile_get_n_strings (const StrataProfile *self);
/* The least detailed events of a kind, or NULL if the kind was not recorded. */
StrataEvents *strata_profile_find_events (const StrataProfile *self, StrataKind kind);
StrataMetric *strata_profile_find_metric (const StrataProfile *self, const char *id);
static inline guint
strata_profile_get_metric_index (const StrataProfile *self, const StrataMetric *metric)
{
  return metric - strata_profile_get_metric (self, 0);
}
static inline StrataProcess *
strata_profile_get_process_of_thread (const StrataProfile *self, guint32 thread)
{
  return strata_profile_get_process (self, strata_profile_get_thread (self, thread)->process);
}
/* Whether a process measured the metric at this index. If it did not, its value is unknown rather than 0. */
gboolean strata_profile_measures (const StrataProfile *self, guint32 process, guint metric);
/* As the system counts them: an exec starts a new image, but no new process, and its thread goes on. */
guint strata_profile_count_processes (const StrataProfile *self);
guint strata_profile_count_threads (const StrataProfile *self);
/* Whether all its runs tell who woke whom. */
gboolean strata_profile_has_wakers (const StrataProfile *self);
/* How its collector would record them, translated; or NULL if that takes “strata record”. */
const char *strata_profile_get_wake_advice (const StrataProfile *self);
/* Whether it has stacks, and a binary from which to read instructions. */
gboolean strata_profile_has_binary (const StrataProfile *self);
/* The first value of a fact, or NULL. */
const char *strata_profile_find_fact (const StrataProfile *self, guint32 process, const char *id);
/* The index of the sample that @time falls in, or STRATA_NONE. */
guint32 strata_profile_find_sample (const StrataProfile *self, guint32 process, gint64 time);

/* Returns NULL only if it was cancelled. The result must hold no reference to the profile. */
typedef gpointer (*StrataDeriveFunc) (StrataProfile *profile, gpointer data, GCancellable *cancellable);

/* Returns what @derive made of the profile the first time that @key was asked for, and keeps it as long as the profile.
 * It waits, and can be cancelled, as strata_lazy_value_get() says. Any thread may call this, and so may @derive. */
gpointer strata_profile_get_derived (StrataProfile *self, const char *key, StrataDeriveFunc derive, gpointer data,
                                     GDestroyNotify destroy, GCancellable *cancellable, GError **error);

/* For readers, on one thread. */

/* String id 0 is "". The id and text forms replace invalid UTF-8; the path form keeps the bytes. NULL gives NULL. */
guint32 strata_profile_intern_id (StrataProfile *self, const char *bytes);
const char *strata_profile_intern (StrataProfile *self, const char *bytes);
const char *strata_profile_intern_path (StrataProfile *self, const char *bytes);
const char *strata_profile_intern_printf (StrataProfile *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Each returns the index of the one that is already there, if any. */
guint32 strata_profile_add_file (StrataProfile *self, const char *name);
guint32 strata_profile_add_frame (StrataProfile *self, const StrataFrame *frame);
guint32 strata_profile_add_stack (StrataProfile *self, guint32 caller, guint32 frame);
void strata_profile_add_fact (StrataProfile *self, guint32 process, const char *id, const char *title,
                              const char *value);
void strata_profile_set_measured (StrataProfile *self, guint32 process, guint metric, gboolean measured);
/* Finds or adds a metric of a kind that has_own_metrics. Those with one title, unit and scale are the same. */
StrataMetric *strata_profile_ensure_own_metric (StrataProfile *self, StrataKind kind, const char *title,
                                                StrataUnit unit, double scale);
/* The same for a counter. */
const StrataMetric *strata_profile_ensure_counter (StrataProfile *self, const char *title);
/* Finds or adds the in-memory events of a kind, and widens their fields to include @fields. */
StrataEvents *strata_profile_ensure_events (StrataProfile *self, StrataKind kind, StrataFields fields);
/* Destroys @data along with the profile. */
void strata_profile_keep (StrataProfile *self, gpointer data, GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataProfile, strata_profile_unref)
