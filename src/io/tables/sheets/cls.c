/*   6 2 1                  the numbers of samples and of classes, and always 1
 *   # ALL AML              the classes' names
 *   0 0 0 1 1 1            a label per sample: a name, a number from 0, or any other words, which
 *                          take the names in the order in which they first appear
 */
#include "io/tables/sheets/cls.h"

#include "base/limits.h"
#include "base/text.h"
#include "data/conform.h"
#include "io/tables/levels.h"
#include "io/tables/words.h"

typedef struct cls_sizes {
    double samples, classes;
} cls_sizes;

/* Leaves the scanner at the classes' names. */
static bool read_sizes(scanner *text, cls_sizes *sizes)
{
    cell word;
    double one;
    if (!(next_row(text, &word) && read_number(word, &sizes->samples) && next_word(text, &word) &&
          read_number(word, &sizes->classes) && next_word(text, &word) && read_number(word, &one) &&
          !next_word(text, &word) && next_row(text, &word) && *word.text == '#'))
        return false;
    text->next = word.text + 1;
    return true;
}

static bool is_continuous(const table_request *source)
{
    scanner text = scan_words(source->content, source->size, '\n');
    cell word;
    return next_row(&text, &word) && cells_equal(word, cell_of("#numeric"));
}

bool cls_recognises(const table_request *source)
{
    scanner text = scan_words(source->content, source->size, '\n');
    return is_continuous(source) || read_sizes(&text, &(cls_sizes){0});
}

typedef bool word_finder(scanner *text, cell *word);

static fsp_status read_words(fsp_run *run, scanner *text, word_finder *find, double promised,
                             const char *what, const char ***words)
{
    size_t count = 0;
    cell word;
    for (scanner ahead = *text; find(&ahead, &word);)
        count++;
    if (!count || (double)count != promised)
        return run_fail(run, FSP_ERROR_DATA,
                        "line 1 promises %.0f %s, but there are %zu; correct it, and write each as "
                        "one word",
                        promised, what, count);
    TRY_SCRATCH(run, *words, count);
    for (size_t i = 0; find(text, &word); i++)
        TRY_TEXT(run, (*words)[i], "%.*s", (int)word.length, word.text);
    return FSP_OK;
}

static fsp_status name_labels(fsp_run *run, const char *const *names, size_t classes,
                              const char **labels, size_t samples)
{
    levels used;
    FSP_TRY(levels_find(run, labels, samples, &used));
    if (used.count > classes)
        return run_fail(run, FSP_ERROR_DATA,
                        "there are %zu different labels for %zu classes; correct the labels, or "
                        "lines 1 and 2",
                        used.count, classes);
    const char **words;
    int32_t *by_name, *by_number;
    TRY_SCRATCH(run, words, used.count);
    TRY_SCRATCH(run, by_number, used.count);
    for (size_t k = 0; k < used.count; k++)
        words[k] = labels[used.first_rows[k]];
    FSP_TRY(match_names(run, words, used.count, names, classes, &by_name));
    bool named = true, numbered = true;
    for (size_t k = 0; k < used.count; k++) {
        double number;
        named &= by_name[k] >= 0;
        numbered = numbered && read_number(cell_of(words[k]), &number) && number >= 0 &&
                   number < (double)classes && number == floor(number);
        by_number[k] = numbered ? (int32_t)number : 0;
    }
    for (size_t i = 0; i < samples; i++) {
        int32_t level = used.codes[i];
        labels[i] = names[named ? by_name[level] : numbered ? by_number[level] : level];
    }
    return FSP_OK;
}

fsp_status cls_read(fsp_run *run, const table_request *source, sample_sheet **sheet)
{
    scanner text = scan_words(source->content, source->size, '\n');
    cls_sizes sizes;
    if (!read_sizes(&text, &sizes))
        return run_fail(run, FSP_ERROR_DATA,
                        "this .cls file holds measurements; give one that holds classes");
    if (sizes.samples > LIMIT_ROWS || sizes.classes > LIMIT_CLASSES)
        return run_fail(run, FSP_ERROR_DATA, "line 1 is past the limit of %u samples or %u classes",
                        LIMIT_ROWS, LIMIT_CLASSES);
    const char **names, **labels;
    FSP_TRY(read_words(run, &text, next_word, sizes.classes, "classes", &names));
    FSP_TRY(read_words(run, &text, next_row, sizes.samples, "labels", &labels));
    FSP_TRY(name_labels(run, names, (size_t)sizes.classes, labels, (size_t)sizes.samples));
    return sheet_of_labels(run, labels, (size_t)sizes.samples, sheet);
}
