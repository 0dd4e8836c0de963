/* Each chunk is first taken to start at a line's start, and its rows are counted by a thread. Where
 * that line turns out to lie between quotes, the chunk is counted again from its true start. */
#include "io/tables/csv/chunks.h"

#include "base/parallel.h"

typedef struct counting {
    record_cursor body;
    size_t shortest, count;
    csv_chunk *chunks;
    size_t *lines; /* that each chunk covers */
} counting;

/* The first start of a line in a stretch of CHUNK_BYTES, or NULL. */
static const char *likely_start(const counting *job, size_t index)
{
    const char *from = job->body.next + index * CHUNK_BYTES;
    size_t length = min_size(CHUNK_BYTES, (size_t)(job->body.end - from));
    const char *line_end = memchr(from, job->body.line_end, length);
    return line_end ? line_end + 1 : NULL;
}

static void count_rows(const counting *job, size_t index, const char *start, const char *stop)
{
    record_cursor cursor = {start, job->body.end, 0, job->body.line_end, false};
    if (start >= stop || !memchr(start, '"', (size_t)(stop - start))) {
        cursor.unquoted = true;
        cursor.end = start < stop ? stop : start;
    }
    csv_chunk part = {.records = cursor};
    for (record source; cursor.next < stop && records_next(&cursor, &source); part.rows++)
        if (source.length < job->shortest) {
            part.short_record = source;
            break;
        }
    part.records.end = cursor.next;
    job->chunks[index] = part;
    job->lines[index] = cursor.line;
}

static const char *likely_stop(const counting *job, size_t index)
{
    while (++index < job->count) {
        const char *stop = likely_start(job, index);
        if (stop)
            return stop;
    }
    return job->body.end;
}

static fsp_status count_chunks(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const counting *job = shared;
    for (size_t index = begin; index < end; index++) {
        const char *start = likely_start(job, index);
        if (index == 0)
            count_rows(job, 0, job->body.next, likely_stop(job, 0));
        else if (start)
            count_rows(job, index, start, likely_stop(job, index));
    }
    return run_poll(run);
}

fsp_status csv_find_chunks(fsp_run *run, record_cursor body, size_t shortest, csv_chunk **chunks,
                           size_t *count)
{
    counting job = {body, shortest, .count = (size_t)(body.end - body.next) / CHUNK_BYTES + 1};
    TRY_SCRATCH_ZEROS(run, job.chunks, job.count);
    TRY_SCRATCH(run, job.lines, job.count);
    FSP_TRY(parallel_for(run, job.count, 1, count_chunks, &job));
    *chunks = job.chunks;
    *count = 0;
    for (size_t index = 0, rows = 0; index < job.count; index++) {
        csv_chunk *part = &job.chunks[index];
        if (!part->records.next)
            continue;
        if (part->records.next != body.next)
            count_rows(&job, index, body.next, likely_stop(&job, index));
        part->first_row = rows;
        part->records.line = body.line;
        part->short_record.line += body.line;
        rows += part->rows;
        body.line += job.lines[index];
        body.next = part->records.end;
        job.chunks[(*count)++] = *part;
        if (part->short_record.text)
            break;
    }
    return FSP_OK;
}
