#include "readers/gprofng/packet-layout.h"

static const char *const common_names[STRATA_N_COMMON] = { "TSTAMP", "THRID", "CPUID", "FRINFO" };

static gboolean
find_field (StrataPacketLayout *self, const StrataLog *log, guint type, const char *name, StrataPacketField *found)
{
  const StrataLogField *field = strata_log_find_field (log, type, name);

  if (field == NULL || field->width == 0)
    return FALSE;

  guint n_bits = 8 * field->width;
  *found = (StrataPacketField){ field->offset, 64 - n_bits, G_MAXUINT64 >> (64 - n_bits),
                                field->is_signed ? G_GUINT64_CONSTANT (1) << (n_bits - 1) : 0, log->is_big_endian };
  self->min_size = MAX (self->min_size, field->offset + field->width);
  return TRUE;
}

const char *
strata_packet_layout_find (StrataPacketLayout *self, const StrataSource *source, const StrataLog *log, guint type)
{
  const StrataLogField *text = source->text_field ? strata_log_find_field (log, type, source->text_field) : NULL;
  const char *missing = source->text_field != NULL && text == NULL ? source->text_field : NULL;

  g_assert_cmpuint (self->min_size, ==, 0);
  for (guint i = 0; i < STRATA_N_COMMON; i++)
    if (!find_field (self, log, type, common_names[i], &self->common[i]))
      missing = common_names[i];
  find_field (self, log, type, "LWPID", &self->lwp);
  for (guint i = 0; i < STRATA_MAX_SOURCE_FIELDS && source->field_names[i] != NULL; self->n_own = ++i)
    if (!find_field (self, log, type, source->field_names[i], &self->own[i]) && i < source->n_required)
      missing = source->field_names[i];
  for (guint i = 0; log->layouts[type] != NULL && i < log->layouts[type]->len; i++)
    {
      const StrataLogField *field = &g_array_index (log->layouts[type], StrataLogField, i);

      self->extent = MAX (self->extent, field->offset + field->width);
    }
  self->text_offset = text != NULL ? text->offset : G_MAXUINT;
  self->min_size = missing == NULL ? self->min_size : 0;
  return missing;
}

static inline guint64
load_word (const guint8 *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return word;
}

void
strata_packet_field_load (const StrataPacketField *self, const guint8 *const *packets, guint n_packets, gint64 *values,
                          guint stride)
{
  const StrataPacketField field = *self;

  if (field.is_big_endian)
    for (gsize i = 0; i < n_packets; i++)
      values[i * stride] =
          (gint64) (((GUINT64_FROM_BE (load_word (packets[i] + field.offset)) >> field.shift) ^ field.sign)
                    - field.sign);
  else if (field.mask == G_MAXUINT64)
    for (gsize i = 0; i < n_packets; i++)
      values[i * stride] = (gint64) GUINT64_FROM_LE (load_word (packets[i] + field.offset));
  else
    for (gsize i = 0; i < n_packets; i++)
      values[i * stride] =
          (gint64) (((GUINT64_FROM_LE (load_word (packets[i] + field.offset)) & field.mask) ^ field.sign) - field.sign);
}
