#include "registry/registry.h"

/* One line a stage, in the order that help shows them. */
/* clang-format off */
#define STAGES(X) \
    /* prepare */ \
    X(concat) \
    X(impute) \
    X(unit) \
    X(standardize) \
    X(discretize) \
    /* prepare counts */ \
    X(log1p) \
    X(normalize_total) \
    X(tfidf) \
    /* prepare images */ \
    X(resize) \
    X(illumination) \
    X(mirror) \
    X(shift) \
    X(sift) \
    X(haar) \
    X(lbp) \
    X(embed) \
    /* project */ \
    X(pca) \
    X(lda) \
    X(lpp) \
    X(ridge) \
    /* project, sparsely */ \
    X(lddr) \
    X(slda) \
    /* select */ \
    X(variance_threshold) \
    X(fisher_score) \
    X(ldfs) \
    X(mi) \
    X(jmi) \
    X(mrmr) \
    X(cmim) \
    X(jmim) \
    X(disr) \
    X(icap) \
    X(cife) \
    X(wrapper) \
    /* classify */ \
    X(naive_bayes) \
    X(multinomial_bayes) \
    X(logistic) \
    X(svm) \
    X(tree) \
    X(adaboost) \
    X(forest) \
    X(boost) \
    X(mlp) \
    X(knn) \
    X(gallery) \
    X(vote) \
    X(blend) \
    X(calibrate)
/* clang-format on */

#define DECLARE(name) extern const fsp_stage name##_stage;
#define ADDRESS(name) &name##_stage,

STAGES(DECLARE)

const fsp_stage *const stage_registry[] = {STAGES(ADDRESS) NULL};
