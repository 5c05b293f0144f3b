/* Streams the elements of an XML file. It loads nothing else, expands no entity, and has no limit on depth. */
#pragma once

#include "readers/common/reader.h"
#include "readers/hpctoolkit/file.h"

typedef struct _HpcXml HpcXml;

typedef struct
{
  void (*start) (HpcXml *xml, const char *element, gpointer data);
  void (*end) (HpcXml *xml, const char *element, gpointer data);
} HpcXmlHandlers;

gboolean hpc_xml_parse (const char *path, const HpcXmlHandlers *handlers, gpointer data, StrataLoad *load,
                        GError **error);

/* For the handlers. */

/* An attribute of the element that has just started, or NULL. Valid until the next of these calls. */
const char *hpc_xml_get (HpcXml *self, const char *attribute);
/* The whole number that an attribute starts with, or STRATA_NONE. */
guint32 hpc_xml_get_number (HpcXml *self, const char *attribute);
/* NAN unless the attribute is a number. */
double hpc_xml_get_real (HpcXml *self, const char *attribute);
/* These end the parse. The first takes @error. */
void hpc_xml_stop (HpcXml *self, GError *error);
void hpc_xml_fail (HpcXml *self, const char *cause);
