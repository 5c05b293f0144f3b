#include "analysis/code/listing-remarks.h"

#include "base/text.h"
#include "symbols/remarks.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

typedef struct
{
  GArray *remarks;
  GError *error;
} ParsedRecord;

typedef struct
{
  const char *record;
  const StrataUnitInfo *unit;
  const char *file;
} RecordRequest;

static gpointer
parse_record (StrataProfile *profile, gpointer data, GCancellable *cancellable)
{
  const RecordRequest *request = data;
  ParsedRecord *parsed = g_new0 (ParsedRecord, 1);

  parsed->remarks = strata_remarks_read (request->record, request->unit, request->file, &parsed->error);
  return parsed;
}

static void
parsed_record_free (gpointer data)
{
  ParsedRecord *parsed = data;

  g_clear_pointer (&parsed->remarks, g_array_unref);
  g_clear_error (&parsed->error);
  g_free (parsed);
}

/* A record can take seconds to parse, so the result is kept with the profile. */
static const ParsedRecord *
get_parsed_record (StrataListingBuilder *self, const char *record, const StrataUnitInfo *unit)
{
  g_autofree char *key = g_strjoin ("\n", "remarks", record, self->listing->file, NULL);

  return strata_profile_get_derived (self->paths->profile, key, parse_record,
                                     &(RecordRequest){ record, unit, self->listing->file }, parsed_record_free, NULL,
                                     NULL);
}

static char *
find_record (StrataListingBuilder *self, const StrataUnitInfo *unit)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *beside = self->object->recorded_path ? g_path_get_dirname (self->object->recorded_path) : NULL;

  if (self->object->archive != NULL)
    g_strv_builder_add (builder, self->object->archive);
  if (!self->paths->profile->archive_only)
    {
      g_strv_builder_addv (builder,
                           (const char **) strata_settings_get_values (self->settings, STRATA_SETTING_SOURCE_DIR));
      if (unit->folder != NULL)
        g_strv_builder_add (builder, unit->folder);
      if (beside != NULL && g_strcmp0 (beside, unit->folder) != 0)
        g_strv_builder_add (builder, beside);
    }

  g_auto (GStrv) folders = g_strv_builder_end (builder);
  return strata_remarks_find (unit, (const char *const *) folders);
}

static void
read_remarks (StrataListingBuilder *self, const StrataUnitInfo *unit)
{
  StrataWarnings *warnings = self->builder->warnings;
  g_autofree char *record = find_record (self, unit);
  g_autofree char *name = record != NULL ? strata_text_from_bytes (record) : NULL;
  const ParsedRecord *parsed = record != NULL ? get_parsed_record (self, record, unit) : NULL;
  GStatBuf written, linked;

  if (parsed == NULL)
    strata_warnings_add (warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "remarks-missing",
                         _ ("The compiler’s remarks were not found. Name the folder that has this file’s "
                            "opt-record.json.gz (--source-dir)."));
  else if (parsed->error != NULL)
    strata_warnings_add (warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "remarks-unreadable",
                         _ ("The compiler’s remarks in “%s” cannot be read. %s."), name, parsed->error->message);
  else if (g_stat (record, &written) == 0 && g_stat (self->object->path, &linked) == 0
           && written.st_mtime > linked.st_mtime)
    strata_warnings_add (warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "remarks-newer",
                         _ ("The compiler’s remarks in “%s” are newer than the program, so they may be about another "
                            "build."),
                         name);
  self->remarks = parsed != NULL ? parsed->remarks : NULL;
  self->listing->has_remarks = self->remarks != NULL && self->remarks->len > 0;
}

void
strata_listing_builder_read_remarks (StrataListingBuilder *self)
{
  if (self->binary == NULL || self->listing->file == NULL)
    return;

  StrataUnitInfo unit = strata_binary_find_unit (self->binary, self->offset);
  if (unit.producer == NULL)
    return;

  g_autofree char *options = strata_text_from_bytes (unit.producer);
  self->listing->options = g_string_chunk_insert (self->listing->strings, options);
  strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "compile-options",
                       _ ("Compiled by %s"), options);
  if (strstr (options, STRATA_REMARKS_OPTION) != NULL)
    read_remarks (self, &unit);
  else
    strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "remarks-not-saved",
                         _ ("To see what the compiler vectorized and inlined, build with GCC’s %s."),
                         STRATA_REMARKS_OPTION);
}

void
strata_listing_builder_add_remarks (StrataListingBuilder *self, guint line)
{
  const StrataRemark *remarks = self->remarks != NULL ? (const StrataRemark *) self->remarks->data : NULL;
  guint low = 0, n = remarks != NULL ? self->remarks->len : 0;

  for (guint high = n; low < high;)
    if (remarks[(low + high) / 2].line < line)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;

  for (guint i = low; i < n && remarks[i].line == line; i++)
    {
      const char *kind = strata_remark_classes[remarks[i].kind].id;
      g_autofree char *text = g_strdup_printf ("[%s] %s", kind, remarks[i].message);

      if (!(self->hidden_remarks & 1u << remarks[i].kind))
        strata_listing_builder_add_row (
            self, (StrataListingRow){ STRATA_LISTING_REMARK, text, .file = self->listing->file, .line = line });
    }
}
