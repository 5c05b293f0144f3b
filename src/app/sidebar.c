#include "app/sidebar.h"

#include "analysis/code/counted-threads.h"
#include "app/page-list.h"

#include <glib/gi18n.h>

/* A row is either a page or the heading of a section, which folds the pages below it. */

static const StrataPageInfo *
get_page (gpointer row)
{
  return g_object_get_data (row, "page");
}

static StrataSection
get_section (gpointer row)
{
  return GPOINTER_TO_UINT (g_object_get_data (row, "section"));
}

/* Views of code that few recordings need go in the section of breakdowns, which starts folded. */
static StrataSection
choose_section (const StrataPageInfo *page, const StrataProfile *profile)
{
  StrataViewUse use = page->view != NULL ? page->view->use : STRATA_VIEW_COMMON;
  gboolean is_rare =
      use == STRATA_VIEW_RARE || (use == STRATA_VIEW_COMMON_WITH_RANKS && !strata_profile_has_ranks (profile));

  return is_rare ? STRATA_SECTION_BREAKDOWN : page->section;
}

static gboolean
is_heading (gpointer row)
{
  return g_object_get_data (row, "arrow") != NULL;
}

static int
compare_rows (GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  int order = (int) get_section (a) - (int) get_section (b);

  order = order != 0 ? order : is_heading (b) - is_heading (a);
  order = order != 0 ? order : (int) get_page (b)->section - (int) get_page (a)->section;
  return order != 0 ? order : (int) (get_page (a) - get_page (b));
}

static void
set_section_open (GtkListBox *self, StrataSection section, gboolean open)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self, i)) != NULL; i++)
    if (get_section (row) == section && is_heading (row))
      {
        gtk_image_set_from_icon_name (g_object_get_data (G_OBJECT (row), "arrow"),
                                      open ? "pan-down-symbolic" : "pan-end-symbolic");
        gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_EXPANDED, open, -1);
      }
    else if (get_section (row) == section)
      gtk_widget_set_visible (GTK_WIDGET (row), open);
}

static GtkListBoxRow *
add_row (GtkListBox *self, const StrataPageInfo *page, StrataSection section, gboolean as_heading)
{
  const char *title = _ (as_heading ? strata_section_titles[section] : page->title);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "selectable", !as_heading, NULL);
  g_autofree char *name = g_strdup_printf ("strata-%s-symbolic", page->id);
  gboolean has_icon = gtk_icon_theme_has_icon (gtk_icon_theme_get_for_display (gdk_display_get_default ()), name);
  GtkWidget *icon = gtk_image_new_from_icon_name (has_icon ? name : "strata-table-symbolic");

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", title, "hexpand", TRUE, "xalign", 0.0,
                                               "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  (as_heading ? gtk_box_append : gtk_box_prepend) (GTK_BOX (box), icon);
  gtk_widget_add_css_class (GTK_WIDGET (row), as_heading ? "section" : "page");
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_object_set_data (G_OBJECT (row), "page", (gpointer) page);
  g_object_set_data (G_OBJECT (row), "section", GUINT_TO_POINTER (section));
  g_object_set_data (G_OBJECT (row), "arrow", as_heading ? icon : NULL);
  gtk_list_box_append (self, GTK_WIDGET (row));
  return row;
}

static gboolean
scroll_to_selected (GtkWidget *self, GdkFrameClock *clock, gpointer data)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (GTK_LIST_BOX (self));
  const double margin = 24;
  graphene_rect_t bounds;

  if (row == NULL || !gtk_widget_get_mapped (GTK_WIDGET (row)))
    return G_SOURCE_REMOVE;
  if (gtk_widget_get_height (GTK_WIDGET (row)) == 0 || !gtk_widget_compute_bounds (GTK_WIDGET (row), self, &bounds))
    return G_SOURCE_CONTINUE;
  gtk_adjustment_clamp_page (gtk_list_box_get_adjustment (GTK_LIST_BOX (self)), bounds.origin.y - margin,
                             bounds.origin.y + bounds.size.height + margin);
  return G_SOURCE_REMOVE;
}

static void
follow_page (GtkListBox *self, StrataViewState *state)
{
  const StrataPageInfo *page = strata_page_list_find (strata_view_state_get_spec (state)->page, NULL);
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self, 0);

  if (page == NULL)
    return;
  for (int i = 1; row != NULL && (get_page (row) != page || is_heading (row)); i++)
    row = gtk_list_box_get_row_at_index (self, i);

  StrataSection section = choose_section (page, strata_view_state_get_profile (state));
  set_section_open (self, section, TRUE);
  /* A page without data can be asked for by name, and then says why it is empty. */
  gtk_list_box_select_row (self, row != NULL ? row : add_row (self, page, section, FALSE));
  gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_selected, NULL, NULL);
}

static void
on_row_selected (StrataViewState *state, GtkListBoxRow *row)
{
  if (row != NULL && g_strcmp0 (get_page (row)->id, strata_view_state_get_spec (state)->page) != 0)
    strata_view_state_navigate (state, get_page (row)->id, NULL);
}

static void
on_row_activated (GtkListBox *self, GtkListBoxRow *row)
{
  if (!is_heading (row))
    return;

  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self, gtk_list_box_row_get_index (row) + 1);
  set_section_open (self, get_section (row), !gtk_widget_get_visible (GTK_WIDGET (first)));
}

GtkListBox *
strata_sidebar_new (StrataViewState *state)
{
  GtkListBox *self = GTK_LIST_BOX (gtk_list_box_new ());
  GArray *pages = strata_page_list ();
  StrataProfile *profile = strata_view_state_get_profile (state);
  gboolean started[STRATA_N_SECTIONS] = { [STRATA_SECTION_RUN] = TRUE };

  gtk_widget_add_css_class (GTK_WIDGET (self), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Views"), -1);
  gtk_list_box_set_selection_mode (self, GTK_SELECTION_BROWSE);
  gtk_list_box_set_sort_func (self, compare_rows, NULL, NULL);
  for (guint i = 0; i < pages->len; i++)
    {
      const StrataPageInfo *page = &g_array_index (pages, StrataPageInfo, i);
      StrataSection section = choose_section (page, profile);

      if (!strata_page_has_data (page, profile))
        continue;
      if (!started[section])
        add_row (self, page, section, TRUE);
      add_row (self, page, section, FALSE);
      started[section] = TRUE;
    }
  for (guint i = 0; i < STRATA_N_SECTIONS; i++)
    set_section_open (self, i, i != STRATA_SECTION_BREAKDOWN);
  g_signal_connect (self, "row-activated", G_CALLBACK (on_row_activated), NULL);
  g_signal_connect_object (self, "row-selected", G_CALLBACK (on_row_selected), state, G_CONNECT_SWAPPED);
  g_signal_connect_object (state, "navigated", G_CALLBACK (follow_page), self, G_CONNECT_SWAPPED);
  return self;
}

void
strata_sidebar_step (GtkListBox *sidebar, int step)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (sidebar);

  do
    {
      int index = gtk_list_box_row_get_index (row) + step;

      row = index >= 0 ? gtk_list_box_get_row_at_index (sidebar, index) : NULL;
    }
  while (row != NULL && is_heading (row));
  if (row != NULL)
    gtk_list_box_select_row (sidebar, row);
}
