/* The views source and disassembly: tables whose rows are the lines of a text, in their order. */
#pragma once

#include "analysis/code/code-table.h"

typedef enum
{
  STRATA_LISTING_SOURCE,
  STRATA_LISTING_INSTRUCTION,
  STRATA_LISTING_HEADING, /* the name of the function that follows */
  STRATA_LISTING_REMARK,  /* the compiler's, about the source line above */
} StrataListingKind;

typedef struct
{
  StrataListingKind kind;
  const char *text;
  guint32 function; /* STRATA_NONE for a line that no event reached */
  const char *file;
  guint line;     /* 0 if it is not known */
  guint64 offset; /* this and the next three are for instructions */
  guint64 address;
  const char *bytes;
  const char *callee; /* the raw name of the function that it calls, if that can be listed; else NULL */
  guint repeat;       /* how many rows above have the same text */
} StrataListingRow;

typedef struct
{
  GArray *rows;          /* StrataListingRow, one for each of the table's */
  const char *title;     /* the function's name; NULL if there was none to pick */
  const char *object;    /* the name of its load object, or NULL */
  const char *file;      /* its source file as recorded, or NULL */
  const char *found;     /* where that was read, or NULL */
  const char *options;   /* the compiler and its options, or NULL */
  gboolean lacks_source; /* a source file is missing, and naming its folder could help */
  gboolean has_remarks;  /* even if the settings hide them */
  guint focus;           /* the row of the line that was asked for, else the costliest of the function */
  guint8 *hot;           /* for each row: whether it is hot in any metric that is shown from the start */
  GStringChunk *strings;
} StrataListing;

/* NULL for the tables of other views, and after a comparison. */
const StrataListing *strata_listing_get (const StrataTable *table);

extern const StrataRowKind strata_listing_rows;
/* Adds those of "hot", "line", "address" and "bytes" that the rows have. */
void strata_listing_add_attributes (StrataTable *table);
/* Sets @hot for each row whose value is at least the threshold's share of the largest in @column. */
void strata_listing_mark_hot_rows (const StrataTable *table, const StrataColumn *column, guint8 *hot);

static inline StrataListingRow *
strata_listing_get_row (const StrataListing *self, guint row)
{
  return &g_array_index (self->rows, StrataListingRow, row);
}
