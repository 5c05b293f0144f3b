/* The base class of the pages, each of which shows one view. It shows warnings beside the content, or an error in place
 * of it. While a page is on screen, it is refreshed whenever the query changes, or the subject if it takes one. A page
 * is made when it is first shown, and has its state from constructed() on. */
#pragma once

#include "app/table/table-view.h"
#include "chart/layout/chart.h"

typedef struct
{
  const char *id;           /* a page that has a view takes this, its title and its section from that */
  GType (*get_type) (void); /* of the page */
  const char *title;        /* pass to _() */
  StrataSection section;
  const StrataView *before; /* the view that it is listed before; NULL for the end of its section */
  gboolean (*has_data) (const StrataProfile *profile); /* in place of its view's; may be NULL */
  const StrataSetting *settings; /* those that View Options offers besides the view's; may be NULL */
  gboolean searchable;           /* it has a table view or a search() */
  const StrataView *view;        /* that it shows in place of a plain table; may be NULL */
} StrataPageInfo;

gboolean strata_page_has_data (const StrataPageInfo *info, const StrataProfile *profile);
/* Whether the page's View Options offer @setting. */
gboolean strata_page_has_setting (const StrataPageInfo *info, StrataSetting setting);

#define STRATA_TYPE_PAGE (strata_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (StrataPage, strata_page, STRATA, PAGE, AdwBin)

/* Overriding any of these is optional. */
struct _StrataPageClass
{
  AdwBinClass parent_class;

  /* By default computes the view with the page's id in a job, shows its warnings, and calls show_table(). */
  void (*refresh) (StrataPage *self);
  /* By default these two pass their argument to the table view. @text is "" when the search ends. */
  void (*show_table) (StrataPage *self, StrataTable *table);
  void (*search) (StrataPage *self, const char *text);
  /* Returns a reference to the page's chart for export, or NULL while there is none. Sets the fields of @viewport that
   * the page controls: time, zoom and search. */
  StrataChart *(*dup_chart) (StrataPage *self, StrataViewport *viewport);
};

StrataPage *strata_page_new (const StrataPageInfo *info, StrataViewState *state);
StrataViewState *strata_page_get_state (StrataPage *self);
const char *strata_page_get_id (StrataPage *self);
/* NULL for a page that does not belong to a view. */
const StrataView *strata_page_get_view (StrataPage *self);
/* The queries that it shows: the state's, within the page's own range if it has one. */
GPtrArray *strata_page_get_queries (StrataPage *self);
/* Limits the page to @range, or with STRATA_ALL_TIME lifts the limit. */
void strata_page_set_range (StrataPage *self, StrataRange range);

/* For subclasses. */
void strata_page_set_content (StrataPage *self, GtkWidget *content);
/* Sets the table view that search, the column chooser and export work on. */
void strata_page_set_table_view (StrataPage *self, StrataTableView *table_view);
/* Sets the controls that stand beside the switcher. A page with a table view has those of a table by default. */
void strata_page_set_tools (StrataPage *self, GtkWidget *tools);
/* Sets the page within this one that stands in for it in all that concerns tables, and whose warnings it shows. */
void strata_page_set_inner (StrataPage *self, StrataPage *inner);
/* @warnings are const StrataWarning, or NULL. Also brings the content back after an error. */
void strata_page_show_warnings (StrataPage *self, GPtrArray *warnings);
/* Shows @error in place of the content, with a button that tries again. */
void strata_page_show_error (StrataPage *self, const GError *error);
/* Shows a message in place of the content. Both texts are plain, not markup. */
void strata_page_show_empty (StrataPage *self, const char *title, const char *description);

void strata_page_search (StrataPage *self, const char *text);
void strata_page_choose_columns (StrataPage *self);

/* For the window. Each can give NULL. */
GtkWidget *strata_page_get_tools (StrataPage *self);
StrataTableView *strata_page_get_table_view (StrataPage *self);
/* What the default refresh() last computed. */
StrataTable *strata_page_get_table (StrataPage *self);
/* What its table view shows. */
StrataSortedTable *strata_page_get_sorted_table (StrataPage *self);
StrataChart *strata_page_dup_chart (StrataPage *self, StrataViewport *viewport);
