/* The state that the parts of the gprofng reader share. A recording is a top experiment with its descendants; each
 * experiment is one process image. */
#pragma once

#include "readers/common/objects.h"
#include "readers/common/reader.h"
#include "readers/gprofng/log.h"

/* Each of these is the state of one step of the reader. An experiment only carries it on to later steps. */
typedef struct _StrataStacks StrataStacks;
typedef struct _StrataFdTable StrataFdTable;
typedef struct _StrataTsv StrataTsv;

typedef struct
{
  StrataLoad *load;
  StrataProfile *profile;
  guint32 run;
  const char *name;
  const char *archive; /* the folder with copies of binaries and sources */
  gint64 origin;
  GPtrArray *experiments; /* StrataExperiment, the top one first */
  StrataObjects *objects;
  guint64 n_events[STRATA_N_KINDS];
  StrataKinds declared;
  guint32 next_descriptor_number;
  guint n_nameless; /* pipes and sockets so far */
} StrataRecording;

typedef struct _StrataExperiment StrataExperiment;
struct _StrataExperiment
{
  StrataRecording *recording;
  StrataProfile *profile;
  char *directory;
  char *name; /* for messages: "run.er/_f1.er" */
  StrataLog *log;
  StrataTsv *tsv; /* NULL unless strata record made it */
  guint32 process;
  gint64 start; /* ns from the start of the run, like all times from here on */
  StrataExperiment *parent;
  gint64 spawned;      /* when the parent made it */
  gboolean is_fork;    /* it still runs its parent's program */
  guint32 program;     /* the object, or STRATA_NONE */
  StrataInterner tids; /* in the order of the process's threads, which follow first_thread */
  guint32 first_thread;
  gint64 ticked;      /* ns of CPU time in its clock events */
  guint32 activities; /* a bit for each StrataActivity that its clock events have */
  StrataStacks *stacks;
  StrataFdTable *fd_table;
};

static inline StrataProcess *
strata_experiment_get_process (const StrataExperiment *self)
{
  return strata_profile_get_process (self->profile, self->process);
}

/* Whether strata record made it, rather than gprofng. */
static inline gboolean
strata_experiment_is_from_strata (const StrataExperiment *self)
{
  return self->tsv != NULL;
}

/* Whether strata export wrote it. */
gboolean strata_experiment_is_export (const StrataExperiment *self);
/* Whether its events were seen by Strata's recorder, and have the fields that it adds. */
gboolean strata_experiment_has_strata_events (const StrataExperiment *self);

/* FALSE if the process was killed or still runs, so that its files may end anywhere. */
gboolean strata_experiment_is_closed (const StrataExperiment *self);
/* Whether a log of @size bytes may have been caught in the middle of a write. */
gboolean strata_experiment_may_be_interrupted (const StrataExperiment *self, guint64 size);
/* Whether it has exact spans in all the states, as from strata record, rather than CPU ticks. */
gboolean strata_experiment_has_states (const StrataExperiment *self);
char *strata_experiment_dup_path (const StrataExperiment *self, const char *file);
/* The current size of one of its files, or -1 if that is missing. */
gint64 strata_experiment_get_file_size (const StrataExperiment *self, const char *file);
/* Finds or adds a thread, and stretches its life to cover @life. Returns its index in the profile. */
guint32 strata_experiment_add_thread (StrataExperiment *self, gint64 tid, StrataRange life);
void strata_experiment_set_measured (const StrataExperiment *self, const char *metric, gboolean measured);
/* Marks all the metrics of a kind as measured by the experiment's process. */
void strata_experiment_mark_kind_measured (const StrataExperiment *self, StrataKind kind);
/* The stack that is @caller and then an artificial function, such as <Truncated-stack>. */
guint32 strata_experiment_add_named_frame (const StrataExperiment *self, guint32 caller, const char *name);

/* Adds a message that starts with the name of one of its files. */
void strata_experiment_warn (const StrataExperiment *self, StrataSeverity severity, StrataKinds kinds, const char *code,
                             const char *file, const char *format, ...) G_GNUC_PRINTF (6, 7);
/* Reports what is wrong with log.xml or map.xml, if anything. */
void strata_experiment_warn_of_xml_damage (const StrataExperiment *self, const char *file,
                                           const StrataXmlDamage *damage);
