#include "app/warning-bar.h"

#include "base/text.h"

#include <glib/gi18n.h>

struct _StrataWarningBar
{
  GtkBox parent_instance;
  StrataSeverity least;
  StrataSeverity most;
  GtkImage *icon;
  GtkLabel *first;
  GtkMenuButton *more;
  GtkLabel *all;
};

G_DEFINE_FINAL_TYPE (StrataWarningBar, strata_warning_bar, GTK_TYPE_BOX)

static void
strata_warning_bar_class_init (StrataWarningBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/strata/warning-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, StrataWarningBar, icon);
  gtk_widget_class_bind_template_child (widget_class, StrataWarningBar, first);
  gtk_widget_class_bind_template_child (widget_class, StrataWarningBar, more);
  gtk_widget_class_bind_template_child (widget_class, StrataWarningBar, all);
}

static void
strata_warning_bar_init (StrataWarningBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

StrataWarningBar *
strata_warning_bar_new (StrataSeverity least, StrataSeverity most)
{
  StrataWarningBar *self = g_object_new (STRATA_TYPE_WARNING_BAR, NULL);

  g_assert_cmpint (least, <=, most);
  self->least = least;
  self->most = most;
  gtk_label_set_lines (self->first, most == STRATA_SEVERITY_NOTE ? 1 : 2);
  return self;
}

static void
show_first (StrataWarningBar *self, StrataSeverity severity, const char *message)
{
  static const char *const icons[] = { "dialog-information-symbolic", "dialog-warning-symbolic",
                                       "dialog-warning-symbolic", "dialog-error-symbolic" };
  static const char *const classes[] = { "note", "caution", "caution", "damage" };

  gtk_image_set_from_icon_name (self->icon, icons[severity]);
  gtk_label_set_text (self->first, message);
  gtk_widget_set_css_classes (GTK_WIDGET (self),
                              (const char *[]){ "warning-bar", "horizontal", classes[severity], NULL });
}

void
strata_warning_bar_set_warnings (StrataWarningBar *self, GPtrArray *warnings)
{
  g_autoptr (GString) all = g_string_new (NULL);
  guint count = 0;

  for (guint i = 0; warnings != NULL && i < warnings->len; i++)
    {
      const StrataWarning *warning = warnings->pdata[i];
      g_autofree char *message = strata_text_one_line (warning->message);

      if (warning->severity < self->least || warning->severity > self->most)
        continue;
      if (count == 0)
        show_first (self, warning->severity, message);
      g_string_append_printf (all, "%s%s", count++ > 0 ? "\n\n" : "", message);
    }

  g_autofree char *more = g_strdup_printf (ngettext ("%u More", "%u More", count - 1), count - 1);
  gtk_label_set_text (self->all, all->str);
  gtk_menu_button_set_label (self->more, count > 1 ? more : _ ("More"));
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0);
}
