#include "readers/gprofng/log.h"

#define MIN_BLOCK_SIZE 65536
#define MAX_BLOCK_SIZE (1 << 20)

typedef struct
{
  StrataLog *log;
  GArray *layout; /* the one that fields belong to */
} Parser;

static const char *
keep (StrataLog *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

static void
keep_value (StrataLog *self, const char *key, const char *value)
{
  if (!g_hash_table_contains (self->values, key))
    g_hash_table_insert (self->values, (gpointer) keep (self, key), (gpointer) keep (self, value));
}

static void
keep_values (StrataLog *self, const char *prefix, const StrataXmlElement *element)
{
  for (guint i = 0; i < element->n_attributes; i++)
    {
      g_autofree char *key = g_strconcat (prefix, ".", element->keys[i], NULL);

      keep_value (self, key, element->values[i]);
    }
}

static gboolean
read_profile (StrataLog *self, const StrataXmlElement *element)
{
  const char *name = strata_xml_element_get (element, "name");
  StrataLogCounter counter = { keep (self, strata_xml_element_get (element, "hwcname")) };

  if (name == NULL)
    return FALSE;
  keep_value (self, name, "");
  keep_values (self, name, element);
  if (!g_str_equal (name, "hwcounter"))
    return TRUE;
  if (counter.name == NULL || !strata_xml_element_get_number (element, "tag", &counter.tag))
    return FALSE;
  g_array_append_val (self->counters, counter);
  return TRUE;
}

static gboolean
read_layout (Parser *parser, const StrataXmlElement *element)
{
  gint64 type = -1;

  parser->layout = NULL;
  if (!strata_xml_element_get_number (element, "kind", &type) || type < 0)
    return FALSE;
  if (type < STRATA_N_PACKET_TYPES && parser->log->layouts[type] == NULL)
    parser->layout = parser->log->layouts[type] = g_array_new (FALSE, FALSE, sizeof (StrataLogField));
  return TRUE;
}

static gboolean
read_field (Parser *parser, const StrataXmlElement *element)
{
  static const StrataLogField types[] = {
    { "INT32", 0, 4, TRUE }, { "UINT32", 0, 4 }, { "INT64", 0, 8, TRUE }, { "UINT64", 0, 8 }, { "STRING", 0, 0 },
  };
  const char *name = keep (parser->log, strata_xml_element_get (element, "name"));
  gint64 offset = -1;

  if (name == NULL || !strata_xml_element_get_number (element, "offset", &offset) || offset < 4 || offset > G_MAXUINT16)
    return FALSE;
  for (guint i = 0; parser->layout != NULL && i < G_N_ELEMENTS (types); i++)
    if (strata_xml_element_is (element, "type", types[i].name))
      g_array_append_vals (parser->layout, &(StrataLogField){ name, offset, types[i].width, types[i].is_signed }, 1);
  return TRUE;
}

static const struct
{
  const char *name;
  StrataMarkKind kind;
  const char *text_key; /* NULL: the element's own text, and no time */
  const char *id_key;
  gboolean is_absolute;
} mark_types[] = {
  { "sample", STRATA_MARK_SAMPLE, "label", "id" },
  { "pause", STRATA_MARK_PAUSE, "name", "" },
  { "resume", STRATA_MARK_RESUME, "name", "" },
  { "desc_start", STRATA_MARK_SPAWN, "variant", "" },
  { "exec_start", STRATA_MARK_SPAWN, "variant", "" },
  { "gc_start", STRATA_MARK_GC_START, "name", "", TRUE },
  { "gc_end", STRATA_MARK_GC_END, "name", "", TRUE },
  { "jthread_start", STRATA_MARK_THREAD_START, "name", "tid", TRUE },
  { "jthread_end", STRATA_MARK_THREAD_END, "name", "tid", TRUE },
  { "cerror", STRATA_MARK_ERROR, NULL, "id" },
  { "cwarn", STRATA_MARK_WARNING, NULL, "id" },
  { "comment", STRATA_MARK_COMMENT, NULL, "id" },
};

static gboolean
read_mark (StrataLog *self, const char *kind, const StrataXmlElement *element)
{
  for (guint i = 0; i < G_N_ELEMENTS (mark_types); i++)
    if (g_str_equal (kind, mark_types[i].name))
      {
        const char *text_key = mark_types[i].text_key;
        StrataMark mark = {
          .kind = mark_types[i].kind,
          .text = keep (self, text_key != NULL ? strata_xml_element_get (element, text_key) : element->text),
          .group = keep (self, strata_xml_element_get (element, "grpname")),
          .parent_group = keep (self, strata_xml_element_get (element, "prntname")),
        };

        if (text_key != NULL && !strata_xml_element_get_time (element, "tstamp", &mark.time))
          return FALSE;
        if (mark_types[i].is_absolute)
          mark.time -= self->origin;
        strata_xml_element_get_number (element, mark_types[i].id_key, &mark.id);
        g_array_append_val (self->marks, mark);
      }
  return TRUE;
}

static void
name_last_child (StrataLog *self, const char *message)
{
  for (guint i = self->marks->len; i-- > 0;)
    if (g_array_index (self->marks, StrataMark, i).kind == STRATA_MARK_SPAWN)
      {
        g_array_index (self->marks, StrataMark, i).id = g_ascii_strtoll (message + strlen ("pid="), NULL, 10);
        return;
      }
}

static gboolean
read_event (StrataLog *self, const StrataXmlElement *element)
{
  const char *kind = strata_xml_element_get (element, "kind");
  const char *variant = strata_xml_element_get (element, "variant");
  const char *message = strata_xml_element_get (element, "msg");
  gint64 time = 0;
  gboolean has_time = strata_xml_element_get_time (element, "tstamp", &time);

  if (kind == NULL)
    return FALSE;
  if (g_str_equal (kind, "run"))
    {
      keep_values (self, "run", element);
      if (self->origin < 0 && has_time)
        self->origin = time;
      return has_time && self->origin == time;
    }
  if (g_str_equal (kind, "exit"))
    {
      keep_values (self, "exit", element);
      self->exited = TRUE;
    }
  if (g_str_has_prefix (kind, "exec_"))
    self->executed = g_str_equal (kind, "exec_start") && (variant == NULL || strstr (variant, "spawn") == NULL);
  if (g_str_has_prefix (kind, "exec_") || g_str_equal (kind, "sample"))
    self->end = MAX (self->end, time);
  if (g_str_equal (kind, "desc_started") && message != NULL && g_str_has_prefix (message, "pid="))
    name_last_child (self, message);
  return read_mark (self, kind, element);
}

static gboolean
read_element (const StrataXmlElement *element, gpointer data)
{
  Parser *parser = data;
  StrataLog *self = parser->log;

  if (g_str_equal (element->name, "field"))
    return read_field (parser, element);
  if (g_str_equal (element->name, "event"))
    return read_event (self, element);
  if (g_str_equal (element->name, "profpckt"))
    return read_layout (parser, element);
  if (g_str_equal (element->name, "profile"))
    return read_profile (self, element);
  self->n_cpus += g_str_equal (element->name, "cpu");
  keep_values (self, element->name, element);
  if (*element->text != '\0')
    keep_value (self, element->name, element->text);
  return TRUE;
}

static void
describe_machine (StrataLog *self)
{
  const char *arch = strata_log_get (self, "system.arch");
  gboolean is_sparc = arch != NULL && (g_str_has_prefix (arch, "sparc") || g_str_has_prefix (arch, "sun4"));
  gint64 page_size = strata_log_get_number (self, "system.pagesz", 0);

  self->is_big_endian = strata_log_get_number (self, "system.bigendian", is_sparc) != 0;
  self->word_size = strata_log_get_number (self, "process.wsize", 64) == 32 ? 4 : 8;
  self->block_size = MIN_BLOCK_SIZE;
  if (page_size > MIN_BLOCK_SIZE && page_size <= MAX_BLOCK_SIZE && (page_size & (page_size - 1)) == 0)
    self->block_size = page_size;
}

StrataLog *
strata_log_read (const char *directory, GError **error)
{
  g_autoptr (StrataLog) self = g_new0 (StrataLog, 1);
  g_autofree char *path = g_build_filename (directory, "log.xml", NULL);
  g_autofree char *launcher_path = g_build_filename (directory, "warnings.xml", NULL);
  Parser parser = { self };

  self->strings = g_string_chunk_new (1024);
  self->values = g_hash_table_new (g_str_hash, g_str_equal);
  self->marks = g_array_new (FALSE, FALSE, sizeof (StrataMark));
  self->counters = g_array_new (FALSE, FALSE, sizeof (StrataLogCounter));
  self->origin = -1;
  if (!strata_xml_elements_read (path, read_element, &parser, &self->damage, error))
    return NULL;
  strata_xml_elements_read (launcher_path, read_element, &parser, &(StrataXmlDamage){ 0 }, NULL);
  describe_machine (self);
  return g_steal_pointer (&self);
}

void
strata_log_free (StrataLog *self)
{
  for (guint type = 0; type < STRATA_N_PACKET_TYPES; type++)
    g_clear_pointer (&self->layouts[type], g_array_unref);
  g_array_unref (self->counters);
  g_array_unref (self->marks);
  g_hash_table_unref (self->values);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const char *
strata_log_get (const StrataLog *self, const char *key)
{
  return g_hash_table_lookup (self->values, key);
}

gint64
strata_log_get_number (const StrataLog *self, const char *key, gint64 fallback)
{
  const char *text = strata_log_get (self, key);
  gint64 value = fallback;

  /* The bounds leave room to multiply by a thousand. */
  if (text != NULL)
    g_ascii_string_to_signed (text, 10, -(G_GINT64_CONSTANT (1) << 40), G_GINT64_CONSTANT (1) << 40, &value, NULL);
  return value;
}

const StrataLogField *
strata_log_find_field (const StrataLog *self, guint type, const char *name)
{
  g_assert_cmpuint (type, <, STRATA_N_PACKET_TYPES);
  for (guint i = 0; self->layouts[type] != NULL && i < self->layouts[type]->len; i++)
    if (g_str_equal (g_array_index (self->layouts[type], StrataLogField, i).name, name))
      return &g_array_index (self->layouts[type], StrataLogField, i);
  return NULL;
}
