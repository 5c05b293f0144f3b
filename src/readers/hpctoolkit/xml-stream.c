#include "readers/hpctoolkit/xml-stream.h"

#include <glib/gi18n-lib.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <math.h>

#define BLOCK_SIZE ((gsize) 256 * 1024)

struct _HpcXml
{
  const char *path;
  const HpcXmlHandlers *handlers;
  gpointer data;
  xmlParserCtxt *parser;
  const xmlChar **attributes; /* five pointers for each: name, prefix, URI, value, end of the value */
  int n_attributes;
  GString *value;
  GError *error;
};

const char *
hpc_xml_get (HpcXml *self, const char *attribute)
{
  const xmlChar **found = self->attributes;

  for (int i = 0; i < self->n_attributes; i++, found += 5)
    if (strcmp ((const char *) found[0], attribute) == 0)
      {
        g_string_truncate (self->value, 0);
        g_string_append_len (self->value, (const char *) found[3], found[4] - found[3]);
        /* When it is not to expand entities, libxml2 decodes all but this one. */
        if (memchr (self->value->str, '&', self->value->len) != NULL)
          g_string_replace (self->value, "&#38;", "&", 0);
        return self->value->str;
      }
  return NULL;
}

guint32
hpc_xml_get_number (HpcXml *self, const char *attribute)
{
  const char *text = hpc_xml_get (self, attribute);
  guint64 number = 0;

  if (text == NULL || !g_ascii_isdigit (*text))
    return STRATA_NONE;
  for (; g_ascii_isdigit (*text) && number < STRATA_NONE; text++)
    number = 10 * number + (*text - '0');
  return MIN (number, STRATA_NONE);
}

double
hpc_xml_get_real (HpcXml *self, const char *attribute)
{
  const char *text = hpc_xml_get (self, attribute);
  char *end = NULL;
  double value = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  return end != NULL && end != text && *end == '\0' ? value : NAN;
}

void
hpc_xml_stop (HpcXml *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_error_free (error);
}

static GError *
describe_damage (HpcXml *self, const char *cause, int line)
{
  g_autofree char *placed = g_strdup_printf (_ ("%s (line %d)"), cause, line);
  GError *error = NULL;

  hpc_fail_damaged (self->path, placed, &error);
  return error;
}

void
hpc_xml_fail (HpcXml *self, const char *cause)
{
  hpc_xml_stop (self, describe_damage (self, cause, xmlSAX2GetLineNumber (self->parser)));
}

static void
start_element (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int n_namespaces,
               const xmlChar **namespaces, int n_attributes, int n_defaulted, const xmlChar **attributes)
{
  HpcXml *self = data;

  self->attributes = attributes;
  self->n_attributes = n_attributes;
  if (self->error == NULL)
    self->handlers->start (self, (const char *) name, self->data);
}

static void
end_element (void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
  HpcXml *self = data;

  if (self->error == NULL)
    self->handlers->end (self, (const char *) name, self->data);
}

static void
refuse_entity (void *data, const xmlChar *name, int type, const xmlChar *public_id, const xmlChar *system_id,
               xmlChar *content)
{
  HpcXml *self = data;

  hpc_xml_fail (self, _ ("it declares an XML entity, which hpcprof never does"));
  xmlStopParser (self->parser);
}

static void
ignore_message (void *data, const char *format, ...)
{
}

static void
feed (HpcXml *self, HpcFile *file, StrataLoad *load)
{
  strata_progress_expect (load->progress, file->size);
  for (guint64 offset = 0; offset < file->size && self->error == NULL; offset += BLOCK_SIZE)
    {
      gsize size = MIN (BLOCK_SIZE, file->size - offset);
      const guint8 *block = hpc_file_peek (file, offset, size);

      if (block == NULL || g_cancellable_set_error_if_cancelled (load->cancellable, &self->error))
        break;
      xmlParseChunk (self->parser, (const char *) block, (int) size, FALSE);
      strata_progress_advance (load->progress, size);
      if (!self->parser->wellFormed)
        hpc_xml_fail (self, _ ("it is not well-formed XML"));
    }

  if (self->error != NULL)
    return;
  xmlParseChunk (self->parser, NULL, 0, TRUE);
  if (!self->parser->wellFormed || file->size == 0)
    {
      g_clear_error (&self->error);
      hpc_fail_cut (self->path, &self->error);
    }
}

gboolean
hpc_xml_parse (const char *path, const HpcXmlHandlers *handlers, gpointer data, StrataLoad *load, GError **error)
{
  xmlSAXHandler sax = { .initialized = XML_SAX2_MAGIC,
                        .startElementNs = start_element,
                        .endElementNs = end_element,
                        .entityDecl = refuse_entity,
                        .warning = ignore_message,
                        .error = ignore_message };
  g_autoptr (HpcFile) file = hpc_file_open (path, error);
  g_autoptr (GString) value = g_string_new (NULL);
  HpcXml self = { path, handlers, data, .value = value };

  if (file == NULL)
    return FALSE;
  xmlInitParser ();
  /* Errors of encoding come here, not to the parser's handlers. */
  xmlSetGenericErrorFunc (NULL, ignore_message);
  self.parser = xmlCreatePushParserCtxt (&sax, &self, NULL, 0, NULL);
  xmlCtxtUseOptions (self.parser, XML_PARSE_NONET | XML_PARSE_HUGE);
  feed (&self, file, load);
  /* libxml2 makes a document of its own to note an entity in. */
  g_clear_pointer (&self.parser->myDoc, xmlFreeDoc);
  xmlFreeParserCtxt (self.parser);

  if (self.error != NULL)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}
