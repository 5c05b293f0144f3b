/* Adds the compiler's options and remarks to a listing. */
#pragma once

#include "analysis/code/listing-builder.h"

/* Reads the compiler's options and remarks for the listing's file. */
void strata_listing_builder_read_remarks (StrataListingBuilder *self);
/* Adds the remarks about a line of that file, except those that the settings hide. */
void strata_listing_builder_add_remarks (StrataListingBuilder *self, guint line);
