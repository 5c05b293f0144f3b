/* Settings say how the user wants things shown, as opposed to which events count. Each is a row of one table, which
 * makes it an option of the command line, an item in the window and a key of a saved view. A StrataSettings is
 * immutable. */
#pragma once

#include "base/choice.h"

typedef enum
{
  STRATA_SETTING_MODE,           /* user, expert, machine */
  STRATA_SETTING_INLINE,         /* show inlined functions as frames */
  STRATA_SETTING_NAMES,          /* long, short, mangled */
  STRATA_SETTING_LIBRARY_SUFFIX, /* name the library after each function */
  STRATA_SETTING_HIDE_LIBRARY,   /* list of object names */
  STRATA_SETTING_API_LIBRARY,    /* list of object names */
  STRATA_SETTING_FOLD,           /* list of glob patterns for functions to fold into their callers */
  STRATA_SETTING_HIDE_IDLE,      /* leave out idle waiting; the query applies it */
  STRATA_SETTING_DEBUGINFOD,
  STRATA_SETTING_PATH_MAP,   /* list of OLD=NEW */
  STRATA_SETTING_SOURCE_DIR, /* list of folders */
  STRATA_SETTING_SCOPE,      /* function, file */
  STRATA_SETTING_HEX,
  STRATA_SETTING_INTERLEAVE,
  STRATA_SETTING_HOT_THRESHOLD,  /* percent of the hottest line */
  STRATA_SETTING_HIDE_REMARKS,   /* list of ids of strata_remark_classes */
  STRATA_SETTING_DERIVE,         /* list of NAME=FORMULA */
  STRATA_SETTING_INDEX,          /* the expression of the index view */
  STRATA_SETTING_EVENT_KIND,     /* auto, then the ids of strata_kinds */
  STRATA_SETTING_MEMORY_UNIT,    /* cache-line, page, mapping */
  STRATA_SETTING_COMPARE,        /* all, side, delta, ratio */
  STRATA_SETTING_LANES,          /* thread, cpu, process */
  STRATA_SETTING_PACK_LANES,     /* auto, always, never */
  STRATA_SETTING_HIDE_DATA,      /* list of ids of strata_kinds to leave out of the lanes */
  STRATA_SETTING_LANE_COLOR,     /* auto, state, function */
  STRATA_SETTING_CALL_DEPTH,     /* the depth whose function colours a lane; 0 is the innermost frame */
  STRATA_SETTING_STACK_DEPTH,    /* frames drawn under events; 0 for none */
  STRATA_SETTING_STACK_ALIGN,    /* leaf, root */
  STRATA_SETTING_MARK_PATH,      /* fade what is not on the critical path */
  STRATA_SETTING_INVERT,         /* flame graph from the innermost frames */
  STRATA_SETTING_SHOW_ARGUMENTS, /* in HTML reports, figures and traces */
  STRATA_N_SETTINGS
} StrataSetting;

/* A list of settings, for a static table. It ends with STRATA_N_SETTINGS. */
#define STRATA_SETTING_LIST(...) ((const StrataSetting[]){ __VA_ARGS__, STRATA_N_SETTINGS })

/* A NULL @list is empty. */
gboolean strata_setting_is_in (StrataSetting setting, const StrataSetting *list);

typedef enum
{
  STRATA_SETTING_TYPE_SWITCH, /* "on" or "off" */
  STRATA_SETTING_TYPE_CHOICE,
  STRATA_SETTING_TYPE_NUMBER, /* from 0 to max */
  STRATA_SETTING_TYPE_TEXT,
  STRATA_SETTING_TYPE_LIST,
} StrataSettingType;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  StrataSettingType type;
  const char *placeholder; /* names the value in --help */
  guint initial;           /* for a number; a switch starts off, and a choice with its first */
  guint max;
  const StrataTerm *choices; /* read them with strata_setting_get_choice() */
  gboolean offers_kinds;     /* the kinds of event follow as further choices */
  gboolean needs_consent;    /* it can disclose data, so only the user may turn it on, never a saved view */
} StrataSettingInfo;

extern const StrataSettingInfo strata_setting_infos[STRATA_N_SETTINGS];

/* The choice at @index of a switch or a choice setting. The id is NULL past the last one. */
StrataTerm strata_setting_get_choice (const StrataSettingInfo *info, guint index);
/* The ids of all its choices, with @separator between them. */
char *strata_setting_join_choices (const StrataSettingInfo *info, const char *separator);

typedef struct _StrataSettings StrataSettings;

StrataSettings *strata_settings_new (void);
StrataSettings *strata_settings_ref (StrataSettings *self);
void strata_settings_unref (StrataSettings *self);
/* Returns a changed copy, or NULL with @error set. A list takes all @values and other types the last one; none
 * at all restores the default. */
StrataSettings *strata_settings_with (const StrataSettings *self, StrataSetting setting, const char *const *values,
                                      GError **error);

/* Returns a copy that follows the rules of gprofng's own reports, for scripts that were written for them: operators
 * have gprofng's precedence, and a whole event belongs to the sample or second in which it ends. Users cannot choose
 * this. */
StrataSettings *strata_settings_with_gprofng_rules (const StrataSettings *self);
gboolean strata_settings_follow_gprofng (const StrataSettings *self);

/* A switch's 0 or 1, a choice's index, or a number. */
guint strata_settings_get (const StrataSettings *self, StrataSetting setting);
/* The values as strata_settings_with() takes them; empty while the setting has its default. */
const char *const *strata_settings_get_values (const StrataSettings *self, StrataSetting setting);
/* Whether a choice setting is set to the id @value, or a list setting contains @value. */
gboolean strata_settings_has (const StrataSettings *self, StrataSetting setting, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataSettings, strata_settings_unref)
