/* Sets up gettext. */
#pragma once

/* Adopts the user's locale, and finds the translations relative to the running program, installed or not. */
void strata_translations_init (void);
