#include "app/code/listing-page.h"

#include "analysis/catalog.h"
#include "app/code/listing-view.h"
#include "app/dialogs.h"
#include "base/text.h"
#include "symbols/remarks.h"
#include "symbols/source-file.h"

#include <glib/gi18n.h>

struct _StrataListingPage
{
  StrataPage parent_instance;
  GtkWidget *content;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkDropDown *metrics;
  GtkToggleButton *whole_file;
  GtkMenuButton *remarks;
  GtkWidget *finder;
  StrataListingView *view;
  GSimpleActionGroup *remark_actions;
  char *metric;        /* the id of the column that the user chose, or NULL */
  char *shown_subject; /* the subject of the listing on screen */
  gboolean refocus;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (StrataListingPage, strata_listing_page, STRATA_TYPE_PAGE)

static StrataViewState *
get_state (StrataListingPage *self)
{
  return strata_page_get_state (STRATA_PAGE (self));
}

static const StrataAnnotations *
get_annotations (StrataListingPage *self)
{
  return strata_listing_view_get_annotations (self->view);
}

static void
on_row_changed (StrataListingPage *self)
{
  const StrataAnnotations *annotations = get_annotations (self);
  guint row = strata_listing_view_get_row (self->view);

  if (annotations != NULL && row < annotations->n_rows)
    strata_view_state_select (get_state (self),
                              strata_selection_new_row (annotations->table, annotations->table_rows[row]));
}

/* A call leads to its callee, and anything else to the same place in the other listing. */
static void
on_row_activated (StrataListingPage *self)
{
  const StrataAnnotations *annotations = get_annotations (self);
  guint row = strata_listing_view_get_row (self->view);
  gboolean is_source = strata_page_get_view (STRATA_PAGE (self)) == &strata_source_view;

  if (annotations == NULL || row >= annotations->n_rows
      || (is_source
          && !strata_view_has_data (&strata_disassembly_view, strata_view_state_get_profile (get_state (self)))))
    return;

  const char *callee = strata_listing_get_row (annotations->listing, row)->callee;
  g_autofree char *location =
      callee != NULL ? g_strdup (callee) : strata_table_dup_location (annotations->table, annotations->table_rows[row]);
  strata_view_state_navigate (get_state (self), is_source || callee != NULL ? "disassembly" : "source",
                              (const char *[]){ location, NULL });
}

static void
step_to_hot_line (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StrataListingPage *self = STRATA_LISTING_PAGE (widget);
  guint row = strata_annotations_find_hot_row (get_annotations (self), strata_listing_view_get_row (self->view),
                                               g_str_equal (action, "listing.next-hot") ? 1 : -1);

  strata_listing_view_go_to (self->view, row);
}

/* Puts @value first in a list, or takes it out. */
static void
edit_list (StrataListingPage *self, StrataSetting setting, const char *value, gboolean add)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (add)
    g_ptr_array_add (values, (gpointer) value);
  for (const char *const *old = strata_settings_get_values (strata_view_state_get_settings (get_state (self)), setting);
       *old != NULL; old++)
    if (!g_str_equal (*old, value))
      g_ptr_array_add (values, (gpointer) *old);
  strata_view_state_set_setting (get_state (self), setting, (const char *const *) values->pdata);
}

static void
on_folder_chosen (GtkWidget *owner, const char *path, gpointer data)
{
  edit_list (STRATA_LISTING_PAGE (owner), STRATA_SETTING_SOURCE_DIR, path, TRUE);
}

static void
on_file_chosen (GtkWidget *owner, const char *path, gpointer data)
{
  const char *recorded = get_annotations (STRATA_LISTING_PAGE (owner))->listing->file;
  g_autofree char *map = recorded != NULL ? strata_source_infer_path_map (recorded, path) : NULL;

  if (map != NULL)
    edit_list (STRATA_LISTING_PAGE (owner), STRATA_SETTING_PATH_MAP, map, TRUE);
}

static void
find_source (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_str_equal (action, "listing.choose-folder"))
    strata_choose_path (widget, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Choose a Source Folder"), NULL,
                        on_folder_chosen, NULL);
  else
    strata_choose_path (widget, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Locate the Source File"), NULL, on_file_chosen, NULL);
}

static void
on_remarks_toggled (GSimpleAction *action, GVariant *shown, gpointer self)
{
  edit_list (self, STRATA_SETTING_HIDE_REMARKS, g_action_get_name (G_ACTION (action)), !g_variant_get_boolean (shown));
}

static void
on_scope_toggled (StrataListingPage *self)
{
  const char *scope = gtk_toggle_button_get_active (self->whole_file) ? "file" : "function";

  if (!strata_settings_has (strata_view_state_get_settings (get_state (self)), STRATA_SETTING_SCOPE, scope))
    strata_view_state_set_setting (get_state (self), STRATA_SETTING_SCOPE, (const char *[]){ scope, NULL });
}

static void
show_heading (StrataListingPage *self, const StrataListing *listing)
{
  const StrataSettings *settings = strata_view_state_get_settings (get_state (self));
  g_autofree char *title = strata_text_one_line (listing->title != NULL ? listing->title : "");
  g_autofree char *file = listing->file != NULL ? g_filename_display_basename (listing->file) : NULL;
  g_autofree char *origin =
      g_strjoin (" · ", file != NULL ? file : listing->object, file != NULL ? listing->object : NULL, NULL);
  g_autofree char *subtitle = strata_text_one_line (origin);

  g_object_set (self->title, "label", title, "tooltip-text", title, NULL);
  g_object_set (self->subtitle, "label", subtitle, "tooltip-text", listing->found, NULL);
  gtk_toggle_button_set_active (self->whole_file, strata_settings_has (settings, STRATA_SETTING_SCOPE, "file"));
  gtk_widget_set_visible (self->finder, listing->lacks_source);
  gtk_widget_set_visible (GTK_WIDGET (self->remarks), listing->has_remarks);
  for (guint i = 0; i < STRATA_N_REMARK_CLASSES; i++)
    g_simple_action_set_state (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->remark_actions), strata_remark_classes[i].id)),
        g_variant_new_boolean (
            !strata_settings_has (settings, STRATA_SETTING_HIDE_REMARKS, strata_remark_classes[i].id)));
}

static void
show_metrics (StrataListingPage *self, const StrataAnnotations *annotations)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (guint i = 0; i < annotations->metrics->len; i++)
    gtk_string_list_take (titles, strata_annotations_dup_metric_title (annotations, i));
  self->updating = TRUE;
  g_object_set (self->metrics, "model", titles, "selected", annotations->metric, "visible",
                annotations->metrics->len > 0, NULL);
  self->updating = FALSE;
}

static void
annotate (StrataListingPage *self, StrataTable *table)
{
  StrataAnnotations *annotations = strata_annotations_new (table, self->metric);
  gboolean has_hot_row = strata_annotations_find_hot_row (annotations, 0, 1) != G_MAXUINT;

  strata_listing_view_set_annotations (self->view, annotations, self->refocus);
  self->refocus = FALSE;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "listing.next-hot", has_hot_row);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "listing.previous-hot", has_hot_row);
}

static void
on_metric_chosen (StrataListingPage *self)
{
  const StrataAnnotations *annotations = get_annotations (self);
  guint chosen = gtk_drop_down_get_selected (self->metrics);

  if (self->updating || annotations == NULL || chosen >= annotations->metrics->len)
    return;
  g_free (self->metric);
  self->metric = g_strdup (((StrataColumn *) annotations->metrics->pdata[chosen])->id);
  annotate (self, annotations->table);
}

static void
strata_listing_page_refresh (StrataPage *page)
{
  StrataListingPage *self = STRATA_LISTING_PAGE (page);
  g_autofree char *before = self->shown_subject;

  self->shown_subject = g_strjoinv ("\n", (GStrv) strata_view_state_get_subject (get_state (self)));
  self->refocus |= g_strcmp0 (before, self->shown_subject) != 0;
  STRATA_PAGE_CLASS (strata_listing_page_parent_class)->refresh (page);
}

static void
strata_listing_page_show_table (StrataPage *page, StrataTable *table)
{
  StrataListingPage *self = STRATA_LISTING_PAGE (page);

  /* The keys should work at once for a user who came here from another page, but the sidebar keeps its focus. */
  if (self->refocus && (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_widget_grab_focus (GTK_WIDGET (self->view));
  annotate (self, table);

  const StrataAnnotations *annotations = get_annotations (self);
  show_heading (self, annotations->listing);
  show_metrics (self, annotations);
  if (annotations->listing->title == NULL)
    strata_page_show_empty (page, _ ("Nothing to Show"), _ ("No event with a stack passes the filter."));
  else if (annotations->n_rows == 0 && !annotations->listing->lacks_source)
    strata_page_show_empty (page, _ ("No Code to Show"), _ ("Double-click another function in any view."));
}

static void
strata_listing_page_search (StrataPage *page, const char *text)
{
  strata_listing_view_search (STRATA_LISTING_PAGE (page)->view, text);
}

static void
strata_listing_page_finalize (GObject *object)
{
  StrataListingPage *self = STRATA_LISTING_PAGE (object);

  g_object_unref (self->remark_actions);
  g_free (self->metric);
  g_free (self->shown_subject);
  G_OBJECT_CLASS (strata_listing_page_parent_class)->finalize (object);
}

static void
strata_listing_page_class_init (StrataListingPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = strata_listing_page_finalize;
  STRATA_PAGE_CLASS (klass)->refresh = strata_listing_page_refresh;
  STRATA_PAGE_CLASS (klass)->show_table = strata_listing_page_show_table;
  STRATA_PAGE_CLASS (klass)->search = strata_listing_page_search;

  g_type_ensure (STRATA_TYPE_LISTING_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/strata/listing-page.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, content);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, title);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, subtitle);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, metrics);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, remarks);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, finder);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, view);
  gtk_widget_class_bind_template_child (widget_class, StrataListingPage, whole_file);
  gtk_widget_class_bind_template_callback (widget_class, on_scope_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_metric_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_row_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_install_action (widget_class, "listing.next-hot", NULL, step_to_hot_line);
  gtk_widget_class_install_action (widget_class, "listing.previous-hot", NULL, step_to_hot_line);
  gtk_widget_class_install_action (widget_class, "listing.choose-folder", NULL, find_source);
  gtk_widget_class_install_action (widget_class, "listing.locate-file", NULL, find_source);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_n, 0, "listing.next-hot", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_p, 0, "listing.previous-hot", NULL);
}

static void
strata_listing_page_init (StrataListingPage *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  strata_page_set_content (STRATA_PAGE (self), self->content);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "listing.next-hot", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "listing.previous-hot", FALSE);

  self->remark_actions = g_simple_action_group_new ();
  for (guint i = 0; i < STRATA_N_REMARK_CLASSES; i++)
    {
      GActionEntry entry = { strata_remark_classes[i].id, .state = "true", .change_state = on_remarks_toggled };
      g_autofree char *action = g_strconcat ("remarks.", entry.name, NULL);

      g_action_map_add_action_entries (G_ACTION_MAP (self->remark_actions), &entry, 1, self);
      g_menu_append (menu, _ (strata_remark_classes[i].title), action);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "remarks", G_ACTION_GROUP (self->remark_actions));
  gtk_menu_button_set_menu_model (self->remarks, G_MENU_MODEL (menu));
}
