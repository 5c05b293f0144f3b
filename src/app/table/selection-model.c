#include "app/table/selection-model.h"

G_DECLARE_FINAL_TYPE (StrataSelectionModel, strata_selection_model, STRATA, SELECTION_MODEL, GObject)

struct _StrataSelectionModel
{
  GObject parent_instance;
  GListModel *rows;
  StrataRowSelection *selection;
  GtkBitset *announced; /* the positions that the view knows to be selected */
};

static GType
get_item_type (GListModel *model)
{
  return STRATA_TYPE_ROW;
}

static guint
get_n_items (GListModel *model)
{
  return g_list_model_get_n_items (STRATA_SELECTION_MODEL (model)->rows);
}

static gpointer
get_item (GListModel *model, guint position)
{
  return g_list_model_get_item (STRATA_SELECTION_MODEL (model)->rows, position);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return strata_row_selection_contains (STRATA_SELECTION_MODEL (model)->selection, position);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  StrataSelectionModel *self = STRATA_SELECTION_MODEL (model);
  gboolean replaces_all = gtk_bitset_get_size (mask) >= g_list_model_get_n_items (self->rows);
  GtkBitsetIter iter;
  guint position;

  if (replaces_all)
    strata_row_selection_clear (self->selection);
  for (gboolean more = gtk_bitset_iter_init_first (&iter, replaces_all ? selected : mask, &position); more;
       more = gtk_bitset_iter_next (&iter, &position))
    strata_row_selection_mark (self->selection, position, gtk_bitset_contains (selected, position));
  strata_row_selection_commit (self->selection);
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (StrataSelectionModel, strata_selection_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL, selection_model_init))

/* GTK 4.8 binds all cells in the announced range anew, so that must be no larger than it has to be. */
static void
on_selection_changed (StrataSelectionModel *self)
{
  g_autoptr (GArray) positions = strata_row_selection_list_positions (self->selection);
  g_autoptr (GtkBitset) changed = g_steal_pointer (&self->announced);

  self->announced = gtk_bitset_new_empty ();
  for (guint i = 0; i < positions->len; i++)
    gtk_bitset_add (self->announced, g_array_index (positions, guint, i));
  gtk_bitset_difference (changed, self->announced);
  gtk_bitset_remove_range_closed (changed, g_list_model_get_n_items (self->rows), G_MAXUINT);
  if (!gtk_bitset_is_empty (changed))
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), gtk_bitset_get_minimum (changed),
                                           gtk_bitset_get_maximum (changed) - gtk_bitset_get_minimum (changed) + 1);
}

static void
strata_selection_model_finalize (GObject *object)
{
  gtk_bitset_unref (STRATA_SELECTION_MODEL (object)->announced);
  g_object_unref (STRATA_SELECTION_MODEL (object)->selection);
  g_object_unref (STRATA_SELECTION_MODEL (object)->rows);
  G_OBJECT_CLASS (strata_selection_model_parent_class)->finalize (object);
}

static void
strata_selection_model_class_init (StrataSelectionModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = strata_selection_model_finalize;
}

static void
strata_selection_model_init (StrataSelectionModel *self)
{
  self->announced = gtk_bitset_new_empty ();
}

GtkSelectionModel *
strata_selection_model_new (StrataRowList *rows, StrataRowSelection *selection)
{
  StrataSelectionModel *self = g_object_new (strata_selection_model_get_type (), NULL);

  self->rows = g_object_ref (G_LIST_MODEL (rows));
  self->selection = g_object_ref (selection);
  g_signal_connect_object (rows, "items-changed", G_CALLBACK (g_list_model_items_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "changed", G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  return GTK_SELECTION_MODEL (self);
}
