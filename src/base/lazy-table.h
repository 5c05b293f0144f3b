/* Lazy values by name. The table's lock is held only to find one, never while it is computed or freed. Any thread may
 * call these. */
#pragma once

#include "base/lazy-value.h"

typedef struct _StrataLazyTable StrataLazyTable;

StrataLazyTable *strata_lazy_table_new (void);
void strata_lazy_table_free (StrataLazyTable *self);

/* The lazy value of @key, which lasts as long as the table. @destroy is for its value. */
StrataLazyValue *strata_lazy_table_get (StrataLazyTable *self, const char *key, GDestroyNotify destroy);

/* The same for a large value, which lasts only until all who acquired it have released it. The one that was
 * acquired last is kept in any case, so that users who come one after another share it too. */
StrataLazyValue *strata_lazy_table_acquire (StrataLazyTable *self, const char *key, GDestroyNotify destroy);
void strata_lazy_table_release (StrataLazyTable *self, const char *key);
