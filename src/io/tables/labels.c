#include "io/tables/labels.h"

#include "base/text.h"
#include "io/tables/cell.h"
#include "io/tables/spellings.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

fsp_status check_encoding(fsp_run *run, const char *text, const char *what, size_t number)
{
    if (!is_utf8(text))
        return run_fail(
            run, FSP_ERROR_DATA,
            "%s %zu is not UTF-8 text, and the file does not say what it is; give "
            "--encoding, such as windows-1252, or save it as UTF-8 (in Excel, 'CSV UTF-8')",
            what, number);
    return FSP_OK;
}

/* What messages call the texts. */
typedef struct wording {
    const char *noun, *of_row, *sets;
} wording;

/* One way in which a label is written. */
typedef struct spelling {
    const char *written, *text; /* as in the file, and in the form to compare */
    double value;               /* infinite for a word */
    cell stem;                  /* what is left of it whatever the slips of typing */
    bool brief;    /* case does tell short labels apart: letters, and genotypes such as Aa */
    bool by_value; /* it equals every other spelling of its value */
    size_t level, first_row;
} spelling;

static double value_of(const char *text)
{
    size_t length = strlen(text);
    double value;
    bool too_long_to_be_exact = length > DBL_DIG && strspn(text, "0123456789") == length;
    bool decimal = is_number(cell_read(cell_of(text), &value)) && !too_long_to_be_exact;
    return decimal && isfinite(value) ? value + 0.0 : INFINITY;
}

static int compare_naturally(const void *left, const void *right)
{
    const spelling *a = left, *b = right;
    int order = (a->value > b->value) - (a->value < b->value);
    return order || a->by_value ? order : strverscmp(a->text, b->text);
}

/* Of a class's spellings, the plainest comes first, and names it. */
static int compare_for_naming(const void *left, const void *right)
{
    const spelling *a = left, *b = right;
    int order = compare_naturally(a, b);
    return order ? order : strcmp(a->written, b->written);
}

static int compare_stems(const void *left, const void *right)
{
    const spelling *a = left, *b = right;
    int order = strncasecmp(a->stem.text, b->stem.text, min_size(a->stem.length, b->stem.length));
    order = order ? order : (a->stem.length > b->stem.length) - (a->stem.length < b->stem.length);
    return order || !a->brief || !b->brief ? order
                                           : strncmp(a->stem.text, b->stem.text, a->stem.length);
}

static cell without_full_stop(const char *text)
{
    size_t length = strlen(text);
    return (cell){text, length - (length > 1 && text[length - 1] == '.')};
}

static fsp_status spell(fsp_run *run, bool exact, spelling *result)
{
    const char *written = result->text = result->written;
    if (!exact)
        FSP_TRY(spelling_in_form(run, written, FORM_COMPARED, &result->text));
    result->value = value_of(result->text);
    result->stem = without_full_stop(result->text);
    size_t letters = 0;
    for (size_t i = 0; i < result->stem.length; i++)
        letters += (result->text[i] & 0xC0) != 0x80;
    result->brief = letters <= 2;
    const char *caseless = result->text;
    if (!result->brief)
        FSP_TRY(spelling_in_form(run, written, FORM_CASELESS, &caseless));
    result->stem = without_full_stop(caseless);
    return FSP_OK;
}

/* Labels are compared by value only if all of them are numbers. Otherwise a number is a code, and
 * 250.1 and 250.10 are two diagnoses. */
static fsp_status spell_levels(fsp_run *run, const wording *words, const char *const *texts,
                               const levels *found, bool exact, spelling *spellings)
{
    bool by_value = !exact;
    for (size_t k = 0; k < found->count; k++) {
        size_t row = found->first_rows[k];
        spellings[k] = (spelling){.written = texts[row], .level = k, .first_row = row};
        FSP_TRY(check_encoding(run, texts[row], words->of_row, row + 1));
        FSP_TRY(spell(run, exact, &spellings[k]));
        if (!*spellings[k].text)
            return run_fail(run, FSP_ERROR_DATA, "row %zu has no %s; fill it in or remove the row",
                            row + 1, words->noun);
        by_value &= isfinite(spellings[k].value);
    }
    for (size_t k = 0; k < found->count; k++)
        spellings[k].by_value = by_value;
    return FSP_OK;
}

/* Looks for a slip of typing: two spellings that differ only in letter case or a full stop. Sorts
 * them, and returns the second of such a pair, or NULL. */
static const spelling *find_slip(spelling *spellings, size_t count)
{
    qsort(spellings, count, sizeof *spellings, compare_stems);
    for (const spelling *next = spellings + 1; next < spellings + count; next++)
        if (compare_stems(next - 1, next) == 0 && compare_naturally(next - 1, next) != 0)
            return next;
    return NULL;
}

fsp_status levels_check_spelling(fsp_run *run, const char *column, fsp_levels category)
{
    spelling *spellings;
    TRY_SCRATCH(run, spellings, category.count);
    for (size_t k = 0; k < category.count; k++) {
        spellings[k] = (spelling){.written = category.names[k]};
        FSP_TRY(spell(run, false, &spellings[k]));
    }
    const spelling *slip = find_slip(spellings, category.count);
    if (!slip)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "%s has '%s' and '%s', which differ only in letter case or a full stop; spell "
                    "them alike, or give --exact-labels if they are two levels",
                    column, slip[-1].written, slip->written);
}

static fsp_status refuse_slips(fsp_run *run, const wording *words, spelling *spellings,
                               size_t count)
{
    const spelling *slip = find_slip(spellings, count);
    if (!slip)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "the %ss '%s' (row %zu) and '%s' (row %zu) differ only in letter case or a "
                    "full stop; spell them alike, or give --exact-labels if they are two %s",
                    words->noun, slip[-1].written, slip[-1].first_row + 1, slip->written,
                    slip->first_row + 1, words->sets);
}

static fsp_status assign(fsp_run *run, const wording *words, const char *const *texts, levels found,
                         bool exact, fsp_data *data)
{
    spelling *spellings;
    size_t count = found.count;
    TRY_SCRATCH(run, spellings, count);
    FSP_TRY(spell_levels(run, words, texts, &found, exact, spellings));
    if (!exact)
        FSP_TRY(refuse_slips(run, words, spellings, count));
    qsort(spellings, count, sizeof *spellings, compare_for_naming);

    const char **names;
    int32_t *labels, *class_of_level;
    TRY_ALLOC(run, &data->memory, names, count);
    TRY_ALLOC(run, &data->memory, labels, data->rows);
    TRY_SCRATCH(run, class_of_level, count);
    size_t classes = 0;
    for (const spelling *next = spellings; next < spellings + count; next++) {
        if (next == spellings || compare_naturally(next - 1, next) != 0) {
            real_text number = real_format(next->value);
            const char *name = next->by_value ? number.characters : next->written;
            if (!exact)
                FSP_TRY(spelling_in_form(run, name, FORM_SHOWN, &name));
            TRY_POINTER(names[classes], text_format(run, &data->memory, "%s", name));
            classes++;
        } else if (next->by_value && next->value > floor(next->value)) {
            run_warn(run,
                     "the %ss '%s' and '%s' are taken for one number; give --exact-labels if they "
                     "are two %s",
                     words->noun, next[-1].written, next->written, words->sets);
        }
        class_of_level[next->level] = (int32_t)classes - 1;
    }
    for (size_t i = 0; i < data->rows; i++)
        labels[i] = class_of_level[found.codes[i]];
    data->labels = labels;
    data->classes = classes;
    data->class_names = names;
    return FSP_OK;
}

fsp_status labels_from_levels(fsp_run *run, const char *const *texts, const levels *found,
                              bool exact, fsp_data *data)
{
    return assign(run, &(wording){"label", "the label of row", "classes"}, texts, *found, exact,
                  data);
}

fsp_status labels_assign(fsp_run *run, const char *const *texts, bool exact, fsp_data *data)
{
    levels found;
    FSP_TRY(levels_find(run, texts, data->rows, &found));
    return labels_from_levels(run, texts, &found, exact, data);
}

fsp_status groups_assign(fsp_run *run, const char *const *texts, bool exact, fsp_data *data)
{
    levels found;
    FSP_TRY(levels_find(run, texts, data->rows, &found));
    fsp_data by_group = {.rows = data->rows};
    fsp_status status = assign(run, &(wording){"group", "the group of row", "groups"}, texts, found,
                               exact, &by_group);
    arena_move(&data->memory, &by_group.memory);
    data->groups = by_group.labels;
    data->group_names = by_group.class_names;
    return status;
}
