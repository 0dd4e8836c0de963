#include "io/tables/labels.h"

#include "base/random.h"
#include "base/text.h"
#include "io/tables/cell.h"
#include "io/tables/spellings.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool name_among(const char *name, const char *const *list)
{
    for (; *list; list++)
        if (strcasecmp(name, *list) == 0)
            return true;
    return false;
}

bool names_labels(const char *name)
{
    static const char *const usual[] = {"label", "labels",   "class",   "classes", "y", "target",
                                        "gnd",   "category", "outcome", "targets", NULL};
    return name_among(name, usual);
}

bool names_ids(const char *name)
{
    static const char *const usual[] = {"id",           "ids",       "uuid",      "rowid",
                                        "sampleid",     "patientid", "subjectid", "unnamed: 0",
                                        "unnamed: 0.1", NULL};
    if (name_among(name, usual))
        return true;
    size_t length = strlen(name);
    if (length < 3)
        return false;
    const char *ending = name + length - 2;
    bool own_word =
        strchr(" _.-", ending[-1]) || (islower((unsigned char)ending[-1]) && *ending == 'I');
    return (own_word && strcasecmp(ending, "id") == 0) ||
           (strncasecmp(name, "id", 2) == 0 && strchr(" _.-", name[2]));
}

fsp_status check_encoding(fsp_run *run, const char *text, const char *what, size_t number)
{
    if (!is_utf8(text))
        return run_fail(run, FSP_ERROR_DATA,
                        "%s %zu is not UTF-8 text, and the file does not say what it is; save it "
                        "as UTF-8 (in Excel, 'CSV UTF-8')",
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
    bool brief; /* case does tell short labels apart: letters, and genotypes such as Aa */
    size_t first_row;
} spelling;

static double value_of(const char *text)
{
    size_t length = strlen(text);
    const char *end;
    double value = real_parse(text, &end);
    bool decimal = length && !*end && strspn(text, "0123456789+-.eE") == length;
    bool too_long_to_be_exact = length > DBL_DIG && strspn(text, "0123456789") == length;
    return decimal && !too_long_to_be_exact && isfinite(value) ? value + 0.0 : INFINITY;
}

static int compare_naturally(const void *left, const void *right)
{
    const spelling *a = left, *b = right;
    if (isinf(a->value) && isinf(b->value))
        return strverscmp(a->text, b->text);
    return (a->value > b->value) - (a->value < b->value);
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

static fsp_status spell(fsp_run *run, const char *written, size_t row, spelling *result)
{
    *result = (spelling){.written = written, .first_row = row};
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

/* The place of a text in a hash table of rows, which count from 1. */
static int32_t *slot_of(int32_t *slots, size_t size, const char *const *texts, const char *text)
{
    size_t slot = hash_bytes(text, strlen(text)) % size;
    while (slots[slot] && strcmp(texts[slots[slot] - 1], text) != 0)
        slot = (slot + 1) % size;
    return &slots[slot];
}

/* Lists the distinct texts, and points each row at the first row that has its text. */
static fsp_status find_spellings(fsp_run *run, const wording *words, const char *const *texts,
                                 size_t rows, int32_t *first_rows, spelling *spellings,
                                 size_t *count)
{
    size_t size = 2 * rows + 1;
    int32_t *slots;
    TRY_SCRATCH_ZEROS(run, slots, size);
    *count = 0;
    size_t recent[1024] = {0}; /* rows that share a text's memory need no hashing */
    for (size_t i = 0; i < rows; i++) {
        size_t *twin = &recent[(uintptr_t)texts[i] % COUNT_OF(recent)];
        if (i && texts[*twin] == texts[i]) {
            first_rows[i] = first_rows[*twin];
            continue;
        }
        *twin = i;
        int32_t *slot = slot_of(slots, size, texts, texts[i]);
        if (!*slot) {
            FSP_TRY(check_encoding(run, texts[i], words->of_row, i + 1));
            FSP_TRY(spell(run, texts[i], i, &spellings[*count]));
            if (!*spellings[(*count)++].text)
                return run_fail(run, FSP_ERROR_DATA,
                                "row %zu has no %s; fill it in or remove the row", i + 1,
                                words->noun);
            *slot = (int32_t)i + 1;
        }
        first_rows[i] = *slot - 1;
    }
    return FSP_OK;
}

static fsp_status refuse_slips(fsp_run *run, const wording *words, spelling *spellings,
                               size_t count)
{
    qsort(spellings, count, sizeof *spellings, compare_stems);
    for (const spelling *b = spellings + 1, *a = spellings; b < spellings + count; a++, b++)
        if (compare_stems(a, b) == 0 && compare_naturally(a, b) != 0)
            return run_fail(
                run, FSP_ERROR_DATA,
                "the %ss '%s' (row %zu) and '%s' (row %zu) differ only in letter "
                "case or a full stop; spell them alike, or rename one if they are two %s",
                words->noun, a->written, a->first_row + 1, b->written, b->first_row + 1,
                words->sets);
    return FSP_OK;
}

static fsp_status assign(fsp_run *run, const wording *words, const char *const *texts,
                         fsp_data *data)
{
    int32_t *labels, *first_rows;
    spelling *spellings;
    size_t count;
    TRY_ALLOC(run, &data->memory, labels, data->rows);
    TRY_SCRATCH(run, first_rows, data->rows);
    TRY_SCRATCH(run, spellings, data->rows);
    FSP_TRY(find_spellings(run, words, texts, data->rows, first_rows, spellings, &count));
    FSP_TRY(refuse_slips(run, words, spellings, count));
    qsort(spellings, count, sizeof *spellings, compare_for_naming);

    const char **names;
    TRY_ALLOC(run, &data->memory, names, count);
    size_t classes = 0;
    for (const spelling *next = spellings; next < spellings + count; next++) {
        if (next == spellings || compare_naturally(next - 1, next) != 0) {
            real_text number = real_format(next->value);
            const char *word;
            FSP_TRY(spelling_in_form(run, next->written, FORM_SHOWN, &word));
            TRY_POINTER(names[classes], text_format(run, &data->memory, "%s",
                                                    isinf(next->value) ? word : number.characters));
            classes++;
        }
        labels[next->first_row] = (int32_t)classes - 1;
    }
    for (size_t i = 0; i < data->rows; i++)
        labels[i] = labels[first_rows[i]];
    data->labels = labels;
    data->classes = classes;
    data->class_names = names;
    return FSP_OK;
}

fsp_status labels_assign(fsp_run *run, const char *const *texts, fsp_data *data)
{
    return assign(run, &(wording){"label", "the label of row", "classes"}, texts, data);
}

fsp_status groups_assign(fsp_run *run, const char *const *texts, fsp_data *data)
{
    fsp_data by_group = {.rows = data->rows};
    fsp_status status =
        assign(run, &(wording){"group", "the group of row", "groups"}, texts, &by_group);
    arena_move(&data->memory, &by_group.memory);
    data->groups = by_group.labels;
    return status;
}
