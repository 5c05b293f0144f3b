#include "analysis/filter/lexer.h"

#include "analysis/filter/operators.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

gboolean
filter_source_fail (FilterSource *self, const char *at, const char *format, ...)
{
  va_list arguments;

  if (self->error != NULL)
    return FALSE;
  va_start (arguments, format);
  g_autofree char *bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *text = strata_text_from_bytes (bytes);
  g_autofree char *line = strata_text_one_line (text);
  self->column = 1;
  for (const char *p = self->text; p < at; p++)
    self->column += (*p & 0xc0) != 0x80;
  g_set_error (&self->error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("Column %u of the filter: %s"), self->column, line);
  return FALSE;
}

void
filter_source_caution (FilterSource *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (self->caution == NULL)
    self->caution = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

void
filter_source_clear (FilterSource *self)
{
  g_clear_pointer (&self->edits, g_array_unref);
  g_clear_error (&self->error);
  g_clear_pointer (&self->caution, g_free);
}

static const char *
skip_spaces (const char *p)
{
  while (g_ascii_isspace (*p))
    p++;
  return p;
}

static const char *
skip_word (const char *p)
{
  while (g_ascii_isalnum (*p) || *p == '_' || (guchar) *p >= 0x80)
    p++;
  return p;
}

/* Returns 0 if no unit follows; otherwise moves *@end past it. */
static guint64
read_unit (const char **end)
{
  const char *start = skip_spaces (*end), *after = skip_word (start);
  g_autofree char *symbol = g_strndup (start, after - start);
  gint64 size =
      MAX (strata_unit_parse_multiple (STRATA_UNIT_NS, symbol), strata_unit_parse_multiple (STRATA_UNIT_BYTES, symbol));

  if (size > 0)
    *end = after;
  return size;
}

/* Rounds to the nearest whole unit, in integers so that a time keeps its nanoseconds. */
static guint64
scale_fraction (const char *digits, const char *end, guint64 scale)
{
  guint64 doubled = 0;

  while (end > digits)
    doubled = (doubled + 2 * scale * (*--end - '0')) / 10;
  return (doubled + 1) / 2;
}

static gboolean
read_number (FilterSource *source, FilterToken *token)
{
  const char *point = token->start + strspn (token->start, "0123456789");
  const char *digits = point + (*point == '.');
  const char *digits_end = digits + strspn (digits, "0123456789");

  token->end = digits_end;
  guint64 scale = read_unit (&token->end);
  if (scale == 0 && *point == '.')
    return filter_source_fail (source, token->start, _ ("A fraction needs a unit, as in 1.5s or 0.5MiB."));

  char *end;
  errno = 0;
  token->number = g_ascii_strtoull (token->start, &end, scale == 0 ? 0 : 10);
  if (errno == ERANGE || !g_uint64_checked_mul (&token->number, token->number, MAX (scale, 1))
      || !g_uint64_checked_add (&token->number, token->number, scale_fraction (digits, digits_end, scale)))
    return filter_source_fail (source, token->start, _ ("This number does not fit in 64 bits."));
  if (scale == 0)
    token->end = end;
  if (skip_word (token->end) != token->end)
    return filter_source_fail (source, token->start,
                               _ ("“%.*s” is not a number. The units are ns, us, ms, s, min, h, B, KiB, MiB, GiB, "
                                  "TiB, kB, MB, GB and TB."),
                               (int) (skip_word (token->end) - token->start), token->start);
  return TRUE;
}

static gboolean
read_string (FilterSource *source, FilterToken *token)
{
  char quote = *token->start;
  const char *p = token->start + 1;

  for (; *p != quote; p++)
    if (*p == '\0')
      return filter_source_fail (source, token->start, _ ("This quotation mark is never closed."));
    else if (quote == '\'' && *p == '\\' && p[1] != '\0')
      p++;
  token->end = p + 1;
  return TRUE;
}

static gboolean
read_symbol (FilterSource *source, FilterToken *token)
{
  token->end = token->start + (strchr ("()?:,!", *token->start) != NULL);
  for (guint i = 0; i < FILTER_N_OPERATORS; i++)
    if (strncmp (token->start, filter_operators[i].symbol, strlen (filter_operators[i].symbol)) == 0)
      token->end = MAX (token->end, token->start + strlen (filter_operators[i].symbol));

  if (token->end > token->start)
    return TRUE;
  if (*token->start == '=')
    return filter_source_fail (source, token->start, _ ("Write “==” to compare."));
  return filter_source_fail (source, token->start, _ ("“%c” has no meaning here."), *token->start);
}

FilterToken
filter_token_read (FilterSource *source, const char *from)
{
  const char *start = skip_spaces (from);
  FilterToken token = { FILTER_TOKEN_END, start, start };

  if (*start == '\0' || source->error != NULL)
    return token;
  if (g_ascii_isdigit (*start) || (*start == '.' && g_ascii_isdigit (start[1])))
    token.type = read_number (source, &token) ? FILTER_TOKEN_NUMBER : FILTER_TOKEN_END;
  else if (*start == '"' || *start == '\'')
    token.type = read_string (source, &token) ? FILTER_TOKEN_STRING : FILTER_TOKEN_END;
  else if (skip_word (start) != start)
    token = (FilterToken){ FILTER_TOKEN_WORD, start, skip_word (start) };
  else
    token.type = read_symbol (source, &token) ? FILTER_TOKEN_SYMBOL : FILTER_TOKEN_END;
  return token;
}

gboolean
filter_token_is (const FilterToken *self, const char *text)
{
  gsize length = self->end - self->start;

  return (self->type == FILTER_TOKEN_WORD || self->type == FILTER_TOKEN_SYMBOL) && strlen (text) == length
         && g_ascii_strncasecmp (self->start, text, length) == 0;
}

/* The reverse of strata_text_quote(). A backslash before anything else stands for itself. */
static char *
unescape (const char *p, const char *end)
{
  GString *text = g_string_new (NULL);

  for (; p < end; p++)
    if (p[0] == '\\' && (p[1] == '\\' || p[1] == '\''))
      g_string_append_c (text, *++p);
    else if (p[0] == '\\' && (p[1] == 'n' || p[1] == 't'))
      g_string_append_c (text, *++p == 'n' ? '\n' : '\t');
    else if (p[0] == '\\' && p[1] == 'x' && g_ascii_isxdigit (p[2]) && g_ascii_isxdigit (p[3]))
      {
        g_string_append_c (text, (char) (g_ascii_xdigit_value (p[2]) << 4 | g_ascii_xdigit_value (p[3])));
        p += 3;
      }
    else
      g_string_append_c (text, *p);
  return g_string_free (text, FALSE);
}

char *
filter_token_dup_text (const FilterToken *self)
{
  gsize quote = self->type == FILTER_TOKEN_STRING;
  const char *start = self->start + quote, *end = self->end - quote;
  g_autofree char *bytes = quote && *self->start == '\'' ? unescape (start, end) : g_strndup (start, end - start);

  /* The profile's names were converted in the same way, so bytes that are not UTF-8 still match. */
  return strata_text_from_bytes (bytes);
}
