/* A collector traces the C library's calls by putting functions of its own in their place. This finds the frames of
 * such wrappers, and the functions that they stand for. */
#pragma once

#include "profile/profile.h"

typedef struct
{
  guint32 object;      /* that has the real function */
  const char *name;    /* of that function; NULL if it is not known */
  const char *symbol;  /* the wrapper's own, or NULL */
  gboolean has_offset; /* FALSE if the object's file is not at hand */
  guint64 offset;      /* of the real function */
} StrataWrapper;

/* Frame → StrataWrapper. The strings last as long as the profile. */
GHashTable *strata_find_wrappers (StrataProfile *profile);
/* The C library's function that a wrapper with this symbol stands for, or NULL. The result is interned. This is for
 * names in saved views, which come without a profile. */
const char *strata_get_wrapped_name (const char *symbol);
/* Whether what this object does beneath a wrapper is part of the traced call, rather than a cost of the collector. */
gboolean strata_counts_with_call (const StrataObject *object);
