#include "app/table-page.h"

#include "analysis/table/empty-tables.h"

#include <glib/gi18n.h>

struct _StrataTablePage
{
  StrataPage parent_instance;
};

G_DEFINE_FINAL_TYPE (StrataTablePage, strata_table_page, STRATA_TYPE_PAGE)

static void
strata_table_page_show_table (StrataPage *page, StrataTable *table)
{
  const StrataWarning *reason = table->why_empty;

  STRATA_PAGE_CLASS (strata_table_page_parent_class)->show_table (page, table);
  if (table->n_rows > 0)
    return;

  g_autoptr (GPtrArray) others = strata_table_list_warnings (table);
  g_ptr_array_remove (others, (gpointer) reason);
  strata_page_show_warnings (page, others);
  if (strata_page_get_queries (page) != strata_view_state_get_queries (strata_page_get_state (page)))
    strata_page_show_empty (page, _ ("Nothing in This Range"), NULL);
  else if (g_str_equal (reason->code, STRATA_NOTHING_KEPT))
    strata_page_show_empty (page, _ ("Nothing Passes the Filter"),
                            _ ("No event of this view is left. Remove a filter, or undo it with Ctrl+Z."));
  else
    strata_page_show_empty (page, _ ("Nothing to Show"), reason->message);
}

static void
strata_table_page_constructed (GObject *object)
{
  StrataPage *page = STRATA_PAGE (object);
  StrataTableView *table_view = strata_table_view_new (strata_page_get_state (page), strata_page_get_id (page),
                                                       _ (strata_page_get_view (page)->title));

  G_OBJECT_CLASS (strata_table_page_parent_class)->constructed (object);
  strata_page_set_content (page, GTK_WIDGET (table_view));
  strata_page_set_table_view (page, table_view);
}

static void
strata_table_page_class_init (StrataTablePageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_table_page_constructed;
  STRATA_PAGE_CLASS (klass)->show_table = strata_table_page_show_table;
}

static void
strata_table_page_init (StrataTablePage *self)
{
}
