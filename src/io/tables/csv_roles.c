/* Decides which column holds the labels, which hold ids, and which are features. An id must not
 * become a feature: in a table sorted by class it gives the label away. */
#include "data/conform.h"
#include "io/tables/csv_steps.h"
#include "io/tables/labels.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* How many rows it takes before values alone mark a column as an id. */
enum { COUNTING_UNNAMED = 4, COUNTING_NAMED = 10, RISING = 20 };

/* What the sample shows of a column. */
typedef struct profile {
    bool empty, text;
    bool worded;           /* all its text is words, not quantities such as 12% or $5 */
    bool fractions;        /* some number is not whole */
    bool rising, counting; /* whole numbers that always go up, and always by one */
} profile;

typedef struct casting {
    const table_request *request;
    const csv_layout *layout;
    profile *profiles;
    column_role *roles;
    size_t label;
} casting;

static bool is_word(cell source, bool may_start_with_digits)
{
    bool digits = false;
    for (size_t i = 0; i < source.length; i++) {
        unsigned char c = (unsigned char)source.text[i];
        if (isalpha(c))
            return !digits || may_start_with_digits;
        digits |= isdigit(c) != 0;
    }
    return !digits;
}

static profile profile_of(const csv_layout *layout, size_t column)
{
    size_t numbers = 0, texts = 0, rises = 0, steps = 0;
    profile found = {.empty = true, .worded = true};
    double value, last = NAN;
    for (size_t i = 0; i < layout->sampled; i++) {
        cell source = cell_at(&layout->sample[i], column);
        cell_kind kind = cell_read(source, &value);
        found.empty &= source.length == 0;
        if (kind == CELL_TEXT) {
            texts++;
            found.worded &= is_word(source, column == 0);
        } else if (is_number(kind)) {
            numbers++;
            found.fractions |= value != floor(value);
            rises += value > last;
            steps += value == last + 1;
            last = value;
        }
    }
    found.text = texts > numbers;
    found.rising = !found.fractions && numbers == layout->sampled && rises + 1 == numbers;
    found.counting = found.rising && steps == rises;
    return found;
}

/* Whether more than `allowed` rows of the sample repeat an earlier one in this column. */
static bool repeats(const csv_layout *layout, size_t column, size_t allowed)
{
    size_t count = 0;
    for (size_t i = 0; i < layout->sampled && count <= allowed; i++) {
        cell sought = cell_at(&layout->sample[i], column);
        size_t k = 0;
        while (!cells_equal(cell_at(&layout->sample[k], column), sought))
            k++;
        count += k < i;
    }
    return count > allowed;
}

static const char *name_of(const csv_layout *layout, size_t column)
{
    return layout->names ? layout->names[column] : "";
}

static bool holds_known_classes(const casting *cast, size_t column)
{
    const fsp_model *model = cast->request->model;
    for (size_t i = 0; model && i < cast->layout->sampled; i++)
        for (size_t k = 0; k < model->classes; k++)
            if (cells_equal(cell_at(&cast->layout->sample[i], column),
                            cell_of(model->class_names[k])))
                return true;
    return false;
}

static bool is_id(const casting *cast, size_t column)
{
    /* Ordinary words, so they count only above values that all differ. */
    static const char *const hints[] = {
        "index", "idx",    "row",    "rowname", "rownames", "row.names", "no",   "no.",
        "nr",    "number", "#",      "sample",  "name",     "subject",   "case", "patient",
        "key",   "serial", "record", "file",    "filename", "path",      "obs",  NULL};
    const csv_layout *layout = cast->layout;
    const char *name = name_of(layout, column);
    profile seen = cast->profiles[column];
    if (names_ids(name) || (layout->names && column == 0 && !*name && !seen.fractions))
        return true;
    bool hinted = name_among(name, hints) && !seen.fractions;
    return (hinted || (seen.text && seen.worded)) && !repeats(layout, column, 0) &&
           !(seen.text && holds_known_classes(cast, column));
}

static bool is_remark(const casting *cast, size_t column)
{
    static const char *const usual[] = {"note",    "notes",    "remark",      "remarks",
                                        "comment", "comments", "description", NULL};
    profile seen = cast->profiles[column];
    return (seen.text || seen.empty) && name_among(name_of(cast->layout, column), usual);
}

static size_t count_role(const casting *cast, column_role role)
{
    size_t count = 0;
    for (size_t j = 0; j < cast->layout->columns; j++)
        count += cast->roles[j] == role;
    return count;
}

static size_t first_of_role(const casting *cast, column_role role)
{
    for (size_t j = 0; j < cast->layout->columns; j++)
        if (cast->roles[j] == role)
            return j;
    return SIZE_MAX;
}

/* The column that the user gave `option` the name or number of. A probe may lack it. */
static fsp_status find_given(fsp_run *run, const casting *cast, const char *option,
                             const char *given, size_t *column)
{
    const csv_layout *layout = cast->layout;
    int32_t *named = NULL;
    if (layout->names)
        FSP_TRY(match_names(run, &given, 1, layout->names, layout->columns, &named));
    char *end;
    size_t number = strtoul(given, &end, 10);
    if (named && *named >= 0)
        *column = (size_t)*named;
    else if (!*end && number >= 1 && number <= layout->columns)
        *column = number - 1;
    else if (!cast->request->model)
        return run_fail(run, FSP_ERROR_DATA,
                        "no column is called '%s'; give %s %sa number from 1 to %zu", given, option,
                        layout->names ? "a name from the header or " : "", layout->columns);
    return FSP_OK;
}

/* From 4 down: a usual name, words that repeat, y (which may be a coordinate), other text that
 * repeats. 0 for a column that cannot be taken for the labels. */
static int claim_to_labels(const casting *cast, size_t column)
{
    const char *name = name_of(cast->layout, column);
    profile seen = cast->profiles[column];
    if (strcasecmp(name, "y") != 0 ? names_labels(name) : seen.text)
        return 4;
    if (!seen.text) {
        bool amid_coordinates = column && column + 1 < cast->layout->columns &&
                                strcasecmp(name_of(cast->layout, column - 1), "x") == 0;
        return names_labels(name) && !seen.fractions && !amid_coordinates ? 2 : 0;
    }
    if (is_id(cast, column) || is_remark(cast, column))
        return 0;
    if (cast->request->model)
        return holds_known_classes(cast, column) ? 3 : 0;
    return seen.worded ? 3 : repeats(cast->layout, column, cast->layout->sampled / 3);
}

/* Among the columns that have the role `open`. */
static fsp_status guess_label(fsp_run *run, casting *cast, column_role open)
{
    const csv_layout *layout = cast->layout;
    size_t rival = SIZE_MAX;
    int best = 0;
    for (size_t j = 0; j < layout->columns; j++) {
        int claim = cast->roles[j] == open ? claim_to_labels(cast, j) : 0;
        if (claim > best) {
            best = claim;
            cast->label = j;
            rival = SIZE_MAX;
        } else if (claim && claim == best)
            rival = j;
    }
    if (cast->request->model) {
        cast->label = rival == SIZE_MAX ? cast->label : SIZE_MAX;
        return FSP_OK;
    }
    if (rival != SIZE_MAX)
        return run_fail(run, FSP_ERROR_DATA,
                        "both %s and %s could hold the labels; choose one with --label",
                        csv_column_title(layout, cast->label).characters,
                        csv_column_title(layout, rival).characters);
    if (best == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot tell which column holds the labels: none is called label, class "
                        "or target, or holds text that repeats; give its name or number with "
                        "--label (the last is %s), or give --labels FILE",
                        csv_column_title(layout, layout->columns - 1).characters);
    return FSP_OK;
}

/* Labels from a file replace the table's own, which would give them away as a feature. */
static void set_labels_aside(casting *cast, column_role open)
{
    const char *given = cast->request->label;
    for (size_t j = 0; j < cast->layout->columns; j++) {
        const char *name = name_of(cast->layout, j);
        if (cast->roles[j] == open && ((names_labels(name) && claim_to_labels(cast, j)) ||
                                       (given && strcasecmp(name, given) == 0)))
            cast->roles[j] = ROLE_IGNORED;
    }
}

static fsp_status cast_label(fsp_run *run, casting *cast, column_role open)
{
    if (cast->request->labels) {
        set_labels_aside(cast, open);
        return FSP_OK;
    }
    const char *given = cast->request->label;
    FSP_TRY(given ? find_given(run, cast, "--label", given, &cast->label)
                  : guess_label(run, cast, open));
    if (cast->label == SIZE_MAX)
        return FSP_OK;
    if (cast->roles[cast->label] == ROLE_GROUP)
        return run_fail(run, FSP_ERROR_USAGE,
                        "--label and --group both name %s; groups divide the rows of a class",
                        csv_column_title(cast->layout, cast->label).characters);
    cast->roles[cast->label] = ROLE_LABEL;
    return FSP_OK;
}

static fsp_status cast_group(fsp_run *run, casting *cast)
{
    size_t column = SIZE_MAX;
    if (cast->request->group)
        FSP_TRY(find_given(run, cast, "--group", cast->request->group, &column));
    if (column != SIZE_MAX)
        cast->roles[column] = cast->request->model ? ROLE_IGNORED : ROLE_GROUP;
    return FSP_OK;
}

/* Row numbers under any name, or none. Where the number of features is known, it decides. */
static void set_counters_aside(casting *cast)
{
    const csv_layout *layout = cast->layout;
    size_t wanted = cast->request->features, features = count_role(cast, ROLE_FEATURE);
    size_t enough = wanted ? 1 : layout->names ? COUNTING_NAMED : COUNTING_UNNAMED;
    size_t first = first_of_role(cast, ROLE_FEATURE);
    for (size_t j = first; j < layout->columns && features > max_size(wanted, 1); j++) {
        profile seen = cast->profiles[j];
        bool counts = seen.counting && layout->sampled >= (j == first ? enough : COUNTING_NAMED);
        bool rises = seen.rising && j == 0 && layout->sampled >= RISING;
        if (cast->roles[j] == ROLE_FEATURE && (counts || rises)) {
            cast->roles[j] = ROLE_ID;
            features--;
        }
    }
}

static fsp_status cast_by_content(fsp_run *run, casting *cast)
{
    const csv_layout *layout = cast->layout;
    for (size_t j = 0; j < layout->columns; j++)
        cast->roles[j] =
            cast->profiles[j].empty && !*name_of(layout, j) ? ROLE_EMPTY : ROLE_FEATURE;
    FSP_TRY(cast_group(run, cast));
    FSP_TRY(cast_label(run, cast, ROLE_FEATURE));
    for (size_t j = 0; j < layout->columns; j++) {
        profile seen = cast->profiles[j];
        if (cast->roles[j] != ROLE_FEATURE)
            continue;
        if (!is_remark(cast, j) && is_id(cast, j))
            cast->roles[j] = ROLE_ID;
        else if (is_remark(cast, j) || (seen.text && seen.worded && cast->request->model))
            cast->roles[j] = ROLE_IGNORED;
        else if (j == 0 && layout->names && !*layout->names[0])
            return run_fail(run, FSP_ERROR_DATA,
                            "the header has no name for the first column, which does not look "
                            "like row names; give every column a name");
    }
    set_counters_aside(cast);
    profile first = cast->profiles[0];
    if (!cast->request->features && cast->roles[0] == ROLE_FEATURE && !first.text &&
        !first.fractions && layout->sampled >= RISING && !repeats(layout, 0, 0))
        run_warn(run,
                 "%s starts with whole numbers that all differ, and is used as a feature; if it "
                 "is an id, call it 'id' in the header",
                 csv_column_title(layout, 0).characters);
    return FSP_OK;
}

static fsp_status cast_by_model(fsp_run *run, casting *cast)
{
    const csv_layout *layout = cast->layout;
    const fsp_model *model = cast->request->model;
    int32_t *found;
    FSP_TRY(match_names(run, model->feature_names, model->input.features, layout->names,
                        layout->columns, &found));
    for (size_t j = 0; j < layout->columns; j++)
        cast->roles[j] = ROLE_IGNORED;
    for (size_t k = 0; k < model->input.features; k++) {
        if (found[k] < 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "the header has no column '%s', which the training data had",
                            model->feature_names[k]);
        cast->roles[found[k]] = ROLE_FEATURE;
    }
    FSP_TRY(cast_label(run, cast, ROLE_IGNORED));
    for (size_t j = 0; j < layout->columns; j++)
        if (cast->roles[j] == ROLE_IGNORED && !cast->profiles[j].empty && is_id(cast, j))
            cast->roles[j] = ROLE_ID;
    return FSP_OK;
}

/* Of several ids, one that is called so names the rows. */
static size_t naming_id(const casting *cast)
{
    for (size_t j = 0; j < cast->layout->columns; j++)
        if (cast->roles[j] == ROLE_ID && names_ids(name_of(cast->layout, j)))
            return j;
    return first_of_role(cast, ROLE_ID);
}

fsp_status csv_assign_roles(fsp_run *run, const table_request *request, const csv_layout *layout,
                            csv_columns *columns)
{
    casting cast = {.request = request, .layout = layout, .label = SIZE_MAX};
    TRY_SCRATCH(run, cast.profiles, layout->columns);
    TRY_SCRATCH(run, cast.roles, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        cast.profiles[j] = profile_of(layout, j);
    bool by_name = request->model && request->model->feature_names && layout->names;
    FSP_TRY(by_name ? cast_by_model(run, &cast) : cast_by_content(run, &cast));
    *columns = (csv_columns){cast.roles, count_role(&cast, ROLE_FEATURE), cast.label,
                             first_of_role(&cast, ROLE_GROUP), naming_id(&cast)};
    if (columns->features == 0)
        return run_fail(run, FSP_ERROR_DATA, "there are no columns besides labels and ids");
    return FSP_OK;
}
