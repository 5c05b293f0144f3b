/* The kinds of event, and the categories within each. A new kind is a name here and a row of the table in kinds.c. A
 * metric covers a range of categories, so their order matters. */
#pragma once

#include "base/choice.h"
#include "base/units.h"
#include "profile/chunk.h"

typedef enum
{
  STRATA_KIND_CLOCK,   /* StrataActivity: a tick (AMOUNT), or a span that a thread spent in one state (DURATION) */
  STRATA_KIND_IO,      /* StrataOperation */
  STRATA_KIND_HEAP,    /* StrataHeapEvent */
  STRATA_KIND_WAIT,    /* one category: a wait for the object at ADDRESS */
  STRATA_KIND_COUNTER, /* a category for each hardware counter, or each event of perf */
  STRATA_KIND_VALUE,   /* a category for each metric: a value that was summed before, so it has no time */
  STRATA_KIND_TRACE,   /* one category: a span that a thread spent under one stack, in no known state */
  STRATA_N_KINDS
} StrataKind;

typedef guint StrataKinds;
#define STRATA_KIND_BIT(kind) (1u << (kind))
#define STRATA_ALL_KINDS (STRATA_KIND_BIT (STRATA_N_KINDS) - 1)
#define STRATA_CLOCK_KINDS STRATA_KIND_BIT (STRATA_KIND_CLOCK)
#define STRATA_IO_KINDS STRATA_KIND_BIT (STRATA_KIND_IO)
#define STRATA_HEAP_KINDS STRATA_KIND_BIT (STRATA_KIND_HEAP)
#define STRATA_WAIT_KINDS STRATA_KIND_BIT (STRATA_KIND_WAIT)
/* The kinds whose ADDRESS is that of some data which the event touched. */
#define STRATA_ADDRESS_KINDS (STRATA_CLOCK_KINDS | STRATA_WAIT_KINDS | STRATA_KIND_BIT (STRATA_KIND_COUNTER))
/* The kinds whose events each have a moment and were recorded one by one: all but those of a database. */
#define STRATA_TIMED_KINDS                                                                                             \
  (STRATA_ALL_KINDS & ~(STRATA_KIND_BIT (STRATA_KIND_VALUE) | STRATA_KIND_BIT (STRATA_KIND_TRACE)))

/* The ten microstates, numbered as in gprofng's MSTATE. */
typedef enum
{
  STRATA_STATE_USER,
  STRATA_STATE_SYSTEM,
  STRATA_STATE_TRAP,
  STRATA_STATE_TEXT_FAULT,
  STRATA_STATE_DATA_FAULT,
  STRATA_STATE_KERNEL_FAULT,
  STRATA_STATE_LOCK,
  STRATA_STATE_SLEEP,
  STRATA_STATE_WAIT_CPU,
  STRATA_STATE_STOPPED,
  STRATA_N_STATES
} StrataState;

#define STRATA_ALL_STATES ((1u << STRATA_N_STATES) - 1)

/* A state together with its reason, as far as that is known. */
typedef enum
{
  STRATA_ACTIVITY_CPU, /* user or system: gprofng on Linux does not tell which */
  STRATA_ACTIVITY_USER,
  STRATA_ACTIVITY_SYSTEM,
  STRATA_ACTIVITY_TRAP,
  STRATA_ACTIVITY_TEXT_FAULT,
  STRATA_ACTIVITY_DATA_FAULT,
  STRATA_ACTIVITY_KERNEL_FAULT,
  STRATA_ACTIVITY_LOCK,
  STRATA_ACTIVITY_LOCK_MUTEX,
  STRATA_ACTIVITY_LOCK_CONDITION,
  STRATA_ACTIVITY_LOCK_JOIN,
  STRATA_ACTIVITY_SLEEP,
  STRATA_ACTIVITY_SLEEP_DISK,
  STRATA_ACTIVITY_SLEEP_PIPE,
  STRATA_ACTIVITY_SLEEP_TIMER,
  STRATA_ACTIVITY_SLEEP_CHILD,
  STRATA_ACTIVITY_WAIT_CPU,
  STRATA_ACTIVITY_STOPPED,
  STRATA_N_ACTIVITIES
} StrataActivity;

typedef enum
{
  STRATA_OPERATION_READ,
  STRATA_OPERATION_WRITE,
  STRATA_OPERATION_OPEN,
  STRATA_OPERATION_CLOSE,
  STRATA_OPERATION_OTHER,
  STRATA_OPERATION_SYNC,
  STRATA_OPERATION_ERROR,
  STRATA_N_OPERATIONS
} StrataOperation;

typedef enum
{
  STRATA_HEAP_FREED_BLOCK,  /* an allocation that was released in full */
  STRATA_HEAP_LEAKED_BLOCK, /* an allocation with LEAKED above 0 */
  STRATA_HEAP_RELEASE,      /* free or munmap */
  STRATA_HEAP_FAILURE,      /* an allocation that returned nothing */
  STRATA_N_HEAP_EVENTS
} StrataHeapEvent;

/* 0xRRGGBBAA, for each theme. */
typedef struct
{
  guint32 light;
  guint32 dark;
} StrataThemeColors;

/* One category of a kind of event. Here and in StrataKindInfo, ids are for filters and files and never change. Pass
 * titles and sentences to _(). */
typedef struct
{
  const char *id;
  const char *title;
  StrataThemeColors colors;
  StrataState state;        /* only for activities, as is is_idle */
  gboolean is_idle;         /* the thread waits for work to do, rather than being held up in its work */
  const char *legend_title; /* if it shares its colors, and so its entry in a legend, with other categories */
} StrataCategory;

/* All that the views, charts and exports need to know about a kind of event. */
typedef struct
{
  const char *id;
  const char *title;

  /* What its events are. */
  const StrataCategory *categories; /* NULL if it has only one category, or has_own_metrics */
  guint n_categories;
  const char *event_title;   /* of one event, if it has no categories and @title does not suit */
  gboolean has_own_metrics;  /* the recording names its metrics, one for each category */
  gboolean is_call;          /* an event is a traced call, so its innermost frame is at a call instruction */
  StrataFields shown_fields; /* which of DURATION, LIFETIME, AMOUNT and ADDRESS are worth a column */
  StrataUnit amount_unit;

  /* Its track in the timeline. */
  double track_height;      /* in pixels */
  double least_fill;        /* the share of that height that even the briefest event gets */
  StrataThemeColors colors; /* if it has no categories */

  /* Where to look at it. The views are named by their ids, and each may be NULL. */
  guint priority;           /* where only one kind can be shown, the lowest number wins */
  const char *default_view; /* best shows where its cost went; NULL for the list of functions */
  const char *stack_view;   /* sums it by call stack */
  const char *size_view;    /* counts it by size */
  const char *advice;       /* how to record it, unless the recording's collector says otherwise; may be NULL */
} StrataKindInfo;

extern const StrataKindInfo strata_kinds[];
extern const StrataTerm strata_states[STRATA_N_STATES];
extern const StrataCategory strata_activities[STRATA_N_ACTIVITIES];
extern const StrataCategory strata_operations[STRATA_N_OPERATIONS];
extern const StrataCategory strata_heap_events[STRATA_N_HEAP_EVENTS];

/* The field that says how long an event of @kind lasted. */
static inline StrataField
strata_kind_get_length_field (StrataKind kind)
{
  return strata_kinds[kind].shown_fields & STRATA_FIELD_BIT (STRATA_FIELD_LIFETIME) ? STRATA_FIELD_LIFETIME
                                                                                    : STRATA_FIELD_DURATION;
}

static inline gboolean
strata_activity_is_on_cpu (StrataActivity activity)
{
  return activity <= STRATA_ACTIVITY_TRAP;
}

/* The activity that stands for @state when no reason is known. */
StrataActivity strata_state_to_activity (StrataState state);
/* The kind among @kinds with the lowest priority number; STRATA_N_KINDS if @kinds is empty. */
StrataKind strata_kinds_choose (StrataKinds kinds);
/* NULL for a kind that has no table of categories. */
const StrataCategory *strata_kind_get_category (StrataKind kind, guint category);
