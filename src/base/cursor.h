/* Reads numbers from untrusted bytes in either byte order. A read past the end gives 0 and sets has_overrun, so a
 * parser can check once, at its end. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean is_swapped; /* the bytes are not in this machine's order */
  gboolean has_overrun;
} StrataCursor;

/* Moves past @n elements of @size bytes, and returns a cursor over just those. */
static inline StrataCursor
strata_cursor_take (StrataCursor *self, guint64 n, gsize size)
{
  StrataCursor part = { self->at, 0, self->is_swapped };
  guint64 length;

  if (__builtin_mul_overflow (n, size, &length) || length > self->left)
    {
      self->left = 0;
      self->has_overrun = part.has_overrun = TRUE;
    }
  else if (length > 0)
    {
      part.left = length;
      self->at += length;
      self->left -= length;
    }
  return part;
}

#define STRATA_DEFINE_CURSOR_READ(bits)                                                                                \
  static inline guint##bits strata_cursor_read_##bits (StrataCursor *self)                                             \
  {                                                                                                                    \
    guint##bits value = 0;                                                                                             \
    StrataCursor part = strata_cursor_take (self, 1, sizeof value);                                                    \
                                                                                                                       \
    if (part.left > 0)                                                                                                 \
      memcpy (&value, part.at, sizeof value);                                                                          \
    return self->is_swapped ? GUINT##bits##_SWAP_LE_BE (value) : value;                                                \
  }

STRATA_DEFINE_CURSOR_READ (16)
STRATA_DEFINE_CURSOR_READ (32)
STRATA_DEFINE_CURSOR_READ (64)

/* The unsigned number of @size bytes at @offset. It is 0 if that lies outside, or if no integer has that size. */
static inline guint64
strata_cursor_peek (StrataCursor self, guint64 offset, gsize size)
{
  strata_cursor_take (&self, offset, 1);
  if (size == 1)
    return self.left > 0 ? *self.at : 0;
  return size == 2   ? strata_cursor_read_16 (&self)
         : size == 4 ? strata_cursor_read_32 (&self)
         : size == 8 ? strata_cursor_read_64 (&self)
                     : 0;
}

/* A copy of the text up to the next NUL or the end. Moves past both. */
static inline char *
strata_cursor_dup_text (StrataCursor *self)
{
  gsize length = self->left > 0 ? strnlen ((const char *) self->at, self->left) : 0;
  char *text = length > 0 ? g_strndup ((const char *) self->at, length) : g_strdup ("");

  strata_cursor_take (self, MIN (length + 1, self->left), 1);
  return text;
}
