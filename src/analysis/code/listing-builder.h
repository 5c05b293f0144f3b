/* What the views source and disassembly share in building a listing. */
#pragma once

#include "analysis/code/code-table-builder.h"
#include "analysis/code/listing.h"
#include "symbols/instructions.h"
#include "symbols/source-file.h"

typedef struct
{
  StrataCodeTableBuilder *builder;
  StrataPaths *paths;
  StrataSettings *settings;
  StrataListing *listing;
  gboolean whole_file;
  guint hidden_remarks;   /* a bit for each class */
  StrataFunction subject; /* valid if the listing has a title */
  guint64 offset;         /* of one of the subject's instructions */
  guint32 function;       /* STRATA_NONE if the subject is in no recorded stack */
  guint line;             /* that was asked for, or 0 */
  const StrataObject *object;
  StrataBinary *binary;
  GHashTable *sources; /* recorded path → StrataSourceFile, or NULL if it is missing */
  GArray *remarks;     /* StrataRemark about the listing's file, or NULL */
} StrataListingBuilder;

StrataListingBuilder *strata_listing_builder_new (const StrataViewRequest *request, GError **error);
void strata_listing_builder_free (StrataListingBuilder *self);
/* The subject's own code, then its cold parts: StrataSymbol. Empty unless it is a function with a symbol. */
GArray *strata_listing_builder_list_parts (const StrataListingBuilder *self);
/* Returns NULL if the file is missing, and warns of that the first time. */
const StrataSourceFile *strata_listing_builder_get_source (StrataListingBuilder *self, const char *file);
/* Copies the row's text and bytes. */
guint32 strata_listing_builder_add_row (StrataListingBuilder *self, StrataListingRow row);
/* Adds a line of source. */
guint32 strata_listing_builder_add_source (StrataListingBuilder *self, const char *file, guint line);
/* Notes that events reached @row in the function of @position, and returns @row. */
guint32 strata_listing_builder_mark_reached (StrataListingBuilder *self, guint32 row, guint32 position);
/* Credits the rows, and marks the hot ones. */
StrataTable *strata_listing_builder_finish (StrataListingBuilder *self, StrataRowOfPosition get_row, gpointer data,
                                            GCancellable *cancellable, GError **error);

#define STRATA_LISTING_SETTINGS                                                                                        \
  STRATA_SETTING_PATH_MAP, STRATA_SETTING_SOURCE_DIR, STRATA_SETTING_SCOPE, STRATA_SETTING_HOT_THRESHOLD,              \
      STRATA_SETTING_HIDE_REMARKS

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataListingBuilder, strata_listing_builder_free)
