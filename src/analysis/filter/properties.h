/* The numbers that an expression can ask of an event, and how each follows from the event's fields. */
#pragma once

#include "analysis/filter/period-edges.h"
#include "analysis/path/critical-path.h"
#include "analysis/stacks/paths.h"

/* The events that an expression is applied to. */
typedef struct
{
  const StrataProfile *profile;
  const StrataSettings *settings;
  StrataPaths *paths;              /* NULL unless the expression looks at functions */
  const StrataEvents *events;      /* NULL for a sample */
  const StrataChunk *chunk;        /* for a sample, an outline with its process and times */
  const StrataEdges *edges;        /* NULL unless the expression looks at periods */
  gboolean cuts;                   /* events are cut at the edges of periods, instead of counting where they end */
  const GPtrArray *critical_paths; /* as in the program */
} FilterScope;

typedef enum
{
  FILTER_OWN = 1 << 0,          /* Strata's own: a test of an event that lacks it is false, not undefined */
  FILTER_RISING = 1 << 1,       /* never falls as its first field rises, short of wrapping around */
  FILTER_OF_PROCESS = 1 << 2,   /* needs the chunk's process */
  FILTER_OF_SAMPLE = 1 << 3,    /* a sample has it too */
  FILTER_OF_LEAF = 1 << 4,      /* needs the paths */
  FILTER_USER_MODE = 1 << 5,    /* its stack does not follow the view mode */
  FILTER_OF_RUN = 1 << 6,       /* its numbers stand for other things in another run */
  FILTER_ADDRESS = 1 << 7,      /* with FILTER_OF_RUN: 0 means no address in every run */
  FILTER_PID = 1 << 8,          /* with FILTER_OF_RUN: a rank is the same in every run */
  FILTER_OF_HEAP_SIZE = 1 << 9, /* it needs the size of the heap over time */
} FilterPropertyFlags;

#define FILTER_MAX_FIELDS 3

typedef struct
{
  const char *name; /* those that start with a dot are for the compiler alone */
  StrataKinds kinds;
  FilterPropertyFlags flags;
  guint n_fields;
  StrataField fields[FILTER_MAX_FIELDS]; /* events must have the first; the others are 0 where they do not */
  /* Gets the values of the fields. If NULL, the property is its first field, or 0 if it has none. */
  gint64 (*derive) (const FilterScope *scope, const gint64 *values);
  /* The periods that it tests. If there are any, derive() gets the end and the length of a piece in place of the
   * first two fields. */
  StrataPeriods periods;
  /* If set, it narrows @kinds by what the table of kinds says of each. */
  gboolean (*applies) (StrataKind kind);
} FilterProperty;

/* Ignores the case of letters. Returns NULL if there is no such property. */
const FilterProperty *filter_property_find (const char *name);
/* The names of the properties that users can test on events of @kinds. */
GStrv filter_property_list_names (StrataKinds kinds, gboolean has_estimates);
gboolean filter_property_exists (const FilterProperty *self, const FilterScope *scope);
/* The column of the scope's chunk that holds field number @index. */
StrataField filter_property_get_column (const FilterProperty *self, const FilterScope *scope, guint index);
gint64 filter_property_derive (const FilterProperty *self, const FilterScope *scope, const gint64 *values);

/* Functions count from 1 in expressions. <Total>, which is on every stack, comes after the last. */
guint64 filter_function_number (const StrataPaths *paths, guint32 function);
