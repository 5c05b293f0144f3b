/* The state that the handlers of experiment.xml's elements share. */
#pragma once

#include "readers/hpctoolkit/database.h"
#include "readers/hpctoolkit/v3-header.h"
#include "readers/hpctoolkit/xml-stream.h"

typedef struct
{
  guint32 context;
  const char *file; /* the file of those of its descendants that name none */
} HpcOpenNode;

typedef struct
{
  HpcDatabase *database;
  HpcExperiment *experiment;
  GArray *metrics;     /* HpcDeclaredMetric */
  GHashTable *objects; /* these three: id → index + 1, or name */
  GHashTable *files;
  GHashTable *procedures;
  GHashTable *entry_points; /* the names of the procedures that stand for where a thread starts */
  GArray *open;             /* HpcOpenNode, from the root down */
  gboolean has_metric_table;
  gboolean has_tree;
} HpcParse;

typedef struct
{
  const char *name;
  void (*start) (HpcParse *self, HpcXml *xml, int detail);
  int detail;
} HpcElement;

/* An attribute as an interned string. */
static inline const char *
hpc_parse_get_text (HpcParse *self, HpcXml *xml, const char *attribute, const char *fallback)
{
  const char *text = hpc_xml_get (xml, attribute);

  return strata_profile_intern (self->database->profile, text != NULL ? text : fallback);
}
