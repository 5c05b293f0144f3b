#pragma once

#include "readers/gprofng/maps.h"

#define NEVER G_MAXINT64

typedef struct
{
  guint64 address;
  guint64 end;
  guint64 reach; /* the highest end of this and all lower segments */
  gint64 mapped;
  gint64 unmapped;
  guint32 order;
  StrataFrame frame; /* at its first address */
} Segment;

struct _StrataMaps
{
  StrataExperiment *experiment;
  StrataJava *java;
  GArray *segments; /* by address, once they are read */
  GArray *epochs;   /* StrataSortEntry: the times of all changes */
  /* The frame of each address that was asked for, or STRATA_NONE if it varies. */
  StrataInterner addresses;
  GArray *frames;
  guint n_unresolved;
  gboolean is_damaged;

  /* While reading. */
  StrataInterner stubs;
  GHashTable *data_ends; /* of the files that are mapped for their data, by their addresses */
  GHashTable *live;      /* the index, plus one, of the file's segment that starts at an address */
  GArray *functions;     /* Segment: those of the next region without a file */
};
