/* Numeric labels are taken for measurements if they have fractions and many different values, or if
 * they are whole numbers that are scattered widely and often occur only once. So a few doses pass
 * as classes. So do people's numbers, if they run without large gaps, or if each occurs once and
 * the pipeline only classifies. */
#include "pipeline/fit/measurements.h"

enum { FEW_CLASSES = 20, FEW_ROWS = 10 };

typedef struct label_facts {
    size_t classes, single; /* that have rows, and that have just one */
    bool numbers, fractions;
    double low, high;
    const char *example;
} label_facts;

static fsp_status examine(fsp_run *run, const fsp_data *data, label_facts *facts)
{
    size_t *sizes;
    *facts = (label_facts){.numbers = true, .low = INFINITY, .high = -INFINITY};
    FSP_TRY(data_class_sizes(run, data, &sizes, &facts->classes));
    facts->example = data->class_names[data->labels[0]];
    for (size_t label = 0; label < data->classes; label++) {
        facts->single += sizes[label] == 1;
        if (!sizes[label] || !facts->numbers)
            continue;
        const char *name = data->class_names[label], *end;
        double value = real_parse(name, &end);
        facts->numbers = end != name && !*end && isfinite(value);
        facts->fractions |= value != floor(value);
        facts->low = fmin(facts->low, value);
        facts->high = fmax(facts->high, value);
    }
    return FSP_OK;
}

static bool are_measurements(const label_facts *facts, size_t rows, bool only_classifies)
{
    if (!facts->numbers)
        return false;
    bool mostly_distinct = 2 * facts->classes > rows && facts->classes > 2;
    if (facts->fractions)
        return facts->classes > FEW_CLASSES || mostly_distinct;
    bool thin = facts->classes > FEW_CLASSES ? 4 * facts->single > facts->classes
                                             : mostly_distinct && facts->single >= FEW_ROWS;
    bool has_gaps = facts->high - facts->low > 1.25 * (double)facts->classes;
    return thin && has_gaps && !(only_classifies && facts->classes == rows);
}

/* A bit for the role of each stage that reads labels. */
static unsigned roles_with_labels(const fsp_spec *spec)
{
    unsigned roles = 0;
    for (const spec_slot *slot = spec->slots; slot < spec->slots + spec->length; slot++)
        for (const step *one = slot->steps; one < slot->steps + slot->count; one++)
            if (one->stage->needs & FSP_NEEDS_LABELS)
                roles |= 1U << one->stage->role;
    return roles;
}

fsp_status refuse_measurements(fsp_run *run, const fsp_spec *spec, const fsp_data *data)
{
    unsigned roles = roles_with_labels(spec);
    if (!data->labels || data->width || !roles || spec_embedding_use(spec) != EMBEDDINGS_UNUSED)
        return FSP_OK;
    label_facts facts;
    FSP_TRY(examine(run, data, &facts));
    if (are_measurements(&facts, data->rows, roles == 1U << STAGE_CLASSIFY))
        return run_fail(run, FSP_ERROR_DATA,
                        "the labels are measurements, not classes: %zu rows have %zu different "
                        "numbers, such as %.40s. Name another column with --label, or cut this "
                        "one into a few ranges. If they do name classes, put a letter before each",
                        data->rows, facts.classes, facts.example);
    if (roles & 1U << STAGE_SELECT && data->rows >= FEW_ROWS && 10 * facts.single > 9 * data->rows)
        return run_fail(run, FSP_ERROR_DATA,
                        "the labels are measurements or ids, not classes: %zu rows have %zu "
                        "different ones, so no feature can be scored. Name another column with "
                        "--label",
                        data->rows, facts.classes);
    return FSP_OK;
}
