/* The elements of log.xml and map.xml, one after another. These files only look like XML: they have no root, NUL
 * bytes for padding, and their own escapes, so an XML parser refuses them. */
#pragma once

#include <gio/gio.h>

#define STRATA_MAX_ATTRIBUTES 24

/* An opening or self-closed tag. The strings are decoded bytes, valid during the call. */
typedef struct
{
  const char *name;
  const char *text; /* what follows it, up to the next tag, without the space around it */
  guint n_attributes;
  const char *keys[STRATA_MAX_ATTRIBUTES];
  const char *values[STRATA_MAX_ATTRIBUTES];
} StrataElement;

typedef struct
{
  guint64 size;
  guint n_garbled; /* places that are no element */
  gboolean is_cut; /* it ends inside one */
} StrataElementDamage;

/* Returns FALSE for an element that lacks what it must have, which then counts as garbled. */
typedef gboolean (*StrataElementFunc) (const StrataElement *element, gpointer data);

/* The message of an error is just the cause. */
gboolean strata_elements_read (const char *path, StrataElementFunc func, gpointer data, StrataElementDamage *damage,
                               GError **error);

/* NULL if absent. */
const char *strata_element_get (const StrataElement *self, const char *key);
gboolean strata_element_is (const StrataElement *self, const char *key, const char *value);
/* These leave *@value alone, and return FALSE, if the attribute is absent or is no number. A time is in ns. */
gboolean strata_element_get_number (const StrataElement *self, const char *key, gint64 *value);
gboolean strata_element_get_time (const StrataElement *self, const char *key, gint64 *value);
