/* facespace: face recognition and supervised dimensionality reduction.
 *
 * A spec is a parsed pipeline such as "unit | lddr | knn(k={1,3})". Fitting it to data gives a
 * model. Specs, data and models never change once made, so threads may share them; a context
 * belongs to one thread at a time.
 *
 * A function that can fail returns a status and leaves a message in the context. The library never
 * prints or exits. Each handle has one free function, which accepts NULL. Results with structure
 * are JSON text, freed with fsp_text_free. A zeroed options struct, or NULL, means the defaults.
 *
 * Later versions take new fields out of a struct's `reserved` tail, so its size never changes.
 * Leave the tail zero, as any initialiser does. */
#ifndef FACESPACE_H
#define FACESPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FSP_API __attribute__((visibility("default")))
#define FSP_MUST_USE __attribute__((warn_unused_result))

typedef enum fsp_status {
    FSP_OK = 0,
    FSP_ERROR_USAGE,   /* a wrong pipeline, option or argument */
    FSP_ERROR_DATA,    /* input that is malformed, past a limit or unsuited to the method */
    FSP_ERROR_FILE,    /* the system could not read or write a file */
    FSP_ERROR_MEMORY,  /* an allocation failed */
    FSP_ERROR_NUMERIC, /* a factorisation or solver failed */
    FSP_CANCELLED
} fsp_status;

typedef struct fsp_context fsp_context;
typedef struct fsp_data fsp_data;
typedef struct fsp_spec fsp_spec;
typedef struct fsp_model fsp_model;

FSP_API const char *fsp_version(void);
/* The BLAS build and kernel, and the vector instructions in use. */
FSP_API const char *fsp_blas_description(void);
FSP_API const char *fsp_simd_level(void);
FSP_API void fsp_text_free(char *text);

/* ---- Context ---- */

/* Each may be NULL. They may be called from any of the library's threads, one call at a time. */
typedef struct fsp_callbacks {
    void (*progress)(void *user, const char *task, double fraction_done);
    void (*warning)(void *user, const char *message); /* once per distinct message and call */
    bool (*cancelled)(void *user);                    /* true ends the call with FSP_CANCELLED */
    void *user;
    uint64_t reserved[8];
} fsp_callbacks;

/* NULL if memory runs out. A new context has seed 0 and uses every core. */
FSP_API fsp_context *fsp_context_new(void);
FSP_API void fsp_context_free(fsp_context *context);
/* 0 means every core that the process may use, or OMP_NUM_THREADS where that is set. */
FSP_API void fsp_context_set_threads(fsp_context *context, int threads);
/* How many threads a call would use at most. */
FSP_API int fsp_context_threads(const fsp_context *context);
FSP_API void fsp_context_set_seed(fsp_context *context, uint64_t seed);
FSP_API void fsp_context_set_callbacks(fsp_context *context, const fsp_callbacks *callbacks);
/* Why the last call failed. It may quote names from the user's files. */
FSP_API const char *fsp_context_message(const fsp_context *context);

/* ---- Data ---- */

/* The values that a category can take, such as "female" and "male". */
typedef struct fsp_levels {
    size_t count; /* 0 for a feature that is a number */
    const char *const *names;
} fsp_levels;

/* Samples in rows, stored row by row. Only the sizes and one of reals, floats and bytes are
 * required. */
typedef struct fsp_table {
    size_t rows, features;
    const double *reals;
    const uint8_t *bytes;
    const int32_t *labels; /* one per row, from 0 to classes - 1 */
    size_t classes;
    const char *const *class_names; /* names are UTF-8 */
    const char *const *feature_names;
    const char *const *row_names;
    size_t width, height;  /* set if each row is an image, stored line by line */
    const double *weights; /* one per row, for the stages that take sample weights */
    const int32_t *groups; /* from 0 to rows - 1; a group stays on one side of every split */
    bool missing;          /* NaN marks a missing value, for a pipeline that starts with impute */
    const float *floats;
    /* For sparse values, as compressed rows: row i stores those from place row_starts[i] to before
     * row_starts[i + 1], and `columns` has the column of each, rising. All others are 0. */
    const int64_t *row_starts;
    const int32_t *columns;
    /* One per feature, or NULL if all are numbers. A category's value is its level's place, or NaN
     * if it is missing, even without `missing`. Dense tables alone can have them. */
    const fsp_levels *categories;
    uint64_t reserved[14];
} fsp_table;

/* Borrows the table's arrays, which must outlive the data. Refuses infinity, and NaN unless
 * `missing` is set. */
FSP_API FSP_MUST_USE fsp_status fsp_data_new(fsp_context *context, const fsp_table *table,
                                             fsp_data **data);
/* A view that is valid as long as the data. Data that was loaded or transformed may have any of the
 * three types, and may be sparse. */
FSP_API fsp_table fsp_data_table(const fsp_data *data);
/* The same data with dense `reals`, if they fit in memory. The result borrows from `data`. */
FSP_API FSP_MUST_USE fsp_status fsp_data_as_reals(fsp_context *context, const fsp_data *data,
                                                  fsp_data **result);
FSP_API void fsp_data_free(fsp_data *data);

/* ---- Files ---- */

/* Whether photos are searched for faces, which then become the rows as aligned crops. */
typedef enum fsp_detection {
    FSP_DETECT_DEFAULT, /* training data: never; probes: as the model's photos were */
    FSP_DETECT_AUTO,    /* training data: if the photos show much more than a face */
    FSP_DETECT_ALWAYS,
    FSP_DETECT_NEVER
} fsp_detection;

typedef struct fsp_load_options {
    size_t width, height;             /* resize images to this */
    size_t shape_width, shape_height; /* a table's rows are images of this size */
    const char *const *exclude;       /* globs of files and folders to leave out */
    size_t exclude_count;
    const char *label; /* the label column of a table */
    const char *group; /* a table's column of groups, each of which stays on one side of a split */
    /* Or a regular expression on image paths and row names, whose first capture is the group. */
    const char *group_pattern;
    const char *label_pattern; /* likewise, for labels from the names of image files */
    fsp_detection detect;
    const char *labels;  /* the path of a file that holds a table's labels */
    const char *samples; /* "rows" or "columns" of CSV or Matrix Market; NULL to find out */
    bool missing; /* accept missing values; probes also do if their model starts with impute */
    /* The network that gives each face a vector, for face models and the stages embed and gallery:
     * a name such as "dlib", the path of a description, or "none". NULL means the model's for
     * probes, and else dlib if it is installed. With FSP_DETECT_DEFAULT too, training photos are
     * left to the fit, which works from their grey rows and only if it needs the vectors. */
    const char *embedder;
    /* Columns of a table, each by its name or by its number from 1. */
    const char *const *ignore, *const *keep, *const *ids; /* left out; features; names of rows */
    size_t ignore_count, keep_count, id_count;
    const char *weight;    /* the column of the rows' weights */
    const char *header;    /* "yes" or "no"; NULL to find out */
    const char *encoding;  /* of text, as iconv names it; NULL for UTF-8, or UTF-16 with its mark */
    const char *worksheet; /* of a workbook, by name or number */
    bool exact_labels;     /* labels and groups that differ in any way are different */
    bool labelled_only;    /* leave out the samples that have no label */
    /* An option that cannot apply to the input is an error, unless the options were chosen for
     * another input, as those of training data are for its test data. */
    bool reused;
    /* For a test set, the data that it tests. A table then gets that data's columns and roles. */
    const fsp_data *training;
    uint64_t reserved[21];
} fsp_load_options;

/* A column of a data frame: numbers, or else codes with their levels. */
typedef struct fsp_column {
    const char *name;      /* NULL for all columns, or for none */
    const double *numbers; /* NaN if missing */
    const int32_t *codes;  /* places among the levels; negative if missing */
    fsp_levels levels;
    bool category; /* the codes are one for certain; else their text is judged as a file's is */
} fsp_column;

typedef struct fsp_frame {
    size_t rows, column_count;
    const fsp_column *columns;
    const fsp_column *labels;     /* optional; they replace the frame's own */
    const char *const *row_names; /* optional */
    /* Nothing is guessed: a column is a feature unless an option gives it another role, and there
     * need be no labels. */
    bool all_features;
    uint64_t reserved[8];
} fsp_frame;

/* Copies a data frame, whose columns get their roles as those of a CSV file do. With a model its
 * rows are probes, and with NULL training data. `options` may be NULL. */
FSP_API FSP_MUST_USE fsp_status fsp_data_from_columns(fsp_context *context, const fsp_model *model,
                                                      const fsp_frame *frame,
                                                      const fsp_load_options *options,
                                                      fsp_data **data);

/* Reads labelled data: a folder with a subfolder of images per class, or a table. */
FSP_API FSP_MUST_USE fsp_status fsp_data_load(fsp_context *context, const char *path,
                                              const fsp_load_options *options, fsp_data **data);
/* Reads images, folders of images or one table as input for a model. Labels are not needed, and
 * every row is named after its source. */
FSP_API FSP_MUST_USE fsp_status fsp_data_load_probes(fsp_context *context, const fsp_model *model,
                                                     const char *const *paths, size_t count,
                                                     const fsp_load_options *options,
                                                     fsp_data **data);

typedef struct fsp_batch {
    const fsp_data *data; /* valid until the handler returns */
    bool last;            /* its summary is that of the whole input */
    bool searched; /* the input's photos are searched for faces, so any batch may have boxes */
} fsp_batch;
typedef fsp_status (*fsp_batch_handler)(void *user, const fsp_batch *batch);

/* Reads the same rows, without holding them all, and hands them over in order, `batch_size` rows or
 * photos at a time; 0 chooses a size. A table is checked whole before its first batch. Delimited
 * text and .npy have labels only if they are one batch. Other tables are read whole, and are one
 * batch unless they are sparse. The handler must use another context; its failure ends the call
 * with that status and no message. */
FSP_API FSP_MUST_USE fsp_status fsp_data_stream_probes(fsp_context *context, const fsp_model *model,
                                                       const char *const *paths, size_t count,
                                                       const fsp_load_options *options,
                                                       size_t batch_size, fsp_batch_handler handle,
                                                       void *user);

typedef enum fsp_photo_format {
    FSP_PHOTO_ENCODED, /* the bytes of an image file, such as a JPEG */
    FSP_PHOTO_GREY,    /* the others are upright pixels with a byte for each channel */
    FSP_PHOTO_RGB,
    FSP_PHOTO_BGR,
    FSP_PHOTO_RGBA /* alpha is ignored, as it is in files */
} fsp_photo_format;

/* A photo in memory or, without bytes, in a file. It is borrowed for the call alone. */
typedef struct fsp_photo {
    const char *path;  /* in memory, only what rows and messages call it; default "photo N" */
    const char *label; /* who it shows, for training */
    const uint8_t *bytes;
    size_t size; /* of the bytes */
    fsp_photo_format format;
    size_t width, height; /* of pixels */
    size_t stride;        /* bytes from one line of pixels to the next; 0 if there is no gap */
    uint64_t reserved[8];
} fsp_photo;

/* As fsp_data_load on a list of images with their labels. */
FSP_API FSP_MUST_USE fsp_status fsp_photos_load(fsp_context *context, const fsp_photo *photos,
                                                size_t count, const fsp_load_options *options,
                                                fsp_data **data);
/* As fsp_data_load_probes or, with a NULL model, as fsp_faces_detect. A path may be a folder. */
FSP_API FSP_MUST_USE fsp_status fsp_photos_load_probes(fsp_context *context, const fsp_model *model,
                                                       const fsp_photo *photos, size_t count,
                                                       const fsp_load_options *options,
                                                       fsp_data **data);
/* As fsp_faces_load. */
FSP_API FSP_MUST_USE fsp_status fsp_photos_load_faces(fsp_context *context, const fsp_photo *photos,
                                                      size_t count, const fsp_load_options *options,
                                                      fsp_data **faces);

/* What was read and what was skipped, in a few lines; "" for data that did not come from files. */
FSP_API const char *fsp_data_summary(const fsp_data *data);
/* {samples, features, missing, categories: [{index, name, levels}], notes: [{column, role,
 * reason}], summary}. The notes say what the reader set aside or guessed. `missing` counts values,
 * and is null for a later batch of a table. */
FSP_API FSP_MUST_USE fsp_status fsp_data_describe(fsp_context *context, const fsp_data *data,
                                                  char **json);
/* Writes .csv (with names and labels), .npy (values alone) or .npz (with labels, and sparse values
 * as SciPy saves them), by the path's ending. An existing file is replaced whole or not at all. */
FSP_API FSP_MUST_USE fsp_status fsp_data_save(fsp_context *context, const fsp_data *data,
                                              const char *path);

/* ---- Pipelines ---- */

FSP_API FSP_MUST_USE fsp_status fsp_spec_parse(fsp_context *context, const char *text,
                                               fsp_spec **spec);
/* The pipeline to use when the user names none: the gallery for images, and for a table a blend
 * whose members suit its size and its share of zeros. That starts with impute. */
FSP_API const char *fsp_default_pipeline(const fsp_data *data);
/* Whether every candidate starts with impute, and so takes data with missing values. */
FSP_API bool fsp_spec_takes_missing(const fsp_spec *spec);
/* Whether any candidate reads a network's vectors. If not, load with the embedder "none". */
FSP_API bool fsp_spec_uses_embedder(const fsp_spec *spec);
FSP_API void fsp_spec_free(fsp_spec *spec);
/* {"stages": [{name, role, summary, capabilities, parameters: [{name, type, default, min, max,
 * above_min, choices, excludes, help}]}]} */
FSP_API FSP_MUST_USE fsp_status fsp_stages_describe(fsp_context *context, char **json);

/* ---- Models ---- */

/* How candidates in braces are chosen: stratified cross-validation inside the training data.
 * The best by the metric wins; of equals, the first listed. Rows count by their weights. */
typedef struct fsp_search_options {
    size_t folds;   /* default 5 */
    size_t repeats; /* default 1 */
    /* "accuracy", "balanced", "auc" or "log-loss"; wrappers and an evaluation's comparisons go by
     * it too. The default is "balanced" if a class is rare, and else "accuracy". */
    const char *metric;
    /* Take the simplest candidate within one standard error of the best: the one that gives its
     * classifier the fewest features and, of those, the first listed. */
    bool one_standard_error;
    /* "balanced" or, by default, "none". Every fit then multiplies the weights of its training rows
     * so that each class has the same sum. Scores of test rows do not count these factors. */
    const char *class_weight;
    uint64_t reserved[11];
} fsp_search_options;

FSP_API FSP_MUST_USE fsp_status fsp_fit(fsp_context *context, const fsp_spec *spec,
                                        const fsp_data *data, const fsp_search_options *search,
                                        fsp_model **model);
FSP_API void fsp_model_free(fsp_model *model);

FSP_API size_t fsp_model_features(const fsp_model *model);
FSP_API size_t fsp_model_classes(const fsp_model *model);
FSP_API const char *fsp_model_class_name(const fsp_model *model, size_t label);

typedef struct fsp_prediction {
    int32_t label;     /* the class, or -1 for a stranger */
    int32_t nearest;   /* the best class regardless */
    double confidence; /* of `nearest`, from 0 to 1 */
    double score; /* in a face model, the raw match with `nearest` that its threshold applies to */
    uint64_t reserved[1];
} fsp_prediction;

/* Fills one prediction per row and, unless NULL, rows x classes scores that sum to 1 in each row.
 * Images are resized to the model's size, and named columns are matched by name. */
FSP_API FSP_MUST_USE fsp_status fsp_model_predict(fsp_context *context, const fsp_model *model,
                                                  const fsp_data *data, fsp_prediction *predictions,
                                                  double *scores);
/* Fills only each row's `label`, which `knn` finds sooner than a confidence. */
FSP_API FSP_MUST_USE fsp_status fsp_model_classify(fsp_context *context, const fsp_model *model,
                                                   const fsp_data *data, int32_t *labels);
/* Fills rows x classes margins, which grow with the evidence for a class. They are the values
 * before the softmax of `logistic`, `multinomial_bayes` and `boost`, the votes of `adaboost`, and
 * the pairs that `svm` wins or, for two classes, half its decision value. Other classifiers give
 * the logarithms of their scores. Face models are refused. */
FSP_API FSP_MUST_USE fsp_status fsp_model_margins(fsp_context *context, const fsp_model *model,
                                                  const fsp_data *data, double *margins);
/* Applies every stage but the classifier. The result owns its values, and borrows the rest from
 * `data` and `model`. They are dense reals, except that floats stay floats and sparse data stays
 * sparse where every stage keeps them so. Categories come out as one-hot columns. */
FSP_API FSP_MUST_USE fsp_status fsp_model_transform(fsp_context *context, const fsp_model *model,
                                                    const fsp_data *data, fsp_data **result);

/* The input features that the model kept, best first, with their values unchanged. The result
 * borrows likewise. */
FSP_API FSP_MUST_USE fsp_status fsp_model_reduce(fsp_context *context, const fsp_model *model,
                                                 const fsp_data *data, fsp_data **result);

/* {pipeline, samples, features, classes, class_names, image: {width, height} or null,
 *  stages: [{name, text, inputs, outputs, note, arrays: [{name, type, shape}], diagnostics...,
 *            members: [{pipeline, stages}], important: [{index, name, score}]}],
 *  categories: [{index, name, levels}], metric,
 *  search: [{pipeline, score, score_ci95, accuracy, ci95, dimension, chosen}] or null} */
FSP_API FSP_MUST_USE fsp_status fsp_model_describe(fsp_context *context, const fsp_model *model,
                                                   char **json);
/* The input features that the model kept, best first: {features: [{index, name, score}], notes}. */
FSP_API FSP_MUST_USE fsp_status fsp_model_selection(fsp_context *context, const fsp_model *model,
                                                    char **json);

/* Fills each input feature's share of what the classifier goes by. Trees measure that, and blends,
 * and `logistic` with a lasso or on features of one scale. Other models are refused. */
FSP_API FSP_MUST_USE fsp_status fsp_model_importances(fsp_context *context, const fsp_model *model,
                                                      double *importances);
/* The boundaries of a linear classifier, in the input's units, if every stage before it is linear
 * and no feature is a category. The result's `reals` have a column for each feature, and then the
 * intercept. There is a row for each class or, with `svm`, for each pair (0,1), (0,2), ..., which
 * is positive for its first class. Two classes have one row, which is positive for the second. */
FSP_API FSP_MUST_USE fsp_status fsp_model_coefficients(fsp_context *context, const fsp_model *model,
                                                       fsp_data **result);

typedef struct fsp_array {
    const char *name;
    const char *type;     /* "float64", "float32", "int32" or "uint8" */
    size_t dimensions;    /* 0 for a diagnostic, 1 for a vector, 2 for a matrix */
    size_t rows, columns; /* 1 where there is no such dimension */
    const void *values;   /* row by row */
    size_t bytes;         /* of all the values */
    uint64_t reserved[5];
} fsp_array;

/* A view, valid as long as the model, of one of the arrays that a stage has learnt. Both count
 * from 0; past the last stage or array, the name is NULL. */
FSP_API fsp_array fsp_model_array(const fsp_model *model, size_t stage, size_t index);

/* A model file is a zip of manifest.json and .npy arrays. It is replaced whole or not at all, and
 * validated whole on load. */
FSP_API FSP_MUST_USE fsp_status fsp_model_save(fsp_context *context, const fsp_model *model,
                                               const char *path);
FSP_API FSP_MUST_USE fsp_status fsp_model_load(fsp_context *context, const char *path,
                                               fsp_model **model);
/* The same file in memory. Free the bytes with fsp_text_free. */
FSP_API FSP_MUST_USE fsp_status fsp_model_to_bytes(fsp_context *context, const fsp_model *model,
                                                   char **bytes, size_t *size);
FSP_API FSP_MUST_USE fsp_status fsp_model_from_bytes(fsp_context *context, const char *bytes,
                                                     size_t size, fsp_model **model);

/* ---- Evaluation ---- */

/* What one pipeline made of one row that it was not trained on. Everything counts from 0. */
typedef struct fsp_tested_row {
    size_t pipeline, repeat, fold;
    size_t row;                /* of the data, or of the test set */
    int32_t truth, prediction; /* places in the result's class_names */
    size_t classes;            /* of the training data; those only in a test set come after them */
    const double *scores;      /* one for each of those; valid during the call alone */
} fsp_tested_row;

typedef struct fsp_evaluate_options {
    /* "per-class:N" trains on N samples of each class; "holdout:N" tests on N samples, or on that
     * share if N < 1; "kfold:K" tests each sample once. The default is "kfold:5". */
    const char *split;
    size_t repeats;       /* default 1 */
    const fsp_data *test; /* instead of a split: train on all the data and test on this */
    fsp_search_options search;
    size_t shuffles; /* as a control, rerun everything this many times with shuffled labels */
    /* Also score every candidate on the test samples and report the best, as some papers do. That
     * figure is optimistic; it changes no other. */
    bool test_candidates;
    /* Hold this many people out of every trial's training data, and measure face models: how many
     * of the others are named rightly, against how many of these are named at all. */
    size_t strangers;
    double false_accept; /* with strangers; as in fsp_face_options */
    /* A short name for each pipeline, or NULL for one that goes by its text. */
    const char *const *names;
    /* Write a CSV file with a line per tested row here. It is replaced whole or not at all. */
    const char *predictions;
    /* Gets the same rows in the same order, on the calling thread, once all trials are done. False
     * ends the call with FSP_CANCELLED. */
    bool (*tested)(void *user, const fsp_tested_row *row);
    void *user;
    uint64_t reserved[13];
} fsp_evaluate_options;

/* Refits every pipeline on the same splits, doing the work that they share once per split.
 * {results: [{name, accuracy: {mean, std, ci95, trials}, balanced_accuracy, auc, log_loss, ...}],
 *  metric, comparisons, ...}; docs/json.md has every key. */
FSP_API FSP_MUST_USE fsp_status fsp_evaluate(fsp_context *context, const fsp_spec *const *specs,
                                             size_t count, const fsp_data *data,
                                             const fsp_evaluate_options *options, char **json);

/* Selects anew on the training side of every split, which must number at least two.
 * {split, trials, stability, frequencies: [{index, name, frequency}]}: the share of the trials
 * that chose each feature, most often first, and the index of Nogueira, Sechidis and Brown (2018),
 * which is 1 for identical selections, about 0 for random ones and null if all are kept. */
FSP_API FSP_MUST_USE fsp_status fsp_selection_stability(fsp_context *context, const fsp_spec *spec,
                                                        const fsp_data *data,
                                                        const fsp_evaluate_options *options,
                                                        char **json);

/* ---- Sharing an evaluation ---- */

/* The work of one call of fsp_evaluate or fsp_reproduce. A task is one trial of a pipeline, or of
 * several that are fitted together. */
typedef struct fsp_tasks {
    uint8_t key[32]; /* SHA-256 of the data, pipelines, options, seed and version */
    size_t count;
    const size_t *batches; /* each task's; neighbours in one batch are best done together */
} fsp_tasks;

/* Lets processes that make the same call divide its tasks, or a later call take over finished
 * ones. A task's record suits any call with the same key. `warning` may be NULL, and `record`
 * if `wait` never holds. `claim` and `finished` are called from several threads at once. */
typedef struct fsp_sharing {
    size_t processes; /* that take part; default 1 */
    /* The list is valid during this call alone. False ends the evaluation with FSP_CANCELLED. */
    bool (*begin)(void *user, const fsp_tasks *tasks);
    /* Returns how many tasks of one batch to do, from *first on; 0 when none is left. */
    size_t (*claim)(void *user, size_t *first);
    void (*finished)(void *user, size_t task, const void *record, size_t size);
    /* Returns once the other processes are done. False is as for `begin`. */
    bool (*wait)(void *user);
    /* Then supplies each task that was not claimed here. The bytes are copied at once. */
    const void *(*record)(void *user, size_t task, size_t *size);
    void *user;
    /* Last, supplies the warnings of those tasks for the result, one by one, and then NULL. */
    const char *(*warning)(void *user, size_t index);
    uint64_t reserved[8];
} fsp_sharing;

/* NULL ends the sharing. */
FSP_API void fsp_context_set_sharing(fsp_context *context, const fsp_sharing *sharing);

/* ---- Experiments ---- */

/* A table of pipelines and splits, with published figures to set beside the results.
 * docs/experiments.md describes its file, and the JSON of fsp_reproduce. */
typedef struct fsp_experiment fsp_experiment;

/* The built-in ones: {experiments: [{name, title, data}]} */
FSP_API FSP_MUST_USE fsp_status fsp_experiments_describe(fsp_context *context, char **json);
/* Takes the name of a built-in experiment, or else the path of a file. */
FSP_API FSP_MUST_USE fsp_status fsp_experiment_open(fsp_context *context, const char *name,
                                                    fsp_experiment **experiment);
FSP_API void fsp_experiment_free(fsp_experiment *experiment);
/* How to load its data; valid as long as the experiment. */
FSP_API fsp_load_options fsp_experiment_load_options(const fsp_experiment *experiment);

typedef struct fsp_reproduce_options {
    size_t repeats; /* default: the experiment's */
    fsp_search_options search;
    uint64_t reserved[15];
} fsp_reproduce_options;

/* Each cell's result is what fsp_evaluate gives for its pipeline and split. */
FSP_API FSP_MUST_USE fsp_status fsp_reproduce(fsp_context *context,
                                              const fsp_experiment *experiment,
                                              const fsp_data *data,
                                              const fsp_reproduce_options *options, char **json);

/* ---- Faces ---- */

/* A face model keeps a vector and a small crop of each training photo. fsp_model_predict then
 * answers -1 for strangers, and people can be added and removed without the original photos. The
 * samples may also be the rows of a table, such as the vectors of a network of your own. */
typedef struct fsp_face_options {
    double false_accept; /* the share of strangers that may be named; default 0.01, and 1 for all */
    fsp_search_options search;
    uint64_t reserved[15];
} fsp_face_options;

/* The width and height for fsp_load_options with which this pipeline's `resize` gets all the detail
 * that it asks for. Both are 0 if the default will do. */
FSP_API void fsp_faces_crop_size(const fsp_spec *spec, size_t *width, size_t *height);
/* A NULL spec means the default pipeline. One person with one photo is enough. Of a photo's several
 * faces, this, fsp_fit and fsp_faces_enroll take the one that agrees with the person's other
 * photos. One photo under two names, and the name "unknown", are refused. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_fit(fsp_context *context, const fsp_spec *spec,
                                              const fsp_data *data, const fsp_face_options *options,
                                              fsp_model **model);
/* Both set the threshold anew, and refit a pipeline other than the default. `photos` come from
 * fsp_data_load_probes. A name that is already known gains the photos. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_enroll(fsp_context *context, const fsp_model *model,
                                                 const char *name, const fsp_data *photos,
                                                 fsp_model **result);
FSP_API FSP_MUST_USE fsp_status fsp_faces_forget(fsp_context *context, const fsp_model *model,
                                                 const char *name, fsp_model **result);
/* The same model with another false-accept rate, at no cost. It borrows from `model`, which must
 * outlive it. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_at_rate(fsp_context *context, const fsp_model *model,
                                                  double false_accept, fsp_model **result);
/* A probe is named if its score lies above this. NaN for a model that is no face model. */
FSP_API double fsp_faces_threshold(const fsp_model *model);
/* As fsp_model_describe, but with null for class_names, so it is quick for any number of people.
 * Both have gallery: {false_accept, threshold, expected_named, adapted_weight,
 * poor: [{name, tried, refused}]}. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_describe(fsp_context *context, const fsp_model *model,
                                                   char **json);
/* One prediction per row, whose label is the named person's if the claim holds and -1 if not. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_verify(fsp_context *context, const fsp_model *model,
                                                 const char *name, const fsp_data *probes,
                                                 fsp_prediction *predictions);

/* Loads a model, has `change` make another from it and saves that in its place. Updates of one file
 * wait for each other, so none is lost. */
typedef fsp_status (*fsp_model_change)(fsp_context *context, const fsp_model *model, void *user,
                                       fsp_model **result);
FSP_API FSP_MUST_USE fsp_status fsp_model_update(fsp_context *context, const char *path,
                                                 fsp_model_change change, void *user);

/* The problem of a probe whose file could not be decoded. */
#define FSP_UNREADABLE_IMAGE "unreadable image"

/* Where a row came from. A photo's faces are consecutive rows, the most prominent first: by size,
 * and by nearness to the centre. */
typedef struct fsp_face {
    int32_t x, y, width, height; /* its box in the upright photo; all 0 without detection */
    const char *problem; /* NULL, or why the row holds no usable face, such as "no face found" */
    size_t left_out;     /* the photo's less prominent faces that were given no row */
    uint64_t reserved[12];
} fsp_face;

FSP_API fsp_face fsp_data_face(const fsp_data *data, size_t row);
/* Finds the faces in images and folders. Each is a row, an aligned crop named by its photo's path;
 * a photo without any has one row with a problem. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_detect(fsp_context *context, const char *const *paths,
                                                 size_t count, const fsp_load_options *options,
                                                 fsp_data **faces);
/* The same rows with their vectors, of the embedder in the options. Tight crops count as faces, and
 * with FSP_DETECT_NEVER every photo does. Of several photos, one that cannot be read gets a row
 * with a problem. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_load(fsp_context *context, const char *const *paths,
                                               size_t count, const fsp_load_options *options,
                                               fsp_data **faces);
/* Both write a picture: a row's image, or the photo that rows first to first + count - 1 came from,
 * with their boxes and one UTF-8 caption each. It is a JPEG if the path ends in .jpg or .jpeg, and
 * otherwise a PNG; another image format's ending is refused. It is written whole or not at all, and
 * only its owner may read it. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_save_crop(fsp_context *context, const fsp_data *faces,
                                                    size_t row, const char *path);
FSP_API FSP_MUST_USE fsp_status fsp_faces_annotate(fsp_context *context, const fsp_data *faces,
                                                   size_t first, size_t count,
                                                   const char *const *captions, const char *path);
/* The same for any photo, also one in memory, and any boxes. */
FSP_API FSP_MUST_USE fsp_status fsp_photo_annotate(fsp_context *context, const fsp_photo *photo,
                                                   const fsp_face *faces, size_t count,
                                                   const char *const *captions, const char *path);

/* ---- Clusters ---- */

/* Reads a table that needs no labels, such as .npy or .csv with a vector in each row. */
FSP_API FSP_MUST_USE fsp_status fsp_data_load_vectors(fsp_context *context, const char *path,
                                                      const fsp_load_options *options,
                                                      fsp_data **data);

typedef struct fsp_cluster_options {
    double threshold; /* clusters merge above this score; by default it rises with their number */
    uint64_t reserved[15];
} fsp_cluster_options;

/* Groups up to 500,000 faces by person: the rows of fsp_faces_load, or a table of vectors. Fills
 * one cluster per row, counting from 0 by falling size, and of equal sizes by the first row. A face
 * seen once has its own, and a row with a problem has -1. Two faces of one photo never share one.
 * `threshold`, unless NULL, gets the one at which merging ended. Time grows as rows squared. */
FSP_API FSP_MUST_USE fsp_status fsp_faces_cluster(fsp_context *context, const fsp_data *faces,
                                                  const fsp_cluster_options *options,
                                                  int32_t *clusters, double *threshold);
/* Both read the photos' files again, and leave out rows whose cluster is negative. This makes a new
 * folder, whole or not at all, with a subfolder of JPEG crops for each cluster. */
FSP_API FSP_MUST_USE fsp_status fsp_clusters_save_crops(fsp_context *context, const fsp_data *faces,
                                                        const int32_t *clusters,
                                                        const char *folder);
/* A contact sheet: one self-contained HTML page with up to 1,700 of the faces. */
FSP_API FSP_MUST_USE fsp_status fsp_report_clusters(fsp_context *context, const fsp_data *faces,
                                                    const int32_t *clusters, const char *title,
                                                    const char *path);

/* ---- Faces without a model ---- */

/* Whether the most prominent faces of photos[0] and photos[1] are one person's, then those of
 * photos[2] and photos[3], and so on for up to a million pairs. Each photo is read once. A
 * `false_accept` of 0 means 0.01. Where a photo has a problem, `same` and `score` are null.
 * {false_accept, threshold, network,
 *  pairs: [{same, score, photos: [{input, faces, box: {x, y, width, height}, problem}]}]} */
FSP_API FSP_MUST_USE fsp_status fsp_photos_compare(fsp_context *context, const fsp_photo *photos,
                                                   size_t pairs, const fsp_load_options *options,
                                                   double false_accept, char **json);
/* The same for a text file with two paths on each line. */
FSP_API FSP_MUST_USE fsp_status fsp_photos_compare_list(fsp_context *context, const char *path,
                                                        const fsp_load_options *options,
                                                        double false_accept, char **json);
/* A table with the vector of every face in images and folders, or of each photo's most prominent.
 * A row is named PATH[WIDTHxHEIGHT+X+Y], and fsp_data_face has its box. Photos with a problem are
 * left out with a warning. If each photo is in a subfolder and gives one row, that is its label. */
FSP_API FSP_MUST_USE fsp_status fsp_photos_embed(fsp_context *context, const fsp_photo *photos,
                                                 size_t count, const fsp_load_options *options,
                                                 bool one_face, fsp_data **vectors);

/* ---- Frames ---- */

/* Turns a stream of JPEG, PGM or PPM images, as `ffmpeg -f image2pipe` writes it, into probes for a
 * model, which must outlive it. It belongs to one thread at a time. */
typedef struct fsp_frames fsp_frames;

/* Of the options it reads `detect` and `embedder`. */
FSP_API FSP_MUST_USE fsp_status fsp_frames_new(fsp_context *context, const fsp_model *model,
                                               const fsp_load_options *options,
                                               fsp_frames **frames);
FSP_API void fsp_frames_free(fsp_frames *frames);
/* Copies the stream's next bytes, cut anywhere. A size of 0 ends the stream. */
FSP_API FSP_MUST_USE fsp_status fsp_frames_feed(fsp_context *context, fsp_frames *frames,
                                                const void *bytes, size_t size);
/* Gives the rows of the next frame, named "frame 1" and so on, or NULL if more must be fed first.
 * After each feed, call it until then. A frame that is damaged or past 200 MB has one row with the
 * problem FSP_UNREADABLE_IMAGE, and a warning gives the cause. */
FSP_API FSP_MUST_USE fsp_status fsp_frames_next(fsp_context *context, fsp_frames *frames,
                                                fsp_data **data);

/* ---- Networks ---- */

/* The pretrained face networks, whose state is "ready", "missing" or "damaged":
 * {folder, networks: [{name, state, purpose, licence, address, sha256, size}],
 *  runtime: {found, problem}} */
FSP_API FSP_MUST_USE fsp_status fsp_networks_describe(fsp_context *context, char **json);
/* Downloads those that are not ready into that folder, each whole or not at all, and checks their
 * SHA-256. No other function uses the internet. */
FSP_API FSP_MUST_USE fsp_status fsp_networks_get(fsp_context *context);

/* ---- Reports ---- */

/* Each writes one self-contained HTML page, whole or not at all. This takes the result of
 * fsp_evaluate or fsp_reproduce, and the data that it ran on. */
FSP_API FSP_MUST_USE fsp_status fsp_report_results(fsp_context *context, const char *json,
                                                   const fsp_data *data, const char *title,
                                                   const char *path);
/* Without the training data, figures that need it are left out. */
FSP_API FSP_MUST_USE fsp_status fsp_report_model(fsp_context *context, const fsp_model *model,
                                                 const fsp_data *data, const char *title,
                                                 const char *path);
/* The same, with the result of fsp_selection_stability for the model's pipeline. */
FSP_API FSP_MUST_USE fsp_status fsp_report_selection(fsp_context *context, const fsp_model *model,
                                                     const char *stability, const fsp_data *data,
                                                     const char *title, const char *path);

#ifdef __cplusplus
}
#endif
#endif
