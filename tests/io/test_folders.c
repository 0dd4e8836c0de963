#include "io/folders/natural.h"
#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *put_text(const char *name, const char *text)
{
    return temporary_file(name, text, strlen(text));
}

/* An image of one shade, which is a letter's code. */
static const char *put_image(const char *name, int width, int height, char shade)
{
    const char *header = test_format("P5 %d %d 255\n", width, height);
    size_t size = strlen(header) + (size_t)width * height;
    char *file = memset(test_zeros(size, 1), shade, size);
    for (size_t i = 0; header[i]; i++)
        file[i] = header[i];
    return temporary_file(name, file, size);
}

static void put_link(const char *name, const char *target)
{
    assert_int_equal(symlink(target, temporary_path(name)), 0);
}

static fsp_status try_load(const char *name, const fsp_load_options *options)
{
    fsp_data *data;
    fsp_status status = fsp_data_load(test_context(), temporary_path(name), options, &data);
    fsp_data_free(data);
    return status;
}

static fsp_data *loaded(const char *path, const fsp_load_options *options)
{
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), path, options, &data));
    return keep_data(data);
}

/* Each row's shade, in order. */
static const char *shades(const fsp_data *data)
{
    char *text = test_zeros(data->rows + 1, 1);
    for (size_t i = 0; i < data->rows; i++)
        text[i] = (char)data->bytes[(i + 1) * data->features - 1];
    return text;
}

TEST(names_sort_as_people_expect)
{
    static const char *const names[] = {"1",   "02",    "2",      "10", "99999999999999999999999",
                                        "a",   "B",     "b",      "s2", "s2b",
                                        "S10", "s10.9", "s10.10", "é"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            int order = natural_compare(names[i], names[j]);
            assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
        }
}

TEST(a_subfolder_is_a_class)
{
    put_image("set/s10/no ending", 4, 3, 'd');
    put_image("set/s2/10.pgm", 4, 3, 'b');
    put_image("set/s2/trip/1.JPG", 4, 3, 'c');
    const char *first = put_image("set/s2/9.pgm", 4, 3, 'a');
    put_image("set/Zoë K/1.pgm", 4, 3, 'e');
    const fsp_data *data = loaded(temporary_path("set/"), NULL);
    assert_string_equal(shades(data), "abcde");
    assert_memory_equal(data->labels, ((int32_t[]){0, 0, 0, 1, 2}), 5 * sizeof(int32_t));
    assert_string_equal(data->class_names[0], "s2");
    assert_string_equal(data->class_names[2], "Zoë K");
    assert_string_equal(data->row_names[0], first);
    assert_string_equal(
        data->summary,
        test_format("Read 5 images from 3 subfolders at 4x3.\nBlank (5): %s, %s, %s and more.",
                    first, data->row_names[1], data->row_names[2]));
}

TEST(what_is_skipped_is_counted)
{
    put_image("set/a/1.pgm", 2, 2, 'a');
    put_image("set/a/2.bad", 2, 2, 'x');
    put_image("set/a/3.pgm", 2, 2, 'x');
    put_image("set/b/3.pgm", 2, 2, 'b');
    put_image("set/old/1.pgm", 2, 2, 'x');
    put_image("set/group.pgm", 2, 2, 'x');
    put_text("set/a/._1.pgm", "resource fork");
    put_text("set/README", "BMI of each person is elsewhere");
    put_text("set/b/log.txt", "");
    assert_int_equal(mkfifo(temporary_path("set/b/pipe"), 0600), 0);
    const char *globs[] = {"*.bad", "a/3.*", "old/", "b?"};
    fsp_load_options options = {.exclude = globs, .exclude_count = COUNT_OF(globs)};
    const fsp_data *data = loaded(temporary_path("set"), &options);
    assert_string_equal(shades(data), "ab");
    assert_contains(data->summary, "\nSkipped 3 excluded, 1 hidden, 3 files that are not images, "
                                   "1 image outside the subfolders.");
    assert_contains(test_warnings(), "group.pgm");
}

TEST(a_subfolder_without_images_is_reported)
{
    put_image("set/a/1.pgm", 2, 2, 'a');
    put_text("set/b/portrait.raw", "sensor data");
    put_text("set/c/.keep", "");
    assert_int_equal(loaded(temporary_path("set"), NULL)->classes, 1);
    assert_contains(test_warnings(), "set/b: ");
    assert_contains(test_warnings(), "set/c: ");
}

TEST(links_are_followed_unless_they_lead_back)
{
    put_image("set/a/1.pgm", 2, 2, 'a');
    put_image("set/b/1.pgm", 2, 2, 'b');
    put_image("elsewhere/1.pgm", 2, 2, 'c');
    put_link("set/c", "../elsewhere");
    put_link("set/d", "a");
    put_link("set/a/here", ".");
    put_link("set/a/above", "../..");
    put_link("set/a/friend", "../b");
    put_link("set/b/itself", "itself");
    put_link("set/b/notes", "gone");
    put_link("elsewhere/back", "../set");
    const fsp_data *data = loaded(temporary_path("set"), NULL);
    assert_string_equal(shades(data), "abc");
    assert_contains(data->summary, "7 links");
    put_link("set/b/2.pgm", "gone");
    assert_fails(try_load("set", NULL), FSP_ERROR_FILE, "set/b/2.pgm: cannot read");
}

TEST(images_keep_their_most_common_size)
{
    put_image("set/a/1.pgm", 40, 30, 'a');
    put_image("set/a/2.pgm", 6, 8, 'b');
    put_image("set/b/1.pgm", 6, 8, 'c');
    put_image("set/b/2.pgm", 8, 6, 'd');
    const fsp_data *data = loaded(temporary_path("set"), NULL);
    assert_string_equal(shades(data), "abcd");
    assert_contains(data->summary, "at 6x8 (2 resized)");
    data = loaded(temporary_path("set"), &(fsp_load_options){.width = 5, .height = 9});
    assert_contains(data->summary, "at 5x9 (4 resized)");
    assert_fails(try_load("set", &(fsp_load_options){.width = 5}), FSP_ERROR_USAGE, "5x0");

    put_image("large/a/1.pgm", 1024, 256, 'a');
    assert_contains(loaded(temporary_path("large"), NULL)->summary, "at 512x128");
}

TEST(a_bad_file_stops_the_load_with_its_name)
{
    static const char *const cases[][3] = {
        {"empty.PNG", "", "the file is empty"},
        {"page.jpg", "<html>", "the file is not a PNM"},
        {"cut", "P5 2 2 255\nab", "the PNM image is damaged"},
        {"old", "GIF87a", "the GIF image is damaged"},
    };
    put_image("set/a/1.pgm", 2, 2, 'a');
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = put_text(test_format("set/a/%s", cases[i][0]), cases[i][1]);
        assert_fails(try_load("set", NULL), FSP_ERROR_DATA,
                     test_format("%s: %s", path, cases[i][2]));
        unlink(path);
    }
    put_image("set/Zo\xEB/1.pgm", 2, 2, 'a');
    assert_fails(try_load("set", NULL), FSP_ERROR_DATA, "set/Zo?/1.pgm: the name is not UTF-8");
}

/* A folder of images with these names, whose shades run from 'a'. */
static const char *put_flat(const char *const names[4])
{
    for (int i = 0; i < 4; i++)
        put_image(test_format("%s/%s", names[0], names[i]), 2, 2, (char)('a' + i));
    return names[0];
}

TEST(plain_file_names_are_labels)
{
    static const char *const cases[][6] = {
        {"s2.happy", "s2.sad.gif", "s10.gif", "s10.wink", "s2", "s10"},
        {"ann (2).jpg", "ann_03.JPG", "J.Doe1.png", "J.Doe-2", "ann", "J.Doe"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fsp_data *data = loaded(temporary_path(put_flat(cases[i])), NULL);
        assert_memory_equal(data->labels, ((int32_t[]){0, 0, 1, 1}), 4 * sizeof(int32_t));
        assert_string_equal(data->class_names[0], cases[i][4]);
        assert_string_equal(data->class_names[1], cases[i][5]);
        assert_contains(data->summary, "2 labels from the file names");
    }
}

TEST(other_file_names_need_a_pattern)
{
    static const char *const cases[][4] = {
        {"IMG_1.jpg", "IMG_2.jpg", "DSC_1.jpg", "DSC_2.jpg"},
        {"s1.pgm", "s2.pgm", "s3.pgm", "s4.pgm"},
        {"ab.png", "cd.png", "ef.png", "gh.png"},
        {"Ann_1.png", "Ann_2.png", "ann_3.png", "ann_4.png"},
        {"1_bo_1.png", "1_al_2.png", "2_bo_1.png", "old/2_al_2.png"},
    };
    for (size_t i = 0; i + 1 < COUNT_OF(cases); i++)
        assert_fails(try_load(put_flat(cases[i]), NULL), FSP_ERROR_DATA, "--label-pattern");
    const char *folder = put_flat(cases[COUNT_OF(cases) - 1]), *patterns[] = {"_(..)_", "[a-z]+"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const fsp_data *data =
            loaded(temporary_path(folder), &(fsp_load_options){.label_pattern = patterns[i]});
        assert_string_equal(shades(data), "bdac");
        assert_int_equal(data->classes, 2);
        assert_string_equal(data->class_names[0], "al");
    }
    assert_fails(try_load(folder, &(fsp_load_options){.label_pattern = "bo"}), FSP_ERROR_DATA,
                 "finds nothing in '1_al_2.png'");
}

TEST(other_paths_are_explained)
{
    put_image("flat/1.pgm", 2, 2, 'a');
    assert_fails(try_load("flat", NULL), FSP_ERROR_DATA, "each person's images in a subfolder");
    assert_fails(try_load("flat/1.pgm", NULL), FSP_ERROR_DATA, "this is one image");
    assert_fails(try_load("absent", NULL), FSP_ERROR_FILE, "absent: cannot read it: No such file");
}

TEST(probes_come_in_argument_order_at_the_model_size)
{
    put_image("more/2.pgm", 9, 9, 'b');
    put_image("more/deep/er/1.pgm", 3, 2, 'c');
    const char *paths[] = {put_image("z.pgm", 1, 1, 'a'), temporary_path("more"),
                           put_image("a.pgm", 3, 2, 'd'), put_text("notes.txt", "words")};
    fsp_model model = {.input = {.features = 6, .width = 3, .height = 2}};
    fsp_data *data;
    assert_ok(fsp_data_load_probes(test_context(), &model, paths, 3, NULL, &data));
    assert_string_equal(shades(keep_data(data)), "abcd");
    assert_string_equal(data->row_names[2], temporary_path("more/deep/er/1.pgm"));
    assert_string_equal(data->summary, "Read 4 images at 3x2 (2 resized).");
    assert_null(data->labels);

    assert_fails(fsp_data_load_probes(test_context(), &model, paths, 4, NULL, &data),
                 FSP_ERROR_DATA, "notes.txt: this is not an image");
    model.input = (data_form){.features = 6};
    assert_fails(fsp_data_load_probes(test_context(), &model, paths, 1, NULL, &data),
                 FSP_ERROR_DATA, "trained on a table of 6 columns");
}

TEST(a_list_gives_paths_and_labels)
{
    put_image("set/x/1.pgm", 2, 2, 'a');
    put_image("set/x/2,b.pgm", 2, 2, 'b');
    const char *absolute = put_image("3.pgm", 2, 2, 'c');
    const char *lists[] = {test_format("x/1.pgm;ann\n%s;bo\nx/2,b.pgm;ann", absolute),
                           "\xEF\xBB\xBFMy photos\r\nwho,file\r\nbo,../3.pgm\r\n\r\nann, "
                           "x/1.pgm\r\nann,\"x/2,b.pgm\"\r\n"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const fsp_data *data = loaded(put_text("set/list.csv", lists[i]), NULL);
        assert_string_equal(shades(data), "abc");
        assert_memory_equal(data->labels, ((int32_t[]){0, 0, 1}), 3 * sizeof(int32_t));
        assert_string_equal(data->class_names[1], "bo");
    }
    put_text("set/list.csv", "x/1.pgm;0\n\nx/9.pgm;1\n");
    assert_fails(try_load("set/list.csv", NULL), FSP_ERROR_FILE,
                 test_format("line 3: %s: cannot read", temporary_path("set/x/9.pgm")));
    put_text("set/list.csv", "x/1.pgm;0\nx/1.pgm;\n");
    assert_fails(try_load("set/list.csv", NULL), FSP_ERROR_DATA, "line 2: expected a path");
    put_text("set/list.csv", "x/1.pgm;Zo\xC3\xAB\nx/2,b.pgm;Zoe\xCC\x88\n");
    assert_int_equal(loaded(temporary_path("set/list.csv"), NULL)->classes, 1);
    put_text("set/list.csv", "x/1.pgm;Ada\nx/2,b.pgm;ada\n");
    assert_fails(try_load("set/list.csv", NULL), FSP_ERROR_DATA, "'Ada'");
    const char *table = put_text("table.csv", "id,size,label\n1.pgm,3,a\n2.pgm,4,b\n");
    assert_int_equal(loaded(table, NULL)->features, 1);
}

TEST(copies_and_outliers_are_named)
{
    const char *first = put_text("set/a/1.pgm", "P5 2 1 255\naz");
    put_text("set/b/1.pgm", "P5 2 1 255\nza");
    assert_string_equal(loaded(temporary_path("set"), NULL)->summary,
                        "Read 2 images from 2 subfolders at 2x1.");
    const char *same = put_text("set/a/2.pgm", "P5 2 1 255\naz");
    const char *other = put_text("set/b/2.pgm", "P5 2 1 255\naz");
    const char *odd = put_image("set/b/3.pgm", 5, 5, 'a');
    const char *summary = loaded(temporary_path("set"), NULL)->summary;
    assert_contains(summary, test_format("another label (1): %s = %s.", other, first));
    assert_contains(summary, test_format("same label (1): %s = %s.", same, first));
    assert_contains(summary, test_format("than most (1): %s.\nBlank (1): %s.", odd, odd));
}

TEST(images_that_differ_in_one_corner_are_no_copies)
{
    put_text("set/a/1.pgm", test_format("P5 40 40 255\na%01599d", 0));
    put_text("set/b/1.pgm", test_format("P5 40 40 255\nb%01599d", 0));
    assert_string_equal(loaded(temporary_path("set"), NULL)->summary,
                        "Read 2 images from 2 subfolders at 40x40.");
}

TEST(a_wrapping_folder_is_entered)
{
    put_image("zip/set/a/1.pgm", 2, 2, 'a');
    put_image("zip/set/b/trip/1.pgm", 2, 2, 'b');
    put_text("zip/set/README", "words");
    const fsp_data *data = loaded(temporary_path("zip"), NULL);
    assert_int_equal(data->classes, 2);
    assert_string_equal(data->class_names[1], "b");
    assert_contains(data->summary, "zip/set/ at 2x2");
    unlink(put_image("zip/other/1.pgm", 2, 2, 'c'));
    fsp_load_options options = {.exclude = (const char *[]){"other"}, .exclude_count = 1};
    assert_string_equal(loaded(temporary_path("zip"), &options)->class_names[0], "set");
    assert_int_equal(rmdir(temporary_path("zip/other")), 0);
    put_image("zip/set/own.pgm", 2, 2, 'c');
    assert_string_equal(loaded(temporary_path("zip"), NULL)->class_names[0], "set");
}

TEST(one_person_s_albums_are_not_taken_for_people)
{
    static const char *const albums[][2] = {
        {"2019", "2020"}, {"2021-07-04 Rome", "Paris"}, {"Holidays", "lab"}, {"day1", "day2"}};
    for (size_t i = 0; i < COUNT_OF(albums); i++) {
        const char *top = test_format("top%zu", i);
        put_image(test_format("%s/ada/%s/1.pgm", top, albums[i][0]), 2, 2, 'a');
        put_image(test_format("%s/ada/%s/1.pgm", top, albums[i][1]), 2, 2, 'b');
        assert_fails(try_load(top, NULL), FSP_ERROR_DATA, "one person's albums");
        assert_int_equal(loaded(temporary_path(test_format("%s/ada", top)), NULL)->classes, 2);
        put_image(test_format("%s/ada/own.pgm", top), 2, 2, 'c');
        assert_int_equal(loaded(temporary_path(top), NULL)->classes, 1);
    }
    put_image("zip/team/Homer/1.pgm", 2, 2, 'a');
    put_image("zip/team/120194/1.pgm", 2, 2, 'b');
    assert_int_equal(loaded(temporary_path("zip"), NULL)->classes, 2);
    assert_contains(test_warnings(), "such as '120194', are taken for people");
}

TEST(the_sides_of_a_split_are_not_taken_for_people)
{
    put_image("zip/set/Train/ada/1.pgm", 2, 2, 'a');
    put_image("zip/set/Train/bob/1.pgm", 2, 2, 'b');
    put_image("zip/set/val/ada/1.pgm", 2, 2, 'c');
    assert_fails(try_load("zip/set", NULL), FSP_ERROR_DATA, "parts of a split");
    assert_fails(try_load("zip", NULL), FSP_ERROR_DATA, "parts of a split");
    put_image("zip/set/bus/1.pgm", 2, 2, 'd');
    assert_int_equal(loaded(temporary_path("zip/set"), NULL)->classes, 3);
}

TEST(folders_that_systems_hide_are_skipped)
{
    put_image("zip/set/a/1.pgm", 2, 2, 'a');
    put_image("zip/set/a/@eaDir/1.pgm/thumbnail.pgm", 2, 2, 'x');
    put_image("zip/set/b/1.pgm", 2, 2, 'b');
    put_image("zip/set/$Recycle.Bin/1.pgm", 2, 2, 'x');
    put_text("zip/__MACOSX/set/a/._1.pgm", "attributes");
    const fsp_data *data = loaded(temporary_path("zip"), NULL);
    assert_string_equal(shades(data), "ab");
    assert_int_equal(data->classes, 2);
    assert_contains(data->summary, "3 hidden");
}

TEST(any_allocation_may_fail)
{
    put_image("set/a/1.pgm", 4, 4, 'a');
    put_text("set/b/1.pgm", "P2 1 1 9 3");
    put_text("set/README", "words");
    const char *path = temporary_path("set");
    fsp_context_set_threads(test_context(), 1);
    bool failed = true;
    for (long successes = 0; failed; successes++) {
        fsp_data *data;
        fail_allocation_after(successes);
        fsp_status status = fsp_data_load(test_context(), path, NULL, &data);
        failed = fail_allocation_after(-1);
        fsp_data_free(data);
        assert_int_equal(status, failed ? FSP_ERROR_MEMORY : FSP_OK);
    }
}

TEST(public_sets_load_as_distributed)
{
    assert_contains(loaded(data_path("att_faces"), NULL)->summary,
                    "Read 400 images from 40 subfolders at 92x112.");
    assert_int_equal(loaded(data_path("yalefaces"), NULL)->classes, 15);
    const char *globs[] = {"*Ambient*", "*.bad"};
    fsp_load_options options = {.width = 32, .height = 32, .exclude = globs, .exclude_count = 2};
    const fsp_data *data = loaded(data_path("CroppedYale"), &options);
    assert_contains(data->summary, "Read 2414 images from 38 subfolders");
    fsp_context_set_threads(test_context(), 1);
    assert_memory_equal(loaded(data_path("CroppedYale"), &options)->bytes, data->bytes,
                        data->rows * data->features);
}

RUN_TESTS(TEST_CASE(names_sort_as_people_expect), TEST_CASE(a_subfolder_is_a_class),
          TEST_CASE(what_is_skipped_is_counted), TEST_CASE(a_subfolder_without_images_is_reported),
          TEST_CASE(links_are_followed_unless_they_lead_back),
          TEST_CASE(images_keep_their_most_common_size),
          TEST_CASE(a_bad_file_stops_the_load_with_its_name),
          TEST_CASE(plain_file_names_are_labels), TEST_CASE(other_file_names_need_a_pattern),
          TEST_CASE(other_paths_are_explained),
          TEST_CASE(probes_come_in_argument_order_at_the_model_size),
          TEST_CASE(a_list_gives_paths_and_labels), TEST_CASE(copies_and_outliers_are_named),
          TEST_CASE(images_that_differ_in_one_corner_are_no_copies),
          TEST_CASE(a_wrapping_folder_is_entered),
          TEST_CASE(one_person_s_albums_are_not_taken_for_people),
          TEST_CASE(the_sides_of_a_split_are_not_taken_for_people),
          TEST_CASE(folders_that_systems_hide_are_skipped), TEST_CASE(any_allocation_may_fail),
          TEST_CASE(public_sets_load_as_distributed))
