/* A recorder traces the C library's calls by putting functions of its own in their place. This finds the frames of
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
/* The C library's function that a recorder's function with this symbol stands for, or NULL. The result is interned. */
const char *strata_get_wrapped_name (const char *symbol);
/* Whether what this object does beneath a wrapper is part of the call. Strata's recorder counts tracing with the call,
 * and only by chance has a stack of it. gprofng's collector has a cost of its own. */
gboolean strata_counts_with_call (const StrataObject *object);
