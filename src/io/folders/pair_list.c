/* A cell names a photo if it is a file, or ends as an image's name does. Other cells, such as a
 * number or the right answer, are passed over, and so is a heading. */
#include "io/folders/pair_list.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/images/image.h"
#include "io/tables/labels.h"
#include "io/tables/records.h"
#include "io/tables/source.h"

#include <sys/stat.h>

static const char separators[] = SEPARATORS " ";

typedef struct pair_reader {
    const char *path;
    splitter *splitters[sizeof separators - 1];
    size_t usual; /* the splitter that suited the last line */
} pair_reader;

/* A line as one separator divides it. */
typedef struct division {
    const char *paths[2];
    size_t photos, files; /* cells that name a photo, and those of them that exist */
    bool is_pair;
} division;

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* From the list's folder, or else from the current one. */
static fsp_status find_photo(fsp_run *run, const char *list, cell name, const char **path,
                             bool *exists)
{
    int folder_length = *name.text == '/' ? 0 : (int)(basename(list) - list);
    TRY_TEXT(run, *path, "%.*s%.*s", folder_length, list, (int)name.length, name.text);
    *exists = is_file(*path);
    if (!*exists && is_file(*path + folder_length)) {
        *path += folder_length;
        *exists = true;
    }
    return FSP_OK;
}

static fsp_status divide(fsp_run *run, const char *list, splitter *split, record line,
                         division *result)
{
    const char *first_two[2] = {0};
    size_t cells = 0;
    *result = (division){0};
    FSP_TRY(splitter_start(run, split, line));
    while (split->next && result->photos <= 2) {
        cell name;
        const char *path;
        bool exists;
        FSP_TRY(splitter_take(run, split, &name));
        if (!name.length)
            continue;
        FSP_TRY(find_photo(run, list, name, &path, &exists));
        if (cells < 2)
            first_two[cells] = path;
        cells++;
        if (!exists && !has_image_ending(path))
            continue;
        if (result->photos < 2)
            result->paths[result->photos] = path;
        result->photos++;
        result->files += exists;
    }
    /* Beside a file, the only other cell is a missing photo, whatever its ending. */
    if (cells == 2 && result->files == 1) {
        memcpy(result->paths, first_two, sizeof first_two);
        result->photos = 2;
    }
    /* A word before a path may be the start of that path. */
    bool has_loose_word = split->separator == ' ' && result->paths[1] != first_two[1];
    result->is_pair = result->photos == 2 && !has_loose_word && !split->misquoted;
    return FSP_OK;
}

/* A path may hold a separator, so the one that finds the most files is taken. */
static fsp_status divide_best(fsp_run *run, pair_reader *reader, record line, division *best)
{
    FSP_TRY(divide(run, reader->path, reader->splitters[reader->usual], line, best));
    for (size_t i = 0; i < COUNT_OF(reader->splitters) && !(best->is_pair && best->files == 2);
         i++) {
        division other;
        FSP_TRY(divide(run, reader->path, reader->splitters[i], line, &other));
        if (other.is_pair && (!best->is_pair || other.files > best->files)) {
            *best = other;
            reader->usual = i;
        } else if (!best->is_pair) {
            best->photos = max_size(best->photos, other.photos);
        }
    }
    return FSP_OK;
}

static fsp_status read_lines(fsp_run *run, pair_reader *reader, record_cursor cursor,
                             const char **paths, size_t *pairs)
{
    for (record line; records_next(&cursor, &line);) {
        division found;
        FSP_TRY(divide_best(run, reader, line, &found));
        bool is_comment = *line.text == '#' &&
                          !(found.is_pair && found.files == 2 && strchr(found.paths[0], '#'));
        if (is_comment || (!*pairs && !found.photos))
            continue;
        if (!found.is_pair)
            return run_fail(run, FSP_ERROR_DATA,
                            "line %zu: expected the paths of two photos; put a tab between them, "
                            "or quotes around each",
                            line.line);
        for (size_t side = 0; side < 2; side++) {
            FSP_TRY(check_encoding(run, found.paths[side], "line", line.line));
            paths[2 * *pairs + side] = found.paths[side];
        }
        ++*pairs;
        FSP_TRY(run_poll(run));
    }
    if (!*pairs)
        return run_fail(run, FSP_ERROR_DATA, "no line has the paths of two photos");
    return FSP_OK;
}

fsp_status pair_list_read(fsp_run *run, const char *path, const char *const **paths, size_t *pairs)
{
    table_request text = {.path = path};
    record_cursor cursor;
    FSP_TRY(source_open(run, &text));
    FSP_TRY(records_begin(run, text.content, text.size, &cursor));
    size_t lines = 0;
    for (record_cursor ahead = cursor; records_next(&ahead, &(record){0});)
        if (++lines > LIMIT_PAIRS)
            return run_fail(run, FSP_ERROR_DATA, "a list may have at most %d lines; divide it",
                            LIMIT_PAIRS);
    pair_reader reader = {.path = path};
    for (size_t i = 0; i < COUNT_OF(reader.splitters); i++)
        FSP_TRY(splitter_create(run, separators[i], &reader.splitters[i]));
    const char **found;
    TRY_SCRATCH(run, found, 2 * lines);
    *paths = found;
    *pairs = 0;
    return read_lines(run, &reader, cursor, found, pairs);
}
