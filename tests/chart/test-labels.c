#include "chart/catalog.h"
#include "scenes.h"

#define HEAD "allocate_the_working_storage_for_the"
#define TAIL "half_of_the_index_of_the_whole_catalogue"

static guint
count_texts_with (const StrataScene *scene, const char *part)
{
  guint count = 0;

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const char *text = g_array_index (scene->shapes, StrataShape, i).text;

      count += text != NULL && strstr (text, part) != NULL;
    }
  return count;
}

static void
test_chart_keeps_what_differs (gconstpointer kind)
{
  g_autoptr (StrataProfile) profile =
      test_profile_from_stacks (HEAD "_left_" TAIL " 30\n" HEAD "_right_" TAIL " 30\n" HEAD "_upper_" TAIL " 30\n");
  g_autoptr (StrataQuery) query = test_query_with (profile, STRATA_SETTING_INVERT, "off");
  g_autoptr (StrataChart) chart = test_chart_new (kind, query, "totalcpu");
  g_autoptr (StrataScene) scene = test_lay_out (chart, (StrataViewport){ 500, 400 });

  g_assert_cmpuint (count_texts_with (scene, "left"), ==, 1);
  g_assert_cmpuint (count_texts_with (scene, "right"), ==, 1);
  g_assert_cmpuint (count_texts_with (scene, "upper"), ==, 1);
}

static StrataScene *
lay_out_labels (const char *const *labels, double width)
{
  StrataScene *scene = strata_scene_new (width, 100, FALSE);

  for (; *labels != NULL; labels++)
    strata_scene_add_text (scene, (StrataBox){ 0, 0, width, 20 }, *labels,
                           (StrataTextStyle){ STRATA_FONT_BODY, .shorten = STRATA_SHORTEN_MIDDLE });
  strata_scene_tell_labels_apart (scene);
  return scene;
}

static void
test_several_differences_stay (void)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) shown = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < 27; i++)
    g_ptr_array_add (labels, g_strdup_printf (HEAD "_%u_" HEAD "_%s_" TAIL "_%u_" TAIL, i % 3,
                                              (const char *[]){ "é", "è", "éé" }[i / 3 % 3], i / 9));
  g_ptr_array_add (labels, NULL);

  g_autoptr (StrataScene) scene = lay_out_labels ((const char *const *) labels->pdata, 200);
  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const char *text = g_array_index (scene->shapes, StrataShape, i).text;

      g_assert_cmpfloat (strata_font_measure (STRATA_FONT_BODY, text), <=, 200.01);
      g_hash_table_add (shown, (gpointer) text);
    }
  g_assert_cmpuint (g_hash_table_size (shown), ==, 27);
}

static void
test_repeated_label_keeps_its_ends (void)
{
  g_autoptr (StrataScene) scene = lay_out_labels ((const char *[]){ HEAD TAIL, HEAD TAIL, NULL }, 200);
  g_autofree char *alone = strata_font_fit (STRATA_FONT_BODY, HEAD TAIL, 200, STRATA_SHORTEN_MIDDLE);

  g_assert_cmpuint (count_texts_with (scene, alone), ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/labels/bars-keep-what-differs", &strata_bars_chart, test_chart_keeps_what_differs);
  g_test_add_data_func ("/labels/frames-keep-what-differs", &strata_flame_chart, test_chart_keeps_what_differs);
  g_test_add_func ("/labels/several-differences-stay", test_several_differences_stay);
  g_test_add_func ("/labels/repeated-label-keeps-its-ends", test_repeated_label_keeps_its_ends);
  return g_test_run ();
}
