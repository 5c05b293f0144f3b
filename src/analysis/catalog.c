#include "analysis/catalog.h"

#include "base/choice.h"

#include <glib/gi18n-lib.h>

#define VIEW_ADDRESS(name) &strata_##name##_view,

static gpointer
list_views (gpointer unused)
{
  static const StrataView *const all[] = { &strata_summary_view, STRATA_FOR_EACH_VIEW (VIEW_ADDRESS) };
  GPtrArray *views = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (guint section = 0; section < STRATA_N_SECTIONS; section++)
    for (guint i = 0; i < G_N_ELEMENTS (all); i++)
      if (all[i]->section == section)
        g_ptr_array_add (views, (gpointer) all[i]);
  return g_ptr_array_free (views, FALSE);
}

const StrataView *const *
strata_views (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, list_views, NULL);
}

const StrataView *
strata_view_find (const char *id, GError **error)
{
  return strata_choice_find (strata_views (), id, _ ("There is no view “%s”. The views are: %s."), error);
}
