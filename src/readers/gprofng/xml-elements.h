/* Reads the elements of log.xml and map.xml, one after another. These files only look like XML: they have no root, NUL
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
} StrataXmlElement;

typedef struct
{
  guint64 size;
  guint n_garbled; /* stretches of text that are not an element */
  gboolean is_cut; /* the file ends inside an element */
} StrataXmlDamage;

/* Returns FALSE for an element that lacks what it must have, which then counts as garbled. */
typedef gboolean (*StrataXmlElementFunc) (const StrataXmlElement *element, gpointer data);

/* Calls @func for each element. An error's message is just the cause, without the file's name. */
gboolean strata_xml_elements_read (const char *path, StrataXmlElementFunc func, gpointer data, StrataXmlDamage *damage,
                                   GError **error);

/* NULL if absent. */
const char *strata_xml_element_get (const StrataXmlElement *self, const char *key);
gboolean strata_xml_element_is (const StrataXmlElement *self, const char *key, const char *value);
/* These leave *@value alone, and return FALSE, if the attribute is absent or is not a number. A time is in ns. */
gboolean strata_xml_element_get_number (const StrataXmlElement *self, const char *key, gint64 *value);
gboolean strata_xml_element_get_time (const StrataXmlElement *self, const char *key, gint64 *value);
