#include "app/name-picker.h"

#include "analysis/table/view.h"
#include "base/text.h"
#include "model/selection.h"

#include <glib/gi18n.h>

#define HEIGHT 250
#define ID_KEY "id"
#define ROW_KEY "row"

struct _StrataNamePicker
{
  AdwBin parent_instance;
  GtkEditable *entry;
  gboolean picks_first;
  GtkListBox *list;
  GArray *terms;
  const char *kind;
  StrataNameIndex *index;
  StrataJob *job;
  gboolean picks_when_found; /* Return came before the names did */
};

G_DEFINE_FINAL_TYPE (StrataNamePicker, strata_name_picker, ADW_TYPE_BIN)

static guint picked_signal;

static void
pick (StrataNamePicker *self, GtkListBoxRow *item)
{
  g_autoptr (GObject) kept = g_object_ref (G_OBJECT (item));

  g_signal_emit (self, picked_signal, 0, g_object_get_data (kept, ID_KEY), g_object_get_data (kept, ROW_KEY));
}

static GObject *
add_item (StrataNamePicker *self, const char *name, const char *note)
{
  g_autofree char *line = strata_text_one_line (name);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *item = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", note, "css-classes",
                                     (const char *[]){ "dim-label", "numeric", NULL }, NULL));
  gtk_accessible_update_property (GTK_ACCESSIBLE (item), GTK_ACCESSIBLE_PROPERTY_LABEL, line, -1);
  gtk_list_box_append (self->list, item);
  return G_OBJECT (item);
}

static char *
dup_text (StrataNamePicker *self)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
}

/* A term whose title is just what was typed comes before those that only contain it. */
static void
add_terms (StrataNamePicker *self)
{
  g_autofree char *text = dup_text (self), *folded = g_utf8_casefold (text, -1);

  for (int wants_equal = TRUE; wants_equal >= FALSE; wants_equal--)
    for (guint i = 0; self->terms != NULL && i < self->terms->len; i++)
      {
        const StrataTerm *term = &g_array_index (self->terms, StrataTerm, i);
        g_autofree char *title = g_utf8_casefold (_ (term->title), -1);
        gboolean is_equal = g_str_equal (title, folded) || g_str_equal (term->id, folded);

        if (wants_equal ? is_equal : !is_equal && (strstr (title, folded) != NULL || strstr (term->id, folded) != NULL))
          g_object_set_data (add_item (self, _ (term->title), self->kind), ID_KEY, (gpointer) term->id);
      }
}

/* A function goes by its Total, which is what a filter on it keeps. */
static char *
format_cost (const StrataTable *table, guint row)
{
  StrataColumnKey key = { table->sort->key.name, STRATA_FLAVOR_INCLUSIVE };
  const StrataColumn *total = strata_table_find_keyed_column (table, &key);

  return strata_table_format_cell (table, total != NULL ? total : table->sort, row);
}

static void
on_found (gpointer owner, gpointer result, const GError *error)
{
  StrataNamePicker *self = owner;
  const GPtrArray *rows = result;
  GtkListBoxRow *first;

  while ((first = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (first));
  add_terms (self);
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      StrataSelection *row = rows->pdata[i];
      g_autofree char *value = row->table->sort != NULL ? format_cost (row->table, row->row) : NULL;
      g_autofree char *note =
          self->kind != NULL ? g_strjoin (" · ", _ (row->table->view->title), value, NULL) : g_strdup (value);

      g_object_set_data_full (add_item (self, row->title, note), ROW_KEY, strata_selection_ref (row),
                              (GDestroyNotify) strata_selection_unref);
    }
  gtk_adjustment_set_value (gtk_list_box_get_adjustment (self->list), 0);
  first = self->picks_first ? gtk_list_box_get_row_at_index (self->list, 0) : NULL;
  gtk_list_box_select_row (self->list, first);
  if (self->picks_when_found && first != NULL)
    pick (self, first);
  self->picks_when_found = FALSE;
}

static void
search (StrataNamePicker *self)
{
  g_autofree char *text = dup_text (self);

  self->picks_when_found = FALSE;
  gtk_list_box_unselect_all (self->list);
  strata_job_stop (self->job);
  if (self->index != NULL)
    strata_name_job_start (self->job, self->index, text);
  else
    on_found (self, NULL, NULL);
}

static void
move (StrataNamePicker *self, int step)
{
  GtkListBoxRow *selected = gtk_list_box_get_selected_row (self->list);
  GtkListBoxRow *next = gtk_list_box_get_row_at_index (
      self->list, selected != NULL ? MAX (gtk_list_box_row_get_index (selected) + step, 0) : 0);
  graphene_rect_t bounds;

  if (next == NULL)
    return;
  gtk_list_box_select_row (self->list, next);
  if (gtk_widget_compute_bounds (GTK_WIDGET (next), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_list_box_get_adjustment (self->list), bounds.origin.y,
                               bounds.origin.y + bounds.size.height);
}

static gboolean
on_key (StrataNamePicker *self, guint key)
{
  GtkListBoxRow *selected = gtk_list_box_get_selected_row (self->list);
  gboolean is_return = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;

  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    move (self, key == GDK_KEY_Down ? 1 : -1);
  else if (is_return && selected != NULL)
    pick (self, selected);
  else if (is_return && self->picks_first)
    self->picks_when_found = strata_job_is_running (self->job);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
strata_name_picker_dispose (GObject *object)
{
  StrataNamePicker *self = STRATA_NAME_PICKER (object);

  g_clear_pointer (&self->job, strata_job_free);
  g_clear_pointer (&self->index, strata_name_index_unref);
  g_clear_pointer (&self->terms, g_array_unref);
  G_OBJECT_CLASS (strata_name_picker_parent_class)->dispose (object);
}

static void
strata_name_picker_class_init (StrataNamePickerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = strata_name_picker_dispose;
  picked_signal = g_signal_new ("picked", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
strata_name_picker_init (StrataNamePicker *self)
{
  self->job = strata_name_job_new (on_found, self);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "css-classes", (const char *[]){ "names", NULL }, NULL);
  gtk_list_box_set_placeholder (self->list,
                                g_object_new (GTK_TYPE_LABEL, "label", _ ("No names match"), "vexpand", TRUE,
                                              "css-classes", (const char *[]){ "dim-label", NULL }, NULL));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Names"), -1);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (pick), self);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "height-request", HEIGHT, "focusable", FALSE, NULL));
}

StrataNamePicker *
strata_name_picker_new (GtkEditable *entry, gboolean picks_first)
{
  StrataNamePicker *self = g_object_new (strata_name_picker_get_type (), NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->entry = entry;
  self->picks_first = picks_first;
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_key), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (entry, "changed", G_CALLBACK (search), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (entry), keys);
  return self;
}

void
strata_name_picker_set_names (StrataNamePicker *self, GArray *terms, const char *kind, StrataNameIndex *index)
{
  g_clear_pointer (&self->terms, g_array_unref);
  g_clear_pointer (&self->index, strata_name_index_unref);
  self->terms = terms != NULL ? g_array_ref (terms) : NULL;
  self->kind = kind;
  self->index = index;
  self->picks_when_found = FALSE;
  on_found (self, NULL, NULL);
  search (self);
}
