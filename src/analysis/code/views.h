#pragma once

#include "analysis/view.h"

StrataTable *strata_compute_functions (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_lines (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_pcs (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_objects (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_calltree (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_bottom_up (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_flat (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_callers (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_callees (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_source (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_disassembly (const StrataViewRequest *request, GError **error);
StrataTable *strata_compute_opcodes (const StrataViewRequest *request, GError **error);
