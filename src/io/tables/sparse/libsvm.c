/* LIBSVM text: a line is a label and index:value pairs. One pass measures, a second fills in. */
#include "base/limits.h"
#include "base/text.h"
#include "data/conform.h"
#include "io/tables/cell.h"
#include "io/tables/formats.h"
#include "io/tables/labels.h"
#include "io/tables/sparse/sparse_builder.h"
#include "io/tables/words.h"

#include <ctype.h>
#include <stdio.h>

typedef struct extent {
    size_t rows, labelled, pairs, lowest, highest;
} extent;

static scanner scan(const table_request *request)
{
    return scan_words(request->content, request->size, '#');
}

/* Leaves the value in `word`. An index past the limit stays past it. */
static bool take_index(cell *word, size_t *index)
{
    size_t digits = 0;
    for (*index = 0; digits < word->length && isdigit((unsigned char)word->text[digits]); digits++)
        *index = min_size(*index * 10 + (size_t)(word->text[digits] - '0'), LIMIT_FEATURES + 1);
    if (!digits || digits == word->length || word->text[digits] != ':')
        return false;
    *word = (cell){word->text + digits + 1, word->length - digits - 1};
    return true;
}

static bool is_query(cell word)
{
    return word.length > 4 && memcmp(word.text, "qid:", 4) == 0;
}

static bool is_label(cell word)
{
    double value;
    return read_number(word, &value);
}

static bool is_label_list(cell word)
{
    size_t length = 0;
    while (length < word.length &&
           (isdigit((unsigned char)word.text[length]) || word.text[length] == ','))
        length++;
    return length == word.length;
}

/* Also with what is refused later, so that the message can name it. */
bool libsvm_recognises(const table_request *request)
{
    scanner text = scan(request);
    size_t index;
    for (cell word; next_row(&text, &word);) {
        bool labelled = is_label(word);
        if ((labelled || is_label_list(word)) && !next_word(&text, &word) && labelled)
            continue;
        return is_query(word) || (take_index(&word, &index) && is_label(word));
    }
    return false;
}

static fsp_status refuse(fsp_run *run, const scanner *text, cell word, const char *cause)
{
    return run_fail(run, FSP_ERROR_DATA, "line %zu: '%s' %s", text->line,
                    cell_excerpt(word).characters, cause);
}

static const char *why_no_pair(cell word)
{
    if (is_query(word))
        return "is a query id, which is not read; remove these";
    if (is_label_list(word) && memchr(word.text, ',', word.length))
        return "is a list of labels; give each line one";
    return "is no index:value pair of LIBSVM text";
}

static fsp_status measure(fsp_run *run, scanner text, extent *found)
{
    *found = (extent){.lowest = 1};
    for (cell word; next_row(&text, &word); found->rows++) {
        bool labelled = is_label(word);
        found->labelled += labelled;
        size_t index, least = 0;
        for (bool more = !labelled || next_word(&text, &word); more;
             more = next_word(&text, &word)) {
            if (!take_index(&(cell){word.text, word.length}, &index))
                return refuse(run, &text, word, why_no_pair(word));
            if (index > LIMIT_FEATURES)
                return run_fail(run, FSP_ERROR_DATA,
                                "line %zu: the index of '%s' is past the limit of %u features",
                                text.line, cell_excerpt(word).characters, LIMIT_FEATURES);
            if (index < least)
                return refuse(run, &text, word, "is out of order; indices must rise along a line");
            least = index + 1;
            found->pairs++;
            found->lowest = min_size(found->lowest, index);
            found->highest = max_size(found->highest, index);
        }
    }
    return FSP_OK;
}

static fsp_status fill(fsp_run *run, scanner text, size_t base, size_t pairs, const char **labels,
                       fsp_data *data)
{
    sparse_builder *builder;
    FSP_TRY(sparse_begin(run, data, VALUES_REALS, pairs, &builder));
    size_t row = 0;
    for (cell word; next_row(&text, &word); row++) {
        bool labelled = is_label(word);
        if (labelled)
            TRY_TEXT(run, labels[row], "%.*s", (int)word.length, word.text);
        for (bool more = !labelled || next_word(&text, &word); more;
             more = next_word(&text, &word)) {
            cell value = word;
            size_t index;
            double number;
            if (!take_index(&value, &index) || index < base || index - base >= data->features)
                return refuse(run, &text, word, "has an index outside the expected features");
            if (!read_number(value, &number))
                return refuse(run, &text, word, "has no finite value with a decimal point");
            FSP_TRY(sparse_add(run, builder, row, index - base, number));
        }
    }
    return sparse_finish(run, builder, false);
}

/* Features are named by their indices, so that a model knows where its probes' indices start. */
static fsp_status name_features(fsp_run *run, size_t base, fsp_data *data)
{
    const size_t room = sizeof "10000000";
    const char **names;
    char *text;
    TRY_ALLOC(run, &data->memory, names, data->features);
    TRY_ALLOC(run, &data->memory, text, data->features * room);
    names[0] = first_index_names[base];
    for (size_t j = 1; j < data->features; j++) {
        names[j] = text;
        text += sprintf(text, "%zu", base + j) + 1;
    }
    data->feature_names = names;
    return FSP_OK;
}

fsp_status libsvm_read(fsp_run *run, const table_request *request, fsp_data *data)
{
    extent found;
    FSP_TRY(measure(run, scan(request), &found));
    if (found.labelled != found.rows && (found.labelled || !(request->schema || request->labels)))
        return run_fail(run, FSP_ERROR_DATA, "only %zu of the %zu rows start with a label",
                        found.labelled, found.rows);
    size_t base = found.lowest;
    if (request->schema)
        FSP_TRY(find_first_index(run, request->schema->feature_names, request->features,
                                 found.lowest, found.highest, &base));
    data->rows = found.rows;
    data->features = request->features ? request->features : found.highest + 1 - base;
    FSP_TRY(data_check_sparse_size(run, data->rows, data->features, found.pairs));
    const char **labels;
    TRY_SCRATCH(run, labels, data->rows);
    FSP_TRY(fill(run, scan(request), base, found.pairs, labels, data));
    data->summary = base ? "LIBSVM text with indices from 1" : "LIBSVM text with indices from 0";
    if (!request->schema)
        FSP_TRY(name_features(run, base, data));
    return found.labelled ? labels_assign(run, labels, request->options->exact_labels, data)
                          : FSP_OK;
}
