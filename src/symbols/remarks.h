/* What GCC did to the code and what it could not do, from the files that -fsave-optimization-record writes. */
#pragma once

#include "profile/kinds.h"
#include "symbols/debug-info.h"

#define STRATA_REMARKS_OPTION "-fsave-optimization-record"

typedef enum
{
  STRATA_REMARK_VECTORIZED,
  STRATA_REMARK_NOT_VECTORIZED,
  STRATA_REMARK_INLINED,
  STRATA_REMARK_NOT_INLINED,
  STRATA_REMARK_LOOP,
  STRATA_REMARK_OTHER,
  STRATA_N_REMARK_CLASSES
} StrataRemarkClass;

extern const StrataTerm strata_remark_classes[STRATA_N_REMARK_CLASSES];

typedef struct
{
  StrataRemarkClass kind;
  guint line;
  char *message;
} StrataRemark;

/* The record of @unit that was written last, in or below one of @folders (NULL-terminated); or NULL. */
char *strata_remarks_find (const StrataUnitInfo *unit, const char *const *folders);
/* The StrataRemark about @file, which is a path as in the unit's debug information. They are in the order of their
 * lines, without repeats. The error's message is just the cause. */
GArray *strata_remarks_read (const char *record, const StrataUnitInfo *unit, const char *file, GError **error);
