#include "app/table/column-set.h"

#include "app/table/cells.h"

struct _StrataColumnSet
{
  GtkColumnView *view;
  StrataRowList *rows;
  void (*sort_changed) (gpointer owner);
  gpointer owner;
  StrataLayout *layout;
  GHashTable *by_id; /* "" for the name: GtkColumnViewColumn */
  char *signature;   /* of the value columns, to keep them and their widths while nothing differs */
  const char *clicked;
  gboolean updating;
};

typedef struct
{
  StrataColumnSet *columns;
  char id[];
} Sorter;

/* The engine sorts. GTK 4.8 cannot name the clicked column, so its sorter does when asked to compare anything. */
static int
note_column (gconstpointer a, gconstpointer b, gpointer data)
{
  Sorter *sorter = data;

  sorter->columns->clicked = sorter->id;
  return -1;
}

static void
on_sorter_changed (GtkSorter *sorter, GtkSorterChange change, StrataColumnSet *self)
{
  StrataTable *table = strata_row_list_get_table (self->rows);

  if (self->updating || table == NULL)
    return;
  self->clicked = NULL;

  gboolean ascending = gtk_sorter_compare (sorter, self->view, self->rows) != GTK_ORDERING_LARGER;
  const StrataColumn *column = self->clicked != NULL ? strata_table_find_column (table, self->clicked) : NULL;
  /* GTK starts every column in rising order, but of a cost one wants the largest. */
  if (column != NULL && column != strata_row_list_get_arrangement (self->rows)->sort
      && g_strcmp0 (self->layout->sort, column->id) != 0)
    ascending = (column->flags & STRATA_COLUMN_ATTRIBUTE) != 0;
  g_free (self->layout->sort);
  self->layout->sort = g_strdup (self->clicked);
  self->layout->ascending = ascending;
  self->sort_changed (self->owner);
}

/* Pango would break “I/O” after its slash. */
static void
keep_words_whole (GtkLabel *label)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  const char *text = gtk_label_get_text (label);

  for (const char *slash = strchr (text, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    {
      PangoAttribute *unbroken = pango_attr_allow_breaks_new (FALSE);

      unbroken->start_index = slash - text;
      unbroken->end_index = unbroken->start_index + 1 + strcspn (slash + 1, " ");
      pango_attr_list_insert (attributes, unbroken);
    }
  gtk_label_set_attributes (label, attributes);
}

static void
style_last_header (StrataColumnSet *self, gboolean is_number)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (self->view)));
  GtkWidget *label = title;

  while (label != NULL && !GTK_IS_LABEL (label))
    label = gtk_widget_get_first_child (label);
  if (label == NULL)
    return;
  keep_words_whole (GTK_LABEL (label));
  g_object_set (label, "wrap", TRUE, "natural-wrap-mode", GTK_NATURAL_WRAP_NONE, "xalign", is_number ? 1.0 : 0.0,
                "justify", is_number ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT, "valign", GTK_ALIGN_CENTER, NULL);
  /* The sort arrow goes first, so that the title lines up with the numbers. */
  if (!is_number)
    return;
  gtk_widget_insert_before (label, gtk_widget_get_parent (label), NULL);
  gtk_widget_set_halign (gtk_widget_get_parent (label), GTK_ALIGN_END);
}

/* Takes @column. */
static void
append_column (StrataColumnSet *self, const char *id, GtkColumnViewColumn *column, gboolean is_number)
{
  Sorter *data = g_malloc (sizeof (Sorter) + strlen (id) + 1);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (note_column, data, g_free));

  data->columns = self;
  memcpy (data->id, id, strlen (id) + 1);
  gtk_column_view_column_set_sorter (column, sorter);
  gtk_column_view_append_column (self->view, column);
  g_hash_table_insert (self->by_id, g_strdup (id), column);
  style_last_header (self, is_number);
}

StrataColumnSet *
strata_column_set_new (GtkColumnView *view, StrataRowList *rows, void (*sort_changed) (gpointer owner), gpointer owner)
{
  StrataColumnSet *self = g_new (StrataColumnSet, 1);

  *self = (StrataColumnSet){ view, rows, sort_changed, owner,
                             .by_id = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref) };
  append_column (self, "", strata_name_column_new (rows), FALSE);
  g_signal_connect (gtk_column_view_get_sorter (view), "changed", G_CALLBACK (on_sorter_changed), self);
  return self;
}

void
strata_column_set_free (StrataColumnSet *self)
{
  g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
  g_hash_table_unref (self->by_id);
  g_free (self->signature);
  g_free (self);
}

static StrataCellParts
choose_parts (const StrataArrangement *arrangement, const StrataLayout *layout, const StrataColumn *column)
{
  static const StrataCellParts parts[] = { [STRATA_NUMBERS_VALUES] = STRATA_CELL_VALUE,
                                           [STRATA_NUMBERS_PERCENTAGES] = STRATA_CELL_PERCENT,
                                           [STRATA_NUMBERS_BOTH] = STRATA_CELL_VALUE | STRATA_CELL_PERCENT };

  if ((column->flags & (STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_NO_SHARE)) || column->dup_text != NULL)
    return STRATA_CELL_VALUE;
  return parts[strata_arrangement_get_numbers (arrangement, layout, column)]
         | (column == arrangement->sort ? STRATA_CELL_BAR : 0);
}

static gboolean
remove_value_column (gpointer id, gpointer column, gpointer view)
{
  if (*(const char *) id != '\0')
    gtk_column_view_remove_column (view, column);
  return *(const char *) id != '\0';
}

static void
rebuild_if_different (StrataColumnSet *self, const StrataArrangement *arrangement)
{
  StrataTable *table = strata_order_get_table (arrangement->order);
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  g_autoptr (GString) signature = g_string_new (NULL);

  for (guint i = 0; i < table->columns->len; i++)
    if (strata_arrangement_shows_column (arrangement, self->layout, arrangement->sequence[i]))
      {
        StrataColumn *column = table->columns->pdata[arrangement->sequence[i]];
        g_autofree char *total = strata_table_format_cell (table, column, STRATA_TOTAL_ROW);

        /* A much longer total needs a wider column. */
        g_string_append_printf (signature, "%s %s %u %zu\n", column->id, column->title,
                                choose_parts (arrangement, self->layout, column), MAX (strlen (total), 9));
        g_ptr_array_add (shown, column);
      }
  if (g_strcmp0 (signature->str, self->signature) == 0)
    return;

  g_free (self->signature);
  self->signature = g_strdup (signature->str);
  g_hash_table_foreach_remove (self->by_id, remove_value_column, self->view);
  for (guint i = 0; i < shown->len; i++)
    {
      StrataColumn *column = shown->pdata[i];
      StrataCellParts parts = choose_parts (arrangement, self->layout, column);

      append_column (self, column->id,
                     strata_value_column_new (self->rows, table, column, parts, GTK_WIDGET (self->view)),
                     column->dup_text == NULL);
    }
}

void
strata_column_set_update (StrataColumnSet *self, const StrataArrangement *arrangement, StrataLayout *layout)
{
  const char *sort = arrangement->sort != NULL ? arrangement->sort->id : layout->sort;
  gboolean ascending = layout->ascending && g_strcmp0 (sort, layout->sort) == 0;
  GtkColumnViewColumn *name = g_hash_table_lookup (self->by_id, "");

  if (self->layout == NULL)
    gtk_column_view_column_set_fixed_width (name,
                                            strata_name_column_choose_width (arrangement, GTK_WIDGET (self->view)));
  self->layout = layout;
  self->updating = TRUE;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  rebuild_if_different (self, arrangement);
  if (sort != NULL)
    gtk_column_view_sort_by_column (self->view, g_hash_table_lookup (self->by_id, sort),
                                    ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
  self->updating = FALSE;
}
