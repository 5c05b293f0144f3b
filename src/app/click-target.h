/* Makes every click go to the widget that is under the pointer.
 *
 * GTK sends a click to the widget that it found at the pointer's last motion. That is no widget at all if a popover has
 * closed since, and the wrong one if the layout has changed since. Either way the click would be lost. */
#pragma once

#include <glib.h>

void strata_click_target_install (void);
