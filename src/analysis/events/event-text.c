#include "analysis/events/event-text.h"

#include "analysis/query/record-filters.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/heap-size.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define FIELD(name) (self->fields[STRATA_FIELD_##name])

StrataEvent
strata_event_read (const StrataProfile *profile, const StrataEvents *events, StrataEventId id)
{
  g_autoptr (StrataChunk) loaded = NULL;
  const StrataChunk *chunk = strata_events_open_chunk (events, STRATA_EVENT_CHUNK (id), &loaded);
  StrataEvent self = { profile, events->kind };

  /* A file that is read on demand can have been cut since the id was handed out. */
  if (chunk == NULL || STRATA_EVENT_ROW (id) >= chunk->n_events)
    return self;
  self.known = events->fields;
  self.process = chunk->process;
  for (guint field = 0; field < STRATA_N_FIELDS; field++)
    self.fields[field] = strata_chunk_get (chunk, field, STRATA_EVENT_ROW (id));
  return self;
}

static gint64
get_known (const StrataEvent *self, StrataField field)
{
  return self->known & STRATA_FIELD_BIT (field) ? self->fields[field] : STRATA_NOT_RECORDED;
}

static gint64
get_nonzero (const StrataEvent *self, StrataField field)
{
  return self->fields[field] != 0 ? self->fields[field] : STRATA_NOT_RECORDED;
}

static const char *
get_category_title (const StrataEvent *self)
{
  const StrataKindInfo *kind = &strata_kinds[self->kind];
  const StrataCategory *category = strata_kind_get_category (self->kind, FIELD (CATEGORY));

  if (category != NULL)
    return _ (category->title);
  if (kind->event_title != NULL)
    return _ (kind->event_title);
  for (guint i = 0; i < self->profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (self->profile, i);

      if (metric->kind == self->kind && metric->first_category == FIELD (CATEGORY))
        return metric->title;
    }
  return _ (kind->title);
}

const char *
strata_event_get_title (const StrataEvent *self)
{
  return FIELD (CALL) != 0 ? strata_profile_get_string (self->profile, FIELD (CALL)) : get_category_title (self);
}

static guint32
get_file (const StrataEvent *self)
{
  return strata_profile_get_descriptor (self->profile, FIELD (DESCRIPTOR))->file;
}

const char *
strata_event_get_file (const StrataEvent *self)
{
  return self->kind == STRATA_KIND_IO ? strata_profile_get_file (self->profile, get_file (self))->name : NULL;
}

const char *
strata_event_get_file_label (const StrataEvent *self)
{
  if (self->kind != STRATA_KIND_IO)
    return NULL;
  return strata_file_get_label (strata_profile_get_file (self->profile, get_file (self)));
}

const char *
strata_event_get_thread (const StrataEvent *self)
{
  if (get_known (self, STRATA_FIELD_THREAD) == STRATA_NOT_RECORDED)
    return NULL;
  return strata_profile_get_thread (self->profile, FIELD (THREAD))->label;
}

const char *
strata_event_get_thread_label (const StrataEvent *self)
{
  if (get_known (self, STRATA_FIELD_THREAD) == STRATA_NOT_RECORDED)
    return NULL;
  return strata_profile_get_thread_label (self->profile, FIELD (THREAD));
}

guint32
strata_event_get_stack (const StrataEvent *self, const StrataSettings *settings)
{
  return self->fields[strata_stack_field (self->profile, settings, self->process)];
}

const StrataWait *
strata_event_get_wait (const StrataEvent *self)
{
  if (self->kind != STRATA_KIND_IO)
    return strata_waits_get_by_field (self->profile->waits, get_known (self, STRATA_FIELD_WAIT));

  const StrataWait *wait = strata_waits_find_last_within (
      self->profile->waits, FIELD (THREAD), (StrataRange){ FIELD (TIME) - FIELD (DURATION), FIELD (TIME) });
  return wait != NULL && wait->reason < STRATA_AWAITS_START ? wait : NULL;
}

static void
append_value (GString *text, StrataUnit unit, gint64 value)
{
  g_autofree char *formatted = value != 0 ? strata_format_value (unit, value) : NULL;

  if (formatted != NULL)
    g_string_append_printf (text, " · %s", formatted);
}

char *
strata_event_describe (const StrataProfile *profile, const StrataEvents *events, StrataEventId event)
{
  const StrataEvent read = strata_event_read (profile, events, event), *self = &read;
  g_autoptr (GString) text = g_string_new (strata_event_get_title (self));

  if (strata_event_get_file (self) != NULL)
    g_string_append_printf (text, " · %s", strata_event_get_file_label (self));
  if (self->kind == STRATA_KIND_IO && FIELD (CATEGORY) == STRATA_OPERATION_ERROR && FIELD (CALL) != 0)
    g_string_append_printf (text, " · %s", FIELD (ERRNO) != 0 ? g_strerror ((int) FIELD (ERRNO)) : _ ("failed"));
  /* An event that has no size is identified by its address. */
  if ((strata_kinds[self->kind].shown_fields & ~STRATA_FIELD_BIT (STRATA_FIELD_DURATION))
      == STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS))
    append_value (text, STRATA_UNIT_ADDRESS, FIELD (ADDRESS));
  append_value (text, strata_kinds[self->kind].amount_unit, FIELD (AMOUNT));
  append_value (text, STRATA_UNIT_NS, FIELD (DURATION));
  return strata_text_one_line (text->str);
}

static void
add_io_fields (const StrataEvent *self, StrataPropertyTable *properties)
{
  const StrataDescriptor *descriptor = strata_profile_get_descriptor (self->profile, FIELD (DESCRIPTOR));

  strata_property_table_add_text (properties, _ ("Operation"), get_category_title (self));
  strata_property_table_take_filter (properties,
                                     g_strdup_printf ("OP == '%s'", strata_operations[FIELD (CATEGORY)].id));
  strata_property_table_add_text (properties, _ ("Call"), strata_profile_get_string (self->profile, FIELD (CALL)));
  strata_property_table_add_text (properties, _ ("File"), strata_event_get_file (self));
  strata_property_table_set_label (properties, strata_event_get_file_label (self));
  strata_property_table_take_filter (properties, strata_file_dup_filter (self->profile, descriptor->file));
  strata_property_table_add_value (properties, _ ("Descriptor"), STRATA_UNIT_NUMBER,
                                   descriptor->fd >= 0 ? descriptor->fd : STRATA_NOT_RECORDED);
  strata_property_table_take_filter (properties, g_strdup_printf ("DESCRIPTOR == %u", (guint) FIELD (DESCRIPTOR)));
  if (FIELD (CATEGORY) <= STRATA_OPERATION_WRITE)
    strata_property_table_add_value (properties, _ ("Size"), STRATA_UNIT_BYTES, FIELD (AMOUNT));
  if (FIELD (OFFSET) > 0)
    strata_property_table_add_value (properties, _ ("Offset"), STRATA_UNIT_COUNT, FIELD (OFFSET) - 1);
  if (FIELD (ERRNO) != 0)
    strata_property_table_add (properties, _ ("Error"), g_strerror ((int) FIELD (ERRNO)), FIELD (ERRNO));
}

static void
add_other_fields (const StrataEvent *self, StrataPropertyTable *properties)
{
  strata_property_table_add_text (properties, self->kind == STRATA_KIND_CLOCK ? _ ("State") : _ ("Event"),
                                  get_category_title (self));
  if (self->kind == STRATA_KIND_CLOCK)
    strata_property_table_take_filter (properties,
                                       g_strdup_printf ("STATE == '%s'", strata_activities[FIELD (CATEGORY)].id));
  strata_property_table_add_value (
      properties, strata_kinds[self->kind].amount_unit == STRATA_UNIT_BYTES ? _ ("Size") : _ ("Weight"),
      strata_kinds[self->kind].amount_unit, get_nonzero (self, STRATA_FIELD_AMOUNT));
  strata_property_table_add_value (properties, _ ("Address"), STRATA_UNIT_ADDRESS,
                                   get_nonzero (self, STRATA_FIELD_ADDRESS));
  strata_property_table_take_filter (properties,
                                     g_strdup_printf ("ADDRESS == 0x%" G_GINT64_MODIFIER "x", FIELD (ADDRESS)));
  if (self->kind == STRATA_KIND_HEAP && !strata_profile_knows_frees (self->profile, self->process))
    {
      if (FIELD (CATEGORY) <= STRATA_HEAP_LEAKED_BLOCK)
        strata_property_table_add_text (properties, _ ("Lifetime"), _ ("not recorded"));
      return;
    }
  strata_property_table_add_value (properties, _ ("Leaked"), STRATA_UNIT_BYTES,
                                   get_nonzero (self, STRATA_FIELD_LEAKED));
  strata_property_table_add_value (properties, _ ("Lifetime"), STRATA_UNIT_NS,
                                   get_nonzero (self, STRATA_FIELD_LIFETIME));
}

void
strata_event_add_properties (const StrataEvent *self, StrataPropertyTable *properties)
{
  if (self->kind == STRATA_KIND_IO)
    add_io_fields (self, properties);
  else
    add_other_fields (self, properties);

  if (FIELD (DURATION) > 0)
    strata_property_table_add_value (properties, _ ("Start"), STRATA_UNIT_TIME, FIELD (TIME) - FIELD (DURATION));
  strata_property_table_add_value (properties, FIELD (DURATION) > 0 ? _ ("End") : _ ("Time"), STRATA_UNIT_TIME,
                                   get_known (self, STRATA_FIELD_TIME));
  strata_property_table_add_value (properties, _ ("Duration"), STRATA_UNIT_NS,
                                   get_nonzero (self, STRATA_FIELD_DURATION));
  strata_property_table_add_text (properties, _ ("Edges"), FIELD (ESTIMATED) != 0 ? _ ("estimated") : NULL);
  strata_property_table_take_filter (properties, g_strdup ("ESTIMATED == 1"));
  strata_property_table_add_text (properties, _ ("Thread"), strata_event_get_thread (self));
  strata_property_table_set_label (properties, strata_event_get_thread_label (self));
  strata_property_table_take_filter (properties, strata_thread_dup_filter (self->profile, FIELD (THREAD)));
  strata_property_table_add_text (properties, _ ("Process"),
                                  strata_profile_get_process (self->profile, self->process)->label);
  strata_property_table_set_label (properties, strata_profile_get_process_label (self->profile, self->process));
  strata_property_table_take_filter (properties, strata_process_dup_filter (self->profile, self->process));
  if (get_known (self, STRATA_FIELD_CPU) >= 0)
    strata_property_table_add_value (properties, _ ("CPU"), STRATA_UNIT_NUMBER, FIELD (CPU));
}
