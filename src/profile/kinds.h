/* The kinds of event, and the categories within each. A metric covers a range of categories, so their
 * order matters. */
#pragma once

#include <glib.h>

typedef enum
{
  STRATA_KIND_CLOCK,   /* StrataActivity: a tick (AMOUNT), or a span that a thread spent in one state (DURATION) */
  STRATA_KIND_IO,      /* StrataOperation */
  STRATA_KIND_HEAP,    /* StrataHeapEvent */
  STRATA_KIND_WAIT,    /* one category: a wait for the object at ADDRESS */
  STRATA_KIND_COUNTER, /* a category for each hardware counter */
  STRATA_KIND_VALUE,   /* a category for each metric: a value that was summed before, so it has no time */
  STRATA_KIND_TRACE,   /* one category: a span that a thread spent under one stack, in no known state */
  STRATA_N_KINDS
} StrataKind;

typedef guint StrataKinds;
#define STRATA_KIND_BIT(kind) (1u << (kind))
#define STRATA_ALL_KINDS (STRATA_KIND_BIT (STRATA_N_KINDS) - 1)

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

/* Ids are for filters and files, and never change. Titles are marked for translation: pass them to _(). */
typedef struct
{
  const char *id;
  const char *title;
} StrataTerm;

typedef struct
{
  StrataTerm term;
  StrataState state;
  gboolean idle; /* waiting for work to do, rather than held up in it */
} StrataActivityInfo;

extern const StrataTerm strata_kinds[STRATA_N_KINDS];
extern const StrataTerm strata_states[STRATA_N_STATES];
extern const StrataActivityInfo strata_activities[STRATA_N_ACTIVITIES];
extern const StrataTerm strata_operations[STRATA_N_OPERATIONS];
extern const StrataTerm strata_heap_events[STRATA_N_HEAP_EVENTS];

static inline gboolean
strata_activity_is_on_cpu (StrataActivity activity)
{
  return activity <= STRATA_ACTIVITY_TRAP;
}

/* The activity that is @state for no known reason. */
StrataActivity strata_state_to_activity (StrataState state);
/* NULL for a kind whose categories are the profile's own, or which has only one. */
const StrataTerm *strata_category_get_term (StrataKind kind, guint category);
