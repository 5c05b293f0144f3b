#pragma once

#include <glib.h>

/* Each target defines this, under the name that libFuzzer calls. It aborts on a fault, and returns 0. */
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);
