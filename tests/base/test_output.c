#include "base/output.h"
#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static fsp_status write_text(const char *path, output_access readers, const char *text)
{
    output_file *output;
    FSP_TRY(output_open(test_run(), path, readers, &output));
    fputs(text, output->stream);
    return output_commit(test_run(), output);
}

TEST(an_uncommitted_output_changes_nothing)
{
    const char *path = temporary_file("out", "old", 3);
    output_file *output;
    assert_ok(output_open(test_run(), path, OUTPUT_SHARED, &output));
    fputs("new", output->stream);
    fflush(output->stream);
    arena_free(&test_run()->scratch);
    assert_string_equal(file_content(path, NULL), "old");
    assert_int_equal(temporary_file_count(), 1);
}

TEST(permissions_are_chosen_for_new_files_and_kept_for_old)
{
    umask(022);
    const char *shared = temporary_path("shared"), *secret = temporary_path("secret");
    assert_ok(write_text(shared, OUTPUT_SHARED, "a"));
    assert_ok(write_text(secret, OUTPUT_OWNER_ONLY, "a"));
    assert_int_equal(file_mode(shared), 0644);
    assert_int_equal(file_mode(secret), 0600);
    assert_int_equal(chmod(shared, 0660), 0);
    assert_ok(write_text(shared, OUTPUT_OWNER_ONLY, "b"));
    assert_int_equal(file_mode(shared), 0660);
    assert_string_equal(file_content(shared, NULL), "b");
    assert_int_equal(temporary_file_count(), 2);
}

TEST(links_are_followed)
{
    const char *link = temporary_path("link"), *loop = temporary_path("loop");
    assert_int_equal(symlink("target", link), 0);
    assert_ok(write_text(link, OUTPUT_SHARED, "first"));
    assert_ok(write_text(link, OUTPUT_SHARED, "second"));
    assert_string_equal(file_content(temporary_path("target"), NULL), "second");
    assert_int_equal(symlink("loop", loop), 0);
    assert_fails(write_text(loop, OUTPUT_SHARED, ""), FSP_ERROR_FILE, "symbolic links");
}

TEST(standard_output_is_appended_to)
{
    const char *path = temporary_file("log", "old ", 4);
    fflush(stdout);
    int original = dup(STDOUT_FILENO), log = open(path, O_WRONLY | O_APPEND);
    dup2(log, STDOUT_FILENO);
    fsp_status status = write_text("/dev/stdout", OUTPUT_SHARED, "new");
    dup2(original, STDOUT_FILENO);
    close(original);
    close(log);
    assert_ok(status);
    assert_string_equal(file_content(path, NULL), "old new");
}

TEST(impossible_paths_are_explained)
{
    assert_fails(write_text(temporary_path("no/out"), OUTPUT_SHARED, ""), FSP_ERROR_FILE,
                 "no/out': No such file");
    assert_fails(write_text(temporary_path(""), OUTPUT_SHARED, ""), FSP_ERROR_FILE, "directory");
    assert_fails(write_text("", OUTPUT_SHARED, ""), FSP_ERROR_FILE, "No such file");
}

RUN_TESTS(TEST_CASE(an_uncommitted_output_changes_nothing),
          TEST_CASE(permissions_are_chosen_for_new_files_and_kept_for_old),
          TEST_CASE(links_are_followed), TEST_CASE(standard_output_is_appended_to),
          TEST_CASE(impossible_paths_are_explained))
