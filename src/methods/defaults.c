/* docs/choosing.md has the measurements behind the members of the default for tables. */
#include "methods/defaults.h"

#include "data/values.h"

#define RIDGE "[logistic(c=0.03)]"
#define LINEAR RIDGE ", [logistic(c=0.1, l1_ratio=1, tol=0.01)]"
#define SELECTED "[jmi(k=30) | forest]"
#define SELECTED_BY_WEIGHT "[fisher_score(k=30) | forest]" /* jmi takes no weights */
#define LINEAR_ON_COUNTS                                                                           \
    "[tfidf | logistic(c=3)], [tfidf | logistic(c=30)], [standardize | logistic(c=0.03)]"

#define TABLE(members) "impute | standardize | blend(" members ")"
#define COUNTS(members) "impute | blend(" members ")"

enum {
    MANY_ROWS = 20000,
    MANY_VALUES = 20000000,
    MANY_FEATURES = 50,
    MANY_CLASSES = 5, /* boosting grows trees for each class, and a forest for all at once */
    MOST_BOOSTED_VALUES = 400000000, /* times classes */
};

/* However they are stored: ordinary tables come in sparse formats too, and counts in dense ones. */
static size_t count_nonzeros(const fsp_data *data)
{
    size_t first = data_row_start(data, 0), end = first + data_stored(data), count = 0;
    for (size_t k = first; k < end; k++)
        count += data_value_at(data, k) != 0;
    return count;
}

const char *table_pipeline(const fsp_data *data)
{
    size_t values = count_nonzeros(data);
    bool counts = values * 10 < data->rows * data->features;
    bool large = data->rows > MANY_ROWS || values > MANY_VALUES;
    bool boosts = data->classes <= MANY_CLASSES;
    if (counts && large)
        return COUNTS(LINEAR_ON_COUNTS);
    if (counts)
        return boosts ? COUNTS(LINEAR_ON_COUNTS ", [boost]")
                      : COUNTS(LINEAR_ON_COUNTS ", [forest]");
    if (large)
        return values * data->classes <= MOST_BOOSTED_VALUES ? TABLE(RIDGE ", [boost]")
                                                             : TABLE(RIDGE);
    if (data->features > MANY_FEATURES && data->weights)
        return boosts ? TABLE(LINEAR ", [boost], " SELECTED_BY_WEIGHT)
                      : TABLE(LINEAR ", [forest], " SELECTED_BY_WEIGHT);
    if (data->features > MANY_FEATURES)
        return boosts ? TABLE(LINEAR ", [boost], " SELECTED)
                      : TABLE(LINEAR ", [forest], " SELECTED);
    return boosts ? TABLE(LINEAR ", [boost], [forest]") : TABLE(LINEAR ", [forest]");
}
