/* Limits on input, each far above what users bring. docs/limits.md lists them. */
#pragma once

#define LIMIT_ROWS 100000000U
#define LIMIT_FEATURES 10000000U
#define LIMIT_VALUES 8000000000U /* rows x features, in a data set or a model's array */
#define LIMIT_CLASSES 1000000U
#define LIMIT_LEVELS 1000U              /* of a category that is read from a table */
#define LIMIT_PIXELS 250000000U         /* in one image file */
#define LIMIT_FRAME_BYTES 200000000U    /* in one frame of a stream */
#define LIMIT_STAGES 64U                /* in a pipeline */
#define LIMIT_NESTING 8U                /* of brackets in a pipeline */
#define LIMIT_CANDIDATES 10000U         /* combinations in a pipeline */
#define LIMIT_TRIALS 100000U            /* folds x repeats */
#define LIMIT_MANIFEST_BYTES 500000000U /* the names in a model file */
