#include "io/tables/formats/xlsx/package.h"

#include "base/limits.h"
#include "io/tables/formats/xlsx/entry.h"
#include "io/tables/stream.h"

#include <expat.h>

/* This and LIMIT_CELL_BYTES bound the memory of expat, which keeps each open element and tag. */
enum { DEEPEST = 64 };

typedef struct parsing {
    fsp_run *run;
    XML_Parser parser;
    const part_reader *reader;
    void *self;
    fsp_status status;
    size_t depth;
    XML_Index fed, after_tag; /* bytes given to expat, and up to the end of the last tag */
} parsing;

static void discard_archive(void *zip)
{
    zip_discard(zip);
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

fsp_status package_open(fsp_run *run, cell content, package *result)
{
    *result = (package){
        .limit = min_size(LIMIT_UNPACKED_BYTES, max_size(LIMIT_SMALL_WORKBOOK_BYTES,
                                                         LIMIT_WORKBOOK_GROWTH * content.length))};
    zip_source_t *source = zip_source_buffer_create(content.text, content.length, 0, NULL);
    if (!source)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    result->zip = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (result->zip)
        return arena_adopt(run, &run->scratch, result->zip, discard_archive);
    zip_source_free(source);
    return FSP_OK;
}

bool package_has(const package *book, const char *part)
{
    return zip_name_locate(book->zip, part, ZIP_FL_NOCASE) >= 0;
}

fsp_status package_damaged(fsp_run *run, const char *cause)
{
    return run_fail(run, FSP_ERROR_DATA, "the workbook is damaged (%s); copy or save it again",
                    cause);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *attribute_of(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0 && strncmp(*attributes, "xmlns", 5) != 0)
            return attributes[1];
    return "";
}

static bool has_stopped(const parsing *job)
{
    return job->status != FSP_OK || (job->reader->done && *job->reader->done);
}

static void settle(parsing *job, fsp_status status)
{
    job->status = status;
    if (has_stopped(job))
        XML_StopParser(job->parser, XML_FALSE);
}

static void note_tag(parsing *job)
{
    job->after_tag = XML_GetCurrentByteIndex(job->parser) + XML_GetCurrentByteCount(job->parser);
}

static void on_start(void *shared, const char *element, const char **attributes)
{
    parsing *job = shared;
    note_tag(job);
    if (has_stopped(job))
        return;
    if (++job->depth > DEEPEST)
        settle(job, package_damaged(job->run, "its XML is nested too deeply"));
    else if (job->reader->start)
        settle(job, job->reader->start(job->self, without_prefix(element), attributes));
}

static void on_end(void *shared, const char *element)
{
    parsing *job = shared;
    note_tag(job);
    job->depth--;
    if (!has_stopped(job) && job->reader->end)
        settle(job, job->reader->end(job->self, without_prefix(element)));
}

static void on_text(void *shared, const char *text, int length)
{
    parsing *job = shared;
    if (!has_stopped(job) && job->reader->text)
        settle(job, job->reader->text(job->self, (cell){text, (size_t)length}));
}

/* Refuses a DOCTYPE. The format forbids one, and it could declare entities that expand without
 * bound. */
static void on_doctype(void *shared, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    parsing *job = shared;
    settle(job, package_damaged(job->run, "its XML declares a document type"));
}

static fsp_status parse(parsing *job, const char *text, size_t length, bool last)
{
    job->fed += (XML_Index)length;
    enum XML_Status parsed = XML_Parse(job->parser, text, (int)length, last);
    if (has_stopped(job))
        return job->status;
    enum XML_Error error = XML_GetErrorCode(job->parser);
    if (error == XML_ERROR_NO_MEMORY)
        return run_fail(job->run, FSP_ERROR_MEMORY, "out of memory");
    if (parsed != XML_STATUS_OK)
        return package_damaged(job->run, XML_ErrorString(error));
    if (job->fed - job->after_tag > LIMIT_CELL_BYTES)
        return run_fail(job->run, FSP_ERROR_DATA,
                        "a cell or tag of the workbook is past the limit of %d bytes",
                        LIMIT_CELL_BYTES);
    return FSP_OK;
}

static fsp_status parse_piece(parsing *job, const char *next, const char *end)
{
    const part_reader *reader = job->reader;
    while (next < end && !has_stopped(job)) {
        const char *stop = NULL;
        if (reader->shortcut) {
            if (job->after_tag == job->fed) /* so this is no comment, and no part of a tag */
                next += reader->shortcut(job->self, (cell){next, (size_t)(end - next)});
            size_t length = strlen(reader->shortcut_after);
            stop = memmem(next, (size_t)(end - next), reader->shortcut_after, length);
            stop = stop ? stop + length : NULL;
        }
        stop = stop ? stop : end;
        FSP_TRY(parse(job, next, (size_t)(stop - next), false));
        next = stop;
    }
    return FSP_OK;
}

static fsp_status check_growth(fsp_run *run, const package *book, uint64_t more)
{
    if (more <= book->limit - book->unpacked)
        return FSP_OK;
    return run_fail(run, FSP_ERROR_DATA,
                    "the workbook unpacks past the limit of %zu bytes for a file of its size; save "
                    "the table as CSV",
                    book->limit);
}

static fsp_status blame_damage(fsp_run *run, fsp_status status)
{
    return status == FSP_ERROR_DATA ? package_damaged(run, run->message) : status;
}

static fsp_status read_part(fsp_run *run, package *book, const char *part, arena *own, parsing *job)
{
    zip_stat_t facts;
    if (zip_stat(book->zip, part, ZIP_FL_NOCASE, &facts) != 0)
        return package_damaged(run, "a part is missing");
    FSP_TRY(check_growth(run, book, facts.size));
    zip_entry *entry;
    FSP_TRY(blame_damage(run, entry_open(run, own, book->zip, &facts, &entry)));
    job->parser = XML_ParserCreate(NULL);
    FSP_TRY(arena_adopt(run, own, job->parser, free_parser));
    XML_SetUserData(job->parser, job);
    XML_SetElementHandler(job->parser, on_start, on_end);
    XML_SetCharacterDataHandler(job->parser, on_text);
    XML_SetStartDoctypeDeclHandler(job->parser, on_doctype);
    for (cell piece; !has_stopped(job);) {
        FSP_TRY(blame_damage(run, entry_read(run, entry, &piece)));
        if (!piece.length)
            return parse(job, "", 0, true);
        FSP_TRY(check_growth(run, book, piece.length)); /* the stated size may be false */
        book->unpacked += piece.length;
        FSP_TRY(parse_piece(job, piece.text, piece.text + piece.length));
        FSP_TRY(run_poll(run));
    }
    return job->status;
}

fsp_status package_read(fsp_run *run, package *book, const char *part, const part_reader *reader,
                        void *self)
{
    arena own = {0}; /* what handlers put in scratch outlives this */
    parsing job = {.run = run, .reader = reader, .self = self};
    fsp_status status = read_part(run, book, part, &own, &job);
    arena_free(&own);
    return status;
}
