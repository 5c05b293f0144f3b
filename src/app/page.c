#include "app/page.h"

#include "analysis/catalog.h"
#include "app/options/table-tools.h"
#include "app/warning-bar.h"
#include "app/widgets.h"
#include "model/table-job.h"

#include <glib/gi18n.h>

typedef struct
{
  const StrataPageInfo *info;
  StrataViewState *state;
  const StrataView *view;
  StrataJob *job;
  StrataTable *table;
  StrataTableView *table_view;
  GStrv subject; /* of the last refresh */
  gboolean stale;
  StrataRange range;
  GPtrArray *queries; /* NULL until they are asked for */
  GtkWidget *tools;
  StrataPage *inner;
  StrataPage *outer;
  GPtrArray *own_warnings; /* they belong to its table or chart */

  AdwBin *content;
  AdwStatusPage *status;
  GtkWidget *retry;
  StrataWarningBar *warnings;
  StrataWarningBar *notes;
} StrataPagePrivate;

G_DEFINE_TYPE_WITH_PRIVATE (StrataPage, strata_page, ADW_TYPE_BIN)

enum
{
  PROP_INFO = 1,
  PROP_STATE,
};

static gboolean
takes_subject (const StrataView *view)
{
  return view != NULL && view->subject == STRATA_SUBJECT_FUNCTION;
}

static void
refresh_if_stale (StrataPage *self)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (self);
  const char *const *subject = strata_view_state_get_subject (priv->state);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (!priv->stale && (!takes_subject (priv->view) || g_strv_equal (subject, (const char *const *) priv->subject)))
    return;

  g_strfreev (priv->subject);
  priv->subject = g_strdupv ((GStrv) subject);
  priv->stale = FALSE;
  STRATA_PAGE_GET_CLASS (self)->refresh (self);
}

static void
on_query_changed (StrataPage *self)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (self);

  priv->stale = TRUE;
  g_clear_pointer (&priv->queries, g_ptr_array_unref);
  strata_job_stop (priv->job);
  /* A click within the page changes the state's subject. The page goes back to its own, so that a new query does not
   * change what it shows. */
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && priv->subject != NULL && takes_subject (priv->view))
    strata_view_state_navigate (priv->state, NULL, (const char *const *) priv->subject);
  refresh_if_stale (self);
}

static void
on_table_computed (gpointer owner, gpointer table, const GError *error)
{
  StrataPage *self = owner;
  StrataPagePrivate *priv = strata_page_get_instance_private (self);

  g_clear_pointer (&priv->table, strata_table_unref);
  if (table == NULL)
    {
      strata_page_show_error (self, error);
      return;
    }

  g_autoptr (GPtrArray) warnings = strata_table_list_warnings (table);
  priv->table = strata_table_ref (table);
  strata_page_show_warnings (self, warnings);
  STRATA_PAGE_GET_CLASS (self)->show_table (self, table);
}

static void
strata_page_real_refresh (StrataPage *self)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (self);

  if (priv->view != NULL)
    strata_table_job_start (priv->job, strata_page_get_queries (self), priv->view,
                            takes_subject (priv->view) ? (const char *const *) priv->subject : NULL);
}

static void
strata_page_real_show_table (StrataPage *self, StrataTable *table)
{
  if (strata_page_get_table_view (self) != NULL)
    strata_table_view_set_table (strata_page_get_table_view (self), table);
}

static void
strata_page_real_search (StrataPage *self, const char *text)
{
  if (strata_page_get_table_view (self) != NULL)
    strata_table_view_set_search (strata_page_get_table_view (self), text);
}

static void
strata_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (strata_page_parent_class)->map (widget);
  refresh_if_stale (STRATA_PAGE (widget));
}

/* A slow table that the user has left would keep the next page waiting. */
static void
strata_page_unmap (GtkWidget *widget)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (STRATA_PAGE (widget));

  GTK_WIDGET_CLASS (strata_page_parent_class)->unmap (widget);
  if (priv->job == NULL || !strata_job_is_running (priv->job))
    return;
  priv->stale = TRUE;
  strata_job_stop (priv->job);
}

static gboolean
strata_page_grab_focus (GtkWidget *widget)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (STRATA_PAGE (widget));

  if (priv->table_view != NULL && gtk_widget_is_visible (GTK_WIDGET (priv->table_view)))
    return gtk_widget_grab_focus (GTK_WIDGET (priv->table_view));
  return gtk_widget_child_focus (GTK_WIDGET (priv->content), GTK_DIR_TAB_FORWARD);
}

static void
strata_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  StrataPage *self = STRATA_PAGE (object);
  StrataPagePrivate *priv = strata_page_get_instance_private (self);

  if (id == PROP_INFO)
    {
      priv->info = g_value_get_pointer (value);
      priv->view = priv->info->view;
      return;
    }
  priv->state = g_value_dup_object (value);
  priv->job = strata_table_job_new (priv->state, on_table_computed, self);
  g_signal_connect_object (priv->state, "changed", G_CALLBACK (on_query_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (priv->state, "navigated", G_CALLBACK (refresh_if_stale), self, G_CONNECT_SWAPPED);
}

static void
strata_page_dispose (GObject *object)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (STRATA_PAGE (object));

  g_clear_pointer (&priv->job, strata_job_free);
  g_clear_object (&priv->tools);
  g_clear_pointer (&priv->own_warnings, g_ptr_array_unref);
  g_clear_pointer (&priv->queries, g_ptr_array_unref);
  priv->inner = priv->outer = NULL;
  G_OBJECT_CLASS (strata_page_parent_class)->dispose (object);
  g_clear_pointer (&priv->table, strata_table_unref);
  g_clear_pointer (&priv->subject, g_strfreev);
  g_clear_object (&priv->state);
}

static void
strata_page_class_init (StrataPageClass *klass)
{
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = strata_page_set_property;
  object_class->dispose = strata_page_dispose;
  GTK_WIDGET_CLASS (klass)->map = strata_page_map;
  GTK_WIDGET_CLASS (klass)->unmap = strata_page_unmap;
  GTK_WIDGET_CLASS (klass)->grab_focus = strata_page_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = strata_bin_move_focus;
  klass->refresh = strata_page_real_refresh;
  klass->show_table = strata_page_real_show_table;
  klass->search = strata_page_real_search;
  g_object_class_install_property (object_class, PROP_INFO, g_param_spec_pointer ("info", NULL, NULL, flags));
  g_object_class_install_property (object_class, PROP_STATE,
                                   g_param_spec_object ("state", NULL, NULL, STRATA_TYPE_VIEW_STATE, flags));
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_page_init (StrataPage *self)
{
  StrataPagePrivate *priv = strata_page_get_instance_private (self);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *middle = g_object_new (GTK_TYPE_BOX, "vexpand", TRUE, "homogeneous", TRUE, NULL);

  priv->stale = TRUE;
  priv->range = STRATA_ALL_TIME;
  priv->warnings = strata_warning_bar_new (STRATA_SEVERITY_WARNING, STRATA_SEVERITY_DAMAGE);
  priv->notes = strata_warning_bar_new (STRATA_SEVERITY_NOTE, STRATA_SEVERITY_NOTE);
  priv->content = ADW_BIN (adw_bin_new ());
  priv->retry = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Try Again"), "halign", GTK_ALIGN_CENTER, NULL);
  priv->status = g_object_new (ADW_TYPE_STATUS_PAGE, "child", priv->retry, "visible", FALSE, NULL);

  gtk_widget_add_css_class (priv->retry, "pill");
  gtk_widget_add_css_class (GTK_WIDGET (priv->status), "compact");
  g_signal_connect_swapped (priv->retry, "clicked", G_CALLBACK (on_query_changed), self);
  gtk_box_append (middle, GTK_WIDGET (priv->content));
  gtk_box_append (middle, GTK_WIDGET (priv->status));
  gtk_box_append (box, GTK_WIDGET (priv->warnings));
  gtk_box_append (box, GTK_WIDGET (middle));
  gtk_box_append (box, GTK_WIDGET (priv->notes));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
}

StrataPage *
strata_page_new (const StrataPageInfo *info, StrataViewState *state)
{
  return g_object_new (info->get_type (), "info", info, "state", state, NULL);
}

#define PRIVATE(self) ((StrataPagePrivate *) strata_page_get_instance_private (self))

StrataViewState *
strata_page_get_state (StrataPage *self)
{
  return PRIVATE (self)->state;
}

const char *
strata_page_get_id (StrataPage *self)
{
  return PRIVATE (self)->info->id;
}

const StrataView *
strata_page_get_view (StrataPage *self)
{
  return PRIVATE (self)->view;
}

void
strata_page_set_content (StrataPage *self, GtkWidget *content)
{
  adw_bin_set_child (PRIVATE (self)->content, content);
}

GPtrArray *
strata_page_get_queries (StrataPage *self)
{
  StrataPagePrivate *priv = PRIVATE (self);
  GPtrArray *whole = strata_view_state_get_queries (priv->state);

  if (priv->range.end >= STRATA_ALL_TIME.end)
    return whole;
  if (priv->queries == NULL)
    {
      priv->queries = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref);
      for (guint i = 0; i < whole->len; i++)
        g_ptr_array_add (priv->queries, strata_query_clip (whole->pdata[i], priv->range));
    }
  return priv->queries;
}

void
strata_page_set_range (StrataPage *self, StrataRange range)
{
  if (memcmp (&range, &PRIVATE (self)->range, sizeof range) == 0)
    return;
  PRIVATE (self)->range = range;
  on_query_changed (self);
}

void
strata_page_set_tools (StrataPage *self, GtkWidget *tools)
{
  g_clear_object (&PRIVATE (self)->tools);
  PRIVATE (self)->tools = g_object_ref_sink (tools);
}

GtkWidget *
strata_page_get_tools (StrataPage *self)
{
  return PRIVATE (self)->tools;
}

void
strata_page_set_table_view (StrataPage *self, StrataTableView *table_view)
{
  PRIVATE (self)->table_view = table_view;
  if (PRIVATE (self)->tools == NULL)
    strata_page_set_tools (self, GTK_WIDGET (strata_table_tools_new ()));
  strata_table_tools_set_table_view (STRATA_TABLE_TOOLS (PRIVATE (self)->tools), table_view);
}

static StrataPage *
get_innermost (StrataPage *self)
{
  return PRIVATE (self)->inner != NULL ? PRIVATE (self)->inner : self;
}

void
strata_page_search (StrataPage *self, const char *text)
{
  STRATA_PAGE_GET_CLASS (get_innermost (self))->search (get_innermost (self), text);
}

void
strata_page_choose_columns (StrataPage *self)
{
  if (strata_page_get_table_view (self) != NULL)
    strata_table_tools_choose_columns (STRATA_TABLE_TOOLS (strata_page_get_tools (get_innermost (self))));
}

StrataTableView *
strata_page_get_table_view (StrataPage *self)
{
  return PRIVATE (get_innermost (self))->table_view;
}

StrataTable *
strata_page_get_table (StrataPage *self)
{
  return PRIVATE (get_innermost (self))->table;
}

static gboolean
has_same_message (gconstpointer a, gconstpointer b)
{
  return g_str_equal (((const StrataWarning *) a)->message, ((const StrataWarning *) b)->message);
}

static int
compare_severities (gconstpointer a, gconstpointer b)
{
  return (int) (*(StrataWarning *const *) b)->severity - (int) (*(StrataWarning *const *) a)->severity;
}

/* A page and the page within it mostly have the same warnings, so they share the outer one's bars. */
static void
update_bars (StrataPage *self)
{
  StrataPagePrivate *priv = PRIVATE (self);
  const GPtrArray *lists[] = { priv->own_warnings, priv->inner != NULL ? PRIVATE (priv->inner)->own_warnings : NULL };
  g_autoptr (GPtrArray) all = g_ptr_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (guint j = 0; lists[i] != NULL && j < lists[i]->len; j++)
      if (i == 0 || !g_ptr_array_find_with_equal_func (all, lists[i]->pdata[j], has_same_message, NULL))
        g_ptr_array_add (all, lists[i]->pdata[j]);
  g_ptr_array_sort (all, compare_severities);
  strata_warning_bar_set_warnings (priv->warnings, all);
  strata_warning_bar_set_warnings (priv->notes, all);
}

void
strata_page_set_inner (StrataPage *self, StrataPage *inner)
{
  PRIVATE (self)->inner = inner;
  PRIVATE (inner)->outer = self;
  update_bars (self);
}

void
strata_page_show_warnings (StrataPage *self, GPtrArray *warnings)
{
  StrataPagePrivate *priv = PRIVATE (self);

  g_clear_pointer (&priv->own_warnings, g_ptr_array_unref);
  priv->own_warnings = warnings != NULL ? g_ptr_array_ref (warnings) : NULL;
  update_bars (priv->outer != NULL ? priv->outer : self);
  strata_widget_show_alone (priv->content);
}

static void
show_status (StrataPage *self, const char *icon, const char *title, const char *description, gboolean can_retry)
{
  StrataPagePrivate *priv = PRIVATE (self);
  g_autofree char *markup = g_markup_escape_text (description != NULL ? description : "", -1);

  g_object_set (priv->status, "icon-name", icon, "title", title, "description", markup, NULL);
  gtk_widget_set_visible (priv->retry, can_retry);
  strata_widget_show_alone (priv->status);
}

void
strata_page_show_error (StrataPage *self, const GError *error)
{
  strata_page_show_warnings (self, NULL);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_status (self, "process-stop-symbolic", _ ("Cancelled"), NULL, TRUE);
  else
    show_status (self, "dialog-warning-symbolic", _ ("Cannot Show This View"), error->message,
                 !g_error_matches (error, STRATA_ERROR, STRATA_ERROR_USAGE));
}

void
strata_page_show_empty (StrataPage *self, const char *title, const char *description)
{
  show_status (self, "edit-find-symbolic", title, description, FALSE);
}

StrataChart *
strata_page_dup_chart (StrataPage *self, StrataViewport *viewport)
{
  return STRATA_PAGE_GET_CLASS (self)->dup_chart != NULL ? STRATA_PAGE_GET_CLASS (self)->dup_chart (self, viewport)
                                                         : NULL;
}

StrataSortedTable *
strata_page_get_sorted_table (StrataPage *self)
{
  StrataTableView *table_view = strata_page_get_table_view (self);

  return table_view != NULL ? strata_table_view_get_sorted_table (table_view) : NULL;
}

gboolean
strata_page_has_data (const StrataPageInfo *info, const StrataProfile *profile)
{
  return info->has_data != NULL ? info->has_data (profile) : strata_view_has_data (info->view, profile);
}

gboolean
strata_page_has_setting (const StrataPageInfo *info, StrataSetting setting)
{
  const StrataSetting *of_all =
      STRATA_SETTING_LIST (STRATA_SETTING_HIDE_IDLE, STRATA_SETTING_COMPARE, STRATA_SETTING_MODE);
  const StrataSetting *of_code =
      STRATA_SETTING_LIST (STRATA_SETTING_INLINE, STRATA_SETTING_NAMES, STRATA_SETTING_LIBRARY_SUFFIX,
                           STRATA_SETTING_HIDE_LIBRARY, STRATA_SETTING_FOLD);

  if (strata_setting_is_in (setting, of_all) || strata_setting_is_in (setting, info->settings))
    return TRUE;
  return info->view != NULL
         && (strata_setting_is_in (setting, info->view->settings)
             || (info->view->section == STRATA_SECTION_CODE && strata_setting_is_in (setting, of_code)));
}
