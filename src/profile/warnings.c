#include "profile/warnings.h"

#include "base/text.h"

#include <glib/gi18n-lib.h>

#define MAX_PER_CODE 20

struct _StrataWarnings
{
  GMutex lock;
  GPtrArray *items;
};

static void
warning_free (gpointer data)
{
  StrataWarning *warning = data;

  g_free (warning->message);
  g_free (warning);
}

StrataWarnings *
strata_warnings_new (void)
{
  StrataWarnings *self = g_new0 (StrataWarnings, 1);

  g_mutex_init (&self->lock);
  self->items = g_ptr_array_new_with_free_func (warning_free);
  return self;
}

void
strata_warnings_free (StrataWarnings *self)
{
  g_ptr_array_unref (self->items);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
strata_warnings_add (StrataWarnings *self, StrataSeverity severity, StrataKinds kinds, const char *code,
                     const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *text = strata_text_from_bytes (bytes);
  g_autofree char *message = strata_text_one_line (text);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint n_alike = 0;

  for (guint i = 0; i < self->items->len; i++)
    {
      const StrataWarning *other = g_ptr_array_index (self->items, i);

      if (g_str_equal (other->message, message))
        return;
      n_alike += other->severity == severity && g_str_equal (other->code, code);
    }
  if (n_alike > MAX_PER_CODE)
    return;

  StrataWarning warning = { severity, kinds, code, NULL };
  if (n_alike == MAX_PER_CODE)
    {
      warning.kinds = STRATA_ALL_KINDS;
      warning.message = g_strdup_printf (_ ("Further messages of the kind “%s” are left out."), code);
    }
  else
    warning.message = g_steal_pointer (&message);
  g_ptr_array_add (self->items, g_memdup2 (&warning, sizeof warning));
}

void
strata_warnings_add_copy (StrataWarnings *self, const StrataWarning *warning)
{
  strata_warnings_add (self, warning->severity, warning->kinds, warning->code, "%s", warning->message);
}

void
strata_warnings_add_all (StrataWarnings *self, StrataWarnings *others)
{
  for (guint i = 0; i < strata_warnings_get_length (others); i++)
    strata_warnings_add_copy (self, strata_warnings_get (others, i));
}

void
strata_warnings_add_those_with_code (StrataWarnings *self, StrataWarnings *others, const char *code)
{
  for (guint i = 0; i < strata_warnings_get_length (others); i++)
    if (g_str_equal (strata_warnings_get (others, i)->code, code))
      strata_warnings_add_copy (self, strata_warnings_get (others, i));
}

gboolean
strata_warnings_contain (StrataWarnings *self, const StrataWarning *warning)
{
  for (guint i = 0; i < strata_warnings_get_length (self); i++)
    if (g_str_equal (strata_warnings_get (self, i)->message, warning->message))
      return TRUE;
  return FALSE;
}

guint
strata_warnings_get_length (StrataWarnings *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->items->len;
}

const StrataWarning *
strata_warnings_get (StrataWarnings *self, guint index)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_ptr_array_index (self->items, index);
}
