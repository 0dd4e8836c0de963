#include "data/categories.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct level {
    const char *name;
    size_t place, rows;
} level;

static int by_name(const void *left, const void *right)
{
    return strcmp(((const level *)left)->name, ((const level *)right)->name);
}

/* Ties go by name, so that the order owes nothing to rows that are held out. */
static int by_frequency(const void *left, const void *right)
{
    const level *a = left, *b = right;
    return a->rows == b->rows ? by_name(a, b) : a->rows > b->rows ? -1 : 1;
}

/* Where a value is counted: at its level, after the levels if missing, and after that if not known.
 */
static size_t slot_of(fsp_levels levels, double value)
{
    return isnan(value) ? levels.count : (size_t)value + (value >= (double)levels.count);
}

/* An entry for each level and then for "missing", with the rows that have it. In scratch. */
static fsp_status count_levels(fsp_run *run, const fsp_data *data, size_t feature, level **counted)
{
    fsp_levels levels = data->categories[feature];
    TRY_SCRATCH_ZEROS(run, *counted, levels.count + 2);
    for (size_t k = 0; k <= levels.count; k++)
        (*counted)[k].name = k < levels.count ? levels.names[k] : MISSING_LEVEL;
    for (size_t i = 0; i < data->rows; i++)
        (*counted)[slot_of(levels, data_value_at(data, i * data->features + feature))].rows++;
    return FSP_OK;
}

static fsp_status learn_levels(fsp_run *run, arena *owner, const fsp_data *train, size_t feature,
                               fsp_levels *learnt)
{
    size_t count = train->categories[feature].count;
    level *counted;
    const char **names;
    FSP_TRY(count_levels(run, train, feature, &counted));
    for (size_t k = 0; k < count; k++)
        if (strcmp(counted[k].name, MISSING_LEVEL) == 0) {
            counted[k].rows += counted[count].rows;
            counted[count].rows = 0;
        }
    qsort(counted, count + 1, sizeof *counted, by_frequency);
    TRY_SCRATCH(run, names, count + 1);
    for (learnt->count = 0; counted[learnt->count].rows && learnt->count <= count; learnt->count++)
        names[learnt->count] = counted[learnt->count].name;
    return names_copy(run, owner, names, learnt->count, &learnt->names);
}

fsp_status categories_learn(fsp_run *run, arena *owner, const fsp_data *train, fsp_data *result)
{
    fsp_levels *learnt = NULL;
    if (train->categories)
        TRY_ZEROS(run, owner, learnt, train->features);
    for (size_t j = 0; learnt && j < train->features; j++)
        if (is_category(train->categories, j))
            FSP_TRY(learn_levels(run, owner, train, j, &learnt[j]));
    return categories_match(run, train, learnt, false, result);
}

/* One feature on its way to the known levels. */
typedef struct matching {
    const fsp_data *data;
    size_t feature;
    const char *name;
    fsp_levels known;
    level *sorted; /* the known levels, by name */
    bool warn_of_new;
    double *values; /* of the result, at this feature in the first row */
} matching;

static const level *find_level(const matching *job, const char *name)
{
    return bsearch(&(level){.name = name}, job->sorted, job->known.count, sizeof(level), by_name);
}

/* The one known level that differs from `name` just in letter case, or NULL. Names of one or two
 * letters are never matched so, since case tells genotypes such as Aa and AA apart. */
static const level *find_in_other_case(const matching *job, const char *name)
{
    const level *found = NULL;
    for (size_t k = 0; strlen(name) > 2 && k < job->known.count; k++)
        if (strcasecmp(job->sorted[k].name, name) == 0) {
            if (found)
                return NULL;
            found = &job->sorted[k];
        }
    return found;
}

static double place_of_missing(const matching *job)
{
    const level *found = find_level(job, MISSING_LEVEL);
    return (double)(found ? found->place : job->known.count);
}

static fsp_status match_levels(fsp_run *run, const matching *job)
{
    fsp_levels own = job->data->categories[job->feature];
    double *places, not_known = (double)job->known.count;
    TRY_SCRATCH(run, places, own.count + 2);
    for (size_t k = 0; k < own.count; k++) {
        const level *found = find_level(job, own.names[k]);
        if (!found && job->warn_of_new && (found = find_in_other_case(job, own.names[k])))
            run_warn(run, "column %s has '%s', which is taken for the training data's '%s'",
                     job->name, own.names[k], found->name);
        places[k] = found ? (double)found->place : not_known;
    }
    places[own.count] = place_of_missing(job);
    places[own.count + 1] = not_known;

    const char *new_level = NULL;
    for (size_t i = 0; i < job->data->rows; i++) {
        double *value = job->values + i * job->data->features;
        size_t slot = slot_of(own, *value);
        *value = places[slot];
        if (!new_level && slot < own.count && *value == not_known)
            new_level = own.names[slot];
    }
    if (new_level && job->warn_of_new)
        run_warn(run,
                 "column %s has values that the training data did not, such as '%s'; they count "
                 "as none of its levels",
                 job->name, new_level);
    return FSP_OK;
}

/* For a column that was read as numbers, but is a category in the training data. That happens if
 * the levels are "1", "2" and "3+", and these rows lack the last. */
static fsp_status match_numbers(fsp_run *run, const matching *job)
{
    double missing = place_of_missing(job);
    for (size_t i = 0; i < job->data->rows; i++) {
        double *value = job->values + i * job->data->features;
        if (isnan(*value)) {
            *value = missing;
            continue;
        }
        real_text number = real_format(*value);
        const level *found = find_level(job, number.characters);
        if (!found)
            return run_fail(run, FSP_ERROR_DATA,
                            "column %s has the number %s, but in the training data it is a "
                            "category with values such as '%s'; give it the names of its levels",
                            job->name, number.characters, job->known.names[0]);
        *value = (double)found->place;
    }
    return FSP_OK;
}

static fsp_status match_feature(fsp_run *run, matching job)
{
    const fsp_data *data = job.data;
    if (data->feature_names)
        TRY_TEXT(run, job.name, "'%s'", data->feature_names[job.feature]);
    else
        TRY_TEXT(run, job.name, "%zu", job.feature + 1);
    if (!job.known.count)
        return run_fail(run, FSP_ERROR_DATA,
                        "column %s is a category with values such as '%s', but in the training "
                        "data it holds numbers",
                        job.name, data->categories[job.feature].names[0]);
    TRY_SCRATCH(run, job.sorted, job.known.count);
    for (size_t k = 0; k < job.known.count; k++)
        job.sorted[k] = (level){.name = job.known.names[k], .place = k};
    qsort(job.sorted, job.known.count, sizeof *job.sorted, by_name);
    return is_category(data->categories, job.feature) ? match_levels(run, &job)
                                                      : match_numbers(run, &job);
}

static bool lacks_numbers(const fsp_data *data)
{
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < data->features; j++)
            if (isnan(data->reals[i * data->features + j]) && !is_category(data->categories, j))
                return true;
    return false;
}

fsp_status categories_match(fsp_run *run, const fsp_data *data, const fsp_levels *known,
                            bool warn_of_new, fsp_data *result)
{
    *result = data_slice(data, 0, data->rows);
    if (data->categories == known)
        return FSP_OK;
    const double *given;
    double *values;
    FSP_TRY(data_reals(run, data, &given));
    TRY_COPY(run, &run->scratch, values, given, data->rows * data->features);
    for (size_t j = 0; j < data->features; j++) {
        if (!is_category(known, j) && !is_category(data->categories, j))
            continue;
        arena mark = run->scratch;
        FSP_TRY(match_feature(run, (matching){.data = data,
                                              .feature = j,
                                              .known = known ? known[j] : (fsp_levels){0},
                                              .warn_of_new = warn_of_new,
                                              .values = values + j}));
        arena_rewind(&run->scratch, mark);
    }
    data_borrow_values(&(fsp_data){.reals = values}, result);
    result->categories = known;
    result->missing = data->missing && lacks_numbers(result);
    return run_poll(run);
}

fsp_status categories_gather(fsp_run *run, arena *owner, const fsp_levels *categories,
                             const int32_t *features, size_t count, const fsp_levels **result)
{
    fsp_levels *gathered = NULL;
    for (size_t j = 0; categories && j < count; j++) {
        if (!is_category(categories, (size_t)features[j]))
            continue;
        if (!gathered)
            TRY_ZEROS(run, owner, gathered, count);
        gathered[j] = categories[features[j]];
    }
    *result = gathered;
    return FSP_OK;
}

size_t levels_with_categories(data_form form, size_t bins)
{
    for (size_t j = 0; form.categories && j < form.features; j++)
        bins = max_size(bins, levels_told_apart(form.categories[j]) + 1);
    return bins;
}

void categories_restore(const fsp_data *source, fsp_data *result)
{
    for (size_t i = 0; source->categories && i < source->rows; i++)
        for (size_t j = 0, k = i * source->features; j < source->features; j++, k++) {
            if (!is_category(source->categories, j))
                continue;
            size_t code = level_code(source->categories[j], data_value_at(source, k));
            if (result->bytes)
                ((uint8_t *)result->bytes)[k] = (uint8_t)code;
            else
                ((double *)result->reals)[k] = (double)code;
        }
}
