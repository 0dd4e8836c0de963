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

typedef struct role_assignment {
    const table_request *request;
    const csv_layout *layout;
    profile *profiles;
    column_role *roles;
    size_t label;
} role_assignment;

static size_t count_role(const role_assignment *job, column_role role)
{
    size_t count = 0;
    for (size_t j = 0; j < job->layout->columns; j++)
        count += job->roles[j] == role;
    return count;
}

static size_t first_of_role(const role_assignment *job, column_role role)
{
    for (size_t j = 0; j < job->layout->columns; j++)
        if (job->roles[j] == role)
            return j;
    return SIZE_MAX;
}

/* The column that the user gave `option` the name or number of. A probe may lack it. */
static fsp_status find_given(fsp_run *run, const role_assignment *job, const char *option,
                             const char *given, size_t *column)
{
    const csv_layout *layout = job->layout;
    int32_t *named = NULL;
    if (layout->names)
        FSP_TRY(spellings_match(run, &given, 1, layout->names, layout->columns, &named));
    char *end;
    size_t number = strtoul(given, &end, 10);
    if (named && *named >= 0)
        *column = (size_t)*named;
    else if (!*end && number >= 1 && number <= layout->columns)
        *column = number - 1;
    else if (!job->request->schema)
        return run_fail(run, FSP_ERROR_DATA,
                        "no column is called '%s'; give %s %sa number from 1 to %zu", given, option,
                        layout->names ? "a name from the header or " : "", layout->columns);
    return FSP_OK;
}

/* Among the columns that have the role `open`. */
static fsp_status guess_label(fsp_run *run, role_assignment *job, column_role open)
{
    const csv_layout *layout = job->layout;
    size_t rival = SIZE_MAX;
    int best = 0;
    for (size_t j = 0; j < layout->columns; j++) {
        int claim = job->roles[j] == open ? job->profiles[j].claim : 0;
        if (claim > best) {
            best = claim;
            job->label = j;
            rival = SIZE_MAX;
        } else if (claim && claim == best)
            rival = j;
    }
    if (job->request->schema) {
        job->label = rival == SIZE_MAX ? job->label : SIZE_MAX;
        return FSP_OK;
    }
    if (rival != SIZE_MAX)
        return run_fail(run, FSP_ERROR_DATA,
                        "both %s and %s could hold the labels; choose one with --label",
                        csv_column_title(layout, job->label).characters,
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
static void set_labels_aside(role_assignment *job, column_role open)
{
    const char *given = job->request->label;
    for (size_t j = 0; j < job->layout->columns; j++) {
        const char *name = column_name(job->layout, j);
        if (job->roles[j] == open && ((names_labels(name) && job->profiles[j].claim) ||
                                      (given && strcasecmp(name, given) == 0)))
            job->roles[j] = ROLE_IGNORED;
    }
}

static fsp_status assign_label(fsp_run *run, role_assignment *job, column_role open)
{
    if (job->request->labels) {
        set_labels_aside(job, open);
        return FSP_OK;
    }
    const char *given = job->request->label;
    FSP_TRY(given ? find_given(run, job, "--label", given, &job->label)
                  : guess_label(run, job, open));
    if (job->label == SIZE_MAX)
        return FSP_OK;
    if (job->roles[job->label] == ROLE_GROUP)
        return run_fail(run, FSP_ERROR_USAGE,
                        "--label and --group both name %s; groups divide the rows of a class",
                        csv_column_title(job->layout, job->label).characters);
    job->roles[job->label] = ROLE_LABEL;
    return FSP_OK;
}

static fsp_status assign_group(fsp_run *run, role_assignment *job)
{
    size_t column = SIZE_MAX;
    if (job->request->group)
        FSP_TRY(find_given(run, job, "--group", job->request->group, &column));
    if (column != SIZE_MAX)
        job->roles[column] = job->request->schema ? ROLE_IGNORED : ROLE_GROUP;
    return FSP_OK;
}

/* Row numbers under any name, or none. Where the number of features is known, it decides. */
static void set_counters_aside(role_assignment *job)
{
    const csv_layout *layout = job->layout;
    size_t wanted = job->request->features, features = count_role(job, ROLE_FEATURE);
    size_t enough = wanted ? 1 : layout->names ? COUNTING_NAMED : COUNTING_UNNAMED;
    size_t first = first_of_role(job, ROLE_FEATURE);
    for (size_t j = first; j < layout->columns && features > max_size(wanted, 1); j++) {
        profile seen = job->profiles[j];
        bool counts = seen.counting && layout->sampled >= (j == first ? enough : COUNTING_NAMED);
        bool rises = seen.rising && j == 0 && layout->sampled >= RISING;
        if (job->roles[j] == ROLE_FEATURE && (counts || rises)) {
            job->roles[j] = ROLE_ID;
            features--;
        }
    }
}

static fsp_status assign_by_content(fsp_run *run, role_assignment *job)
{
    const csv_layout *layout = job->layout;
    for (size_t j = 0; j < layout->columns; j++)
        job->roles[j] =
            job->profiles[j].empty && !*column_name(layout, j) ? ROLE_EMPTY : ROLE_FEATURE;
    FSP_TRY(assign_group(run, job));
    FSP_TRY(assign_label(run, job, ROLE_FEATURE));
    for (size_t j = 0; j < layout->columns; j++) {
        profile seen = job->profiles[j];
        if (job->roles[j] != ROLE_FEATURE)
            continue;
        if (!seen.remark && seen.id)
            job->roles[j] = ROLE_ID;
        else if (seen.remark || (seen.text && seen.worded && job->request->schema))
            job->roles[j] = ROLE_IGNORED;
        else if (j == 0 && layout->names && !*layout->names[0])
            return run_fail(run, FSP_ERROR_DATA,
                            "the header has no name for the first column, which does not look "
                            "like row names; give every column a name");
    }
    set_counters_aside(job);
    profile first = job->profiles[0];
    if (!job->request->features && job->roles[0] == ROLE_FEATURE && !first.text &&
        !first.fractions && layout->sampled >= RISING && !csv_repeats(layout, 0, 0))
        run_warn(run,
                 "%s starts with whole numbers that all differ, and is used as a feature; if it "
                 "is an id, call it 'id' in the header",
                 csv_column_title(layout, 0).characters);
    return FSP_OK;
}

static fsp_status assign_by_model(fsp_run *run, role_assignment *job)
{
    const csv_layout *layout = job->layout;
    const data_schema *schema = job->request->schema;
    int32_t *found;
    FSP_TRY(spellings_match(run, schema->feature_names, schema->input.features, layout->names,
                            layout->columns, &found));
    for (size_t j = 0; j < layout->columns; j++)
        job->roles[j] = ROLE_IGNORED;
    for (size_t k = 0; k < schema->input.features; k++) {
        if (found[k] < 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "the header has no column '%s', which the training data had",
                            schema->feature_names[k]);
        job->roles[found[k]] = ROLE_FEATURE;
    }
    FSP_TRY(assign_label(run, job, ROLE_IGNORED));
    for (size_t j = 0; j < layout->columns; j++)
        if (job->roles[j] == ROLE_IGNORED && !job->profiles[j].empty && job->profiles[j].id)
            job->roles[j] = ROLE_ID;
    return FSP_OK;
}

/* Of several ids, one that is called so names the rows. */
static size_t naming_id(const role_assignment *job)
{
    for (size_t j = 0; j < job->layout->columns; j++)
        if (job->roles[j] == ROLE_ID && names_ids(column_name(job->layout, j)))
            return j;
    return first_of_role(job, ROLE_ID);
}

fsp_status csv_assign_roles(fsp_run *run, const table_request *request, const csv_layout *layout,
                            csv_columns *columns)
{
    role_assignment job = {.request = request, .layout = layout, .label = SIZE_MAX};
    TRY_SCRATCH(run, job.profiles, layout->columns);
    TRY_SCRATCH(run, job.roles, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        job.profiles[j] = csv_profile(layout, request->schema, j);
    bool by_name = request->schema && request->schema->feature_names && layout->names;
    FSP_TRY(by_name ? assign_by_model(run, &job) : assign_by_content(run, &job));
    *columns = (csv_columns){job.roles, count_role(&job, ROLE_FEATURE), job.label,
                             first_of_role(&job, ROLE_GROUP), naming_id(&job)};
    if (columns->features == 0)
        return run_fail(run, FSP_ERROR_DATA, "there are no columns besides labels and ids");
    return FSP_OK;
}
