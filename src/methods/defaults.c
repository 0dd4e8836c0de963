/* docs/choosing.md has the measurements behind the members of the default for tables. */
#include "methods/defaults.h"

#include "data/values.h"

#define RIDGE "[logistic(c=0.03)]"
#define LASSO "[logistic(c=0.1, l1_ratio=1, tol=0.01)]"
#define TREES "[forest]"
#define SELECTED "[jmi(k=30) | forest]"
#define TFIDF "[tfidf | logistic(c=3)], [tfidf | logistic(c=30)]"

#define TABLE(members) "impute | standardize | blend(" members ")"
#define COUNTS(members) "impute | blend(" members ")"

/* However the values are stored: ordinary tables come in sparse formats too, and counts in dense.
 */
static bool mostly_zeros(const fsp_data *data, size_t *nonzeros)
{
    size_t first = data_row_start(data, 0), end = first + data_stored(data);
    *nonzeros = 0;
    for (size_t k = first; k < end; k++)
        *nonzeros += data_value_at(data, k) != 0;
    return *nonzeros * 10 < data->rows * data->features;
}

const char *table_pipeline(const fsp_data *data)
{
    size_t nonzeros;
    bool counts = mostly_zeros(data, &nonzeros);
    bool large = data->rows > 20000 || nonzeros > 20000000;
    if (counts)
        return large ? COUNTS(TFIDF) : COUNTS(TFIDF ", [standardize | logistic(c=0.03)], " TREES);
    if (large)
        return TABLE(RIDGE ", " LASSO);
    if (data->features > 50)
        return TABLE(RIDGE ", " LASSO ", " TREES ", " SELECTED);
    return TABLE(RIDGE ", " LASSO ", " TREES);
}
