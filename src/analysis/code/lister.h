/* What the views source and disassembly share in building a listing. */
#pragma once

#include "analysis/code/ledger.h"
#include "analysis/code/listing.h"
#include "symbols/instructions.h"
#include "symbols/source-file.h"

typedef struct
{
  StrataLedger *ledger;
  StrataPaths *paths;
  StrataSettings *settings;
  StrataListing *listing;
  gboolean whole_file;
  guint hidden_remarks;   /* a bit for each class */
  StrataFunction subject; /* valid if the listing has a title */
  guint64 offset;         /* of one of its instructions */
  guint32 function;       /* STRATA_NONE if it is in no recorded stack */
  guint line;             /* that was asked for, or 0 */
  const StrataObject *object;
  StrataBinary *binary;
  GHashTable *sources; /* recorded path → StrataSourceFile, or NULL if it is missing */
  GArray *remarks;     /* StrataRemark about the listing's file, or NULL */
} StrataLister;

StrataLister *strata_lister_new (const StrataViewRequest *request, GError **error);
void strata_lister_free (StrataLister *self);
/* The two steps of strata_lister_new() that can fail for a user's mistake. */
gboolean strata_lister_choose_hidden_remarks (StrataLister *self, GError **error);
gboolean strata_lister_choose_subject (StrataLister *self, const char *const *selection, GError **error);
/* The subject's own code, then its cold parts: StrataSymbol. Empty unless it is a function with a symbol. */
GArray *strata_lister_list_parts (const StrataLister *self);
/* NULL if it is missing. The first time, a warning says so. */
const StrataSourceFile *strata_lister_get_source (StrataLister *self, const char *file);
/* Copies the row's text and bytes. */
guint32 strata_lister_add_row (StrataLister *self, StrataListingRow row);
/* Adds a line of source. */
guint32 strata_lister_add_source (StrataLister *self, const char *file, guint line);
/* Reads the compiler's options and remarks for the listing's file. */
void strata_lister_read_commentary (StrataLister *self);
/* Adds the remarks about a line of that file which the settings do not hide. */
void strata_lister_add_remarks (StrataLister *self, guint line);
/* Notes that events reached @row in the function of @position, and returns @row. */
guint32 strata_lister_claim_row (StrataLister *self, guint32 row, guint32 position);
/* Credits the rows, and marks the hot ones. */
StrataTable *strata_lister_finish (StrataLister *self, StrataRowOfPosition get_row, gpointer data,
                                   GCancellable *cancellable, GError **error);

extern const StrataRowKind strata_listing_rows;
/* Adds those of "hot", "line", "address" and "bytes" that the rows have. */
void strata_listing_add_attributes (StrataTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLister, strata_lister_free)
