#include "readers/gprofng/xml-elements.h"

#include "base/input.h"
#include "base/text.h"

#include <errno.h>

#define MAX_FILE_BYTES (G_GUINT64_CONSTANT (1) << 30)
#define SPACE " \t\r\n"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"
/* About 30 years, so that sums of a few times cannot overflow. */
#define MAX_SECONDS 1000000000

static char *
decode (char *text)
{
  static const struct
  {
    const char *entity;
    char character;
  } entities[] = { { "&lt;", '<' }, { "&gt;", '>' }, { "&amp;", '&' }, { "&quot;", '"' }, { "&apos;", '\'' } };
  char *out = text + strcspn (text, "%&");

  for (const char *in = out; *in != '\0';)
    {
      char character = *in;
      gsize length = 1;

      if (*in == '%' && g_ascii_isxdigit (in[1]) && g_ascii_isxdigit (in[2]) && in[3] == '%')
        {
          character = (char) (g_ascii_xdigit_value (in[1]) << 4 | g_ascii_xdigit_value (in[2]));
          length = 4;
        }
      for (guint i = 0; *in == '&' && i < G_N_ELEMENTS (entities); i++)
        if (strncmp (in, entities[i].entity, strlen (entities[i].entity)) == 0)
          {
            character = entities[i].character;
            length = strlen (entities[i].entity);
          }
      *out++ = character;
      in += length;
    }
  *out = '\0';
  return text;
}

/* @tag runs from after a "<" to before the next. Returns what follows its ">", or NULL if it is malformed. */
static char *
split_tag (char *tag, StrataXmlElement *element)
{
  char *name_end = tag + strspn (tag, NAME_CHARACTERS);
  char *next = name_end;

  element->name = tag;
  element->n_attributes = 0;
  for (next += strspn (next, SPACE); *next != '>' && *next != '/'; next += strspn (next, SPACE))
    {
      char *key_end = next + strspn (next, NAME_CHARACTERS);
      char *value_end = key_end > next && key_end[0] == '=' && key_end[1] == '"' ? strchr (key_end + 2, '"') : NULL;

      if (value_end == NULL)
        return NULL;
      *key_end = *value_end = '\0';
      if (element->n_attributes < STRATA_MAX_ATTRIBUTES)
        {
          element->keys[element->n_attributes] = next;
          element->values[element->n_attributes++] = decode (key_end + 2);
        }
      next = value_end + 1;
    }
  next += *next == '/';
  if (*next != '>' || name_end == tag)
    return NULL;
  *name_end = '\0';
  return next + 1;
}

static gboolean
read_tag (char *tag, StrataXmlElementFunc func, gpointer data)
{
  gboolean is_closing = *tag == '/';
  StrataXmlElement element;

  if (*tag == '?' || *tag == '!')
    return TRUE;

  char *text = split_tag (tag + is_closing, &element);
  if (text == NULL)
    return FALSE;

  gboolean may_have_text = !is_closing && text[-2] != '/';
  element.text = decode (g_strstrip (text));
  return (is_closing || func (&element, data)) && (may_have_text || *element.text == '\0');
}

gboolean
strata_xml_elements_read (const char *path, StrataXmlElementFunc func, gpointer data, StrataXmlDamage *damage,
                          GError **error)
{
  GBytes *bytes = strata_input_load (path, MAX_FILE_BYTES, error);
  gsize size;

  if (bytes == NULL)
    return FALSE;

  g_autofree char *text = g_bytes_unref_to_data (bytes, &size);
  *damage = (StrataXmlDamage){ size };
  if (size == 0)
    return TRUE;
  while (size > 0 && (text[size - 1] == '\0' || g_ascii_isspace (text[size - 1])))
    size--;
  text[size] = '\0';
  for (char *nul = memchr (text, '\0', size); nul != NULL; nul = memchr (nul, '\0', text + size - nul))
    *nul = ' ';

  char *tag = text + strata_text_measure_bom (text);
  damage->n_garbled = strchr ("<", tag[strspn (tag, SPACE)]) == NULL;
  for (tag = strchr (tag, '<'); tag != NULL;)
    {
      char *next = strchr (tag + 1, '<');

      if (next != NULL)
        *next = '\0';
      if (next == NULL && text[size - 1] != '>')
        damage->is_cut = TRUE;
      else if (!read_tag (tag + 1, func, data))
        damage->n_garbled++;
      tag = next;
    }
  return TRUE;
}

const char *
strata_xml_element_get (const StrataXmlElement *self, const char *key)
{
  for (guint i = 0; i < self->n_attributes; i++)
    if (strcmp (self->keys[i], key) == 0)
      return self->values[i];
  return NULL;
}

gboolean
strata_xml_element_is (const StrataXmlElement *self, const char *key, const char *value)
{
  return g_strcmp0 (strata_xml_element_get (self, key), value) == 0;
}

gboolean
strata_xml_element_get_number (const StrataXmlElement *self, const char *key, gint64 *value)
{
  const char *text = strata_xml_element_get (self, key);
  char *end;

  if (text == NULL)
    return FALSE;
  errno = 0;

  guint64 number = g_ascii_strtoull (text, &end, strpbrk (text, "xX") != NULL ? 16 : 10);
  if (errno != 0 || end == text || *end != '\0')
    return FALSE;
  *value = (gint64) number;
  return TRUE;
}

gboolean
strata_xml_element_get_time (const StrataXmlElement *self, const char *key, gint64 *value)
{
  const char *text = strata_xml_element_get (self, key);
  char *end;

  if (text == NULL || !g_ascii_isdigit (*text))
    return FALSE;

  guint64 seconds = g_ascii_strtoull (text, &end, 10);
  gint64 fraction = 0;
  end += *end == '.';
  for (guint digit = 0; digit < 9; digit++)
    fraction = 10 * fraction + (g_ascii_isdigit (*end) ? *end++ - '0' : 0);
  if (*end != '\0' || seconds > MAX_SECONDS)
    return FALSE;
  *value = (gint64) seconds * 1000000000 + fraction;
  return TRUE;
}
