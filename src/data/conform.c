#include "data/conform.h"

#include "base/sort.h"
#include "data/categories.h"
#include "data/resize.h"
#include "data/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct indexed_name {
    const char *name;
    int32_t index;
    uint32_t hash; /* the same in any letter case; ordering by it spares reading the names */
} indexed_name;

/* FNV-1a. */
static uint32_t caseless_hash(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (uint32_t)tolower((unsigned char)*name)) * 16777619U;
    return hash;
}

static int compare_caseless(const indexed_name *a, const indexed_name *b)
{
    return a->hash == b->hash ? strcasecmp(a->name, b->name) : a->hash < b->hash ? -1 : 1;
}

static int compare_names(const void *left, const void *right)
{
    const indexed_name *a = left, *b = right;
    int order = compare_caseless(a, b);
    if (order == 0)
        order = strcmp(a->name, b->name);
    return order ? order : a->index - b->index;
}

static fsp_status sort_names(fsp_run *run, const char *const *names, size_t count,
                             indexed_name **sorted)
{
    sort_buffer buffer;
    double *hashes;
    uint32_t *order;
    TRY_SCRATCH(run, *sorted, count);
    arena mark = run->scratch;
    TRY_SCRATCH(run, hashes, count);
    TRY_SCRATCH(run, order, count);
    FSP_TRY(sort_buffer_new(run, count, &buffer));
    for (size_t i = 0; i < count; i++)
        hashes[i] = caseless_hash(names[i]);
    sort_indices(&buffer, hashes, count, order);
    for (size_t i = 0, first = 0; i < count; i++) {
        (*sorted)[i] = (indexed_name){names[order[i]], (int32_t)order[i], (uint32_t)hashes[i]};
        if (i + 1 < count && hashes[i + 1] == hashes[i])
            continue;
        if (first < i)
            qsort(*sorted + first, i + 1 - first, sizeof **sorted, compare_names);
        first = i + 1;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* The end of the run of names from `first` that equal `name` but for letter case. */
static size_t end_of_spellings(const indexed_name *names, size_t first, size_t count,
                               const indexed_name *name)
{
    while (first < count && compare_caseless(&names[first], name) == 0)
        first++;
    return first;
}

static void pair_spellings(const indexed_name *wanted, size_t wanted_count,
                           const indexed_name *names, size_t count, int32_t *indices)
{
    bool unambiguous = wanted_count == 1 && count == 1;
    for (size_t w = 0, n = 0; w < wanted_count; w++) {
        while (!unambiguous && n < count && strcmp(names[n].name, wanted[w].name) < 0)
            n++;
        bool found = unambiguous || (n < count && strcmp(names[n].name, wanted[w].name) == 0);
        indices[wanted[w].index] = found ? names[n++].index : -1;
    }
}

static size_t count_name(const indexed_name *names, size_t count, const char *name)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += strcmp(names[i].name, name) == 0;
    return found;
}

/* Names that both sides have, and one side more than once. */
typedef struct twin_names {
    const char *any, *uneven;
} twin_names;

static void find_twins(const indexed_name *wanted, size_t wanted_count, const indexed_name *names,
                       size_t count, twin_names *twins)
{
    for (size_t w = 0, sought; w < wanted_count; w += sought) {
        sought = count_name(wanted + w, wanted_count - w, wanted[w].name);
        size_t offered = count_name(names, count, wanted[w].name);
        if (offered && sought + offered > 2)
            *(sought == offered ? &twins->any : &twins->uneven) = wanted[w].name;
    }
}

static bool keeps_order(const int32_t *indices, size_t count)
{
    int32_t last = -1;
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= 0 && indices[i] < last)
            return false;
        last = indices[i] >= 0 ? indices[i] : last;
    }
    return true;
}

fsp_status match_names(fsp_run *run, const char *const *wanted, size_t wanted_count,
                       const char *const *names, size_t count, int32_t **indices)
{
    indexed_name *sought, *offered;
    twin_names twins = {0};
    TRY_SCRATCH(run, *indices, wanted_count);
    FSP_TRY(sort_names(run, wanted, wanted_count, &sought));
    FSP_TRY(sort_names(run, names, count, &offered));
    for (size_t w = 0, n = 0; w < wanted_count;) {
        while (n < count && compare_caseless(&offered[n], &sought[w]) < 0)
            n++;
        size_t wanted_end = end_of_spellings(sought, w, wanted_count, &sought[w]);
        size_t end = end_of_spellings(offered, n, count, &sought[w]);
        pair_spellings(sought + w, wanted_end - w, offered + n, end - n, *indices);
        find_twins(sought + w, wanted_end - w, offered + n, end - n, &twins);
        w = wanted_end;
    }
    if (twins.uneven || (twins.any && !keeps_order(*indices, wanted_count)))
        return run_fail(
            run, FSP_ERROR_DATA,
            "the name '%s' occurs more than once, so which is which cannot be told; "
            "give each its own name, or list the same names in the same order on both sides",
            twins.uneven ? twins.uneven : twins.any);
    return FSP_OK;
}

static bool same_names(const fsp_data *input, const char *const *names, size_t count)
{
    if (input->features != count)
        return false;
    for (size_t j = 0; j < count; j++)
        if (strcmp(input->feature_names[j], names[j]) != 0)
            return false;
    return true;
}

static fsp_status order_by_name(fsp_run *run, const fsp_data *input, const char *const *names,
                                fsp_data *result)
{
    int32_t *columns;
    FSP_TRY(
        match_names(run, names, result->features, input->feature_names, input->features, &columns));
    for (size_t j = 0; j < result->features; j++)
        if (columns[j] < 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "the input has no column '%s', which the training data had", names[j]);
    FSP_TRY(categories_gather(run, &result->memory, input->categories, columns, result->features,
                              &result->categories));
    return data_gather_columns(run, input, columns, result);
}

const char *const first_index_names[2] = {"0", "1"};

static bool named_by_indices(const char *const *names, size_t count)
{
    if (!names || (strcmp(names[0], "0") != 0 && strcmp(names[0], "1") != 0))
        return false;
    return strtoull(names[count - 1], NULL, 10) == count - (*names[0] == '0');
}

fsp_status find_first_index(fsp_run *run, const char *const *feature_names, size_t features,
                            size_t lowest, size_t highest, size_t *first)
{
    bool named = named_by_indices(feature_names, features);
    *first = named ? *feature_names[0] == '1' : lowest > 0;
    if (!named && lowest > 0 && highest < features)
        return run_fail(run, FSP_ERROR_DATA,
                        "the indices could count from 0 or from 1, as neither 0 nor %zu occurs; "
                        "add 0:0 before the pairs of one line, or %zu:0 after them",
                        features, features);
    return FSP_OK;
}

static bool came_as_pairs(const fsp_data *data)
{
    const char *name = data->reals && data->feature_names ? data->feature_names[0] : NULL;
    return name == first_index_names[0] || name == first_index_names[1];
}

/* Indices that a training file of pairs never mentions are left out. */
static fsp_status pad_pairs(fsp_run *run, const fsp_data *input, const char *const *names,
                            fsp_data *result)
{
    size_t lowest = input->feature_names[0] == first_index_names[1], first;
    size_t end = lowest + input->features;
    FSP_TRY(find_first_index(run, names, result->features, lowest, end - 1, &first));
    if (lowest < first && end <= result->features)
        return run_fail(run, FSP_ERROR_DATA,
                        "its indices count from 0, but the training data's from 1; write both "
                        "alike or, if both count from 0, add 0:0 to a line of the training data");
    size_t room = data_stored(input), kept = 0;
    sparse_arrays arrays;
    FSP_TRY(data_add_sparse(run, result, VALUES_REALS, room, &arrays));
    for (size_t i = 0; i < input->rows; i++) {
        stored_row row = data_stored_row(input, i, NULL);
        for (size_t k = 0; k < row.count; k++) {
            size_t index = lowest + (row.columns ? (size_t)row.columns[k] : k);
            if (index < first || index - first >= result->features)
                continue;
            arrays.columns[kept] = (int32_t)(index - first);
            ((double *)arrays.values)[kept++] = row.values[k];
        }
        arrays.row_starts[i + 1] = (int64_t)kept;
    }
    return FSP_OK;
}

static fsp_status fill(fsp_run *run, const fsp_data *input, const char *const *names,
                       fsp_data *result)
{
    if (input->width && result->width &&
        (input->width != result->width || input->height != result->height)) {
        fsp_data dense;
        FSP_TRY(data_in_form(run, input, 0, &dense));
        return resize_rows(run, &dense, result);
    }
    bool renamed = names && input->feature_names && !same_names(input, names, result->features);
    if (came_as_pairs(input) && (names ? renamed && named_by_indices(names, result->features)
                                       : input->features < result->features))
        return pad_pairs(run, input, names, result);
    if (renamed)
        return order_by_name(run, input, names, result);
    if (input->features != result->features)
        return run_fail(run, FSP_ERROR_DATA,
                        "the input has %zu %s, but the training data had %zu %s", input->features,
                        input->width ? "pixels" : "columns", result->features,
                        result->width ? "pixels" : "columns");
    data_borrow_values(input, result);
    result->categories = input->categories;
    return FSP_OK;
}

fsp_status conform_order(fsp_run *run, const fsp_data *input, data_form form,
                         const char *const *feature_names, fsp_data *result)
{
    form.categories = NULL;
    *result = data_reshaped(input, form);
    result->feature_names = feature_names;
    fsp_status status = fill(run, input, feature_names, result);
    arena_move(&run->scratch, &result->memory);
    return status;
}

fsp_status conform_columns(fsp_run *run, const fsp_data *input, data_form form,
                           const char *const *feature_names, fsp_data *result)
{
    fsp_data ordered;
    FSP_TRY(conform_order(run, input, form, feature_names, &ordered));
    return categories_match(run, &ordered, form.categories, true, result);
}
