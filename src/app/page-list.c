#include "app/page-list.h"

#include "analysis/catalog.h"
#include "analysis/code/counted-threads.h"
#include "app/charts/pages.h"
#include "app/code/pages.h"
#include "app/summary/summary-page.h"
#include "app/table-page.h"
#include "base/choice.h"

#include <glib/gi18n.h>

static const StrataPageInfo *const groups[] = { strata_summary_pages, strata_chart_pages, strata_code_pages };

/* The index of the page of @view, or the length if there is none. */
static guint
find_index (GArray *pages, const StrataView *view)
{
  guint index = view != NULL ? 0 : pages->len;

  while (index < pages->len && g_array_index (pages, StrataPageInfo, index).view != view)
    index++;
  return index;
}

static void
add_own_page (GArray *pages, const StrataPageInfo *own)
{
  guint index = find_index (pages, own->view);

  if (index < pages->len)
    {
      StrataPageInfo *page = &g_array_index (pages, StrataPageInfo, index);

      page->get_type = own->get_type;

      page->searchable = own->searchable;
      return;
    }

  index = find_index (pages, own->before);
  if (index == pages->len)
    while (index > 0 && g_array_index (pages, StrataPageInfo, index - 1).section > own->section)
      index--;
  g_array_insert_vals (pages, index, own, 1);
}

GArray *
strata_page_list (void)
{
  static GArray *pages;

  if (pages != NULL)
    return pages;
  pages = g_array_new (FALSE, FALSE, sizeof (StrataPageInfo));
  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    {
      StrataPageInfo page = { (*view)->id,      strata_table_page_get_type, (*view)->title,
                              (*view)->section, .searchable = TRUE,         .view = *view };

      g_array_append_val (pages, page);
    }
  for (guint group = 0; group < G_N_ELEMENTS (groups); group++)
    for (const StrataPageInfo *own = groups[group]; own->id != NULL || own->view != NULL; own++)
      add_own_page (pages, own);
  return pages;
}

const StrataPageInfo *
strata_page_list_find (const char *id, GError **error)
{
  GArray *pages = strata_page_list ();
  g_autofree const StrataPageInfo **table = g_new0 (const StrataPageInfo *, pages->len + 1);

  for (guint i = 0; i < pages->len; i++)
    table[i] = &g_array_index (pages, StrataPageInfo, i);

  return strata_choice_find (table, id, _ ("There is no view “%s”. The views are: %s."), error);
}

const StrataPageInfo *
strata_page_get_host (const StrataPageInfo *info)
{
  /* A view without a page is part of the page before it. */
  while (info->get_type == NULL)
    info--;
  return info;
}

const StrataPageInfo *
strata_page_list_get_current (StrataViewState *state)
{
  const char *id = strata_view_state_get_spec (state)->page;
  const StrataPageInfo *info = id != NULL ? strata_page_list_find (id, NULL) : NULL;

  return info != NULL ? strata_page_get_host (info) : NULL;
}

static StrataViewUse
get_use (const StrataPageInfo *info)
{
  return info->view != NULL ? info->view->use : STRATA_VIEW_COMMON;
}

StrataSection
strata_page_get_section (const StrataPageInfo *info, const StrataProfile *profile)
{
  return get_use (info) == STRATA_VIEW_COMMON_WITH_RANKS && strata_profile_has_ranks (profile) ? STRATA_SECTION_RANKS
                                                                                               : info->section;
}

gboolean
strata_page_is_rare (const StrataPageInfo *info, const StrataProfile *profile)
{
  return get_use (info) != STRATA_VIEW_COMMON && strata_page_get_section (info, profile) == info->section;
}

GPtrArray *
strata_page_list_section (StrataSection section, const StrataProfile *profile, const StrataPageInfo *also)
{
  GArray *all = strata_page_list ();
  GPtrArray *pages = g_ptr_array_new ();

  for (int is_late = FALSE; is_late <= TRUE; is_late++)
    for (guint i = 0; i < all->len; i++)
      {
        const StrataPageInfo *info = &g_array_index (all, StrataPageInfo, i);

        if (strata_page_get_section (info, profile) == section && (get_use (info) != STRATA_VIEW_COMMON) == is_late
            && (info == also || (info->get_type != NULL && strata_page_has_data (info, profile))))
          g_ptr_array_add (pages, (gpointer) info);
      }
  return pages;
}
