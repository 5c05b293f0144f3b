#include "app/charts/range-tabs.h"

#include "analysis/views/list.h"
#include "app/charts/flame-page.h"
#include "app/switcher.h"
#include "app/table-page.h"
#include "app/widgets.h"

#include <glib/gi18n.h>

#define LEAST_HEIGHT 110

G_DECLARE_FINAL_TYPE (StrataRangeTabs, strata_range_tabs, STRATA, RANGE_TABS, GtkBox)

struct _StrataRangeTabs
{
  GtkBox parent_instance;
  StrataPage *outer;
  StrataViewState *state;
  StrataSwitcher *switcher;
  GtkLabel *range;
  AdwBin *tools_slot;
  GtkBox *pages;
  const StrataPageInfo *info;
  StrataPage *page;
  guint follow_source;
};

G_DEFINE_FINAL_TYPE (StrataRangeTabs, strata_range_tabs, GTK_TYPE_BOX)

static gboolean
has_only_locks (const StrataProfile *profile)
{
  return strata_view_has_data (&strata_locks_view, profile) && !strata_view_has_data (&strata_waits_view, profile);
}

/* The ids are also those under which the tables keep their columns. The last tab is the only place of its view. */
static const StrataPageInfo tabs[] = {
  { "timeline-functions", strata_table_page_get_type, N_ ("Functions"), .view = &strata_functions_view },
  { "timeline-flame", strata_flame_page_get_type, N_ ("Flame Graph"), .has_data = strata_flame_page_has_data },
  { "timeline-files", strata_table_page_get_type, N_ ("Files"), .view = &strata_files_view },
  { "timeline-waits", strata_table_page_get_type, N_ ("Waits"), .view = &strata_waits_view },
  { "timeline-locks", strata_table_page_get_type, N_ ("Locks"), .has_data = has_only_locks,
    .view = &strata_locks_view },
  { "overview", strata_table_page_get_type, N_ ("Overview"), .view = &strata_overview_view },
};

static void
show_range (StrataRangeTabs *self)
{
  StrataRange picked = strata_view_state_get_picked_time (self->state);
  gboolean is_picked = strata_view_state_has_picked_time (self->state);
  g_autofree char *range = is_picked ? strata_range_describe (picked) : NULL;

  gtk_label_set_text (self->range, is_picked ? range : _ ("Drag in the lanes to narrow"));
  gtk_widget_set_css_classes (GTK_WIDGET (self->range),
                              (const char *[]){ "numeric", is_picked ? "accent" : "dim-label", NULL });
  strata_page_set_range (self->page, picked);
}

/* A table that is being computed is left to finish, or a steady drag would show none. */
static gboolean
follow_when_free (gpointer data)
{
  StrataRangeTabs *self = data;

  self->follow_source = 0;
  if (!strata_job_group_is_busy (strata_view_state_get_jobs (self->state)))
    show_range (self);
  return G_SOURCE_REMOVE;
}

/* This waits until the window is idle, so that the drag and the last table are painted first. */
static void
schedule_following (StrataRangeTabs *self)
{
  if (self->follow_source == 0 && self->page != NULL)
    self->follow_source = g_idle_add (follow_when_free, self);
}

static void
show_tab (StrataRangeTabs *self, const StrataPageInfo *wanted)
{
  g_autoptr (GPtrArray) offered = g_ptr_array_new ();
  GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (self->pages));

  for (const StrataPageInfo *tab = tabs; tab < tabs + G_N_ELEMENTS (tabs); tab++)
    if (tab == wanted || strata_page_has_data (tab, strata_view_state_get_profile (self->state)))
      g_ptr_array_add (offered, (gpointer) tab);
  if (offered->len == 0)
    g_ptr_array_add (offered, (gpointer) tabs);
  self->info = wanted != NULL ? wanted : offered->pdata[0];
  while (page != NULL && strata_page_get_id (STRATA_PAGE (page)) != self->info->id)
    page = gtk_widget_get_next_sibling (page);
  if (page == NULL)
    {
      page = GTK_WIDGET (strata_page_new (self->info, self->state));
      gtk_widget_set_visible (page, FALSE);
      gtk_box_append (self->pages, page);
    }
  self->page = STRATA_PAGE (page);
  strata_page_set_inner (self->outer, self->page);
  show_range (self);
  strata_widget_show_alone (page);
  adw_bin_set_child (self->tools_slot, strata_page_get_tools (self->page));
  strata_switcher_set_pages (self->switcher, offered, offered->len, NULL, self->info);
}

static const StrataPageInfo *
find_tab (const char *id)
{
  for (guint i = 0; id != NULL && i < G_N_ELEMENTS (tabs); i++)
    if (g_ascii_strcasecmp (tabs[i].id, id) == 0)
      return &tabs[i];
  return NULL;
}

/* A tab can be asked for as if it were a page. */
static void
follow_spec (StrataRangeTabs *self)
{
  const StrataViewSpec *spec = strata_view_state_get_spec (self->state);

  show_tab (self, find_tab (spec->page) != NULL ? find_tab (spec->page) : find_tab (spec->tab));
}

static void
on_switched (StrataRangeTabs *self, const StrataPageInfo *info)
{
  StrataViewSpec *spec = strata_view_state_get_spec (self->state);

  g_free (spec->tab);
  spec->tab = g_strdup (info->id);
  strata_view_state_navigate (self->state, strata_page_get_id (self->outer), NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->page));
}

static void
strata_range_tabs_dispose (GObject *object)
{
  StrataRangeTabs *self = STRATA_RANGE_TABS (object);

  self->page = NULL;
  g_clear_handle_id (&self->follow_source, g_source_remove);
  G_OBJECT_CLASS (strata_range_tabs_parent_class)->dispose (object);
}

static void
strata_range_tabs_class_init (StrataRangeTabsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_range_tabs_dispose;
}

static void
strata_range_tabs_init (StrataRangeTabs *self)
{
  GtkBox *bar = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "toolbar", "view-bar", NULL }, NULL);

  self->switcher = strata_switcher_new (_ ("Tables of the Range"));
  self->range = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->tools_slot = ADW_BIN (adw_bin_new ());
  self->pages = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "vexpand", TRUE, "height-request", LEAST_HEIGHT, NULL);
  gtk_box_append (bar, GTK_WIDGET (self->switcher));
  gtk_box_append (bar, GTK_WIDGET (self->range));
  gtk_box_append (bar, GTK_WIDGET (self->tools_slot));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (bar));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->pages));
  g_signal_connect_swapped (self->switcher, "switched", G_CALLBACK (on_switched), self);
}

GtkWidget *
strata_range_tabs_new (StrataPage *page)
{
  StrataRangeTabs *self = g_object_new (strata_range_tabs_get_type (), "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->outer = page;
  self->state = strata_page_get_state (page);
  g_signal_connect_object (self->state, "navigated", G_CALLBACK (follow_spec), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->state, "grown", G_CALLBACK (follow_spec), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->state, "picked-time-changed", G_CALLBACK (schedule_following), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (strata_view_state_get_jobs (self->state), "changed", G_CALLBACK (schedule_following), self,
                           G_CONNECT_SWAPPED);
  follow_spec (self);
  return GTK_WIDGET (self);
}
