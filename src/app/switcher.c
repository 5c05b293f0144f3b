#include "app/switcher.h"

#include <glib/gi18n.h>

struct _StrataSwitcher
{
  GtkWidget parent_instance;
  GPtrArray *pages;
  guint n_tabs;
  guint n_fitting;
  const char *prefix;
  const StrataPageInfo *current;
  GSimpleAction *action; /* its state is the id of the current page */
  GtkMenuButton *more;   /* the last child, after the tabs */
  GArray *tab_widths;    /* int */
  int more_width;
  guint fit_source;
};

G_DEFINE_FINAL_TYPE (StrataSwitcher, strata_switcher, GTK_TYPE_WIDGET)

static guint switched_signal;

static const StrataPageInfo *
get_page (StrataSwitcher *self, guint index)
{
  return self->pages->pdata[index];
}

static int
measure_width (GtkWidget *widget)
{
  int natural;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &natural, NULL, NULL);
  return natural;
}

/* Shows the tabs that fit, and puts the rest in the menu, which takes the name of the current page if it has that. */
static void
update (StrataSwitcher *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *tab = gtk_widget_get_first_child (GTK_WIDGET (self));
  gboolean has_current = FALSE;

  for (guint i = 0; i < self->pages->len; i++)
    {
      g_autofree char *action = g_strconcat ("switcher.show::", get_page (self, i)->id, NULL);

      if (i < self->n_tabs)
        {
          gtk_widget_set_visible (tab, i < self->n_fitting);
          tab = gtk_widget_get_next_sibling (tab);
        }
      if (i < self->n_fitting)
        continue;
      g_menu_append (menu, _ (get_page (self, i)->title), action);
      has_current |= get_page (self, i) == self->current;
    }

  const char *title = has_current ? _ (self->current->title) : _ ("More");
  g_autofree char *label =
      self->prefix != NULL ? g_strdup_printf (_ ("%s: %s"), self->prefix, title) : g_strdup (title);

  gtk_menu_button_set_label (self->more, label);
  gtk_menu_button_set_menu_model (self->more, G_MENU_MODEL (menu));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->more), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_set_visible (GTK_WIDGET (self->more), self->n_fitting < self->pages->len);
  (has_current ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self->more), "current");
}

static guint
count_fitting (StrataSwitcher *self, int room)
{
  guint n = 0;

  while (n < self->n_tabs
         && g_array_index (self->tab_widths, int, n) + (n + 1 < self->pages->len ? self->more_width : 0) <= room)
    room -= g_array_index (self->tab_widths, int, n++);
  return n;
}

static gboolean
fit (gpointer data)
{
  StrataSwitcher *self = data;

  self->fit_source = 0;
  self->n_fitting = count_fitting (self, gtk_widget_get_width (GTK_WIDGET (self)));
  update (self);
  return G_SOURCE_REMOVE;
}

static void
strata_switcher_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                         int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? STRATA_SWITCHER (widget)->more_width : 0;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && orientation == GTK_ORIENTATION_VERTICAL;
       child = gtk_widget_get_next_sibling (child))
    {
      int height;

      gtk_widget_measure (child, orientation, -1, NULL, &height, NULL, NULL);
      *minimum = *natural = MAX (*natural, height);
    }
}

static void
strata_switcher_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StrataSwitcher *self = STRATA_SWITCHER (widget);
  int x = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        int own = measure_width (child);

        gtk_widget_size_allocate (
            child,
            &(GtkAllocation){ gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? width - x - own : x, 0, own,
                              height },
            -1);
        x += own;
      }
  /* Tabs cannot come and go in the middle of a layout. */
  if (count_fitting (self, width) != self->n_fitting && self->fit_source == 0)
    self->fit_source = g_idle_add_full (G_PRIORITY_HIGH, fit, self, NULL);
}

static void
on_chosen (StrataSwitcher *self, GVariant *id)
{
  g_autoptr (GPtrArray) pages = g_ptr_array_ref (self->pages);

  for (guint i = 0; i < pages->len; i++)
    if (g_str_equal (((const StrataPageInfo *) pages->pdata[i])->id, g_variant_get_string (id, NULL)))
      g_signal_emit (self, switched_signal, 0, pages->pdata[i]);
}

static void
remove_tabs (StrataSwitcher *self)
{
  while (gtk_widget_get_first_child (GTK_WIDGET (self)) != GTK_WIDGET (self->more))
    gtk_widget_unparent (gtk_widget_get_first_child (GTK_WIDGET (self)));
}

static void
make_tabs (StrataSwitcher *self)
{
  const int arrow_width = 22;

  remove_tabs (self);
  g_array_set_size (self->tab_widths, 0);
  self->more_width = 0;
  for (guint i = 0; i < self->pages->len; i++)
    {
      GtkWidget *tab = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (get_page (self, i)->title), "has-frame", FALSE,
                                     "focus-on-click", FALSE, NULL);

      gtk_widget_insert_before (tab, GTK_WIDGET (self), GTK_WIDGET (self->more));
      gtk_accessible_update_property (GTK_ACCESSIBLE (tab), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      _ (get_page (self, i)->title), -1);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (tab), "s", get_page (self, i)->id);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (tab), "switcher.show");
      g_array_append_vals (self->tab_widths, &(int){ measure_width (tab) }, 1);
      /* The menu's button can come to bear any of the titles. */
      self->more_width = MAX (self->more_width, measure_width (tab) + arrow_width);
      if (i >= self->n_tabs)
        gtk_widget_unparent (tab);
    }
}

void
strata_switcher_set_pages (StrataSwitcher *self, GPtrArray *pages, guint n_tabs, const char *prefix,
                           const StrataPageInfo *current)
{
  gboolean is_same =
      pages->len == self->pages->len && n_tabs == self->n_tabs
      && (pages->len == 0 || memcmp (pages->pdata, self->pages->pdata, pages->len * sizeof (gpointer)) == 0);

  if (is_same && current == self->current)
    return;
  g_ptr_array_unref (self->pages);
  self->pages = g_ptr_array_ref (pages);
  self->n_tabs = n_tabs;
  self->prefix = prefix;
  self->current = current;
  g_simple_action_set_state (self->action, g_variant_new_string (current->id));
  if (!is_same)
    make_tabs (self);
  self->n_fitting = gtk_widget_get_width (GTK_WIDGET (self)) > 0
                        ? count_fitting (self, gtk_widget_get_width (GTK_WIDGET (self)))
                        : n_tabs;
  update (self);
}

static void
strata_switcher_dispose (GObject *object)
{
  StrataSwitcher *self = STRATA_SWITCHER (object);

  g_clear_handle_id (&self->fit_source, g_source_remove);
  while (gtk_widget_get_first_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_unparent (gtk_widget_get_first_child (GTK_WIDGET (self)));
  g_clear_object (&self->action);
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->tab_widths, g_array_unref);
  G_OBJECT_CLASS (strata_switcher_parent_class)->dispose (object);
}

static void
strata_switcher_class_init (StrataSwitcherClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_switcher_dispose;
  widget_class->measure = strata_switcher_measure;
  widget_class->size_allocate = strata_switcher_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "switcher");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  switched_signal = g_signal_new ("switched", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
strata_switcher_init (StrataSwitcher *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->pages = g_ptr_array_new ();
  self->tab_widths = g_array_new (FALSE, FALSE, sizeof (int));
  self->action = g_simple_action_new_stateful ("show", G_VARIANT_TYPE_STRING, g_variant_new_string (""));
  self->more = g_object_new (GTK_TYPE_MENU_BUTTON, "has-frame", FALSE, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->more), GTK_WIDGET (self));
  g_signal_connect_object (self->action, "activate", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->action));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "switcher", G_ACTION_GROUP (actions));
}

StrataSwitcher *
strata_switcher_new (const char *name)
{
  StrataSwitcher *self =
      g_object_new (strata_switcher_get_type (), "hexpand", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return self;
}
