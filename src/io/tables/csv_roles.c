/* Decides which column holds the labels, which hold ids, and which are features. An id must not
 * become a feature: in a table sorted by class it gives the label away. */
#include "io/tables/csv_profile.h"
#include "io/tables/labels.h"
#include "io/tables/spellings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* How many rows it takes before values alone mark a column as an id. */
enum { COUNTING_UNNAMED = 4, COUNTING_NAMED = 10, RISING = 20 };

typedef struct casting {
    const table_request *request;
    const csv_layout *layout;
    profile *profiles;
    column_role *roles;
    size_t label;
} casting;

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
        FSP_TRY(spellings_match(run, &given, 1, layout->names, layout->columns, &named));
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

/* Among the columns that have the role `open`. */
static fsp_status guess_label(fsp_run *run, casting *cast, column_role open)
{
    const csv_layout *layout = cast->layout;
    size_t rival = SIZE_MAX;
    int best = 0;
    for (size_t j = 0; j < layout->columns; j++) {
        int claim = cast->roles[j] == open ? cast->profiles[j].claim : 0;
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
        const char *name = column_name(cast->layout, j);
        if (cast->roles[j] == open && ((names_labels(name) && cast->profiles[j].claim) ||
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
            cast->profiles[j].empty && !*column_name(layout, j) ? ROLE_EMPTY : ROLE_FEATURE;
    FSP_TRY(cast_group(run, cast));
    FSP_TRY(cast_label(run, cast, ROLE_FEATURE));
    for (size_t j = 0; j < layout->columns; j++) {
        profile seen = cast->profiles[j];
        if (cast->roles[j] != ROLE_FEATURE)
            continue;
        if (!seen.remark && seen.id)
            cast->roles[j] = ROLE_ID;
        else if (seen.remark || (seen.text && seen.worded && cast->request->model))
            cast->roles[j] = ROLE_IGNORED;
        else if (j == 0 && layout->names && !*layout->names[0])
            return run_fail(run, FSP_ERROR_DATA,
                            "the header has no name for the first column, which does not look "
                            "like row names; give every column a name");
    }
    set_counters_aside(cast);
    profile first = cast->profiles[0];
    if (!cast->request->features && cast->roles[0] == ROLE_FEATURE && !first.text &&
        !first.fractions && layout->sampled >= RISING && !csv_repeats(layout, 0, 0))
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
    FSP_TRY(spellings_match(run, model->feature_names, model->input.features, layout->names,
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
        if (cast->roles[j] == ROLE_IGNORED && !cast->profiles[j].empty && cast->profiles[j].id)
            cast->roles[j] = ROLE_ID;
    return FSP_OK;
}

/* Of several ids, one that is called so names the rows. */
static size_t naming_id(const casting *cast)
{
    for (size_t j = 0; j < cast->layout->columns; j++)
        if (cast->roles[j] == ROLE_ID && names_ids(column_name(cast->layout, j)))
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
        cast.profiles[j] = csv_profile(layout, request->model, j);
    bool by_name = request->model && request->model->feature_names && layout->names;
    FSP_TRY(by_name ? cast_by_model(run, &cast) : cast_by_content(run, &cast));
    *columns = (csv_columns){cast.roles, count_role(&cast, ROLE_FEATURE), cast.label,
                             first_of_role(&cast, ROLE_GROUP), naming_id(&cast)};
    if (columns->features == 0)
        return run_fail(run, FSP_ERROR_DATA, "there are no columns besides labels and ids");
    return FSP_OK;
}
