/* A report for the clipboard: its cells as people read them, with tabs between them, so that a spreadsheet or a
 * document takes it as a table. */
#pragma once

#include "output/report.h"

extern const StrataTableFormat strata_tab_separated_format;
