#include "analysis/query/call-sites.h"

#include "base/text.h"
#include "symbols/binary.h"

#include <glib/gi18n-lib.h>

static gpointer
list_system_objects (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  guint8 *system_objects = g_new (guint8, profile->objects->len + 1);

  for (guint i = 0; i < profile->objects->len; i++)
    system_objects[i] = strata_object_is_system (strata_profile_get_object (profile, i));
  return system_objects;
}

StrataSites
strata_sites_for (const StrataQuery *query, StrataKinds kinds)
{
  StrataProfile *profile = strata_query_get_profile (query);
  gboolean are_calls = TRUE;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    are_calls &= !(kinds & STRATA_KIND_BIT (kind)) || strata_kinds[kind].is_call;

  return (StrataSites){
    profile, strata_query_get_paths (query),
    strata_profile_get_derived (profile, "system-objects", list_system_objects, NULL, g_free, NULL, NULL), are_calls
  };
}

gboolean
strata_sites_is_users (const StrataSites *self, guint32 node)
{
  if (node == STRATA_ROOT_NODE)
    return FALSE;

  guint32 object = strata_paths_get_function_object (self->paths, strata_paths_get_function (self->paths, node));
  return object != STRATA_NONE && !self->system_objects[object];
}

gboolean
strata_sites_is_telling (const StrataSites *self, guint32 node)
{
  return strata_sites_is_users (self, node)
         && strata_paths_function_has_symbol (self->paths, strata_paths_get_function (self->paths, node))
         && !g_str_equal (strata_sites_get_function (self, node), "_start");
}

/* *@callee is the node just inside the one returned. */
static guint32
find_site (const StrataSites *self, guint32 stack, guint32 *callee)
{
  guint32 node = strata_paths_get_node (self->paths, stack);

  for (*callee = STRATA_ROOT_NODE; node != STRATA_ROOT_NODE && !strata_sites_is_users (self, node);)
    {
      *callee = node;
      node = strata_paths_get_parent (self->paths, node);
    }
  return node;
}

guint32
strata_sites_find (const StrataSites *self, guint32 stack)
{
  guint32 callee;

  return find_site (self, stack, &callee);
}

guint32
strata_sites_find_innermost (const StrataSites *self, guint32 stack)
{
  guint32 leaf = strata_paths_get_node (self->paths, stack);

  for (guint32 node = leaf; node != STRATA_ROOT_NODE; node = strata_paths_get_parent (self->paths, node))
    {
      guint32 object = strata_paths_get_function_object (self->paths, strata_paths_get_function (self->paths, node));

      if (object == STRATA_NONE || !strata_profile_get_object (self->profile, object)->is_kernel)
        return object != STRATA_NONE ? node : leaf;
    }
  return leaf;
}

const char *
strata_sites_get_function (const StrataSites *self, guint32 node)
{
  return strata_paths_get_function_name (self->paths, strata_paths_get_function (self->paths, node));
}

/* The call instruction names the function even where the library that has it is missing or stripped. */
static const char *
read_imported_callee (const StrataSites *self, guint32 node)
{
  guint32 index = strata_paths_get_frame (self->paths, node);
  const StrataFrame *frame = index != STRATA_NONE ? strata_profile_get_frame (self->profile, index) : NULL;

  if (frame == NULL || frame->function != NULL || frame->object == STRATA_NONE)
    return NULL;

  StrataBinary *binary = strata_binary_for_object (self->profile, frame->object);
  const char *name = binary != NULL ? strata_binary_find_callee (binary, frame->offset) : NULL;
  return name != NULL && g_str_is_ascii (name) ? name : NULL;
}

const char *
strata_sites_get_call (const StrataSites *self, guint32 stack)
{
  guint32 callee, site = find_site (self, stack, &callee);

  if (callee == STRATA_ROOT_NODE)
    return site != STRATA_ROOT_NODE && self->of_calls ? read_imported_callee (self, site) : NULL;
  if (site == STRATA_ROOT_NODE)
    return strata_sites_get_function (self, strata_sites_find_innermost (self, stack));

  gboolean named = strata_paths_function_has_symbol (self->paths, strata_paths_get_function (self->paths, callee));
  const char *imported = read_imported_callee (self, site);
  gboolean readable = imported != NULL && !(named && g_str_has_prefix (imported, "_Z"));
  const char *call = readable ? imported : strata_paths_get_traced_call (self->paths, callee);

  return call != NULL ? call : strata_sites_get_function (self, callee);
}

guint
strata_sites_get_line (const StrataSites *self, guint32 node, const char **file)
{
  guint line = 0;

  return strata_sites_is_users (self, node) && strata_paths_get_line (self->paths, node, file, &line) ? line : 0;
}

void
strata_sites_append_node (const StrataSites *self, guint32 node, GString *text)
{
  const char *file = NULL;
  guint line = strata_sites_get_line (self, node, &file);

  g_string_append (text, strata_sites_get_function (self, node));
  if (line > 0)
    {
      const char *slash = strrchr (file, '/');
      g_autofree char *name = strata_text_from_bytes (slash != NULL ? slash + 1 : file);
      char number[16];

      g_snprintf (number, sizeof number, ":%u)", line);
      g_string_append (g_string_append (g_string_append (text, " ("), name), number);
    }
}

char *
strata_sites_describe (const StrataSites *self, guint32 stack)
{
  GString *text = g_string_new (strata_sites_get_call (self, stack));
  guint32 site = strata_sites_find (self, stack);

  if (site != STRATA_ROOT_NODE)
    {
      g_string_append (text, text->len > 0 ? STRATA_CALLED_FROM : "");
      strata_sites_append_node (self, site, text);
    }
  if (text->len == 0)
    g_string_append (text, _ ("<No stack recorded>"));
  return g_string_free (text, FALSE);
}

char *
strata_sites_describe_site_first (const StrataSites *self, guint32 stack)
{
  const char *call = strata_sites_get_call (self, stack);
  guint32 site = strata_sites_find (self, stack);

  if (call == NULL || site == STRATA_ROOT_NODE)
    return strata_sites_describe (self, stack);

  GString *text = g_string_new (NULL);

  strata_sites_append_node (self, site, text);
  return g_string_free (g_string_append (g_string_append (text, STRATA_CALLING), call), FALSE);
}

void
strata_sites_prepare (const StrataSites *self, guint32 stack)
{
  const char *file;

  strata_sites_get_call (self, stack);
  strata_sites_get_line (self, strata_sites_find (self, stack), &file);
}

char *
strata_sites_dup_identity (const StrataSites *self, guint32 stack)
{
  const guint max_frames = 64;
  GString *identity = g_string_new (strata_sites_get_call (self, stack));
  guint32 node = strata_sites_find (self, stack);

  for (guint level = 0; node != STRATA_ROOT_NODE && level < max_frames; level++)
    {
      if (strata_sites_is_users (self, node))
        g_string_append (g_string_append_c (identity, '\n'), strata_sites_get_function (self, node));
      node = strata_paths_get_parent (self->paths, node);
    }
  return g_string_free (identity, FALSE);
}

char *
strata_sites_dup_location (const StrataSites *self, guint32 stack)
{
  guint32 node = strata_sites_find (self, stack);

  if (node == STRATA_ROOT_NODE)
    node = strata_paths_get_node (self->paths, stack);
  return node != STRATA_ROOT_NODE ? strata_paths_dup_location (self->paths, node) : NULL;
}
