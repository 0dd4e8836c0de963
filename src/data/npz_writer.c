#include "data/npz_writer.h"

#include <errno.h>
#include <zip.h>

struct npz_writer {
    zip_t *zip;
    output_file *output;
    FILE *stream; /* the output's, or a temporary file where that cannot seek */
    zip_error_t error;
};

static zip_int64_t sink_result(npz_writer *writer, bool done, zip_int64_t result)
{
    if (done)
        return result;
    zip_error_set(&writer->error, ZIP_ER_WRITE, errno);
    return -1;
}

/* To libzip, an empty archive whose new content goes to the stream. */
static zip_int64_t sink(void *user, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    npz_writer *writer = user;
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_WRITE:
        return sink_result(writer, fwrite(data, 1, size, writer->stream) == size,
                           (zip_int64_t)size);
    case ZIP_SOURCE_SEEK_WRITE:
        return sink_result(writer, fseeko(writer->stream, seek->offset, seek->whence) == 0, 0);
    case ZIP_SOURCE_TELL_WRITE:
        return ftello(writer->stream);
    case ZIP_SOURCE_COMMIT_WRITE:
        return sink_result(writer, fflush(writer->stream) == 0, 0);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&writer->error, data, size);
    default:
        return 0;
    }
}

static void release_writer(void *handle)
{
    npz_writer *writer = handle;
    if (writer->zip)
        zip_discard(writer->zip);
    if (writer->stream && writer->output->direct)
        fclose(writer->stream);
}

static fsp_status write_failure(fsp_run *run, const npz_writer *writer)
{
    zip_error_t *error = zip_get_error(writer->zip);
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    errno = zip_error_code_system(error) ? zip_error_code_system(error) : EIO;
    return output_failure(run, writer->output);
}

/* Fixed dates make equal arrays equal files. */
static fsp_status put_entry(fsp_run *run, npz_writer *writer, const char *name,
                            const zip_buffer_fragment_t *parts, size_t count)
{
    enum { NOON = 12 << 11, FIRST_OF_JANUARY_2000 = 20 << 9 | 1 << 5 | 1 };
    zip_source_t *source = zip_source_buffer_fragment(writer->zip, parts, count, 0);
    zip_int64_t index = source ? zip_file_add(writer->zip, name, source, ZIP_FL_OVERWRITE) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 || zip_set_file_compression(writer->zip, index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(writer->zip, index, NOON, FIRST_OF_JANUARY_2000, 0) != 0)
        return write_failure(run, writer);
    return FSP_OK;
}

fsp_status npz_create(fsp_run *run, output_file *output, npz_writer **result)
{
    npz_writer *writer;
    TRY_SCRATCH_ZEROS(run, writer, 1);
    writer->output = output;
    FSP_TRY(arena_adopt(run, &run->scratch, writer, release_writer));
    writer->stream = output->direct ? tmpfile() : output->stream;
    if (!writer->stream)
        return output_failure(run, output);
    zip_source_t *source = zip_source_function_create(sink, writer, NULL);
    writer->zip = source ? zip_open_from_source(source, ZIP_TRUNCATE, NULL) : NULL;
    if (!writer->zip) {
        zip_source_free(source);
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    }
    *result = writer;
    return FSP_OK;
}

fsp_status npz_add_file(fsp_run *run, npz_writer *writer, const char *name, const void *bytes,
                        size_t size)
{
    zip_buffer_fragment_t whole = {(zip_uint8_t *)bytes, size};
    return put_entry(run, writer, name, &whole, size > 0);
}

fsp_status npz_add_array(fsp_run *run, npz_writer *writer, const char *name, npy_header header,
                         const void *values)
{
    npy_text *text;
    TRY_SCRATCH(run, text, 1);
    *text = npy_format(&header);
    zip_buffer_fragment_t parts[] = {
        {(zip_uint8_t *)text->bytes, text->size},
        {(zip_uint8_t *)values, npy_count(&header) * header.item_size}};
    return put_entry(run, writer, name, parts, COUNT_OF(parts));
}

static fsp_status pass_on(fsp_run *run, const npz_writer *writer)
{
    char buffer[BUFSIZ];
    rewind(writer->stream);
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, writer->stream)) > 0;)
        fwrite(buffer, 1, size, writer->output->stream);
    return ferror(writer->stream) ? output_failure(run, writer->output) : FSP_OK;
}

fsp_status npz_finish(fsp_run *run, npz_writer *writer)
{
    if (zip_close(writer->zip) != 0)
        return write_failure(run, writer);
    writer->zip = NULL;
    return writer->output->direct ? pass_on(run, writer) : FSP_OK;
}
