/* A key says what a column shows. The id, such as "delta2.i.iotime", is made from the key for users and files. Code
 * compares keys, and never takes an id apart. */
#pragma once

#include <glib.h>

typedef enum
{
  STRATA_FLAVOR_NONE,      /* the rows are not parts of call stacks, or have only one value */
  STRATA_FLAVOR_EXCLUSIVE, /* "e": the row's own cost */
  STRATA_FLAVOR_INCLUSIVE, /* "i": with the cost of all that it called */
} StrataFlavor;

/* How a value varies among threads. */
typedef enum
{
  STRATA_STATISTIC_NONE,
  STRATA_STATISTIC_IMBALANCE, /* the maximum over the mean */
  STRATA_STATISTIC_EXCESS,    /* the maximum less the mean */
  STRATA_STATISTIC_MEAN,
  STRATA_STATISTIC_DEVIATION,
  STRATA_STATISTIC_MINIMUM,
  STRATA_STATISTIC_MAXIMUM,
  STRATA_N_STATISTICS
} StrataStatistic;

/* A column's part in a comparison. */
typedef enum
{
  STRATA_ROLE_VALUE, /* of the run in question */
  STRATA_ROLE_BASELINE,
  STRATA_ROLE_CHANGE, /* the value less the baseline's */
  STRATA_ROLE_RATIO,  /* the value over the baseline's */
} StrataRole;

/* How a value varies among the repeats of a run. Such a column is shown within the cells of the column that it
 * describes. */
typedef enum
{
  STRATA_UNCERTAINTY_NONE,
  STRATA_UNCERTAINTY_SPREAD, /* the standard deviation around a mean */
  STRATA_UNCERTAINTY_LOW,    /* the ends of the 95% interval of a change */
  STRATA_UNCERTAINTY_HIGH,
} StrataUncertainty;

/* With only the name set, it is a plain column. */
typedef struct
{
  const char *name; /* a metric's id, the name of a derived metric, or a name of the view's own */
  StrataFlavor flavor;
  StrataStatistic statistic;
  StrataRole role;
  guint side; /* which baseline the role refers to, from 0 */
  StrataUncertainty uncertainty;
} StrataColumnKey;

gboolean strata_column_key_equal (const StrataColumnKey *a, const StrataColumnKey *b);
/* Whether it is the run's own value in @flavor, rather than a statistic or a comparison of that. */
gboolean strata_column_key_is_own (const StrataColumnKey *self, StrataFlavor flavor);
/* "UNCERTAINTY.ROLE.STATISTIC.FLAVOR.NAME", without the parts that it does not have. */
char *strata_column_key_dup_id (const StrataColumnKey *self);
/* Whether a user who types @text means this column: it is the id in any letter case, with any number of the leading
 * parts left out. */
gboolean strata_column_key_is_meant_by (const StrataColumnKey *self, const char *text);

/* The same column in another role, such as the change of a value against baseline @side. */
StrataColumnKey strata_column_key_with_role (const StrataColumnKey *self, StrataRole role, guint side);
/* Reads a metric as users type it, such as "totalcpu" or "e.totalcpu". The key's name points into @text. */
StrataColumnKey strata_column_key_parse_metric (const char *text);

/* The flavor that gprofng's @letter stands for, or STRATA_FLAVOR_NONE. */
StrataFlavor strata_flavor_from_letter (char letter);
/* "Self CPU Time" or "Total CPU Time"; without a flavor, just @title. */
char *strata_flavor_dup_title (StrataFlavor flavor, const char *title);
/* "Self" or "Total". */
const char *strata_flavor_get_title (StrataFlavor flavor);
