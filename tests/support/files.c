#include "support/files.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts;
}

char *file_content(const char *path, size_t *size)
{
    size_t length = (size_t)facts_of(path).st_size;
    char *content = test_zeros(length + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return content;
}

unsigned file_mode(const char *path)
{
    return facts_of(path).st_mode & 0777;
}

size_t temporary_file_count(void)
{
    DIR *folder = opendir(temporary_path(""));
    size_t entries = 0;
    while (folder && readdir(folder))
        entries++;
    assert_true(folder && closedir(folder) == 0);
    return entries - 2;
}

void limit_file_size(size_t size)
{
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = min_size(size, limit.rlim_max);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}
