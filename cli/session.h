/* What a command works with, and the steps that commands share. The session owns its handles, so a
 * command may return at any point. */
#pragma once

#include "options.h"
#include "terminal/console.h"
#include "views/result.h"

struct session {
    arguments given;
    fsp_context *context;
    fsp_callbacks callbacks; /* the context's */
    fsp_spec **specs;
    char **spec_names; /* NULL for a pipeline that was given no name */
    size_t spec_count;
    bool takes_missing;    /* whether labelled data may have missing values */
    bool reuses_options;   /* they were chosen for other data, and not all need apply */
    bool without_embedder; /* whether no pipeline has a use for one */
    fsp_data *data, *test, *transformed;
    fsp_model *model;
    fsp_model *stored; /* the file's, if `model` is that at another false-accept rate */
    int32_t *clusters; /* of the rows of `data` */
    double fit_seconds;
    json_t *result;
};

/* Makes the context that the arguments ask for. */
void session_open(session *work);
void session_close(session *work);

/* A remark on standard error, unless --quiet. */
void session_note(const session *work, const char *text);

FSP_MUST_USE fsp_status session_load(session *work, const char *path, fsp_detection detect,
                                     fsp_data **data);
/* Sets the test data from --test, read as the data was. */
FSP_MUST_USE fsp_status session_load_test(session *work);
/* Sets the specs, then the data from the first operand. Without -p the data picks the pipeline. */
FSP_MUST_USE fsp_status session_load_training(session *work);
/* Does that, and sets the model and fit_seconds. Images without -p give a face model. */
FSP_MUST_USE fsp_status session_fit(session *work);
/* Sets the model from the first operand, at the rate of --false-accept if that is given. */
FSP_MUST_USE fsp_status session_load_model(session *work);
/* Does that, and sets the data from the other operands. */
FSP_MUST_USE fsp_status session_load_probes(session *work);
FSP_MUST_USE fsp_status session_input_options(const session *work, fsp_load_options *options);
/* Sets the data from the operands, from `first` on. */
FSP_MUST_USE fsp_status session_load_inputs(session *work, const fsp_model *model, size_t first);
/* For the operands MODEL NAME. `change` gets the session and sets its result, which gains both. */
FSP_MUST_USE fsp_status session_update(session *work, fsp_model_change change);

typedef fsp_status model_query(fsp_context *, const fsp_model *, char **json);
/* Sets the result to the library's answer about the model. */
FSP_MUST_USE fsp_status session_query(session *work, model_query *query);
/* Sets it to the description of a face model, which lists the people only for --json. */
FSP_MUST_USE fsp_status session_describe_change(session *work, const fsp_model *changed);
/* Prints the result, with what was read to get it. */
FSP_MUST_USE fsp_status session_print_json(const session *work);
/* Prints the result as JSON, or through `in_words`. */
fsp_status session_print(const session *work, void (*in_words)(const json_t *result));

/* Runs a command. With --report, checks that path first and ends by writing the page: of the model
 * or the clusters if the command left them, or else of its result and data. */
FSP_MUST_USE fsp_status session_run(session *work, const command *chosen);
