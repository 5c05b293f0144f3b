/* The filter as the user built it: a time range, and chips that must all hold. Immutable. */
#pragma once

#include "analysis/query/query.h"

typedef struct
{
  char *label; /* NULL for a chip that was typed: it shows its expression */
  char *expression;
  gboolean exclude;
} StrataChip;

typedef struct
{
  StrataRange range;
  guint n_chips;
  StrataChip *chips;
} StrataFilters;

StrataFilters *strata_filters_new (void);
StrataFilters *strata_filters_ref (StrataFilters *self);
void strata_filters_unref (StrataFilters *self);

/* These return a changed copy. An @index past the end appends @chip, and a NULL @chip removes the one there. */
StrataFilters *strata_filters_with_chip (const StrataFilters *self, guint index, const StrataChip *chip);
StrataFilters *strata_filters_with_range (const StrataFilters *self, StrataRange range);

gboolean strata_filters_has_range (const StrataFilters *self);
gboolean strata_filters_is_empty (const StrataFilters *self);
/* The expression of all the chips together; "" if there are none. */
char *strata_filters_dup_expression (const StrataFilters *self);
/* "0.68–1.20 s · journal · not fsync"; "" if there are none. */
char *strata_filters_describe (const StrataFilters *self);

char *strata_chip_dup_expression (const StrataChip *self);
char *strata_chip_describe (const StrataChip *self);
char *strata_range_describe (StrataRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataFilters, strata_filters_unref)
