#include "app/table/line-selection.h"

struct _StrataLineSelection
{
  GObject parent_instance;
  GListModel *lines;
  GtkBitset *selected;
};

static GType
get_item_type (GListModel *model)
{
  return g_list_model_get_item_type (STRATA_LINE_SELECTION (model)->lines);
}

static guint
get_n_items (GListModel *model)
{
  return g_list_model_get_n_items (STRATA_LINE_SELECTION (model)->lines);
}

static gpointer
get_item (GListModel *model, guint position)
{
  return g_list_model_get_item (STRATA_LINE_SELECTION (model)->lines, position);
}

static void
list_model_init (GListModelInterface *iface)
{
  *iface = (GListModelInterface){ iface->g_iface, get_item_type, get_n_items, get_item };
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains (STRATA_LINE_SELECTION (model)->selected, position);
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  return gtk_bitset_copy (STRATA_LINE_SELECTION (model)->selected);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  StrataLineSelection *self = STRATA_LINE_SELECTION (model);
  g_autoptr (GtkBitset) changes = gtk_bitset_copy (selected);

  gtk_bitset_difference (changes, self->selected);
  gtk_bitset_intersect (changes, mask);
  gtk_bitset_remove_range_closed (changes, get_n_items (G_LIST_MODEL (self)), G_MAXUINT);
  gtk_bitset_difference (self->selected, changes);
  if (!gtk_bitset_is_empty (changes))
    gtk_selection_model_selection_changed (model, gtk_bitset_get_minimum (changes),
                                           gtk_bitset_get_maximum (changes) - gtk_bitset_get_minimum (changes) + 1);
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->get_selection_in_range = get_selection_in_range;
  iface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (StrataLineSelection, strata_line_selection, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL, selection_model_init))

static void
strata_line_selection_finalize (GObject *object)
{
  StrataLineSelection *self = STRATA_LINE_SELECTION (object);

  g_object_unref (self->lines);
  gtk_bitset_unref (self->selected);
  G_OBJECT_CLASS (strata_line_selection_parent_class)->finalize (object);
}

static void
strata_line_selection_class_init (StrataLineSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_line_selection_finalize;
}

static void
strata_line_selection_init (StrataLineSelection *self)
{
  self->selected = gtk_bitset_new_empty ();
}

static void
on_items_changed (StrataLineSelection *self, guint position, guint removed, guint added)
{
  gtk_bitset_splice (self->selected, position, removed, added);
  g_list_model_items_changed (G_LIST_MODEL (self), position, removed, added);
}

GtkSelectionModel *
strata_line_selection_new (GListModel *lines)
{
  StrataLineSelection *self = g_object_new (STRATA_TYPE_LINE_SELECTION, NULL);

  self->lines = g_object_ref (lines);
  g_signal_connect_object (lines, "items-changed", G_CALLBACK (on_items_changed), self, G_CONNECT_SWAPPED);
  return GTK_SELECTION_MODEL (self);
}
