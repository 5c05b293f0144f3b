/* Large arrays. Filling and then probing one costs several times less in huge pages, which Linux gives on request. */
#pragma once

#include <glib.h>
#include <string.h>

/* Call it before @memory is first written. It does nothing for a small @size. Returns @memory. */
gpointer strata_prefer_huge_pages (gpointer memory, gsize size);

/* Like g_new() and g_new0(). The zeros are written explicitly, because reading a fresh page first would map the shared
 * zero page, and replacing that page later interrupts every core. */
#define strata_new_large(Type, n) ((Type *) strata_prefer_huge_pages (g_new (Type, n), sizeof (Type) * (n)))
#define strata_new_large0(Type, n) ((Type *) memset (strata_new_large (Type, n), 0, sizeof (Type) * (n)))
