#include "app/code/opcodes-page.h"

#include "base/text.h"
#include "model/table-job.h"

#include <glib/gi18n.h>

struct _StrataOpcodesPage
{
  StrataPage parent_instance;
  GtkCheckButton *only_function;
  GtkLabel *label;
  StrataJob *job;
};

G_DEFINE_FINAL_TYPE (StrataOpcodesPage, strata_opcodes_page, STRATA_TYPE_PAGE)

static void
on_computed (gpointer page, gpointer table, const GError *error)
{
  g_autoptr (GPtrArray) warnings = table != NULL ? strata_table_list_warnings (table) : NULL;

  if (table == NULL)
    {
      strata_page_show_error (page, error);
      return;
    }
  strata_page_show_warnings (page, warnings);
  strata_table_view_set_table (strata_page_get_table_view (page), table);
}

static void
strata_opcodes_page_refresh (StrataPage *page)
{
  StrataOpcodesPage *self = STRATA_OPCODES_PAGE (page);
  const char *const *subject = strata_view_state_get_subject (strata_page_get_state (page));
  g_autofree char *name = *subject != NULL ? strata_text_one_line (subject[g_strv_length ((GStrv) subject) - 1]) : NULL;
  g_autofree char *text = name != NULL ? g_strdup_printf (_ ("Only the function of “%s”"), name)
                                       : g_strdup (_ ("Only one function: select it in another view first"));

  gtk_label_set_text (self->label, text);
  gtk_widget_set_sensitive (GTK_WIDGET (self->only_function), name != NULL);
  strata_table_job_start (self->job, strata_page_get_queries (page), strata_page_get_view (page),
                          gtk_check_button_get_active (self->only_function) ? subject : NULL);
}

static void
strata_opcodes_page_constructed (GObject *object)
{
  StrataOpcodesPage *self = STRATA_OPCODES_PAGE (object);
  StrataPage *page = STRATA_PAGE (object);
  StrataTableView *table_view = strata_table_view_new (strata_page_get_state (page), strata_page_get_id (page),
                                                       _ (strata_page_get_view (page)->title));
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  G_OBJECT_CLASS (strata_opcodes_page_parent_class)->constructed (object);
  self->job = strata_table_job_new (strata_page_get_state (page), on_computed, self);
  self->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "xalign", 0.0, NULL);
  self->only_function = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", self->label, "margin-start", 6, "margin-top", 3,
                                      "margin-bottom", 3, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->only_function), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Only One Function"), -1);
  g_signal_connect_swapped (self->only_function, "toggled", G_CALLBACK (strata_opcodes_page_refresh), self);
  gtk_box_append (box, GTK_WIDGET (self->only_function));
  gtk_box_append (box, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (box, GTK_WIDGET (table_view));
  strata_page_set_content (page, GTK_WIDGET (box));
  strata_page_set_table_view (page, table_view);
}

static void
strata_opcodes_page_dispose (GObject *object)
{
  g_clear_pointer (&STRATA_OPCODES_PAGE (object)->job, strata_job_free);
  G_OBJECT_CLASS (strata_opcodes_page_parent_class)->dispose (object);
}

static void
strata_opcodes_page_class_init (StrataOpcodesPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = strata_opcodes_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = strata_opcodes_page_dispose;
  STRATA_PAGE_CLASS (klass)->refresh = strata_opcodes_page_refresh;
}

static void
strata_opcodes_page_init (StrataOpcodesPage *self)
{
}
