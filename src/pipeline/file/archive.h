/* The zip that holds a model: a manifest and arrays, all uncompressed. docs/model-format.md
 * describes it. The run's scratch owns readers and writers. */
#pragma once

#include "base/limits.h"
#include "base/text.h"
#include "data/npz_writer.h"
#include "pipeline/fit/model.h"

#include <jansson.h>

#define MODEL_FORMAT "facespace-model"
#define MANIFEST_NAME "manifest.json"
enum { MODEL_VERSION = 3 };

/* Such as "1.lda", in scratch. NULL without memory. */
static inline char *archive_folder(fsp_run *run, const char *prefix, size_t position,
                                   const char *stage)
{
    return text_format(run, &run->scratch, "%s%zu.%s", prefix, position, stage);
}

/* Such as "0.concat/1/", which starts the folders of a sub-pipeline's stages. Likewise. */
static inline char *archive_member_prefix(fsp_run *run, const char *folder, size_t member)
{
    return text_format(run, &run->scratch, "%s/%zu/", folder, member);
}

/* NumPy's letter for the type. */
static inline char array_kind(array_type type)
{
    return type == ARRAY_INTEGERS ? 'i' : type == ARRAY_BYTES ? 'u' : 'f';
}

/* Refuses NaN and infinity among `count` values. */
FSP_MUST_USE fsp_status array_check_finite(fsp_run *run, array_type type, const void *values,
                                           size_t count);

FSP_MUST_USE fsp_status archive_create(fsp_run *run, output_file *output, npz_writer **writer);
/* Adds FOLDER/NAME.npy. The values are borrowed until archive_finish. */
FSP_MUST_USE fsp_status archive_add_array(fsp_run *run, npz_writer *writer, const char *folder,
                                          const state_array *array);
/* Writes everything to the output, the manifest first. */
FSP_MUST_USE fsp_status archive_finish(fsp_run *run, npz_writer *writer, const json_t *manifest);

typedef struct archive_reader archive_reader;

/* Refuses other kinds of file and other versions. Messages do not repeat the path. */
FSP_MUST_USE fsp_status archive_open(fsp_run *run, model_source source, archive_reader **reader,
                                     json_t **manifest);
/* Adds FOLDER/NAME.npy to the state. The name must outlive the state. */
FSP_MUST_USE fsp_status archive_read_array(fsp_run *run, archive_reader *reader, const char *folder,
                                           const char *name, fsp_state *state);
/* If `status` blames the data, has its message say that the file was altered. */
FSP_MUST_USE fsp_status archive_blame(fsp_run *run, fsp_status status);
