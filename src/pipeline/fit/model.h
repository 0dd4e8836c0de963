/* A fitted pipeline, and what it must remember of its training data to read new input. */
#pragma once

#include "base/document.h"
#include "base/output.h"
#include "data/schema.h"
#include "metrics/metrics.h"
#include "pipeline/fit/chain.h"

/* How one candidate did in the cross-validation that chose among them. */
typedef struct searched_candidate {
    const char *pipeline;
    double accuracy, ci95, dimension;
    double score, score_ci95; /* by the model's metric */
} searched_candidate;

typedef enum detector_kind { DETECTOR_CASCADE, DETECTOR_YUNET } detector_kind;

/* How photos were turned into rows, so that later photos are framed alike. */
typedef struct face_framing {
    detector_kind detector; /* each places a face in its own way */
    bool detected;          /* the rows are aligned crops of detected faces */
    /* If not, where the face usually lies in a row, in shares of its width and height; a width of 0
     * if that is not known. */
    double x, y, width, height;
    double photo_width, photo_height; /* the usual size of the training photos; 0 for a table */
} face_framing;

/* How a model came about, for its report. The model file does not keep this. */
typedef struct fit_record {
    const char *pipeline; /* as it was asked for; NULL if there is no record */
    uint64_t seed;
    fsp_search_options search;
    warning_list warnings;
} fit_record;

struct fsp_model {
    chain fitted;
    size_t samples;
    data_form input;
    bool column_major;                /* as in fsp_data */
    const char *const *feature_names; /* optional */
    size_t classes;                   /* 0 if fitted without labels */
    const char *const *class_names;
    const searched_candidate *search;
    size_t searched, chosen;
    metric_id metric;     /* that its search and stages went by */
    face_framing framing; /* of the training photos */
    const char *network;  /* whose embeddings it takes, or NULL */
    int version;          /* of the file that it was loaded from, or 0 */
    fit_record record;

    /* Face models alone; src/face fills and checks them, and the model file carries them. */
    const char *recipe; /* the pipeline as it was asked for, to refit; NULL in any other model */
    fsp_state gallery;  /* its samples and options; without arrays in any other model */
    chain judge;        /* the stage `gallery`, if `fitted` is a pipeline of the user's */

    arena memory;
};

/* Makes an empty model, which the caller fills in and passes to model_finish with the status of
 * that work: it frees the model on failure. */
FSP_MUST_USE fsp_status model_create(fsp_run *run, fsp_model **model);
FSP_MUST_USE fsp_status model_finish(fsp_status status, fsp_model **model);
void model_free(fsp_model *model);
/* An empty model that is freed with scratch. */
FSP_MUST_USE fsp_status model_in_scratch(fsp_run *run, fsp_model **model);

/* Sets "search" and "metric", as both the manifest and a description have them. */
FSP_MUST_USE fsp_status model_list_search(fsp_run *run, const fsp_model *model, json_t *document);
/* Notes the form and names of the training data, and the network of its embeddings if they count.
 */
FSP_MUST_USE fsp_status model_remember_input(fsp_run *run, const fsp_data *data,
                                             bool embeddings_count, fsp_model *model);
/* Fills an empty model. */
FSP_MUST_USE fsp_status model_fit(fsp_run *run, const fsp_spec *spec, const fsp_data *data,
                                  const fsp_search_options *options, fsp_model *model);
/* Fills in the record, at the end of the call that fitted the model. `spec` may be NULL. */
FSP_MUST_USE fsp_status model_record_fit(fsp_run *run, const fsp_spec *spec,
                                         const fsp_search_options *options, fsp_model *model);

/* A model file: at a path or, if that is NULL, in memory. */
typedef struct model_source {
    const char *path, *bytes;
    size_t size;
    stage_list registry;
} model_source;

/* Makes a model from a file, and checks all of it but what the gallery holds. */
FSP_MUST_USE fsp_status model_load(fsp_run *run, model_source source, fsp_model **result);
/* A file is replaced whole or not at all. Bytes are freed with free(). */
FSP_MUST_USE fsp_status model_save(fsp_run *run, const fsp_model *model, const char *path,
                                   output_access access);
FSP_MUST_USE fsp_status model_to_bytes(fsp_run *run, const fsp_model *model, char **bytes,
                                       size_t *size);
/* Waits until no one else updates the file. Closing the descriptor lets the next one in. */
FSP_MUST_USE fsp_status model_file_lock(fsp_run *run, const char *path, int *descriptor);

/* The documents of fsp_model_describe, owned by the scratch, and of fsp_model_selection. */
FSP_MUST_USE fsp_status model_describe(fsp_run *run, const fsp_model *model, json_t **result);
FSP_MUST_USE fsp_status model_describe_selection(fsp_run *run, const fsp_model *model, char **json);
/* Set "categories" and "framing", as both the manifest and a description have them. */
FSP_MUST_USE fsp_status model_list_categories(fsp_run *run, const fsp_model *model,
                                              json_t *document);
FSP_MUST_USE fsp_status model_list_framing(fsp_run *run, const fsp_model *model, json_t *document);

/* What readers need to know to make input for the model. A view. */
data_schema model_schema(const fsp_model *model);
/* New input in the form of the training data: a view, or in scratch. */
FSP_MUST_USE fsp_status model_conform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                      fsp_data *input);
/* The pipeline's answers, with no regard for strangers. `scores` may be NULL. */
FSP_MUST_USE fsp_status model_predict(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                      fsp_prediction *predictions, double *scores);
/* Likewise, but the confidences mean nothing. */
FSP_MUST_USE fsp_status model_predict_labels(fsp_run *run, const fsp_model *model,
                                             const fsp_data *data, fsp_prediction *predictions);
/* As fsp_model_margins describes. */
FSP_MUST_USE fsp_status model_margins(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                      double *margins);
/* These fill a data set from data_create, as fsp_model_transform and fsp_model_reduce describe. */
FSP_MUST_USE fsp_status model_transform(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                        fsp_data *result);
FSP_MUST_USE fsp_status model_reduce(fsp_run *run, const fsp_model *model, const fsp_data *data,
                                     fsp_data *result);
