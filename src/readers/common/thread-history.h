/* All that was observed of one thread, from which span-builder.h derives its states. Times are ns from the start of the
 * run, and stacks are the profile's. */
#pragma once

#include "profile/records.h"

typedef enum
{
  STRATA_COUNTS_EXACT = 1 << 0,   /* the thread was not running, or read them itself; otherwise they may lag */
  STRATA_COUNTS_QUEUED = 1 << 1,  /* queued is known */
  STRATA_COUNTS_USAGE = 1 << 2,   /* the fields after it are */
  STRATA_COUNTS_AT_STOP = 1 << 3, /* the recorder had stopped the thread */
} StrataCountFlags;

/* What the kernel had counted since the start of the history. */
typedef struct
{
  gint64 time;
  gint64 cpu;
  gint64 queued;
  gint64 user; /* user and system only give the proportion */
  gint64 system;
  gint64 major_faults;
  gint64 n_blocks; /* how often it has given up its CPU by itself */
  StrataCountFlags flags;
  gint32 core;
} StrataCounts;

/* A wrapped call, or a wait that polls saw. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 address;
  guint32 stack;
  guint16 core;
  guint8 activity; /* while it is blocked */
  guint8 flags;
} StrataStretch;

typedef enum
{
  STRATA_STRETCH_BRIEF = 1 << 0,         /* a call that has not blocked */
  STRATA_STRETCH_ESTIMATED = 1 << 1,     /* a call whose edges are not its own */
  STRATA_STRETCH_MAY_FAULT = 1 << 2,     /* what it waits for may be a page that the kernel needs */
  STRATA_STRETCH_HAS_HANDLER = 1 << 3,   /* a call in which a signal handler ran */
  STRATA_STRETCH_OWN_REASON = 1 << 4,    /* a wait that no finished call explains */
  STRATA_STRETCH_NEVER_BLOCKED = 1 << 5, /* a slow call whose thread at most waited for a CPU */
} StrataStretchFlags;

typedef enum
{
  STRATA_MODE_UNKNOWN,
  STRATA_MODE_RUNNING,
  STRATA_MODE_PREEMPTED,
  STRATA_MODE_OFF, /* blocked, and after that waiting for a CPU */
} StrataRunMode;

/* The thread is in this mode until the next switch. */
typedef struct
{
  gint64 time;
  gint32 core;
  StrataRunMode mode;
} StrataSwitch;

typedef struct
{
  gint64 time;
  guint32 stack;
  guint16 core;
  guint8 is_system : 1;
  guint8 knows_system : 1; /* otherwise time in the kernel may read as user time */
  guint8 is_at_stop : 1;   /* such ticks come at random moments, and the others evenly in CPU time */
  guint8 is_beside_stops : 1;
  guint8 is_in_handler : 1;
  guint8 is_in_tracing : 1;
  guint8 is_in_call; /* a wrapped call has that moment */
} StrataTick;

/* A thread slept from the start until it was woken. By the end it ran again. */
typedef struct
{
  gint64 start;
  gint64 woken;
  gint64 end;
} StrataWakeup;

/* The thread woke another, or went on after another had woken it. */
typedef struct
{
  gint64 time;
  guint32 stack;
} StrataHandover;

/* A part of the history in which the thread runs one program. */
typedef struct
{
  gint64 start;
  guint32 thread;          /* the profile's */
  guint32 unsampled_stack; /* for CPU time that is far from any tick */
} StrataEra;

/* Each array is sorted by time. Calls may nest, but waits do not overlap. */
typedef struct
{
  StrataRange life;
  GArray *eras;      /* StrataEra; the first starts with the life */
  GArray *counts;    /* StrataCounts */
  GArray *calls;     /* StrataStretch */
  GArray *waits;     /* StrataStretch */
  GArray *switches;  /* StrataSwitch */
  GArray *ticks;     /* StrataTick, none of them in a call unless a handler ran in that */
  GArray *wakeups;   /* StrataWakeup; they do not overlap */
  GArray *handovers; /* StrataHandover */
} StrataThreadHistory;
