/* Tables that come through a pipe or gzip. Readers go through a table more than once. */
#pragma once

#include "io/tables/formats.h"

/* If reading failed because the content is an image, says so instead. */
FSP_MUST_USE fsp_status stream_explain(fsp_run *run, const table_request *request,
                                       fsp_status status);

static inline bool is_gzip(const table_request *request)
{
    return starts_with(request, "\x1F\x8B");
}

/* Whether the content has a format of its own, to which no encoding applies. */
static inline bool is_binary(const table_request *request)
{
    return starts_with(request, "PK\3\4") || mat_recognises(request) || numpy_recognises(request) ||
           h5ad_recognises(request);
}

/* NULL unless the user named one. */
static inline const char *encoding_of(const table_request *request)
{
    return request->options ? request->options->encoding : NULL;
}

/* Copies a stream, unpacked if it is gzip, into a temporary file. The request's path opens that for
 * as long as scratch lasts. */
FSP_MUST_USE fsp_status stream_copy(fsp_run *run, table_request *request, size_t limit);
