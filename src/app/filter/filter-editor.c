#include "app/filter/filter-editor.h"

#include "analysis/filter/filter.h"
#include "analysis/views/list.h"
#include "app/name-picker.h"
#include "model/filter-kinds.h"

#include <glib/gi18n.h>

#define KINDS_IN_A_ROW 6
#define MOST_NAMES 40

struct _StrataFilterEditor
{
  GtkPopover parent_instance;
  StrataViewState *state;
  const StrataFilterKind *kind;
  guint chip;

  GtkGrid *kinds;
  GtkEntry *entry;
  AdwBin *picker_slot;
  StrataNamePicker *picker;
  GtkLabel *message;
  GtkCheckButton *exclude;
};

G_DEFINE_FINAL_TYPE (StrataFilterEditor, strata_filter_editor, GTK_TYPE_POPOVER)

static void
show_message (StrataFilterEditor *self, const char *text, const char *style)
{
  gtk_label_set_text (self->message, text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->message), (const char *[]){ style, NULL });
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_popover_present (GTK_POPOVER (self));
}

static void
on_text_changed (StrataFilterEditor *self)
{
  g_autofree char *caution = NULL;

  if (self->kind == &strata_filter_kinds[STRATA_FILTER_KIND_EXPRESSION])
    strata_filter_check (gtk_editable_get_text (GTK_EDITABLE (self->entry)), NULL, NULL, &caution, NULL);
  show_message (self, caution != NULL ? caution : _ (self->kind->hint), caution != NULL ? "warning" : "dim-label");
  gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
}

static void
offer_names (StrataFilterEditor *self)
{
  const StrataView *view = self->kind->view;
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (StrataTerm));

  for (guint i = 0; self->kind->offers_operations && i < STRATA_N_OPERATIONS; i++)
    g_array_append_vals (terms, &(StrataTerm){ strata_operations[i].id, strata_operations[i].title }, 1);
  gtk_widget_set_visible (GTK_WIDGET (self->picker), view != NULL || terms->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->picker_slot), view != NULL || terms->len > 0);
  strata_name_picker_set_names (self->picker, terms, NULL,
                                view != NULL ? strata_name_index_new (strata_view_state_get_query (self->state),
                                                                      (const StrataView *[]){ view, NULL }, MOST_NAMES)
                                             : NULL);
}

static void
set_kind (StrataFilterEditor *self, const StrataFilterKind *kind)
{
  self->kind = kind;
  offer_names (self);
  gtk_entry_set_placeholder_text (self->entry, kind->example);
  gtk_widget_set_sensitive (GTK_WIDGET (self->exclude), kind->to_expression != NULL);
  on_text_changed (self);
}

static void
on_kind_clicked (StrataFilterEditor *self, GObject *button)
{
  set_kind (self, g_object_get_data (button, "kind"));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static StrataFilters *
apply_range (StrataFilters *old, const char *text, GError **error)
{
  StrataRange range;

  return strata_range_parse (text, &range, error) ? strata_filters_with_range (old, range) : NULL;
}

static StrataFilters *
apply_chip (StrataFilterEditor *self, StrataFilters *old, const char *text, guint *column, GError **error)
{
  gboolean is_typed = self->kind == &strata_filter_kinds[STRATA_FILTER_KIND_EXPRESSION];
  g_autofree char *expression = self->kind->to_expression (self->kind->property, text, error);
  g_autofree char *label = is_typed ? NULL : g_strdup_printf ("%s: %s", _ (self->kind->title), text);

  if (expression == NULL || !strata_filter_check (expression, NULL, is_typed ? column : NULL, NULL, error))
    return NULL;
  if (*expression == '\0')
    return strata_filters_ref (old);

  StrataChip chip = { label, expression, gtk_check_button_get_active (self->exclude) };
  if (self->chip < old->n_chips && g_str_equal (old->chips[self->chip].expression, expression))
    chip.label = old->chips[self->chip].label;
  return strata_filters_with_chip (old, self->chip, &chip);
}

static void
on_apply (StrataFilterEditor *self)
{
  const char *typed = gtk_editable_get_text (GTK_EDITABLE (self->entry));
  g_autofree char *text = g_strstrip (g_strdup (typed));
  StrataFilters *old = strata_view_state_get_filters (self->state);
  g_autoptr (StrataFilters) filters = NULL;
  g_autoptr (GError) error = NULL;
  guint column = 0;

  if (*text != '\0')
    filters = self->kind->to_expression != NULL ? apply_chip (self, old, text, &column, &error)
                                                : apply_range (old, text, &error);
  if (error == NULL)
    {
      gtk_popover_popdown (GTK_POPOVER (self));
      if (filters != NULL && filters != old)
        strata_view_state_set_filters (self->state, filters);
      return;
    }

  show_message (self, error->message, "error");
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
  gtk_entry_grab_focus_without_selecting (self->entry);
  if (column > 0)
    {
      int position = (int) (strstr (typed, text) - typed + column);

      gtk_editable_select_region (GTK_EDITABLE (self->entry), position - 1, position);
    }
}

static void
on_picked (StrataFilterEditor *self, const char *id, const StrataSelection *row)
{
  if (id != NULL)
    {
      gtk_editable_set_text (GTK_EDITABLE (self->entry), id);
      on_apply (self);
    }
  else if (row->filter != NULL)
    {
      gtk_popover_popdown (GTK_POPOVER (self));
      strata_view_state_add_chip (self->state, row->title, row->filter, gtk_check_button_get_active (self->exclude));
    }
}

static void
strata_filter_editor_class_init (StrataFilterEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/strata/filter-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataFilterEditor, kinds);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterEditor, entry);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterEditor, picker_slot);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterEditor, message);
  gtk_widget_class_bind_template_child (widget_class, StrataFilterEditor, exclude);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
}

static void
strata_filter_editor_init (StrataFilterEditor *self)
{
  self->kind = strata_filter_kinds;
  gtk_widget_init_template (GTK_WIDGET (self));
  self->picker = strata_name_picker_new (GTK_EDITABLE (self->entry), FALSE);
  adw_bin_set_child (self->picker_slot, GTK_WIDGET (self->picker));
  g_signal_connect_swapped (self->picker, "picked", G_CALLBACK (on_picked), self);
}

static gboolean
applies (const StrataFilterKind *kind, const StrataProfile *profile)
{
  const StrataView *view = kind->offers_operations ? &strata_files_view : kind->view;

  return view == NULL || strata_view_has_data (view, profile);
}

/* Makes a button for each kind that the recording has data for. Returns @wanted, or if that is NULL the first kind. */
static const StrataFilterKind *
offer_kinds (StrataFilterEditor *self, const StrataFilterKind *wanted)
{
  int n = 0;

  while (gtk_widget_get_first_child (GTK_WIDGET (self->kinds)) != NULL)
    gtk_grid_remove (self->kinds, gtk_widget_get_first_child (GTK_WIDGET (self->kinds)));
  for (const StrataFilterKind *kind = strata_filter_kinds; kind->title != NULL; kind++)
    {
      if (!applies (kind, strata_view_state_get_profile (self->state)))
        continue;
      wanted = wanted != NULL ? wanted : kind;

      GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (kind->title), "has-frame", FALSE, "group",
                                        gtk_grid_get_child_at (self->kinds, 0, 0), "active", kind == wanted, NULL);

      g_object_set_data (G_OBJECT (button), "kind", (gpointer) kind);
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_kind_clicked), self);
      gtk_grid_attach (self->kinds, button, n % KINDS_IN_A_ROW, n / KINDS_IN_A_ROW, 1, 1);
      n++;
    }
  return wanted;
}

StrataFilterEditor *
strata_filter_editor_new (StrataViewState *state)
{
  StrataFilterEditor *self = g_object_new (STRATA_TYPE_FILTER_EDITOR, NULL);

  self->state = state;
  return self;
}

void
strata_filter_editor_edit (StrataFilterEditor *self, guint chip)
{
  StrataFilters *filters = strata_view_state_get_filters (self->state);
  const StrataChip *old = chip < filters->n_chips ? &filters->chips[chip] : NULL;
  g_autofree char *range = chip == STRATA_RANGE_CHIP ? strata_range_to_text (filters->range) : NULL;
  gboolean is_new = chip == STRATA_NEW_CHIP || chip == STRATA_NEW_TYPED_CHIP;
  const StrataFilterKind *kind =
      &strata_filter_kinds[range != NULL ? STRATA_FILTER_KIND_TIME : STRATA_FILTER_KIND_EXPRESSION];

  g_return_if_fail (old != NULL || is_new || chip == STRATA_RANGE_CHIP);
  self->chip = chip;
  gtk_widget_set_visible (GTK_WIDGET (self->kinds), is_new);
  gtk_check_button_set_active (self->exclude, old != NULL && old->exclude);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), old != NULL ? old->expression : range != NULL ? range : "");
  set_kind (self, offer_kinds (self, chip == STRATA_NEW_CHIP ? NULL : kind));
  gtk_popover_popup (GTK_POPOVER (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}
