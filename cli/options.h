/* One table of options drives parsing and help. A new option is an id, a field and a row. */
#pragma once

#include "command.h"

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_PIPELINE,
    OPTION_SPLIT,
    OPTION_REPEATS,
    OPTION_TEST,
    OPTION_TEST_LABELS,
    OPTION_SHUFFLES,
    OPTION_STRANGERS,
    OPTION_PER_CLASS,
    OPTION_CONFUSION,
    OPTION_PREDICTIONS,
    OPTION_TOP,
    OPTION_ANNOTATE,
    OPTION_PAIRS,
    OPTION_ONE_FACE,
    OPTION_FALSE_ACCEPT,
    OPTION_THRESHOLD,
    OPTION_METRIC,
    OPTION_ONE_STANDARD_ERROR,
    OPTION_INNER_FOLDS,
    OPTION_INNER_REPEATS,
    OPTION_CLASS_WEIGHT,
    OPTION_SIZE,
    OPTION_SHAPE,
    OPTION_DETECT,
    OPTION_EMBEDDER,
    OPTION_CROPS,
    OPTION_EXCLUDE,
    OPTION_LABEL,
    OPTION_LABELS,
    OPTION_SAMPLES,
    OPTION_LABEL_PATTERN,
    OPTION_GROUP,
    OPTION_GROUP_PATTERN,
    OPTION_IGNORE,
    OPTION_KEEP,
    OPTION_ID,
    OPTION_WEIGHT,
    OPTION_HEADER,
    OPTION_ENCODING,
    OPTION_WORKSHEET,
    OPTION_EXACT_LABELS,
    OPTION_LABELLED_ONLY,
    OPTION_FORMAT,
    OPTION_REPORT,
    OPTION_CHECKPOINT,
    OPTION_NO_CHECKPOINT,
    OPTION_JSON,
    OPTION_SEED,
    OPTION_THREADS,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

#define OPTION_BIT(id) (UINT64_C(1) << (id))
#define WITH(name) OPTION_BIT(OPTION_##name)
#define COMMON_OPTIONS (WITH(JSON) | WITH(SEED) | WITH(THREADS) | WITH(QUIET) | WITH(HELP))
#define CHECKPOINT_OPTIONS (WITH(CHECKPOINT) | WITH(NO_CHECKPOINT))
#define TABLE_OPTIONS                                                                              \
    (WITH(IGNORE) | WITH(KEEP) | WITH(ID) | WITH(WEIGHT) | WITH(HEADER) | WITH(ENCODING) |         \
     WITH(WORKSHEET) | WITH(EXACT_LABELS) | WITH(LABELLED_ONLY))
#define INPUT_OPTIONS                                                                              \
    (WITH(SHAPE) | WITH(DETECT) | WITH(EMBEDDER) | WITH(EXCLUDE) | WITH(LABEL) | WITH(LABELS) |    \
     WITH(SAMPLES) | WITH(GROUP) | TABLE_OPTIONS)
#define METRIC_OPTIONS (WITH(METRIC) | WITH(ONE_STANDARD_ERROR))
#define FIT_OPTIONS                                                                                \
    (INPUT_OPTIONS | WITH(SIZE) | WITH(PIPELINE) | WITH(INNER_FOLDS) | WITH(INNER_REPEATS) |       \
     METRIC_OPTIONS | WITH(CLASS_WEIGHT) | WITH(GROUP_PATTERN) | WITH(LABEL_PATTERN))

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

typedef struct image_size {
    size_t width, height;
} image_size;

/* What was not given is zero, which the library takes for its default. */
typedef struct arguments {
    text_list operands, pipelines, exclude, ignore, keep, ids;
    const char *output, *split, *test, *test_labels, *label, *labels, *samples, *label_pattern;
    size_t repeats, top, threads;
    const char *format, *group, *group_pattern;
    const char *weight, *header, *encoding, *worksheet;
    bool exact_labels, labelled_only;
    size_t shuffles, strangers;
    double false_accept, threshold;
    bool per_class, confusion;
    fsp_search_options search;
    image_size size, shape;
    const char *report, *annotate, *detect, *embedder, *crops;
    const char *pairs, *predictions;
    bool one_face;
    const char *checkpoint;
    bool no_checkpoint;
    uint64_t seed;
    bool json, quiet, help;
} arguments;

typedef enum value_kind {
    VALUE_NONE,  /* bool */
    VALUE_TEXT,  /* const char * */
    VALUE_LIST,  /* text_list: the option may repeat */
    VALUE_COUNT, /* size_t */
    VALUE_RATE,  /* double */
    VALUE_SCORE, /* double */
    VALUE_SEED,  /* uint64_t */
    VALUE_SIZE   /* image_size */
} value_kind;

typedef struct option_entry {
    const char *name;
    const char *value; /* its name in help */
    const char *help;
    size_t field;  /* offset in `arguments` */
    size_t lowest; /* of a count */
    value_kind kind;
    char letter;
} option_entry;

extern const option_entry option_table[OPTION_COUNT];

/* `words` starts with the command's name. The arguments borrow from it. */
FSP_MUST_USE fsp_status arguments_parse(const command *chosen, int count, char **words,
                                        arguments *parsed);
void arguments_free(arguments *parsed);
