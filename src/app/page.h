/* One entry of the sidebar. The base class shows warnings beside the content, an error in place of it, and refreshes
 * the page whenever it is on screen and the query, or a subject that it takes, has changed. A page is made when it
 * is first shown, and its state is there from constructed() on. */
#pragma once

#include "app/table/table-view.h"
#include "chart/chart.h"

typedef struct
{
  const char *id;           /* a view's id to replace that view's table page, or a new one */
  GType (*get_type) (void); /* of the page */
  const char *title;        /* for a new id, as are the next three; pass it to _() */
  StrataSection section;
  const char *before; /* the id that it is listed before; NULL for the end of its section */
  gboolean (*has_data) (const StrataProfile *profile);
  guint32 settings;    /* bit (1 << StrataSetting) for each that View Options offers, beside the view's */
  gboolean searchable; /* it has a table view or a search() */
} StrataPageInfo;

/* Each ends with a row whose id is NULL. */
extern const StrataPageInfo strata_chart_pages[];
extern const StrataPageInfo strata_code_pages[];

#define STRATA_TYPE_PAGE (strata_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (StrataPage, strata_page, STRATA, PAGE, AdwBin)

/* All may be left as they are. */
struct _StrataPageClass
{
  AdwBinClass parent_class;

  /* By default computes the view with the page's id in a job, shows its warnings, and calls show_table(). */
  void (*refresh) (StrataPage *self);
  /* By default these two pass it on to the table view. @text is "" when the search ends. */
  void (*show_table) (StrataPage *self, StrataTable *table);
  void (*search) (StrataPage *self, const char *text);
  /* Offers the page's chart for export: returns a reference, or NULL while there is none, and fills in what of
   * @viewport is the page's own (time, zoom, search). */
  StrataChart *(*dup_chart) (StrataPage *self, StrataViewport *viewport);
};

StrataPage *strata_page_new (const StrataPageInfo *info, StrataViewState *state);
StrataViewState *strata_page_get_state (StrataPage *self);
const char *strata_page_get_id (StrataPage *self);
/* NULL for a page that is no view's. */
const StrataView *strata_page_get_view (StrataPage *self);

/* For subclasses. */
void strata_page_set_content (StrataPage *self, GtkWidget *content);
/* The one that search, the column chooser and export work on. */
void strata_page_set_table_view (StrataPage *self, StrataTableView *table_view);
/* @warnings are const StrataWarning, or NULL. Also brings the content back after an error. */
void strata_page_show_warnings (StrataPage *self, GPtrArray *warnings);
/* In place of the content, with a button that refreshes. */
void strata_page_show_error (StrataPage *self, const GError *error);
/* In place of the content. Both are plain text. */
void strata_page_show_empty (StrataPage *self, const char *title, const char *description);

/* For the window. Each can give NULL. */
StrataTableView *strata_page_get_table_view (StrataPage *self);
/* What the default refresh() last computed. */
StrataTable *strata_page_get_table (StrataPage *self);
/* What its table view shows. */
StrataArrangement *strata_page_get_arrangement (StrataPage *self);
StrataChart *strata_page_dup_chart (StrataPage *self, StrataViewport *viewport);
